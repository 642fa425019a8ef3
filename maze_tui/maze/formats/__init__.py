"""Maze files. A container yields grids of symbols, and a `Reading` gives one its meaning."""
