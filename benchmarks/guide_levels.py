"""Measure the campaign's Guide levels: python benchmarks/guide_levels.py [LEVEL...] [--write]

For each level it scores the obvious try, draws random placements and climbs to the best that it
can find. It then plays the obvious try and the known solution again with other seeds for the
learner. With --write it stores the figures that the game shows beside a player's.
"""

import argparse
import itertools
import json
import random
import secrets
import sys
from pathlib import Path

from maze_tui.game.campaign import campaign_levels
from maze_tui.game.level import GUIDE, MOST_STARS
from maze_tui.game.references import REFERENCES_FILE

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from placements import Search, as_text, figure_of, pieces, stars_of
from solutions import GUIDES, OBVIOUS

# For a number of pieces other than par, random placements only have to give a median.
FEW_PLACEMENTS = 41
CLIMBING_STEPS = 120
LEARNER_SEEDS = 20
COLUMNS = (
    *("Level", "No pieces", "Obvious try", "Random", "Three stars", "Best found"),
    *("Random with three stars", "Solution, other seeds", "Obvious try, other seeds"),
)


def entry(level, placement):
    return {"figure": figure_of(level, placement), "placement": as_text(placement)}


def references(name, level, seed, placements):
    (stage,), search, solution = level.stages, Search(level, seed), pieces(GUIDES[name])
    stored = {
        "seed": seed,
        "obvious": entry(level, pieces(OBVIOUS[name])),
        "random": [],
        "best": [],
    }
    best = {}
    for count in range(1, sum(stage.pieces.values()) + 1):
        samples = placements if count == stage.par else FEW_PLACEMENTS
        drawn = sorted((search.random_placement(count) for _ in range(samples)), key=search.merit)
        starts = [drawn[-1], search.random_placement(count, list(best.items()))]
        parts = map(dict, itertools.combinations(solution.items(), count))
        best = search.best([*starts, *filter(search.is_legal, parts)], CLIMBING_STEPS)
        stored["random"].append(entry(level, drawn[samples // 2]))
        stored["best"].append(entry(level, best))
        if count == stage.par:
            lucky = sum(stage.stars_for(search.figure(each)) == MOST_STARS for each in drawn)
            stored |= {"placements": samples, "with three stars": lucky}
    return stored


def table_row(name, level, stored, seed):
    (stage,), rng = level.stages, random.Random(seed)
    seeds = [rng.randrange(2**32) for _ in range(LEARNER_SEEDS)]

    def successes(text):
        count = sum(stars_of(level, pieces(text), seed=each) == MOST_STARS for each in seeds)
        return f"{count} of {len(seeds)}"

    at_par = [stored[key][stage.par - 1]["figure"] for key in ("random", "best")]
    figures = (
        figure_of(level, {}),
        stored["obvious"]["figure"],
        at_par[0],
        stage.stars[-1],
        at_par[1],
    )
    return (
        f"`{name}`",
        *(f"{each:g}" for each in figures),
        f"{stored['with three stars']} of {stored['placements']:,}",
        successes(GUIDES[name]),
        successes(OBVIOUS[name]),
    )


def store(key, stored):
    known = json.loads(REFERENCES_FILE.read_text(encoding="utf-8")) | {key: stored}
    lines = (f"{json.dumps(each)}: {json.dumps(known[each])}" for each in sorted(known))
    REFERENCES_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    guides = {name: level for name, level in campaign_levels().items() if level.kind == GUIDE}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", choices=guides, metavar="LEVEL")
    parser.add_argument("--placements", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    for name in arguments.levels or guides:
        stored = references(name, guides[name], arguments.seed, arguments.placements)
        print_row(table_row(name, guides[name], stored, arguments.seed))
        if arguments.write:
            store(guides[name].key, stored)
