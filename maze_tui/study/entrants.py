"""Who takes part in a comparison or a race: a label, a maze, settings and any heuristic."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from maze_tui.algorithms import BASELINE, COMPARED, RIVALS, SWEEPING_BASELINE
from maze_tui.base.errors import InputError
from maze_tui.base.options import spelled_plainly
from maze_tui.engine.algorithm import loaded
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.settings import Settings, with_code_loaded
from maze_tui.history.run import Run, check_learnable
from maze_tui.maze.grid import Maze
from maze_tui.maze.rules import ALL_RULES, Rules, spell_rule

MOST_ENTRANTS = 1000

Sweep = Mapping[str, Iterable[object]]


class Entrant(NamedTuple):
    label: str
    maze: Maze
    settings: Settings
    heuristic: Heuristic | None = None
    # The options and rules that are swept, with this entrant's values. One that it lacks is None.
    swept: Mapping[str, object] = {}

    def start(self) -> Run:
        return Run(self.maze, self.settings, self.heuristic)


class Named(NamedTuple):
    """An algorithm, with any settings that are for this learner alone.

    With no algorithm, it is the learner that `train` would run.
    """

    algorithm: object = None
    own: Mapping[str, object] = {}

    @classmethod
    def parse(cls, given: object) -> Named:
        """From a name or a file, which may be followed by settings, as in `sarsa alpha=0.5`."""
        if not isinstance(given, str):
            return cls(given)
        found = re.fullmatch(r"(?s)(.*?)((?:\s+[\w-]+=\S+)*)\s*", given)
        assert found
        pairs = (word.partition("=") for word in found[2].split())
        return cls(found[1], {_option_name(name): value for name, _, value in pairs})


def entrants(
    maze: Maze,
    algorithms: Sequence[object] = (),
    sweep: Sweep | None = None,
    heuristic: Heuristic | None = None,
    options: Mapping[str, object] | None = None,
) -> list[Entrant]:
    """Every algorithm with every swept value, without and with the user's heuristic."""
    names, swept = _names_and_sweeps(algorithms, sweep)
    field = _Field(maze, names, options or {})
    # A sweep is about one setting, and a heuristic about itself: neither needs three algorithms.
    if not names:
        usual = named_by(maze) or [*map(Named, COMPARED)]
        names = [Named(BASELINE)] if heuristic else [Named()] if swept else usual
    if len(names) * math.prod(map(len, swept.values())) > MOST_ENTRANTS:
        raise InputError(f"a comparison can have {MOST_ENTRANTS:,} learners at most")
    found = []
    for named, values in product(names, product(*swept.values())):
        found.append(field.entrant(named, dict(zip(swept, values, strict=True))))
        if heuristic:
            label = f"{found[-1].label} + {heuristic.name}"
            found.append(found[-1]._replace(label=label, heuristic=heuristic))
    for name in swept:
        if all(each.swept[name] is None for each in found):
            raise InputError(
                f"no learner here takes its {name} from the sweep, so all would be alike"
            )
    return list({each.label: each for each in found}.values())


def racers(
    maze: Maze,
    algorithms: Sequence[object],
    sweep: Sweep,
    heuristic: Heuristic | None,
    options: Mapping[str, object],
) -> list[Entrant]:
    """The left and the right side. Each sweep gives a value to each, and the heuristic is right."""
    names, swept = _names_and_sweeps(algorithms, sweep)
    for name, values in swept.items():
        if len(values) != 2:
            raise InputError(f"a race has two sides, so give two values for {name}")
    if len(names) > 2:
        raise InputError("a race has two sides, so give two algorithms at most")
    field = _Field(maze, names, options)
    if not (names or swept or heuristic):
        names = named_by(maze)[:2]
    names = names or [Named()]
    if len(names) == 1 and not swept:
        return against_a_rival(field.entrant(names[0], {})._replace(heuristic=heuristic))
    left, right = (
        field.entrant(names[side], {name: values[side] for name, values in swept.items()})
        for side in (0, -1)
    )
    check_rivals([left.settings, right.settings])
    return [left, right._replace(heuristic=heuristic)]


def check_rivals(sides: Sequence[Settings]) -> None:
    if len({each.kind.has_agent for each in sides}) > 1:
        raise InputError("dynamic programming moves no agent, so it can race only its own kind")


