"""The duel: what skill earns against each opponent, and what each one's weakness costs it."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from timing import report, seconds

from maze_tui.game.opponents import LADDER

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from duel_players import map_reader, path_lengthener, played, q_reader, random_blocker, trained
from duel_weaknesses import cost_of_weakness

BOARDS = 100


def measure_opponent(opponent, seeds):
    scores = {}
    for player in (random_blocker, path_lengthener, map_reader, q_reader):
        scores[player] = np.array([played(seed, opponent, player).score for seed in seeds])
        figure = f"{scores[player].mean():.0f}, wins {(scores[player] >= opponent.mark).mean():.0%}"
        report(f"{opponent.name}: mean score of {player.__name__}", figure)
    for other, target in ((random_blocker, "85%"), (path_lengthener, "over 50%"), (map_reader, "")):
        lead = scores[q_reader] - scores[other]
        share = f"{(lead > 0).mean():.0%}, ties {(lead == 0).mean():.0%}"
        report(f"{opponent.name}: q_reader beats {other.__name__}", share, target)
    weak, cured = cost_of_weakness(opponent, seeds)
    report(f"{opponent.name}: its weakness costs; once cured", f"{weak:.0f}; {cured:.0f}")


def measure(seed):
    """Every player meets every opponent on the same boards."""
    seeds = range(seed, seed + BOARDS)
    for opponent in LADDER:
        measure_opponent(opponent, seeds)
    took = max(seconds(partial(trained, each, LADDER[-1])) for each in seeds)
    report(f"starting a duel, slowest of {BOARDS}", f"{1000 * took:.0f} ms", "1 s")
