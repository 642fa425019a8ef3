"""Maze files. A layout finds the grid in a text; an alphabet says what its symbols mean."""
