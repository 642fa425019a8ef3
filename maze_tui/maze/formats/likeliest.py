"""The answer with which a question opens. It is only ever shown, and never applied unasked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from maze_tui.base.errors import InputError
from maze_tui.maze.formats import start_and_goal as ends
from maze_tui.maze.formats.coordinates import in_order
from maze_tui.maze.formats.legends import kind_described
from maze_tui.maze.formats.marks import on_grid, with_stated_cells
from maze_tui.maze.formats.overrides import ORDERS, Overrides
from maze_tui.maze.formats.reading import Reading
from maze_tui.maze.formats.symbol_grid import NUMBER, DoubtError
from maze_tui.maze.grid import FLOOR, KINDS, WALL, Maze

# In upper case, the likeliest first.
_STARTS = [*"SAP@IMR2🐭🐁", "GREEN", "BLUE", "4"]
_GOALS = [*"GEFB$3TXCZ*!9🧀🏁", "RED", "2"]
_FLOORS = [*". _0-O⬜·░", "LIGHT"]
_WALLS = [*"#█1%XW+|-=@⬛🧱▓■", "DARK"]
_TRAPS = [*"THLX^~!4"]


def likeliest_answer(reading: Reading) -> tuple[Overrides, bool]:
    """Also says whether it gives a maze that can be solved."""
    legend, opening = _first_legend(reading), []
    for each in (legend, *_inside_out(reading, legend)):
        told = replace(reading, given=reading.given._replace(legend=each))
        opening += [found for found in [_first_that_opens(told)] if found]
    if not opening:
        return reading.given._replace(legend=legend), False
    return max(opening, key=lambda found: _plausibility(found[1]))[0], True


def _first_legend(reading: Reading) -> dict[str, str]:
    legend = _by_usual_symbols(reading)
    with suppress(DoubtError):
        known = reading.legend_and_family[0]
        legend = known if "goal" in known.values() or "goal" not in legend.values() else legend
    return {symbol: legend[symbol] for symbol in legend if legend[symbol] in KINDS}


def _by_usual_symbols(reading: Reading) -> dict[str, str]:
    grid, counts = reading.grid, reading.grid.counts()
    legend = {s: kind for s in counts if (kind := kind_described(s))} | reading.told
    commonest = sorted(counts, key=counts.__getitem__, reverse=True)
    numbers = {symbol: float(symbol) for symbol in counts if NUMBER.fullmatch(symbol)}
    lone = sorted((symbol for symbol in counts if counts[symbol] == 1), key=grid.first)
    common = [symbol for symbol in commonest if symbol not in lone]

    def assign(kind: str, symbols: list[str]) -> None:
        free = [symbol for symbol in symbols if symbol not in legend]
        is_placed = kind in ("start", "goal") and kind in grid.stated.cells
        if free and not is_placed and kind not in legend.values():
            legend[free[0]] = kind

    def usual(wanted: list[str], symbols: list[str]) -> list[str]:
        return [symbol for each in wanted for symbol in symbols if symbol.upper() == each]

    if numbers and min(numbers.values()) < 0 < max(numbers.values()):  # Rewards, most likely.
        assign("floor", usual(_FLOORS, common) + common)
        assign("wall", usual(["1"], common))
        legend = {s: "goal" if n > 0 else "trap" for s, n in numbers.items()} | legend
    spots = lone + [symbol for symbol in common if counts[symbol] == 2 and len(symbol) > 2]
    assign("start", usual(["S"], commonest) + usual(_STARTS, spots))
    assign("goal", usual(["G"], commonest) + usual(_GOALS, lone))
    assign("wall", usual(["#"], commonest if {".", " "} & {*counts} else common))
    assign("floor", usual(_FLOORS, common[:2]) + common)
    assign("wall", [symbol for symbol in common if symbol.upper() not in "THL"])
    assign("goal", lone[::-1])
    assign("start", lone)
    others = dict.fromkeys(usual(_WALLS, commonest), "wall")
    others |= dict.fromkeys(usual(_TRAPS, commonest), "trap")
    return {symbol: legend.get(symbol) or others.get(symbol, "floor") for symbol in commonest}


def _inside_out(reading: Reading, legend: dict[str, str]) -> list[dict[str, str]]:
    """With floor and wall exchanged, unless their symbols leave no doubt."""
    floor, wall = (
        next((s for s in legend if legend[s] == kind and s not in reading.told), None)
        for kind in ("floor", "wall")
    )
    if not (floor and wall) or floor == "." or wall in "#█":
        return []
    is_outer_wall = ends.gaps_in_outer_wall(reading.grid.holds(wall)) is not None
    is_usual = wall.upper() in _WALLS and is_outer_wall
    return [] if is_usual else [legend | {floor: "wall", wall: "floor"}]


def _first_that_opens(reading: Reading) -> tuple[Overrides, Maze] | None:
    with suppress(InputError):
        for answer in _with_likely_ends(reading):
            with suppress(InputError):
                return answer, replace(reading, given=answer).maze()
    return None


def _with_likely_ends(reading: Reading) -> Iterator[Overrides]:
    """As the file has them, in the other order, counted from 1, and as if it had none."""
    given, grid, stated = reading.given, reading.grid, reading.grid.stated
    yield given
    orders = [given.pairs] if given.pairs else sorted(ORDERS, key=stated.order.__ne__)
    orders = orders if stated.cells else []
    yield from (given._replace(pairs=order) for order in orders)
    has_zero = any(0 in cell for cells in stated.cells.values() for cell in cells)
    for cells in (in_order(stated, order).cells for order in orders if not has_zero):
        start, goal = (
            on_grid((cells[kind][0][0] - 1, cells[kind][0][1] - 1), grid) if kind in cells else None
            for kind in ("start", "goal")
        )
        yield given._replace(start=given.start or start, goal=given.goal or goal)
    draft = reading.draft()
    with suppress(DoubtError):
        draft = with_stated_cells(draft, grid, given.pairs)
    floor, corner = draft.kinds != WALL, on_grid((-1, -1), grid)
    if draft.starts and not draft.goals:
        yield given._replace(goal=draft.starts[-1] if len(draft.starts) > 1 else corner)
    if draft.starts and draft.goals:
        return
    if marked := draft.starts or draft.goals:
        other = ends.farthest(ends.distances(floor, marked[0]))
        yield given._replace(goal=other) if draft.starts else given._replace(start=other)
    else:
        start, goal, _ = ends.default_ends(draft.kinds == FLOOR, grid.has_thin_walls)
        yield given._replace(start=start, goal=goal)


def _plausibility(maze: Maze) -> tuple[bool, bool]:
    walls = maze.kinds == WALL
    joined = ends.distances(~walls, maze.goals[0]) >= 0
    return not ends.looks_inside_out(walls, False), bool(2 * joined.sum() > (~walls).sum())
