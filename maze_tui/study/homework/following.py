"""Following a recording step by step with one variant of a rule, for as long as it fits.

Each step starts from the program's own Q, so one difference does not carry over into the next.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from maze_tui.study.homework.recording import Changes, Recording, Step
from maze_tui.study.homework.step_sizes import StepSizes
from maze_tui.study.homework.variants import (
    FAINT_TRACE,
    NO_TRACES,
    Outcome,
    Rule,
    Traces,
    Variant,
)

# Relative to the numbers in an update. It is loose enough for tables of float32.
PRECISION = 2e-6
MOST_TRACES = 30


class Followed(NamedTuple):
    fits: bool
    # The one that fits, or else the nearest. In planning, that of the first write that does not.
    outcome: Outcome
    seen: Changes


class Follower:
    def __init__(self, variant: Variant, recording: Recording) -> None:
        self._variant, self._recording, env = variant, recording, recording.env
        self.q = list(recording.start)
        self.sizes = StepSizes(variant.alpha, env.actions, PRECISION)
        self._rule = Rule(variant, self.q, env.states, env.actions, self.sizes)
        # For planning: what each pair has been seen to lead to, and the replays of other pairs.
        self._model: dict[int, dict[object, Step]] = defaultdict(dict)
        self.replays = 0

    def __iter__(self) -> Iterator[Followed]:
        """Ends with the first step that does not fit. Until the next is asked for, `q` is older."""
        episode: list[Step] = []
        possible, spare_strays = [NO_TRACES], 12.0
        for step in self._recording.steps:
            first_state = (episode[0] if episode else step).state
            episode.append(self._rule.as_they_see_it(step, first_state))
            if self._variant.rule.plans:
                followed = self._planned(episode[-1])
            else:
                followed, fitting = self._matched(episode, possible, step.changes)
                possible = []
                for traces in fitting:
                    faded = self._rule.faded(traces, step, step.changes)
                    possible += [each for each in faded if each not in possible]
                del possible[MOST_TRACES:]
            if self._variant.has("action-redrawn") and not step.terminated:
                # A second draw explores about as often as the first does.
                row, updates = self._rule.row(step.next_state), followed.outcome.updates
                spare_strays += 2 * (not step.ends and row[step.then_action] < max(row))
                spare_strays -= bool(updates) and updates[0].next_value < max(row)
                followed = followed._replace(fits=followed.fits and spare_strays >= 0)
            yield followed
            if not followed.fits:
                return
            self._apply(step.changes)
            if step.ends:
                episode = []

    def _matched(
        self, episode: list[Step], possible: list[Traces], seen: Changes
    ) -> tuple[Followed, list[Traces]]:
        fitting, tried, sizes = [], [], []
        for traces in possible:
            for outcome in self._rule.outcomes(episode, traces, seen):
                if not self._fits(outcome, seen):
                    tried.append(outcome)
                    continue
                fitting.append(outcome)
                sizes.append(self.sizes.found)
                if not self.sizes.falls:
                    break
        if fitting:
            self.sizes.keep(sizes[0], is_certain=sizes.count(sizes[0]) == len(sizes))
            return Followed(True, fitting[0], seen), [each.traces for each in fitting]
        if len(tried) > 1:
            tried.sort(key=lambda each: max(self.gaps(each, seen).values()))
        return Followed(False, tried[0], seen), []

    def _planned(self, step: Step) -> Followed:
        """Each write is the real update, or the update of a step that has happened before."""
        actions = self._recording.env.actions
        own = actions * step.state + step.action
        self._model[own][step.reward, step.next_state, step.terminated] = step
        real, _ = self._matched([step], [NO_TRACES], {})
        for write in step.writes:
            if not real.fits and (now := self._matched([step], [NO_TRACES], write)[0]).fits:
                real = now
            else:
                pair = next(iter(write))
                replayed = reversed(self._model[pair].values() or [step])
                tries = [self._matched([each], [NO_TRACES], write)[0] for each in replayed]
                if not any(each.fits for each in tries):
                    return tries[0]
                self.replays += pair != own
            self._apply(write)
        return real

    def gaps(self, outcome: Outcome, seen: Changes) -> Changes:
        """How far each value is from the outcome's, beyond what rounding explains."""
        q, values, scale, faint_margin = self.q, outcome.values, 0.0, 0.0
        for each in outcome.updates:
            scale = max(scale, abs(each.target), abs(each.old), abs(each.next_value))
            if outcome.traces.faint and each.alpha:
                drift = abs(each.old - values[each.pair]) / max(each.alpha, 1e-9)
                faint_margin = (
                    2 * FAINT_TRACE * each.alpha * max(drift, abs(each.target - each.old))
                )
        gaps, faint, floor = {}, outcome.traces.faint, self._recording.resolution
        for pair in values.keys() | seen.keys():
            theirs, ours = seen.get(pair, q[pair]), values.get(pair, q[pair])
            if pair in seen and not math.isfinite(theirs):
                gaps[pair] = math.inf
            elif not math.isnan(theirs - ours):  # A value that is not known proves nothing.
                margin = PRECISION * (scale + abs(theirs)) + floor
                gaps[pair] = abs(theirs - ours) - margin - (faint_margin if pair in faint else 0)
        return gaps

    def _fits(self, outcome: Outcome, seen: Changes) -> bool:
        return max(self.gaps(outcome, seen).values(), default=0) <= 0

    def _apply(self, changes: Changes) -> None:
        for pair, value in changes.items():
            self.q[pair] = value
