"""Stated starts and goals, scripts, pictures, walls given cell by cell, and what is refused."""

import io
import json
import pickle
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import maze_of
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from pilots import using

import maze_tui as mt
from maze_tui.maze.formats.overrides import AmbiguousError
from maze_tui.maze.mdp import shortest_path
from maze_tui.ui.screens.watch import WatchScreen

GRID = [[0, 0, 0, 1, 0], [1, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
ROWS = "00010\n11000\n00010"
MARKED = "..S#.\n##...\n...#G"
WALLED = "#######\n#S..#.#\n#.#...#\n#...#G#\n#######"


def respelled(text, old, new):
    return text.translate(str.maketrans(old, new))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(
            {"grid": GRID, "start": [0, 2], "end": [2, 4], "visited": [[0, 0], [0, 1], [0, 2]]}
        ),
        json.dumps({"maze": GRID, "startPos": {"x": 2, "y": 0}, "goals": [{"row": 2, "col": 4}]}),
        json.dumps({"width": 5, "cells": GRID, "start": [2, 0], "exit": [4, 2]}),
        json.dumps({"level": {"map": ROWS.split(), "start_x": 2, "start_y": 0, "goal": [2, 4]}}),
        f"maze = {GRID}\nstart, goal = (0, 2), (len(maze) - 1, len(maze[0]) - 1)",
        f"class Env:\n  def __init__(self):\n    self.grid = np.array({GRID})\n"
        "    self.start_state = (0, 2)\n    self.goal_state = [2, 4]\n    start = time.time()",
        f"import solver\nsolver.run({GRID}, start=(0, 2), target=(2, 4))",
        f"maze = {GRID}\nmaze[0][2] = 2\nmaze[2][4] = 3",
        f"maze = {GRID}\nSTART = (0, 2)\nEND = (2, 4)\nprint 'Python 2'",
        "W, F = 1, 0\nSTART = 7\nGOAL = 2\nm = [[F, F, 7, W, F], [W, W, F, F, F], [F, F, F, W, 2]]",
        f"maze = {(1 - np.array(GRID)).tolist()}\nstart = (0, 2)\ngoal = (2, 4)",
        f'import os\ngrid = """\n{MARKED}\n""".strip().splitlines()\nos.system("never run")',
        f"Start (row, col): (0, 2)\nGoal = 2 4\n{ROWS}",
        f"{ROWS}\n\nstart: x=2, y=0\nend: x=4, y=2",
        f"5 3\n2 0\n4 2\n{ROWS}",
        f"My maze\n3 5\n0 2 2 4\n{ROWS}",
        f"start 1 3\ngoal 3 5\n{ROWS}",
    ],
    ids=range(17),
)
def test_what_the_file_states_is_read(text):
    assert str(maze_of(text)) == MARKED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 0 1\n1 0 0\n1 1 0", "S.#\n#..\n##G"),
        ("#####\n....#\n###G#\n#####", "#####\nS...#\n###G#\n#####"),
        ("#####\n#S..#\n###.#", "#####\n#S..#\n###G#"),
        ("0 000\n0   0\n000 0", "#S###\n#...#\n###G#"),
        (respelled(WALLED, "#.SG", "@,iX").replace(",", "'"), WALLED),
        ("%%%%%\n%P1.%\n% o %\n%%%%%", "#####\n#STG#\n#...#\n#####"),
        (json.dumps([["start", "path", "wall"], ["wall", "path", "end"]]), "S.#\n#.G"),
        (json.dumps([[{"type": t} for t in row] for row in ("S.#", "#.G")]), "S.#\n#.G"),
        (
            '{"maze": [[0, 0, 0], [0, 1, 0]], "start": [0, 0], "goal": [1, 2], "holes": [[1, 0]]}',
            "S..\nT#G",
        ),
    ],
)
def test_the_one_reading_that_fits_is_opened(text, expected):
    assert str(maze_of(text)) == expected


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("1 1 0 0\n0 1 1 0\n0 0 1 0\n0 0 1 1", "S.##\n#..#\n##.#\n##.G"),
        (respelled(WALLED, "#.SG", "0123"), WALLED),
        (respelled(WALLED, "#.SG", "1043"), WALLED),
        (respelled(WALLED, "SG", "λμ"), WALLED),
        (WALLED.replace("#...#G", "#k.k#G"), WALLED),
        (
            "\n".join(" ".join(row) for row in WALLED.split())
            .replace("#", "-1")
            .replace(".", "-2")
            .replace("S", "-3")
            .replace("G", "-4"),
            WALLED,
        ),
        ("start: 0,1\ngoal: 2,1\n001\n000\n000", ".S#\n...\n.G."),
        (f"EASY = {GRID}\nHARD = {WALLED.split()}", WALLED),
        (
            json.dumps(
                [{"name": "a b", "grid": MARKED.split()}, {"name": "-c", "grid": WALLED.split()}]
            ),
            WALLED,
        ),
    ],
    ids=range(9),
)
def test_every_suggestion_works_as_pasted_and_one_is_right(cli, text, right):
    Path("m.txt").write_text(text, encoding="utf-8")
    code, out, err = cli("show", "m.txt", "--json")
    if code == 0:
        assert "\n".join(json.loads(out)["grid"]) == right
        return
    suggestions = re.split(r': (?="?--)', err, maxsplit=1)[1].split(" or ")
    found = [
        json.loads(cli("show", "m.txt", *shlex.split(each), "--json")[1]) for each in suggestions
    ]
    assert all(each["shortest_path"] or not each["starts"] for each in found)
    assert right.split() in [each["grid"] for each in found]


