"""What the loop writes down as it goes, and the conditions on which it stops."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Row, Table
from maze_tui.base.jit import inlined
from maze_tui.learning.luck import uniform
from maze_tui.learning.policy import Choice, best_actions, chance, is_greedy
from maze_tui.learning.tables import Tables, h_of, q_of
from maze_tui.maze.world import ARRIVED, BUMPED, CROSSED_TRAP, Move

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
# The entries of `Probe.found`.
HIT_STEP, HIT_CONDITIONS, WATCH_ROWS, OVERRULED = range(4)
# The rows of `Probe.choices`: a′, and the first action of a new episode.
NEXT, OPENING = range(2)


def fields(**kinds: str) -> np.dtype[np.void]:
    """A record type from NumPy type codes and the names that have each."""
    return np.dtype(
        [(name, kind) for kind, names in kinds.items() for name in names.split()], align=True
    )


STEP_ROW = fields(
    i8="step episode",
    f8="reward bonus next_value delta q_before q_after h_target",
    i4="state next_state landed distance_change",
    i1="action direction next_action event",
    bool="explored forced truncated cut",
)
CHOICE_ROW = np.dtype(
    [
        *((name, "f8", (4,)) for name in ("q", "h", "chances")),
        *((name, "f8") for name in ("draw", "epsilon")),
        *((name, "i8") for name in ("state", "action", "best")),
        *((name, "?") for name in ("made", "explored", "overruled")),
    ],
    align=True,
)
CHANGE_ROW = fields(i8="pair", f8="e q_before q_after h_before h_after")
WATCH_ROW = np.dtype([("q", "f8", (4,)), ("delta", "f8"), ("step", "i8"), ("pair", "i8")])


class Probe(NamedTuple):
    """An empty array, or a zero, switches its part off."""

    found: Ints
    steps: Table = np.zeros(0, STEP_ROW)
    choices: Table = np.zeros(0, CHOICE_ROW)
    changes: Table = np.zeros(0, CHANGE_ROW)
    # One state's Q after each step that moved it. Row 0 is given: Q as it was before.
    watched: int = 0
    watch: Table = np.zeros(0, WATCH_ROW)
    conditions: int = 0
    halts: bool = True
    cells: Ints = np.zeros(0, np.uint8)
    policy_states: Ints = np.zeros(0, np.int64)
    delta: float = 0.0
    episode: int = 0


def new_probe() -> Probe:
    return Probe(np.zeros(4, np.int64))


@inlined
def note_choice(
    row: Row, tables: Tables, state: int, choice: Choice, epsilon: float, luck: int
) -> None:
    row["made"], row["state"], row["draw"], row["epsilon"] = True, state, uniform(luck), epsilon
    row["action"], row["explored"], row["best"] = choice
    row["overruled"] = is_overruled(tables, state, choice)
    for action in range(4):
        row["q"][action] = q_of(tables, 4 * state + action)
        row["h"][action] = h_of(tables, 4 * state + action)
        row["chances"][action] = chance(action, choice.best, epsilon)


@inlined
def is_overruled(tables: Tables, state: int, choice: Choice) -> bool:
    """Whether H led the agent to an action that Q alone would not take."""
    return not choice.explored and not is_greedy(tables, state, choice.action)


@inlined
def note_changes(changes: Table, tables: Tables) -> None:
    """Every traced pair. Their homes still hold the values from before this one step."""
    for slot in range(tables.live[0]):
        row, home = changes[slot], tables.e.size + tables.owner[slot]
        row["pair"], row["e"] = tables.owner[slot], tables.e[slot]
        row["q_before"], row["q_after"] = tables.q[home], tables.q[slot]
        row["h_before"], row["h_after"] = tables.h[home], tables.h[slot]


@inlined
def note_watched(probe: Probe, tables: Tables, step: int, pair: int, delta: float) -> None:
    latest: Floats = probe.watch[probe.found[WATCH_ROWS]]["q"]
    moved = False
    for action in range(4):
        moved |= q_of(tables, 4 * probe.watched + action) != latest[action]
    if moved:
        probe.found[WATCH_ROWS] += 1
        row = probe.watch[probe.found[WATCH_ROWS]]
        row["step"], row["pair"], row["delta"] = step, pair, delta
        for action in range(4):
            row["q"][action] = q_of(tables, 4 * probe.watched + action)


@inlined
def conditions_met(probe: Probe, at: Row, went: Move, delta: float, truncated: bool) -> int:
    """Those that the step and the choice after it meet, whether or not they are asked for."""
    met = ON_GOAL * (went.event == ARRIVED) | ON_CUT * truncated
    met |= ON_TRAP * ((went.event >= CROSSED_TRAP) & (went.event != ARRIVED))
    met |= ON_DELTA * (abs(delta) > probe.delta)
    met |= ON_EXPLORE * at["explored"] | ON_OVERRULE * probe.found[OVERRULED]
    met |= ON_EPISODE * ((at["episodes"] + 1 == probe.episode) & (at["episode_steps"] == 0))
    if probe.cells.size and probe.cells[went.landed] and went.event != BUMPED:
        met |= ON_CELL
    return int(met)


@inlined
def note_hit(probe: Probe, step: int, met: int) -> bool:
    """Says whether the loop should halt."""
    if met & probe.conditions:
        probe.found[HIT_STEP], probe.found[HIT_CONDITIONS] = step, met & probe.conditions
        return probe.halts
    return False


@inlined
def policy_print(probe: Probe, tables: Tables, state: int) -> int:
    """The best actions in the watched states, or with none in the given one, as one number."""
    if not probe.policy_states.size:
        return best_actions(tables, state)
    combined = 0
    for watched in probe.policy_states:
        combined = combined << 4 | best_actions(tables, watched)
    return combined
