"""The pieces that exploit each opponent's weakness, and a change to its rule that cures it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from duel_players import likely_route, trained

from maze_tui.base.jobs import finish
from maze_tui.game.duel_board import can_block
from maze_tui.game.pieces import Piece, with_obstacles
from maze_tui.maze.mdp import mdp_of


class Weakness(NamedTuple):
    kind: str
    # Given how far along the route a cell is, from 0 to 1, and the detour from the cell before it.
    suits: Callable[[float, int], bool]
    cure: dict[str, object]
    # The episodes of the round in which it shows.
    episodes: slice = slice(None)


# As many rehearsals as Dyna-Q makes, but of the moves that the news concerns.
IN_ORDER = {"algorithm": "prioritized-sweeping", "planning_steps": 10}
WEAKNESSES = {
    "hasarsa": Weakness("wall", lambda along, detour: detour == 0, {"theta": 0}),
    "sarsa-lambda": Weakness("trap", lambda along, detour: along >= 2 / 3, {"lambda": 0}),
    "q-learning": Weakness("wall", lambda along, detour: detour >= 6, IN_ORDER, slice(1, None)),
    "dyna-q": Weakness("wall", lambda along, detour: detour >= 6, IN_ORDER, slice(1)),
}


def exploits(duel, weakness):
    board, route = duel.board, list(likely_route(duel.run.learner))
    for index, state in enumerate(route):
        if can_block(board, state):
            blocked = with_obstacles(board, {board.cell(state): Piece("wall")})
            detours = mdp_of(blocked).to_goal - mdp_of(board).to_goal
            if weakness.suits(index / len(route), detours[route[index - 1]]):
                yield board.cell(state)


def cost_of_weakness(opponent, seeds):
    """The mean moves that such a first piece wastes: as the opponent is, and once it is cured."""
    weakness, means = WEAKNESSES[opponent.name], []
    for options in ({}, weakness.cure):
        wasted = [
            duel.wasted(finish(duel.playing(cell, weakness.kind)).moves[weakness.episodes])
            for duel in (trained(seed, opponent, options) for seed in seeds)
            for cell in exploits(duel, weakness)
        ]
        means.append(float(np.mean(wasted)))
    return means
