"""Placements for Guide levels: written as text, drawn at random, and found by hill climbing."""

import random
import re
from dataclasses import replace

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import finish
from maze_tui.game.guiding import guiding
from maze_tui.game.pieces import Piece, check_placement, pieces_for

_PIECES = {"*": Piece("crumb"), "W": Piece("wall"), "X": Piece("trap")}
_PIECES |= {arrow: Piece("signpost", action) for action, arrow in enumerate("^>v<")}
_PIECES |= {f"/{arrow}": Piece("stair", action) for action, arrow in enumerate("^>v<")}
_SIGNS = {piece: sign for sign, piece in _PIECES.items()}


def pieces(text):
    """From text such as `3,2> 5,4*`: the row, the column and the sign of each piece."""
    found = re.findall(r"(\d+),(\d+)(\S+)", text)
    return {(int(row), int(col)): _PIECES[sign] for row, col, sign in found}


def as_text(placement):
    return " ".join(f"{row},{col}{_SIGNS[each]}" for (row, col), each in sorted(placement.items()))


def figure_of(level, placement, **settings):
    """As the game would judge it, or with some of the learner's settings changed."""
    (stage,) = level.stages
    check_placement(level.maze, stage, placement)
    stage = replace(stage, settings=stage.settings.changed(settings))
    return finish(guiding(level.maze, stage, placement)).figure


def stars_of(level, placement, **settings):
    return level.stages[0].stars_for(figure_of(level, placement, **settings), len(placement))


class Search:
    def __init__(self, level, seed):
        self.level, (self.stage,) = level, level.stages
        self._random, self._figures = random.Random(seed), {}
        self._options = [
            (cell, piece)
            for kind in self.stage.pieces
            for cell in np.ndindex(level.maze.cells.shape)
            for piece in pieces_for(level.maze, cell, kind)
        ]

    def random_placement(self, count, kept=()):
        """A legal one of exactly `count` pieces, among them the cells and pieces in `kept`."""
        while True:
            placement = dict([*kept, *self._random.sample(self._options, count - len(kept))])
            if len(placement) == count and self.is_legal(placement):
                return placement

    def best(self, starts, steps):
        """Move one piece of the best placement so far at each step."""
        best = max(starts, key=self.merit)
        for _ in range(steps):
            kept = self._random.sample(sorted(best.items()), len(best) - 1)
            # A tie goes to the new one, so that the search can cross a plateau.
            best = max(self.random_placement(len(best), kept), best, key=self.merit)
        return best

    def figure(self, placement):
        text = as_text(placement)
        if text not in self._figures:
            self._figures[text] = figure_of(self.level, placement)
        return self._figures[text]

    def merit(self, placement):
        return self.stage.merit(self.figure(placement))

    def is_legal(self, placement):
        try:
            check_placement(self.level.maze, self.stage, placement)
        except InputError:
            return False
        return True
