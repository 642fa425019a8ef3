"""What the loop writes down as it goes, and the conditions on which it stops."""

from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints, Records, record_type
from maze_tui.kit.agent import Agent
from maze_tui.kit.choosing import epsilon_greedy, is_greedy
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.maze.mdp import ARRIVED, BUMPED, CROSSED_TRAP, Move, ends_episode

# The conditions, one bit each.
CONDITIONS = (
    "cell",
    "trap",
    "goal",
    "explore",
    "overrule",
    "delta",
    "policy",
    "episode",
    "truncated",
)
ON_CELL, ON_TRAP, ON_GOAL, ON_EXPLORE, ON_OVERRULE, ON_DELTA, ON_POLICY, ON_EPISODE, ON_CUT = (
    1 << bit for bit in range(len(CONDITIONS))
)

STEP_ROW = record_type(
    i8="step episode",
    f8="reward bonus delta q_before q_after",
    i4="state next_state landed",
    i1="action direction next_action event",
    bool="explored forced truncated",
)
WATCH_ROW = np.dtype(
    [("q", "f8", (N_ACTIONS,)), ("delta", "f8"), ("step", "i8"), ("pair", "i4"), ("planned", "i4")]
)
# The latest hit, the rows of `watch` that are filled, and notes on the step under way.
FINDINGS = record_type(i8="hit_step hit_conditions watch_rows state action policy")

# As in the loop, each copy of these functions sees its own algorithm's. `watched_values` is its
# Q-values or, if it has none, its chances.
_UNBOUND: Any = None
action_values = watched_values = likeliest = _UNBOUND


class Probe(NamedTuple):
    """An empty array, or a zero, switches its part off."""

    found: Records
    steps: Records = np.zeros(0, STEP_ROW)
    # One state's Q after each step that moved it, and again after any planning that did.
    # Row 0 is given: Q as it was before.
    watched: int = 0
    watch: Records = np.zeros(0, WATCH_ROW)
    conditions: int = 0
    halts: bool = True
    cells: Ints = np.zeros(0, np.uint8)
    policy_states: Ints = np.zeros(0, np.int64)
    delta: float = 0.0
    episode: int = 0

    @property
    def is_on(self) -> bool:
        return bool(self.conditions or self.steps.size or self.watch.size)

    @property
    def hit_step(self) -> int:
        """The latest step that met a condition, or 0."""
        return int(self.found["hit_step"][0])

    @property
    def hit_conditions(self) -> int:
        return int(self.found["hit_conditions"][0])

    def take_watched(self) -> Records:
        """The rows of `watch` so far. The last of them becomes row 0."""
        rows = self.watch[: self.found["watch_rows"][0] + 1].copy()
        self.watch[0], self.found["watch_rows"] = rows[-1], 0
        return rows


def new_probe() -> Probe:
    return Probe(np.zeros(1, FINDINGS))


def before_step(probe: Probe, index: int, my: Agent, state: int, action: int) -> None:
    found, at = probe.found[0], my.position[0]
    found["state"], found["action"], at["overruled"] = state, action, False
    if probe.conditions & ON_POLICY and not (index and probe.policy_states.size):
        found["policy"] = policy_digest(probe, my, state)
    if probe.steps.size:
        row = probe.steps[index]
        row["step"], row["episode"] = my.step, at["episodes"] + 1
        row["state"], row["action"], row["q_before"] = (
            state,
            action,
            action_values(my, state)[action],
        )
        row["explored"], row["forced"] = at["explored"], at["forced"]


def after_step(
    probe: Probe,
    index: int,
    my: Agent,
    went: Move,
    bonus: float,
    chosen: int,
    delta: float,
    truncated: bool,
) -> bool:
    """Says whether the loop should halt."""
    found, at, terminated = probe.found[0], my.position[0], ends_episode(went.event)
    if probe.steps.size:
        row = probe.steps[index]
        row["next_state"], row["reward"], row["event"], row["direction"], row["landed"] = went
        row["bonus"], row["truncated"], row["delta"] = bonus, truncated, delta
        row["next_action"] = -1 if terminated else chosen
        row["q_after"] = action_values(my, int(found["state"]))[int(found["action"])]
    if not probe.conditions:
        return False
    met = ON_GOAL if went.event == ARRIVED else ON_TRAP if went.event >= CROSSED_TRAP else 0
    met |= (ON_CUT if truncated else 0) | (ON_EXPLORE if at["explored"] else 0)
    met |= ON_DELTA if abs(delta) > probe.delta else 0
    if (terminated or truncated) and at["episodes"] + 1 == probe.episode:
        met |= ON_EPISODE
    if probe.cells.size and probe.cells[went.landed] and went.event != BUMPED:
        met |= ON_CELL
    if probe.conditions & ON_OVERRULE and at["overruled"]:
        met |= ON_OVERRULE
    if probe.conditions & ON_POLICY:
        before, found["policy"] = found["policy"], policy_digest(probe, my, int(found["state"]))
        met |= ON_POLICY if found["policy"] != before else 0
    if met & probe.conditions:
        found["hit_step"], found["hit_conditions"] = my.step, met & probe.conditions
        return probe.halts
    return False


def note_watched(probe: Probe, my: Agent, delta: float, planned: bool) -> None:
    if not probe.watch.size:
        return
    found = probe.found[0]
    latest, moved = probe.watch[found["watch_rows"]]["q"], False
    values = watched_values(my, probe.watched)
    for action in range(N_ACTIONS):
        moved |= values[action] != latest[action]
    if moved:
        found["watch_rows"] += 1
        row = probe.watch[found["watch_rows"]]
        row["step"], row["pair"], row["delta"] = (
            my.step,
            N_ACTIONS * found["state"] + found["action"],
            delta,
        )
        row["planned"] = planned
        for action in range(N_ACTIONS):
            row["q"][action] = values[action]


def policy_digest(probe: Probe, my: Agent, state: int) -> int:
    """The best actions in the watched states, or with none in the given one, as one number."""
    combined = 0
    for index in range(max(1, probe.policy_states.size)):
        watched = int(probe.policy_states[index]) if probe.policy_states.size else state
        combined = combined << N_ACTIONS | likeliest(my, watched)
    return combined


def noting_overrule(my: Agent, state: int) -> int:
    """`epsilon_greedy`, which also notes whether H led to an action that Q alone would not take."""
    action, at = epsilon_greedy(my, state), my.position[0]
    at["overruled"] = not at["explored"] and not is_greedy(my.Q, state, action)
    return action
