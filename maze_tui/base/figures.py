"""Writing pictures, with a signature by which we know our own files again."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from maze_tui.base.files import FileKind, atomic_write, first_bytes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNATURE = "Drawn by maze-tui"
STILL_FORMATS = (".png", ".svg", ".pdf")
# With no date, the same picture is the same file.
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Comment": SIGNATURE},
    "svg": {"Description": SIGNATURE, "Date": None},
    "pdf": {"Subject": SIGNATURE, "CreationDate": None},
}


def is_signed(path: Path) -> bool:
    """A PDF has its signature near its end, before an index that grows with the drawing."""
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 2**18))
        return SIGNATURE.encode() in first_bytes(path) + file.read()


PICTURE = FileKind("a picture that maze-tui drew", is_signed, (*STILL_FORMATS, ".gif"))
# The first release left plots unsigned, but they name the library that drew them.
PLOT = FileKind(
    "a plot", lambda path: is_signed(path) or b"Matplotlib" in first_bytes(path), STILL_FORMATS
)


def save_figure(figure: "Figure", path: Path, kind: FileKind) -> None:
    with atomic_write(path, kind, binary=True) as file:
        write_figure(figure, file, path.suffix[1:].lower())


def write_figure(figure: "Figure", file: IO[bytes], format: str) -> None:
    from matplotlib import rc_context

    # Publishers refuse the Type 3 fonts that a PDF would otherwise have.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": SIGNATURE}), any_glyphs():
        figure.savefig(file, format=format, metadata=_METADATA[format], dpi="figure")


@contextmanager
def any_glyphs() -> Iterator[None]:
    """A name in a script that the font lacks is drawn as boxes, without a warning for each."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield
