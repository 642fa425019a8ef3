"""Mechanical mutants of a program, and whether each learns anything else than the original."""

import ast
import random
import traceback
import warnings
from contextlib import suppress
from functools import partial
from itertools import count
from unittest import mock

import gymnasium
import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.observing.program import Program
from maze_tui.study.homework.judging import judged

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Lt: ast.Gt,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.Or: ast.And,
}
# Variables that are easily taken for each other.
ALIKE = (
    {"s", "s2", "x", "there"},
    {"a", "a2", "y"},
    {"alpha", "gamma", "lam", "epsilon"},
    {"terminated", "truncated", "done", "end"},
    {"r", "pay", "target", "delta", "G"},
    {"Q", "Q2", "E", "one", "other"},
)
STEPS_COMPARED = 4000


def mutants_of(source):
    """Descriptions, each with a function that gives the source. The loop and `choose` change."""
    tree = ast.parse(source)
    parts = {each for node in ast.walk(tree) if _is_mutated(node) for each in ast.walk(node)}
    names = {getattr(each, field, None) for each in ast.walk(tree) for field in ("id", "attr")}
    for index, node in enumerate(ast.walk(tree)):
        if node in parts:
            for description, change in _changes_to(node, source, names):
                yield description, partial(_mutated, source, index, change)


def _mutated(source, index, change):
    tree = ast.parse(source)
    change(list(ast.walk(tree))[index])
    return ast.unparse(tree)


def _is_mutated(node):
    if isinstance(node, ast.For):
        return ast.unparse(node.target) == "episode"
    return isinstance(node, ast.FunctionDef) and node.name == "choose"


def _changes_to(node, source, present):
    if isinstance(body := getattr(node, "body", None), list):
        for n, statement in enumerate(body):
            text = ast.unparse(statement).partition("\n")[0]
            yield f"drop `{text}`", lambda e, n=n: e.body.__setitem__(n, ast.Pass())
            if n + 1 < len(body):
                yield f"move `{text}` down", lambda e, n=n: e.body.insert(n + 1, e.body.pop(n))
            if isinstance(statement, ast.While):
                yield (
                    f"move the last of `{text}` out",
                    lambda e, n=n: e.body.insert(n + 1, e.body[n].body.pop()),
                )
    line = source.splitlines()[getattr(node, "lineno", 1) - 1].strip()
    where = f"at column {getattr(node, 'col_offset', 0)} of `{line}`"
    if other := OPERATORS.get(type(getattr(node, "op", None))):
        yield f"{other.__name__} {where}", lambda e: setattr(e, "op", other())
    if isinstance(node, ast.Compare) and (sign := OPERATORS.get(type(node.ops[0]))):
        yield f"{sign.__name__} {where}", lambda e: setattr(e, "ops", [sign()])
    field = "attr" if isinstance(node, ast.Attribute) else "id"
    if isinstance(getattr(node, "ctx", None), ast.Load) and (name := getattr(node, field, None)):
        for new in sorted(next((each & present for each in ALIKE if name in each), set()) - {name}):
            yield f"{new} for {name} {where}", lambda e, new=new: setattr(e, field, new)


class _Stop(BaseException):
    pass


def learning_of(source):
    """Its first steps and its Q after them, when Python simply runs it. None if it cannot.

    Random numbers start afresh at each step, so a mutant that draws one more need not differ.
    """
    tree, steps, turns, make = ast.parse(source), [], count(), gymnasium.make
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            node.body.insert(0, ast.parse("turn()").body[0])

    def turn():
        if next(turns) > 20 * STEPS_COMPARED:
            raise RuntimeError("an endless loop")

    class Noting(gymnasium.Wrapper):
        def step(self, action):
            random.seed(len(steps))
            steps.append((result := super().step(action))[:4])
            if len(steps) == STEPS_COMPARED:
                raise _Stop
            return result

    def seeded(*arguments, **options):
        env = Noting(make(*arguments, **options))
        env.unwrapped.np_random = np.random.default_rng(0)
        return env

    names, code = {"turn": turn}, compile(ast.fix_missing_locations(tree), "mutant", "exec")
    random.seed(0)
    try:
        with mock.patch("gymnasium.make", seeded), warnings.catch_warnings(action="ignore"):
            exec(code, names)
        q = names["result"]
    except _Stop as stop:
        frames = [frame.f_locals for frame, _ in traceback.walk_tb(stop.__traceback__)]
        q = next(e["Q"] if "Q" in e else e["self"].Q for e in frames if "Q" in e or "episode" in e)
    except Exception:
        return None
    rows = q.items() if isinstance(q, dict) else enumerate(q)
    return steps, {state: repr(row.tolist()) for state, row in rows if row.any()}


def verdict_on(path, algorithm):
    """In this process, which is quicker. A mutant that hangs is never given to it."""
    with suppress(InputError):
        return judged(Program(path).entries(), algorithm, seed=0, n=4)
    return None
