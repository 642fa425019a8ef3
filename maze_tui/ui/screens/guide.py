"""A Guide level: place a few pieces, and watch the agent learn among them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from textual import events
from textual.geometry import Region

from maze_tui.base.errors import InputError
from maze_tui.game.guiding import guided_run, guiding, guiding_with_falls, placement_in, score_of
from maze_tui.game.level import GUIDE_VIEWS, Score
from maze_tui.game.pieces import PIECES, POINTING, Piece, Placement, check_placement, pieces_for
from maze_tui.maze.grid import ACTIONS, OFFSETS, Cell
from maze_tui.maze.mdp import mdp_of
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.stage import STAGE_KEYS, StageControls, Visit
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import bold, dim, key_name, line
from maze_tui.ui.panels.pieces import (
    changing_cells,
    fall_counts,
    placed_tokens,
    show_pieces,
    unpaid_goals,
    with_unvisited_dotted,
)
from maze_tui.ui.panels.ranking import show_ranking
from maze_tui.ui.panels.rewards import RewardChart, plot_for
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import RIGHT_BUTTON, MazeView
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.catalogue import view_named
from maze_tui.views.scene import Marker, Scene

REPLAY_SECONDS = 7.0
GUIDE_KEYS = KeyGroup(
    "Guiding",
    [
        *directions("", "move", "Move the cursor; a click does too"),
        key("space", "place", "Place a piece, turn it, or take it back"),
        *directions("shift+", "aim", "Place a signpost or a stair that points that way"),
        key("1", "take(0)", "Take a kind of piece in hand", "1-5"),
        *(key(str(index + 1), f"take({index})", "") for index in range(1, len(PIECES))),
        key("backspace,delete", "remove", "Take the piece back; the right button does too"),
        key("r", "clear", "Take every piece back"),
        key("enter", "try", "Let the agent learn, or skip the replay"),
        key("v", "view", "Show where it spent its moves, what it learned, or its route"),
        key("D", "debug", "Open the run just played in the debugger"),
    ],
)


class GuideScreen(BaseScreen):
    ABOUT = (
        "Place your pieces, and then let the agent learn the maze from nothing. A signpost is a "
        "hunch, H, that is added to Q when the agent chooses. Crumbs and stairs are bonuses that "
        "are added to the reward. A figure is the mean of several runs, and you watch "
        "a typical one. Try as often as you like. The third star needs few pieces. In the "
        "campaign, your figure is ranked with other placements. “best found” is the best that a "
        "search found with the fewest pieces that earn three stars, and “best with” its best with "
        "as many as you used. “random” is the median of random placements, and “obvious try” is "
        "what a newcomer would do first."
    )
    KEY_GROUPS = GUIDE_KEYS, STAGE_KEYS, EVERYWHERE

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self.stage = visit.stage
        self.maze = visit.level.maze
        self.stage_controls = StageControls(self, visit, guided_run(self.maze, self.stage, {}))
        self.placement: Placement = {}
        if best := self.stage_controls.best.scores[visit.stage_index]:
            # The level may have changed since.
            with suppress(KeyError, TypeError, ValueError):
                self.placement = placement_in(self.maze, self.stage, best.solution)
        self.in_hand = next(iter(self.stage.pieces))
        self.cursor = self.maze.cell(mdp_of(self.maze).starts[0])
        # A new signpost points the way that the cursor last went.
        self._heading = ACTIONS.index("right")
        self.baseline: float | None = None
        self.tries: list[Score] = []
        self.pieces, self.results, self.chart = (
            Panel("pieces"),
            Panel("tries"),
            RewardChart("chart"),
        )
        self._view = self.stage.view
        self.session.show_view(view_named(self._view))
        self.session.put_cursor(self.cursor)

    def on_mount(self) -> None:
        self.stage_controls.measure_baseline(
            guiding(self.maze, self.stage, {}), self._note_baseline
        )

    def on_unmount(self) -> None:
        self.stage_controls.release_score()

    def _note_baseline(self, figure: float) -> None:
        self.baseline = figure

    def panels(self) -> Sequence[Panel]:
        return (
            self.stage_controls.story,
            self.stage_controls.maze_view,
            self.pieces,
            self.results,
            self.chart,
        )

    def hints(self) -> list[Hint]:
        trying = "enter", "skip" if self.stage_controls.is_replaying else "try", "try"
        later = [("r", "clear", "clear"), ("v", "view", "view"), ("D", "debug", "debug")]
        return self.stage_controls.hints(
            [("arrows", "move", ""), ("space", "place", "place"), trying], later
        )

    def lay_out(self, body: Region) -> None:
        side = self.stage_controls.lay_out(body, 34)
        pieces, rest = side.split_horizontal(len(self.stage.pieces) + 4)
        results, chart = rest.split_horizontal(rest.height if rest.height < 26 else 17)
        self.pieces.place(pieces)
        self.results.place(results)
        self.chart.place(chart)

    def draw(self) -> None:
        controls = self.stage_controls
        if scene := controls.draw(controls.replay_status() if controls.is_replaying else None):
            self._draw_maze(scene)
        show_pieces(self.pieces, self.stage, self.maze.rules, self.placement, self.in_hand)
        show_ranking(
            self.results,
            controls.level,
            self.stage,
            self.baseline,
            self.tries,
            controls.played if controls.shows_result else None,
            controls.falls.values(),
            controls.is_replaying,
        )
        # The rest of the curve would give the result away during a replay.
        so_far = [replace(run, future=None) for run in controls.frame.runs]
        self.chart.draw(plot_for(self.stage.measure), so_far)

    def _draw_maze(self, scene: Scene) -> None:
        controls, view = self.stage_controls, self.stage_controls.maze_view
        step = controls.frame.run.position.steps
        tokens = [
            *unpaid_goals(self.maze),
            *changing_cells(self.maze, step),
            *placed_tokens(self.placement),
        ]
        if controls.played and not controls.shows_result:
            moving = (each for each in scene.markers if each.kind != "cursor")
            scene = replace(scene, markers=(*tokens, *moving))
            view.paint(scene, "A typical run", controls.skipping())
            return
        cursor = Marker("cursor", self.cursor)
        if not controls.played:
            bare = Scene.of(self.maze, scene.window)
            view.paint(bare.dotted().marked(*tokens, cursor), "Place your pieces")
            return
        # A wall or a trap of the last try may have been taken back since.
        ended = self.maze
        while ended.changes and ended.changes[0].step <= step:
            ended = ended.after_change
        terrain = Scene.of(ended, scene.window).terrain
        # From a height of three lines, two characters of a cell's width are its gap.
        falls = fall_counts(controls.falls, view.cell_size.width - 2 * (view.cell_size.height >= 3))
        scene = with_unvisited_dotted(scene) if self._view == "visits" else scene
        scene = replace(scene, terrain=terrain, markers=(*falls, *tokens, cursor))
        view.paint(scene, line(key_name("v"), dim(" "), bold(GUIDE_VIEWS[self._view])))

    def _put_cursor(self, cell: Cell) -> None:
        self.stage_controls.skip_replay()
        self.cursor = cell
        self.session.put_cursor(cell)
        self.redraw()

    def action_move(self, direction: int) -> None:
        window, self._heading = self.stage_controls.maze_view.window, direction
        self._put_cursor(window.moved(self.cursor, OFFSETS[direction], self.maze))

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        if not event.dragged:
            self._put_cursor(event.cell)
            if event.button == RIGHT_BUTTON:
                self.action_remove()
            else:
                self.action_place()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.pieces:
            self.action_take(event.screen_y - self.pieces.box.y - self.pieces.inner.y)

    def action_take(self, index: int) -> None:
        kinds = list(self.stage.pieces)
        self.in_hand = kinds[index] if 0 <= index < len(kinds) else self.in_hand
        self.redraw()

    def action_place(self) -> None:
        """Each press takes the next of the ways in which the piece can lie, and the last none."""
        ways = pieces_for(self.maze, self.cursor, self.in_hand)
        ways.sort(key=lambda piece: ((piece.action or 0) - self._heading) % len(ACTIONS))
        ways = ways or [Piece(self.in_hand)]  # It is refused, with the reason.
        present = self.placement.get(self.cursor)
        later = ways[ways.index(present) + 1 :] if present in ways else ways
        if later:
            self._change({**self.placement, self.cursor: later[0]})
        else:
            self.action_remove()

    def action_aim(self, direction: int) -> None:
        kinds = [kind for kind in (self.in_hand, *self.stage.pieces) if kind in POINTING]
        if kinds:
            self._change({**self.placement, self.cursor: Piece(kinds[0], direction)})

    def action_remove(self) -> None:
        self._change({cell: each for cell, each in self.placement.items() if cell != self.cursor})

    def action_clear(self) -> None:
        self._change({})

    def _change(self, placement: Placement) -> None:
        self.stage_controls.skip_replay()
        try:
            check_placement(self.maze, self.stage, placement)
        except InputError as error:
            self.say(str(error), seconds=3)
        else:
            self.placement = placement
            self.background.cancel()  # It would score pieces that are no longer there.
            self.say(None)

    def action_try(self) -> None:
        if self.stage_controls.is_replaying:
            self.stage_controls.skip_replay()
        else:
            job = guiding_with_falls(self.maze, self.stage, self.placement)
            self.stage_controls.start_try(job, self._score, REPLAY_SECONDS)

    def _score(self, figure: float) -> Score:
        score = score_of(self.stage, self.placement, figure)
        if score not in self.tries[-1:]:
            self.tries.append(score)
        return score

    def action_view(self) -> None:
        names = list(GUIDE_VIEWS)
        self._view = names[(names.index(self._view) + 1) % len(names)]
        self.session.show_view(view_named(self._view))

    def action_debug(self) -> None:
        controls = self.stage_controls
        controls.debug(controls.played or guided_run(self.maze, self.stage, self.placement))
