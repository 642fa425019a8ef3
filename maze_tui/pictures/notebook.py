"""A maze, a run, a solution or a comparison as the PNG that a notebook shows."""

import io

from maze_tui.base.figures import write_figure
from maze_tui.base.jobs import finish
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.maze.solver import Solution
from maze_tui.pictures.drawing import figure_of
from maze_tui.study.plot import figure_of_chart
from maze_tui.study.results import Comparison
from maze_tui.views.palette import palette_for

DPI = 90


def png_of(what: Maze | Run | Solution | Comparison) -> bytes:
    if isinstance(what, Comparison):
        figure = figure_of_chart(what.chart())
    else:
        figure = finish(figure_of(what, "policy", palette_for(dark=False)))
    figure.set_dpi(DPI)
    write_figure(figure, file := io.BytesIO(), "png")
    return file.getvalue()
