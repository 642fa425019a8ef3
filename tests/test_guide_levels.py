"""The Guide levels with no screen. benchmarks/guide_levels.py measures them at length."""

from dataclasses import replace

import pytest
from placements import Search, figure_of, pieces, stars_of
from solutions import GUIDES, OBVIOUS

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.campaign import campaign_levels
from maze_tui.game.guiding import counting_falls, guided_run, placement_in, score_of
from maze_tui.game.references import references_for, stored_references

LEVELS = {name: level for name, level in campaign_levels().items() if level.kind == "guide"}
OTHER_SEED = 2**20


@pytest.mark.parametrize("name", LEVELS)
def test_a_solution_earns_three_stars_and_no_pieces_none(name):
    level = LEVELS[name]
    assert stars_of(level, {}) == 0 and stars_of(level, pieces(GUIDES[name])) == 3


@pytest.mark.parametrize("name", LEVELS)
def test_the_stored_figures_hold_and_luck_or_the_obvious_try_fails(name):
    """If this fails after a change, run benchmarks/guide_levels.py --write."""
    level = LEVELS[name]
    (stage,), stored = level.stages, stored_references()[level.key]
    assert stage.obvious and pieces(stored["obvious"]["placement"]) == pieces(OBVIOUS[name])
    for each in stored["obvious"], stored["random"][stage.par - 1], stored["best"][stage.par - 1]:
        assert figure_of(level, pieces(each["placement"])) == each["figure"]
    assert len(stored["best"]) == len(stored["random"]) == sum(stage.pieces.values())
    assert stored["placements"] >= 1000 and stored["with three stars"] < stored["placements"] / 100
    assert references_for(level, 0)[0].pieces <= stage.par
    assert stars_of(level, Search(level, seed=0).random_placement(stage.par)) < 3
    # The cup's marks cannot rise, since results that were handed in must score as they did.
    assert stage.stars_for(stored["obvious"]["figure"]) < 3 or name == "the-cup"


@pytest.mark.parametrize(
    ("name", "text", "change", "factor"),
    [
        ("slow-news", "", {"algorithm": "sarsa-lambda", "trace": "replacing"}, 0.5),
        ("the-near-prize", "", {"gamma": 0.95}, 3),
        ("the-edge", "", {"algorithm": "sarsa"}, 0.7),
        ("wrong-culprit", "", {"lambda": 0}, 10),
        ("wait-and-see", GUIDES["wait-and-see"], {"algorithm": "sarsa"}, 0.6),
        ("thin-walls", "", {"tile_size": 1}, 2),
        ("the-back-door", GUIDES["the-back-door"], {"epsilon": 0}, 2),
    ],
)
def test_the_effect_goes_with_the_cause_that_the_lesson_names(name, text, change, factor):
    level, placement = LEVELS[name], pieces(text)
    given = abs(figure_of(level, placement, seed=OTHER_SEED))
    changed = abs(figure_of(level, placement, seed=OTHER_SEED, **change))
    assert changed > factor * given if factor > 1 else changed < factor * given


def test_it_is_the_heuristic_that_holds_the_agent_in_the_cup():
    level = LEVELS["beeline"]
    (stage,), shares = level.stages, []
    for change in {}, {"theta": 0, "beta": 0}:
        changed = replace(stage, settings=stage.settings.changed(change))
        run = guided_run(level.maze, changed, pieces(GUIDES["beeline"]))
        visits = run.train(episodes=stage.episodes).learner.visits[: level.maze.cells.size]
        shares.append(visits.reshape(level.maze.cells.shape)[2:5, 4:8].sum() / run.steps)
    assert shares[0] > 0.8 and shares[1] < 0.4


def test_a_stair_charges_on_the_way_up_what_it_paid_on_the_way_down():
    level = LEVELS["stairs"]
    (stage,), placement = level.stages, pieces("0,1/>")
    steps = guided_run(level.maze, stage, placement).records(400)
    paid = {(s.state, s.landed, s.bonus) for s in steps if s.bonus}
    assert paid == {((0, 1), (0, 2), 1), ((0, 2), (0, 1), -1)}
    assert placement_in(level.maze, stage, score_of(stage, placement, 0).solution) == placement


def test_falls_are_counted_where_they_began_in_the_episodes_that_are_scored():
    level = LEVELS["the-edge"]
    (stage,) = level.stages
    run = guided_run(level.maze, stage, pieces("2,2W 2,7W")).train(episodes=stage.episodes)
    falls, scored = finish(counting_falls(stage, run)), run.results[-100:]
    # A fall costs 99 more than any other move.
    assert 99 * falls.total() == -(scored["reward"] + scored["steps"]).sum() > 0
    assert set(falls) <= {(3, 0), (2, 1), (2, 8)}


def test_a_piece_over_par_costs_the_third_star():
    assert stars_of(LEVELS["first-signpost"], pieces("3,2> 3,5> 3,8>")) == 2


def test_a_crumb_on_dry_ground_is_farmed_and_is_no_part_of_the_reward():
    level = LEVELS["mud"]
    run = guided_run(level.maze, level.stages[0], pieces("4,1*")).train(episodes=100)
    steps = list(run.records(60))
    assert set(run.results["event"][-20:]) == {"truncated"} and run.results["reward"][-1] <= -100
    assert {s.bonus for s in steps if s.landed == (4, 1) != s.state} == {5}
    assert {s.bonus for s in steps if s.landed != (4, 1) or s.event == "wall"} == {0}


def test_a_signpost_into_a_dead_end_is_followed_and_then_unlearned():
    level = LEVELS["first-signpost"]
    run = guided_run(level.maze, level.stages[0], pieces("3,2^"))
    assert run.h[3, 2].tolist() == [0.5, 0, 0, 0] and (run.q + run.h)[3, 2].argmax() == 0
    assert (run.train(episodes=20).q + run.h)[3, 2].argmax() == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("the-cup", "2,0W 4,0W 3,1W", "no way home"),
        ("the-cup", "3,0W", "open floor"),
        ("first-signpost", "0,0> 0,1> 0,2> 0,3>", "only 3 signposts"),
        ("stairs", "0,0/^", "must lead down to open floor"),
        ("the-edge", "3,9W", "open floor or on a trap"),
        ("first-signpost", "0,0*", "has no crumb"),
        ("first-signpost", "9,0>", "outside the maze"),
    ],
)
def test_a_placement_that_breaks_the_rules_is_refused(name, text, message):
    with pytest.raises(mt.InputError, match=message):
        stars_of(LEVELS[name], pieces(text))
