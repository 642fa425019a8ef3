"""A run's learning as a GIF: one view of the maze, over a chart that grows with it."""

from copy import copy
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.figures import PICTURE, SIGNATURE, default_style
from maze_tui.base.files import atomic_write
from maze_tui.base.jobs import Job, part_of
from maze_tui.history.run import Run
from maze_tui.pictures.figure import LEFT, RIGHT, SceneFigure
from maze_tui.pictures.stills import progress_of, solving_for, title_of
from maze_tui.views.catalogue import View
from maze_tui.views.curves import CHANGE, REWARD, Curves, Plot, floor_for
from maze_tui.views.palette import Palette
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window

FRAMES, FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 50, 140, 2500
DPI, CHART_INCHES = 100, 1.5
# A larger maze is shown as an overview.
MOST_CELLS_ACROSS = 300


def writing_gif(run: Run, view: View, palette: Palette, path: Path) -> Job[None]:
    if not run.steps:
        raise InputError("a GIF shows learning, and this run has taken no step")
    stages = yield from part_of(_collecting(copy(run), view), 0, 2)
    # One scale serves all the frames, so that a colour means the same throughout.
    scales = [scene.scale for scene, _, _ in stages if scene.scale]
    scale = None
    if scales:
        scale = scales[0]._replace(low=min(s.low for s in scales), high=max(s.high for s in scales))
    plot = REWARD if run.settings.kind.has_agent else CHANGE
    x, y = Curves.of(run).line(plot)
    with default_style():
        drawn = SceneFigure(
            replace(stages[-1][0], scale=scale), title_of(run, view), palette, CHART_INCHES
        )
        drawn.figure.set_dpi(DPI)
        (line,) = _chart(drawn, plot, x, y).plot([], [], color=palette.hex("accent"), lw=1.8)
        canvas, images = FigureCanvasAgg(drawn.figure), []
        for artist in drawn.maze.artists:
            artist.set_visible(False)
        canvas.draw()  # type: ignore[no-untyped-call]
        unchanging = canvas.copy_from_bbox(drawn.figure.bbox)  # type: ignore[no-untyped-call]
    for index, (scene, progress, episodes) in enumerate(stages):
        with default_style():
            drawn.maze.show(replace(scene, scale=scale))
            drawn.describe(progress)
            line.set_data(x[x <= episodes], y[x <= episodes])
            canvas.restore_region(unchanging)  # type: ignore[no-untyped-call]
            for artist in (*drawn.maze.artists, drawn.subtitle, line):
                drawn.figure.draw_artist(artist)
        images.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))  # type: ignore[no-untyped-call]
        yield (1 + index / len(stages)) / 2
    durations = [*[FRAME_MILLISECONDS] * (len(images) - 1), LAST_FRAME_MILLISECONDS]
    save_gif(images, durations, path)


def _collecting(run: Run, view: View) -> Job[list[tuple[Scene, str, int]]]:
    """Scenes from the first step to the last. Most are early, which is when most changes."""
    maze = run.maze
    window = Window(maze.rows, maze.cols, ceil(max(maze.cells.shape) / MOST_CELLS_ACROSS))
    solution = yield from solving_for(run, view)
    # Dynamic programming is shown after whole sweeps.
    unit = 1 if run.settings.kind.has_agent or not run.episodes else int(maze.standable.sum())
    shares, stages = np.linspace(0, 1, FRAMES) ** 3, []
    steps = np.unique(np.minimum(run.steps, unit * np.rint(run.steps / unit * shares)))
    for index, step in enumerate(steps.tolist()):
        yield from part_of(run.navigator.seeking(int(step)), index, len(steps))
        bare = Scene.of(run.maze, window.over(maze, None))
        stages.append(
            (view.scene(RunReader(run, solution=solution), bare), progress_of(run), run.episodes)
        )
    return stages


def _chart(drawn: SceneFigure, plot: Plot, x: Ints, y: Floats) -> Axes:
    palette = drawn.palette
    axes = drawn.add_axes(LEFT + 0.2, 0.45, drawn.size[0] - LEFT - RIGHT - 0.3, CHART_INCHES - 0.7)
    axes.set_title(plot.title, size=9, color=palette.hex("text"), loc="left", y=1)
    axes.set_xlabel(
        "Sweep" if plot is CHANGE else "Episode", size=9, color=palette.hex("dim"), labelpad=1
    )
    axes.grid(axis="y", color=palette.hex("border"), lw=0.5)
    low, high = (floor_for(y), float(y.max())) if len(y) else (0, 1)
    margin = 0.08 * (high - low) or 1
    axes.set(xlim=(0, max([1, *x[-1:]])), ylim=(low - margin, high + margin))
    return axes


def save_gif(images: list[Image.Image], milliseconds: list[int], path: Path) -> None:
    """The frames share one table of colours, so that each need hold only what has changed."""
    samples = images[:: max(1, len(images) // 4)] + images[-1:]
    sheet = Image.fromarray(np.vstack([np.asarray(each)[::2, ::2] for each in samples]))
    colours = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=colours, dither=Image.Dither.NONE) for each in images)
    with atomic_write(path, PICTURE, binary=True) as file:
        options = {"duration": milliseconds, "loop": 0, "comment": SIGNATURE, "optimize": False}
        first.save(file, "gif", save_all=True, append_images=rest, **options)