def test_a_legend_may_begin_with_a_dash_and_a_maze_is_chosen_by_name_or_number(cli):
    Path("m.csv").write_text("S,-1,0\n0,0,G")
    assert cli("show", "m.csv", "--legend", "-1=trap")[1].startswith("ST.")
    Path("m.py").write_text(
        f"maze1 = {GRID}\nmaze2 = {GRID}\nstart1, start2 = (0, 0), (0, 2)\ngoal = (2, 4)"
    )
    assert [str(mt.load("m.py", name=name)) for name in ("MAZE2", 2)] == [MARKED] * 2
    assert "Did you mean 'maze" in cli("show", "m.py", "--maze", "maze")[2]


def test_a_maze_that_cannot_be_solved_is_not_turned_inside_out():
    for text in (
        respelled(WALLED.replace("#.#...#", "#.#.#.#"), "#.SG", "1023"),
        f"m = {[[1] * 5, [1, 0, 0, 0, 1], [1] * 5]}\nstart = (0, 0)\ngoal = (2, 4)",
    ):
        with pytest.raises(mt.InputError, match=r"cannot be reached|on a wall"):
            maze_of(text)


def test_a_grid_of_rewards():
    maze = maze_of("g = [[' ', ' ', ' ', +1], [' ', '#', ' ', -1], ['S', ' ', 10, ' ']]")
    paid = [mt.outcomes(maze, cell, 3)[0][2:] for cell in ((0, 3), (1, 3), (2, 2), (2, 0))]
    assert paid == [(1, True), (-1, True), (10, True), (0, False)]
    mt.save(maze, "m.toml")
    assert np.array_equal(mt.load("m.toml").entry_rewards, maze.entry_rewards)


@pytest.mark.parametrize(
    "text",
    [
        '{"maze": [[0, 0, 1, 0], [1, 0, 1, 0], [1, 0, 0, 0]], "start": [0.0, 0], "goal": [0, 3.0]}',
        '{"maze": [[0,0,1,0], [1,0,1,0], [1,0,0,0]], "start": ["0", "0"], "goal": ["0", "3"]}',
        '{\n"maze": [[0,0,1,0], [1,0,1,0], [1,0,0,0]],\n"start": [0, 0],\n"goal": [0, 3],\n}',
        "maze = [\r[0,0,1,0],\r[1,0,1,0],\r[1,0,0,0],\r]\rstart = (0, 0)\rgoal = (0, 3)\r",
    ],
)
def test_stated_ends_as_people_save_them(text):
    assert str(maze_of(text)).split() == ["S.#G", "#.#.", "#..."]


