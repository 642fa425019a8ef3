"""What a maze file leaves open is asked: by a command, in Python and in the app."""

import json
import random
import shlex
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from helpers import maze_of, question_about
from hypothesis import given, settings
from hypothesis import strategies as st
from pilots import using

import maze_tui as mt
from maze_tui.maze.formats.questions import WhichMazeError
from maze_tui.maze.generate import LAYOUTS
from maze_tui.ui.app import MazeApp
from maze_tui.ui.dialogs import dialog_for
from maze_tui.ui.screens.watch import WatchScreen

GRID = [[0, 0, 0, 1, 0], [1, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
INVERTED = [[1 - each for each in row] for row in GRID]
MARKED = "..S#.\n##...\n...#G"
WALLED = "#######\n#S..#.#\n#.#...#\n#...#G#\n#######"


def respelled(text, old, new):
    return text.translate(str.maketrans(old, new))


@pytest.mark.parametrize(
    ("text", "cause", "likeliest"),
    [
        ("1 1 0 0\n0 1 1 0\n0 0 1 0\n0 0 1 1", "floor or wall", "S.##\n#..#\n##.#\n##.G"),
        (respelled(WALLED, "#.SG", "0123"), "floor or wall", WALLED),
        (respelled(WALLED, "#.SG", "1043"), "what '4' means", WALLED),
        (respelled(WALLED, "#.SG", "@'iX"), "does not say", WALLED),
        (respelled(WALLED, "SG", "λμ"), "what 'λ' means", WALLED),
        (WALLED.replace("#...#G", "#k.k#G"), "what 'k' means", WALLED),
        ("0 000\n0   0\n000 0", "may be a wall", "#S###\n#...#\n###G#"),
        ("**#**\n*****\n*---*\n**$**", "does not say", "..S..\n.....\n.###.\n..G.."),
        ("S..T\n.##.", "no goal", "S..G\n.##."),
        ("S.X\n..G\nX = teleporter", "calls 'X' 'teleporter'", "S.T\n..G"),
        ("S.X\n..G\nX = pit\nX = wall", "'pit and wall'", "S.T\n..G"),
        ("-1,-1,-9\n-1,-1,5", "does not say", "..T\n..G"),
        ("start: 0,1\ngoal: 2,1\n001\n000\n000", "also as x,y", ".S#\n...\n.G."),
        (json.dumps({"cells": GRID, "start": [2, 0], "exit": [4, 2]}), "outside", MARKED),
        ("start 1 3\ngoal 3 5\n00010\n11000\n00010", "outside", MARKED),
        (f"maze = {INVERTED}\nstart = (0, 2)\ngoal = (2, 4)", "on a wall", MARKED),
        (f"m = {GRID}\nstart = (0, 2)\ngoal = (len(m) - 1, 4)", "no goal", MARKED),
        (
            json.dumps({"maze": MARKED.split(), "holes": [7, 11, 12]}),
            "'holes' is not understood",
            MARKED,
        ),
        (json.dumps({"maze": MARKED.split(), "coins": [[2, 1]]}), "'coins' is not", MARKED),
        (f"Keep off the # squares\n{MARKED}", "line 1 is not understood", MARKED),
        (f"{MARKED}\nThe robot may also start top left.", "line 4 is not understood", MARKED),
        ("size 2x3\nstart 0,0\ngoal 1,2\ncliff: (1,0) to (1,1)", "line 4 is not", "S..\n..G"),
        ("m = ['...', '..#', '...']\nstart = 0, 1  # (x, y)\nend = 2, 2", "x,y", ".S.\n..#\n..G"),
        (f"# = wall; with reward -2\n{MARKED}", "reward -2", MARKED),
        (f"import os\nmaze = {GRID}\nsolve(maze, 0, 2)", "no start", "S..#.\n##...\n...#G"),
    ],
    ids=range(25),
)
def test_a_command_prints_the_likeliest_answer_and_it_works_as_pasted(cli, text, cause, likeliest):
    Path("m.txt").write_text(text, encoding="utf-8")
    code, _, errors = cli("show", "m.txt")
    assert code == 2 and cause in errors
    shown = cli("show", "m.txt", *shlex.split(errors.splitlines()[-1]), "--json")[1]
    assert json.loads(shown)["grid"] == likeliest.split()


def test_the_symbols_are_listed_with_their_counts(cli):
    Path("m.txt").write_text("A oo\n oo!")
    rows = [row.split() for row in cli("train", "m.txt")[2].splitlines()[1:5]]
    assert sorted(rows) == [
        ["!", "goal", "1", "cell"],
        ["A", "start", "1", "cell"],
        ["o", "wall", "4", "cells"],
        ["space", "floor", "2", "cells"],
    ]


def test_python_is_told_the_arguments():
    with pytest.raises(mt.InputError, match=r"load\(\) these arguments.*\n  legend='") as caught:
        mt.load(rows := ["S.o", "o.!"])
    assert str(mt.load(rows, str(caught.value).split("'")[-2])) == "S.#\n#.G"


def test_a_walled_maze_that_cannot_be_solved_is_not_turned_inside_out():
    question = question_about(respelled(WALLED.replace("#.#...#", "#.#.#.#"), "#.SG", "1023"))
    assert "cannot be reached" in question.cause and question.answer.legend["1"] == "wall"


def test_listed_walls_follow_the_order_of_the_pairs():
    text = json.dumps({"width": 3, "height": 3, "start": [0, 0], "end": [2, 2], "walls": [[1, 0]]})
    assert "also as x,y" in question_about(text).cause
    assert str(maze_of(text, pairs="x,y")).split() == ["S#.", "...", "..G"]
    assert str(maze_of(text, pairs="row,col")).split() == ["S..", "#..", "..G"]


@pytest.mark.parametrize(
    "text",
    [
        f"Easy\n{MARKED}\n\nHard one\n{WALLED}",
        f"# Easy\n{MARKED}\n# Hard one:\n{WALLED}",
        json.dumps({"Easy": MARKED.split(), "Hard one": {"grid": WALLED.split()}}),
        json.dumps([{"name": "Easy", "map": MARKED.split()}, {"title": "Hard one", "map": WALLED}]),
        f"import os\nMAPS = {{'Easy': {MARKED.split()}, 'Hard one': {WALLED.split()}}}",
    ],
    ids=range(5),
)
def test_several_mazes_are_offered_by_their_names(text):
    with pytest.raises(WhichMazeError, match=r"--maze Easy or --maze .Hard one"):
        maze_of(text)
    assert [str(maze_of(text, maze=name)) for name in ("easy", "2")] == [MARKED, WALLED]


async def open_in_the_app(user, name):
    await user.press("o")
    await user.type(name)
    await user.press("enter")


async def test_one_key_accepts_and_the_answer_is_remembered(cli):
    Path("two.py").write_text(
        f"EASY = {MARKED.split()}\nHARD = {respelled(WALLED, '#.SG', '1043').split()}"
    )
    screen = WatchScreen(mt.start("tiny"), paused=True)
    async with using(screen, (80, 24)) as user:
        await open_in_the_app(user, "two.py")
        await user.sees("3×5")
        await user.press("down", "enter")
        await user.sees("The shortest path has 6 moves")
        await user.press("enter")
        assert str(screen.debugger.run.maze) == WALLED
    assert "as you answered before" in mt.load("two.py", name="HARD").assumptions
    assert cli("show", "two.py", "--maze", "HARD")[1].startswith(WALLED)


async def test_kinds_are_changed_ends_are_placed_and_the_result_is_saved():
    Path("m.txt").write_text("..oo\n.o..\n....")
    screen = WatchScreen(mt.start("tiny"), paused=True)
    async with using(screen, (80, 24)) as user:
        await open_in_the_app(user, "m.txt")
        await user.sees("does not say what 'o' means")
        await user.press("t", "tab", "right", "s", "down", "g")
        await user.sees("The shortest path has 1 move")
        await user.press("up", "g")
        await user.sees("on the same cell")
        await user.press("enter", "down", "down", "g", "ctrl+s", "enter")
        expected = ".STT\n.T..\n.G.."
        assert str(screen.debugger.run.maze) == str(mt.load("m.toml")) == expected
    assert str(mt.load("m.txt")) == expected
    Path("m.txt").write_text("...o\n.o..")
    assert str(mt.load("m.txt")) == "S..T\n.T.G"


async def test_a_file_that_opened_at_once_can_be_read_another_way():
    Path("m.txt").write_text("S.X\nX.G")
    screen = WatchScreen(mt.start("m.txt"), paused=True)
    async with using(screen, (160, 48)) as user:
        await user.press("O", "down", "down", "left", "left", "enter")
        assert str(screen.debugger.run.maze) == "S.T\nT.G"


def test_a_damaged_store_of_answers_is_ignored_and_left_alone(tmp_path):
    (tmp_path / "data").mkdir()
    damaged = '{"format_version": 1, "entries": {"m.txt": ["", {"X": "nothing"}]}}'
    (tmp_path / "data/answers.json").write_text(damaged)
    Path("m.txt").write_text("S.X\nX.G")
    assert str(mt.load("m.txt")) == "S.#\n#.G"
    assert (tmp_path / "data/answers.json").read_text() == damaged


async def test_a_question_that_stands_alone_ends_the_app_with_its_answer():
    app = MazeApp(lambda: dialog_for(question_about("S.o\no.!")))
    async with app.run_test() as pilot:
        await pilot.press("enter")
    assert str(maze_of("S.o\no.!", **app.return_value._asdict())) == "S.#\n#.G"


@settings(max_examples=200)
@given(
    st.sampled_from(list(LAYOUTS)),
    st.tuples(st.integers(6, 15), st.integers(6, 15)),
    st.integers(0, 999),
    st.booleans(),
    st.sampled_from(["1023", "10SG", "1011"]),
)
def test_a_maze_whose_floor_is_1_never_opens_inside_out(layout, size, seed, is_walled, symbols):
    maze = mt.generate(layout, size, seed, traps=0)
    maze = maze.with_cells(np.pad(maze.cells, int(is_walled), constant_values=1))
    with suppress(mt.InputError):
        assert np.array_equal(
            maze_of(respelled(str(maze), ".#SG", symbols)).kinds == 1, maze.kinds == 1
        )


@pytest.mark.parametrize("size", [(80, 24), (40, 12)], ids=str)
async def test_random_keys_in_a_question_crash_nothing(size):
    keys = [*"fwsgtx", "up", "down", "left", "right", "tab", "space"]
    text = "start: 0,1\ngoal: 2,1\n" + "\n".join(["abcdefgh", "ijkl迷[]=", "........"])
    async with using(dialog_for(question_about(text)), size) as user:
        await user.pilot.press(*random.Random(0).choices(keys, k=30))
        await user.pilot.click("#symbols", (3, 1))
        await user.pilot.click("#preview", (4, 1))
        assert "Is this your maze?" in user.text
