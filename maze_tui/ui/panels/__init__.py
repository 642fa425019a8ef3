"""The panels: widgets that each draw one part of a frame, or of a game."""
