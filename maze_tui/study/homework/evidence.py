"""Whether recordings that fit a rule could also have shown that they do not."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_tui.study.homework.diagnosis import steps_fitted
from maze_tui.study.homework.following import Follower
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.update_rules import WHOLE_EPISODE
from maze_tui.study.homework.variants import Variant
from maze_tui.study.mistakes import MISTAKES

FEWEST_UPDATES = 20
# These turn one algorithm into another, so the recordings must rule them out.
_RIVALS = "max-as-target", "max-as-expectation", "chosen-as-target", "only-current-pair"


class Doubt(NamedTuple):
    text: str
    # Whether something that the algorithm must do was plainly not done.
    is_fault: bool = False


def doubt_about(variant: Variant, recordings: Sequence[Recording]) -> Doubt | None:
    rule, replays, paid_endings = variant.rule, 0, 0
    # By table, the updates that passed a value back from a later step.
    passed_back = [0] * rule.tables
    for recording in recordings:
        follower, size = Follower(variant, recording), len(recording.start) // rule.tables
        for step, (_, outcome, _) in zip(recording.steps, follower, strict=True):
            known = [each for each in outcome.updates if abs(each.target - each.old) > 0]
            paid_endings += step.terminated and bool(step.reward) and bool(known)
            for each in known:
                later = (
                    any(each.rewards[1:]) if rule.waits_for == WHOLE_EPISODE else each.next_value
                )
                passed_back[each.pair // size] += bool(later)
        replays += follower.replays
    if not paid_endings:
        return Doubt("No episode reached a goal, so the update of a last step was never tested.")
    if (total := sum(passed_back)) < FEWEST_UPDATES:
        return Doubt(f"Only {total} of its updates passed a value back from a later step.")
    if rule.plans and replays < FEWEST_UPDATES:
        return Doubt(
            f"It replayed an earlier step only {replays} times, so it does not plan.", True
        )
    if total > 10 * FEWEST_UPDATES and min(passed_back) < total / 4:
        return Doubt("One of its two tables gets far fewer than half of the updates.", True)
    steps = sum(len(each.steps) for each in recordings)
    for key in _RIVALS:
        if (
            MISTAKES[key].made_in in rule.traits
            and steps_fitted(variant.plus(key), recordings) == steps
        ):
            return Doubt(f"Its steps would look the same with this mistake: {MISTAKES[key].name}.")
    return None
