"""Two learners side by side, on the same maze and with the same random numbers."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from maze_tui.algorithms import BASELINE, CHALLENGER
from maze_tui.base.chart import Series
from maze_tui.base.text import amount, compact, printable
from maze_tui.engine.algorithm import loaded
from maze_tui.history.run import Run
from maze_tui.ui import dialogs
from maze_tui.ui.arrange import side_by_side
from maze_tui.ui.commands import command
from maze_tui.ui.driver import as_job
from maze_tui.ui.lines import Line, bold, dim, line, shorten, signed
from maze_tui.ui.look import EVEN
from maze_tui.ui.moment import Moment
from maze_tui.ui.oracle import Oracle
from maze_tui.ui.pacing import SPEEDS
from maze_tui.ui.panels.rewards import PLOTS, curve_so_far, even_mark
from maze_tui.ui.screens.playback import Playback, learner_title
from maze_tui.ui.views import draw_view, four_values, q_error, wrong_arrows
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import Panel

INKS = ("accent", "bad")
SIDES = ("left", "right")
SHORTEST_CHART = 9


class RaceScreen(Playback):
    ABOUT = (
        "Two learners take the same number of steps in the same maze and meet the same starts. "
        f"{EVEN} marks break-even: the episode from which a total has stayed above 0."
    )
    KEY_GROUP = "The race"
    BINDINGS: ClassVar[list[BindingType]] = [
        command("left", "side(0)", "Choose the left learner", "left"),
        command("right", "side(1)", "Choose the right learner", "right"),
        command("a", "algorithm", "Switch its algorithm"),
        command("s", "settings", "Change its settings"),
        command("L,f5", "reload", "Load your own algorithm's file again"),
    ]

    def __init__(self, runs: list[Run]) -> None:
        super().__init__()
        self.racers, self.side = runs, 1
        self.views = [MazeView(side) for side in SIDES]
        self.chart, self.oracles = ChartPanel("chart"), [Oracle(), Oracle()]
        for view in self.views:
            view.prefers_overview = True
        # Large enough a maze needs tens of thousands of steps before there is a winner.
        self.speed = SPEEDS.index(10_000 if runs[0].maze.cells.size > 150 else 200)
        # The step at which the race was called.
        self._called = 0

    @staticmethod
    def runs_for(run: Run) -> list[Run]:
        """The baseline against the user's algorithm or heuristic, or else the paper's race."""
        plain = run.settings.changed({"algorithm": BASELINE})
        rival = plain if run.heuristic else plain.changed({"algorithm": CHALLENGER})
        rival = run.settings if run.settings.method.path else rival
        return [Run(run.maze, plain), Run(run.maze, rival, run.heuristic)]

    @property
    def runs(self) -> Sequence[Run]:
        return self.racers

    def panels(self) -> Sequence[Panel]:
        return *self.views, self.chart

    def hints(self) -> list[Hint]:
        changing = [
            ("◂▸", "side", f"side({1 - self.side})"),
            ("a", "learner", "algorithm"),
            ("s", "settings", "settings"),
        ]
        first, *rest = self.playback_hints()
        return [
            first,
            rest[-1],
            *changing,
            ("r", "restart", "restart"),
            *rest[:-1],
            ("v", "view", "view(1)"),
            ("c", "chart", "chart"),
        ]

    def on_mount(self) -> None:
        self.call_after_refresh(self.play)

    def lay_out(self, body: Region) -> None:
        *boxes, bottom = side_by_side(self.racers[0].maze, body, SHORTEST_CHART)
        for view, box in zip(self.views, boxes, strict=True):
            view.place(box)
        self.chart.place(self.place_note(bottom))
        self._panels_drawn_at = 0.0

    def tick(self) -> None:
        super().tick()
        for oracle in self.oracles:
            if oracle.driver.collect():
                self.touch()
        if self.playing and not self._called:
            with self.driver.held():
                self._call_the_race()

    def _call_the_race(self) -> None:
        """Pause once, when both have been above 0 for long enough to count."""
        left, right = (run.break_even_episode for run in self.racers)
        if (
            left
            and right
            and min(run.episodes for run in self.racers) > 1.3 * max(left, right) + 20
        ):
            self.pause()
            self._called = self.racers[0].steps
            sooner = self._title(self.racers[right < left])
            verdict = f"{sooner} broke even {max(left, right) / min(left, right):.1f} times sooner"
            self.say(
                f"{verdict if left != right else 'A tie'} with this seed. Space goes on.",
                "bold warn",
                0,
            )

    @staticmethod
    def _title(run: Run) -> str:
        return learner_title(run, 10)

    def draw(self) -> None:
        maze, steps = self.racers[0].maze, self.racers[0].steps
        name = line(bold("Race"), dim(" · "), shorten(printable(maze.name), 24))
        self.header.show_ends(
            [
                [
                    *name,
                    dim(f" · seed {self.racers[0].settings.seed} · "),
                    bold(self.view.name, "accent"),
                ],
                name,
            ],
            [line(dim("step "), f"{steps:,}", dim(" · "), *self.status()), self.status()],
        )
        if self.travelling:
            return
        for side, (run, view, oracle) in enumerate(
            zip(self.racers, self.views, self.oracles, strict=True)
        ):
            if self.view.draw in (wrong_arrows, q_error):
                oracle.consult(run.learner, may_solve=True, hurried=self.playing)
            moment = Moment(run, run.last, solution=oracle.solution)
            canvas = view.canvas(maze, moment.agent, self.view.draw is four_values)
            legend = draw_view(self.view, moment, canvas)
            title = (
                (self._title(run), f"bold paper on {INKS[side]}")
                if side == self.side
                else bold(self._title(run), INKS[side])
            )
            view.paint(canvas, [title], [dim(str(run.settings))], legend)
        if self.panels_due():
            self._draw_chart()

    def _draw_chart(self) -> None:
        look, plot = self.app.look, PLOTS[self.plot_index % len(PLOTS)]
        # Slower episodes mean fewer of them. The chart covers those that both have played.
        shared = min(run.episodes for run in self.racers) + 1
        shown = max(shared, *((run.break_even_episode or 0) * 5 // 4 for run in self.racers))
        if self._called and self._called == self.racers[0].steps:  # Frame the finish.
            shown = min(shown, 2 * max(run.break_even_episode or 0 for run in self.racers) + 20)
        series, marks = [], []
        scores: Line = []
        for run, ink, glyph in zip(self.racers, INKS, "o+", strict=True):
            x, y = curve_so_far(run, plot, 2 * self.chart.inner.width + 1, shown)
            series.append(Series(x, y, look.style(ink), glyph=glyph * (not look.colours)))
            even = run.break_even_episode
            marks += even_mark(run, look, ink, f" {even or 0:,}") * plot.cumulative
            scores.append(bold(f"{'━' if look.colours else glyph} {self._title(run)} ", ink))
            if len(x):
                scores += [
                    signed(y[-1], amount(round(y[-1], 1), True)),
                    dim(f" at episode {compact(x[-1])}  "),
                ]
        self.chart.plot(
            series, marks, plot.title, [dim(f"{EVEN} break-even")] * plot.cumulative, scores
        )

    def action_side(self, side: int) -> None:
        self.side = side
        self.touch()

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        self.action_side(self.views.index(event.view))

    def action_algorithm(self) -> None:
        current = self.racers[self.side].settings
        self.ask(
            dialogs.algorithm_list(current), lambda name: self.action_restart({"algorithm": name})
        )

    def action_settings(self) -> None:
        form = dialogs.settings_form(
            self.racers[self.side].settings, f"Settings of the {SIDES[self.side]} learner"
        )
        self.ask(form, self.action_restart)

    def action_reload(self) -> None:
        def reloaded(run: Run) -> Run:
            settings = run.settings.changed({"algorithm": loaded(run.settings.method.path)})
            return Run(run.maze, settings, run.heuristic)

        self.errand.start(as_job(lambda: [*map(reloaded, self.racers)]), "loading", self._start)

    def action_restart(self, options: dict[str, object] | None = None) -> None:
        """A new seed is for both, so that the race stays fair."""
        own = options or {}
        changes = [own if side == self.side else {"seed": own.get("seed")} for side in (0, 1)]
        recipes = [
            (run.maze, run.settings.changed(change), run.heuristic)
            for run, change in zip(self.racers, changes, strict=True)
        ]
        self.prepare(lambda: [Run(*recipe) for recipe in recipes], self._start)

    def _start(self, runs: list[Run]) -> None:
        with self.acting():
            self.racers, self._called = runs, 0
            self.say(None)
            self.play()
