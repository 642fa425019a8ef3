"""The options that several commands share."""

import ast
import sys
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from maze_tui.algorithms import NAMES
from maze_tui.base.errors import InputError
from maze_tui.base.files import with_home
from maze_tui.base.options import Option
from maze_tui.base.shell import expanded
from maze_tui.base.user_code import read_source
from maze_tui.engine.algorithm import defines_a_loop, loaded, names_a_file
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.settings import ALGORITHM, Settings
from maze_tui.history.loading import resume_run
from maze_tui.history.run import Run, new_run
from maze_tui.history.saving import is_saved_run
from maze_tui.maze.formats.containers import MAX_BYTES
from maze_tui.maze.formats.overrides import Overrides, parse_legend, parse_order
from maze_tui.maze.formats.reader import read_maze
from maze_tui.maze.grid import Maze, parse_cell
from maze_tui.maze.library import load_maze, locate
from maze_tui.maze.rules import ALL_RULES, parse_rules
from maze_tui.observing.script import SIGNATURE
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.study.entrants import Named
from maze_tui.views.catalogue import VIEW_NAMES


class Once(Action):
    """For an option that a user may expect to add up, where a second would drop the first."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: object, flag: str | None = None
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{flag} can be given only once")
        setattr(namespace, self.dest, value)


class Files(Action):
    """For many files, each of which may be a pattern."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, names: Any, flag: str | None = None
    ) -> None:
        setattr(namespace, self.dest, [path for name in names for path in expanded(name)])


def declare_maze(parser: ArgumentParser, default: str | None = "paper", what: str = "") -> None:
    what = what or "a maze file, a bundled maze, a saved run, or - for standard input"
    parser.add_argument("maze", nargs="?", default=default, metavar="MAZE", help=what)
    group = parser.add_argument_group("maze options")
    parser.set_defaults(answer=None)
    about = "which of several in the file, by its name or number"
    group.add_argument("--maze", dest="which", action=Once, metavar="NAME", help=about)
    meaning = 'what symbols mean, such as "X=wall,o=floor"'
    group.add_argument("--legend", action="append", help=meaning)
    pairs = "how the file writes a cell that it lists: row,col or x,y"
    group.add_argument("--pairs", action=Once, metavar="ORDER", help=pairs)
    group.add_argument(
        "--start", action=Once, metavar="R,C", help="start here, counting from 0,0 at the top left"
    )
    group.add_argument("--goal", action=Once, metavar="R,C", help="put the goal here")
    group.add_argument(
        "--rule",
        dest="rules",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"replace a rule, such as slip=0.2; can be repeated. Rules: {', '.join(ALL_RULES)}",
    )


def declare_options(parser: ArgumentParser, options: Iterable[Option], title: str) -> None:
    group = parser.add_argument_group(title)
    for option in options:
        choices = "" if option.bounds else f" One of: {', '.join(option.words)}."
        flag = f"--{option.name.replace('_', '-')}"
        about = (option.help + choices).replace("%", "%%")
        try:
            group.add_argument(flag, metavar="X" if option.bounds else "NAME", help=about)
        except ArgumentError:
            raise InputError(f"an algorithm cannot have the option {flag}: it is taken") from None


def declare_learning(parser: ArgumentParser, without: str = "") -> None:
    """Those of every algorithm, and of any in a file that the command line names."""
    named = Settings().knowing(*map(loaded, _algorithms_named(parser.get_default("typed"))))
    declared = named.declared | {"algorithm": replace(ALGORITHM, words=(*NAMES, "FILE.py"))}
    declared.pop(without, None)
    declare_options(parser, declared.values(), "learning options")
    if "policy" not in declared:  # The user's algorithm may have an option of that name.
        declare_policy(parser, "follow this policy, and so learn to predict its values")
    parser.set_defaults(learning_names=list(dict.fromkeys([*declared, "policy"])))
    several = {"dest": "algorithms", "action": "append"} if without else {"dest": "algorithm"}
    about = f"your own Gymnasium loop, {SIGNATURE}, in place of an algorithm"
    parser.add_argument("--agent", type=_loop_file, metavar="FILE.py", help=about, **several)  # type: ignore[arg-type]
    parser.add_argument(
        "--heuristic",
        action=Once,
        type=Path,
        metavar="FILE.py",
        help="your own h and bonus functions",
    )


def declare_policy(parser: ArgumentParser, doing: str) -> None:
    about = f"{doing}: a grid of ^ > v < like the maze's, with ? for all four alike"
    parser.add_argument("--policy", action=Once, metavar="FILE", help=about)


def _loop_file(name: str) -> str:
    source = read_source(with_home(name))
    with suppress(SyntaxError):  # That is reported with its line when the file is run.
        ast.parse(source)
        if not (names_a_file(name) and defines_a_loop(source)):
            raise InputError(f"{name}: --agent takes a .py file that defines {SIGNATURE}")
    return name


