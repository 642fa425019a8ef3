"""The mistakes that a Detective level can hide. Each is the file of its name in faulty/."""

from difflib import ndiff
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maze_tui.engine.algorithm import Algorithm, bundled_file, source_of

FOLDER = Path(__file__).parent / "faulty"


class Bug(NamedTuple):
    # The algorithm that it spoils, the accusation, and what to take away from it.
    algorithm: str
    charge: str
    moral: str


BUGS = {
    "no-discount": Bug(
        "sarsa",
        "γ is left out of the target",
        "Without γ a far reward is worth as much as a near one, so nothing makes it hurry.",
    ),
    "no-step-size": Bug(
        "sarsa",
        "α is left out of the update",
        "Without α, Q jumps all the way to each target, and one unlucky step wipes out the rest.",
    ),
    "old-q-dropped": Bug(
        "sarsa",
        "the old Q is not added back",
        "With = in place of +=, Q holds only the last correction, and so never settles.",
    ),
    "integer-table": Bug(
        "sarsa",
        "Q loses its fractions",
        "A NumPy table of integers drops every fraction, so small corrections are never made.",
    ),
    "max-as-target": Bug(
        "sarsa",
        "next is the best Q, not the pick",
        "That is Q-learning. The two differ only on steps at which the agent explores.",
    ),
    "old-action": Bug(
        "sarsa",
        "next uses the old move again",
        "Q[S2, A] for Q[S2, A2] goes unseen on every straight stretch, and shows at each turn.",
    ),
    "mean-as-target": Bug(
        "sarsa",
        "next is the mean of the four Qs",
        "A plain mean rates a cell as if the agent always moved at random from there.",
    ),
    "timeout-as-end": Bug(
        "sarsa",
        "a timeout counts as the end",
        "A timeout is no part of the maze. The next cell is worth as much as it ever was.",
    ),
    "past-the-end": Bug(
        "sarsa",
        "at the end, next is not 0",
        "It resets before it learns, so the new start's Q leaks into the last move's target.",
    ),
    "last-update-skipped": Bug(
        "sarsa",
        "the last move is never learned",
        "It leaves the loop before the update, and so never learns what a goal or a trap pays.",
    ),
    "traces-not-cleared": Bug(
        "sarsa-lambda",
        "traces outlive their episode",
        "The moves of one episode then share the credit and the blame for the next.",
    ),
    "fade-without-gamma": Bug(
        "sarsa-lambda",
        "traces fade by λ alone",
        "Old moves then get more of each update than the discount gives them.",
    ),
    "only-current-pair": Bug(
        "sarsa-lambda",
        "only the last move is updated",
        "The traces are kept and never used, so it is plain SARSA with more work.",
    ),
    "fade-before-update": Bug(
        "sarsa-lambda",
        "traces fade before the update",
        "Even the move just made then gets only γ × λ of its update.",
    ),
}


@cache
def faulty_learner(name: str) -> Algorithm:
    return bundled_file(FOLDER / f"{name.replace('-', '_')}.py")


def compared_source(name: str) -> list[str]:
    """Its functions. A line begins with - if only the right file has it, and + if only this one."""
    right, faulty = source_of(BUGS[name].algorithm), faulty_learner(name).source
    before, after = (text[text.index("def ") :].splitlines() for text in (right, faulty))
    return [each for each in ndiff(before, after) if not each.startswith("?")]
