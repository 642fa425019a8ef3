"""Checking someone's own implementation against the engine."""
