import numpy as np
import pytest
from helpers import maze_of, ruled

import maze_tui as mt
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.kit import map_model
from maze_tui.maze.bundled import bundled
from maze_tui.maze.grid import FLOOR, OFFSETS, TRAP, WALL
from maze_tui.maze.world import flaw, shortest_path


@pytest.mark.parametrize("seed", range(5))
def test_it_reads_no_cell_that_it_has_not_met(seed):
    maze = mt.generate("scattered", "16x16", seed)
    steps = list(mt.start(maze, gamma=0.9, max_steps=500).records(150))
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
    assert list(mt.start(other, gamma=0.9, max_steps=500).records(150)) == steps


@pytest.mark.parametrize("kind", ["scattered", "corridor", "rooms"])
def test_repaired_distances_give_the_same_h_as_a_fresh_search(kind):
    run = mt.start(mt.generate(kind, "15x15", 2, traps=0.1))
    for _ in range(25):
        run.train(steps=17)
        blocked = run.learner.learned_map.beliefs.reshape(15, 15) >= map_model.BLOCKED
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
        h = run.h
        for (row, col), here in distance.items():
            if run.maze.standable[row, col]:
                closer = [
                    distance.get((row + down, col + right)) == here - 1 for down, right in OFFSETS
                ]
                assert h[row, col].tolist() == [1 if each else -1 for each in closer]


def test_looking_at_h_does_not_change_the_run():
    watched = mt.start(mt.generate("loops", "21x21", 4))
    for _ in range(60):
        assert watched.train(steps=25).h.any()
    assert np.array_equal(watched.q, mt.train(watched.maze, steps=1500).q)


@pytest.mark.parametrize("kind", ["scattered", "corridor", "loops", "rooms"])
def test_defaults_find_a_near_shortest_path(kind):
    run = mt.train(mt.generate(kind, "41x41", 5), steps=300_000)
    assert greedy_outcome(run.learner)[0] <= 1.1 * shortest_path(run.maze)


def test_it_crosses_a_trap_only_when_it_must():
    assert greedy_outcome(mt.train(ruled("S.T.G", 'on_trap = "pass"'), steps=5000).learner)[0] == 4
    run = mt.train(ruled("S.T.G\n.###.\n.....", 'on_trap = "pass"'), steps=5000)
    assert run.h[0, 0].tolist() == [-1, -1, 1, -1]


def test_it_recovers_when_an_edit_makes_its_map_stale():
    run = mt.train(maze_of("S...G\n.###.\n..#.."), steps=2000)
    run.edit(maze_of("S.#.G\n.###.\n....."))
    assert greedy_outcome(run.train(steps=5000).learner)[0] == 8


@pytest.mark.parametrize("name", bundled())
def test_it_earns_no_less_than_sarsa_lambda_on_any_bundled_maze(name):
    found = mt.compare(name, ["sarsa-lambda", "hasarsa-map"], seeds=30, episodes=1000)
    plain, mapped = (np.array([t.total_reward for t in r.trials]) for r in found.results)
    error = np.sqrt((plain.var(ddof=1) + mapped.var(ddof=1)) / 30)
    assert mapped.mean() >= plain.mean() - 2 * error
