"""Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from maze_tui.base.errors import InputError, explain
from maze_tui.base.shell import may_recode_output
from maze_tui.base.text import printable


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_source(text: str) -> None:
    """Python reads a file as UTF-8, whatever the encoding of the output that made it."""
    sys.stdout.flush()
    # Every code page keeps ASCII, and in a string an escape stands for the same letter.
    sys.stdout.buffer.write(
        text.encode("ascii" if may_recode_output() else "utf-8", "backslashreplace")
    )


def print_facts(facts: Mapping[str, object]) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name:<{width}}  {printable(str(value))}")


def print_grouped(groups: Mapping[str, Mapping[str, str]]) -> None:
    width = max(len(name) for group in groups.values() for name in group)
    for heading, group in groups.items():
        print(heading)
        print_facts({f"  {name:<{width}}": about for name, about in group.items()})


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. Shows nothing unless on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # On Windows, Rich would judge the console by standard output, which may be redirected.
    console = Console(stderr=True, legacy_windows=False)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Preparing (the first run compiles the engine)", total=None)
        yield lambda share: bar.update(task, description=doing, total=1, completed=share)


class Outputs:
    """Each output is tried whatever became of the others. Failures are reported at the end."""

    def __init__(self) -> None:
        self._failures: list[InputError | OSError] = []

    def __enter__(self) -> Outputs:
        return self

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self._failures.append(error)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if self._failures:
            failures = [error] if isinstance(error, InputError) else []
            lines = (explain(each).removesuffix(".") for each in [*failures, *self._failures])
            raise InputError("; ".join(lines))
