from pathlib import Path

from helpers import maze_of
from pilots import using
from textual import events

import maze_tui as mt
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.maze.draft import blank_maze
from maze_tui.ui.screens.editor import EditorScreen
from maze_tui.ui.screens.watch import WatchScreen


async def test_painting_undoing_resizing_and_saving():
    screen = EditorScreen(blank_maze(3, 3))
    async with using(screen, (80, 24)) as user:
        assert "reached in 4 moves" in user.prose
        await user.press("up", "shift+down", "shift+down")
        assert str(screen.maze) == "S#.\n.#.\n.#G" and "cannot be reached" in user.prose
        await user.press(
            "ctrl+z", "ctrl+z", "ctrl+y", "5", "left", "space", "right", "up", "backspace"
        )
        assert str(screen.maze) == "S#.\n...\nT.G"
        await user.press("s", *"3x4", "down", "7", "enter", "ctrl+s", *"mine", "enter")
        saved = mt.load("mine.toml")
        assert (str(saved), saved.rules.goal, screen.unsaved) == ("S#..\n....\nT.G.", 7, False)
        await user.press("enter")
        assert str(user.app.screen.debugger.run.maze) == str(saved)


async def test_a_drag_paints_an_unbroken_line_that_undoes_at_once():
    screen = EditorScreen(blank_maze(3, 6))
    async with using(screen) as user:
        view = screen.maze_view
        y = view.margins[1] + int(view.cell_size.height) + 1
        for kind, col in ((events.MouseDown, 0), (events.MouseMove, 4)):
            x = view.margins[0] + 1 + col * view.cell_size.width
            user.app.post_message(kind(None, x, view.box.y + y, 0, 0, 1, False, False, False))
        await user.pilot.pause(0.1)
        await user.settle()
        assert str(screen.maze).split()[1] == "#####."
        await user.press("ctrl+z")
        assert not screen.unsaved


async def test_unsaved_work_is_not_dropped_unasked():
    async with using(EditorScreen(blank_maze(3, 3))) as user:
        await user.press("space", "q")
        assert "not saved" in user.text and user.app.return_code is None
        await user.press("enter", "ctrl+c", "down")
        await user.pilot.press("enter")
        assert user.app.return_code == 0


async def test_only_a_file_of_ours_is_saved_in_place():
    Path("theirs.txt").write_text("2 0 0\n0 0 0\n0 0 3\n")
    Path("ours.txt").write_text("S..\n...\n..G\n")
    for name in ("theirs.txt", "ours.txt"):
        async with using(EditorScreen(mt.load(name))) as user:
            await user.press("space", "ctrl+s")
            assert ("Save the maze" in user.text) == (name == "theirs.txt")
    assert Path("theirs.txt").read_text().startswith("2 0 0")
    assert Path("ours.txt").read_text() == "S..\n.#.\n..G\n"


async def test_an_edit_during_training_keeps_what_was_learned_and_rewinds():
    screen = WatchScreen(mt.train(maze_of(".....\nS...G\n....."), steps=500), paused=True)
    learned = screen.debugger.run.q
    async with using(screen) as user:
        await user.press("e", "space", "escape")
        assert "The maze has changes" in user.text
        await user.press("enter")
        assert (screen.debugger.run.q == learned).all() and "maze edited" in user.prose
        await user.press("g", *"3000", "enter")
        assert greedy_outcome(screen.debugger.run.learner)[0] == 6
        await user.press("g", *"499", "enter", "q")
        assert "#" not in str(screen.debugger.run.maze) and "not saved" in user.text
