"""Pictures of mazes, runs and solutions."""

import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import maze_of
from PIL import Image

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.pictures.drawing import figure_of
from maze_tui.views.catalogue import VIEW_NAMES, view_named
from maze_tui.views.palette import palette_for
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window

LIGHT = palette_for(dark=False)


def texts_in(figure):
    return [text.get_text() for text in figure.axes[0].texts]


@pytest.mark.parametrize("maze", ["four-by-three", mt.generate("rooms", "90x110", 3)], ids=str)
def test_each_triangle_has_the_colour_that_the_terminal_gives_it(maze):
    run = mt.train(maze, algorithm="q-learning", episodes=3 if maze != "four-by-three" else 200)
    mt.draw(run, "q.png", view="q-values")
    image, figure = np.asarray(Image.open("q.png")), finish(figure_of(run, "q-values", LIGHT))
    figure.draw_without_rendering()
    scene = view_named("q-values").scene(RunReader(run), Scene.of(run.maze, Window.whole(run.maze)))
    # Within each triangle, and clear of its number.
    offsets = (0.2, -0.42), (0.4, 0.2), (-0.2, 0.42), (-0.4, -0.2)
    checked = []
    for row, col in np.argwhere(run.maze.standable)[:: max(1, run.maze.cells.size // 200)]:
        for action, (right, down) in enumerate(offsets):
            x, y = figure.axes[0].transData.transform((col + right, row + down))
            colour = image[int(len(image) - y), int(x), :3]
            checked.append((colour == LIGHT.rgb[scene.tints[row, col, action]]).all())
    # A small cell has so few pixels that some of these points fall just over an edge.
    assert np.mean(checked) >= (1 if maze == "four-by-three" else 0.8)


def test_the_numbers_are_the_published_ones():
    texts = texts_in(finish(figure_of(mt.solve("four-by-three"), None, LIGHT)))
    assert {"0.852", "0.908", "0.958", "0.700", "0.428", "+1", "−1"} <= set(texts)


@pytest.mark.parametrize("view", VIEW_NAMES)
def test_every_view_is_drawn(cli, view):
    options = "--algorithm", view_named(view).algorithms()[0], "--at", 60, "--view", view
    assert cli("draw", "two-goals", *options, "--output", "view.svg") == (0, "", "")
    assert ElementTree.parse("view.svg").getroot().tag.endswith("svg")


def test_a_saved_run_is_drawn_as_it_was_or_at_a_step(cli):
    run = mt.train("tiny", steps=200)
    mt.save(run, "run.npz")
    for name, words in {
        "a": ["run.npz"],
        "b": ["run.npz", "--at", 20],
        "c": ["tiny", "--at", 20],
    }.items():
        assert cli("draw", *words, "--output", f"{name}.pdf")[0] == 0
    a, b, c = (Path(f"{name}.pdf").read_bytes() for name in "abc")
    assert a.startswith(b"%PDF") and a != b == c
    mt.draw(run, "a.pdf", at=5)
    assert run.steps == 200 and Path("a.pdf").read_bytes() != a


def test_the_gif_ends_on_the_run(cli):
    assert cli("draw", "tiny", "--at", 12, "--output", "learning.gif")[0] == 0
    with Image.open("learning.gif") as gif:
        first = np.asarray(gif.convert("RGB"), int)
        gif.seek(gif.n_frames - 1)
        last = np.asarray(gif.convert("RGB"), int)
        assert gif.n_frames == 13 and np.abs(first - last).mean() > 5
    assert cli("draw", "tiny", "--at", 3, "--output", "learning.gif")[0] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tiny --output a.jpg", "must end in .png or .svg or .pdf or .gif"),
        ("tiny --output theirs.png", "not a picture that maze-tui drew"),
        ("cliff --view traces --output a.png", "sarsa has no traces"),
        ("tiny --at 0 --output a.gif", "has taken no step"),
        ("tiny", "--output"),
    ],
)
def test_what_cannot_be_drawn_is_refused(cli, words, message):
    Image.new("RGB", (4, 4)).save("theirs.png")
    before = Path("theirs.png").read_bytes()
    code, _, errors = cli("draw", *words.split())
    assert code == 2 and message in errors and Path("theirs.png").read_bytes() == before
    assert not list(Path().glob("a.*"))


def test_names_stay_text(cli):
    Path("m.toml").write_text('name = "$\\\\bad{$ <b>--迷宫"\ngrid = "S.G"', encoding="utf-8")
    assert cli("draw", "m.toml", "--output", "m.svg") == (0, "", "")
    assert ElementTree.parse("m.svg").getroot().find(".//{*}b") is None


def test_each_kind_of_thing_shows_in_a_notebook():
    maze = maze_of("S.T\n..G")
    things = maze, mt.start(maze), mt.solve(maze), mt.compare(maze, "sarsa", seeds=2, episodes=9)
    pictures = [each._repr_png_() for each in things]
    assert len(set(pictures)) == 4 and things[1].steps == 0
    assert all(Image.open(io.BytesIO(each)).width > 500 for each in pictures)
