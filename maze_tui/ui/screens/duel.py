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
from maze_tui.game.duel import HAND, ROUNDS, Duel, Round
from maze_tui.game.duel_route import knows_its_way, likely_route
from maze_tui.game.opponents import LADDER, Opponent
from maze_tui.game.progress import Progress
from maze_tui.history.run import Run
from maze_tui.maze.grid import OFFSETS, Cell
from maze_tui.session.playing import pacing
from maze_tui.session.session import Session
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import Line, Span, bold, dim, key_name, line
from maze_tui.ui.panels.duel import (
    board_and_side,
    show_about,
    show_beliefs,
    show_hand,
    show_rounds,
    show_score,
    titles,
    tokens,
)
from maze_tui.ui.panels.duel_views import DUEL_VIEWS
from maze_tui.ui.panels.q_values import QValuesPanel
from maze_tui.ui.screens.duel_result import DuelResultScreen
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.ui.widgets.run_view import RunView, fit_views
from maze_tui.views.glyphs import AGENT, STAR
from maze_tui.views.scene import Highlight, Marker, Scene

ROUND_SECONDS, QUICK_TRAINING_SECONDS = 8.0, 1.0
# The columns in which Q fits into the cells, and the rows in which all the side's panels fit.
WIDTH_FOR_Q, ROOM_FOR_ALL = 120, 24
DUEL_KEYS = KeyGroup(
    "The duel",
    [
        *directions("", "move", "Move the cursor, and read its Q there; a click does too"),
        key("space", "place", "Place the piece; so does a click on the cursor"),
        key("1", "take(0)", "Take a wall or the trap in hand", "1-2"),
        key("2", "take(1)", ""),
        key("enter", "go_on", "Skip to the end of the round, or show the result"),
        key("v", "view", "Show or hide its best move and its Q in every cell"),
        key("a", "opponent", "Play this board against another learner"),
        key("r", "again", "Begin a fresh duel"),
        key("D", "debug", "Open its run in the debugger"),
    ],
)


def opponent_list(progress: Progress, chosen: Opponent) -> Screen[Any]:
    choices = [
        (f"{STAR if each.key in progress.entries else ' '} {each.title:<14}{each.about}", each)
        for each in LADDER
    ]
    intro = f"Each is harder to fool than the last. {STAR} marks those that you have beaten."
    return dialogs.Choose("Your opponent", choices, LADDER.index(chosen), intro, classes="long")


