"""The main screen: one run, its maze, and panels that all tell of its latest move."""

from collections.abc import Sequence

from textual.geometry import Region

from maze_tui.algorithms import counterpart_of
from maze_tui.engine.algorithm import built_in
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run
from maze_tui.maze.draft import Edited
from maze_tui.maze.grid import Maze
from maze_tui.session.debugger import Debugger
from maze_tui.session.frame import Frame
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.pace import Pace
from maze_tui.session.session import Session
from maze_tui.study.entrants import Entrant, against_a_rival
from maze_tui.ui import layout
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.debugging import DEBUGGING_KEYS, Debugging
from maze_tui.ui.controls.mazes import INTRODUCTION_SECONDS, MAZE_KEYS, Mazes
from maze_tui.ui.controls.playback import PLAYBACK_KEYS, Playback
from maze_tui.ui.controls.saving import SAVING_KEYS, Saving
from maze_tui.ui.keys import EVERYWHERE
from maze_tui.ui.lines import Line, bold, dim, key_name, line, width_of
from maze_tui.ui.panels import headers
from maze_tui.ui.panels.caption import Caption
from maze_tui.ui.panels.displays import display_for, draw_latest_update
from maze_tui.ui.panels.inside import InsidePanel
from maze_tui.ui.panels.opening import LIT_PANELS
from maze_tui.ui.panels.performance import verdict_lines
from maze_tui.ui.panels.q_values import QValuesPanel
from maze_tui.ui.panels.rewards import RewardChart
from maze_tui.ui.recent import remember
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import BOX, RULE, Panel
from maze_tui.ui.widgets.run_view import RunView, fit_views
from maze_tui.views.catalogue import VIEWS, View
from maze_tui.views.glyphs import AGENT, GOAL, TRAP

# A narrower maze panel may have no room to say what its view shows.
EXPLAINING_WIDTH = 80


