"""A picture of a maze, drawn in blocks or in thin lines, at any scale."""

import io
import warnings
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps, ImageStat

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.maze.formats.families import PICTURE
from maze_tui.maze.formats.start_and_goal import ring_of
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.formats.thin_walls import with_walls_as_cells
from maze_tui.maze.grid import check_size

MOST_PIXELS = 40_000_000
# A pixel is one of the two main colours, or a mark in another.
SYMBOLS = ("light", "dark", "red", "green", "blue")
LIGHT, DARK, RED, GREEN, BLUE = range(5)
# How far from the floor's colour to the walls' a pixel must be to show, and to be surely wall.
FAINTEST, SOLID = 0.12, 0.75
# In pixels.
SMALLEST_CELL = 4
_CURE = "Use a sharp copy of the maze alone, upright, in two flat colours and with no grid lines."


def grid_of_image(data: bytes) -> SymbolGrid:
    image = _decoded(data)
    symbols, shades = _palette_read(image)
    colours = np.asarray(image)
    box, wall = _box_and_wall_colour(symbols[colours])
    pixels = symbols[colours[box]]
    walls = pixels == wall
    down, across = _shortest_runs(walls.T), _shortest_runs(walls)
    # Where no floor is one cell long in one direction, the other shows the size of a cell.
    if abs(down[0] - across[0]) < 1 and max(down[1], across[1]) > 1.8 * min(down[1], across[1]):
        down = across = min(down, across, key=lambda runs: runs[1])
    floor_width = min(down[1], across[1])
    ink = shades if wall == LIGHT else 1 - shades
    is_solid = ((ink > SOLID) | (symbols >= RED))[colours[box]]
    if _is_too_faint((ink > FAINTEST)[colours[box]], is_solid, floor_width):
        raise FileError(
            f"it has lines or shades too faint to be sure whether they are walls. {_CURE}"
        )
    (tops, thin_rows), (lefts, thin_columns) = (
        _boundaries(walls.T, *down),
        _boundaries(walls, *across),
    )
    check_size(len(tops), len(lefts))
    shares = _shares(walls, tops, lefts)
    if is_thin := thin_rows and thin_columns:
        shares[::2, ::2] = 1
    # A line that runs a pixel beside its place would be lost.
    is_missed = (shares < 0.5) & (_shares(_widened(walls, 1), tops, lefts) == 1)
    has_missed = floor_width >= SMALLEST_CELL and is_missed.any()
    if has_missed or not _is_clearly_a_grid(shares, is_thin, walls.size):
        raise FileError(f"its shapes do not lie clearly on a grid of walls and floor. {_CURE}")
    codes = np.where(shares > 0.5, wall, 1 - wall).astype(np.int32)
    for mark in (RED, GREEN, BLUE):
        _mark(codes, pixels == mark, tops, lefts, mark, is_thin)
    grid = replace(SymbolGrid.of_array(codes, SYMBOLS, ""), family=PICTURE)
    # Any picture at all is a grid of single pixels, so small cells need posts and rooms to show it.
    has_rooms = (shares[::2, ::2] > 0.5).all() and (shares[1::2, 1::2] < 0.5).all()
    if walls.size < SMALLEST_CELL**2 * shares.size and not (
        has_rooms and len(shares) % 2 and shares.shape[1] % 2
    ):
        grid.doubt = "its cells are so few pixels wide that they may be misread"
    return with_walls_as_cells(grid) if is_thin else grid


def _is_too_faint(shows: Flags, is_solid: Flags, floor_width: float) -> bool:
    """The edge of a solid wall may have any shade, if there is room. Other shades may be walls."""
    reach = 0 if floor_width < SMALLEST_CELL else max(1, int(floor_width**0.4))
    return bool((shows & ~_widened(is_solid, reach)).any())


def _is_clearly_a_grid(shares: Floats, is_thin: bool, pixels: int) -> bool:
    """Each cell is plainly wall or floor. Between thin walls, rooms are empty and some are open."""
    is_wall = shares > 0.5
    if is_thin and (is_wall[1::2, 1::2].mean() > 0.2 or is_wall[1::2, 2:-1:2].all()):
        return False
    # Text and icons fit a grid of single pixels, but leave most of it empty.
    least = 0.25 if pixels < 4 * shares.size and shares.size > 10_000 else 0.02
    return bool(np.abs(shares - 0.5).min() >= 0.2 and is_wall.mean() >= least)


