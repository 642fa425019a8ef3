"""Stated starts and goals, scripts, legends, walls given cell by cell, and what is refused."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from drawn_mazes import as_picture, lattice
from helpers import maze_of
from hypothesis import given, settings
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.maze.formats.questions import QuestionError

GRID = [[0, 0, 0, 1, 0], [1, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
WALLS = [(0, 3), (1, 0), (1, 1), (2, 3)]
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
        json.dumps({"width": 5, "cells": GRID, "start": [0, 2], "exit": [2, 4]}),
        json.dumps({"rows": 3, "cols": 5, "start": [0, 2], "goal": [2, 4], "walls": WALLS}),
        f"size: 3x5\nStart (0,2), goal (2,4)\nwalls: {' '.join(map(str, WALLS))}",
        f"import os\nN_ROWS, N_COLS = 3, 5\nSTART = 0, 2\nGOAL = 2, 4\nobstacles = {set(WALLS)}",
        json.dumps({"level": {"map": ROWS.split(), "start_x": 2, "start_y": 0, "goal": [2, 4]}}),
        f"maze = {GRID}\nstart, goal = (0, 2), (2, 4)\ndef solve(r, c):\n    maze[r][c] = 2",
        f"class Env:\n  def __init__(self):\n    self.grid = np.array({GRID})\n"
        "    self.start_state = (0, 2)\n    self.goal_state = [2, 4]\n    start = time.time()",
        f"import solver\nsolver.run({GRID}, start=(0, 2), target=(2, 4))",
        "W, F = 1, 0\nSTART = 7\nGOAL = 2\nm = [[F, F, 7, W, F], [W, W, F, F, F], [F, F, F, W, 2]]",
        f'import os\ngrid = """\n{MARKED}\n""".strip().splitlines()\nos.system("never run")',
        f"Start (row, col): (0, 2)\nGoal = 2 4\n{ROWS}",
        f"{ROWS}\n\nstart: x=2, y=0\nend: x=4, y=2",
        f"5 3\n2 0\n4 2\n{ROWS}",
        f"My maze\n3 5\n0 2 2 4\n{ROWS}",
    ],
    ids=range(16),
)
def test_what_the_file_states_is_read(text):
    assert str(maze_of(text)) == MARKED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 0 1\n1 0 0\n1 1 0", "S.#\n#..\n##G"),
        ("#####\n....#\n###G#\n#####", "#####\nS...#\n###G#\n#####"),
        ("#####\n#S..#\n###.#", "#####\n#S..#\n###G#"),
        ("%%%%%\n%P1.%\n% o %\n%%%%%", "#####\n#STG#\n#...#\n#####"),
        (json.dumps([["start", "path", "wall"], ["wall", "path", "end"]]), "S.#\n#.G"),
        (json.dumps([[{"type": t} for t in row] for row in ("S.#", "#.G")]), "S.#\n#.G"),
        (
            '{"maze": [[0, 0, 0], [0, 1, 0]], "start": [0, 0], "goal": [1, 2], "holes": [[1, 0]]}',
            "S..\nT#G",
        ),
    ],
)
def test_a_known_family_opens_at_once(text, expected):
    assert str(maze_of(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "S..X\n.X..\n...G\nX = pit",
        "Legend: 'X' - a deep hole; '.' - frozen ice\nS..X\n.X..\n...G",
        "S..X    Legend:\n.X..    X: trap\n...G    G: goal",
        "S..X   (S: starting point, safe)\n.X..   (X: hole, fall to your doom)\n...G",
        "S,.,.,X,,X,lava\n.,X,.,.,,,\n.,.,.,G,,,",
        "S..X    X  pit\n.X..    G  goal\n...G",
        "2;0;0;1\n0;1;0;0\n0;0;0;3\n;;;\nHole;1;;",
        "| S | . | . | X |\n|-|-|-|-|\n| . | X | . | . |\n| . | . | . | G |\n\n"
        "| Symbol | Meaning |\n|---|---|\n| X | pit |",
        "Pits are X\n\nS..X\n.X..\n...G",
        "Level 1: the wall\n2 0 0 4\n0 4 0 0\n0 0 0 3",
        "# 1 pit, 5 start, 2 goal\n5 0 0 1\n0 1 0 0\n0 0 0 2",
        '"""Use 1 for holes."""\n# 0: up, 1: right\nm = [[2, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 3]]',
        '# X = pit\ngrid = """\nS..X\n.X..\n...G\n"""',
        '{"legend": {"X": "pit"}, "rewards": {"goal": 1}, "map": ["S..X", ".X..", "...G"]}',
        '{"legend": {"lava": "X"}, "map": ["S..X", ".X..", "...G"]}',
        "int[][] m = {{2,0,0,1}, {0,1,0,0}, {0,0,0,3}}; /* 1 => trap */",
    ],
    ids=range(16),
)
def test_the_files_own_legend_beats_a_family(text):
    assert str(maze_of(text)).split() == ["S..T", ".T..", "...G"]


def test_the_users_legend_beats_the_files_and_a_reward_in_a_legend_is_paid():
    text = "S.X\n.Y.\n..G\nX = pit (-10)\nY = pit (-2)\nG = goal (+1)"
    assert maze_of(text).entry_rewards.tolist() == [[0, 0, -10], [0, -2, 0], [0, 0, 1]]
    walled = maze_of(text, legend={"X": "wall"})
    assert str(walled).split() == ["S.#", ".T.", "..G"] and walled.rules.wall == -1


def test_a_legend_may_begin_with_a_dash_and_a_maze_is_chosen_by_name_or_number(cli):
    Path("m.csv").write_text("S,-1,0\n0,0,G")
    assert cli("show", "m.csv", "--legend", "-1=trap")[1].startswith("ST.")
    Path("m.py").write_text(
        f"maze1 = {GRID}\nmaze2 = {GRID}\nstart1, start2 = (0, 0), (0, 2)\ngoal = (2, 4)"
    )
    assert [str(mt.load("m.py", name=name)) for name in ("MAZE2", 2)] == [MARKED] * 2
    assert "Did you mean 'maze" in cli("show", "m.py", "--maze", "maze")[2]


def test_a_grid_of_rewards():
    maze = maze_of("g = [[' ', ' ', ' ', +1], [' ', '#', ' ', -1], ['S', ' ', 10, ' ']]")
    paid = [mt.outcomes(maze, cell, 3)[0][2:] for cell in ((0, 3), (1, 3), (2, 2), (2, 0))]
    assert paid == [(1, True), (-1, True), (10, True), (0, False)]
    mt.save(maze, "m.toml")
    assert np.array_equal(mt.load("m.toml").entry_rewards, maze.entry_rewards)


def test_a_table_of_rewards_pays_them_on_entering():
    text = "-1,-1,-3\n-1,-100,-1\n-1,-1,50"
    maze = maze_of(text, legend={"-1": "floor", "-3": "floor", "-100": "trap", "50": "goal"})
    assert maze.entry_rewards.tolist() == [[-1, -1, -3], [-1, -100, -1], [-1, -1, 50]]
    assert mt.outcomes(maze, (2, 1), 1) == [(1, (2, 2), 50, True)]
    assert maze_of("0 0 7\n0 X -2\nS 0 0").entry_rewards.tolist()[:2] == [[0, 0, 7], [0, 0, -2]]


def test_a_script_of_nested_names_is_not_expanded():
    lines = ["a0 = [0, 1]", *(f"a{n + 1} = [a{n}, a{n}, a{n}]" for n in range(60))]
    with pytest.raises(mt.InputError, match="never run") as caught:
        maze_of("\n".join(lines))
    assert "mt.watch" in caught.value.details[1]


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


def not_mazes():
    with zipfile.ZipFile(workbook := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return [
        (workbook.getvalue(), "Save the sheet as CSV"),
        (pickle.dumps(GRID), "pickle"),
        (WALLED.replace("#", "█").encode("cp437"), "older encoding"),
        ("┌───┐\n│   │\n└───┘", "box-drawing"),
        (" _ _ \n| |_|\n|_ _|", "underscores"),
        ('level:\n  - "S.."\n  - "..G"', "YAML"),
        ("import numpy as np\nmaze = np.zeros((5, 5))\nmaze[1, 2] = 1", "never run"),
        (f"maze = {GRID}\nmaze[0][2] = 2", "never run"),
        (f"maze = {GRID}\nfor r, c in more:\n    maze[r][c] = 1", "never run"),
        (f"maze = np.array({GRID})\nmaze = 1 - maze", "never run"),
        (f"import numpy as np\nmaze = np.flipud({GRID})", "never run"),
        ("def move(self):\n    self.state = (nr, nc)", "never run"),
        ("import os\nSIZE = 4\nwalls = [(1, 1)]\nwalls.append((2, 2))", "never run"),
        ("[[0, 0, [9, 9, 9]], [0, 1, [0, 0, 0]]]", "no grid is in it"),
        ("x,y,kind\n0,3,1\n1,1,1\n3,4,2", "a list of cells"),
        ("+-----+\n|A: |B|\n| : : |\n+-----+", "Taxi"),
        (str(np.ones((40, 40), int)), "printed in part"),
    ]


@pytest.mark.parametrize(("data", "words"), not_mazes(), ids=lambda each: str(each)[:20])
def test_other_kinds_are_refused_by_name(data, words):
    with pytest.raises(mt.InputError, match=words) as caught:
        maze_of(data)
    assert not isinstance(caught.value, QuestionError)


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
    assert ("The file states" in maze.assumptions) == (write is not as_pyamaze)


WHOLE_FILES = [
    *(write(sides_of(lattice(3, 4, 0))).encode() for write in WALL_FORMS),
    *(as_picture(lattice(3, 3, 0), 1, 3, 1, kind=kind) for kind in ("PNG", "BMP", "GIF")),
    f"maze = {GRID}\nstart, goal = (0, 2), (len(maze) - 1, 4)\nmaze[0][0] = 1".encode(),
]


@settings(max_examples=300)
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