def _algorithms_named(typed: list[str]) -> list[str]:
    scanner = ArgumentParser(add_help=False, exit_on_error=False)
    for flag in ("--algorithm", "--agent", "--sweep"):
        scanner.add_argument(flag, action="append", nargs="?", default=[])
    found, _ = scanner.parse_known_args(typed)
    sweeps = (text.partition("=") for text in filter(None, found.sweep))
    found.algorithm += [_loop_file(name) for name in found.agent if name]
    lists = [*found.algorithm, *(values for name, _, values in sweeps if name == "algorithm")]
    names = (name for text in filter(None, lists) for name in text.split(","))
    return [str(Named.parse(name).algorithm) for name in names]


def declare_breakpoints(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--break",
        dest="breakpoints",
        action="append",
        default=[],
        metavar="WHEN",
        help="stop on cell=R,C, trap, goal, explore, overrule, delta=X, policy=R,C, episode=N "
        "or truncated; can be repeated",
    )


def declare_moment(parser: ArgumentParser, repeated: bool = False) -> None:
    parser.add_argument(
        "--at",
        action="append" if repeated else Once,
        metavar="STEP",
        help="this step, or with episode=N the start of that episode",
    )
    parser.add_argument(
        "--view", action=Once, metavar="NAME", help=f"one of: {', '.join(VIEW_NAMES)}"
    )


def declare_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def declare_display(parser: ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")
    parser.add_argument("--light", action="store_true", help="use the light theme")


def count(text: str) -> int:
    """A whole number, which may be written like 1e6 or 1,000,000."""
    try:
        return int(Option("it", "", "", (0, 1e15), whole=True).parse(text.replace(",", "")))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None


def learning_options(arguments: Namespace) -> dict[str, object]:
    given = {name: getattr(arguments, name) for name in arguments.learning_names}
    return {name: value for name, value in given.items() if value is not None}


def overrides_from(arguments: Namespace) -> Overrides:
    start, goal = (parse_cell(text) if text else None for text in (arguments.start, arguments.goal))
    legend = {k: v for text in arguments.legend or () for k, v in parse_legend(text).items()}
    rules, pairs = parse_rules(arguments.rules), parse_order(arguments.pairs)
    answer: Overrides | None = arguments.answer
    return answer or Overrides(legend or None, start, goal, rules, arguments.which, pairs)


def maze_from(arguments: Namespace) -> Maze:
    return maze_and_heuristic_from(arguments)[0]


def maze_and_heuristic_from(arguments: Namespace) -> tuple[Maze, Heuristic | None]:
    """Of a saved run, its heuristic, and its maze with the run's settings as the maze's own."""
    if arguments.maze == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        return read_maze(data, "standard input", None, overrides_from(arguments)), None
    if saved := saved_run(arguments):
        return replace(saved.maze_for_restart, learning=saved.settings.with_code()), saved.heuristic
    return load_maze(arguments.maze, overrides_from(arguments)), None


def run_from(arguments: Namespace, episodes: int | None = None) -> Run:
    """A new run, or a saved one with any learning options applied from its last step."""
    if saved := saved_run(arguments, learning_options(arguments)):
        if arguments.heuristic:
            raise InputError("a saved run keeps the heuristic that it began with")
        return saved
    return new_run(maze_from(arguments), learning_options(arguments), arguments.heuristic, episodes)


def launch_options(arguments: Namespace, algorithms: Sequence[str | None]) -> LaunchOptions:
    """What the app needs in order to load the same files again."""
    if arguments.maze == "-":
        raise InputError("the app needs the keyboard, so it cannot read a maze from standard input")
    own = next((with_home(name) for name in algorithms if name and names_a_file(name)), None)
    saved = locate(arguments.maze) if names_a_run(arguments) else None
    given = learning_options(arguments), overrides_from(arguments)
    return LaunchOptions(*given, arguments.heuristic, own, saved)


def names_a_run(arguments: Namespace) -> bool:
    return arguments.maze != "-" and is_saved_run(locate(arguments.maze))


def saved_run(arguments: Namespace, options: dict[str, object] | None = None) -> Run | None:
    if not names_a_run(arguments):
        return None
    if (given := overrides_from(arguments)).flags():
        raise InputError("--maze, --legend, --start and --goal do not apply to a saved run")
    return resume_run(locate(arguments.maze), options or {}, given.rules)


def parse_sweeps(texts: Iterable[str]) -> dict[str, list[str]]:
    """The values given for one name add up."""
    sweeps: dict[str, list[str]] = {}
    for text in texts:
        name, _, values = text.partition("=")
        if not values:
            raise InputError(f"a sweep is written like lambda=0,0.5,0.9, not {text!r}")
        sweeps.setdefault(name, []).extend(values.split(","))
    return sweeps
