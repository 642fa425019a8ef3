"""Checking files, each in a process of its own, or a function in this one."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from maze_tui.algorithms import BASELINE
from maze_tui.base.errors import InputError, explain, require_extra
from maze_tui.base.options import Option
from maze_tui.base.process import WAIT_SECONDS, usable_cores
from maze_tui.base.user_code import UserFault, read_source
from maze_tui.observing.process import Child, Limits
from maze_tui.study.homework.report import Report
from maze_tui.study.homework.update_rules import CHECKABLE

ALGORITHM = Option(
    "algorithm", "", "What the code implements.", words=tuple(CHECKABLE), default=BASELINE
)
N = Option("n", "", "The n for n-step SARSA, if train takes one.", (1, 30), whole=True, default=4)
SECONDS = Option("time_limit", "", "Seconds that each file may take.", (1, 86_400), default=30)
MEGABYTES = Option(
    "memory_limit", "", "Megabytes that each file may use.", (256, 2**20), whole=True, default=2048
)
SEED = Option(
    "seed", "", "Decides the exercises' random numbers.", (0, 2**32 - 1), whole=True, default=0
)
OPTIONS = ALGORITHM, N, SECONDS, MEGABYTES, SEED


class Terms(NamedTuple):
    algorithm: str
    n: int
    time_limit: float
    memory_limit: int
    seed: int
    strict: bool = False

    @classmethod
    def parse(cls, strict: bool = False, **given: object) -> Terms:
        require_extra("gymnasium", "gym")
        values = (
            each.default if given.get(each.name) is None else given[each.name] for each in OPTIONS
        )
        return cls._make(
            [*(each.parse(value) for each, value in zip(OPTIONS, values, strict=True)), strict]
        )


def check_file(
    path: Path, terms: Terms, shows_output: bool = False, running: list[Child] | None = None
) -> Report:
    """A file that cannot be checked gets a report that says why. It runs in an empty folder."""
    try:
        read_source(path)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            limits, work = (
                Limits(terms.memory_limit, shows_output, folder),
                f"{__package__}.judging:judge_file",
            )
            child = Child(path, work, terms.algorithm, terms.seed, terms.n, limits=limits)
            if running is not None:
                running.append(child)
            try:
                report: Report = child.receive(terms.time_limit)
            finally:
                child.close()
    except (InputError, OSError) as error:
        report = Report("", terms.algorithm, error=explain(error))
    return replace(report, file=str(path), strict=terms.strict)


def check_files(paths: Sequence[Path], terms: Terms) -> Iterator[Report]:
    """In order. One more runs than there are cores, since a file may only be waiting."""
    running: list[Child] = []
    with ThreadPoolExecutor(usable_cores() + 1) as pool:
        try:
            for future in [pool.submit(check_file, path, terms, running=running) for path in paths]:
                while not future.done():
                    wait([future], WAIT_SECONDS)
                yield future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for child in running:
                child.close()


def check_function(train: Callable[..., object], terms: Terms) -> Report:
    """With no limits, and with its errors raised as they are."""
    from maze_tui.observing.script import call
    from maze_tui.study.homework.judging import judged
    from maze_tui.study.homework.recording import record_exercises

    try:
        exercises = record_exercises(partial(call, train), terms.seed, terms.n)
    except UserFault as fault:
        raise InputError(str(fault)) from None
    report = judged(exercises, CHECKABLE[terms.algorithm])
    return replace(report, file=getattr(train, "__name__", "train"), strict=terms.strict)
