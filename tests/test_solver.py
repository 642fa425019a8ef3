"""The solver against policies that are played out by plain arithmetic."""

import itertools

import numpy as np
import pytest
from helpers import ruled
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.maze.mdp import SENT_BACK, mdp_of
from maze_tui.study.judge import judge

TWO_STARTS = "ST#SG.\n.####.\n......"


def earned(maze, policy, gamma, epsilon, start):
    """Each cell's return over 2³⁰ steps, in an episode that began at `start`."""
    mdp, size = mdp_of(maze).flat, maze.cells.size
    chain = np.zeros((size + 1, size + 1))
    chain[size, size] = 1
    for state in np.flatnonzero(maze.standable):
        for action, turn in itertools.product(range(4), (0, 1, 3)):
            chance = epsilon / 4 + (1 - epsilon) * (action == max(0, policy.flat[state]))
            chance *= mdp.slip / 2 if turn else 1 - mdp.slip
            pair = 4 * state + (action + turn) % 4
            onward = start if mdp.events[pair] == SENT_BACK else mdp.lands[pair]
            chain[state, onward] += gamma * chance * (mdp.events[pair] <= SENT_BACK)
            chain[state, size] += chance * mdp.rewards[pair]
    return np.linalg.matrix_power(chain, 2**30)[:size, size]


@st.composite
def mazes(draw, most=4):
    rows, cols = draw(st.integers(1, most)), draw(st.integers(2, most))
    cells = draw(st.lists(st.sampled_from("....#TS"), min_size=rows * cols, max_size=rows * cols))
    cells[draw(st.integers(0, rows * cols - 1))] = "G"
    rules = {
        "goal": draw(st.sampled_from([10, 1, 0, -1])),
        "trap": draw(st.sampled_from([-5, 0])),
        "wall": draw(st.sampled_from([-1, 0])),
        "step": draw(st.sampled_from([0, 0, -0.5])),
        "slip": draw(st.sampled_from([0, 0, 0.2, 2 / 3])),
        "on_trap": repr(draw(st.sampled_from(["end", "pass", "restart"]))),
        "exit": draw(st.sampled_from(["false", "false", "true"])),
        "wind": draw(st.just([]) | st.lists(st.integers(0, 2), min_size=cols, max_size=cols)),
    }
    grid = "\n".join("".join(cells[row * cols :][:cols]) for row in range(rows))
    try:
        return ruled(grid, "\n".join(f"{name} = {value}" for name, value in rules.items()))
    except mt.InputError:
        assume(False)


def solved(maze, **options):
    try:
        return mt.solve(maze, **options)
    except mt.InputError as error:
        assert "no one policy" in str(error) or "risks being caught" in str(error)
        assume(False)


@settings(max_examples=200)
@given(mazes(), st.sampled_from([1, 1, 0.9, 0]), st.sampled_from([0, 0, 0.3]))
def test_the_printed_policy_earns_the_printed_values(maze, gamma, epsilon):
    solution, starts = solved(maze, gamma=gamma, epsilon=epsilon), mdp_of(maze).starts
    by_start = np.array([earned(maze, solution.policy, gamma, epsilon, each) for each in starts])
    expected = by_start.mean(axis=0)
    expected[starts] = by_start[range(len(starts)), starts]
    printed = solution.policy.ravel() >= 0
    assert solution.values.ravel()[printed] == pytest.approx(expected[printed], abs=1e-5)
    assert solution.start_value == pytest.approx(expected[starts].mean(), abs=1e-5)


@settings(max_examples=60)
@given(mazes(most=2), st.sampled_from([1, 0.9]))
def test_no_policy_earns_more(maze, gamma):
    solution, states = solved(maze, gamma=gamma), np.flatnonzero(maze.standable)
    policy = np.zeros(maze.cells.size, int)
    for actions in itertools.product(range(4), repeat=len(states)):
        policy[states] = actions
        for start in mdp_of(maze).starts:
            best = solution.values.flat[start]
            assert earned(maze, policy, gamma, 0, start)[start] <= best + 1e-5


def test_with_no_discount_the_arrows_take_the_quickest_way(cli):
    assert mt.solve(ruled("S..\n..G", ""), gamma=1).policy.tolist() == [[1, 1, 2], [1, 1, -1]]
    lake = mt.solve("frozen-lake", gamma=1)
    assert earned(lake.maze, lake.policy, 1, 0, 0)[0] == pytest.approx(14 / 17)


def test_a_trap_leads_back_to_the_episodes_own_start():
    maze = ruled(TWO_STARTS, 'on_trap = "restart"\nstep = -1\ntrap = -1')
    far = 10 * 0.8**9 - (1 - 0.8**9) / 0.2
    assert mt.solve(maze, gamma=0.8).start_value == pytest.approx((far + 10) / 2)


def test_too_many_starts_to_solve_apart_are_refused():
    grid = "\n".join(["T" + "." * 59, *["." * 60] * 58, "." * 59 + "G"])
    with pytest.raises(mt.InputError, match="too many to solve exactly"):
        mt.solve(ruled(grid, 'on_trap = "restart"'))


@pytest.mark.parametrize(
    ("arrows", "wrong"), [((1, 1, 2, 1, 1), 0), ((2, 1, 2, 1, 0), 0), ((1, 3, 2, 1, 1), 1)]
)
def test_at_gamma_one_a_detour_is_right_and_a_loop_is_wrong(arrows, wrong):
    maze = ruled("S..\n..G", "")
    run = mt.start(maze, algorithm="q-learning", gamma=1)
    run.learner.q.reshape(-1, 4)[range(5), arrows] = 1
    assert judge(run.learner, mt.solve(maze, gamma=1)).wrong == wrong / 5
