"""Mazes as pictures."""

import io

import numpy as np
from PIL import Image

import maze_tui as mt


def lattice(rows, cols, seed, gaps=True):
    """The walls of a maze with so many rooms, and with a way in and out."""
    maze = mt.generate("corridor", (2 * rows - 1, 2 * cols - 1), seed)
    walls = np.pad(maze.cells == 1, 1, constant_values=True)
    walls[0, 1] = walls[-1, -2] = not gaps
    return walls


def as_picture(walls, wall, room, margin, ink="black", paper="white", kind="PNG", stretch=1):
    heights, widths = (np.resize([wall, room], side) for side in walls.shape)
    pixels = np.pad(walls.repeat(heights, 0).repeat(widths, 1), margin)
    image = Image.new("RGB", pixels.shape[::-1], paper)
    image.paste(ink, mask=Image.fromarray(pixels))
    if stretch != 1:
        image = image.resize(
            [round(stretch * side) for side in image.size], Image.Resampling.BILINEAR
        )
    return image if kind is None else saved(image, kind)


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
