"""Reading a user's program, which may be a notebook, without running it."""

import ast
import json
import linecache
import re
import symtable
from contextlib import suppress
from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import read_source

SUFFIXES = ".py", ".ipynb"
_MAGIC_LINE = re.compile(r"(?m)^([ \t]*)(?:%time[ \t]+(.*)|[%!].*)")


def read_program(path: Path) -> str:
    """Of a notebook, its code cells one after another."""
    text = read_source(path)
    if path.suffix.lower() != ".ipynb":
        return text
    try:
        cells = [each for each in json.loads(text)["cells"] if each["cell_type"] == "code"]
        source = "".join(f"{_as_python(''.join(each['source']))}\n" for each in cells)
    except ValueError, KeyError, TypeError:
        raise InputError(f"{path}: this is not a Jupyter notebook") from None
    # Messages quote lines of the code, and not of the JSON around it.
    linecache.cache[str(path)] = len(source), None, source.splitlines(keepends=True), str(path)
    return source


def _as_python(cell: str) -> str:
    """IPython's own commands are left out."""
    with suppress(SyntaxError):
        ast.parse(cell)
        return cell
    if cell.startswith("%%") and not cell.startswith(("%%time", "%%capture")):
        return ""
    return _MAGIC_LINE.sub(lambda match: match[1] + (match[2] or "pass"), cell)


def top_level_names(source: str) -> set[str]:
    """Those that the file gives a value to."""
    with suppress(SyntaxError, ValueError):
        symbols = symtable.symtable(source, "", "exec").get_symbols()
        return {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return set()


def is_script(source: str) -> bool:
    """Whether it makes an environment of its own."""
    return ".make(" in source


def may_train(source: str) -> bool:
    """Whether it may hold a Gymnasium loop, or start one."""
    return "train" in top_level_names(source) or is_script(source) or ".step(" in source
