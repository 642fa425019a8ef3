import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import ruled

import maze_tui as mt
import maze_tui.gym
from maze_tui.maze.generate import LAYOUTS
from maze_tui.maze.mdp import shortest_path

UP, RIGHT, DOWN, LEFT = range(4)


@pytest.mark.parametrize(
    ("on_trap", "cell", "ends"),
    [("end", (0, 2), True), ("pass", (0, 2), False), ("restart", (0, 0), False)],
)
def test_traps(on_trap, cell, ends):
    assert mt.outcomes(ruled("S.T\n..G", f'on_trap = "{on_trap}"'), (0, 1), RIGHT) == [
        (1, cell, -5, ends)
    ]


def test_slip_goes_half_to_each_side_and_a_bump_stays():
    found = mt.outcomes(ruled("S.#\n..G", "slip = 0.2"), (0, 1), DOWN)
    assert found == [(0.1, (0, 1), -1, False), (0.8, (1, 1), 0, False), (0.1, (0, 0), 0, False)]


def test_wind_is_that_of_the_column_left_and_stops_at_walls():
    maze = ruled("..#G\n....\nS...", "wind = [0, 2, 0, 0]")
    assert mt.outcomes(maze, (2, 0), RIGHT)[0].cell == (2, 1)
    assert mt.outcomes(maze, (2, 1), LEFT)[0].cell == (0, 0)
    assert mt.outcomes(maze, (2, 1), RIGHT)[0].cell == (1, 2)
    assert mt.outcomes(maze, (2, 1), DOWN)[0].cell == (1, 1)


def test_random_starts_are_the_floor_cells_that_reach_a_goal():
    run = mt.start(ruled(".#..\n#.TG", ""), algorithm="sarsa")
    assert {step.opening.state for step in run.records(500) if step.opening} == {(0, 2), (0, 3)}


def test_a_restart_goes_to_where_the_episode_began():
    run = mt.start(ruled("S.S\nTTG", 'on_trap = "restart"'), epsilon=1)
    start, seen = run.cell, set()
    for step in run.records(500):
        if step.event == "trap":
            assert step.next_state == start
            seen.add(start)
        start = step.opening.state if step.opening else start
    assert len(seen) == 2


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("size", ["1x3", "3x2", "4x4", "13x13", "20x31"])
def test_generated_mazes_are_solvable_and_repeatable(kind, size):
    for seed in range(8):
        maze = mt.generate(kind, size, seed, traps=seed / 7)
        assert f"{maze.rows}x{maze.cols}" == size and shortest_path(maze)
        assert str(maze) == str(mt.generate(kind, size, seed, traps=seed / 7))


def test_the_scattered_kind_is_like_the_paper_maze():
    text = str(mt.generate(size="100x100"))
    assert (text.count("#"), text.count("T")) == pytest.approx((1500, 400), rel=0.15)


def merged(transitions):
    chances = {}
    for chance, *outcome in transitions:
        chances[tuple(outcome)] = chances.get(tuple(outcome), 0) + chance
    return chances


@pytest.mark.parametrize(
    ("ours", "theirs", "their_actions"),
    [("cliff", "CliffWalking", (0, 1, 2, 3)), ("frozen-lake", "FrozenLake", (3, 2, 1, 0))],
)
def test_transitions_match_gymnasiums_own_tables(ours, theirs, their_actions):
    # The cliff's version number differs between Gymnasium's releases.
    name = max(each for each in gymnasium.registry if each.startswith(f"{theirs}-v"))
    env, reference = gymnasium.make("maze_tui/Maze-v0", maze=ours).unwrapped, gymnasium.make(name)
    for state in np.flatnonzero(env.maze.standable):
        for action, their_action in enumerate(their_actions):
            expected = merged(reference.unwrapped.P[state][their_action])
            assert merged(env.P[state][action]) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["paper", "frozen-lake", "windy"])
def test_the_environment_passes_gymnasiums_checker(name):
    env = gymnasium.make("maze_tui/Maze-v0", maze=name, render_mode="ansi")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert env.render().count("@") == 1


def test_the_environment_tells_truncation_from_termination():
    env = maze_tui.gym.make_env(ruled("S.G", ""), max_steps=2)
    env.reset()
    assert [env.step(a)[:4] for a in (RIGHT, UP)] == [(1, 0, False, False), (1, -1, False, True)]
    env.reset()
    assert [env.step(a)[:4] for a in (RIGHT, RIGHT)][-1] == (2, 10, True, False)
