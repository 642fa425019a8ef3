"""Watches one run through a window, and makes its part of each frame."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.engine.formulas import symbol_for
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.run import Run
from maze_tui.kit.model import END, Model
from maze_tui.maze.grid import Cell
from maze_tui.session.assessor import Assessor
from maze_tui.session.background_job import Dispatch
from maze_tui.session.early_totals import EarlyTotals
from maze_tui.session.exact_values import ExactValues
from maze_tui.session.frame import CellValues, RunFrame, Status
from maze_tui.session.opening import topics_for
from maze_tui.views import markers
from maze_tui.views.catalogue import View
from maze_tui.views.curves import Curves
from maze_tui.views.memories import modelled
from maze_tui.views.reader import Inside, RunReader
from maze_tui.views.scene import Marker, Scene
from maze_tui.views.window import Window

# Faster than this, the agent's tail and a window that followed it would only be flicker.
FASTEST_FOLLOWED = 200


class Focus(NamedTuple):
    """What the user is looking at."""

    view: View
    cursor: Cell | None = None
    breakpoints: Sequence[Breakpoint] = ()
    inside: Inside | None = None
    details: bool = False


class Observer:
    def __init__(self, dispatch: Dispatch) -> None:
        self.window = Window(1, 1)
        self.exact, self.assessor = ExactValues(dispatch), Assessor(dispatch)
        self._early_totals = EarlyTotals()

    def cancel(self) -> None:
        self.exact.job.cancel()
        self.assessor.cancel()

    def frame(self, run: Run, focus: Focus, status: Status, charted: int | None) -> RunFrame:
        """The charts end at episode `charted`, if one is given."""
        reader, learner = RunReader(run, focus.inside, self.exact.solution), run.learner
        had_losses, tape = run.position.lowest < 0, run.origin.tape
        topics = topics_for(learner)[run.steps :] if status.is_opening else []
        early, future = self._early_totals.of(run), Curves.with_future(run)
        return RunFrame(
            maze=run.maze,
            settings=run.settings_now,
            first_settings=run.origin.settings,
            heuristic_name=run.heuristic.name if run.heuristic else "",
            has_q=learner.has_q,
            has_h=learner.has_h,
            has_traces=learner.has_traces,
            follows_a_map=learner.follows_a_map,
            stage=learner.stage,
            position=run.position,
            furthest_step=run.navigator.furthest,
            events=tuple(run.timeline.events),
            step=reader.step,
            inside=focus.inside,
            decision=reader.decision,
            topic=topics[0] if topics else "",
            has_ended=bool(tape and tape.ends_at(run.steps)),
            shows_q=not tape or tape.sees_q,
            expected_q=learner.expected_q,
            scene=self._scene(reader, focus, status),
            inspected=_inspected(reader, focus.cursor),
            total_reward=run.total_reward,
            break_even_episode=run.break_even_episode if had_losses else None,
            recent_episodes=learner.recent,
            curves=Curves.of(run, charted)._replace(early_totals=early),
            future=future and future._replace(early_totals=early),
            performance=self.assessor.performance_at(run.steps),
            best_return=self.assessor.best_return,
            advice=self.assessor.advice,
            verdict=self.exact.verdict,
            verdict_is_estimate=self.exact.estimated,
        )

    def _scene(self, reader: RunReader, focus: Focus, status: Status) -> Scene:
        maze, is_followed = reader.run.maze, status.is_at_most(FASTEST_FOLLOWED)
        shown = self.window.over(maze, focus.cursor or (reader.agent if is_followed else None))
        self.window = shown.resized(self.window)
        scene = focus.view.scene(reader, Scene.of(maze, shown))
        if focus.inside:
            scene = scene.marked(*markers.lit(focus.inside, scene))
        elif focus.view.has_tail and is_followed:
            scene = scene.marked(*markers.tail(reader, scene))
        stops = (Marker("breakpoint", each.cell) for each in focus.breakpoints if each.cell)
        scene = scene.marked(*stops, *markers.move(reader.step), markers.agent(reader))
        return scene.marked(Marker("cursor", focus.cursor)) if focus.cursor else scene


def inspected_cell(reader: RunReader) -> Cell:
    """The one that the latest move was made from, unless a line of the step looks ahead."""
    step, inside = reader.step, reader.inside
    return step.state if step and not (inside and inside.looks_ahead) else reader.agent


def _inspected(reader: RunReader, cursor: Cell | None) -> CellValues:
    step, cell = reader.step, cursor or inspected_cell(reader)
    if cursor or reader.inside or not (step and step.kind.has_agent):
        return _values_at(reader, cell)
    values = _values_at(reader.before_the_step(), cell)._replace(is_before_the_step=True)
    if not (choice := step.choice):
        return values
    # SARSA chooses a move before the last update, which may have changed these values since.
    q, h, chances = np.array([choice.q, choice.h, choice.chances])
    if choice.epsilon is None:
        is_from_table = values.q is not None and "action_values" not in reader.run.learner.reports
        return values._replace(q=q if is_from_table else values.q, scores=chances, chances=chances)
    return values._replace(q=q, h=None if values.h is None else h, scores=q + h)


def _values_at(reader: RunReader, cell: Cell) -> CellValues:
    learner, states = reader.run.learner, np.array([reader.run.maze.state(cell)])
    found = reader.estimates(states)
    e = reader.traces(states)[0] if learner.has_traces else None
    exact_q = reader.solution.q[cell] if reader.solution and learner.expected_q is None else None
    q, h = found.q if found.has_q else None, found.h if learner.has_h else None
    tables = q, h, found.scores, found.reported_chances, found.reported_v
    rows: list[Any] = [None if table is None else table[0] for table in tables]
    return CellValues(
        cell, rows[0], rows[1], rows[2], rows[3], rows[4], e, exact_q, _others(reader, states)
    )


def _others(reader: RunReader, states: Ints) -> dict[str, list[float] | list[str]]:
    learner, others = reader.run.learner, dict[str, list[float] | list[str]]()
    if (expected := learner.expected_q) is not None:
        others["ours"] = expected[states[0]].tolist()
    for name in sorted(learner.arrays.keys() - {"H", "e", "pi"}):
        if (table := reader.table(name, states)) is not None:
            others[symbol_for(name)] = table[0].tolist()
    if known := learner.structure(Model):
        entries = list(zip(*(each[0].tolist() for each in modelled(known, states)), strict=True))
        places = [
            "end" if to == END else "{},{}".format(*learner.maze.cell(to))
            for _, _, to, _ in entries
        ]
        others["r"] = [reward if is_known else math.nan for is_known, reward, _, _ in entries]
        others["to"] = [
            place if entry[0] else "" for place, entry in zip(places, entries, strict=True)
        ]
    return others
