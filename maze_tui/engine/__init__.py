"""Runs any algorithm: the loop, compiling it, and explaining one step."""
