"""One run on screen: the maze, the four panels and the inspection cursor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from maze_tui.base.text import amount, compact, number, printable
from maze_tui.history.run import Run
from maze_tui.maze.grid import Cell
from maze_tui.ui.arrange import ROOMY_HEIGHT, split_for, stack
from maze_tui.ui.assessor import MOST_CELLS, Assessor
from maze_tui.ui.commands import directions
from maze_tui.ui.lines import Line, bold, dim, first_that_fits, line, shorten, width_of
from maze_tui.ui.look import BREAKPOINT
from maze_tui.ui.moment import Inside, Moment
from maze_tui.ui.oracle import Oracle
from maze_tui.ui.panels.decision import show_decision
from maze_tui.ui.panels.performance import performance_lines
from maze_tui.ui.panels.pseudocode import show_pseudocode
from maze_tui.ui.panels.q_values import show_q_values
from maze_tui.ui.panels.rewards import PLOTS, show_rewards
from maze_tui.ui.panels.update import show_update
from maze_tui.ui.screens.playback import Playback, learner_title
from maze_tui.ui.views import draw_view, four_values, q_error, wrong_arrows
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BOX, RULE, Panel
from maze_tui.ui.widgets.viewport import largest_fit


class RunScreen(Playback):
    KEY_GROUP = "Inspecting"
    BINDINGS: ClassVar[list[BindingType]] = [
        *directions("", "cursor", "Move the inspection cursor")
    ]

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
        self.cursor: Cell | None = None
        self.inside: Inside | None = None
        self.oracle, self.assessor = Oracle(), Assessor()
        self.maze_view, self.chart = MazeView(), ChartPanel("chart")
        self.second_chart = ChartPanel("second-chart")
        self.q_panel, self.decision_panel, self.update_panel = map(
            Panel, ("q", "decision", "update")
        )
        self._closed_stall = ""

    @property
    def runs(self) -> Sequence[Run]:
        return [self.run]

    def panels(self) -> Sequence[Panel]:
        return (
            self.maze_view,
            self.q_panel,
            self.decision_panel,
            self.update_panel,
            self.chart,
            self.second_chart,
        )

    def shape(self) -> object:
        return self.run.maze.cells.shape, self.inside is None, self.run.settings.method

    def shown_note(self) -> Line:
        advice = self.assessor.advice
        if self.note or not advice or advice.cause == self._closed_stall:
            return self.note
        offer = [] if advice.change is None else [bold(" A", "accent"), (" applies that.", "warn")]
        return [(advice.line(as_flags=False), "warn"), *offer]

    def lay_out(self, body: Region) -> None:
        maze_box, below, side = split_for(self.run.maze, body)
        if below:
            below = self.place_note(below)
        elif side and not self._has_room_for_note(maze_box):
            side = self.place_note(side)
        else:
            maze_box = self.place_note(maze_box)
        self.maze_view.place(maze_box)
        side = side or Region()
        roomy = body.height >= ROOMY_HEIGHT
        border = BOX if roomy or (below and body.height >= 20) else RULE
        edges = 1 + (border == BOX)
        decision = 0 if self.inside else 3 + edges + 2 * roomy
        heights: list[int | None] = [5 + edges, decision, None, 0]
        if not below and roomy:
            heights[3] = side.height // 3 if not self.inside or side.height > 40 else 0
        elif not below and not self.inside:
            heights[2:] = 3 + edges + self.run.learner.has_h, None
        elif roomy and not self.run.learner.has_traces:  # One pair changes, so there is room.
            heights[2:] = 14, None
        elif side.height > 40:
            heights[3] = side.height // 4
        *boxes, last = stack(side, heights)
        for panel, box in zip(
            (self.q_panel, self.decision_panel, self.update_panel), boxes, strict=True
        ):
            panel.place(box, border)
        self.chart.place(below or last, BOX if below else border)
        self.second_chart.place(last if below else None)
        self._panels_drawn_at = 0.0

    def _has_room_for_note(self, box: Region) -> bool:
        """Whether the maze keeps its size with the note below it."""
        (rows, cols), (width, height) = self.run.maze.cells.shape, box.size
        zoom = largest_fit(rows, cols, width - 2, height - 2)
        return bool(zoom) and zoom == largest_fit(
            rows, cols, width - 2, height - 3 - self.note_height(width)
        )

    def tick(self) -> None:
        super().tick()
        if self.oracle.driver.collect() | self.assessor.collect():
            self.touch()

    def on_unmount(self) -> None:
        self.oracle.driver.cancel()
        self.assessor.cancel()

    def draw(self) -> None:
        run = self.run
        self._draw_header()
        if self.travelling:
            return
        if self.inside and self.inside.step is not run.last:
            self.inside = None
        self.oracle.consult(run.learner, may_solve=self.compiled, hurried=self.playing)
        if self.compiled:
            self.assessor.consult(run, hurried=self.playing)
        moment = Moment(run, run.last, self.inside, self.oracle.solution)
        self._draw_maze(moment)
        if not self.panels_due():
            return
        show_q_values(self.q_panel, moment, self.inspected(moment), self.cursor is not None)
        if self.inside:
            show_pseudocode(self.update_panel, self.inside, run.learner.has_h)
        else:
            show_decision(self.decision_panel, moment)
            show_update(self.update_panel, moment)
        for offset, chart in enumerate((self.chart, self.second_chart)):
            show_rewards(chart, run, PLOTS[(self.plot_index + offset) % len(PLOTS)])

    def inspected(self, moment: Moment) -> Cell:
        """The cursor's cell; else the agent's, or the one it left if that is being updated."""
        step = moment.step
        if self.cursor or not step:
            return self.cursor or moment.agent
        if moment.inside:
            return (
                step.next_state if moment.inside.looks_ahead and not step.terminated else step.state
            )
        return step.state if step.terminated else moment.agent

    def _draw_maze(self, moment: Moment) -> None:
        canvas = self.maze_view.canvas(
            self.run.maze, self.cursor or moment.agent, self.view.draw is four_values
        )
        legend = draw_view(self.view, moment, canvas)
        for each in self.breakpoints:
            if (
                each.cell
                and each.cell != moment.agent
                and (spot := canvas.viewport.spot(each.cell))
            ):
                canvas.glyphs[spot], canvas.inks[spot] = (
                    BREAKPOINT + canvas.glyphs[spot][:1],
                    "bold warn",
                )
        canvas.mark(self.cursor, "cursor")
        title, width = (
            line(bold("Maze"), dim(" · "), bold(self.view.name, "accent")),
            self.maze_view.box.width,
        )
        corners = self._verdicts()
        if width_of(title + corners[0]) + 6 > width:
            title = title[2:]
        self.maze_view.paint(
            canvas, title, first_that_fits(width - width_of(title) - 6, *corners), legend
        )

    def _verdicts(self) -> list[Line]:
        """How good the policy is, in longer words and in shorter."""
        verdict, about = self.oracle.verdict, "≈" if self.oracle.estimated else ""
        # These figures judge the table after a whole step, not part of the way through one.
        if not self.run.steps or self.inside:
            return [[]]
        if verdict and self.view.draw is q_error:
            return [line(dim("mean "), bold(about + number(verdict.q_error)))]
        if verdict and (self.view.draw is wrong_arrows or self.run.maze.cells.size > MOST_CELLS):
            return [line(bold(f"{about}{1 - verdict.wrong:.0%}"), dim(" arrows correct"))]
        return performance_lines(self.assessor.performance)

    def _draw_header(self) -> None:
        run, settings = self.run, self.run.settings_now
        name = bold(shorten(printable(run.maze.name), 24))
        size = dim(f" {run.maze.rows}×{run.maze.cols}")
        method = [dim(" · "), bold(learner_title(run, 12), "accent")]
        values = f" {replace(settings, epsilon=float(f'{settings.epsilon:.3g}'))}"
        cut = dim(f" · max {amount(settings.max_steps)} steps")
        episode = self.inside.step.episode if self.inside else run.episodes + 1
        past = f" of {run.navigator.furthest:,}" * (run.navigator.furthest > run.steps)
        self.header.show_ends(
            [
                line(name, size, *method, values, cut),
                line(name, size, *method, values),
                line(name, *method, values),
                line(name, *method),
            ],
            [
                line(
                    dim("episode "),
                    f"{episode:,}",
                    dim(" · step "),
                    f"{run.steps:,}",
                    dim(f"{past} · "),
                    *self.status(),
                ),
                line(
                    dim("ep "),
                    compact(episode),
                    dim(" step "),
                    f"{run.steps:,}",
                    " ",
                    *self.status(),
                ),
                line(dim("step "), f"{run.steps:,} ", *self.status()),
                self.status(),
            ],
        )

    def action_cursor(self, direction: int) -> None:
        with self.acting():
            self.cursor = (
                self.maze_view.moved(self.cursor, direction) if self.cursor else self.run.cell
            )

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        self.cursor = event.cell
        self.touch()

    def action_back(self) -> None:
        if self.busy_label():
            super().action_back()
        elif self.cursor:
            self.cursor = None
        elif self.inside:
            self.inside = None
        elif self.note:
            self.say(None)
        elif self.assessor.advice and self.shown_note():
            self._closed_stall = self.assessor.advice.cause
        else:
            super().action_back()
        self.touch()
