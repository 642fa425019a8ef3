"""Two learners side by side, with the same random numbers."""

from collections.abc import Sequence

from textual.geometry import Region

from maze_tui.base.text import printable
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run
from maze_tui.maze.rules import spell_rule
from maze_tui.session.command_line import command_for
from maze_tui.session.frame import Frame, RunFrame
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.pace import Pace
from maze_tui.session.race import Race, race_speed
from maze_tui.session.session import Session
from maze_tui.ui import dialogs, layout
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.playback import PLAYBACK_KEYS, Playback
from maze_tui.ui.controls.saving import offer_command
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import bold, dim, line, shorten, width_of
from maze_tui.ui.panels.headers import episode_labels, learner_title, rounded_rates, status_line
from maze_tui.ui.panels.rewards import Pen, RewardChart
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import BOX, RULE, Panel
from maze_tui.ui.widgets.run_view import RunView, fit_views
from maze_tui.views.catalogue import VIEWS, View
from maze_tui.views.glyphs import BREAK_EVEN

SIDES = ("left", "right")
PENS = (Pen("accent", "o"), Pen("bad", "x"))
RACE_KEYS = KeyGroup(
    "The race",
    [
        key("left", "side(0)", "Choose the left learner", "left"),
        key("right", "side(1)", "Choose the right learner", "right"),
        key("a", "algorithm", "Switch its algorithm"),
        key("s", "settings", "Change its settings"),
        key("x,X", "stop_after", "Stop once both have played so many episodes"),
        key("y", "command", "Copy the command that opens this moment again"),
        key("L,f5", "reload", "Load your own algorithm's file again"),
    ],
)


