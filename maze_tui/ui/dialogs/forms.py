"""The particular forms."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from maze_tui.base.errors import InputError
from maze_tui.base.files import FileKind, check_writable, with_home
from maze_tui.base.options import Option
from maze_tui.engine.settings import Settings
from maze_tui.history import breakpoints as stops
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.moments import Moment
from maze_tui.maze.generate import KIND, SEED, TRAPS, generate
from maze_tui.maze.grid import Cell, Maze, parse_cell, parse_size
from maze_tui.maze.rules import RULE_OPTIONS, WIND, Rules, parse_wind, spell_rule
from maze_tui.ui.base_app import BaseApp
from maze_tui.ui.dialogs.choose import Confirm, offered_algorithms
from maze_tui.ui.dialogs.form import Field, Form

_NUMBER = Option("the number", "", "", (0, 1e15), whole=True)


def _optional(parse: Callable[[str], object]) -> Callable[[str], object]:
    return lambda text: parse(text) if text.strip() else None


def single_form(
    heading: str, label: str, about: str, value: str, parse: Callable[[str], object]
) -> Form:
    return Form(
        heading, [Field("it", label, about, value, parse=parse)], lambda values: values["it"]
    )


def settings_form(settings: Settings, heading: str) -> Form:
    """Answers with the options that were changed."""
    now, offered = settings.options(), offered_algorithms(settings)
    used = (option for option in settings.declared.values() if settings.uses(option.name))
    fields = {option.name: Field.of(option, now[option.name]) for option in used}
    fields["algorithm"] = fields["algorithm"]._replace(words=list(offered))
    for name in (name for name in fields if settings.option(name).fixed_at_start):
        fields[name] = fields[name]._replace(help=f"{fields[name].help} A change restarts the run.")

    def finish(values: dict[str, Any]) -> dict[str, object]:
        changed = {name: value for name, value in values.items() if value != now[name]}
        return {k: offered[v] if k == "algorithm" else v for k, v in changed.items()}

    return Form(heading, list(fields.values()), finish)


def size_and_rules_form(maze: Maze) -> Form:
    about = "Rows by columns, up to 1024x1024. The top left corner stays."
    wind = " ".join(map(str, maze.rules.wind))
    fields = [
        Field("size", "Size", about, f"{maze.rows}x{maze.cols}", parse=parse_size),
        *(Field.of(o, spell_rule(getattr(maze.rules, name))) for name, o in RULE_OPTIONS.items()),
        Field("wind", WIND.label, WIND.help, wind, parse=parse_wind),
    ]

    def finish(values: dict[str, Any]) -> tuple[tuple[int, int], Rules]:
        size, rules = values.pop("size"), Rules().changed(values)
        if len(rules.wind) not in (0, maze.cols, size[1]):
            raise InputError(f"wind needs {size[1]} numbers, one for each column, or none")
        return size, rules

    return Form("Size and rules", fields, finish)


def generate_form(like: Maze) -> Form:
    """Answers with a function that makes the maze, as a large one takes a moment."""
    fields = [
        Field.of(KIND, KIND.words[0]),
        Field(
            "size",
            "Size",
            "Rows by columns, up to 1024x1024.",
            f"{max(3, like.rows)}x{like.cols}",
            parse=parse_size,
        ),
        Field.of(TRAPS, 0.04),
        Field.of(SEED, secrets.randbelow(10_000)),
    ]
    return Form("Make a maze", fields, lambda values: partial(generate, **values))


def _whole(text: str) -> object:
    return _NUMBER.parse(text.replace(",", ""))


def go_to_form() -> Form:
    def finish(values: dict[str, Any]) -> Moment:
        given = [Moment(unit, number) for unit, number in values.items() if number is not None]
        if len(given) != 1:
            raise InputError("give either a step or an episode")
        # The screen shows the last move made, which must be one of that episode's.
        return given[0]._replace(steps_in=1)

    about = "An earlier one is reached by going back, and a later one by running on."
    fields = [Field(u, u.capitalize(), about, parse=_optional(_whole)) for u in ("step", "episode")]
    return Form("Go to", fields, finish)


def last_episode_form(episodes: int | None) -> Form:
    about = "Each learner stops once it has played so many. With 0, they go on."
    return single_form("Stop the race", "Episodes", about, str(episodes or 100), _whole)


def breakpoint_form(current: Sequence[Breakpoint], maze: Maze, here: Cell) -> Form:
    def cells(text: str) -> list[Cell]:
        return [parse_cell(each) for each in text.replace(", ", ",").split()]

    def spelled(kind: str) -> str:
        chosen = [each for each in current if each.kind == kind]
        return " ".join(
            "{},{}".format(*b.cell) if b.cell else f"{b.value:.15g}"
            for b in chosen
            if b.cell or kind != "policy"
        )

    switches = {
        "trap": "Trap",
        "goal": "Goal",
        "explore": "Exploring",
        "overrule": "H overrules Q",
        "truncated": "Timeout",
    }
    where = "Cells such as {},{} with spaces between.".format(*here)
    fields = [
        *(
            Field(
                kind,
                label,
                f"Stop on {stops.MEANINGS[kind]}.",
                "on" if Breakpoint(kind) in current else "off",
                ("off", "on"),
            )
            for kind, label in switches.items()
        ),
        *(
            Field(o.name, o.label, o.help, spelled(o.name), parse=_optional(o.parse))
            for o in (stops.DELTA, stops.EPISODE)
        ),
        Field(
            "cell",
            "Entering",
            f"Stop on entering any of these. {where}",
            spelled("cell"),
            parse=cells,
        ),
        Field(
            "policy",
            "New best action",
            f"Stop when it changes in any of these. {where}",
            spelled("policy"),
            parse=cells,
        ),
    ]

    def finish(values: dict[str, Any]) -> list[Breakpoint]:
        chosen = [Breakpoint(kind) for kind in switches if values[kind] == "on"]
        chosen += [
            Breakpoint(k, value=values[k]) for k in ("delta", "episode") if values[k] is not None
        ]
        chosen += [Breakpoint(kind, cell) for kind in ("cell", "policy") for cell in values[kind]]
        return stops.check_breakpoints(chosen, maze)

    return Form("Breakpoints", fields, finish)


def ask_for_file(
    app: BaseApp,
    heading: str,
    suggestion: str,
    kind: FileKind,
    then: Callable[[Path], object],
) -> None:
    """A bare name gets the first suffix. A file is replaced only if the user agrees."""

    def parse(text: str) -> Path:
        try:
            path = with_home(text.strip())
            path = path if path.suffix else path.with_suffix(kind.suffixes[0])
            check_writable(path, kind)
        except InputError:
            raise
        except ValueError, RuntimeError, OSError:
            raise InputError("that cannot be the name of a file") from None
        return path

    def named(path: Path) -> None:
        if path.exists():
            app.ask(Confirm(f"{path} already exists.", "Replace it"), lambda _: then(path))
        else:
            then(path)

    app.ask(single_form(heading, "File", f"Relative to {Path.cwd()}", suggestion, parse), named)
