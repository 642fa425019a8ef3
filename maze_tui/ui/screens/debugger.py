"""The debugger's keys: inside a step, go to, breakpoints, why, and what if."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from maze_tui.base.arrays import Records
from maze_tui.base.jobs import Job, T
from maze_tui.base.text import counted
from maze_tui.history.breakpoints import Breakpoint, check_breakpoints
from maze_tui.history.run import Run
from maze_tui.history.searching import listing, reversing
from maze_tui.history.why import ValueHistory, tracing
from maze_tui.maze.grid import ACTIONS
from maze_tui.ui import dialogs
from maze_tui.ui.commands import command, directions
from maze_tui.ui.moment import Inside, Moment
from maze_tui.ui.panels.update import learns_h
from maze_tui.ui.screens.run_screen import RunScreen
from maze_tui.ui.widgets.chart_panel import ChartPanel

LISTED_STEPS = 300


class Debugger(RunScreen):
    KEY_GROUP = "Debugging"
    BINDINGS: ClassVar[list[BindingType]] = [
        command("i", "inside", "Step inside updates, phase by phase, or stop doing so"),
        command("u", "changes", "List every pair that the step changed"),
        command("w", "why", "Why are this cell's values what they are?"),
        command("g", "go_to", "Go to a step or an episode"),
        command("l", "list_steps", "List the recent steps"),
        command("x", "break_here", "Break on entering the cursor's cell"),
        command("X", "breakpoints", "Set breakpoints"),
        command("right_square_bracket", "continue(True)", "Continue to the next breakpoint"),
        command("left_square_bracket", "continue(False)", "Go back to the last breakpoint"),
        command("a", "algorithm", "Switch the algorithm"),
        command("s", "settings", "Change the settings"),
        command("F", "choose_action", "Force the next action"),
        *directions("shift+", "force", "Force a move and take it"),
    ]

    def action_inside(self) -> None:
        with self.acting():
            if self.inside:
                self.inside = None
            else:
                self.pause()
                self._enter(self.run.steps + 1, first_phase=True)

    def action_step(self) -> None:
        if not self.inside:
            super().action_step()
        elif self.inside.phases_done < len(self.inside.step.phases):
            self.inside = replace(self.inside, phases_done=self.inside.phases_done + 1)
        elif not self.driver.busy:
            self._enter(self.run.steps + 1, first_phase=True)
        self.touch()

    def action_step_back(self) -> None:
        if not self.inside:
            super().action_step_back()
        elif self.inside.phases_done:
            self.inside = replace(self.inside, phases_done=self.inside.phases_done - 1)
        elif self.run.steps > 1 and not self.driver.busy:
            self._enter(self.run.steps - 1, first_phase=False)
        self.touch()

    def _enter(self, number: int, first_phase: bool) -> None:
        def entering() -> Job[Inside]:
            if self.run.steps != number - 1:
                yield from self.run.navigator.seeking(number - 1)
            step = self.run.step()
            return Inside(step, 0 if first_phase else len(step.phases))

        self.work(entering(), "replaying", lambda inside: setattr(self, "inside", inside))

    def action_changes(self) -> None:
        self.pause()
        if step := self.run.last:
            self.app.push_screen(dialogs.changes_in(step, learns_h(step)))
        else:
            self.say("No step has been taken yet.")

    def action_why(self) -> None:
        self.pause()
        run = self.run
        cell = self.inspected(Moment(run, run.last, self.inside))
        if not run.maze.standable[cell]:
            self.say("No move is made from this cell, so it has no values.")
            return

        def jump(step: int) -> None:
            self.cursor = cell
            self.go_to([step])

        def explaining() -> Job[ValueHistory]:
            return (yield from tracing(run.navigator.second_learner(), cell, run.steps))

        self.look_back(explaining(), "tracing", lambda story: self.ask(dialogs.Why(story), jump))

    def look_back(self, job: Job[T], label: str, on_done: Callable[[T], object]) -> None:
        """Search the past with a learner of its own, once a loaded run has its past again."""
        self.work(
            self.run.navigator.recovering(),
            "replaying",
            lambda _: self.errand.start(job, label, on_done),
        )

    def action_go_to(self) -> None:
        def go(target: tuple[str, int]) -> None:
            unit, number = target
            self.travel(
                lambda run: (
                    run.navigator.seeking(number)
                    if unit == "step"
                    else run.navigator.seeking_episode(number)
                )
            )

        self.pause()
        self.ask(dialogs.go_to_form(self.run), go)

    def on_chart_panel_picked(self, event: ChartPanel.Picked) -> None:
        episode = min(
            round(event.x), max([self.run.episodes, *self.run.log.upto()["episode"][-1:].tolist()])
        )
        self.travel(lambda run: run.navigator.seeking_episode(episode + 1))

    def action_list_steps(self) -> None:
        self.pause()
        run = self.run

        def show(rows: Records) -> None:
            self.ask(dialogs.step_list(rows, run), lambda step: self.go_to([step]))

        self.look_back(listing(run, LISTED_STEPS), "replaying", show)

    def action_break_here(self) -> None:
        with self.acting():
            here = Breakpoint("cell", self.cursor or self.run.cell)
            others = [each for each in self.breakpoints if each != here]
            added = len(others) == len(self.breakpoints)
            self._set_breakpoints(others + [here] * added)
            self.say(
                f"Breaks on {here}. ] continues to it." if added else "Breakpoint removed.",
                seconds=4,
            )

    def action_breakpoints(self) -> None:
        self.pause()
        cell = self.cursor or self.run.cell
        self.ask(
            dialogs.breakpoint_form(self.breakpoints, self.run.maze, cell), self._set_breakpoints
        )

    def _set_breakpoints(self, breakpoints: list[Breakpoint]) -> None:
        check_breakpoints(breakpoints, self.run.maze)
        self.breakpoints = breakpoints
        if self.playing:
            self.play()

    def action_continue(self, forwards: bool) -> None:
        def arrived(hit: str | None) -> None:
            self.say(
                f"Stopped on {hit}." if hit else "No earlier step meets a breakpoint.", "bold warn"
            )

        if not self.breakpoints:
            self.say("No breakpoint is set. x marks a cell; X lists the other kinds.")
        elif forwards:
            with self.acting():
                self.play(lambda: math.inf)
        else:
            self.work(reversing(self.run, self.breakpoints), "searching", arrived)

    def action_algorithm(self) -> None:
        self.ask(
            dialogs.algorithm_list(self.run.settings),
            lambda name: self.change({"algorithm": name}),
        )

    def action_settings(self) -> None:
        self.pause()
        self.ask(
            dialogs.settings_form(self.run.settings_now, "Settings, from this step on"), self.change
        )

    def change(self, options: dict[str, object]) -> None:
        if options:
            self.intervene(lambda: self.run.change(**options), " r restarts with it.")

    def action_choose_action(self) -> None:
        self.pause()
        self.ask(dialogs.action_list(self.run.cell), self.action_force)

    def action_force(self, action: int) -> None:
        self.pause()
        with self.acting():
            self.intervene(lambda: self.run.force(ACTIONS[action]))
            if self.inside:
                self._enter(self.run.steps + 1, first_phase=True)
            else:
                self.run.step()

    def keep_replaced(self, run: Run) -> None:
        raise NotImplementedError

    def intervene(self, change: Callable[[], object], advice: str = "") -> None:
        """Make a change by hand, and say what it did to the timeline."""
        if self.travelling:
            self.pause()
        run, events = self.run, self.run.timeline.events
        lost = run.navigator.furthest - run.steps
        before = copy(run) if lost else None
        change()
        if run.timeline.events is not events:
            if before:
                self.keep_replaced(before)
            later = counted(lost, "later step")
            future = f" A new future starts here. U brings back the {later}."
            self.say(f"Step {run.steps:,}: {run.timeline.events[-1]}.{future if lost else advice}")
