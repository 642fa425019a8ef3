"""The mistakes that a Detective level can hide. Each is an edit of its algorithm's own file."""

from difflib import ndiff
from functools import cache

from maze_tui.engine.algorithm import Algorithm, edited_built_in, source_of
from maze_tui.study.mistakes import MISTAKES

BUGS = {key: mistake.case for key, mistake in MISTAKES.items() if mistake.case}


def faulty_source(name: str) -> str:
    source = source_of(BUGS[name].algorithm)
    for old, new in BUGS[name].edits.items():
        if source.count(old) != 1:
            raise ValueError(f"{name}: {old!r} must occur once in {BUGS[name].algorithm}")
        source = source.replace(old, new)
    return source


@cache
def faulty_learner(name: str) -> Algorithm:
    return edited_built_in(BUGS[name].algorithm, faulty_source(name))


def compared_source(name: str) -> list[str]:
    """Its functions. A line begins with - if only the right file has it, and + if only this one."""
    texts = source_of(BUGS[name].algorithm), faulty_source(name)
    before, after = (text[text.index("def ") :].splitlines() for text in texts)
    return [each for each in ndiff(before, after) if not each.startswith("?")]
