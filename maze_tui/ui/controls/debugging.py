"""The debugger's keys: inside a step, breakpoints, why, and what if."""

from maze_tui.base.arrays import Records
from maze_tui.engine.algorithm import Algorithm
from maze_tui.engine.records import Step
from maze_tui.history.why import ValueHistory
from maze_tui.session.debugger import Debugger
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import Controls, KeyGroup, directions, key

DEBUGGING_KEYS = KeyGroup(
    "Debugging",
    [
        *directions("", "debug.cursor", "Move the inspection cursor"),
        key("i", "debug.inside", "Look inside this step, line by line, or stop doing so"),
        key("tab", "debug.details", "Show or hide e, exact Q, the verdict and a second chart"),
        key("u", "debug.changes", "List every pair that the step changed"),
        key("w", "debug.why", "Why are this cell's values what they are?"),
        key("l", "debug.list_steps", "List the recent steps"),
        key("x", "debug.break_here", "Break on entering the cursor's cell"),
        key("X", "debug.breakpoints", "Set breakpoints"),
        key("right_square_bracket", "debug.continue(True)", "Continue to the next breakpoint"),
        key("left_square_bracket", "debug.continue(False)", "Go back to the last breakpoint"),
        key("a", "debug.algorithm", "Switch the algorithm"),
        key("s", "debug.settings", "Change the settings"),
        key("F", "debug.choose_action", "Force the next action"),
        *directions("shift+", "debug.force", "Force a move and take it"),
        key("A", "debug.take_advice", "Apply the advice for a run that is stuck"),
        key("U", "debug.bring_back", "Undo a restart, or bring back another replaced run"),
    ],
)


class Debugging(Controls):
    def __init__(self, screen: BaseScreen, debugger: Debugger) -> None:
        self.screen, self.debugger, self.session = screen, debugger, debugger.session

    def action_cursor(self, direction: int) -> None:
        self.session.move_cursor(direction)

    def action_inside(self) -> None:
        self.debugger.toggle_inside()

    def action_details(self) -> None:
        self.session.toggle_details()

    def action_changes(self) -> None:
        def show(step: Step | None) -> None:
            if step:
                self.screen.app.push_screen(dialogs.changes_in(step))
            else:
                self.screen.say("No step has been taken yet.")

        self.session.pause()
        self.session.read(lambda: self.debugger.run.last, show)

    def action_why(self) -> None:
        def show(history: ValueHistory) -> None:
            def jump(step: int) -> None:
                self.session.put_cursor(history.cell)
                self.session.go_to([step])

            self.screen.app.ask(dialogs.Why(history, self.session.frame.run), jump)

        self.debugger.ask_why(show)

    def action_list_steps(self) -> None:
        def show(rows: Records) -> None:
            run = self.session.frame.run
            listed = dialogs.step_list(rows, run.maze, run.events)
            self.screen.app.ask(listed, lambda step: self.session.go_to([step]))

        self.debugger.list_steps(show)

    def action_break_here(self) -> None:
        self.debugger.toggle_breakpoint()

    def action_breakpoints(self) -> None:
        self.session.pause()
        frame = self.session.frame
        cell = frame.cursor or frame.run.cell
        form = dialogs.breakpoint_form(frame.breakpoints, frame.run.maze, cell)
        self.screen.app.ask(form, self.session.set_breakpoints)

    def action_continue(self, forwards: bool) -> None:
        self.debugger.continue_to_breakpoint(forwards)

    def action_algorithm(self) -> None:
        def switch(chosen: Algorithm) -> None:
            run, change = self.session.frame.run, {"algorithm": chosen}
            is_same = chosen is run.settings.method
            if is_same or run.settings.needs_new_run(change) or not run.position.steps:
                self.debugger.change(change)
                return
            question = dialogs.how_to_switch(chosen, run.position.steps)
            self.screen.app.ask(question, lambda how: self.debugger.change(change, how == "afresh"))

        self.screen.app.ask(dialogs.algorithm_list(self.session.frame.run.settings), switch)

    def action_settings(self) -> None:
        self.session.pause()
        settings = self.session.frame.run.settings
        form = dialogs.settings_form(settings, "Settings, from this step on")
        self.screen.app.ask(form, self.debugger.change)

    def action_choose_action(self) -> None:
        self.session.pause()
        self.screen.app.ask(dialogs.action_list(), self.debugger.force)

    def action_force(self, action: int) -> None:
        self.debugger.force(action)

    def action_take_advice(self) -> None:
        self.debugger.take_advice()

    def action_bring_back(self) -> None:
        self.debugger.bring_back()
