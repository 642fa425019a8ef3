"""The rules of the duel, how it is started, and that skill pays."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from duel_players import path_lengthener, played, q_reader, random_blocker, trained
from duel_weaknesses import cost_of_weakness
from helpers import maze_of

import maze_tui as mt
from maze_tui.algorithms import NAMES, TOPICS
from maze_tui.base.jobs import finish
from maze_tui.engine.algorithm import source_of
from maze_tui.game.duel import ROUNDS, Duel
from maze_tui.game.duel_board import WAY, board_from, seed_of_the_day, seeded_board
from maze_tui.game.duel_route import route_fault, route_of
from maze_tui.game.opponents import LADDER, first_unbeaten
from maze_tui.game.pieces import Piece, with_obstacles
from maze_tui.game.progress import Progress

Q_LEARNING = LADDER[2]
RING = "S...G\n.###.\n....."
each_opponent = pytest.mark.parametrize("opponent", LADDER, ids=lambda each: each.name)


def duel_in(text):
    duel = Duel(board_from(maze_of(text)), Q_LEARNING, {"epsilon": 0})
    duel.run = finish(duel.training())
    return duel


@pytest.fixture
def started(cli, monkeypatch):
    """Runs `play`, and returns what it would have put on the screen."""

    def start(*arguments):
        games = []
        monkeypatch.setattr("maze_tui.ui.launch.play", lambda game, _: games.append(game))
        assert cli("play", *arguments)[0] == 0
        return games[0]

    return start


def test_a_seed_gives_one_board_and_one_duel():
    assert str(seeded_board(1)).split()[:2] == ["...........", ".#........G"]
    assert {Duel(seeded_board(seed), LADDER[0]).way for seed in range(4)} == {WAY}
    one, other = (played(3, LADDER[0], random_blocker) for _ in range(2))
    assert [each.moves for each in one.rounds] == [each.moves for each in other.rounds]
    assert len(one.rounds) == ROUNDS and one.key == other.key != trained(3, LADDER[1]).key


def test_a_round_scores_the_extra_moves_and_reports_the_engines_own_values():
    duel = trained(7, LADDER[0])
    before, old_route = duel.run.q, route_of(duel.run.learner)
    duel.add(round_ := finish(duel.playing((4, 9), "wall")))
    assert duel.score == duel.run.steps - round_.before.steps - 3 * WAY > 0
    assert round_.broken
    for cell, action, was, now in round_.broken:
        assert old_route[duel.board.state(cell)] == action
        assert duel.board.state(cell) not in route_of(duel.run.learner)
        assert (was, now) == (before[cell][action], duel.run.q[cell][action])
        assert now < was


@pytest.mark.parametrize(("kind", "fault"), [("wall", "hits a wall"), ("trap", "ends in a trap")])
def test_the_route_is_the_greedy_one_and_stops_where_that_fails(kind, fault):
    run = duel_in(RING).run
    assert not route_fault(run.learner) and route_of(run.learner) == {0: 1, 1: 1, 2: 1, 3: 1}
    run.edit(with_obstacles(run.maze, {(0, 3): Piece(kind)}))
    assert route_fault(run.learner) == fault and route_of(run.learner) == {0: 1, 1: 1, 2: 1}


def test_a_piece_needs_open_floor_and_must_leave_a_way():
    duel = duel_in(RING)
    duel.add(finish(duel.playing((0, 3), "trap")))
    for cell, kind, words in (
        ((0, 1), "trap", "no trap left"),
        ((0, 0), "wall", "open floor"),
        ((0, 3), "wall", "open floor"),
        ((2, 2), "wall", "no way"),
    ):
        with pytest.raises(mt.InputError, match=words):
            duel.check(cell, kind)


def test_a_full_board_ends_the_duel_early():
    duel = duel_in("S.\n.G")
    duel.add(finish(duel.playing((0, 1), "wall")))
    assert duel.is_over and duel.hand


def test_a_maze_of_ones_own_keeps_its_farthest_start_and_all_its_goals():
    duel = duel_in("S...S.G\n......G")
    assert (duel.start, duel.way, len(duel.board.goals)) == (0, 6, 2)
    assert not route_fault(duel.run.learner)


@pytest.mark.parametrize("name", sorted({*NAMES} - {*TOPICS["Dynamic programming"]}))
def test_any_learner_that_moves_can_be_fought(name):
    duel = Duel(board_from(maze_of(RING)), None, {"algorithm": name, "max_steps": 12})
    duel.run = finish(duel.training())
    assert len(finish(duel.playing((0, 2), "trap")).moves) == 3


def test_the_options_that_start_a_duel(started, never_compiling_files):
    Path("mine.py").write_text(source_of("sarsa"), encoding="utf-8")
    assert started() is None
    seeded, daily = started("--seed", 7), started("--daily")
    assert str(seeded.board) == str(seeded_board(7)) and seeded.opponent is LADDER[0]
    assert daily.run.settings.seed == seed_of_the_day() and daily.opponent is LADDER[-1]
    assert seeded.mark and started("--opponent", "dyna-q").opponent is LADDER[-1]
    mine = started("--algorithm", "mine.py")
    assert mine.again().run.settings.method.is_users and not mine.opponent
    own = started("windy", "--opponent", "q-learning", "--seed", 3)
    assert any(own.board.rules.wind) and own.again().run.settings.seed == 4
    for altered in (["cup"], ["--rule", "slip=0.2"], ["--episodes", 9], ["--epsilon", 0.9]):
        assert not started(*altered).again().mark


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("line.txt", "more open maze"),
        ("--rule on_trap=end", "sends the agent back"),
        ("huge.txt", "too large for a duel"),
        ("--algorithm value-iteration", "cannot fight a duel"),
        ("--daily --seed 1", "its own board"),
        ("--opponent dyna-q --algorithm sarsa", "either"),
    ],
)
def test_a_duel_that_cannot_be_gets_one_message(cli, command, words):
    Path("line.txt").write_text("S....G")
    Path("huge.txt").write_text(str(mt.generate(size=(30, 30))))
    code, _, errors = cli("play", *command.split())
    assert code == 2 and words in errors and len(errors.splitlines()) == 1


def test_earlier_scores_outlast_a_duel_and_do_not_climb_its_ladder(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(Path(__file__).parent / "data/format-1/progress.json", tmp_path / "data")
    Progress().note_best(f"beat {LADDER[0].name}", 12)
    before = Progress().entries
    assert first_unbeaten(Progress()) is LADDER[0]
    Progress().note_best(LADDER[0].key, 500)
    kept = json.loads(Progress().path.read_text())
    assert kept == {"format_version": 1, "entries": before | {LADDER[0].key: 500}}
    assert first_unbeaten(Progress()) is LADDER[1]


def test_reading_the_learner_pays():
    """A small sample of what `benchmarks/run.py duel` measures."""
    games = [(seed, LADDER[seed % len(LADDER)]) for seed in range(1000, 1008)]
    reading, blocking, lengthening = (
        np.array([played(*game, player).score for game in games])
        for player in (q_reader, random_blocker, path_lengthener)
    )
    assert (reading > blocking).mean() >= 0.85 and (reading > lengthening).mean() > 0.5


@each_opponent
def test_each_weakness_goes_when_its_cause_does(opponent):
    weak, cured = cost_of_weakness(opponent, range(1000, 1004))
    assert weak > 1.5 * cured
