"""What the engine promises for every listed algorithm, so that a new one is covered unasked."""

import math
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, assert_same_state, ruled
from numba import typeof

import maze_tui as mt
from maze_tui.algorithms import NAMES
from maze_tui.engine.algorithm import built_in, source_of
from maze_tui.engine.journal import WatchedArray
from maze_tui.engine.memory import in_quick_form, watched_parts
from maze_tui.engine.probe import new_probe
from maze_tui.engine.program import Program

pytestmark = pytest.mark.parametrize("name", NAMES)
GRID = ".....T.\n.##....\n...T#.G"
RULES = 'slip = 0.2\non_trap = "restart"\nwind = [0,0,0,1,0,0,0]'
OPTIONS = {"epsilon_decay": 0.99, "initial_q": "random", "max_steps": 90}
VARIED_OPTIONS = [{"gamma": 1}, {"alpha": "average"}]


def started(algorithm, like=None):
    # Dynamic programming needs to know which start a trap leads back to.
    grid = f"S{GRID[1:]}" if not built_in(like or algorithm).kind.has_agent else GRID
    return mt.start(ruled(grid, RULES), algorithm=algorithm, **OPTIONS)


def compiled(algorithm, like=None):
    run = started(algorithm, like)
    run.learner.compile()
    assert run.learner.program().settled and not run.learner.program().obstacle
    return run


def test_interpreted_and_explained_steps_equal_compiled_ones_to_the_bit(name, monkeypatch):
    count = 120 if started(name).learner.work_in_a_step > 1 else 500
    expected = compiled(name).train(steps=count)
    explained = started(name)
    list(explained.records(count))
    assert_same_state(explained, expected)
    monkeypatch.setattr(
        Program, "run", lambda self, my, _, rest, seconds: self.interpreted(my, *rest)
    )
    assert_same_state(started(name).train(steps=count), expected)


def test_learners_that_share_machine_code_give_it_the_same_types(name):
    mazes = [mt.load(each) for each in ("tiny", "windy", "max-bias", "blocking", ["SG"])]
    types_by_program = {}
    for maze, parts, options in product(mazes, product((0, 1), repeat=2), VARIED_OPTIONS):
        h, bonus = (np.ones((maze.rows, maze.cols, 4)) if given else None for given in parts)
        if not built_in(name).kind.has_agent and (any(parts) or "alpha" in options):
            continue
        heuristic = mt.Heuristic("mine", h, bonus) if any(parts) else None
        learner = mt.start(maze, algorithm=name, heuristic=heuristic, **options).learner
        given = learner._my, in_quick_form(learner._my, learner._tables)
        types = typeof((*given, learner._arguments(0, 0, new_probe())))
        assert types_by_program.setdefault(learner.program(), types) == types


def test_rewinding_and_resuming_are_exact(name):
    run = compiled(name).train(steps=200_000)
    mt.save(run.seek(140_001), "run.npz")
    assert_same_state(run, started(name).train(steps=140_001))
    resumed = mt.load_run("run.npz")
    assert_same_state(resumed.train(steps=999), run.train(steps=999))
    assert_same_state(resumed.seek(77), run.seek(77))


def test_the_record_lists_every_value_that_changed(name):
    def everything(run):
        pairs, arrays = np.arange(run.q.size).reshape(-1, 4), {}
        for name, kept in run.learner._memory.items():
            if isinstance(kept, np.ndarray):
                arrays[name] = kept.copy()
            elif name == "z":
                arrays[name] = np.zeros((kept.place.size // 4, 4))
                np.put(arrays[name], *kept.listed())
            elif name != "e":
                arrays |= {f"{name}.{p}": getattr(kept, p).copy() for p in watched_parts(kept)}
        reported = run.learner.estimates(np.arange(run.maze.cells.size), with_h=False)
        given = {reported.policy_source: reported.reported_chances}
        given |= {reported.v_source: reported.reported_v}
        arrays = {name: values for name, values in given.items() if values is not None} | arrays
        return arrays | {"Q": run.q.reshape(-1, 4).copy(), "e": run.learner.traces_at(pairs)}

    run = started(name)
    for _ in range(200):
        arrays, q = everything(run), run.q.copy()
        step = run.step()
        for write in step.writes:
            assert arrays[write.name][write.place] == write.before != write.after
            arrays[write.name][write.place] = write.after
        for array, after in everything(run).items():
            assert np.array_equal(arrays[array], after), array
        for change in step.changes:
            pair = (*change.state, mt.ACTIONS.index(change.action))
            assert q[pair] == change.q_before
            q[pair] = change.q_after
        assert np.array_equal(q, run.q)


def test_the_shown_arithmetic_comes_to_the_shown_result(name):
    for step in started(name).train(steps=300).records(60):
        assert (step.delta_phase.result if step.delta_phase else 0) == step.delta
        for phase in step.phases:
            if phase.updates("δ") or phase.updates("Q"):
                python = phase.arithmetic.replace("×", "*").replace("−", "-")
                assert eval(python, {"sqrt": math.sqrt}) == pytest.approx(phase.result, abs=0.02)


def test_a_copy_run_as_a_users_file_gives_the_same_bits(name, cli, request):
    Path("mine.py").write_text(cli("algorithms", name)[1], encoding="utf-8")
    # Each copy takes seconds to compile, so only one of each kind is.
    is_compiled = name in ("sarsa-lambda", "n-step-sarsa", "dyna-q", "value-iteration")
    steps = 30_000 if is_compiled else 60
    if not is_compiled:
        request.getfixturevalue("never_compiling_files")
    copy = (compiled if is_compiled else started)("mine.py", name)
    copy.train(steps=steps)
    original = compiled(name).train(steps=steps)
    assert np.array_equal(copy.q, original.q) and np.array_equal(copy.h, original.h)
    assert [p.formula for p in copy.step().phases] == [p.formula for p in original.step().phases]


def test_it_is_one_short_file_that_the_rest_does_not_name(name):
    own = ROOT / f"maze_tui/algorithms/{name.replace('-', '_')}.py"
    assert len(source_of(name).splitlines()) <= 85
    # The homework check has to know which rules it can check, and the game which learners it uses.
    allowed = {own, own.with_name("__init__.py"), ROOT / "maze_tui/study/homework/update_rules.py"}
    allowed |= {ROOT / "maze_tui/study/mistakes.py", ROOT / "maze_tui/game/opponents.py"}
    for path in set((ROOT / "maze_tui").rglob("*.py")) - allowed:
        assert not re.search(f"[\"'`]{name}[\"'`]", path.read_text(encoding="utf-8")), path


def test_explaining_a_step_copies_no_whole_table(name, monkeypatch):
    run, copied, copy = mt.train("paper", algorithm=name, steps=30), [0], WatchedArray._copy
    monkeypatch.setattr(
        WatchedArray, "_copy", lambda *given: copied.append(len(places := copy(*given))) or places
    )
    list(run.records(20))
    assert max(copied) < 100
