"""What the views mean, before anything draws them."""

import numpy as np
import pytest
from helpers import maze_of
from hypothesis import given
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.study.narration import sentences_about, sentences_about_lately
from maze_tui.views import markers
from maze_tui.views.catalogue import VIEWS, view_named
from maze_tui.views.curves import REWARD, TOTAL, Curves
from maze_tui.views.palette import LEVELS, TRUE_COLOUR, palette_for, tint
from maze_tui.views.reader import RunReader
from maze_tui.views.scale import Scale
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window


def scene_of(run, view, solution=None):
    bare = Scene.of(run.maze, Window.whole(run.maze))
    return view_named(view).scene(RunReader(run, solution=solution), bare)


def walked(maze, *actions, **options):
    run = mt.start(maze_of(maze), **{"algorithm": "sarsa-lambda", "gamma": 1, **options})
    for action in actions:
        run.force(action)
        run.step()
    return run


@pytest.mark.parametrize("colours", [256, TRUE_COLOUR])
@pytest.mark.parametrize("dark", [True, False])
def test_better_is_always_brighter(dark, colours):
    shades = palette_for(dark, colours).rgb[tint("value0") :][:LEVELS] / 255
    luminance = shades**2.2 @ [0.2126, 0.7152, 0.0722]
    assert (np.diff(luminance) >= 0).all() and luminance[-1] > 4 * luminance[0]


def test_the_ramp_spans_the_values_present_even_if_all_are_negative():
    run = mt.train("cliff", episodes=300)
    scene = scene_of(run, "q-values")
    present = run.q[run.maze.standable]
    assert (scene.scale.low, scene.scale.high) == (present.min(), present.max())
    tints = scene.tints[run.maze.standable].ravel()[np.argsort(present, axis=None)].astype(int)
    assert (np.diff(tints) >= 0).all() and tints[-1] - tints[0] == LEVELS - 1
    assert set(scene.tints[3, 1:11].ravel()) == {tint("trap")}


def test_v_is_the_mean_of_q_under_the_policy():
    run = walked("S.G", "right", "right", epsilon=0.2, alpha=0.5, lam=0.5)
    assert run.q[0, :2].tolist() == [[0, 2.5, 0, 0], [0, 5, 0, 0]]
    assert scene_of(run, "v").values[0, :2] == pytest.approx([0.85 * 2.5, 0.85 * 5])


def test_v_of_a_random_walk_nears_the_exact_values():
    maze = maze_of('grid = "T..S..G"\n[rules]\ngoal = 1\ntrap = 0\nwall = 0')
    run = mt.train(maze, algorithm="sarsa", epsilon=1, gamma=1, alpha=0.002, episodes=30_000)
    assert scene_of(run, "v").values[0, 1:6] == pytest.approx(np.arange(1, 6) / 6, abs=0.03)


def test_arrows_show_every_tied_move_and_nothing_is_shaded_before_it_is_tried():
    scene = scene_of(walked("S.G", "up"), "policy")
    assert scene.arrows.tolist() == [[0b1110, 0b1111, 0]]
    assert np.isnan(scene.values).tolist() == [[False, True, True]]


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.name)
def test_a_window_shows_its_part_of_the_whole(view):
    run = mt.train("paper", algorithm="hasarsa-map", steps=300)
    reader = RunReader(run, solution=mt.solve("paper"))
    whole, part = (
        view.scene(reader, Scene.of(run.maze, window))
        for window in (Window.whole(run.maze), Window(5, 7, top=15, left=13))
    )
    for layer in ("terrain", "values", "arrows", "corrections"):
        if getattr(whole, layer) is not None:
            np.testing.assert_array_equal(getattr(whole, layer)[15:, 13:], getattr(part, layer))


@pytest.mark.parametrize(
    ("value", "largest", "width", "label"),
    [
        (9e-12, 10, 6, "0"),
        (0.8516, 0.96, 6, "0.852"),
        (0.8516, 0.96, 3, ".85"),
        (-17.04, 121, 6, "−17.0"),
        (-17.04, 121, 3, "−17"),
        (-100, 121, 3, ""),
        (9.9971, 22, 6, "10.0"),
        (3.2e-7, 5e-7, 6, "3.2e-7"),
        (81_234, 90_000, 5, "81.2k"),
    ],
)
def test_a_cell_shows_only_digits_that_tell_something(value, largest, width, label):
    assert Scale("Q", 0, largest).label(value, width) == label


@given(st.floats(-1e13, 1e13), st.floats(0, 1e13), st.integers(1, 9))
def test_a_label_fits_and_is_close(value, other, width):
    largest = max(abs(value), other)
    label = Scale("Q", -largest, 0).label(value, width)
    assert len(label) <= width
    if label:
        for unit, power in (("−", "-"), ("k", "e3"), ("M", "e6"), ("G", "e9")):
            label = label.replace(unit, power)
        assert abs(float(label) - value) <= max(0.34 * abs(value), largest / 100)


def test_the_tail_fades_as_the_trace_does():
    run = walked("S...G", "right", "right", "right", lam=0.5)
    tail = markers.tail(RunReader(run), scene_of(run, "policy"))
    assert [marker.cell for marker in tail] == [(0, 2), (0, 1), (0, 0)]
    assert tail[0].strength > tail[1].strength > tail[2].strength
    without = walked("S...G", "right", algorithm="q-learning")
    assert not markers.tail(RunReader(without), scene_of(without, "policy"))


def test_a_reward_runs_back_along_the_path_and_then_is_gone():
    step = walked("S...G", *["right"] * 4, lam=0.5).last
    order = []
    for seconds in np.arange(0, markers.motion_seconds(step), 0.01):
        order += [m.cell for m in markers.motion(step, seconds) if m.cell not in order]
    assert order == [(0, 3), (0, 2), (0, 1), (0, 0)]
    assert not markers.motion(step, markers.motion_seconds(step))


def test_a_bump_flashes_and_a_slip_is_marked():
    step = walked("S#.\n..G", "right").last
    assert [(m.kind, m.cell) for m in markers.motion(step, 0)] == [("flash", (0, 1))]
    assert not markers.move(step)[0].glyph
    slipped = next(s for s in mt.start("frozen-lake").records() if s.direction != s.action)
    (marker,) = markers.move(slipped)
    assert marker.glyph == "↯"
    assert (marker.cell, mt.ACTIONS[marker.action]) == (slipped.state, slipped.action)
    assert f"tried {slipped.action}" in sentences_about(slipped)[0]
    assert f"slipped {slipped.direction}" in sentences_about(slipped)[0]


def test_the_sentences():
    assert sentences_about(walked("S.G", "up").last)[0] == (
        "As you told it to, the agent tried up and hit a wall: −1. "
        "That was worse than it expected, so that move's Q fell."
    )
    assert sentences_about(walked("S..G", *["right"] * 3).last)[0].endswith(
        "reached the goal: +10. That was better than it expected, so that move's Q "
        "rose. The credit runs back to 2 earlier moves."
    )
    windy = walked('grid = """\n..G\n.S.\n"""\n[rules]\nwind = [0, 1, 0]', "left").last
    assert "was blown off course" in sentences_about(windy)[0]
    run = mt.train("tiny", episodes=30)
    arrived = int((run.results["event"][-20:] == "goal").sum())
    share = "each" if arrived == 20 else arrived
    assert f"in {share} of its last 20" in sentences_about_lately(run.learner.recent, 0)[0]


def test_curves_are_the_episode_results():
    run = mt.train("cliff", episodes=100)
    x, y = Curves.of(run).line(TOTAL)
    assert x.tolist() == [*range(101)] and y[1:].tolist() == run.results["total"].tolist()
    assert Curves.of(run).line(REWARD)[1][-1] == pytest.approx(run.results["reward"][-12:].mean())
    assert len(Curves.of(mt.train("tiny", episodes=50_000)).rows) < 500


def test_break_even_needs_both_losses_and_gains():
    meaningful = {name: mt.load(name).can_break_even for name in ("paper", "cliff", "frozen-lake")}
    assert meaningful == {"paper": True, "cliff": False, "frozen-lake": False}
