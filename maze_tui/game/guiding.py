"""Guide levels: place pieces, and have the agent learn among them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from maze_tui.base.jobs import Job
from maze_tui.game.attempts import Attempt, attempting
from maze_tui.game.level import Score, Stage
from maze_tui.game.measures import MEASURES
from maze_tui.game.pieces import (
    POINTING,
    Piece,
    Placement,
    check_placement,
    heuristic_of,
    with_obstacles,
)
from maze_tui.history.run import Run
from maze_tui.maze.grid import ACTIONS, Cell, Maze
from maze_tui.maze.mdp import CROSSED_TRAP, SENT_BACK, TRAPPED


def guided_run(maze: Maze, stage: Stage, placement: Placement) -> Run:
    maze = with_obstacles(maze, placement)
    return Run(maze, stage.settings, heuristic_of(maze, stage, placement))


def guiding(maze: Maze, stage: Stage, placement: Placement) -> Job[Attempt]:
    maze = with_obstacles(maze, placement)
    return attempting(maze, stage, stage.settings, heuristic_of(maze, stage, placement))


def scored_episodes(stage: Stage) -> int:
    """How many of a run's last episodes its figure is taken from."""
    return min(stage.episodes, MEASURES[stage.measure].last_episodes or stage.episodes)


def counting_falls(stage: Stage, run: Run) -> Job[Counter[Cell]]:
    """How often the agent moved from each cell into a trap, in the episodes that are scored."""
    falls = Counter[Cell]()
    if run.maze.traps and not run.position.diverged:
        replay = Run(run.origin.maze, run.settings, run.heuristic).navigator
        yield from replay.forward(episode=stage.episodes - scored_episodes(stage))
        for share, steps in replay.logging(step=run.steps):
            fell = np.isin(steps["event"], (CROSSED_TRAP, SENT_BACK, TRAPPED))
            falls.update(map(run.maze.cell, steps["state"][fell].tolist()))
            yield share
    return falls


def guiding_with_falls(maze: Maze, stage: Stage, placement: Placement) -> Job[Attempt]:
    attempt = yield from guiding(maze, stage, placement)
    return attempt._replace(falls=(yield from counting_falls(stage, attempt.typical)))


def score_of(stage: Stage, placement: Placement, figure: float) -> Score:
    listed = [
        {"piece": kind, "cell": list(cell)} | ({} if way is None else {"points": ACTIONS[way]})
        for cell, (kind, way) in placement.items()
    ]
    return Score(stage.stars_for(figure, len(placement)), figure, {"pieces": listed})


def placement_in(maze: Maze, stage: Stage, solution: Mapping[str, Any]) -> Placement:
    placement = {}
    for each in solution["pieces"]:
        (row, col), kind = each["cell"], str(each["piece"])[:20]
        way = ACTIONS.index(each["points"]) if kind in POINTING else None
        placement[int(row), int(col)] = Piece(kind, way)
    check_placement(maze, stage, placement)
    return placement


def rescoring(maze: Maze, stage: Stage, solution: Mapping[str, Any]) -> Job[Score]:
    placement = placement_in(maze, stage, solution)
    return score_of(stage, placement, (yield from guiding(maze, stage, placement)).figure)
