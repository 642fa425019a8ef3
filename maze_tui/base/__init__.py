"""Plumbing with no knowledge of mazes or learning."""
