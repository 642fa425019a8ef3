"""Copies of a user's functions that cannot hang, write outside an array or break rewinding."""

import ast
import inspect
import linecache
import random
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from maze_tui.base.call_graph import convert_callees, global_names, is_library, with_globals
from maze_tui.base.errors import InputError
from maze_tui.base.user_code import PATIENCE, EndlessLoop, line_in
from maze_tui.engine.integers import CHECKED_OPERATIONS, with_exact_integers

# The name under which a loaded file keeps its own text, which may since have changed on disk.
SOURCE = "__source__"
_CHECK = """
_turns += 1
if _turns & 63 == 0:
    _began = _began or _seconds()
    if _seconds() - _began > {patience}:
        raise _EndlessLoop({line})
"""
_CHANGING_METHODS = (
    "append",
    "add",
    "extend",
    "insert",
    "update",
    "setdefault",
    "pop",
    "clear",
    "fill",
)
_SETTINGS = ("my.epsilon", "my.alpha", "my.gamma", "my.step")
Functions = Mapping[str, Callable[..., Any]]


class EndlessLoopError(EndlessLoop, Exception):
    """Compiled code can raise only an Exception."""


def seconds() -> float:
    return time.time()


def guarded(hooks: Functions) -> dict[str, Callable[..., Any]]:
    # These two may fill in globals, such as a table that never changes afterwards.
    setting_up = [hooks[name] for name in ("memory", "knowledge") if name in hooks]
    filled_in = {name for each in setting_up for name in global_names(each.__code__)}

    def rewrite(function: FunctionType) -> FunctionType:
        _refuse_hidden_state(function)
        tree = definition_of(function)
        code = code_of(with_loop_checks(with_exact_integers(tree)), function) if tree else None
        names = {"_seconds": seconds, "_EndlessLoop": EndlessLoopError, **CHECKED_OPERATIONS}
        if function not in setting_up:
            used = set(global_names(function.__code__)) - filled_in
            names |= {n: read_only(v) for n, v in function.__globals__.items() if n in used}
        copy = with_globals(function, names, code)
        vars(copy).update(is_users=True, jit_options={"boundscheck": True, "error_model": "python"})
        return copy

    return rewritten(hooks, rewrite)


def read_only(value: Any) -> Any:
    """An array, list, dict or set that raises if it is changed. Other values are as they were."""
    if isinstance(value, np.ndarray):
        view = (np.ascontiguousarray(value) if value.ndim else value).view()
        view.flags.writeable = False
        return view
    if type(value) is dict:
        return _read_only_type(dict)({key: read_only(each) for key, each in value.items()})
    container: type = type(value)
    return _read_only_type(container)(map(read_only, value)) if container in (list, set) else value


@cache
def _read_only_type(container: type) -> type:
    def refuse(*_: object) -> None:
        raise ValueError(f"this {container.__name__} is read-only")

    names = ("__setitem__", "__delitem__", "__iadd__", *_CHANGING_METHODS)
    return type(
        container.__name__, (container,), {n: refuse for n in names if hasattr(container, n)}
    )


def rewritten(
    hooks: Functions,
    rewrite: Callable[[FunctionType], FunctionType],
    replacements: Mapping[Any, Any] | None = None,
) -> dict[str, Callable[..., Any]]:
    """Copies of the hooks and of every function of the algorithm's that they call."""
    copies: dict[Any, Any] = dict(replacements or {})
    calling: list[FunctionType] = []

    def copy_of(value: Any) -> Any:
        function = getattr(value, "py_func", value)  # A helper that the user compiled unchecked.
        if isinstance(function, FunctionType) and function not in copies and _is_own(function):
            calling.append(copies.setdefault(function, rewrite(function)))
            convert_callees(calling[-1], copy_of)
            calling.pop()
        elif isinstance(function, FunctionType) and copies.get(function) in calling:
            vars(calling[0])["recursive"] = function.__code__
        return copies.get(function, value) if isinstance(function, FunctionType) else value

    return {name: copy_of(function) for name, function in hooks.items()}


def _is_own(function: FunctionType) -> bool:
    """Whether it is part of an algorithm, and not of the kit or of an installed library."""
    module, file = function.__module__ or "", function.__code__.co_filename
    if SOURCE in function.__globals__ or module.startswith("maze_tui.algorithms."):
        return True
    installed = "site-packages" in file or file.startswith(str(Path(ast.__file__).parent))
    return not (module.startswith("maze_tui.") or is_library(function) or installed)


def source_lines(function: FunctionType) -> list[str]:
    own: str = function.__globals__.get(SOURCE, "")
    return (
        own.split("\n") if own else [x[:-1] for x in linecache.getlines(inspect.getfile(function))]
    )


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """A fresh tree of the function. None for a lambda, or one defined inside another."""
    for node in ast.parse("\n".join(source_lines(function))).body:
        if isinstance(node, ast.FunctionDef) and node.name == function.__code__.co_name:
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if function.__code__.co_firstlineno in (first, node.lineno):
                node.decorator_list = []
                return _with_writes_in_place(node)
    return None


