"""The settings that are derived from a maze, where no option and no file gives them."""

import math

import numpy as np

from maze_tui.algorithms import DEFAULT, MAPPER
from maze_tui.maze.grid import GOAL, Maze
from maze_tui.maze.mdp import mdp_of, shortest_path
from maze_tui.maze.rules import Rules
from maze_tui.maze.search import moves_to

# In larger mazes, 1,000 episodes are too often too few for Q to find the way.
MOST_CELLS_LEARNED = 2000
# The paper's prize and cost of a bump. Its H counts moves, whatever the size of the rewards.
PAPERS_PRIZE, PAPERS_BUMP = Rules().goal, Rules().wall
# A 1 − γ of this over the moves to a goal leaves 90% of its prize.
SLIGHT_LOSS = 0.1


def default_learner(maze: Maze) -> dict[str, object]:
    """The options of the learner that runs when no algorithm is named."""
    return {"algorithm": MAPPER} if maze.cells.size > MOST_CELLS_LEARNED else tuned_learner(maze)


def tuned_learner(maze: Maze) -> dict[str, object]:
    """The paper's learner, with settings under which it solves a maze in 1,000 episodes."""
    options: dict[str, object] = {
        "algorithm": DEFAULT,
        # Hopeful values make it search in order, and towards the goal.
        "initial_q": "distance",
        # The prize has to outweigh the bumps on the way, or loitering is best.
        "gamma": _rounded(min(_loss(maze), SLIGHT_LOSS / _farthest_start(maze))),
        # Bumps from exploring would otherwise drown the slope of the values.
        "epsilon_decay": 0.995,
        "alpha": 0.3,
        # Less of the blame for a bump falls on the good moves before it.
        "lambda": 0.6,
        "trace": "replacing",
        # H holds a copy of Q, which misleads if it lags far behind.
        "theta": 0.3,
    }
    if maze.rules.slip or any(maze.noise_by_code):
        # Q has to average over luck. Elsewhere α stays, so the agent can still adapt to an edit.
        options |= {"alpha": 0.5, "alpha_decay": 0.999}
    prize = maze.entry_rewards[maze.kinds == GOAL].max(initial=0)
    if prize < PAPERS_PRIZE and maze.rules.wall > PAPERS_BUMP:
        # Q could never outweigh H, which would hold the agent in any dead end that faces the goal.
        options |= {"theta": 0.0, "beta": 0.0}
    return options


def derived_options(maze: Maze) -> dict[str, float]:
    """A γ under which the best prize is worth going for from any start, and time to find it."""
    reach = int((mdp_of(maze).to_goal > 0).sum())
    return {"gamma": _rounded(_loss(maze)), "max_steps": max(100, 10 * reach)}


def _loss(maze: Maze) -> float:
    """1 − γ, before it is rounded."""
    mdp, moves = mdp_of(maze), _farthest_start(maze)
    loss = _loss_over(moves)
    # Costs on the way come before the prize, which has to outweigh them.
    mud = any(tile.kind != "goal" and tile.reward < maze.rules.step for tile in maze.tiles)
    crosses_traps = maze.rules.on_trap == "pass" and maze.starts and not shortest_path(maze)
    if mdp.slip or mud or crosses_traps:
        loss = min(loss, SLIGHT_LOSS / moves)
    prizes = np.unique(maze.entry_rewards[maze.kinds == GOAL])
    if len(prizes) > 1 and prizes[-2] > 0:
        richest = (maze.kinds == GOAL) & (maze.entry_rewards == prizes[-1])
        to_richest = moves_to(richest, mdp.lands, maze.standable)[mdp.starts]
        margin = math.log(prizes[-1] / prizes[-2]) / 2
        loss = min(loss, max(1e-6, margin / max(moves, int(to_richest.max(initial=1)))))
    return loss


def gamma_by_distance(maze: Maze) -> float:
    """The derived γ of a maze with no costs on the way and one size of prize."""
    return _rounded(_loss_over(_farthest_start(maze)))


def _farthest_start(maze: Maze) -> int:
    mdp = mdp_of(maze)
    return max(1, int(mdp.to_goal[mdp.starts].max(initial=1)))


def _loss_over(moves: int) -> float:
    """A 1 − γ that leaves about 8% of a prize so many moves away."""
    return min(0.2, 2.5 / moves)


def _rounded(loss: float) -> float:
    return round(1 - loss, 1 - math.floor(math.log10(loss)))