class WatchScreen(BaseScreen):
    ABOUT = (
        f"The agent {AGENT} learns by trial and error to reach the goal {GOAL} and avoid walls and "
        f"traps {TRAP}. Q is its estimate of the reward that a move leads to. Arrows show each "
        "cell's best move, and the brighter a cell, the higher its value. Violet squares mark the "
        "trace e, through which earlier moves share in an update. H is a heuristic that is added "
        "to Q when the agent chooses."
    )
    MAIN_KEYS = ("space", "n", "b", "+", "-", "v", "i", "w", "o", "a")
    KEY_GROUPS = PLAYBACK_KEYS, DEBUGGING_KEYS, MAZE_KEYS, SAVING_KEYS, EVERYWHERE

    def __init__(
        self,
        run: Run,
        paused: bool = False,
        options: LaunchOptions | None = None,
        at: Moment | None = None,
        draft: Edited | None = None,
        from_a_game: bool = False,
    ) -> None:
        """Given the editor's `draft`, this screen answers with what has become of it."""
        super().__init__()
        options = (
            options or LaunchOptions(algorithm_file=run.settings.method.path).for_another_maze()
        )
        self._begins_playing, self._at = not (paused or at), at
        session = Session([run], self, Pace(automatic=self._begins_playing))
        self.debugger = Debugger(session, options)
        self.follow(session)
        self.playback, self.mazes = Playback(self, self.session), Mazes(self, self.debugger, draft)
        self.controls = {
            "playback": self.playback,
            "debug": Debugging(self, self.debugger),
            "mazes": self.mazes,
            "saving": Saving(self, self.debugger, self.mazes.note_saved),
        }
        self.maze_view, self.caption = RunView(), Caption()
        self.q_panel, self.decision_panel = QValuesPanel("q"), Panel("decision")
        self.update_panel, self.inside_panel = Panel("update"), InsidePanel("inside")
        self.charts = RewardChart("chart"), RewardChart("second-chart")
        self._layout = layout.RunLayout(Region())
        self._closed_advice, self._from_a_game = "", from_a_game

    def panels(self) -> Sequence[Panel]:
        side = self.q_panel, self.decision_panel, self.update_panel, self.inside_panel
        return self.maze_view, self.caption, *side, *self.charts

    def on_mount(self) -> None:
        run = self.debugger.run
        if not self._from_a_game:
            remember(run.origin.maze.path)
            self.mazes.introduce(run)
            self.session.pace.extra_seconds = INTRODUCTION_SECONDS if self.note else 0
        self.draw_frame()
        if self.frame.view is not VIEWS[0] and not self.note and self.frame.run.expected_q is None:
            self._explain(self.frame.view)
        self.call_after_refresh(self.debugger.begin, self._begins_playing, self._at)

    def on_screen_suspend(self) -> None:
        if isinstance(self.app.screen, BaseScreen) and self.app.screen is not self:
            self.session.pause()

    @property
    def unsaved(self) -> bool:
        return self.mazes.unsaved

    def unsaved_work(self, crashed: bool) -> list[Maze | Run]:
        self.session.close(wait=True)
        edited = self.mazes.edited
        work: list[Maze | Run] = [edited.maze] if edited and edited.unsaved else []
        return [*work, *(run for run in self.debugger.all_runs() if crashed or run.timeline.events)]

    def note_frame(self, before: Frame) -> None:
        if self.frame.view is not before.view:
            self._explain(self.frame.view)
        for change in before.run.maze.changes[:1]:
            if before.run.position.steps < change.step <= self.frame.run.position.steps:
                self.say(f"The maze changed after step {change.step:,}, as its file schedules.")

    def tick(self) -> None:
        if news := self.mazes.files.news(self.frame.run):
            self.say(news, seconds=0)

    def _explain(self, view: View) -> None:
        if self.maze_view.box.width < EXPLAINING_WIDTH:
            self.say(f"{view.title}: {view.about}.", "accent", seconds=5)

    def shape(self) -> object:
        run = self.frame.run
        tables = run.has_h, run.settings.method
        return (
            run.maze.cells.shape,
            run.maze.rules.wind,
            tables,
            not run.inside,
            self.playback.maze_alone,
            self.frame.details,
        )

    def shown_note(self) -> Line:
        advice = self.frame.run.advice
        if self.note or not advice or advice.cause == self._closed_advice or self.frame.run.inside:
            return self.note
        offer = [] if advice.change is None else [key_name(" A"), (" applies that.", "warn")]
        return [(advice.line(as_flags=False), "warn"), *offer]

    def lay_out(self, body: Region) -> None:
        run, sums = (
            self.frame.run,
            3 if self.frame.run.has_h or self.frame.run.inspected.others else 2,
        )
        usual = 1 if body.height < 26 or body.width >= layout.WIDE else 2
        caption = (
            max(usual, self.note_height(body.width)),
            max(3, self.note_height(layout.NARROWEST_SIDE)),
        )
        if run.inside:  # The panel itself tells what is happening.
            caption = self.note_height(body.width), self.note_height(layout.NARROWEST_SIDE)
        most = 26 if run.inside else 2 * sums + (4 if run.updates_one_pair else 10)
        one_chart = len(display_for(run).plots) == 1 or not self.frame.details
        if self.playback.maze_alone:
            placed = layout.maze_alone(body, caption[0], run.maze, keep_caption=bool(self.note))
        else:
            placed = layout.run_layout(
                run.maze,
                body,
                layout.Wants((sums + 1, most), caption, bool(run.inside), one_chart),
            )
        self._layout, border = placed, BOX if placed.boxed else RULE
        self.maze_view.place(placed.maze)
        self.caption.place(placed.caption)
        self.note_panel.place(None)
        self.q_panel.place(placed.q, border)
        self.decision_panel.place(placed.decision, border)
        self.update_panel.place(None if run.inside else placed.update, border)
        self.inside_panel.place(placed.update if run.inside else None, border)
        for chart, box in zip(self.charts, placed.charts, strict=True):
            chart.place(box, border)

    def draw(self) -> None:
        frame, run = self.frame, self.frame.run
        status = self.busy_label() or headers.status_line(frame.status)
        fit_views(self.session, [self.maze_view], frame)
        for panel in (self.maze_view, self.q_panel, self.decision_panel, self.update_panel):
            panel.is_lit = bool(run.topic) and LIT_PANELS[run.topic] == panel.id
            panel.is_dimmed = bool(run.topic) and not panel.is_lit and panel is not self.maze_view
        # Everything is drawn from the one frame, so that all of it is about the same step.
        if not self.maze_view.is_ready_for(run):
            return
        self.header.show_ends(headers.run_headings(run), headers.run_progress(frame, status))
        self._draw_maze(frame)
        self.caption.draw(frame, self.shown_note())
        self.q_panel.draw(frame)
        display_for(run).draw_decision(self.decision_panel, run)
        if run.inside:
            self.inside_panel.draw(run)
        elif not self.update_panel.is_showing(id(run.step), run.step, run.position.steps):
            draw_latest_update(self.update_panel, run)
        for chart, plot in zip(self.charts, self.playback.plots_for(frame), strict=False):
            chart.draw(plot, frame.runs, marks_break_even=frame.details)

    def _draw_maze(self, frame: Frame) -> None:
        view, run = self.maze_view, frame.run
        view.agent_name = run.settings.kind.marker
        name = line(key_name("v"), dim(" view: "), bold(frame.view.title))
        corners = view.zoom_notes(run.scene) or verdict_lines(run, frame.view, frame.details)
        explained = line(*name, dim(f" · {frame.view.about}"))
        corner = view.fitting(*corners, width=view.border_room - width_of(name))
        title = view.fitting(explained, name, width=view.border_room - width_of(corner))
        view.paint(view.in_motion(run, frame), title, corner)

    def hints(self) -> list[Hint]:
        frame = self.frame
        view, alone = ("v", "view", "playback.view(1)"), ("M", "maze alone", "playback.maze_alone")
        if frame.run.inside:
            return [
                ("n", "next line", "playback.step(1)"),
                ("b", "previous", "playback.step(-1)"),
                ("i", "leave", "debug.inside"),
                ("u", "changes", "debug.changes"),
                ("W", "save as Markdown", "saving.worked_example"),
                view,
                ("w", "why", "debug.why"),
            ]
        faster, back = ("+", "faster", "playback.speed(True)"), ("b", "back", "playback.step(-1)")
        other = counterpart_of(frame.run.settings.algorithm)
        hints = [
            ("space", "pause" if frame.status.playing else "run", "playback.run_or_pause"),
            ("a", f"try {built_in(other).title}" if other else "learner", "debug.algorithm"),
            ("n", "step", "playback.step(1)"),
            faster if frame.status.playing else back,
        ]
        if self.playback.maze_alone:
            hints += [("M", "panels", alone[2]), view]
        if frame.cursor:
            hints += [("w", "why", "debug.why"), ("x", "break here", "debug.break_here")]
        if frame.breakpoints:
            hints.append(("]", "continue", "debug.continue(True)"))
        hints += [("i", "inside", "debug.inside"), ("o", "open", "mazes.open")]
        hints += [("R", "race", "race"), ("p", "play", "play")]
        hints.append(("tab", "less" if frame.details else "details", "debug.details"))
        if not self.playback.maze_alone:
            hints += [view, alone]
        return [
            *hints,
            ("s", "settings", "debug.settings"),
            ("e", "edit", "edit"),
            ("f", "flat out", "playback.flat_out"),
            (":", "all", "app.command_palette"),
        ]

    def on_maze_view_pointed(self, event: RunView.Pointed) -> None:
        self.session.put_cursor(event.cell)

    def on_chart_panel_picked(self, event: RewardChart.Picked) -> None:
        self.playback.go_to_charted(event.x)

    def action_restart(self) -> None:
        self.debugger.restart()

    def action_back(self) -> None:
        frame, advice = self.frame, self.frame.run.advice
        if frame.status.label or self.busy_label():
            super().action_back()
        elif frame.cursor:
            self.session.put_cursor(None)
        elif frame.run.inside:
            self.session.leave_step()
        elif self.note:
            self.say(None)
        elif self.playback.maze_alone:
            self.playback.action_maze_alone()
        elif advice and self.shown_note():
            self._closed_advice = advice.cause
            self.redraw()
        else:
            super().action_back()

    def leave(self) -> None:
        if self.mazes.returns_draft:
            self.dismiss(self.mazes.edited)
        else:
            self.mazes.unless_edits_matter(self.dismiss)

    def action_race(self) -> None:
        from maze_tui.ui.screens.race import RaceScreen

        def racers() -> list[Run]:
            self.session.announce("preparing")
            run = self.debugger.run
            own = Entrant("", run.maze_for_restart, run.settings, run.heuristic)
            return [entrant.start() for entrant in against_a_rival(own)]

        def show(runs: list[Run]) -> None:
            race = RaceScreen(runs, self.debugger.options, view=self.frame.view)
            if self.is_active:
                self.app.push_screen(race)

        self.session.pause()
        self.session.read(racers, show)

    def action_edit(self) -> None:
        from maze_tui.ui.screens.editor import EditorScreen

        self.mazes.edit_in(lambda draft: EditorScreen(draft.maze, True, draft.unsaved))

    def action_play(self) -> None:
        from maze_tui.ui.screens.title import TitleScreen

        self.app.push_screen(TitleScreen(self.frame.run.maze))
