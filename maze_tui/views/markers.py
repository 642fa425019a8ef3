"""What is drawn over a view: the agent, its fading trace, and what the last step did."""

import numpy as np

from maze_tui.engine.records import Step
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, OFFSETS, Cell
from maze_tui.views import glyphs
from maze_tui.views.memories import unrated_pairs
from maze_tui.views.reader import Inside, RunReader
from maze_tui.views.scene import Marker, Scene

LONGEST_TAIL = 40
FAINTEST_TAIL = 0.1
MOST_LIT = 4000
FLASH_SECONDS = 0.3
# A reward runs back along the trace at this pace, or faster if the trace is long.
SECONDS_FOR_A_CELL, LONGEST_RUN_BACK, AFTERGLOW = 0.09, 1.2, 0.45


def agent(reader: RunReader) -> Marker:
    return Marker("agent", reader.agent)


def move(step: Step | None) -> list[Marker]:
    """At the cell that was left, the way that the agent meant to go, and what had a say in it."""
    if step is None or not step.kind.has_agent:
        return []
    overruled = "H" if step.choice and step.choice.overruled else ""
    sign = glyphs.SLIP if step.slipped else overruled
    return [Marker("move", step.state, ACTIONS.index(step.action), glyph=sign)]


def tail(reader: RunReader, scene: Scene) -> list[Marker]:
    step = reader.step
    if step is None:
        return []
    if not reader.run.learner.has_traces:
        return _waiting(reader) + _planned(step) + _shared(reader, step)
    if step.terminated or step.truncated:  # The traces were cleared, but the record has them.
        traced = [(c.state, c.e) for c in step.changes[:LONGEST_TAIL]]
    else:
        e = reader.traces(scene.states).ravel()
        places = np.flatnonzero(e >= FAINTEST_TAIL)
        places = places[np.argsort(-e[places], kind="stable")[:LONGEST_TAIL]].tolist()
        traced = [(scene.maze.cell(scene.states.flat[p // N_ACTIONS]), e[p]) for p in places]
    return [
        _reached(cell, "trace", min(1.0, float(e)) ** 0.5)
        for cell, e in traced
        if e >= FAINTEST_TAIL
    ]


def _reached(cell: Cell, label: str, strength: float = 1.0, glyph: str = "") -> Marker:
    return Marker("reached", cell, None, "reached", 0.3 + 0.7 * strength, glyph, label)


def _waiting(reader: RunReader) -> list[Marker]:
    pairs, maze = unrated_pairs(reader.run.learner), reader.run.maze
    latest = [] if pairs is None else pairs[::-1][:LONGEST_TAIL].tolist()
    return [
        _reached(maze.cell(pair // N_ACTIONS), "waiting", 1 - 0.6 * age / len(latest))
        for age, pair in enumerate(latest)
    ]


def _planned(step: Step) -> list[Marker]:
    changed = [each for each in step.changes if each.planned]
    return [_reached(change.state, "planned") for change in changed]


def _shared(reader: RunReader, step: Step) -> list[Marker]:
    """Where Q comes from weights, the pairs that the update moved, by how far it did."""
    if "action_values" not in reader.run.learner.reports:
        return []
    sizes = {(c.state, c.action): abs(c.q_after - c.q_before) for c in step.changes}
    largest = max(sizes.values())
    return [
        _reached(cell, "shares weights", (size / largest) ** 0.5)
        for (cell, _), size in sizes.items()
        if size > FAINTEST_TAIL * largest
    ]


def lit(inside: Inside, scene: Scene) -> list[Marker]:
    """The pairs that the lit line of the algorithm writes to, or else the cell that it is about."""
    step, maze = inside.step, scene.maze
    written = {
        (maze.cell(place // N_ACTIONS), place % N_ACTIONS)
        for writes in (inside.phase.writes if inside.phase else ())
        if writes.shape == (maze.cells.size, N_ACTIONS)
        for place in writes.places[:MOST_LIT].tolist()
    }
    phase = inside.phase
    if not written and phase and phase.cell and phase.action and not inside.looks_ahead:
        written = {(phase.cell, ACTIONS.index(phase.action))}
    if not written:
        cell = step.landed if inside.looks_ahead else (phase and phase.cell) or step.state
        return [_reached(cell, "in use")]
    e = {(c.state, ACTIONS.index(c.action)): min(1.0, c.e) or 1.0 for c in step.changes}
    return [_reached(pair[0], "in use", e.get(pair, 1.0) ** 0.5) for pair in sorted(written)]


def motion_seconds(step: Step) -> float:
    """How long the step's flash, and any reward running back, take to play."""
    if not step.kind.has_agent:
        return 0.0
    if step.event in ("goal", "trap"):
        return _run_back_seconds(step) + AFTERGLOW
    return FLASH_SECONDS if step.event == "wall" else 0.0


def motion(step: Step, seconds: float) -> list[Marker]:
    """What is seen so long after the step. Only pairs whose Q really changed light up."""
    markers = []
    if step.event == "wall" and seconds < FLASH_SECONDS:
        (row, col), (down, right) = step.state, OFFSETS[ACTIONS.index(step.direction)]
        markers.append(Marker("flash", (row + down, col + right), None, "loss"))
    if step.event in ("goal", "trap"):
        changes = [each for each in step.changes[:LONGEST_TAIL] if not each.planned]
        for index, change in enumerate(changes):
            age = seconds - index / len(changes) * _run_back_seconds(step)
            if 0 <= age < AFTERGLOW and change.q_after != change.q_before:
                sign = "+" if change.q_after > change.q_before else "−"
                markers.append(_reached(change.state, "", glyph=sign))
    return markers


def _run_back_seconds(step: Step) -> float:
    return min(LONGEST_RUN_BACK, SECONDS_FOR_A_CELL * len(step.changes))
