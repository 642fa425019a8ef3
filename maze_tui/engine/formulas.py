"""A line of an algorithm, written as the textbook would write it, with or without its numbers."""

import ast
import inspect
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from maze_tui.base.text import amount, number
from maze_tui.engine.guards import looked_up

_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η"}
_GREEK |= {"theta": "θ", "kappa": "κ", "lam": "λ", "tau": "τ", "rho": "ρ", "sigma": "σ", "pi": "π"}
_GREEK |= {"policy": "π", "actor_alpha": "αθ", "temperature": "τ"}
_NAMES = _GREEK | {"S": "s", "A": "a", "S2": "s′", "A2": "a′", "NO_ACTION": "none"}
_SUM, _PRODUCT, _POWER = range(1, 4)
_OPERATORS = {
    ast.Add: (" + ", _SUM, operator.add),
    ast.Sub: (" − ", _SUM, operator.sub),
    ast.Mult: ("·", _PRODUCT, operator.mul),
    ast.Div: (" / ", _PRODUCT, operator.truediv),
    ast.Pow: ("^", _POWER, operator.pow),
}
# Calls that only change a number's type are left out, and these are written with their numbers.
_CASTS = ("float",)
_ARITHMETIC: dict[str, Any] = {"min": min, "max": max, "abs": abs}
_ARITHMETIC |= {"sqrt": math.sqrt, "exp": math.exp, "log": math.log}

# What each part of a line came to when it ran, by the part's place in the file.
Values = Mapping[object, Any]
RESULT = "result"


def symbol_for(name: str) -> str:
    return "V" if name == "state_value" else _GREEK.get(name, name)


def key_of(node: ast.expr) -> tuple[int, int, int | None, int | None]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Return
    function: str
    parameters: tuple[str, ...]
    comment: str
    # The names that the function sees, which is where the kit's formulas are found.
    names: Mapping[str, Any] = field(repr=False)

    @cached_property
    def target(self) -> ast.expr | None:
        if isinstance(self.node, ast.Assign):
            return self.node.targets[0]
        return self.node.target if isinstance(self.node, ast.AugAssign | ast.AnnAssign) else None

    @cached_property
    def value(self) -> ast.expr:
        """With `x += y` spelled out as `x + y`."""
        value = self.node.value or ast.Constant(None)
        if self._returns_action and isinstance(value, ast.Tuple):
            return value.elts[0]
        if isinstance(self.node, ast.AugAssign):
            return ast.copy_location(ast.BinOp(self.node.target, self.node.op, value), self.node)
        return value

    @property
    def _returns_action(self) -> bool:
        return isinstance(self.node, ast.Return) and self.function == "learn"

    @cached_property
    def sets(self) -> str:
        """The name of the variable or table that it gives a value to."""
        return self.sides({})[0].partition("(")[0]

    @cached_property
    def sets_a_table(self) -> bool:
        """Of learned values, and so not of traces or a single number."""
        target = self.target
        is_entry = isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Constant)
        return (is_entry or is_update(self.value, self.names)) and self.sets not in ("e", "z")

    def sides(self, values: Values) -> tuple[str, str]:
        """What is given a value, if anything is, and the formula."""
        right = _Writer(self, values, with_numbers=False).write(self.value)
        if self.target is not None:
            return _Writer(self, values, with_numbers=False).write(self.target), right
        left, arrow, rest = right.partition(" ← ")
        if self._returns_action:
            return "a′", right
        if arrow:
            return left, rest
        return symbol_for(self.function) if isinstance(self.node, ast.Return) else "", right

    def with_numbers(self, values: Values) -> str:
        if isinstance(self.node, ast.AugAssign):
            values = {**values, key_of(self.value): values.get(RESULT)}
        text = _Writer(self, values, with_numbers=True).write(self.value).rpartition(" ← ")[2]
        return text.replace("·", " × ").replace("+ −", "− ").replace("− −", "+ ")

    def terms(self, values: Values) -> dict[str, Any]:
        """The quantities in the formula, by name."""
        writer = _Writer(self, values, with_numbers=True)
        writer.write(self.value)
        return writer.terms


