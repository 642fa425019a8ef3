"""Taking one step and making its record.

Only Python can note each line's numbers. Where compiled code has to take the steps, Python explains
the same step on a copy, and its lines are shown only if it comes to the same result.
"""

import math
from dataclasses import replace

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records, Row
from maze_tui.engine.estimates import Estimates
from maze_tui.engine.journal import Writes, differences
from maze_tui.engine.learner import Learner
from maze_tui.engine.probe import STEP_ROW, Probe, new_probe
from maze_tui.engine.records import Phase, Step, read_step
from maze_tui.engine.snapshot import Snapshot
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Maze

# Changes to what an algorithm reports are looked for within so many rows and columns of the agent.
REACH = 32
ROUNDING = 1e-9
NOT_EXPLAINED = "Python and compiled code differ in this step, so its lines cannot be shown"


def explained_step(learner: Learner, probe: Probe) -> tuple[Step, Records]:
    """Returns the step's record, and any episode that it ended."""
    if not learner.needs_compiled_steps():
        return _interpreted_step(learner, probe)
    twin = type(learner)(learner.maze, learner.settings, learner.heuristic)
    twin.restore(learner.snapshot(copies=False))
    twin.decision, near = learner.decision, _states_near(learner)
    before = learner.estimates(near, with_h=False)
    step, _ = _interpreted_step(twin, probe)
    finished = learner.work(1, 1, new_probe(), math.inf)
    if _agree(learner.snapshot(copies=False), twin.snapshot(copies=False)):
        learner.decision = twin.decision
        return step, finished
    return _without_lines(step, learner, near, before), finished


def _interpreted_step(learner: Learner, probe: Probe) -> tuple[Step, Records]:
    rows = probe.steps if len(probe.steps) else np.zeros(1, STEP_ROW)
    choice = None if learner.position.forced else learner.decision
    near = _states_near(learner) if learner.reports else None
    before = None if near is None else learner.estimates(near, with_h=False)
    recorder, finished = learner.record_step(probe._replace(steps=rows))
    row, at, phases = rows[0], learner.position, recorder.phases
    if before and near is not None:
        phases = _with_reported(phases, learner, _changes_since(before, learner, near))
    decision = recorder.decision_on(row["next_state"], row["next_action"])
    opening = recorder.decision_on(at.state, at.action, True) if len(finished) else None
    learner.decision = opening if len(finished) else decision
    choices = {"choice": choice, "decision": decision, "opening": opening}
    facts = _reached(learner, row, phases) | choices
    return read_step(row, learner.maze, settings=learner.settings, **facts), finished


def _states_near(learner: Learner) -> Ints:
    maze: Maze = learner.maze
    row, col = maze.cell(learner.position.state)
    rows = np.arange(max(0, row - REACH), min(maze.rows, row + REACH + 1))
    cols = np.arange(max(0, col - REACH), min(maze.cols, col + REACH + 1))
    return (rows[:, None] * maze.cols + cols).ravel()


def _changes_since(before: Estimates, learner: Learner, states: Ints) -> dict[str, Writes]:
    after = learner.estimates(states, with_h=False)
    readings = {
        "Q": (before.q, after.q),
        "policy": (before.reported_chances, after.reported_chances),
        "state_value": (before.reported_v, after.reported_v),
    }
    found = (
        differences(name, learner.maze.cells.size, states, old, new)
        for name, (old, new) in readings.items()
        if old is not None and new is not None
    )
    return {each.name: each for each in found if each}


def _with_reported(
    phases: list[Phase], learner: Learner, changes: dict[str, Writes]
) -> list[Phase]:
    """Reported values follow from others, so they change at the last line that updates a table."""
    if "action_values" in learner.reports:  # `my.Q` is then only scratch space.
        phases = [p._replace(writes=tuple(w for w in p.writes if w.name != "Q")) for p in phases]
    else:
        changes.pop("Q", None)
    writing = [n for n, p in enumerate(phases) if p.writes and not p.opens_episode]
    last = max((n for n in writing if phases[n].sets_a_table), default=max(writing, default=0))
    if changes:
        phases[last] = phases[last]._replace(writes=(*phases[last].writes, *changes.values()))
    return phases


def _reached(learner: Learner, row: Row, phases: list[Phase]) -> dict[str, object]:
    """The phases, and the pairs that they wrote to, some more than once, with e, Q and H now."""
    taken = N_ACTIONS * int(row["state"]) + int(row["action"])
    written = [w.places for phase in phases for w in phase.writes if w.name in ("Q", "e")]
    pairs = np.concatenate([[taken], *written])
    e = learner.traces_at(pairs) if learner.has_traces else pairs == taken
    states, actions = np.divmod(pairs, N_ACTIONS)
    now, own_h = learner.estimates(states, with_h=False), learner.arrays.get("H")
    each = np.arange(len(pairs)), actions
    h = now.h[each] if own_h is None else own_h[states, actions]
    return {"phases": tuple(phases), "_pairs": pairs, "_values": np.array([e, now.q[each], h])}


def _agree(one: Snapshot, other: Snapshot) -> bool:
    tables: list[tuple[Floats, Floats]] = [(one.q, other.q)]
    tables += [(one.memory[name], other.memory[name]) for name in one.memory]
    return one.position == other.position and all(_are_close(*pair) for pair in tables)


def _are_close(one: Floats, other: Floats) -> bool:
    if one.shape != other.shape:
        return False
    differs = one != other
    return bool(np.allclose(one[differs], other[differs], ROUNDING, ROUNDING**2, equal_nan=True))


def _without_lines(step: Step, learner: Learner, near: Ints, before: Estimates) -> Step:
    """The move does not depend on the algorithm's code, but all that follows it does."""
    phases = [Phase(NOT_EXPLAINED, {}, (*_changes_since(before, learner, near).values(),))]
    state, action = learner.maze.state(step.state), ACTIONS.index(step.action)
    has_ended = step.terminated or step.truncated
    return replace(
        step,
        delta=math.nan,
        q_after=float(learner.estimates(np.array([state])).q[0, action]),
        next_action=None if has_ended else ACTIONS[learner.position.action],
        decision=None,
        opening=None,
        **_reached(learner, {"state": state, "action": action}, phases),  # type: ignore[arg-type]
    )