def _with_writes_in_place(tree: ast.FunctionDef) -> ast.FunctionDef:
    """`my.Q += x` becomes `my.Q[:] += x`, since the arrays of `my` cannot be swapped for others."""

    def in_place(target: Any) -> Any:
        if not _is_part_of_my(target):
            return target
        target.ctx = ast.Load()
        return ast.copy_location(ast.Subscript(target, ast.Slice(), ast.Store()), target)

    for node in ast.walk(tree):
        if isinstance(node, ast.AugAssign):
            node.target = in_place(node.target)
        elif isinstance(node, ast.Assign):
            node.targets = [in_place(each) for each in node.targets]
    return ast.fix_missing_locations(tree)


def _is_part_of_my(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and ast.unparse(node.value) == "my"


def code_of(tree: ast.FunctionDef, function: FunctionType) -> CodeType:
    module = ast.fix_missing_locations(ast.Module([tree], []))
    compiled = compile(module, function.__code__.co_filename, "exec", dont_inherit=True)
    inner = [each for each in compiled.co_consts if isinstance(each, CodeType)]
    return next(each for each in inner if each.co_name == tree.name)


def with_loop_checks(tree: ast.FunctionDef) -> ast.FunctionDef:
    """Each loop looks at the clock now and then, which also works once it is compiled."""

    def visit(node: ast.AST, blamed: int) -> None:
        if isinstance(node, ast.While):
            blamed = node.lineno
        elif isinstance(node, ast.For):
            blamed = blamed or node.lineno
        for child in list(ast.iter_child_nodes(node)):
            visit(child, blamed)
        if isinstance(node, ast.While | ast.For):
            node.body[:0] = statements(_CHECK.format(patience=PATIENCE, line=blamed), node)
        elif isinstance(node, ast.FunctionDef):
            node.body[:0] = statements("_turns, _began = 0, 0.0", node)

    if any(isinstance(node, ast.While | ast.For) for node in ast.walk(tree)):
        visit(tree, 0)
    return tree


def statements(text: str, beside: ast.AST) -> list[ast.stmt]:
    """Added code, which counts as being on the line of some of the user's."""
    added = ast.parse(text)
    for node in ast.walk(added):
        ast.copy_location(node, beside)
    return added.body


def _refuse_hidden_state(function: FunctionType) -> None:
    """Going back replays the steps, so they must depend on nothing but `my`."""
    space, advice = function.__globals__, ""
    for node in ast.walk(definition_of(function) or ast.Pass()):
        changed = _changed_by(node)
        if isinstance(node, ast.Global) or _is_module_state(changed, function):
            advice = "a global cannot be rewound or saved. Keep the value in an array from memory()"
        elif changed and _is_part_of_my(changed) and ast.unparse(changed) in _SETTINGS:
            advice = "a setting cannot be changed here. Use --epsilon-decay, or keep your own value"
            advice += " in an array from memory()"
        elif isinstance(node, ast.Call) and _is_outside_randomness(node, space):
            advice = "these random numbers cannot be rewound. Use random(my) from maze_tui.kit"
        if advice:
            place = line_in(Path(inspect.getfile(function)), getattr(node, "lineno", None))
            raise InputError(f"{place}: {advice}.")


def _changed_by(node: ast.AST) -> ast.expr | None:
    """The container that an assignment or a call changes, such as `N` in `N[S][A] += 1`."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        inner = node.func.value if node.func.attr in _CHANGING_METHODS else None
    else:
        stores = isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)
        inner = vars(node)["value"] if stores else None
    while isinstance(inner, ast.Subscript):
        inner = inner.value
    return inner


def _is_module_state(node: ast.expr | None, function: FunctionType) -> bool:
    if not isinstance(node, ast.Name) or function.__name__ in ("memory", "knowledge"):
        return False
    code, value = function.__code__, function.__globals__.get(node.id)
    is_local = node.id in (*code.co_varnames, *code.co_cellvars)
    return not (is_local or value is None or inspect.ismodule(value))


def _is_outside_randomness(call: ast.Call, space: dict[str, Any]) -> bool:
    callee = looked_up(call.func, space)
    if callee is np.random.default_rng:
        return not (call.args or call.keywords)
    owner = getattr(callee, "__self__", None)
    return isinstance(owner, random.Random | np.random.RandomState | np.random.Generator)


def looked_up(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """What a name such as `np.random.rand` refers to, or None."""
    if isinstance(node, ast.Attribute):
        return getattr(looked_up(node.value, names), node.attr, None)
    return names.get(node.id) if isinstance(node, ast.Name) else None
