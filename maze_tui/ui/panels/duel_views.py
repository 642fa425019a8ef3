"""The two views of a duel's board: the learner's route, and that route among its Q-values."""

from dataclasses import replace

import numpy as np

from maze_tui.base.text import counted
from maze_tui.game.duel_route import knows_its_way, likely_route
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.views.catalogue import View
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Highlight, Scene


def route(reader: RunReader, scene: Scene) -> Scene:
    learner = reader.run.learner
    moves = likely_route(learner)
    # Off the route all four actions are set, which is drawn as a dot.
    actions = np.ones((learner.maze.cells.size, N_ACTIONS), bool)
    actions[list(moves)] = np.eye(N_ACTIONS, dtype=bool)[list(moves.values())]
    label = f"route, {counted(len(moves), 'move')}" if knows_its_way(learner) else "likeliest route"
    on_route = Highlight(np.isin(scene.states, list(moves)), "route", label)
    return replace(scene.pointing(actions[scene.states]), highlights=(on_route,))


def route_with_q(reader: RunReader, scene: Scene) -> Scene:
    found, routed = reader.estimates(scene.states), route(reader, scene)
    assert found.best is not None
    if found.has_q:
        best_q = np.where(found.best, found.q, -np.inf).max(axis=-1)
        routed = routed.shaded("Q", best_q, scene.open, "amount")
    return routed.pointing(found.best)


DUEL_VIEWS = (
    View("route", "The route it means to take", route),
    View("route with Q", "Its best move in each cell, and its Q", route_with_q),
)
