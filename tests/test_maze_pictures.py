"""Reading a maze from a picture."""

from contextlib import suppress

import numpy as np
import pytest
from drawn_mazes import as_picture, lattice, saved
from helpers import after_one_question, maze_of, question_about
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import maze_tui as mt
from maze_tui.maze.mdp import shortest_path


@settings(max_examples=120)
@given(
    st.tuples(st.integers(3, 14), st.integers(3, 14), st.integers(0, 99), st.booleans()),
    st.sampled_from([(1, 1), (2, 2), (3, 3), (10, 10), (1, 4), (1, 15), (2, 14), (5, 8), (6, 30)]),
    st.sampled_from([0, 1, 7, 40]),
    st.sampled_from([("black", "white"), ("navy", "ivory"), ("#555", "#ddd")]),
    st.sampled_from(["PNG", "BMP", "GIF"]),
    st.sampled_from([1, 1, 1.37, 2.6]),
)
def test_a_picture_reads_back_at_any_scale(shape, widths, margin, colours, kind, stretch):
    walls = lattice(*shape)
    stretch = stretch if min(widths) > 2 else 1
    maze = maze_of(as_picture(walls, *widths, margin, *colours, kind, stretch))
    assert np.array_equal(maze.kinds == 1, walls) and shortest_path(maze)


@settings(max_examples=150)
@given(
    st.tuples(st.integers(4, 16), st.integers(4, 16), st.integers(0, 99)),
    st.sampled_from([(1, 9), (2, 14), (3, 9), (6, 6)]),
    st.floats(0.2, 1),
    st.sampled_from([Image.Resampling.BILINEAR, Image.Resampling.LANCZOS]),
)
def test_a_shrunken_picture_is_read_rightly_or_refused(shape, widths, scale, smoothing):
    walls = lattice(*shape)
    image = as_picture(walls, *widths, 4, kind=None)
    small = image.resize([max(1, round(scale * side)) for side in image.size], smoothing)
    with suppress(mt.InputError):
        assert np.array_equal(maze_of(saved(small)).kinds == 1, walls)


def test_one_faint_wall_is_enough_for_a_refusal():
    image = as_picture(lattice(9, 9, 2), 2, 18, 0, kind=None)
    ImageDraw.Draw(image).line((2, 10, 19, 10), "#bbb")
    with pytest.raises(mt.InputError, match="too faint"):
        maze_of(saved(image))


@pytest.mark.parametrize("colours", [("green", "red"), ("blue", "red"), ("green", "green")])
def test_what_a_coloured_spot_means_is_asked(colours):
    image = as_picture(lattice(5, 6, 1, gaps=False), 2, 18, 10, kind=None)
    for colour, (left, top) in zip(colours, ((56, 36), (96, 76)), strict=True):
        ImageDraw.Draw(image).ellipse((left, top, left + 10, top + 10), colour)
    assert question_about(saved(image)).symbol in colours
    maze = after_one_question(saved(image))
    assert (maze.starts, maze.goals) == ([(3, 5)], [(7, 9)])


def test_light_walls_are_asked_about_and_a_field_needs_no_frame():
    walls = lattice(5, 6, 1)
    inverted = as_picture(walls, 2, 18, 10, "white", "black")
    assert question_about(inverted).answer.legend == {"light": "wall", "dark": "floor"}
    assert np.array_equal(after_one_question(inverted).kinds == 1, walls)
    field = mt.generate("scattered", (12, 17), 3, traps=0).cells == 1
    assert np.array_equal(maze_of(as_picture(field, 9, 9, 0)).kinds == 1, field)


def test_exif_rotation_is_heeded():
    walls = lattice(4, 7, 5)
    exif = Image.Exif()
    exif[0x0112] = 6  # To be shown turned clockwise.
    lying = as_picture(np.rot90(walls), 2, 10, 3, kind=None)
    assert np.array_equal(maze_of(saved(lying, exif=exif)).kinds == 1, walls)


def test_16_bit_grey_is_scaled():
    walls = lattice(4, 7, 5)
    image = Image.fromarray(
        np.where(walls, 9000, 60_000).astype(np.uint16).repeat(4, 0).repeat(4, 1)
    )
    assert np.array_equal(maze_of(saved(image)).kinds == 1, walls)


@pytest.mark.parametrize("ink", ["black", "white"])
def test_walls_on_a_transparent_ground(ink):
    walls = lattice(4, 7, 5)
    mask = as_picture(walls, 2, 10, 3, "white", "black", None).convert("L")
    image = Image.new("RGB", mask.size, ink)
    image.putalpha(mask)
    assert np.array_equal(after_one_question(saved(image)).kinds == 1, walls)


def no_grids():
    page = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(page).multiline_text((8, 8), "A maze is solved, line by line.\n" * 18, "black")
    noise = Image.fromarray(
        np.random.default_rng(0).integers(256, size=(40, 60, 3), dtype=np.uint8)
    )
    tiles = as_picture(lattice(3, 4, 0), 20, 20, 0, kind=None)
    for line in range(0, 200, 20):
        ImageDraw.Draw(tiles).line([(0, line), (200, line)], "black", 2)
        ImageDraw.Draw(tiles).line([(line, 0), (line, 200)], "black", 2)
    return {
        "two main colours": saved(noise.resize((300, 200), Image.Resampling.BICUBIC)),
        "the maze alone": saved(page),
        "no grid lines": saved(tiles),
        "past the limit of 40,000,000 pixels": saved(Image.new("1", (9000, 9000))),
        "damaged picture": saved(page)[:200],
        "save it as PNG": saved(page, "JPEG"),
    }


def test_what_is_not_clearly_a_grid_is_refused():
    for words, data in no_grids().items():
        with pytest.raises(mt.InputError, match=words) as caught:
            maze_of(data)
        assert not caught.value.details
