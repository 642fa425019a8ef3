"""The duel: place a piece, and watch the learner stumble and learn again."""

import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from textual import events
from textual.geometry import Region
from textual.screen import Screen

from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.text import counted
from maze_tui.game.duel import HAND, ROUNDS, Belief, Duel, Round
from maze_tui.game.duel_route import route_fault, route_of
from maze_tui.game.opponents import LADDER, Opponent
from maze_tui.game.progress import Progress
from maze_tui.history.run import Run
from maze_tui.maze.grid import OFFSETS, Cell
from maze_tui.session.playing import pacing
from maze_tui.session.session import Session
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import Line, bold, dim, key_name, line
from maze_tui.ui.panels.duel import (
    ABOUT_ARROWS,
    ABOUT_Q,
    show_about,
    show_hand,
    show_moves,
    show_score,
    titles,
    tokens,
)
from maze_tui.ui.panels.duel_views import DUEL_VIEWS
from maze_tui.ui.screens.duel_result import DuelResultScreen
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.ui.widgets.run_view import RunView, fit_views
from maze_tui.views.glyphs import AGENT, STAR
from maze_tui.views.scene import Highlight, Marker, Scene

ROUND_SECONDS, QUICK_TRAINING_SECONDS = 8.0, 1.0
# The columns of a screen on which Q fits into the cells, and the fewest of the side's panels.
WIDTH_FOR_Q, SIDE_WIDTH = 120, 32
DUEL_KEYS = KeyGroup(
    "The duel",
    [
        *directions("", "move", "Move the cursor, and read its Q there; a click does too"),
        key("space", "place", "Place the piece; so does a click on the cursor"),
        key("1", "take(0)", "Take a wall or the trap in hand", "1-2"),
        key("2", "take(1)", ""),
        key("enter", "go_on", "Skip to the end of the round, or show the result"),
        key("v", "view", "Show or hide its favourite move and its Q in every cell"),
        key("a", "opponent", "Play this board against another opponent"),
        key("r", "again", "Play this board again"),
        key("m", "make", "Play a new board"),
        key("D", "debug", "Open its run in the debugger"),
    ],
)


def opponent_list(progress: Progress, chosen: Opponent) -> Screen[Any]:
    beaten = {each.name: f"{STAR} beaten" for each in LADDER if each.key in progress.entries}
    choices = [
        (f"{each.title:<14}{each.about:<53}{beaten.get(each.name, '')}", each) for each in LADDER
    ]
    intro = "Each rates its moves with a number, Q, and is harder to fool than the last."
    return dialogs.Choose("Your opponent", choices, LADDER.index(chosen), intro, "ladder", "long")


def _listed(moves: list[int]) -> str:
    """The latest, if there are more than a line has room for."""
    return ", ".join(map(str, moves if len(moves) <= 3 else ["…", *moves[-2:]]))