def test_notes_on_pacman_and_frozen_lake(cli):
    assert "first one that is eaten" in maze_of("%%%%%\n%P..%\n%%%%%").assumptions
    np.save("desc.npy", np.array(["SFFF", "FHFH", "FFFH", "HFFG"], "c"))
    flags = mt.load("desc.npy").assumptions.partition("add ")[2].removesuffix(".").split()
    assert json.loads(cli("solve", "desc.npy", *flags, "--json")[1])[
        "best_arrival_chance"
    ] == pytest.approx(0.744, abs=1e-3)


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


def saved(image, kind="PNG"):
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


@settings(max_examples=250)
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


def test_pictures_with_marks_with_light_walls_and_with_no_frame():
    walls = lattice(5, 6, 1, gaps=False)
    image = as_picture(walls, 2, 18, 10, kind=None)
    for colour, (left, top) in (("green", (56, 36)), ("red", (96, 76))):
        ImageDraw.Draw(image).ellipse((left, top, left + 10, top + 10), colour)
    assert (maze_of(saved(image)).starts, maze_of(saved(image)).goals) == ([(3, 5)], [(7, 9)])
    assert np.array_equal(maze_of(as_picture(walls, 2, 18, 10, "white", "black")).kinds == 1, walls)
    field = mt.generate("scattered", (12, 17), 3, traps=0).cells == 1
    assert np.array_equal(maze_of(as_picture(field, 9, 9, 0)).kinds == 1, field)


def not_mazes():
    rng = np.random.default_rng(0)
    page = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(page).multiline_text((8, 8), "A maze is solved, line by line.\n" * 18, "black")
    noise = Image.fromarray(rng.integers(256, size=(40, 60, 3), dtype=np.uint8))
    with zipfile.ZipFile(workbook := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return [
        (saved(noise.resize((300, 200), Image.Resampling.BICUBIC)), "photograph"),
        (saved(page), "screenshot"),
        (saved(Image.new("1", (9000, 9000))), "past the limit of 40,000,000 pixels"),
        (saved(page)[:200], "damaged picture"),
        (saved(page, "JPEG"), "save it as PNG"),
        (workbook.getvalue(), "Save the sheet as CSV"),
        (pickle.dumps(GRID), "pickle"),
        (WALLED.replace("#", "█").encode("cp437"), "older encoding"),
        ("┌───┐\n│   │\n└───┘", "box-drawing"),
        (" _ _ \n| |_|\n|_ _|", "underscores"),
        ('level:\n  - "S.."\n  - "..G"', "YAML"),
        ("import numpy as np\nmaze = np.zeros((5, 5))\nmaze[1, 2] = 1", "never run"),
        (
            '{"size": [5, 5], "obstacles": [[1, 2], [3, 3], [0, 4]], "start": [0, 0]}',
            "list of obstacles",
        ),
    ]


@pytest.mark.parametrize(("data", "words"), not_mazes(), ids=lambda each: str(each)[:20])
def test_other_kinds_are_refused_by_name(data, words):
    with pytest.raises(mt.InputError, match=words) as caught:
        maze_of(data)
    assert "--legend" not in str(caught.value)


def sides_of(walls):
    """North, east, south and west of each room."""
    return np.stack(
        [walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]], -1
    )


def as_hex(sides):
    rows = ("".join(f"{n:X}" for n in row) for row in (sides @ [1, 2, 4, 8]).tolist())
    return "\n".join(rows) + f"\n\n{sides.shape[1] - 1},{len(sides) - 1}\n0,0\nNNW\n"


def as_pyamaze(sides):
    rows = (
        f'"({r + 1}, {c + 1})",' + ",".join(str(1 - sides[r, c, s]) for s in (1, 3, 0, 2))
        for c in range(sides.shape[1])
        for r in range(len(sides))
    )
    return "\r\n".join(["  cell  ,E,W,N,S", *rows])


