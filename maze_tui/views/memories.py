"""Views of what a learner remembers besides its values."""

from dataclasses import replace

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.engine.learner import Learner
from maze_tui.kit.episode import Visits, WaitingSteps
from maze_tui.kit.model import END, Model
from maze_tui.kit.priority_queue import PriorityQueue
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.maze.mdp import SENT_BACK
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Highlight, Scene


def unrated_pairs(learner: Learner) -> Ints | None:
    """Those that wait for their update, oldest first."""
    steps = learner.structure(WaitingSteps) or learner.structure(Visits)
    return None if steps is None else steps.listed()


def waiting(reader: RunReader, scene: Scene) -> Scene:
    pairs = unrated_pairs(reader.run.learner)
    assert pairs is not None
    places = np.zeros(scene.maze.cells.size * N_ACTIONS)
    places[pairs] = np.arange(1, len(pairs) + 1)
    order = places.reshape(-1, N_ACTIONS)[scene.states]
    latest = order.max(axis=-1, keepdims=True)
    scene = scene.shaded("order", latest[..., 0], latest[..., 0] > 0, "amount")
    remark = "" if len(pairs) else "no move is waiting just now"
    return replace(scene.pointing((order == latest) & (order > 0)), remark=remark)


def modelled(known: Model, states: Ints) -> tuple[Flags, Floats, Ints, Ints]:
    """For each action: whether it is in the model, its reward, its next state and its last step."""
    entries = known.place.reshape(-1, N_ACTIONS)[states] - 1
    return entries >= 0, known.rewards[entries], known.next_states[entries], known.tried_at[entries]


def model(reader: RunReader, scene: Scene) -> Scene:
    learner = reader.run.learner
    known = learner.structure(Model)
    assert known
    is_known, rewards, next_states, tried_at = modelled(known, scene.states)
    wrong = is_known & (tried_at > 0) & ~_could_happen(learner, scene.states, next_states)
    scene = scene.shaded("reward", np.where(is_known, rewards, np.nan), scene.open)
    return replace(
        scene, highlights=(Highlight(wrong & scene.open[..., None], "wrong", "out of date"),)
    )


def _could_happen(learner: Learner, states: Ints, next_states: Ints) -> Flags:
    """Whether each action can still lead where the model says."""
    mdp = learner.mdp
    leads_to, believed = (
        mdp.next_states[states],
        np.where(next_states == END, mdp.terminal_state, next_states),
    )
    restarts = (mdp.events[states] == SENT_BACK)[..., None, :] & np.isin(believed, mdp.starts)[
        ..., None
    ]
    agrees = (leads_to[..., None, :] == believed[..., None]) | restarts
    possible: Flags = (agrees & (mdp.chances > 0)).any(axis=-1)
    return possible


def queue(reader: RunReader, scene: Scene) -> Scene:
    queued = reader.run.learner.structure(PriorityQueue)
    assert queued
    priorities = reader.as_now(
        "queue.priority", scene.states, queued.priority.reshape(-1, N_ACTIONS)[scene.states]
    )
    scene = scene.shaded(
        "priority", np.where(priorities > 0, priorities, np.nan), scene.open, "amount"
    )
    return replace(scene, remark=f"{queued.used[0]:,} queued")
