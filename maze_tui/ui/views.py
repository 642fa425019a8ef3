"""The ways of colouring the maze. To add one, write a function and add it to VIEWS."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.text import squeezed
from maze_tui.engine.greedy import greedy_route
from maze_tui.engine.learner import Learner
from maze_tui.kit import map_model
from maze_tui.maze.grid import GOAL
from maze_tui.study.judge import wrongness
from maze_tui.ui import look as looks
from maze_tui.ui.lines import Line, dim
from maze_tui.ui.look import ARROWS, LEVELS
from maze_tui.ui.moment import Moment
from maze_tui.ui.widgets.canvas import Canvas

_ARROWS = np.array(list(ARROWS), object)
_DIGITS = np.array(["", *map(str, range(1, LEVELS + 1))], object)


def _values(moment: Moment, canvas: Canvas) -> tuple[Floats, Floats]:
    return moment.values(canvas.states, with_h=not canvas.viewport.zoom.overview)


def _arrows(canvas: Canvas, scores: Floats) -> None:
    """A dot where all four actions tie."""
    decided = scores.max(axis=-1) > scores.min(axis=-1)
    canvas.glyphs[canvas.open] = np.where(decided, _ARROWS[scores.argmax(axis=-1)], "∙")[
        canvas.open
    ]
    canvas.inks[~decided] = "border"


def _heat(
    canvas: Canvas, values: Floats, name: str, ramp: str = "good", digits: bool = False
) -> Line:
    """Tint the cells and return the legend."""
    levels: Ints = canvas.heat(values, ramp)
    if canvas.has_captions:
        shown = canvas.open & (values != 0)
        canvas.captions[shown] = [squeezed(value) for value in values[shown].tolist()]
    low, high = (float(end(values[canvas.open], initial=0)) for end in (np.min, np.max))
    if not canvas.look.tinted:
        if digits:
            canvas.glyphs += _DIGITS[levels]
            return [dim(f"1-{LEVELS}: {name} to {squeezed(high)}")]
        return [(f"{name}>0", "bold good")] + [(f" {name}<0", "bad")] * (low < 0)
    swatches = [f"bad{n}" for n in (7, 3)] * (low < 0) + [f"{ramp}{n}" for n in (2, 5, 7)] * (
        high > 0
    )
    if not swatches:
        return [dim(f"{'best ' * (name == 'Q')}{name} all 0")]
    return [
        dim(f"{name} {squeezed(low)}"),
        *((" ", f"text on {s}") for s in swatches),
        dim(squeezed(high)),
    ]


def policy(moment: Moment, canvas: Canvas) -> Line:
    q, h = _values(moment, canvas)
    _arrows(canvas, q + h)
    return _heat(canvas, q.max(axis=-1), "Q")


def four_values(moment: Moment, canvas: Canvas) -> Line:
    legend = policy(moment, canvas)
    if canvas.viewport.zoom.width >= 11:
        q, _ = _values(moment, canvas)
        for spot in map(tuple, np.argwhere(canvas.open)):
            canvas.captions[spot] = tuple(map(squeezed, q[spot].tolist()))
    return legend


def traces(moment: Moment, canvas: Canvas) -> Line:
    e = moment.traces(canvas.states)
    traced = e.max(axis=-1) > 0
    canvas.glyphs[traced] = _ARROWS[e.argmax(axis=-1)][traced]
    if not moment.run.learner.has_traces:
        return [dim(f"{moment.run.settings.method.title} keeps no traces")]
    return _heat(canvas, e.max(axis=-1), "e", "violet", digits=True)


def visits(moment: Moment, canvas: Canvas) -> Line:
    counts = moment.run.learner.visits[canvas.states].astype(float)
    return _heat(canvas, counts, "visits", "violet", digits=True)


def heuristic(moment: Moment, canvas: Canvas) -> Line:
    if not moment.run.learner.has_h:
        return [dim(f"{moment.run.settings.method.title} has no H")]
    _, h = _values(moment, canvas)
    _arrows(canvas, h)
    return _heat(canvas, h.max(axis=-1), "H")


def greedy_path(moment: Moment, canvas: Canvas) -> Line:
    learner, maze = moment.run.learner, moment.run.maze
    states, actions, end = greedy_route(learner, learner.position.start)
    rows, cols = np.array(divmod(states, maze.cols)) // canvas.viewport.zoom.stride
    rows, cols = rows - canvas.viewport.top, cols - canvas.viewport.left
    seen = (rows >= 0) & (rows < canvas.viewport.rows) & (cols >= 0) & (cols < canvas.viewport.cols)
    arrives = maze.kinds.flat[end] == GOAL
    canvas.glyphs[rows[seen], cols[seen]] = _ARROWS[actions[seen]]
    canvas.tints[rows[seen], cols[seen]] = "good7" if arrives else "bad7"
    if arrives:
        return [(f"{len(states):,} moves", "good")]
    return [("loops" if maze.standable.flat[end] else "hits a trap", "bad")]


def discovered(moment: Moment, canvas: Canvas) -> Line:
    learner = moment.run.learner
    if learner.learned_map is None:
        return [dim(f"{learner.settings.method.title} draws no map")]
    beliefs = learner.learned_map.beliefs[canvas.states]
    _arrows(canvas, _values(moment, canvas)[1])
    unseen = (beliefs == map_model.UNSEEN) & (learner.visits[canvas.states] == 0)
    canvas.tints[unseen], canvas.inks[unseen] = "fog", "dim"
    canvas.glyphs[unseen & (not canvas.look.tinted)] = "?"
    blocked = beliefs == map_model.BLOCKED
    trapped = np.isin(
        beliefs, (map_model.CROSSABLE_TRAP, map_model.DEADLY_TRAP, map_model.RESTART_TRAP)
    )
    canvas.tints[blocked], canvas.glyphs[blocked] = "wall", ""
    for here, tint, glyph in (
        (trapped, "trap", looks.TRAP),
        (canvas.kinds == GOAL, "goal", looks.GOAL),
    ):
        canvas.tints[here], canvas.glyphs[here] = tint, glyph
    return [("  " if canvas.look.tinted else "?", "dim on fog"), dim(" unseen")]


def wrong_arrows(moment: Moment, canvas: Canvas) -> Line:
    q, h = _values(moment, canvas)
    _arrows(canvas, q + h)
    if not moment.solution:
        return [dim("no exact answer yet")]
    judged = moment.run.learner.world.to_goal[canvas.states] > 0
    wrong = judged & (wrongness(moment.run.learner, moment.solution, canvas.states) > 0)
    canvas.tints[judged], canvas.tints[wrong] = "good1", "bad6"
    canvas.glyphs[wrong] += _ARROWS[moment.solution.policy.ravel()[canvas.states]][wrong]
    canvas.inks[wrong] = "text" if canvas.look.tinted else "bad"
    return [("◂▾", "text on bad6"), dim(" wrong: takes ◂, should take ▾")]


def q_error(moment: Moment, canvas: Canvas) -> Line:
    if not moment.solution:
        return [dim("no exact answer yet")]
    error = np.nan_to_num(
        _values(moment, canvas)[0] - moment.solution.q.reshape(-1, 4)[canvas.states]
    )
    return _heat(canvas, np.abs(error).mean(axis=-1), "error", "violet", digits=True)


class View(NamedTuple):
    name: str
    about: str
    draw: Callable[[Moment, Canvas], Line]
    # `v` passes over a view that no learner on screen has anything for.
    suits: Callable[[Learner], bool] = lambda _: True


VIEWS = (
    View("policy", "each cell's best Q as colour, and its greedy action as an arrow", policy),
    View("Q-values", "all four values in each cell", four_values),
    View(
        "traces",
        "the eligibility e that earlier moves still have",
        traces,
        lambda learner: learner.has_traces,
    ),
    View("visits", "how often each cell was left", visits),
    View(
        "H",
        "the heuristic's largest value and favourite action",
        heuristic,
        lambda learner: learner.has_h,
    ),
    View("greedy path", "where the policy leads from this episode's start", greedy_path),
    View(
        "discovered",
        "the map that the agent has drawn",
        discovered,
        lambda learner: learner.learned_map is not None,
    ),
    View("wrong arrows", "cells whose greedy action is not a best one", wrong_arrows),
    View("Q error", "the mean distance of Q from the exact values", q_error),
)


def draw_view(view: View, moment: Moment, canvas: Canvas) -> Line:
    """The view, with the maze and the agent on top. Returns the legend."""
    legend = view.draw(moment, canvas)
    if not (view.draw is discovered and moment.run.learner.learned_map):
        canvas.terrain()
    for cell, share in moment.lit_cells().items():
        faded = share < 1 and canvas.look.tinted
        canvas.mark(cell, f"violet{round(2 + share**0.5 * (LEVELS - 3))}" if faded else "lit")
    heading = moment.heading
    canvas.mark(moment.agent, "agent", looks.AGENT + ("" if heading is None else ARROWS[heading]))
    return legend
