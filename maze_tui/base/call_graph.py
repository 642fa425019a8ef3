"""Copying a function together with the functions that it calls."""

from collections.abc import Callable, Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any

LIBRARIES = ("numpy", "numba", "math")


def is_library(value: FunctionType | ModuleType) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return module.partition(".")[0] in LIBRARIES


def global_names(code: CodeType) -> tuple[str, ...]:
    """Every name that the code may look up in its module, or as an attribute."""
    inner = (global_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return sum(inner, code.co_names)


def reachable(functions: Iterable[Callable[..., Any]]) -> set[FunctionType]:
    """These, and the functions that they name, directly or through a module. Not libraries'."""
    found: set[FunctionType] = set()
    waiting: list[Any] = list(functions)
    while waiting:
        function = getattr(each := waiting.pop(), "interpreted", each)
        if (
            isinstance(function, FunctionType)
            and function not in found
            and not is_library(function)
        ):
            found.add(function)
            names = global_names(function.__code__)
            named = [function.__globals__.get(name) for name in names]
            modules = [m for m in named if isinstance(m, ModuleType) and not is_library(m)]
            waiting += [*named, *(vars(module).get(name) for module in modules for name in names)]
    return found


def with_globals(
    function: Callable[..., Any], names: dict[str, Any], code: CodeType | None = None
) -> FunctionType:
    """A copy that sees these names in place of its module's."""
    assert isinstance(function, FunctionType)
    copy = FunctionType(
        code or function.__code__,
        function.__globals__ | names,
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    vars(copy).update(vars(function))
    return copy


def convert_callees(function: FunctionType, convert: Callable[[Any], Any]) -> None:
    """Replace what a copy calls by name, or through a module, with `convert` of it."""
    names, seen = global_names(function.__code__), set()

    def converted(value: Any) -> Any:
        if isinstance(value, ModuleType):
            if is_library(value) or value in seen:
                return value
            seen.add(value)
            module = ModuleType(value.__name__)
            vars(module).update(vars(value))
            vars(module).update({n: converted(vars(value)[n]) for n in names if n in vars(value)})
            return module
        return convert(value) if callable(value) and not isinstance(value, type) else value

    space = function.__globals__
    space.update({name: converted(space[name]) for name in names if name in space})