def _decoded(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "BMP", "GIF"])
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, and not scale it.
            levels = np.asarray(image, np.float32)
            image = Image.fromarray(
                (levels * (255 / max(1.0, float(levels.max())))).astype(np.uint8)
            )
        if image.has_transparency_data:
            image = _flattened(image.convert("RGBA"))
        image = image if image.mode in ("L", "P") else image.convert("RGB")
        return image.convert("P", dither=Image.Dither.NONE)
    except Image.DecompressionBombError:
        raise FileError(f"the picture is past the limit of {MOST_PIXELS:,} pixels") from None
    except Exception as error:  # Pillow's decoders raise all sorts.
        raise FileError(f"a damaged picture ({error})") from None


def _flattened(image: Image.Image) -> Image.Image:
    """On white, or on black if what is drawn would not show on white."""
    typical = ImageStat.Stat(image.convert("L"), image.getchannel("A")).median[0]
    is_light = typical > 127 and image.getchannel("A").getextrema()[0] == 0
    backdrop = Image.new("RGBA", image.size, "black" if is_light else "white")
    return Image.alpha_composite(backdrop, image)


def _palette_read(image: Image.Image) -> tuple[Ints, Floats]:
    """For each colour, its symbol, and where it lies from the dark main colour to the light."""
    counts, colours = np.array(image.histogram()), np.zeros((256, 3))
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    colours[: len(palette)] = palette
    first = colours[counts.argmax()]
    distances = np.linalg.norm(colours - first, axis=1)
    # Of a blurred edge's many shades, the farthest is the wall's own.
    second = colours[(counts * distances**3 * (distances > 80)).argmax()]
    dark, light = sorted((first, second), key=np.sum)
    if not (counts * (distances > 80)).any():
        raise FileError("the picture has only one colour, or is too faint to be sure of")
    shades = (colours - dark) @ (light - dark) / np.sum((light - dark) ** 2)
    aside = np.linalg.norm(colours - dark - np.outer(shades, light - dark), axis=1)
    if counts[aside < 60].sum() < 0.7 * counts.sum():
        raise FileError(f"it is not drawn in two main colours. {_CURE}")
    symbols = np.where(
        aside > 90, RED + colours.argmax(axis=1), np.where(shades < 0.5, DARK, LIGHT)
    )
    return symbols.astype(np.uint8), shades


def _widened(flags: Flags, reach: int) -> Flags:
    for _ in range(2 * reach):
        padded = np.pad(flags, ((1, 1), (0, 0)))
        flags = (padded[:-2] | flags | padded[2:]).T
    return flags


def _box_and_wall_colour(pixels: Ints) -> tuple[tuple[slice, slice], int]:
    """The part inside the margin. Walls are dark, unless light ones make a frame."""
    for wall in (LIGHT, DARK):
        walls = pixels == wall
        rows, cols = (np.flatnonzero(walls.any(axis=axis)) for axis in (1, 0))
        box = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
        # Lines may overshoot the corners a little, so the frame is sought just inside too.
        inside = (walls[box][n : -n or None, n : -n or None] for n in range(3))
        is_framed = any(min(each.shape) > 2 and _is_frame(ring_of(each)) for each in inside)
        if wall == LIGHT and is_framed and walls[box].mean() < 0.4:
            return box, LIGHT
    # With no frame, a margin is floor if it is a whole number of cells wide.
    block = _shortest_usual_run(walls[box], True)
    is_whole = all(
        abs(side / block - round(side / block)) < 0.1 for side in (rows[0], cols[0], *walls.shape)
    )
    return box if is_framed or not is_whole else (slice(None), slice(None)), DARK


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


def _mark(codes: Ints, coloured: Flags, tops: Ints, lefts: Ints, mark: int, is_thin: bool) -> None:
    """The cells that the colour covers most. What it means there is for the user to say."""
    if coloured.any():
        cells = np.s_[1::2, 1::2] if is_thin else np.s_[:, :]
        shares = _shares(coloured, tops, lefts)[cells]
        codes[cells][shares > 0.5 * shares.max()] = mark