class RaceScreen(BaseScreen):
    ABOUT = (
        "Two learners take the same number of steps and meet the same starts. "
        f"{BREAK_EVEN} marks break-even: the episode from which a total has stayed above 0."
    )
    MAIN_KEYS = ("space", "+", "-", "left", "right", "a", "s", "x", "v", "r")
    KEY_GROUPS = RACE_KEYS, PLAYBACK_KEYS, EVERYWHERE

    def __init__(
        self,
        runs: Sequence[Run],
        options: LaunchOptions | None = None,
        view: View = VIEWS[0],
        at: Sequence[Moment] = (),
        last_episode: int | None = None,
        paused: bool = False,
    ) -> None:
        super().__init__()
        self.follow(Session(runs, self, Pace(race_speed(runs[0]))))
        self.session.show_view(view)
        self.session.stop_after(last_episode)
        self.race, self.playback = Race(self.session), Playback(self, self.session)
        self.controls = {"playback": self.playback}
        self.options, self._at, self._begins_paused = options or LaunchOptions(), at, paused
        self.side = 1
        self.views = [RunView(side, prefers_overview=True) for side in SIDES]
        self.charts = RewardChart("chart"), RewardChart("second-chart")

    def panels(self) -> Sequence[Panel]:
        return *self.views, *self.charts

    def on_mount(self) -> None:
        if self._at:
            self.call_after_refresh(self.session.seek, *self._at)
        elif not self._begins_paused:
            self.call_after_refresh(self.session.play)

    def shape(self) -> object:
        return self.playback.maze_alone, self.frame.run.settings.kind

    def lay_out(self, body: Region) -> None:
        maze = self.frame.run.maze
        if self.playback.maze_alone:
            boxes, rest = list(self.place_note(body).split_vertical(body.width // 2)), Region()
        else:
            *boxes, rest = layout.race_layout(maze, body)
            rest = self.place_note(rest)
        for view, box in zip(self.views, boxes, strict=True):
            view.place(box)
        for chart, box in zip(
            self.charts,
            layout.two_charts(rest)
            if self.playback.plots_for(self.frame)[1:]
            else (rest, Region()),
            strict=True,
        ):
            chart.place(box, BOX if rest.height > 8 else RULE)

    def draw(self) -> None:
        frame = self.frame
        self._draw_header(frame)
        fit_views(self.session, self.views, frame)
        labels = labels_of(frame.runs)
        for side, (run, view) in enumerate(zip(frame.runs, self.views, strict=True)):
            ink = PENS[side].ink
            title = [(labels[side], f"bold paper on {ink}" if side == self.side else f"bold {ink}")]
            episode, short = episode_labels(run)
            corners = line(dim(f"{rounded_rates(run.settings)} · "), *episode), episode, short
            corner = view.fitting(*corners, width=view.border_room - width_of(title))
            if view.is_ready_for(run):
                view.paint(view.in_motion(run, frame), title, corner)
        if self.playback.charts_are_due(frame, [chart.box for chart in self.charts]):
            pens = [pen._replace(label=label) for pen, label in zip(PENS, labels, strict=True)]
            for chart, plot in zip(self.charts, self.playback.plots_for(frame), strict=False):
                chart.draw(plot, frame.runs, pens)

    def _draw_header(self, frame: Frame) -> None:
        run, status = frame.run, self.busy_label() or status_line(frame.status)
        name = line(bold("Race"), dim(" · "), shorten(printable(run.maze.name), 24))
        view = line(dim(" · view: "), bold(frame.view.title, "accent"))
        seed, about = dim(f" · seed {run.settings.seed}"), dim(f" · {frame.view.about}")
        steps = " and ".join(dict.fromkeys(f"{each.position.steps:,}" for each in frame.runs))
        until = f"to episode {frame.last_episode:,} · " if frame.last_episode else ""
        self.header.show_ends(
            [[*name, seed, *view, about], [*name, seed, *view], name + view, name],
            [line(dim("step "), steps, dim(f" · {until}"), *status), status],
        )

    def hints(self) -> list[Hint]:
        return [
            ("space", "pause" if self.frame.status.playing else "run", "playback.run_or_pause"),
            ("◂▸", "side", f"side({1 - self.side})"),
            ("a", "learner", "algorithm"),
            ("g", "go to", "playback.go_to"),
            ("x", "stop at", "stop_after"),
            ("v", "view", "playback.view(1)"),
            ("s", "settings", "settings"),
            ("+", "faster", "playback.speed(True)"),
            ("r", "restart", "restart"),
            ("n", "step", "playback.step(1)"),
            ("b", "back", "playback.step(-1)"),
            ("c", "chart", "playback.chart"),
        ]

    def on_maze_view_pointed(self, event: RunView.Pointed) -> None:
        self.action_side(0 if event.view is self.views[0] else 1)

    def on_chart_panel_picked(self, event: RewardChart.Picked) -> None:
        self.playback.go_to_charted(event.x)

    def action_side(self, side: int) -> None:
        self.side = side
        self.redraw()

    def action_algorithm(self) -> None:
        choices = dialogs.algorithm_list(self.frame.runs[self.side].settings, of_its_kind=True)
        self.app.ask(choices, lambda chosen: self.race.restart(self.side, {"algorithm": chosen}))

    def action_settings(self) -> None:
        heading = f"Settings of the {SIDES[self.side]} learner"
        form = dialogs.settings_form(self.frame.runs[self.side].first_settings, heading)
        self.app.ask(form, lambda options: self.race.restart(self.side, options))

    def action_stop_after(self) -> None:
        self.session.pause()
        self.app.ask(dialogs.last_episode_form(self.frame.last_episode), self.race.run_until)

    def action_command(self) -> None:
        def found(command: str | None) -> None:
            if command:
                offer_command(self, command)
            else:
                self.say("A command can repeat a race only on a maze that is in a file.")

        session = self.session
        session.pause()
        session.read(lambda: command_for(session.runs, self.options, session.focus), found)

    def action_reload(self) -> None:
        self.race.reload()

    def action_restart(self) -> None:
        self.race.restart(self.side, {})


def labels_of(runs: Sequence[RunFrame]) -> list[str]:
    """Each learner's name, with whatever else sets the two sides apart."""
    labels = [learner_title(run) for run in runs]
    values = [
        vars(run.maze.rules)
        | {n: v for n, v in run.first_settings.options().items() if run.settings.uses(n)}
        for run in runs
    ]
    for name in values[0]:
        if name != "algorithm" and values[0][name] != values[1].get(name, values[0][name]):
            option = runs[0].settings.declared.get(name)
            word = (option and option.symbol) or name.replace("_", " ")
            labels = [
                f"{label} {word} {spell_rule(own[name])}"
                for label, own in zip(labels, values, strict=True)
            ]
    return labels
