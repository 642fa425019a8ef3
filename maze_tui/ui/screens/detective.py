"""A Detective level: a debugger with the source hidden, and a bug to name."""

import secrets
from collections.abc import Sequence
from copy import copy

from textual.geometry import Region

from maze_tui.game.bugs import BUGS
from maze_tui.game.case import Accusation, Case
from maze_tui.history.run import Run
from maze_tui.session.debugger import Debugger
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.debugging import DEBUGGING_KEYS, Debugging
from maze_tui.ui.controls.playback import PLAYBACK_KEYS, Playback
from maze_tui.ui.controls.stage import STAGE_KEYS, StageControls, Visit
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import bold, dim, key_name, line
from maze_tui.ui.panels import evidence, headers
from maze_tui.ui.panels.q_values import QValuesPanel
from maze_tui.ui.panels.rewards import RewardChart
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BOX, RULE, Panel
from maze_tui.views.catalogue import view_named
from maze_tui.views.curves import REWARD

CASE_KEYS = KeyGroup(
    "The case",
    [
        key("enter", "accuse", "Name the bug that the step on screen shows"),
        key("r", "new_case", "Begin a new case"),
        key("D", "debug", "Once it is solved, open the whole debugger with the source"),
    ],
)
# Not those that would show the source or change the run.
_LOOKING = ("arrows", "u", "w", "l", "x", "X", "]", "[")


class DetectiveScreen(BaseScreen):
    ABOUT = (
        "This learner has one of the bugs on the list, and its source is hidden. Step through its "
        "run, and hold its numbers against the right rule. A breakpoint takes you to the steps at "
        "which a bug would show. Stop on such a step and press enter to name the bug. A wrong name "
        "or a wrong step costs a star. The target is the old Q plus the δ that it reports."
    )
    MAIN_KEYS = ("n", "b", "N", "X", "]", "u", "w", "enter", "h", "tab")
    KEY_GROUPS = (
        CASE_KEYS,
        PLAYBACK_KEYS.without("r", "M", "c"),
        DEBUGGING_KEYS.only(*_LOOKING),
        STAGE_KEYS,
        EVERYWHERE,
    )

    def __init__(self, visit: Visit, seed: int | None = None) -> None:
        super().__init__()
        self.stage = visit.stage
        self.case = _new_case(visit, seed)
        self.stage_controls = StageControls(self, visit, self.case.new_run())
        self.debugger = Debugger(self.session, LaunchOptions())
        self.session.gives_advice = False
        self.session.show_view(view_named("q-values"))
        self.controls |= {
            "playback": Playback(self, self.session),
            "debug": Debugging(self, self.debugger),
        }
        self.step_panel, self.rule, self.suspects = map(Panel, ("step", "rule", "suspects"))
        self.q_panel, self.chart = QValuesPanel("q"), RewardChart("chart")

    def on_mount(self) -> None:
        self._open_case(self.debugger.run)

    def _open_case(self, run: Run) -> None:
        self.session.travel([self.case.opening(run)])

    def panels(self) -> Sequence[Panel]:
        side = self.step_panel, self.rule, self.suspects, self.q_panel, self.chart
        return self.stage_controls.story, self.stage_controls.maze_view, *side

    def hints(self) -> list[Hint]:
        if self.case.is_solved:
            first = [("enter", "source", "accuse"), ("D", "debug", "debug")]
            return self.stage_controls.hints(first, [("r", "new case", "new_case")])
        first = [("n", "step", "playback.step(1)"), ("b", "back", "playback.step(-1)")]
        if self.frame.breakpoints:
            first.append(("]", "continue", "debug.continue(True)"))
        first += [("X", "break", "debug.breakpoints"), ("enter", "accuse", "accuse")]
        later = [("w", "why", "debug.why"), ("space", "run", "playback.run_or_pause")]
        return self.stage_controls.hints(first, [*later, ("l", "list", "debug.list_steps")])

    def lay_out(self, body: Region) -> None:
        side = self.stage_controls.lay_out(body, 38)
        border, edges = (BOX, 2) if side.height >= 24 else (RULE, 1)
        suspects = len(self.stage.bugs)
        heights = {
            self.step_panel: 7 + edges,
            self.rule: 3 + edges,
            self.suspects: suspects + edges,
        }
        for extra, height in ((self.q_panel, 5 + edges), (self.chart, 11)):
            heights[extra] = height if sum(heights.values()) + height <= side.height else 0
        heights[self.step_panel] += max(0, side.height - sum(heights.values()))
        for panel, height in heights.items():
            box, side = side.split_horizontal(min(side.height, height))
            panel.place(box, border)

    def draw(self) -> None:
        controls, frame = self.stage_controls, self.frame
        if scene := controls.draw(headers.status_line(frame.status)):
            controls.maze_view.paint(
                scene, line(key_name("v"), dim(" view: "), bold(frame.view.title))
            )
        evidence.show_step(self.step_panel, frame.run.step, frame.run.has_traces)
        evidence.show_rule(self.rule, self.stage.settings, frame.run.has_traces)
        evidence.show_suspects(self.suspects, self.case)
        self.q_panel.draw(frame)
        self.chart.draw(REWARD, frame.runs)

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        self.session.put_cursor(event.cell)

    def action_back(self) -> None:
        if self.frame.cursor and not self.frame.status.label:
            self.session.put_cursor(None)
        else:
            super().action_back()

    def action_accuse(self) -> None:
        def accuse(bug: str, step: int) -> None:
            self.background.start(self.case.accusing(bug, step), "checking", self._judged)

        def ask(step: int) -> None:
            if not step:
                self.say("Go to a step that shows the bug first.", seconds=3)
            elif self.is_active:
                charges = [(BUGS[name].charge, name) for name in self.stage.bugs]
                question = dialogs.Choose(f"Step {step:,} shows that", charges)
                self.app.ask(question, lambda bug: accuse(bug, step))

        if self.case.is_solved:
            solved = dialogs.TextDialog("Solved", evidence.solution_lines(self.case))
            self.app.ask(solved, lambda _: self.stage_controls.action_next())
        elif not self.background.busy:
            self.session.pause()
            self.session.read(lambda: self.debugger.run.steps, ask)

    def _judged(self, accusation: Accusation) -> None:
        self.case.accusations.append(accusation)
        if not accusation.is_proved:
            self.say(evidence.reply_to(accusation), "bad", seconds=12)
            return
        self.stage_controls.shows_lesson = True
        self.stage_controls.note(self.case.score)
        self.draw_frame()
        self.action_accuse()

    def action_new_case(self) -> None:
        self.background.cancel()
        self.case, self.stage_controls.shows_lesson = _new_case(self.stage_controls.visit), False
        self.session.show_run(run := self.case.new_run())
        self._open_case(run)
        self.say("A new case. Its bug is drawn afresh.", "text", 3)

    def action_debug(self) -> None:
        if self.case.is_solved:
            self.session.pause()
            self.session.read(lambda: copy(self.debugger.run), self.stage_controls.debug)
        else:
            self.say(
                "The whole debugger shows the source, so it opens once you have won.", seconds=3
            )


def _new_case(visit: Visit, seed: int | None = None) -> Case:
    return Case(visit.level.maze, visit.stage, secrets.randbits(32) if seed is None else seed)