class DuelScreen(BaseScreen):
    ABOUT = (
        "The agent knows its way to the goal. In each round you place one piece, and it then runs "
        "a few episodes, or trips from the start to the goal. You score each move that it makes "
        "beyond the shortest path of the bare board. It bumps into a wall, and a trap sends it "
        "back to the start. Pieces stay, and a way to the goal must stay open. "
        f"{ABOUT_Q} {ABOUT_ARROWS}"
    )
    KEY_GROUPS = DUEL_KEYS, EVERYWHERE

    def __init__(self, duel: Duel) -> None:
        super().__init__()
        self.progress = Progress()
        self.caption, self.score = Panel("caption", BARE), Panel("score", BARE)
        self.maze_view = RunView(prefers_overview=True)
        self.hand, self.moves, self.about = Panel("hand"), Panel("moves"), Panel("about")
        self._view = DUEL_VIEWS[0]
        self.follow(Session([copy(duel.run)], self))
        self.cursor: Cell = 0, 0
        self._set_up(duel)

    def _set_up(self, duel: Duel) -> None:
        self.duel, self._record = duel, self.progress.entries.get(duel.key)
        self.in_hand = next(iter(HAND))
        # The round that is being shown, which the duel has already counted.
        self.watched: Round | None = None
        self._is_over = False
        self._put_cursor(duel.board.cell(duel.start))

    def on_mount(self) -> None:
        self._view = DUEL_VIEWS[self.app.size.width >= WIDTH_FOR_Q]
        self.session.show_view(self._view)
        self._train()

    def _train(self) -> None:
        def trained(run: Run) -> None:
            self.duel.run = run
            self._show(run)
            self._put_cursor(self._cell_of_interest())

        if self.duel.mark:  # The ladder trains so soon that the compiler would only slow it down.
            Kernel.postponed_until = time.perf_counter() + QUICK_TRAINING_SECONDS
        self._show(self.duel.run)
        self.background.start(self.duel.training(), "it is learning the way", trained)

    def _show(self, run: Run) -> Run:
        """Given the past too, the session would replay the training to explain its last step."""
        self.session.show_run(shown := run.without_past())
        return shown

    @property
    def _broken(self) -> list[Belief]:
        return self.duel.rounds[-1].broken if self.duel.rounds else []

    def _cell_of_interest(self) -> Cell:
        """That of the belief which the last piece broke most, or else the middle of its route."""
        route = [self.duel.board.cell(state) for state in route_of(self.duel.run.learner)]
        return self._broken[0].cell if self._broken else route[len(route) // 2]

    def panels(self) -> Sequence[Panel]:
        return self.caption, self.score, self.maze_view, self.hand, self.moves, self.about

    def hints(self) -> list[Hint]:
        view = "show Q" if self._view is DUEL_VIEWS[0] else "hide Q"
        later = [("v", view, "view"), ("r", "retry", "again")]
        later += [("m", "new board", "make"), ("a", "opponent", "opponent")]
        if self.watched or self._is_over:
            return [("enter", "skip" if self.watched else "result", "go_on"), *later]
        return [("arrows", "move", ""), ("space", "place", "place"), ("1-2", "piece", ""), *later]

    def lay_out(self, body: Region) -> None:
        caption, rest = body.split_horizontal(min(body.height, 3))
        score, rest = rest.split_horizontal(min(rest.height, 1))
        side_width = min(rest.width // 2, max(SIDE_WIDTH, rest.width // 4))
        maze, side = rest.split_vertical(rest.width - side_width)
        hand, side = side.split_horizontal(min(side.height, len(HAND) + 2))
        moves, about = side.split_horizontal(0 if self.watched else min(side.height, 7))
        boxes = caption, score, maze, hand, moves, about
        for panel, box in zip(self.panels(), boxes, strict=True):
            panel.place(box)
        self.note_panel.place(None)  # A note takes the caption's place, so the board never moves.

    def shape(self) -> bool:
        """While a round runs there is no cursor, and so no table of the moves there."""
        return bool(self.watched)

    @property
    def animated(self) -> bool:
        """Not during the ladder's short training, which drawing frames would make twice as long."""
        return super().animated and not (self.duel.mark and not self.duel.run.episodes)

    def tick(self) -> None:
        if self.watched and self.frame.run.position.steps == self.watched.after.steps:
            self.watched, self.cursor = None, self._cell_of_interest()
            self.session.put_cursor(self.cursor)
            self.redraw()

    def draw(self) -> None:
        duel, run = self.duel, self.frame.run
        number = len(duel.rounds) + (not (self.watched or self._is_over))
        counter = line(dim("round "), f"{number} of {ROUNDS}")
        self.header.show_ends(titles(duel), [self.busy_label() or counter])
        said = [self.note] if self.note else self._story()
        self.caption.show([each for part in said for each in self.caption.wrapped(part)])
        unseen = duel.wasted(self.watched.moves) - duel.wasted(self._seen()) if self.watched else 0
        show_score(self.score, duel.score - unseen, duel.mark, self._record)
        show_hand(self.hand, duel, self.in_hand)
        show_moves(self.moves, run.inspected, run.maze, self._broken)
        show_about(self.about, duel)
        fit_views(self.session, [self.maze_view], self.frame)
        if self.maze_view.is_ready_for(run):
            scene = self._marked(self.maze_view.in_motion(run, self.frame))
            self.maze_view.paint(replace(scene, remark=""), f"Its route {scene.remark}")

    def _seen(self) -> list[int]:
        """The moves shown so far, in each episode of the watched round that has begun."""
        assert self.watched
        moves, shown = self.watched.moves, self.frame.run.position.steps - self.watched.before.steps
        earlier = np.cumsum([0, *moves[:-1]]).tolist()
        return [min(n, shown - at) for n, at in zip(moves, earlier, strict=True) if shown > at]

    def _story(self) -> list[Line]:
        duel, limit = self.duel, self.duel.run.settings.max_steps
        if self.watched:
            *ended, so_far = self._seen() or [0]
            episode = bold(f"Episode {len(ended) + 1} of {duel.episodes}: ")
            now = line(episode, f"{counted(so_far, 'move')} so far, of at most {limit}.")
            return [now, [dim(f"Finished episodes took {_listed(ended)} moves." if ended else "")]]
        if not duel.rounds:
            cursor = "cursor", f"bold {self.app.palette.ink_on('cursor')} on cursor"
            aim = bold(f"Get the agent {AGENT} lost. ")
            rules = (
                f"It then runs {counted(duel.episodes, 'episode')}: trips from start to goal, "
                f"cut off at {limit} moves. Every move beyond {duel.way}, "
                "the bare board's shortest path, scores."
            )
            placing = " and press ", key_name("space"), f" to place a {self.in_hand}."
            return [line(aim, "Move the ", cursor, *placing), line(rules)]
        moves = duel.rounds[-1].moves
        gain = bold(f"It wasted {counted(duel.wasted(moves), 'move')}. ", "good")
        took = dim(f"Its episodes took {_listed(moves)}; moves over {duel.way} score.")
        state = "It has a route to the goal again, and keeps what it has learned."
        if fault := route_fault(duel.run.learner):
            state = f"It is lost: its route {fault}. Arrows show what it would try first."
        onward = line("Place your next piece where it forces a long detour.")
        if self._is_over:
            onward = line("That was the last round. ", key_name("enter"), " shows the result.")
        return [line(gain, took), line(state), onward]

    def _marked(self, scene: Scene) -> Scene:
        duel = self.duel
        # The hand names the pieces, which leaves the legend room for the route.
        pieces = [each._replace(label="") for each in tokens(duel.run.maze, duel.rounds)]
        if self.watched:
            moving = (each for each in scene.markers if each.kind != "move")
            return replace(scene, markers=(*pieces, *moving))
        broken = [duel.board.state(each.cell) for each in self._broken]
        given_up = Highlight(np.isin(scene.states, broken), "wrong", "given up")
        first_move = route_of(duel.run.learner)[duel.start]
        waiting = Marker("agent", duel.board.cell(duel.start), first_move)
        markers = *pieces, waiting, Marker("cursor", self.cursor)
        return replace(scene, highlights=(*scene.highlights, given_up), markers=markers)

    def _put_cursor(self, cell: Cell) -> None:
        self.cursor = cell
        self.session.put_cursor(cell)
        self.say(None)

    def action_move(self, direction: int) -> None:
        if not self.watched:
            window = self.maze_view.window
            self._put_cursor(window.moved(self.cursor, OFFSETS[direction], self.duel.board))

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        if event.dragged or self.watched:
            return
        if event.cell == self.cursor:
            self.action_place()
        else:
            self._put_cursor(event.cell)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.hand:
            self.action_take(event.screen_y - self.hand.box.y - self.hand.inner.y)

    def action_take(self, index: int) -> None:
        if 0 <= index < len(HAND) and self.duel.hand[kind := list(HAND)[index]]:
            self.in_hand = kind
            self.redraw()

    def action_place(self) -> None:
        if self.watched or self._is_over or self.background.busy:
            return
        if not self.duel.run.episodes:  # Its training was stopped.
            self._train()
            return
        try:
            self.duel.check(self.cursor, self.in_hand)
        except InputError as error:
            self.say(str(error), seconds=3)
        else:
            job = self.duel.playing(self.cursor, self.in_hand)
            self.background.start(job, "running", self._show_round)

    def _show_round(self, played: Round) -> None:
        duel = self.duel
        duel.add(played)
        self.watched, self._is_over = played, duel.is_over
        self.in_hand = next(iter(duel.hand), played.kind)
        self.session.put_cursor(None)
        shown = self._show(played.before)
        self.session.travel([pacing(shown, played.after.steps, ROUND_SECONDS)], "")
        if self._is_over:
            self.progress.note_best(duel.key, duel.score)
        if duel.opponent and duel.is_won:
            self.progress.note_best(duel.opponent.key, duel.score)
        self.say(self.progress.trouble if self._is_over else None)

    def action_go_on(self) -> None:
        def closed(choice: object) -> None:
            if isinstance(choice, Duel):
                self._begin(choice)

        if self.watched:
            self._show(self.watched.after)
        elif self._is_over and self.is_active:
            self.app.push_screen(DuelResultScreen(self.duel, self._record), closed)

    def action_view(self) -> None:
        self._view = next(view for view in DUEL_VIEWS if view is not self._view)
        self.session.show_view(self._view)

    def action_opponent(self) -> None:
        choices = opponent_list(self.progress, self.duel.opponent or LADDER[0])
        self.app.ask(choices, lambda opponent: self._begin(self.duel.again(opponent, fresh=False)))

    def action_again(self) -> None:
        self._begin(self.duel.again(fresh=False))

    def action_make(self) -> None:
        self._begin(self.duel.again())

    def _begin(self, duel: Duel) -> None:
        self._set_up(duel)
        self._train()

    def action_debug(self) -> None:
        self.app.push_screen(self.app.debugger_for(copy(self.duel.run)))
