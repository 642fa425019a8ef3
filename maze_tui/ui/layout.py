"""Where the maze and the panels go. The maze's shape decides, and the panels take what is left."""

from typing import NamedTuple

from textual.geometry import Region

from maze_tui.maze.grid import Maze
from maze_tui.ui.widgets.cell_size import NARROW, CellSize, largest_fit, overview_of

NARROWEST_MAZE, NARROWEST_SIDE, WIDEST_SIDE = 42, 38, 76
SHORTEST_CHART, NARROWEST_CHART = 6, 18
# Lines of content.
Q_LINES, DECISION_LINES, INSIDE_LINES = 5, 3, 11
NOWHERE = Region()
# From this width on, a caption fits in one line.
WIDE = 140


class Wants(NamedTuple):
    # The fewest lines that the update needs, and the most that it can fill.
    update: tuple[int, int]
    # The fewest lines of the caption, at the full width and in the side column.
    caption: tuple[int, int]
    inside: bool
    one_chart: bool = False

    def charts(self, region: Region) -> tuple[Region, Region]:
        return (region, NOWHERE) if self.one_chart else two_charts(region)


class RunLayout(NamedTuple):
    maze: Region
    caption: Region = NOWHERE
    q: Region = NOWHERE
    decision: Region = NOWHERE
    update: Region = NOWHERE
    charts: tuple[Region, Region] = (NOWHERE, NOWHERE)
    # Whether the panels have room for whole borders.
    boxed: bool = False


def maze_alone(body: Region, caption_lines: int, maze: Maze, keep_caption: bool) -> RunLayout:
    """The caption also stays if it costs the maze nothing."""
    caption, rest = _cut_top(body, caption_lines)
    if keep_caption or _fit(maze, rest) == _fit(maze, body):
        return RunLayout(rest, caption)
    return RunLayout(body)


def run_layout(maze: Maze, body: Region, wants: Wants) -> RunLayout:
    if body.width < NARROWEST_SIDE + 22:
        return maze_alone(body, wants.caption[0], maze, keep_caption=True)
    beside, above = _maze_beside_panels(maze, body, wants), _maze_above_panels(maze, body, wants)
    return above if above and _area(maze, above.maze) > 1.15 * _area(maze, beside.maze) else beside


