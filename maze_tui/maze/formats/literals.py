"""The values that a Python script writes out. It is parsed, and never run."""

import ast
import warnings
from collections.abc import Iterator
from typing import Any

# The parser needs some 500 bytes of memory for each byte of a list of numbers.
LONGEST_SCRIPT = 2**19
LONGEST_CONSTANT = 20
# Calls that leave the rows and columns as they are written.
_WRAPPERS = {"array", "asarray", "matrix", "tensor", "list", "tuple", "set", "dedent"}
_METHODS = {"strip", "lstrip", "rstrip", "split", "splitlines", "astype", "copy", "tolist"}
_MUTATORS = {"append", "add", "extend", "insert", "update", "reverse", "pop", "remove"}


def values_in_script(text: str) -> list[tuple[str, Any]] | None:
    """Each name with its value, which is None if only running could tell. None if not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text) if len(text) <= LONGEST_SCRIPT else None
        return _values_in(tree) if tree else None
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def _values_in(tree: ast.Module) -> list[tuple[str, Any]]:
    known: dict[str, Any] = {"true": 1, "false": 0}
    values, scopes, changed = list[tuple[str, Any]](), dict[str, ast.AST](), set[int]()
    seen = set[int]()
    for scope, node in _nodes_in(tree, tree):
        for target, source in _bindings(node, len(tree.body) == 1):
            name, value = _name_of(target), _value(source, known)
            if _changes(target, source, value, scopes.get(name) is scope):
                changed.add(id(known.get(name)))
            elif not isinstance(target, ast.Subscript):
                # Under a second name, only a cell or a constant is worth reading again.
                is_repeat = id(value) in seen and not _is_small(value)
                values.append((name, None if is_repeat else value))
                seen.add(id(value))
                if value is not None:
                    known[name], scopes[name] = value, scope
    return [(n, None if isinstance(v, list) and id(v) in changed else v) for n, v in values]


def _nodes_in(node: ast.AST, scope: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """In the order of the source, each with the function that it is in."""
    for child in ast.iter_child_nodes(node):
        yield scope, child
        if not isinstance(child, ast.List | ast.Tuple):
            yield from _nodes_in(child, child if isinstance(child, ast.FunctionDef) else scope)


def _bindings(node: ast.AST, is_alone: bool) -> Iterator[tuple[ast.expr, ast.expr]]:
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(sources)):
            yield from zip(targets, sources, strict=False)
        case ast.Assign([target, *_], source) | ast.AnnAssign(target, _, ast.expr() as source):
            yield target, source
        case ast.AugAssign(target):
            yield target, ast.BinOp(target, node.op, node.value)
        case ast.Call(ast.Attribute(holder, method)) if method in _MUTATORS:
            yield ast.Subscript(holder, ast.Constant(0)), node
        case ast.keyword(str(name), source):
            yield ast.Name(name), source
        case ast.Return(ast.expr() as source):
            yield ast.Name(""), source
        case ast.Expr(ast.Call(args=sources)):
            yield from ((ast.Name(""), each) for each in sources if isinstance(each, ast.List))
        case ast.Expr(source) if is_alone:
            yield ast.Name(""), source


def _changes(target: ast.expr, source: ast.expr, value: Any, is_where_written: bool) -> bool:
    """Whether this goes on building a value. A solver that marks its way elsewhere does not."""
    if isinstance(target, ast.Subscript):
        return is_where_written or not any(isinstance(e, ast.Name) for e in ast.walk(target.slice))
    names = (_name_of(each) for each in ast.walk(source))
    return is_where_written and value is None and _name_of(target) in names


def _name_of(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return getattr(node, "id", "") or getattr(node, "attr", "")


def _value(node: ast.expr, known: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) | ast.Attribute(ast.Name(), name):
            return known.get(name)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, ast.Constant(int() | float() as number)):
            return -number if isinstance(sign, ast.USub) else number
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_item(each, known) for each in items]
        case ast.Dict(keys, items):
            names = (str(key and _item(key, known)) for key in keys)
            return {name: _item(item, known) for name, item in zip(names, items, strict=True)}
        case ast.Call(ast.Attribute(holder, method)) if method in _METHODS:
            return _value(holder, known)
        case ast.Call(function, [first, *_]):
            name = _name_of(function)  # A class may be given a maze, as in Maze(rows).
            return _value(first, known) if name in _WRAPPERS or name[:1].isupper() else None
        case ast.ListComp(ast.Call(ast.Name("list"), [ast.Name()]), [ast.comprehension(_, rows)]):
            return _value(rows, known)
    return None


def _item(node: ast.expr, known: dict[str, Any]) -> Any:
    """In a list, a name stands only for something small, so no value outgrows its source."""
    value = _value(node, known)
    is_written_here = isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Set | ast.Dict)
    if isinstance(node, ast.Call) and node.args:  # As in list("S.G").
        is_written_here = (
            isinstance(node.args[0], ast.Constant | ast.List) and _name_of(node.func) in _WRAPPERS
        )
    return value if is_written_here or _is_small(value) else None


def _is_small(value: Any) -> bool:
    """A constant, or a pair of numbers."""
    if isinstance(value, list):
        return len(value) == 2 and all(isinstance(each, int) for each in value)
    return len(value) <= LONGEST_CONSTANT if isinstance(value, str) else not isinstance(value, dict)