class DuelScreen(BaseScreen):
    ABOUT = (
        "The learner knows its way to the goal. In each round you place one piece, and it then "
        "runs a few episodes. You score each move that it makes beyond the shortest way of the "
        "bare board. It bumps into a wall, and a trap sends it back to the start. A way to the "
        "goal must stay open. Every move pays −1, so a Q of −7 means that it expects 7 more moves. "
        "The more wrong your piece makes those numbers, the more it has to learn again."
    )
    KEY_GROUPS = DUEL_KEYS, EVERYWHERE

    def __init__(self, duel: Duel) -> None:
        super().__init__()
        self.progress = Progress()
        self.caption, self.score = Panel("caption", BARE), Panel("score", BARE)
        self.maze_view = RunView(prefers_overview=True)
        self.hand, self.q_values = Panel("hand"), QValuesPanel("q")
        self.beliefs, self.rounds, self.about = Panel("beliefs"), Panel("rounds"), Panel("about")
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
            self._put_cursor(self._middle_of_route())

        if self.duel.mark:  # The ladder trains so soon that the compiler would only slow it down.
            Kernel.postponed_until = time.perf_counter() + QUICK_TRAINING_SECONDS
        self._show(self.duel.run)
        self.background.start(self.duel.training(), "it is learning the way", trained)

    def _show(self, run: Run) -> Run:
        """Given the past too, the session would replay the training to explain its last step."""
        self.session.show_run(shown := run.without_past())
        return shown

    def _middle_of_route(self) -> Cell:
        """Not a move that was given up, if that can be helped, as the cursor would hide it."""
        duel = self.duel
        cells = [duel.board.cell(state) for state in likely_route(duel.run.learner)]
        broken = [each.cell for last in duel.rounds[-1:] for each in last.broken]
        cells = [cell for cell in cells[1:] if cell not in broken] or cells
        return cells[(len(cells) - 1) // 2]

    def panels(self) -> Sequence[Panel]:
        side = self.hand, self.q_values, self.beliefs, self.rounds, self.about
        return self.caption, self.score, self.maze_view, *side

    def hints(self) -> list[Hint]:
        view = "show Q" if self._view is DUEL_VIEWS[0] else "hide Q"
        later = [("v", view, "view"), ("r", "new duel", "again"), ("a", "opponent", "opponent")]
        if self.watched or self._is_over:
            return [("enter", "skip" if self.watched else "result", "go_on"), *later]
        return [("arrows", "move", ""), ("space", "place", "place"), ("1-2", "piece", ""), *later]

    def lay_out(self, body: Region) -> None:
        caption, rest = body.split_horizontal(min(body.height, 2))
        score, rest = rest.split_horizontal(min(rest.height, 1))
        maze, side = board_and_side(rest)
        hand, side = side.split_horizontal(min(side.height, len(HAND) + 2))
        q_values, side = side.split_horizontal(min(side.height, 7))
        if side.height >= ROOM_FOR_ALL:
            about, side = side.split_horizontal(8)
            beliefs, rounds = side.split_horizontal(side.height - ROUNDS - 3)
        else:  # One panel has all the room, and the others have none.
            about, beliefs = side.split_horizontal(0 if self.shape() else side.height)
            rounds = Region()
        boxes = caption, score, maze, hand, q_values, beliefs, rounds, about
        for panel, box in zip(self.panels(), boxes, strict=True):
            panel.place(box)
        self.note_panel.place(None)  # A note takes the caption's place, so the board never moves.

    def shape(self) -> bool:
        """Whether there is a finished round to tell of."""
        return bool(self.duel.rounds) and not self.watched

    @property
    def animated(self) -> bool:
        """Not during the ladder's short training, which drawing frames would make twice as long."""
        return super().animated and not (self.duel.mark and not self.duel.run.episodes)

    def tick(self) -> None:
        if self.watched and self.frame.run.position.steps == self.watched.after.steps:
            self.watched, self.cursor = None, self._middle_of_route()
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
        show_rounds(self.rounds, duel, duel.rounds[:-1] if self.watched else duel.rounds)
        show_hand(self.hand, duel, self.in_hand)
        self.q_values.draw(replace(self.frame, cursor=None))  # Here esc does not put it away.
        show_beliefs(self.beliefs, duel.rounds[-1] if self.shape() else None)
        show_about(self.about, duel)
        fit_views(self.session, [self.maze_view], self.frame)
        if self.maze_view.is_ready_for(run):
            self.maze_view.paint(
                self._marked(self.maze_view.in_motion(run, self.frame)), self._view.about
            )

    def _seen(self) -> list[int]:
        """The moves shown so far, in each episode of the watched round that has begun."""
        assert self.watched
        moves, shown = self.watched.moves, self.frame.run.position.steps - self.watched.before.steps
        earlier = np.cumsum([0, *moves[:-1]]).tolist()
        return [min(n, shown - at) for n, at in zip(moves, earlier, strict=True) if shown > at]

    def _moves(self, moves: list[int]) -> Span:
        limit = self.duel.run.settings.max_steps
        remark = f" (the limit is {limit})" if limit in moves else ""
        return dim(f"Moves by episode: {', '.join(map(str, moves[-4:]))}{remark}.")

    def _story(self) -> list[Line]:
        duel = self.duel
        if self.watched:
            seen = self._seen() or [0]
            episode = bold(f"Episode {len(seen)} of {duel.episodes}. ")
            return [line(episode, self._moves(seen)), line(key_name("enter"), dim(" skips."))]
        if not duel.rounds:
            scoring = f"Its goal is {duel.way} moves off, and each extra move scores."
            aim = f"Get the learner {AGENT} lost. {scoring}"
            cursor = "cursor", f"bold {self.app.palette.ink_on('cursor')} on cursor"
            placing = f" to put a {self.in_hand} in its way."
            return [line(aim), line("Move the ", cursor, " and press ", key_name("space"), placing)]
        last = duel.rounds[-1]
        gain = bold(f"It wasted {counted(duel.wasted(last.moves), 'move')}. ", "good")
        onward = line("It keeps what it has learned. Place your next piece.")
        if self._is_over:
            onward = line("That was the last round. ", key_name("enter"), " shows the result.")
        elif duel.wasted(last.moves) < duel.way * duel.episodes:
            onward = line("It soon found a way round. Look for a cell that forces a long detour.")
        elif not knows_its_way(duel.run.learner):
            onward = line("It is no longer sure of its way. Place your next piece.")
        return [line(gain, self._moves(last.moves)), onward]

    def _marked(self, scene: Scene) -> Scene:
        duel, pieces = self.duel, tokens(self.duel.run.maze, self.duel.rounds)
        if self.watched:
            return replace(scene, markers=(*pieces, *scene.markers))
        if duel.rounds:
            broken = [duel.board.state(each.cell) for each in duel.rounds[-1].broken]
            given_up = Highlight(np.isin(scene.states, broken), "wrong", "given up")
            scene = replace(scene, highlights=(*scene.highlights, given_up))
        waiting = Marker("agent", duel.board.cell(duel.start))
        return replace(scene, markers=(*pieces, waiting, Marker("cursor", self.cursor)))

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
        self.session.put_cursor(None)  # The Q-values follow the agent.
        shown = self._show(played.before)
        self.session.travel([pacing(shown, played.after.steps, ROUND_SECONDS)], "")
        self.say(None)
        if self._is_over:
            self.progress.note_best(duel.key, duel.score)
            if duel.opponent and duel.is_won:
                self.progress.note_best(duel.opponent.key, duel.score)
            self.say(self.progress.trouble)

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
        self._begin(self.duel.again())

    def _begin(self, duel: Duel) -> None:
        self._set_up(duel)
        self._train()

    def action_debug(self) -> None:
        self.app.push_screen(self.app.debugger_for(copy(self.duel.run)))
