"""Following a recording step by step with one variant of the rule, for as long as it fits."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.study.homework.recording import Recording, Transition
from maze_tui.study.homework.schedules import Schedule, fitted
from maze_tui.study.homework.variants import (
    Memory,
    Rates,
    RuleOutput,
    Variant,
    as_they_see_it,
    faded_traces,
    next_actions,
    updated,
)

# Loose enough for float32 tables.
TOLERANCE = 2e-4
# Many loops drop traces under 0.01, so with traces this share of the update may be missing.
FAINT_TRACE = 0.02
MOST_BRANCHES = 300
SCHEDULED = "alpha-of-the-step", "alpha-of-each-pair", "epsilon-falls"


class Branch(NamedTuple):
    """One way in which the run may have gone, since not all of it can be seen."""

    memory: Memory
    schedule: Schedule
    # The latest update, as the variant makes it.
    update: RuleOutput
    # How often it has had to assume an unseen a′ that was not a best one.
    strays: int = 0


class Followed(NamedTuple):
    # Those that fit all that has been seen so far, and all that were tried for this step.
    fitting: list[Branch]
    tried: list[Branch]


class TooManyBranchesError(Exception):
    pass


def follow(
    variant: Variant, recording: Recording, given_rates: Sequence[Rates] = ()
) -> Iterator[Followed]:
    """Ends with the first step that nothing fits. `given_rates` has those of each step."""
    request, start = recording.request, recording.tables[0]
    assert start is not None
    memory = Memory(start, np.zeros_like(start))
    rates = Rates(request.alpha, request.gamma, request.lam, request.epsilon)
    branches = [Branch(memory, Schedule(rates, np.ones_like(start)), RuleOutput(memory, []))]
    episode: list[Transition] = []
    # A second draw explores about as often as the first does.
    most_strays = 12 + 2 * recording.strays if variant.has("action-redrawn") else np.inf
    for step, move in enumerate(recording.transitions):
        seen = None if variant.has("updates-late") and not move.ends else recording.tables[step + 1]
        episode.append(as_they_see_it(variant, move))
        progress = Followed([], [])
        for branch in branches:
            if given_rates:
                branch = branch._replace(schedule=branch.schedule._replace(rates=given_rates[step]))
            values = branch.memory.q[move.went.next_state].tolist()
            for action in next_actions(variant, branch.memory.q, episode[-1]):
                strays = branch.strays + (most_strays < np.inf and values[action] < max(values))
                if strays <= most_strays:
                    _grow(
                        variant,
                        branch._replace(strays=strays),
                        episode,
                        move,
                        action,
                        seen,
                        progress,
                    )
        branches = progress.fitting if seen is None else _distinct(progress.fitting)
        if len(branches) > MOST_BRANCHES:
            raise TooManyBranchesError
        yield progress._replace(fitting=branches)
        if not branches:
            return
        if move.ends:
            episode = []


def _grow(
    variant: Variant,
    branch: Branch,
    episode: list[Transition],
    move: Transition,
    next_action: int,
    seen: Floats | None,
    progress: Followed,
) -> None:
    before, schedule = branch.memory.q, branch.schedule
    update_with = partial(
        updated, variant, memory=branch.memory, episode=episode, next_action=next_action
    )
    update = update_with(schedule.rates)
    progress.tried.append(Branch(update.memory, schedule, update))
    if seen is not None:
        margin = TOLERANCE * (1 + np.abs(before))
        if variant.rule.traced:
            margin = margin + FAINT_TRACE * np.abs(seen - before).max()
        if variant.has(*SCHEDULED):
            if not (found := fitted(variant, schedule, update_with, before, seen, margin)):
                return
            update, schedule = found
        elif not (np.abs(update.memory.q - seen) <= margin).all():
            return
    after = update.memory.q if seen is None else seen
    for e in faded_traces(variant, schedule.rates, update.memory.e, before, after, move):
        progress.fitting.append(
            Branch(update.memory._replace(q=after, e=e), schedule, update, branch.strays)
        )


def _distinct(branches: list[Branch]) -> list[Branch]:
    """They all have the Q that was seen. Of those with the same traces, the freest is kept."""
    if len(branches) < 2:
        return branches
    kept: dict[bytes, Branch] = {}
    for branch in branches:
        key = np.append(branch.memory.e, 1000 * branch.memory.q_old).round(2).tobytes()
        if other := kept.get(key):
            branch = other._replace(schedule=other.schedule.or_else(branch.schedule))
        kept[key] = branch
    return list(kept.values())


def ending(variant: Variant, recording: Recording) -> list[Branch] | None:
    """The branches that fit the whole recording. None if too much was unseen to tell."""
    try:
        *_, progress = follow(variant, recording)
    except TooManyBranchesError:
        return None
    return progress.fitting
