"""Writing pictures in one style, with a signature by which we know our own files again."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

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
# Publishers refuse the Type 3 fonts that a PDF would otherwise have.
_OUR_SETTINGS: dict[Any, Any] = {"pdf.fonttype": 42, "svg.hashsalt": SIGNATURE}
# Two threads that drew at once would restore each other's settings, and not the user's.
_STYLE_LOCK = threading.RLock()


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


def save_figure(figure: Figure, path: Path, kind: FileKind) -> None:
    with atomic_write(path, kind, binary=True) as file:
        write_figure(figure, file, path.suffix[1:].lower())


def write_figure(figure: Figure, file: IO[bytes], format: str) -> None:
    with default_style():
        figure.savefig(file, format=format, metadata=_METADATA[format], dpi="figure")


@contextmanager
def default_style() -> Iterator[None]:
    """matplotlib's defaults in place of the user's settings, both to build and to render a figure.

    The settings are global, so a job must not yield to its caller in here.
    """
    with _STYLE_LOCK, warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes, without a warning for each.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        import_matplotlib()
        from matplotlib import rc_context, rcParamsDefault

        # `rc_context` would not restore the backend, and we use none.
        defaults = {name: rcParamsDefault[name] for name in rcParamsDefault if name != "backend"}
        with rc_context(defaults | _OUR_SETTINGS):
            yield


def import_matplotlib() -> None:
    """A plain import fails if MPLBACKEND names a backend that is not installed."""
    if "matplotlib" in sys.modules or "MPLBACKEND" not in os.environ:
        return
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    # The program that imports us still gets the backend that it asked for, if there is one.
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend
