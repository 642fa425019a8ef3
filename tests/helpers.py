from pathlib import Path

import numpy as np
import pytest

from maze_tui.engine.records import read_step
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.questions import MeaningError
from maze_tui.maze.formats.reader import read_maze

ROOT = Path(__file__).parent.parent


def question_about(text, **given):
    with pytest.raises(MeaningError) as caught:
        maze_of(text, **given)
    return caught.value


def after_one_question(text):
    """The maze at once, or else under the likeliest answer."""
    try:
        return maze_of(text)
    except MeaningError as question:
        return maze_of(text, **question.answer._asdict())


def maze_of(text, **options):
    return read_maze(
        text if isinstance(text, bytes) else text.encode(), "m.txt", None, Overrides(**options)
    )


def ruled(grid, rules):
    return maze_of(f'grid = """\n{grid}\n"""\n[rules]\n{rules}')


def assert_same_state(one, other):
    assert (one.steps, one.settings, str(one.maze)) == (
        other.steps,
        other.settings,
        str(other.maze),
    )
    assert one.position == other.position
    ours, theirs = (
        {"q": each.q, "visits": each.visits, "recent": each.recent, **each.memory}
        for each in (one.learner.snapshot(), other.learner.snapshot())
    )
    assert ours.keys() == theirs.keys()
    for name in ours.keys() - ({"H"} if "update_h" in one.settings.method.hooks else set()):
        assert np.array_equal(ours[name], theirs[name]), name
    assert np.array_equal(one.h, other.h)
    # A run that has been past a million episodes keeps only some of them, even once it is rewound.
    kept = np.isin(other.results["episode"], one.results["episode"]) | (one.log.stride == 1)
    assert np.array_equal(one.results, other.results[kept])


def straight_replay(run):
    """A new run given the same interventions at the same steps, and never rewound."""
    again = type(run)(run.origin.maze, run.origin.settings, run.heuristic)
    for event in run.timeline.events:
        if event.step <= run.steps:
            again.train(steps=event.step - again.steps)
            event.apply(again.learner)
    return again.train(steps=run.steps - again.steps)


def walk(run, *actions):
    """Each a′ is whatever the agent chose, so tests use it only where Q(s′,·) is still 0."""
    steps = []
    for action in actions:
        run.force(action)
        steps.append(run.step())
    return steps


def lived_steps(run, episodes):
    """From the quick log of steps, since a full record of each would take far longer."""
    unrecorded = dict.fromkeys(
        ["choice", "decision", "opening", "settings", "phases", "_pairs", "_values"]
    )
    return [
        read_step(row, run.maze, **unrecorded)
        for _, rows in run.navigator.logging(episode=episodes)
        for row in rows.copy()
    ]
