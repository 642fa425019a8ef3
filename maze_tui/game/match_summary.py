"""What a match is held against once it is over."""

from contextlib import suppress
from typing import NamedTuple

from maze_tui.base.jobs import Job
from maze_tui.game.match import Match
from maze_tui.history.replay import DivergedError
from maze_tui.maze.bellman import UnsolvableError
from maze_tui.maze.solver import Objective, solving

# How long the learner is given to match the player's best episode.
MOST_STEPS_TO_MATCH, MOST_EPISODES_TO_MATCH = 3_000_000, 10_000


class Summary(NamedTuple):
    # None where there is no best score, or where the learner never matched the player.
    best_possible: float | None
    episodes_to_match: int | None
    episodes_tried: int


def summing_up(match: Match) -> Job[Summary]:
    best_possible = None
    with suppress(UnsolvableError):
        solution = yield from solving(Objective(match.maze, 1.0))
        best_possible = float(solution.values.ravel()[match.starts].sum())
    # The margin is for sums of the same rewards in another order.
    again, best = match.new_rival(), max(each.score for each in match.yours) - 1e-9
    last = MOST_STEPS_TO_MATCH // again.learner.work_in_a_step, MOST_EPISODES_TO_MATCH
    with suppress(DivergedError):
        for share in again.navigator.forward(*last):
            if (again.episode_rows["reward"] >= best).any():
                break
            yield share
    matched = again.episode_rows["episode"][again.episode_rows["reward"] >= best]
    return Summary(best_possible, int(matched[0]) if matched.size else None, again.episodes)
