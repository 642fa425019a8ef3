"""Matches with no screen."""

import random
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, stdev

import numpy as np
import pytest
from helpers import maze_of, ruled

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.match import Match, rival_settings
from maze_tui.game.opponents import LADDER
from maze_tui.game.prize_maze import PRIZES, TOLL, prize_maze


def play_out(match, choose):
    """`choose` sees only the moves to each prize, what it has found, and the episodes left."""
    while not match.over:
        ways = {name: match.way_to(state, match.state) for name, state in match.prizes.items()}
        moves = {name: len(way) for name, way in ways.items()}
        for action in ways[choose(moves, match.found, match.episodes - len(match.yours))]:
            match.play(action)
        match.next_episode()
    return sum(each.score for each in match.yours)


def thoughtful(moves, found, left):
    """It tries a new prize while the chance of a better one is worth the episodes left."""
    hidden = [worth for worth in PRIZES if worth not in found.values()]
    best = max((found[name] - moves[name] for name in found), default=-np.inf)

    def prospect(name):
        if name in found:
            return left * (found[name] - moves[name])
        return fmean(w - moves[name] + (left - 1) * max(best, w - moves[name]) for w in hidden)

    return max(moves, key=prospect)


def test_over_200_mazes_thought_beats_blindness_and_so_does_the_top_of_the_ladder():
    rng, mazes = random.Random(0), [prize_maze(seed) for seed in range(200)]
    players = {
        "thoughtful": thoughtful,
        "nearest": lambda moves, *_: min(moves, key=moves.get),
        "at random": lambda moves, *_: rng.choice(list(moves)),
    }
    totals = {name: [] for name in (*players, *(each.name for each in LADDER))}
    for maze in mazes:
        for opponent, name in zip(LADDER, [*players, None], strict=True):
            match = Match.for_prizes(maze, opponent)
            if name:
                totals[name].append(play_out(match, players[name]))
            totals[opponent.name].append(match.rival.train(episodes=match.episodes).total_reward)
    print({name: round(fmean(each), 1) for name, each in totals.items()})

    def is_clearly_above(one, other):
        leads = np.subtract(totals[one], totals[other]).tolist()
        return fmean(leads) > 4 * stdev(leads) / len(leads) ** 0.5

    for blind in ("nearest", "at random"):
        assert is_clearly_above("thoughtful", blind) and is_clearly_above(LADDER[-1].name, blind)
    assert all(is_clearly_above(b.name, a.name) for a, b in pairwise(LADDER))


@pytest.mark.parametrize("opponent", LADDER, ids=lambda each: each.name)
def test_an_opponent_begins_with_no_knowledge_of_what_pays_what(opponent):
    maze = prize_maze(3)
    worths = [*PRIZES[::-1], TOLL, -1], [*PRIZES, -1, TOLL]
    rivals = []
    for rewards in worths:
        tiles = tuple(replace(t, reward=r) for t, r in zip(maze.tiles, rewards, strict=True))
        rivals.append(Match.for_prizes(replace(maze, tiles=tiles), opponent).rival)
    one, other = rivals
    assert np.array_equal(one.q, other.q) and one.q.any()
    assert all(np.array_equal(array, other.memory[name]) for name, array in one.memory.items())


def test_a_learner_that_is_told_the_prizes_shares_them_with_the_player():
    assert not Match.for_prizes(prize_maze(3), None, {"algorithm": "sarsa"}).found
    told = Match.for_prizes(prize_maze(3), None, {"algorithm": "hasarsa-map"})
    assert sorted(told.found.values()) == list(PRIZES)


def test_a_seed_gives_everyone_the_same_maze_and_playing_again_another():
    assert str(prize_maze(7)) == str(prize_maze("7")) != str(prize_maze(8))
    match = Match.for_prizes(prize_maze(10**6), LADDER[1])
    again = match.rematch()
    assert str(again.maze) != str(match.maze) and again.opponent is LADDER[1]
    assert not match.maze.traps and sorted(t.reward for t in match.maze.tiles[:5]) == list(PRIZES)


def test_walking_to_a_prize_takes_a_gate_only_once_it_is_known_to_be_free():
    text = 'grid = """\nSa1\n.#.\n...\n"""\n[rules]\nstep = -1\n'
    text += '[tiles]\n1 = { kind = "goal", reward = 9 }\n'
    for reward, moves in ((-1, 2), (TOLL, 6)):
        maze = mt.load(text + f"a = {{ reward = {reward} }}")
        match = Match.for_prizes(maze, LADDER[0])
        assert len(match.way_to(2, 0)) == 6
        assert [match.play(1).reward for _ in range(2)] == [reward, 9]
        assert len(match.way_to(2, 0)) == moves and match.yours[0].score == 9 + reward


def test_no_blind_step_ends_an_episode_for_either_side():
    maze = maze_of("ST.\n..G")
    match = Match(maze, rival_settings(maze))
    assert match.play(1).reward == -5 and match.state == 0 and not match.between_episodes
    assert match.rival.maze.rules.on_trap == "restart" and match.known[0, 1]


def test_both_players_have_the_same_starts_and_the_player_slips_too():
    maze = ruled("....\n....\n...G", "slip = 0.5")
    match = Match(maze, rival_settings(maze, {"max_steps": 6}), episodes=12)
    slips = 0
    while not match.over:
        slips += match.play(1).direction != 1
        if match.between_episodes:
            match.theirs.append(finish(match.rival_playing()))
            if not match.over:
                match.next_episode()
    again = mt.start(maze, algorithm="hasarsa-map", max_steps=6)
    assert [maze.state(again.train(episodes=bool(n)).cell) for n in range(12)] == match.starts
    assert [each.score for each in match.theirs] == again.train(episodes=1).results[
        "reward"
    ].tolist()
    assert slips and len(set(match.starts)) > 1


def test_an_altered_match_keeps_its_rules_and_is_no_win_on_the_ladder():
    slippery = Match.for_prizes(prize_maze(1).with_rules({"slip": 0.3}), LADDER[0])
    short, usual = (Match.for_prizes(prize_maze(1), LADDER[0], episodes=n) for n in (1, None))
    assert slippery.rematch().maze.rules.slip == 0.3 and usual.rematch().is_standard
    assert not (slippery.is_standard or short.is_standard)


def test_asking_the_way_tells_nothing_of_an_unseen_cell():
    maze = maze_of("S.\n#.\n.G")
    match = Match(maze, rival_settings(maze))
    assert match.way_to(1, 0) == match.way_to(2, 0) == []
