import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from helpers import assert_same_state, maze_of, ruled
from hypothesis import given, settings
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.kit import map_model
from maze_tui.maze.bundled import bundled
from maze_tui.maze.grid import FLOOR, OFFSETS, TRAP, WALL
from maze_tui.maze.mdp import flaw, shortest_path
from maze_tui.maze.rules import Rules, Tile

KINDS = ["scattered", "corridor", "loops", "rooms"]
start, train = (partial(each, algorithm="hasarsa-map") for each in (mt.start, mt.train))


@pytest.mark.parametrize("seed", range(5))
def test_it_reads_no_cell_that_it_has_not_met(seed):
    maze = mt.generate("scattered", "16x16", seed)
    steps = list(start(maze, gamma=0.9, max_steps=500).records(150))
    met = {step.state for step in steps} | {step.landed for step in steps}
    met |= {tuple(np.add(s.state, OFFSETS[mt.ACTIONS.index(s.action)])) for s in steps}
    cells = maze.cells.copy()
    for cell in set(np.ndindex(cells.shape)) - met:
        cells[cell] = {
            WALL: FLOOR,
            TRAP: FLOOR,
            FLOOR: WALL if sum(cell) % 9 == 0 and cell[0] % 2 else FLOOR,
        }.get(cells[cell], cells[cell])
    other = maze.with_cells(cells)
    assert (cells != maze.cells).sum() > 10 and not flaw(other)
    assert list(start(other, gamma=0.9, max_steps=500).records(150)) == steps


@pytest.mark.parametrize("kind", ["scattered", "corridor", "rooms"])
def test_the_greedy_action_starts_a_shortest_route_on_the_map(kind):
    run = start(mt.generate(kind, "15x15", 2, traps=0.1))
    for _ in range(25):
        run.train(steps=17)
        beliefs = run.learner.learned_map.beliefs.reshape(15, 15)
        blocked = (beliefs == map_model.BLOCKED) | (beliefs == map_model.DEADLY_TRAP)
        distance, frontier = {(14, 14): 0}, [(14, 14)]
        for row, col in frontier:
            for there in ((row + down, col + right) for down, right in OFFSETS):
                if (
                    min(there) >= 0
                    and max(there) < 15
                    and not blocked[there]
                    and there not in distance
                ):
                    distance[there] = distance[row, col] + 1
                    frontier.append(there)
        scores = run.q + run.h
        for (row, col), here in distance.items():
            if run.maze.standable[row, col]:
                closer = [
                    distance.get((row + down, col + right)) == here - 1 for down, right in OFFSETS
                ]
                assert closer[scores[row, col].argmax()]


def varied(kind, side, seed, slip=0.0, windy=False, goals=False, **rules):
    maze, rng = mt.generate(kind, (side, side), seed), np.random.default_rng(seed)
    if goals:
        cells = maze.cells.copy()
        cells.flat[rng.choice(np.flatnonzero(cells == FLOOR), 3, replace=False)] = 5, 6, 7
        tiles = Tile("a", "goal", 1), Tile("b", "goal", 14), Tile("~", "floor", -2)
        maze = replace(maze, cells=cells, tiles=tiles)
    for calm in range(3, 1000):
        wind = tuple(rng.choice([0] * calm + [1, 1, 2, -1], side).tolist()) if windy else ()
        if not flaw(ruled_maze := replace(maze, rules=Rules(slip=slip, wind=wind, **rules))):
            return ruled_maze


@settings(max_examples=60)
@given(
    st.sampled_from(KINDS),
    st.integers(0, 999),
    st.sampled_from([0, 0, 0.3]),
    st.booleans(),
    st.booleans(),
    st.sampled_from([0, -0.5]),
    st.sampled_from(["end", "pass", "restart"]),
)
def test_neither_looking_at_h_nor_restoring_changes_the_run(
    kind, seed, slip, windy, goals, step, on_trap
):
    maze = varied(kind, 11, seed, slip, windy, goals, step=step, on_trap=on_trap)
    watched, restored = start(maze), start(maze)
    watched.learner.compile()
    for _ in range(40):
        assert watched.train(steps=37).h.any()
        restored.learner.restore(restored.train(steps=37).learner.snapshot())
    for run in (watched, restored):
        assert_same_state(run, train(maze, steps=40 * 37))


@pytest.mark.parametrize(
    ("side", "options"),
    [
        (21, {"slip": 0.05}),
        (21, {"slip": 0.2}),
        (21, {"windy": True}),
        (21, {"goals": True}),
        (61, {}),
    ],
)
def test_mazes_get_solved_and_stay_solved(side, options):
    failures = 0
    for kind, seed in itertools.product(KINDS, range(5)):
        run, solved = start(varied(kind, side, seed, **options)), []
        for _ in range(10):
            found = mt.evaluate(run.train(episodes=100))
            # Among several goals the return counts too, unless no goal is worth the way there.
            arrives = found.arrival_chance >= 0.95 and not (
                run.maze.tiles and found.best_return > 0
            )
            solved.append(arrives or found.shortfall(run.maze) <= 0.05)
        failures += not (solved[-1] and solved == sorted(solved))
    assert failures <= 1


@pytest.mark.parametrize(
    ("grid", "rules", "earned"),
    [
        ("S#.g.G\n.#.###\n...###", "[tiles]\ng = { kind = 'goal', reward = 1 }", 1),
        ("g.S...\n.....G", "[tiles]\ng = { kind = 'goal', reward = 1 }", 10),
        ("S~G\n...", "[tiles]\n'~' = { reward = -2 }", 10),
        ("ST" + "." * 20 + "\n" + "." * 21 + "G", "step = -1", -11),
    ],
)
def test_it_goes_for_the_best_goal_by_the_cheapest_way(grid, rules, earned):
    assert mt.evaluate(train(ruled(grid, rules), episodes=200))[:2] == (1, earned)


def test_it_comes_close_to_the_best_on_the_frozen_lake():
    found = mt.evaluate(train("frozen-lake", episodes=1000))
    assert found.arrival_chance > 0.7


@pytest.mark.parametrize("kind", ["scattered", "corridor", "loops", "rooms"])
def test_it_finds_a_near_shortest_path(kind):
    run = train(mt.generate(kind, "41x41", 5), steps=300_000)
    assert greedy_outcome(run.learner)[0] <= 1.1 * shortest_path(run.maze)


def test_it_crosses_a_trap_only_when_it_must():
    assert greedy_outcome(train(ruled("S.T.G", 'on_trap = "pass"'), steps=5000).learner)[0] == 4
    run = train(ruled("S.T.G\n.###.\n.....", 'on_trap = "pass"'), steps=5000)
    assert (run.q + run.h)[0, 0].argmax() == 2


def test_it_recovers_when_an_edit_makes_its_map_stale():
    run = train(maze_of("S...G\n.###.\n..#.."), steps=2000)
    run.edit(maze_of("S.#.G\n.###.\n....."))
    assert greedy_outcome(run.train(steps=5000).learner)[0] == 8


@pytest.mark.parametrize("name", bundled())
def test_it_earns_no_less_than_sarsa_lambda_on_any_bundled_maze(name):
    found = mt.compare(name, ["sarsa-lambda", "hasarsa-map"], seeds=30, episodes=400)
    plain, mapped = (np.array([t.total_reward for t in r.trials]) for r in found.results)
    error = np.sqrt((plain.var(ddof=1) + mapped.var(ddof=1)) / 30)
    assert mapped.mean() >= plain.mean() - 2 * error
