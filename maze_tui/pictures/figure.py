"""A scene as a whole figure, with its title, its colour bar and its key."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from maze_tui.base.text import brief, printable
from maze_tui.maze.grid import GOAL, TRAP, WALL
from maze_tui.pictures.maze_axes import MazeAxes
from maze_tui.views.palette import LEVELS, Palette
from maze_tui.views.scale import Scale
from maze_tui.views.scene import UNSEEN, Scene

# In inches.
WIDEST_MAZE, TALLEST_MAZE, LARGEST_CELL, NARROWEST_FIGURE = 9.0, 6.0, 1.3, 6.4
LEFT, RIGHT, TOP, BOTTOM = 0.5, 0.25, 1.05, 0.5
BAR_ROOM, SHORTEST_MAZE = 0.85, 1.2
_KEY = {
    GOAL: ("goal", "goal"),
    TRAP: ("trap", "trap"),
    WALL: ("wall", "wall"),
    UNSEEN: ("fog", "unseen"),
}


class SceneFigure:
    """Laid out by hand, which is several times quicker than matplotlib's own layouts."""

    def __init__(self, scene: Scene, title: str, palette: Palette, below: float = 0) -> None:
        """`below` is inches to leave free at the bottom."""
        self.palette, (rows, cols) = palette, scene.terrain.shape
        cell = min(LARGEST_CELL, WIDEST_MAZE / cols, TALLEST_MAZE / rows)
        across, down = cols * cell, max(SHORTEST_MAZE, rows * cell)
        beside = RIGHT + (BAR_ROOM if scene.scale else 0)
        below += 0.25 if any(scene.maze.rules.wind) else 0
        self.size = max(NARROWEST_FIGURE, LEFT + across + beside), TOP + down + BOTTOM + below
        self.figure = Figure(
            self.size, dpi=200, facecolor=palette.hex("paper" if palette.dark else "white")
        )
        left, bottom = LEFT + (self.size[0] - LEFT - across - beside) / 2, BOTTOM + below
        axes = self.add_axes(left, bottom, across, down)
        self.maze = MazeAxes(axes, palette, 72 * cell)
        self.maze.show(scene)
        self._number_the_cells(axes, scene)
        if scene.scale:
            self._colour_bar(self.add_axes(left + across + 0.15, bottom, 0.16, down), scene.scale)
        self._key(
            scene, (bottom - 0.27 - (0.25 if any(scene.maze.rules.wind) else 0)) / self.size[1]
        )
        x, inch = LEFT / self.size[0], 1 / self.size[1]
        heading = self.figure.text(x, 1 - 0.38 * inch, printable(title), parse_math=False)
        heading.set(
            size=min(14, 105 * (self.size[0] - LEFT) / max(1, len(title))),
            weight="bold",
            color=palette.hex("text"),
        )
        self.subtitle = self.figure.text(x, 1 - 0.64 * inch, "", parse_math=False)
        self.subtitle.set(color=palette.hex("dim"))

    def describe(self, subtitle: str) -> None:
        size = min(10, 128 * (self.size[0] - LEFT) / max(1, len(subtitle)))
        self.subtitle.set(text=printable(subtitle), size=size)

    def add_axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        across, down = self.size
        axes = self.figure.add_axes((left / across, bottom / down, width / across, height / down))
        axes.set_facecolor("none")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, labelsize=9, labelcolor=self.palette.hex("dim"))
        return axes

    def _number_the_cells(self, axes: Axes, scene: Scene) -> None:
        (rows, cols), stride = scene.terrain.shape, scene.window.stride
        axes.set(xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5), aspect="equal")
        axes.xaxis.tick_top()
        for axis, count in ((axes.xaxis, cols), (axes.yaxis, rows)):
            most = max(1, min(12, int(count * self.maze.cell_points / 28)))
            axis.set_major_locator(
                MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            )
            axis.set_major_formatter(FuncFormatter(lambda place, _: f"{place * stride:.0f}"))
        if self.maze.cell_points >= 14:
            for col, lift in enumerate(scene.maze.rules.wind):
                if lift:
                    mark = f"{'↑' if lift > 0 else '↓'}{abs(lift)}"
                    axes.text(
                        col,
                        rows - 0.45,
                        mark,
                        ha="center",
                        va="top",
                        color=self.palette.hex("accent"),
                    )

    def _colour_bar(self, axes: Axes, scale: Scale) -> None:
        shades = self.palette.rgb[scale.tints((np.arange(LEVELS) + 0.5) / LEVELS)]
        axes.imshow(
            shades[:, None],
            extent=(0, 1, 0, 1),
            origin="lower",
            aspect="auto",
            interpolation="none",
        )
        # The ramp is not linear, so round values are placed where they fall, if there is room.
        ticks = {0.5: scale.label(scale.low, 8)}
        if scale.low < scale.high:
            ticks = {0.0: scale.label(scale.low, 8), 1.0: scale.label(scale.high, 8)}
            gap = 0.22 / (axes.get_position().height * self.size[1])
            for value in sorted(
                MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(scale.low, scale.high), key=abs
            ):
                share = float(scale.shares(np.array(value)))
                if all(abs(share - other) > gap for other in ticks):
                    ticks[share] = brief(round(value, 12))
        axes.set(xticks=[], yticks=list(ticks), yticklabels=list(ticks.values()))
        axes.yaxis.tick_right()
        axes.set_xlabel("√ scale", size=7, color=self.palette.hex("dim"), loc="left")
        axes.set_title(scale.name, size=9, color=self.palette.hex("text"), loc="left", y=1, pad=9)

    def _key(self, scene: Scene, height: float) -> None:
        entries = [entry for kind, entry in _KEY.items() if (scene.terrain == kind).any()]
        entries += [(each.tint, each.label) for each in scene.highlights if each.where.any()]
        if scene.values is not None and (scene.tints[..., 0] == 0).any():
            entries.append(("floor", "none yet"))
        handles: list[Artist] = [
            Patch(color=self.palette.hex(colour), label=label) for colour, label in entries
        ]
        if any(marker.kind == "agent" for marker in scene.markers):
            handles.append(
                Line2D([], [], ls="", marker="o", mfc="white", mec="black", ms=8, label="agent")
            )
        self.figure.legend(
            handles=handles,
            loc="center",
            bbox_to_anchor=(0.5, height),
            ncols=len(handles),
            frameon=False,
            fontsize=9,
            handlelength=0.9,
            handleheight=0.9,
            labelcolor=self.palette.hex("text"),
        )
