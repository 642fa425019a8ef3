"""A picture of a maze, drawn in blocks or in thin lines, at any scale."""

import io
import warnings

import numpy as np
from PIL import Image

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.maze.formats.start_and_goal import ring_of
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.formats.thin_walls import with_walls_as_cells
from maze_tui.maze.grid import check_size

MOST_PIXELS = 40_000_000
# A pixel is one of the two main colours, or a mark in green or blue, or one in red.
SYMBOLS = ("light", "dark", "green", "red")
LIGHT, DARK, GREEN, RED = range(4)
MEANINGS = dict(zip(SYMBOLS, ("floor", "wall", "start", "goal"), strict=True))
_CURE = "Crop it to the maze alone, drawn upright in two flat colours."


def grid_of_image(data: bytes) -> SymbolGrid:
    pixels, purity = _sorted_by_colour(_decoded(data))
    pixels, is_light_on_dark = _cropped(pixels)
    walls = pixels == (LIGHT if is_light_on_dark else DARK)
    down, across = _shortest_runs(walls.T), _shortest_runs(walls)
    # Where no floor is one cell long in one direction, the other shows the size of a cell.
    if abs(down[0] - across[0]) < 1 and max(down[1], across[1]) > 1.8 * min(down[1], across[1]):
        down = across = min(down, across, key=lambda runs: runs[1])
    tops, thin_rows = _boundaries(walls.T, *down)
    lefts, thin_columns = _boundaries(walls, *across)
    is_thin = thin_rows and thin_columns
    check_size(len(tops), len(lefts))
    shares = _shares(walls, tops, lefts)
    is_blurred = np.abs(shares - 0.5) < 0.2
    codes = (shares > 0.5).astype(np.int32)
    if is_thin:
        is_blurred[::2, ::2], codes[::2, ::2] = False, DARK
    is_tiny = max(walls.shape[0] / len(tops), walls.shape[1] / len(lefts)) < 2
    is_filled = is_thin and codes[1::2, 1::2].mean() > 0.2
    # Text and icons fit only a grid of single pixels, and leave it with no frame.
    is_sparse = codes.mean() < (0.25 if is_tiny and codes.size > 10_000 else 0.02)
    if is_blurred.mean() > 0.02 or is_filled or (is_tiny and purity < 0.98) or is_sparse:
        raise FileError(f"its shapes do not lie on a grid, so it may be a screenshot. {_CURE}")
    for mark in (GREEN, RED):
        _place_mark(codes, pixels == mark, tops, lefts, mark)
    grid = SymbolGrid.of_array(codes, SYMBOLS, "as a picture")
    grid.meanings = MEANINGS
    if is_light_on_dark:
        grid.symbols[:2] = "dark", "light"
        grid.meanings = MEANINGS | {"dark": "floor", "light": "wall"}
    return with_walls_as_cells(grid) if is_thin else grid


def _decoded(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "BMP", "GIF"])
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        image = image if image.mode in ("L", "P") else image.convert("RGB")
        return image.convert("P", dither=Image.Dither.NONE)
    except Image.DecompressionBombError:
        raise FileError(f"the picture is past the limit of {MOST_PIXELS:,} pixels") from None
    except Exception as error:  # Pillow's decoders raise all sorts.
        raise FileError(f"a damaged picture ({error})") from None


def _sorted_by_colour(image: Image.Image) -> tuple[Ints, float]:
    """Each pixel's symbol, and the share that have just one of the two main colours."""
    counts, colours = np.array(image.histogram()), np.zeros((256, 3))
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    colours[: len(palette)] = palette
    first = colours[counts.argmax()]
    distances = np.linalg.norm(colours - first, axis=1)
    # Of a blurred edge's many shades, the farthest is the wall's own.
    second = colours[(counts * distances**3 * (distances > 80)).argmax()]
    dark, light = sorted((first, second), key=np.sum)
    if not (counts * (distances > 80)).any():
        raise FileError("the picture has only one colour")
    along = (colours - dark) @ (light - dark) / np.sum((light - dark) ** 2)
    aside = np.linalg.norm(colours - dark - np.outer(along, light - dark), axis=1)
    is_main = (np.abs(np.abs(along - 0.5) - 0.5) < 0.25) & (aside < 60)
    if counts[is_main].sum() < 0.7 * counts.sum():
        raise FileError(f"it has many colours, so it may be a photograph. {_CURE}")
    marks = np.select(
        [colours.argmax(axis=1) > 0, colours[:, 0] > colours[:, 1] + 80], [GREEN, RED], LIGHT
    )
    symbols = np.where(aside > 90, marks, np.where(along < 0.5, DARK, LIGHT)).astype(np.uint8)
    pure = counts[is_main | (aside > 90)].sum() / counts.sum()
    return np.asarray(image.point(symbols.tolist())), float(pure)


