"""Showing an object as a picture in a notebook."""

from importlib import import_module


class ShownAsPicture:
    def _repr_png_(self) -> bytes:
        # Found by name when a notebook asks, since the code that draws depends on these classes.
        png: bytes = import_module("maze_tui.pictures.notebook").png_of(self)
        return png
