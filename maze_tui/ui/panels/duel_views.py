"""The two views of a duel's board: the learner's route, and that route among its Q-values."""

from dataclasses import replace

import numpy as np

from maze_tui.base.text import counted
from maze_tui.game.duel_route import route_fault, route_of
from maze_tui.views.catalogue import View
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Highlight, Scene


def route(reader: RunReader, scene: Scene) -> Scene:
    """The scene's remark says how the route ends."""
    learner, best = reader.run.learner, reader.estimates(scene.states).best
    assert best is not None
    moves, fault = route_of(learner), route_fault(learner)
    on_route = np.isin(scene.states, list(moves))
    # Beside a route that arrives, all four actions are set, which is drawn as a dot.
    scene = scene.pointing(best if fault else best | ~on_route[..., None])
    ending = fault or f"takes {counted(len(moves), 'move')}"
    return replace(scene, highlights=(Highlight(on_route, "route", "route"),), remark=ending)


def route_with_q(reader: RunReader, scene: Scene) -> Scene:
    found, scene = reader.estimates(scene.states), route(reader, scene)
    assert found.best is not None
    if found.has_q:
        best_q = np.where(found.best, found.q, -np.inf).max(axis=-1)
        # A sealed-off cell, or the 0 of an untried move, would look like the best place of all.
        counts = (reader.run.learner.mdp.to_goal[scene.states] >= 0) & (best_q != 0)
        scene = scene.shaded("Q", best_q, counts, "amount")
    return scene.pointing(found.best)


DUEL_VIEWS = (
    View("route", "The route that it means to take", route),
    View("route with Q", "Its favourite move in each cell, and its Q", route_with_q),
)