def _cropped(pixels: Ints) -> tuple[Ints, bool]:
    """Without a margin. Also says whether the walls are the light colour."""
    for wall in (LIGHT, DARK):
        walls = pixels == wall
        rows, cols = (np.flatnonzero(walls.any(axis=axis)) for axis in (1, 0))
        box = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
        # Lines may overshoot the corners a little, so the frame is sought just inside too.
        inside = (walls[box][n : -n or None, n : -n or None] for n in range(3))
        is_framed = any(min(each.shape) > 2 and _is_frame(ring_of(each)) for each in inside)
        if wall == LIGHT and is_framed and walls[box].size < walls.size and walls[box].mean() < 0.4:
            return pixels[box], True
    # With no frame, a margin is floor if it is a whole number of cells wide.
    block = _shortest_usual_run(walls[box], True)
    is_whole = all(
        abs(side / block - round(side / block)) < 0.1 for side in (rows[0], cols[0], *walls.shape)
    )
    return pixels[box] if is_framed or not is_whole else pixels, False


def _is_frame(ring: Flags) -> bool:
    """With two gaps at most."""
    return bool(ring.mean() > 0.7 and np.count_nonzero(np.diff(ring)) <= 4)


def _shortest_usual_run(walls: Flags, of_walls: bool, least: float = 0) -> float:
    """In pixels, along the rows."""
    sample = walls[:: max(1, len(walls) // 150)] == of_walls
    edges = np.flatnonzero(np.diff(np.pad(sample, ((0, 0), (1, 1))).ravel()))
    runs = edges[1::2] - edges[::2]
    runs = runs[runs >= least]
    if not runs.size:
        return float(walls.shape[1])
    shortest = np.quantile(runs, 0.12, method="lower")
    return float(runs[np.abs(runs - shortest) <= (shortest > 1) + shortest // 8].mean())


def _shortest_runs(walls: Flags) -> tuple[float, float]:
    """Of wall and of floor. Floor much thinner than a wall is blur."""
    wall = _shortest_usual_run(walls, True)
    return wall, _shortest_usual_run(walls, False, least=min(2, wall / 2))


def _boundaries(walls: Flags, wall: float, floor: float) -> tuple[Ints, bool]:
    """Where each column of cells begins, and whether they are thin walls and wide cells in turn."""
    width, sample = walls.shape[1], walls[:: max(1, len(walls) // 400)]
    rising = np.append(0, (sample[:, 1:] & ~sample[:, :-1]).sum(axis=0))
    edges = np.append(0, (sample[:, 1:] ^ sample[:, :-1]).sum(axis=0))
    # Scattered blocks can have wide floor between them too, but they have no frame.
    is_thin = bool(floor > 1.2 * wall + 0.3 and walls[:, : round(wall)].mean() > 0.3)
    if is_thin:
        lines = np.linspace(0, width - wall, _periods(rising, width - wall, wall + floor) + 1)
        places = np.round(np.column_stack([lines, lines + wall]).ravel()[:-1])
    else:
        count = _periods(edges, width, min(wall, floor))
        places = np.round(np.arange(count) * width / count)
    places = places.astype(int)
    if min(wall + floor, 2 * floor) >= 6:  # Scaling moves an edge by a pixel or so.
        falling = edges - rising
        for index, place in enumerate(places[1:].tolist(), 1):
            near = ((rising, falling)[index % 2] if is_thin else edges)[place - 1 : place + 2]
            moved = place - 1 + int(near.argmax()) if near.any() else place
            places[index] = min(width - 1, max(places[index - 1] + 1, moved))
    return places, is_thin


def _periods(edges: Ints, span: float, guess: float) -> int:
    """How many times a period of about `guess` pixels goes into the span, so that edges line up."""
    places, about = np.flatnonzero(edges), span / guess
    if guess < 1.5 or not places.size:
        return max(1, round(about))
    check_size(1, min(int(about * 0.85), 1025))
    counts = np.arange(max(1, int(about * 0.85)), int(about * 1.15) + 2)
    fits = np.cos(2 * np.pi * np.outer(counts / span, places)) @ edges[places]
    # A small maze has so few edges that two counts can fit, and then the guess decides.
    return int(counts[(fits / edges.sum() - np.abs(counts / about - 1)).argmax()])


def _shares(flags: Flags, tops: Ints, lefts: Ints) -> Floats:
    """Of each cell's pixels."""
    sums = np.add.reduceat(np.add.reduceat(flags, lefts, 1, np.int32), tops, 0)
    heights, widths = np.diff(tops, append=len(flags)), np.diff(lefts, append=flags.shape[1])
    shares: Floats = sums / np.maximum(1, np.outer(heights, widths))
    return shares


def _place_mark(codes: Ints, coloured: Flags, tops: Ints, lefts: Ints, mark: int) -> None:
    """A spot of colour marks a cell. A line of it, such as a drawn solution, marks nothing."""
    if coloured.any():
        shares = _shares(coloured, tops, lefts)
        rows, cols = np.nonzero(shares > 0.3 * shares.max())
        if max(np.ptp(rows), np.ptp(cols)) <= 2:
            sizes = np.outer(
                np.diff(tops, append=len(coloured)), np.diff(lefts, append=coloured.shape[1])
            )
            codes.flat[(shares * sizes).argmax()] = mark
