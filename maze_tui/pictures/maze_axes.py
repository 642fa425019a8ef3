"""A scene on matplotlib's axes, where a cell is one unit and its middle is at (col, row)."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Circle

from maze_tui.base.arrays import Flags, Floats, Records
from maze_tui.maze.grid import GOAL, OFFSETS, START, TRAP, WALL, cells_where
from maze_tui.views.palette import TINTS, Palette
from maze_tui.views.scene import Scene

# The smallest cells, in points, that still get each kind of detail.
SHAPES, SYMBOLS, NUMBER, NUMBER_AND_ARROW, FOUR_NUMBERS = 6, 3.5, 19, 32, 42
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_UP_ARROW = np.array([(0, -30), (24, 0), (8, -2), (8, 28), (-8, 28), (-8, -2), (-24, 0)]) / 100
_FLAG = np.array([(-20, 30), (-20, -30), (26, -13), (-12, 4), (-12, 30)]) / 100
_CROSS = np.array([(0, -6), (17, -23), (23, -17), (6, 0), (23, 17), (17, 23)]) / 100
_CROSS = np.vstack([_CROSS, -_CROSS])
_DOT = 0.045 * np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])


class MazeAxes:
    def __init__(self, axes: Axes, palette: Palette, cell_points: float) -> None:
        self.axes, self.palette, self.cell_points = axes, palette, cell_points
        self._inks = np.array([palette.hex(palette.ink_on(name)) for name in TINTS])
        self.artists: list[Artist] = []

    def show(self, scene: Scene) -> None:
        """In place of the scene before."""
        for artist in self.artists:
            artist.remove()
        self.artists = []
        if self.cell_points >= SHAPES:
            self._fill_with_shapes(scene)
        else:
            self._fill_with_pixels(scene)
        if self.cell_points >= SYMBOLS:
            numbered = self._numbers(scene)
            self._terrain(scene)
            self._arrows(scene, numbered)
        for marker in scene.markers:
            if marker.kind == "agent":
                # In a corner, where it hides no number or arrow.
                radius, offset = (
                    (0.11, (0.33, -0.33)) if self.cell_points >= NUMBER else (0.3, (0, 0))
                )
                x, y = np.add(marker.cell[::-1], offset).tolist()
                fill, edge = self.palette.hex("white"), self.palette.hex("black")
                disc = Circle((x, y), max(radius, 2 / self.cell_points), fc=fill, ec=edge)
                self.artists.append(self.axes.add_patch(disc))

    def _fill_with_shapes(self, scene: Scene) -> None:
        colours, corners = self.palette.rgb[scene.tints] / 255, 0.95 * _CORNERS
        parted = (scene.tints != scene.tints[..., :1]).any(axis=-1)
        self._stamp(corners, np.ones(parted.shape, bool), colours[:, :, 0])
        for action in range(1, scene.tints.shape[-1]):
            triangle = np.array([(0, 0), corners[action], corners[(action + 1) % 4]])
            self._stamp(triangle, parted, colours[:, :, action])

    def _fill_with_pixels(self, scene: Scene) -> None:
        rows, cols = scene.terrain.shape
        tints = scene.tints.max(axis=-1)
        if scene.has_four_values and self.cell_points >= 1.5:
            y, x = np.indices((7, 7)) - 3
            action = np.where(abs(y) > abs(x), np.where(y < 0, 0, 2), np.where(x > 0, 1, 3))
            tints = scene.tints[:, :, action].swapaxes(1, 2).reshape(7 * rows, 7 * cols)
        extent = -0.5, cols - 0.5, rows - 0.5, -0.5
        image = self.axes.imshow(self.palette.rgb[tints], extent=extent, interpolation="none")
        self.artists.append(image)
        # A goal of a pixel or two would never be found.
        if 0 < (goals := scene.terrain == GOAL).sum() <= 20:
            gold = np.full(goals.shape, self.palette.hex("goal"))
            self._stamp(_CORNERS * SHAPES / self.cell_points, goals, gold, clipped=False)

    def _stamp(self, shape: Floats, where: Flags, colours: Records, clipped: bool = True) -> None:
        polygons = np.argwhere(where)[:, None, ::-1] + shape
        stamps = PolyCollection(polygons, facecolors=colours[where], lw=0, clip_on=clipped)  # type: ignore[arg-type]
        self.artists.append(self.axes.add_collection(stamps, autolim=False))

    def _write(
        self, x: float, y: float, text: str, tint: int, size: float, bold: bool = False
    ) -> None:
        """`size` is a share of a cell."""
        label = self.axes.text(x, y, text, ha="center", va="center_baseline", parse_math=False)
        weight = "bold" if bold else "normal"
        label.set(color=self._inks[tint], size=min(15, size * self.cell_points), weight=weight)
        self.artists.append(label)

    def _numbers(self, scene: Scene) -> bool:
        """Says whether there was room for them."""
        has_arrows = scene.arrows is not None
        needed = (
            FOUR_NUMBERS if scene.has_four_values else NUMBER_AND_ARROW if has_arrows else NUMBER
        )
        if scene.scale is None or scene.values is None or self.cell_points < needed:
            return False
        values = scene.values.reshape(scene.tints.shape)
        for row, col, action in np.argwhere(np.isfinite(values)).tolist():
            label, tint = (
                scene.scale.label(values[row, col, action], 5),
                scene.tints[row, col, action],
            )
            if scene.has_four_values:
                down, right = OFFSETS[action]
                is_best = scene.arrows is not None and scene.arrows[row, col] == 1 << action
                self._write(col + 0.285 * right, row + 0.33 * down, label, tint, 0.108, is_best)
            else:
                self._write(col, row + 0.28 * has_arrows, label, tint, 0.21 if has_arrows else 0.28)
        return True

    def _terrain(self, scene: Scene) -> None:
        inks, tints = self._inks[scene.tints[..., 0]], scene.tints[..., 0]
        prizes = scene.prizes() if self.cell_points >= NUMBER_AND_ARROW else {}
        for kind, shape in ((GOAL, _FLAG), (TRAP, _CROSS)):
            self._stamp(0.7 * shape - (0, 0.12) if prizes else shape, scene.terrain == kind, inks)
        for (row, col), prize in prizes.items():
            self._write(col, row + 0.28, prize, tints[row, col], 0.21, bold=True)
        if self.cell_points >= 2 * SHAPES:
            starts = dict.fromkeys(cells_where(scene.terrain == START), "S")
            is_bare = scene.values is None and scene.arrows is None
            for (row, col), symbol in (starts | scene.symbols).items():
                if is_bare and scene.terrain[row, col] not in (GOAL, TRAP):
                    self._write(col, row, symbol, tints[row, col], 0.55, bold=True)
                else:
                    self._write(col - 0.33, row - 0.33, symbol, tints[row, col], 0.26, bold=True)

    def _arrows(self, scene: Scene, numbered: bool) -> None:
        """Two tied moves each get a smaller arrow, and more than two a dot."""
        if scene.arrows is None:
            return
        arrows = scene.arrows * ~np.isin(scene.terrain, (WALL, GOAL, TRAP))
        count, inks = np.bitwise_count(arrows), self._inks[scene.tints.max(axis=-1)]
        corrections = 0 * arrows if scene.corrections is None else scene.corrections
        size, centre = 1.0, np.zeros(2)
        if scene.has_four_values:
            size = 0.22 if numbered else 0.5
        elif numbered:
            size, centre = 0.75, np.array([0, -0.12])
        dots = np.where(scene.tints[..., 0] == 0, self.palette.hex("border"), inks)
        self._stamp(size * _DOT + centre, (count > 2) & (corrections == 0), dots)
        self._stamp(_DOT - (0.22, 0), (count > 2) & (corrections > 0), dots)
        arrow, better = size * _UP_ARROW, np.full(inks.shape, self.palette.hex("paper"))
        for action, (down, right) in enumerate(OFFSETS):
            taken, outward = arrows >> action & 1 > 0, 0.2 * size * np.array([right, down])
            self._stamp(arrow + centre, taken & (count == 1) & (corrections == 0), inks)
            self._stamp(
                0.6 * arrow + centre + outward, taken & (count == 2) & (corrections == 0), inks
            )
            self._stamp(0.7 * arrow - (0.22, 0), taken & (count <= 2) & (corrections > 0), inks)
            self._stamp(0.7 * arrow + (0.22, 0), corrections >> action & 1 > 0, better)
            arrow = arrow @ np.array([(0, 1), (-1, 0)])
