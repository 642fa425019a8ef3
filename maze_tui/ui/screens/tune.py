"""A Tune level: find the setting that does best."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual.geometry import Region

from maze_tui.engine.settings import Settings
from maze_tui.game.kept_tries import KeptTries
from maze_tui.game.level import MOST_STARS, Score
from maze_tui.game.tuning import SettingValues, Tuning
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.stage import STAGE_KEYS, StageControls, Visit
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.panels.rewards import RewardChart, plot_for
from maze_tui.ui.panels.tries import TriesChart, show_settings
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import BOX, RULE, Panel

REPLAY_SECONDS = 4.0
TUNE_KEYS = KeyGroup(
    "Tuning",
    [
        key("left", "turn(-1)", "The setting's previous value"),
        key("right", "turn(1)", "The setting's next value"),
        key("up", "row(-1)", "The previous setting"),
        key("down", "row(1)", "The next setting"),
        key("enter,space", "try", "Try these settings, or skip the replay"),
        key("D", "debug", "Open the run just played in the debugger"),
    ],
)


class TuneScreen(BaseScreen):
    ABOUT = (
        "Choose a setting and try it. A try is judged on real runs over several seeds, so luck "
        "does not win. Each stays on the chart with its number, beside the baseline B that you "
        "began with. The third star needs few tries, and they are kept when you leave. "
        "Once you reach the mark, the chart fills in every other value."
    )
    KEY_GROUPS = TUNE_KEYS, STAGE_KEYS, EVERYWHERE

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self.stage = visit.stage
        self.tuning = Tuning(visit.level.maze, visit.stage)
        self.kept = KeptTries(visit.level, visit.stage_index)
        self.tuning.figures |= self.kept.figures()
        self._sweep = self.new_job()
        self.choice, self.row = self.tuning.baseline, 0
        self.stage_controls = StageControls(self, visit, self._new_run())
        self.settings, self.tries = Panel("settings"), TriesChart("tries")
        self.chart = RewardChart("chart")
        # The choice that is on the maze.
        self._played: SettingValues | None = None

    def _new_run(self) -> Run:
        tuning = self.tuning
        return Run(tuning.maze, tuning.stage.settings.changed(tuning.options_of(self.choice)))

    def on_mount(self) -> None:
        job = self.tuning.attempting(self.tuning.baseline)
        self.stage_controls.measure_baseline(job, self._note_baseline)

    def on_unmount(self) -> None:
        self.stage_controls.release_score()
        self._sweep.cancel()

    def _note_baseline(self, figure: float) -> None:
        self.tuning.figures[self.tuning.baseline] = figure
        # The others compile while the player thinks, so that a first try need not wait.
        for name in self.stage.choices.get("algorithm", ()):
            settings = self.stage.settings.changed({"algorithm": name})
            self.session.worker.post(partial(_compile, self.tuning.maze, settings))

    def panels(self) -> Sequence[Panel]:
        return (
            self.stage_controls.story,
            self.stage_controls.maze_view,
            self.settings,
            self.tries,
            self.chart,
        )

    def hints(self) -> list[Hint]:
        trying = "enter", "skip" if self._would_skip else "try", "try"
        rows = [("▴▾", "setting", "row(1)")] if len(self.choice) > 1 else []
        return self.stage_controls.hints(
            [("◂▸", "change", "turn(1)"), *rows, trying], [("D", "debug", "debug")]
        )

    def lay_out(self, body: Region) -> None:
        side = self.stage_controls.lay_out(body, 42)
        border = BOX if side.height >= 24 else RULE
        settings, rest = side.split_horizontal(len(self.choice) + 6 + (border == BOX))
        tries, chart = rest.split_horizontal(rest.height if rest.height < 28 else rest.height - 11)
        self.settings.place(settings, border)
        self.tries.place(tries)
        self.chart.place(chart)

    def draw(self) -> None:
        controls = self.stage_controls
        if scene := controls.draw(controls.replay_status() if controls.is_replaying else None):
            if controls.is_replaying:
                controls.maze_view.paint(scene, "A typical run", controls.skipping())
            elif controls.played:
                controls.maze_view.paint(replace(scene, markers=()), "What a typical run learned")
            else:
                controls.maze_view.paint(replace(scene, arrows=None), "Maze")
        show_settings(self.settings, self.tuning, self.choice, self.row, self._would_skip)
        self.tries.draw(self.tuning, self.choice)
        self.chart.draw(plot_for(self.stage.measure), controls.frame.runs)

    @property
    def _would_skip(self) -> bool:
        return self.stage_controls.is_replaying and self._played == self.choice

    def action_try(self) -> None:
        if self._would_skip:
            self.stage_controls.skip_replay()
        else:
            job, self._played = self.tuning.attempting(self.choice), self.choice
            self.stage_controls.start_try(job, partial(self._score, self.choice), REPLAY_SECONDS)

    def _score(self, choice: SettingValues, figure: float) -> Score:
        self.tuning.figures[choice] = figure
        self.kept.note(choice, figure)
        is_solved = self.stage.stars_for(figure) == MOST_STARS
        if is_solved and choice and choice not in self.tuning.swept:
            # A lesson tells of too little and too much, so the chart now shows both.
            self._sweep.start(self.tuning.sweeping(choice), "", self._note_sweep)
        return self.tuning.score_of(choice)

    def _note_sweep(self, figures: dict[SettingValues, float]) -> None:
        self.tuning.swept |= figures
        self.redraw()

    def action_turn(self, by: int) -> None:
        if not self.choice:
            return
        values = list(self.stage.choices.values())[self.row]
        index = values.index(self.choice[self.row]) + by
        is_ring = isinstance(values[0], str)
        value = values[index % len(values) if is_ring else max(0, min(len(values) - 1, index))]
        self.choice = (*self.choice[: self.row], value, *self.choice[self.row + 1 :])
        self.redraw()

    def action_row(self, by: int) -> None:
        self.row = (self.row + by) % max(1, len(self.choice))
        self.redraw()

    def action_debug(self) -> None:
        self.stage_controls.debug(self.stage_controls.played or self._new_run())


def _compile(maze: Maze, settings: Settings) -> None:
    Run(maze, settings).learner.compile()
