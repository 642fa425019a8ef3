"""From the bytes of a file to its grids of symbols, by the parser for its container."""

import io
import json
import re
from collections.abc import Callable
from functools import partial

import numpy as np

from maze_tui.maze.formats.code import IS_A_SCRIPT, grids_in_code
from maze_tui.maze.formats.other_kinds import refuse_by_bytes, refuse_by_text
from maze_tui.maze.formats.symbol_grid import BLANK, FileError, NamedGrids, SymbolGrid, tidy
from maze_tui.maze.formats.text_files import grids_in_text
from maze_tui.maze.formats.toml_file import Document, looks_like_toml
from maze_tui.maze.formats.wall_bits import as_wall_bits, pyamaze_table
from maze_tui.maze.grid import check_size

MAX_BYTES = 16 * 2**20
_OBJECT_ARRAY = "an array of objects is a pickle, which could run code. Save it with astype(int)."
_PICTURE = re.compile(rb"(?s)\x89PNG|GIF8[79]a|BM....\0\0\0\0")


def grids_in(data: bytes) -> tuple[NamedGrids, Document]:
    """The document is empty unless the file is in our own format."""
    _check_length(data)
    document = Document("", {})
    grids: NamedGrids
    if data.startswith(np.lib.format.MAGIC_PREFIX):
        grids = [("", partial(_npy, data))]
    elif _PICTURE.match(data):
        from maze_tui.maze.formats.images import grid_of_image  # Pillow is slow to import.

        grids = [("", partial(grid_of_image, data))]
    else:
        refuse_by_bytes(data)
        text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
        if not IS_A_SCRIPT.search(text[:8000]):
            if looks_like_toml(text):
                return [("", (document := Document.parse(text)).grid)], document
            refuse_by_text(text)
        table = pyamaze_table(text)
        grids = [("", lambda: table)] if table else grids_in_code(text) or grids_in_text(text)
    return [(name, partial(_with_any_wall_bits, build)) for name, build in grids], document


def _with_any_wall_bits(build: Callable[[], SymbolGrid]) -> SymbolGrid:
    return as_wall_bits(grid := build()) or grid


def decode(data: bytes) -> str:
    _check_length(data)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text and re.search(rb"[\0-\x08]", data):
        raise FileError("it is not text, an array or a picture, so it cannot be read as a maze")
    if "\0" in text:
        raise FileError("it is text in an older encoding, such as CP437. Save it as UTF-8.")
    if not text.strip():
        raise FileError("it is empty")
    return text


def _check_length(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise FileError(f"it is larger than the limit of {MAX_BYTES // 2**20} MB")


def _npy(data: bytes) -> SymbolGrid:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # NumPy's header parser raises all sorts.
        is_pickle = "allow_pickle" in str(error)
        raise FileError(_OBJECT_ARRAY if is_pickle else f"a damaged .npy file ({error})") from None
    if array.ndim != 2 or not array.nbytes or array.dtype.kind not in "biufUS":
        raise FileError(f"a maze needs rows and columns of numbers, not {array.dtype}{array.shape}")
    check_size(*array.shape)
    values = np.unique(array)
    texts = np.char.decode(values, "latin-1") if array.dtype.kind == "S" else values.astype(str)
    symbols = [tidy(symbol) or BLANK for symbol in texts.tolist()]
    grid = SymbolGrid.of_array(np.searchsorted(values, array), symbols, "as .npy")
    grid.respell(symbols)
    return grid
