"""What Q started from, where a dict shows an entry only once it has been used."""

import math
from dataclasses import replace

from maze_tui.study.homework.recording import Changes, Recording


def filled_in(recording: Recording, default: float) -> Recording:
    """An entry that appears before its action is taken shows its own starting value.

    The others share that value if there is only one, and are `default` if none was shown. Where
    starting values differ, they stay NaN, and a step that reads one proves nothing.
    """
    start, actions = list(recording.start), recording.env.actions
    size, absent = recording.env.states * actions, {n for n, q in enumerate(start) if math.isnan(q)}
    if not absent:
        return recording
    taken, steps = set(), []

    def without_appearances(changes: Changes) -> Changes:
        new = absent & changes.keys()
        absent.difference_update(new)
        shown = {pair for pair in new if pair % size not in taken}
        for pair in shown:
            start[pair] = changes[pair]
        return {pair: value for pair, value in changes.items() if pair not in shown}

    for step in recording.steps:
        taken.add(actions * step.state + step.action)
        writes = list(filter(None, map(without_appearances, step.writes)))
        changes = {pair: value for each in writes for pair, value in each.items()}
        steps.append(step._replace(changes=changes, writes=writes))
    shown = {each for each in start if not math.isnan(each)}
    usual = shown.pop() if len(shown) == 1 else math.nan if shown else default
    return replace(recording, start=[usual if math.isnan(q) else q for q in start], steps=steps)
