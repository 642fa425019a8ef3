"""The named values in JSON or in a Python script. It is parsed, and never run."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from maze_tui.maze.formats.symbol_grid import FileError

_STRING = r"\"[^\"\n]*\"|'[^'\n]*'"
_TOKEN = re.compile(rf"{_STRING}|(?:#|//)[^\n]*|[\[\](){{}}]")
_ASSIGNED = re.compile(r"(\w+)[\[\]\w\"']*\s*[:=][^=\n]*$")
# A long row of numbers or of single characters, over which Python's parser would take seconds.
_LONG_ROW = re.compile(r"[\[{]([^\[\]{}()\n:]{300,})[\]}]")
_ROW_NAME = "row_set_aside_"
_NOT_WRAPPERS = "zeros", "ones", "full", "empty", "len", "shape", "zeros_like", "input", "open"
_NOT_PYTHON = SyntaxError, ValueError, RecursionError, MemoryError


class Named(NamedTuple):
    """A value of lists, dicts, text and numbers. `scope` tells which object it was a part of."""

    name: str
    value: Any
    line: int
    scope: int = 0


def values_in_json(text: str) -> list[Named] | None:
    try:
        return list(_with_parts(Named("", json.loads(text), 1)))
    except ValueError, RecursionError:
        return None


def _with_parts(named: Named) -> Iterator[Named]:
    yield named
    value = named.value
    if isinstance(value, dict):
        for key, part in value.items():
            # A maze that is an object goes by that object's name.
            name = value.get("name") or named.name if key in ("grid", "maze", "map") else ""
            yield from _with_parts(Named(str(name or key), part, named.line, id(value)))
    elif isinstance(value, list) and len(value) <= 200 and _depth(value) != 2:
        for number, part in enumerate(value, 1):
            if isinstance(part, dict | list):
                yield from _with_parts(
                    Named(f"{named.name}{number}", part, named.line, named.scope)
                )


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, list) and value else 0


def values_in_code(text: str) -> list[Named]:
    """What is not Python, such as Java or a printed array, is parsed a bracket at a time."""
    constants: dict[str, Any] = {}

    def set_aside(row: re.Match[str]) -> str:
        quotes = row[1].count("'") + row[1].count('"')
        items = re.findall(r"[\"'](.)[\"']", row[1]) if quotes else row[1].replace(",", " ").split()
        if len(items) < 60 or quotes not in (0, 2 * len(items)):
            return row[0]
        constants[name := f"{_ROW_NAME}{len(constants)}"] = items
        return name

    text = _LONG_ROW.sub(set_aside, text)
    if tree := _parsed(text):
        return _Script(constants).named_in(tree)
    pieces = (_parsed(f"{chr(10) * line}{source}") for line, source in _bracketed(text))
    statements = [each for piece in pieces if piece for each in piece.body]
    return _Script(constants).named_in(ast.Module(statements, []))


def _parsed(text: str) -> ast.Module | None:
    with suppress(*_NOT_PYTHON), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return None


def _bracketed(text: str) -> Iterator[tuple[int, str]]:
    """Each outermost list or row of strings as a Python statement, and the lines before it."""
    opened: list[int] = []
    for token in _TOKEN.finditer(text):
        first, start = token[0][0], token.start()
        # A brace opens a list only after `=` or within one. Otherwise it opens a block of code.
        is_list = first in "[(" or opened or text[max(0, start - 40) : start].rstrip()[-1:] in "=]"
        if first in "[({" and is_list:
            opened.append(start)
        elif first in "\"'" and not opened:
            yield text.count("\n", 0, start), token[0]
        elif first in "])}" and opened and (start := opened.pop()) >= 0 and not opened:
            name = _ASSIGNED.search(text[max(0, start - 80) : start])
            source = _TOKEN.sub(_in_python, text[start : token.end()])
            if " for " not in source:
                source = re.sub(rf"({_STRING})|(?<=[\w.\]])(?=\s+[-\w\[])", _with_comma, source)
            yield text.count("\n", 0, start), f"{name[1]} = {source}" if name else source
        if len(opened) > 20:
            raise FileError("its brackets are nested too deeply for a maze")
    if opened and text[opened[0]] != "(":
        raise FileError("a bracket is opened and never closed", text.count("\n", 0, opened[0]) + 1)


def _in_python(token: re.Match[str]) -> str:
    return "" if token[0].startswith("//") else {"{": "[", "}": "]"}.get(token[0], token[0])


def _with_comma(found: re.Match[str]) -> str:
    """NumPy prints none between the items."""
    is_followed = re.match(r"\s+[\"']", found.string[found.end() : found.end() + 40])
    return found[1] + ("," if is_followed else "") if found[1] else ","


class _Script:
    def __init__(self, constants: dict[str, Any]) -> None:
        self._known = constants

    def named_in(self, tree: ast.Module) -> list[Named]:
        nodes = (each for each in ast.walk(tree) if isinstance(each, ast.stmt | ast.keyword))
        found: list[Named] = []
        for node in sorted(nodes, key=lambda each: each.lineno):
            for name, source in self._bindings(node, node in tree.body):
                if (value := self._value(source)) is not None:
                    found += _with_parts(Named(name, value, source.lineno))
                    self._known[name] = value
        # Rows may stand one to a line, with no bracket around them all.
        bare = [each for each in tree.body if isinstance(each, ast.Expr)]
        rows = [
            self._value(each.value)
            for each in bare
            if not isinstance(each.value, ast.Call | ast.Dict)
        ]
        rows = [each for each in rows if each]
        if len(rows) > 1:
            found += (Named("", each, bare[0].lineno) for each in rows if isinstance(each, list))
        while len(rows) == 1 and isinstance(rows[0], list):
            rows = rows[0]
        rows = [each[0] if isinstance(each, list) and len(each) == 1 else each for each in rows]
        is_one_value = len(rows) == 1 and "\n" in str(rows[0])
        whole = [Named("", rows[0] if is_one_value else rows, bare[0].lineno)] if rows else []
        return found + whole

    def _bindings(self, node: ast.AST, is_top_level: bool) -> Iterator[tuple[str, ast.expr]]:
        if isinstance(node, ast.keyword):
            yield node.arg or "", node.value
        elif isinstance(node, ast.Return) and node.value:
            yield "", node.value
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Dict):
            yield "", node.value  # Such as JSON with a comma too many.
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            yield from (("", each) for each in node.value.args if isinstance(each, ast.List))
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = list(zip(target.elts, node.value.elts, strict=False))
            for each, value in pairs:
                if not isinstance(each, ast.Subscript):
                    yield getattr(each, "id", getattr(each, "attr", "")), value
                elif is_top_level:
                    self._set_cell(each, self._value(value))

    def _set_cell(self, target: ast.Subscript, value: Any) -> None:
        """As in `maze[1][2] = 3` or `maze[1, 2] = 3`, after the grid."""
        with suppress(TypeError, IndexError, KeyError, ValueError):
            holder, index = target.value, self._value(target.slice)
            if isinstance(holder, ast.Subscript):
                index, holder = [self._value(holder.slice), index], holder.value
            row, col = index
            if isinstance(value, int | float | str):
                self._value(holder)[row][col] = value

    def _value(self, node: ast.expr | None) -> Any:
        """None for what only running the script could tell."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name | ast.Attribute):
            return self._known.get(node.id if isinstance(node, ast.Name) else node.attr)
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return [self._item(each) for each in node.elts]
        if isinstance(node, ast.Dict):
            keys = (str(self._value(key)) for key in node.keys)
            return dict(zip(keys, map(self._value, node.values), strict=True))
        if isinstance(node, ast.UnaryOp) and isinstance(
            inner := self._value(node.operand), int | float
        ):
            return -inner if isinstance(node.op, ast.USub) else inner
        if isinstance(node, ast.BinOp):
            return _combined(self._value(node.left), node.op, self._value(node.right))
        if isinstance(node, ast.ListComp) and len(node.generators) == 1:
            rows = self._value(node.generators[0].iter)  # As in [list(row) for row in rows].
            return (
                rows if rows and isinstance(rows, list | str) and isinstance(rows[0], str) else None
            )
        if isinstance(node, ast.Call):  # Such as np.array(rows), list("S.G") or text.split().
            own = self._value(node.func.value) if isinstance(node.func, ast.Attribute) else None
            given = self._value(node.args[0]) if node.args else None
            is_wrapper = ast.unparse(node.func).rpartition(".")[2] not in _NOT_WRAPPERS
            if isinstance(own, str) and len(own) > 1:
                return own
            return given if is_wrapper and isinstance(given, list | str) else None
        return None

    def _item(self, node: ast.expr) -> Any:
        """An unknown name in a row stands for itself, as a symbol."""
        value = self._value(node)
        return getattr(node, "id", getattr(node, "attr", None)) if value is None else value


def _combined(left: Any, operation: ast.operator, right: Any) -> Any:
    if isinstance(operation, ast.Sub) and type(right) is int:
        # What is unknown is taken for the maze's size, as in `len(maze) - 1`.
        return left - right if type(left) is int else -right if left is None else None
    if type(left) in (list, str) and isinstance(operation, ast.Add) and type(right) is type(left):
        return left + right if len(left) + len(right) <= 2**20 else None
    if isinstance(left, list | str) and isinstance(operation, ast.Mult) and type(right) is int:
        return left * right if len(left) * right <= 2048 else None
    return None