def _maze_beside_panels(maze: Maze, body: Region, wants: Wants) -> RunLayout:
    lines = wants.caption[0] if wants.inside else max(wants.caption[0], 1 + (body.width < WIDE))
    caption, rest = _cut_top(body, lines)
    maze_box, side = beside_a_column(maze, rest)
    if _is_smaller(_fit(maze, maze_box), _fit(maze, beside_a_column(maze, body)[0])):
        maze_box, side = beside_a_column(maze, body)
        caption, side = _cut_top(side, wants.caption[1])
    spare = maze_box.height - _needs(maze, maze_box)[1]
    below = NOWHERE
    if spare >= SHORTEST_CHART + 2:
        maze_box, below = _cut_top(maze_box, maze_box.height - spare)
    boxed = side.height >= (32 if not below else 26)
    edges = 1 + boxed
    q, side = _cut_top(side, Q_LINES + edges)
    fewest, most = (lines + edges for lines in wants.update)
    # The line of chances gives way to the chart.
    is_tight = not below and side.height < DECISION_LINES + edges + fewest + SHORTEST_CHART - 1
    decision, side = _cut_top(side, DECISION_LINES + edges - is_tight)
    if wants.inside:
        left_over = side.height - max(most, INSIDE_LINES + edges)
    elif below:
        left_over = side.height - max(fewest, min(most, side.height - 2 * SHORTEST_CHART))
    else:
        left_over = min(side.height - fewest, max(side.height // 2, side.height - most, 6))
    if (left_over < SHORTEST_CHART + 2 and (below or wants.inside)) or (below and wants.one_chart):
        left_over = 0
    update, last = _cut_top(side, side.height - max(0, left_over))
    charts = (below, last) if below and last else wants.charts(below or last)
    return RunLayout(maze_box, caption, q, decision, update, charts, boxed)


def _maze_above_panels(maze: Maze, body: Region, wants: Wants) -> RunLayout | None:
    caption, rest = _cut_top(body, wants.caption[0])
    fewest = max(INSIDE_LINES + 1 if wants.inside else 7, round(0.4 * body.height) - 2)
    if rest.height - fewest < 3 or not _fit(
        maze, tallest := _cut_top(rest, rest.height - fewest)[0]
    ):
        return None
    maze_box, panels = _cut_top(rest, _needs(maze, tallest)[1])
    boxed = panels.height >= 14
    edges = 1 + boxed
    if panels.height < Q_LINES + DECISION_LINES + 2:
        q, middle = panels.split_vertical(max(22, panels.width // 4))
        middle, chart = middle.split_vertical(max(37, middle.width // 2))
        decision, update = _cut_top(middle, DECISION_LINES)
        return RunLayout(maze_box, caption, q, decision, update, wants.charts(chart))
    if panels.width >= 120 and panels.height >= 17 and not wants.inside:
        top, charts = _cut_top(panels, max(9, min(wants.update[1] + 2, panels.height - 12)))
        q, rest = top.split_vertical(top.width // 3)
        decision, update = rest.split_vertical(rest.width * 2 // 5 + 2)
        return RunLayout(maze_box, caption, q, decision, update, wants.charts(charts), boxed)
    left, right = panels.split_vertical(panels.width // (3 if panels.width >= 120 else 2))
    q, decision = _cut_top(left, Q_LINES + edges)
    if wants.inside:
        update, charts = right, NOWHERE
    elif panels.width >= 120:
        update, charts = right.split_vertical(right.width // 2)
    else:
        update, charts = _cut_top(right, max(wants.update[0] + edges, right.height // 3))
    return RunLayout(maze_box, caption, q, decision, update, wants.charts(charts), boxed)


def beside_a_column(maze: Maze, body: Region) -> tuple[Region, Region]:
    """The maze with cells as large as a column of panels allows, and that column."""
    widest = body.width - max(NARROWEST_SIDE, min(50, body.width * 2 // 5))
    needed = _needs(maze, body.split_vertical(widest)[0])[0]
    width = min(widest, max(NARROWEST_MAZE, needed, body.width - WIDEST_SIDE))
    return body.split_vertical(width)


def two_charts(region: Region) -> tuple[Region, Region]:
    """One above the other, side by side, or if there is no room the first alone."""
    if region.height >= 2 * (SHORTEST_CHART + 2) and region.width < 4 * region.height:
        return _cut_top(region, region.height // 2)
    if region.width >= 2 * NARROWEST_CHART + 2:
        return region.split_vertical(max(21, region.width // 2))
    return region, NOWHERE


def race_layout(maze: Maze, body: Region) -> tuple[Region, Region, Region]:
    """Two copies of a maze, one above the other if that gives larger cells, and what is left."""
    beside = two_mazes(maze, body)
    column = body.split_vertical(max(0, body.width - max(30, body.width // 3)))[0]
    upper = _cut_top(column, body.height // 2)[0]
    if _area(maze, upper) <= _area(maze, beside[0]):
        return beside
    column, rest = body.split_vertical(_needs(maze, upper)[0])
    return *_cut_top(column, body.height // 2), rest


def two_mazes(maze: Maze, body: Region, overview: bool = True) -> tuple[Region, Region, Region]:
    """Side by side, and what is left. Arrows matter more than the size of the rest."""
    half = body.split_vertical(body.width // 2)[0]
    for below in (max(9, body.height // 3), SHORTEST_CHART):
        if _fit(maze, box := _cut_top(half, body.height - below)[0]):
            break
    else:
        width, height = (side + 2 for side in NARROW.of_maze(maze))
        if overview and height <= body.height and body.width - 2 * width >= 2 * NARROWEST_CHART:
            mazes, rest = body.split_vertical(2 * width)
            return *mazes.split_vertical(width), rest
        box = _cut_top(half, body.height - max(9, body.height // 3))[0]
    height = _needs(maze, box)[1]
    if overview and not _fit(maze, box) and NARROW.of_maze(maze)[1] + 2 > box.height:
        height = overview_of(maze, box.width - 2, box.height - 2).of_maze(maze)[1] + 2
    top, rest = _cut_top(body, height)
    return *top.split_vertical(half.width), rest


def _fit(maze: Maze, box: Region) -> CellSize | None:
    return largest_fit(maze, box.width - 2, box.height - 2)


def _area(maze: Maze, box: Region) -> float:
    return size.area if (size := _fit(maze, box)) else 0


def _is_smaller(size: CellSize | None, other: CellSize | None) -> bool:
    return other is not None and (size is None or size.area < other.area)


def _needs(maze: Maze, box: Region) -> tuple[int, int]:
    """The width and height that the maze fills of a box, with its border."""
    width, height = (_fit(maze, box) or CellSize(2, 1)).of_maze(maze)
    return min(box.width, width + 2), min(box.height, height + 2)


def _cut_top(region: Region, lines: int) -> tuple[Region, Region]:
    return region.split_horizontal(max(0, min(region.height, lines)))
