"""Set the exercises, and find the variant of the algorithm that accounts for all the answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import load_module, running
from maze_tui.engine.settings import Settings
from maze_tui.maze.formats.reader import read_maze
from maze_tui.study.homework.choices import oddity
from maze_tui.study.homework.difference import describe_difference, describe_place
from maze_tui.study.homework.mistakes import IN_UPDATES, Mistake
from maze_tui.study.homework.recording import Exercise, Recording, record
from maze_tui.study.homework.update_rules import CHECKABLE, UpdateRule
from maze_tui.study.homework.variants import Variant, explains, valid_variants

# Every move pays something different, so that no slip hides behind a zero.
_RULES = "[rules]\ngoal = 7.3\ntrap = -4.1\nwall = -1.7\nstep = -0.6"


@dataclass(frozen=True)
class Report:
    ok: bool
    lines: list[str]
    mistakes: tuple[Mistake, ...] = ()

    @property
    def diagnosis(self) -> str | None:
        return "; ".join(mistake.name for mistake in self.mistakes) or None


def exercises(algorithm: str) -> list[Exercise]:
    """Short ones that are truncated, then longer ones. The last three have ε 0, 0.3 and 1."""
    base = Settings(algorithm, epsilon=0.5, alpha=0.35, gamma=0.8, max_steps=200).changed(
        {"lam": 0.7}
    )
    line, nook, room = (
        read_maze(f'grid = "{grid}"\n{_RULES}'.encode(), "exercise")
        for grid in ("S.G", r"S..\n.TG", r"S......\n" + r".......\n" * 5 + "......G")
    )
    short = product(((1, 3), (2, 3), (1, 6), (2, 4), (3, 3)), (line, nook), (0.5, 0.9))
    return [
        *(
            Exercise(maze, base.changed({"max_steps": cut, "epsilon": e}), n)
            for (n, cut), maze, e in short
        ),
        Exercise(nook, base, 4),
        Exercise(nook, base.changed({"alpha": 0.2, "gamma": 0.95, "lambda": 0.5}), 10),
        Exercise(room, base.changed({"epsilon": 0, "max_steps": 2000}), 4),
        Exercise(nook, base.changed({"epsilon": 0.3}), 40),
        Exercise(nook, base.changed({"epsilon": 1}), 50),
    ]


def check_file(path: Path, algorithm: str, seed: int = 0) -> Report:
    with running(path):
        train = load_module(path).get("train")
        if not callable(train):
            raise InputError("define train(env, episodes, alpha, gamma, lam, epsilon)")
        recordings = [record(train, each, seed + n) for n, each in enumerate(exercises(algorithm))]
    for each in recordings:
        played, asked = each.transitions[-1].episode, each.exercise.episodes
        if played < asked:
            return Report(False, [f"train was asked for {asked} episodes and played {played}."])
        if not each.began_at_zero:
            return Report(False, ["Q must start from zeros, and yours did not."])
    rule = CHECKABLE[algorithm]
    valid = valid_variants(rule)
    by_length = sorted(recordings, key=lambda each: len(each.transitions))
    for mistakes, variant in _hypotheses(rule):
        if _accounts_for(variant, by_length):
            odd = oddity(variant, *recordings[-3:])
            named = tuple(
                dict.fromkeys([*mistakes, *([odd.mistake] if odd and odd.mistake else [])])
            )
            if mistakes:
                return Report(False, _difference(valid, by_length), named)
            if odd:
                return Report(False, [*describe_place(odd.recording, odd.step), *odd.lines], named)
            steps = sum(len(each.transitions) for each in recordings)
            kind = " and ".join(sorted(variant - {"chooses-late"})) or "accumulating"
            traces = f", with {kind} traces" if rule.traced else ""
            return Report(
                True, [f"Q matches ours after {steps:,} steps in {len(recordings)} runs{traces}."]
            )
    return Report(False, _difference(valid, by_length))


def _hypotheses(rule: UpdateRule) -> Iterator[tuple[tuple[Mistake, ...], Variant]]:
    """No mistake first, then each one, then each two."""
    possible = [mistake for mistake in IN_UPDATES if mistake.applies(rule)]
    for count in range(3):
        for mistakes in combinations(possible, count):
            for words in product(*(mistake.variants for mistake in mistakes)):
                yield from ((mistakes, valid | {*words}) for valid in valid_variants(rule))


def _accounts_for(variant: Variant, recordings: list[Recording]) -> bool:
    return all(explains(variant, each) is not False for each in recordings)


def _difference(valid: list[Variant], recordings: list[Recording]) -> list[str]:
    """From the shortest recording that rules out the last of the valid variants."""
    for each in recordings:
        remaining = [variant for variant in valid if explains(variant, each) is not False]
        if not remaining:
            return describe_difference(valid, each)
        valid = remaining
    raise AssertionError("a valid variant accounts for every recording")