def as_objects(sides, flat=False):
    names = "top", "right", "bottom", "left"
    cells = [
        [
            {"x": c, "y": r, "walls": dict(zip(names, each, strict=True))}
            for c, each in enumerate(row)
        ]
        for r, row in enumerate(sides.tolist())
    ]
    cells = [cell for row in cells for cell in row] if flat else cells
    return json.dumps(
        {"cells": cells, "start": {"x": sides.shape[1] - 1, "y": len(sides) - 1}, "end": [0, 0]}
    )


WALL_FORMS = as_hex, as_pyamaze, as_objects, lambda sides: as_objects(sides, flat=True)


@given(st.integers(3, 9), st.integers(3, 9), st.integers(0, 99), st.sampled_from(WALL_FORMS))
def test_walls_given_cell_by_cell_read_back(rows, cols, seed, write):
    walls = lattice(rows, cols, seed, gaps=False)
    maze = maze_of(write(sides_of(walls)))
    assert np.array_equal(maze.kinds == 1, walls)
    assert (maze.starts, maze.goals) == ([(2 * rows - 1, 2 * cols - 1)], [(1, 1)])


WHOLE_FILES = [
    *(write(sides_of(lattice(3, 4, 0))).encode() for write in WALL_FORMS),
    *(as_picture(lattice(3, 3, 0), 1, 3, 1, kind=kind) for kind in ("PNG", "BMP", "GIF")),
    f"maze = {GRID}\nstart, goal = (0, 2), (len(maze) - 1, 4)\nmaze[0][0] = 1".encode(),
]


@settings(max_examples=600)
@given(
    st.sampled_from(WHOLE_FILES),
    st.floats(0, 1),
    st.integers(0, 9),
    st.binary(max_size=3) | st.text('0159[]{}",\n-', max_size=3).map(str.encode),
)
def test_a_damaged_file_gives_a_maze_or_a_message(data, place, length, other):
    at = int(place * len(data))
    try:
        assert maze_of(data[:at] + other + data[at + length :]).goals
    except mt.InputError as error:
        assert str(error).startswith("m.txt")


def test_saving_never_replaces_a_script_or_a_picture():
    Path("m.py").write_text(f"import sys\nmaze = {GRID}")
    Path("m.png").write_bytes(as_picture(lattice(3, 3, 0), 1, 1, 0))
    for name in ("m.py", "m.png"):
        with pytest.raises(mt.InputError, match="would replace"):
            mt.save(mt.load(["S.G"]), name)


async def test_the_app_shows_each_reading_as_a_picture():
    Path("two.py").write_text(f"EASY = {GRID}\nHARD = {respelled(WALLED, '#.SG', '1043').split()}")
    with pytest.raises(AmbiguousError):
        mt.load("two.py")
    screen = WatchScreen(mt.start("tiny"), paused=True)
    async with using(screen, (80, 24)) as user:
        await user.press("o")
        await user.type("two.py")
        await user.press("enter")
        await user.sees("3×5")
        await user.press("down", "enter")
        await user.sees("may be the start or a trap")
        assert "5×7" in user.text
        await user.press("enter")
        assert str(screen.debugger.run.maze) == WALLED


@pytest.mark.parametrize(
    ("given", "place"),
    [
        (["..#.", ".S#G"], r"at cell \(1, 1\)"),
        (np.array([[0, 2, 1, 0], [0, 0, 1, 3], [1, 1, 1, 0]]), r"at cell \(0, 1\)"),
        ("maze = ['..#.',\n        '.S#G']", r"at cell \(1, 1\)"),
        ("..#.\n.S#G", "line 2, column 2"),
    ],
    ids=["rows", "array", "script", "text"],
)
def test_a_message_points_at_the_start_that_is_cut_off(given, place):
    with pytest.raises(mt.InputError, match=f"{place}: .*cannot be reached from this start"):
        mt.load(given)
