"""Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from maze_tui.base.text import printable


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_facts(facts: Mapping[str, object]) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name:<{width}}  {printable(str(value))}")


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. Shows nothing unless on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Preparing (the first run compiles the engine)", total=None)
        yield lambda share: bar.update(task, description=doing, total=1, completed=share)
