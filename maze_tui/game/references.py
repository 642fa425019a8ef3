"""How other placements do in the campaign's Guide levels. benchmarks/guide_levels.py finds them."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from maze_tui.game.level import MOST_STARS, Level

REFERENCES_FILE = Path(__file__).with_name("references.json")


class Reference(NamedTuple):
    name: str
    figure: float
    pieces: int


@cache
def stored_references() -> dict[str, Any]:
    """By level key. `best` and `random` list a figure for one piece, for two, and so on."""
    return dict(json.loads(REFERENCES_FILE.read_text(encoding="utf-8")))


def references_for(level: Level, pieces: int) -> list[Reference]:
    """For a try with so many pieces, the most telling first. A user's own level has none."""
    if not (stored := stored_references().get(level.key)):
        return []
    (stage,), obvious = level.stages, stored["obvious"]
    best, random = (
        [Reference(name, each["figure"], count) for count, each in enumerate(stored[key], 1)]
        for key, name in (("best", "best found"), ("random", "random"))
    )
    fewest = next(each for each in best if stage.stars_for(each.figure) == MOST_STARS)
    index = (pieces or fewest.pieces) - 1
    return [
        fewest,
        random[index],
        Reference("obvious try", obvious["figure"], len(obvious["placement"].split())),
        *([] if best[index] == fewest else [best[index]._replace(name=f"best with {index + 1}")]),
    ]