def named_by(maze: Maze) -> list[Named]:
    """The learners that the maze's file says it is meant to compare. It cannot name code."""
    names = maze.comparison.get("algorithms", [])
    if not isinstance(names, list):
        raise InputError(f"{maze.name}: algorithms is a list of names, under [compare]")
    try:
        named = [Named.parse(str(name)) for name in names]
        return [
            Named(Settings().changed({"algorithm": name}).algorithm, own) for name, own in named
        ]
    except InputError as error:
        raise InputError(f"{maze.name}, under [compare]: {error}") from None


def against_a_rival(own: Entrant) -> list[Entrant]:
    """A learner, and the one that it is usually measured against."""
    if own.heuristic:
        return [own._replace(heuristic=None), own]
    algorithm = own.settings.algorithm
    pairs = [
        *combinations(dict.fromkeys(each.algorithm for each in named_by(own.maze)), 2),
        *RIVALS,
    ]
    baseline = BASELINE if own.settings.kind.has_agent else SWEEPING_BASELINE
    pair = next((pair for pair in pairs if algorithm in pair), (baseline, algorithm))
    return [
        Entrant(str(name), own.maze, own.settings.changed({"algorithm": name})) for name in pair
    ]


def _option_name(name: str) -> str:
    return "lambda" if name == "lam" else spelled_plainly(name)


def _names_and_sweeps(
    algorithms: Sequence[object], sweep: Sweep | None
) -> tuple[list[Named], dict[str, list[object]]]:
    swept: dict[str, list[object]] = {}
    for name, values in (sweep or {}).items():
        given = [values] if isinstance(values, str) else islice(values, MOST_ENTRANTS + 1)
        swept.setdefault(_option_name(name), []).extend(given)
    if not all(swept.values()):
        raise InputError("a sweep needs at least one value")
    named = map(Named.parse, [*algorithms, *swept.pop("algorithm", ())])
    return [Named(loaded(name), own) for name, own in named], swept


class _Field:
    """What the entrants have in common. Those with the same rules share one maze."""

    def __init__(self, maze: Maze, names: Sequence[Named], options: Mapping[str, object]) -> None:
        self._maze, self._options = maze, with_code_loaded(options)
        self._blank = Settings().knowing(*(each.algorithm for each in names))
        self._tasks: dict[Rules, tuple[Maze, Settings]] = {}
        self._task({})  # A fault in the maze or the options is reported before any other.
        for name in options:
            self._check_has_one_meaning(_option_name(name), names)

    def _check_has_one_meaning(self, name: str, names: Sequence[Named]) -> None:
        """Two algorithms may each have an option of their own under one name."""
        methods = (
            self._blank.changed({"algorithm": n}).method for n, own in names if name not in own
        )
        meanings = {each.options[name].help: each.name for each in methods if name in each.options}
        if len(meanings) > 1:
            first, second, *_ = meanings.values()
            raise InputError(
                f"{name} means one thing to {first} and another to {second}. Give it to one "
                f'learner, as in --algorithm "{first} {name}={self._options.get(name, "X")}"'
            )

    def entrant(self, named: Named, sweep: Mapping[str, object]) -> Entrant:
        """Its own settings outrank a sweep, which outranks the options for all."""
        values = {**named.own, **sweep, **named.own}
        # An option of the user's algorithm keeps its name, even if a rule has it too.
        rules = {n: v for n, v in values.items() if n in ALL_RULES.keys() - self._blank.declared}
        options = {name: value for name, value in values.items() if name not in rules}
        maze, settings = self._task(rules)
        settings = settings.as_if_given({"algorithm": named.algorithm, **options})
        known = vars(maze.rules) | settings.options()
        used = {name: known[name] for name in values if name in rules or settings.uses(name)}
        for name in named.own.keys() - used.keys():
            raise InputError(f"{settings.algorithm} has no use for {name}")
        swept = {name: None if name in named.own else used.get(name) for name in sweep}
        varied = [f"{name}={spell_rule(value)}" for name, value in used.items()]
        return Entrant(" ".join([settings.algorithm, *varied]), maze, settings, None, swept)

    def _task(self, rules: Mapping[str, object]) -> tuple[Maze, Settings]:
        maze = self._maze.with_rules(rules)
        if maze.rules not in self._tasks:
            check_learnable(maze)
            self._tasks[maze.rules] = maze, self._blank.on_maze(maze, self._options)
        return self._tasks[maze.rules]
