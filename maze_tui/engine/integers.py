"""Making a user's compiled code raise where it would silently differ from Python.

Compiled integers have 64 bits, so a product can wrap round and `2 ** -1` is 0. Compiled `.flat`
has no bounds check. A step that raises is taken by Python instead.
"""

import ast
from typing import Any


# `native.py` has the compiled forms of these four.
def multiply(a: Any, b: Any) -> Any:
    return a * b


def power(a: Any, b: Any) -> Any:
    return a**b


def shift_left(a: Any, b: Any) -> Any:
    return a << b


def flat_view(array: Any) -> Any:
    return array.flat


_CHECKED: dict[type, Any] = {ast.Mult: multiply, ast.Pow: power, ast.LShift: shift_left}
CHECKED_OPERATIONS = {f"_{each.__name__}": each for each in (*_CHECKED.values(), flat_view)}


def with_exact_integers(tree: ast.FunctionDef) -> ast.FunctionDef:
    return ast.fix_missing_locations(_Checking().visit(tree))  # type: ignore[no-any-return]


class _Checking(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        checked = _CHECKED.get(type(node.op))
        return _call(checked, node, node.left, node.right) if checked else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """`x *= y` may change an array in place, so it is checked and then done as written."""
        self.generic_visit(node)
        checked, target = _CHECKED.get(type(node.op)), node.target
        if not (checked and isinstance(target, ast.Name)):
            return node
        operand = ast.Name("_operand", ast.Load())
        keep = ast.Assign([ast.Name(operand.id, ast.Store())], node.value)
        check = ast.Expr(_call(checked, node, ast.Name(target.id, ast.Load()), operand))
        node.value = operand
        return [ast.copy_location(keep, node), ast.copy_location(check, node), node]

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        is_flat = node.attr == "flat" and isinstance(node.ctx, ast.Load)
        is_own = ast.unparse(node.value) == "my"
        return _call(flat_view, node, node.value) if is_flat and not is_own else node


def _call(function: Any, place: ast.AST, *arguments: ast.expr) -> ast.Call:
    call = ast.Call(ast.Name(f"_{function.__name__}", ast.Load()), list(arguments), [])
    return ast.copy_location(call, place)