class _Writer:
    def __init__(self, statement: Statement, values: Values, with_numbers: bool) -> None:
        self.statement, self.values, self.with_numbers = statement, values, with_numbers
        self.terms: dict[str, Any] = {}

    def write(self, node: ast.expr, within: int = 0) -> str:
        text = self._write(node, within)
        # Only the base of a power binds more tightly than its own minus sign.
        return f"({text})" if within > _POWER and text.startswith("−") else text

    def _works_out(self, node: ast.expr, operation: Any, operands: list[ast.expr]) -> bool:
        """Whether the numbers, as a reader would combine them, give what the code got.

        They may not, as where a small integer wraps round or a name stands for a whole table.
        """
        result, given = self._value_of(node), [self._value_of(each) for each in operands]
        if not self.with_numbers or result is None:
            return True
        try:
            numbers = [np.array(each, float) if each is not None else None for each in given]
            with np.errstate(all="ignore"):
                return bool(np.allclose(operation(*numbers), result, rtol=1e-6, atol=0))
        except ArithmeticError, TypeError, ValueError:
            return False

    def _value_of(self, node: ast.expr) -> Any:
        return node.value if isinstance(node, ast.Constant) else self.values.get(key_of(node))

    def _write(self, node: ast.expr, within: int) -> str:
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            sign, rank, operation = _OPERATORS[type(node.op)]
            if self._works_out(node, operation, [node.left, node.right]):
                left = self.write(node.left, rank + (rank == _POWER))
                text = f"{left}{sign}{self.write(node.right, rank + 1)}"
                return f"({text})" if rank < within else text
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)
        if is_negation and self._works_out(node, operator.neg, [operand := vars(node)["operand"]]):
            return f"−{self.write(operand, _POWER)}".replace("−−", "")
        if isinstance(node, ast.IfExp) and key_of(node.test) in self.values:
            return self.write(node.body if self.values[key_of(node.test)] else node.orelse, within)
        if isinstance(node, ast.Tuple) and self.with_numbers:
            return ", ".join(map(self.write, node.elts))
        if isinstance(node, ast.Call) and (called := self._call(node, within)):
            return called
        symbol = self._symbol(node)
        value = self.values.get(key_of(node))
        if not self.with_numbers or value is None:
            return symbol
        self.terms[symbol] = value
        if within and isinstance(value, bool | np.bool_):
            value = int(value)
        return spell(value, exact=symbol in _GREEK.values() and symbol != "δ")

    def _call(self, node: ast.Call, within: int) -> str | None:
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in _CASTS and len(node.args) == 1:
            return self.write(node.args[0], within)
        is_plain = name in _ARITHMETIC and node.args and not node.keywords
        if is_plain and self._works_out(node, _ARITHMETIC[name], node.args):
            return f"{name}({', '.join(map(self.write, node.args))})"
        if not is_update(node, self.statement.names):
            return None
        formula = self._formula(node, lambda argument: self.write(argument, _PRODUCT)) or ""
        # In numbers, a table stands for its value at the pair just taken.
        return re.sub(r"(?<=\d)\([^()]*\)", "", formula) if self.with_numbers else formula

    def _formula(self, node: ast.Call, write: Callable[[ast.expr], str]) -> str | None:
        function = looked_up(node.func, self.statement.names)
        if not hasattr(function, "formula"):
            return None
        given = inspect.signature(function).bind(
            *node.args, **{str(k.arg): k.value for k in node.keywords}
        )
        return str(function.formula.format(**{k: write(v) for k, v in given.arguments.items()}))

    def _symbol(self, node: ast.expr) -> str:
        plain = _Writer(self.statement, self.values, with_numbers=False).write
        if isinstance(node, ast.Name):
            return _NAMES.get(node.id, node.id)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "my":
            return symbol_for(node.attr)
        if isinstance(node, ast.Subscript) and ast.unparse(node.slice) == ":":
            return plain(node.value)
        if isinstance(node, ast.Subscript):
            return f"{plain(node.value)}({plain(node.slice)})"
        if isinstance(node, ast.Tuple):
            return ",".join(map(plain, node.elts))
        if isinstance(node, ast.BoolOp):
            return (" or " if isinstance(node.op, ast.Or) else " and ").join(
                map(plain, node.values)
            )
        if isinstance(node, ast.Call) and not any(isinstance(a, ast.Starred) for a in node.args):
            arguments = [plain(each) for each in node.args if ast.unparse(each) != "my"]
            arguments += [f"{each.arg}={plain(each.value)}" for each in node.keywords]
            return self._formula(node, plain) or f"{plain(node.func)}({', '.join(arguments)})"
        if isinstance(node, ast.Attribute):
            return f"{plain(node.value)}.{node.attr}"
        simple = isinstance(node, ast.Constant | ast.Slice | ast.List)
        text = re.sub(r"\bmy\.", "", ast.unparse(node))
        return text if simple else f"({text})"


def is_update(call: ast.expr, names: Mapping[str, Any]) -> bool:
    """Whether it calls a function of the kit that changes its first argument."""
    function = looked_up(call.func, names) if isinstance(call, ast.Call) else None
    return " ← " in getattr(function, "formula", "")


def spell(value: Any, exact: bool = False) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return f"({', '.join(map(spell, value))})"
    # Settings and rewards are round figures, which need no trailing zeros.
    is_round = abs(value) < 1e9 and (exact or value == round(value, 2))
    return amount(value) if is_round else number(value)
