"""The campaign with no screen. MAZE_TUI_PLACEMENTS sets how many random placements are tried."""

import itertools
import os
import random
from dataclasses import replace

import numpy as np
import pytest
from solutions import GUIDES, TUNES, first_proof, pieces, right_round

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.bugs import BUGS, FOLDER, compared_source
from maze_tui.game.campaign import campaign, campaign_levels
from maze_tui.game.case import Case
from maze_tui.game.guiding import guided_run, guiding, score_of
from maze_tui.game.pieces import Piece, check_placement, fits, ways_out
from maze_tui.game.quiz import Quiz
from maze_tui.game.tuning import Tuning

LEVELS = campaign_levels()
PLACEMENTS = int(os.environ.get("MAZE_TUI_PLACEMENTS", "51"))


def each(kind):
    return pytest.mark.parametrize("name", [n for n, level in LEVELS.items() if level.kind == kind])


def test_the_campaign_is_whole():
    assert len(LEVELS) == 25 and not any(chapter.troubles for chapter in campaign())
    for level in LEVELS.values():
        assert level.maze.about and all(
            s.text and s.task and s.hint and s.lesson for s in level.stages
        )


def guide_stars(level, placement):
    (stage,) = level.stages
    check_placement(level.maze, stage, placement)
    return score_of(stage, placement, finish(guiding(level.maze, stage, placement)).figure).stars


@each("guide")
def test_guide_nothing_earns_no_star_a_solution_three_and_luck_seldom(name):
    level, rng = LEVELS[name], random.Random(name)
    maze, (stage,) = level.maze, level.stages
    assert guide_stars(level, {}) == 0 and guide_stars(level, pieces(GUIDES[name])) == 3
    possible = [
        (cell, Piece(kind, way))
        for kind in stage.pieces
        for cell in np.ndindex(maze.cells.shape)
        for way in (ways_out(maze, cell) if kind == "signpost" else [None])
        if fits(maze, cell, kind)
    ]
    stars = []
    while len(stars) < PLACEMENTS:
        try:
            stars.append(guide_stars(level, dict(rng.sample(possible, stage.par))))
        except mt.InputError:
            continue
    print(f"{name}: {stars.count(3)} of {PLACEMENTS} random placements earn three stars")
    assert stars.count(3) < 0.02 * PLACEMENTS


def test_a_piece_over_par_costs_the_third_star():
    assert guide_stars(LEVELS["first-signpost"], pieces("3,2> 3,5> 3,8>")) == 2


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
        ("first-signpost", "0,0*", "has no crumb"),
        ("first-signpost", "9,0>", "outside the maze"),
    ],
)
def test_a_placement_that_breaks_the_rules_is_refused(name, text, message):
    with pytest.raises(mt.InputError, match=message):
        guide_stars(LEVELS[name], pieces(text))


@each("tune")
def test_tune_nothing_earns_no_star_a_solution_three_and_a_sweep_does_not(name):
    level = LEVELS[name]
    for stage, solution in zip(level.stages, TUNES[name], strict=True):
        figures = {}

        def best_of(choices, stage=stage, figures=figures):
            tuning = Tuning(level.maze, stage)
            for choice in choices:
                if choice not in figures:
                    figures[choice] = finish(tuning.attempting(choice)).figure
                tuning.figures[choice] = figures[choice]
            return max(tuning.score_of(choice).stars for choice in choices)

        baseline, lists = Tuning(level.maze, stage).baseline, list(stage.choices.values())
        assert best_of([baseline]) == 0 and best_of([baseline, solution]) == 3
        # Along each setting from each end, with the others held. Later tries are over par anyway.
        for index, values in enumerate(lists):
            others = itertools.product(*lists[:index], *lists[index + 1 :])
            held = (
                others
                if len(values) == max(map(len, lists))
                else [baseline[:index] + baseline[index + 1 :]]
            )
            for rest, order in itertools.product(held, (values, values[::-1])):
                sweep = [(*rest[:index], value, *rest[index:]) for value in order]
                assert best_of(sweep[: stage.par + 1]) < 3, sweep
        # A list of names has no middle. The paper's marks are too wide to leave it without a star.
        axis = Tuning(level.maze, stage).axis
        if not isinstance(lists[axis][0], str) and name != "the-paper":
            values = lists[axis]
            middle = {values[(len(values) - 1) // 2], values[len(values) // 2]}
            for choice in itertools.product(*lists[:axis], middle, *lists[axis + 1 :]):
                assert best_of([choice]) == 0, choice
        losers = [each for each in figures if each not in (baseline, solution)]
        assert best_of([*losers[: stage.par], solution]) == 2


@each("predict")
def test_predict_forfeits_earn_no_star_and_right_answers_three(name):
    level = LEVELS[name]
    for stage in level.stages:
        rounds = [right_round(level.maze, stage, seed) for seed in range(2)]
        assert [quiz.score.stars for quiz in rounds] == [3, 3]
        first, second = ([(q.step.settings.seed, q.step.step) for q in r.asked] for r in rounds)
        assert not set(first) & set(second)
        rounds[0].answers = [None] * len(stage.questions)
        assert rounds[0].score.stars == 0 == Quiz(level.maze, stage, 0).score.stars


def test_a_kind_of_question_that_a_learner_never_raises_is_a_plain_message():
    level = LEVELS["one-update"]
    stage = level.stages[0]
    stage = replace(
        stage, settings=stage.settings.changed({"algorithm": "dyna-q"}), questions=("cells",)
    )
    stage = replace(stage, settings=stage.settings.changed({"alpha": 0}))
    maze = level.maze.with_rules({"goal": 0, "wall": 0})
    with pytest.raises(mt.InputError, match="took no step here that suits"):
        finish(Quiz(maze, stage, 1).finding_question())


@each("detective")
def test_detective_every_bug_can_be_proved_and_each_wrong_accusation_costs(name):
    level = LEVELS[name]
    (stage,) = level.stages
    cases = {case.bug: case for case in (Case(level.maze, stage, seed) for seed in range(30))}
    assert cases.keys() == set(stage.bugs)
    for bug, case in cases.items():
        step, other = first_proof(case), next(each for each in stage.bugs if each != bug)
        assert case.score.stars == 0
        wrong, right = (finish(case.accusing(each, step)) for each in (other, bug))
        assert wrong.difference and not wrong.is_proved and right.is_proved
        stars = []
        for count in range(5):
            case.accusations = [*[wrong] * count, right]
            stars.append(case.score.stars)
        assert stars == [3, 2, 1, 1, 0]


@pytest.mark.parametrize(
    ("name", "bug", "shows"),
    [
        (
            "loose-ends",
            "timeout-as-end",
            lambda s: s.truncated and s.decision.q[mt.ACTIONS.index(s.next_action)],
        ),
        ("loose-ends", "last-update-skipped", lambda s: s.terminated),
        (
            "the-wrong-next",
            "max-as-target",
            lambda s: (
                s.decision
                and max(s.decision.q) - s.decision.q[mt.ACTIONS.index(s.next_action)] >= 0.004
            ),
        ),
    ],
)
def test_only_the_steps_at_which_a_bug_matters_are_proof(name, bug, shows):
    level = LEVELS[name]
    case = Case(level.maze, replace(level.stages[0], bugs=(bug,)), 3)
    steps = list(case.new_run().records(110))[70:]
    proved = [finish(case.accusing(bug, step.step)).is_proved for step in steps]
    assert proved == [bool(shows(step)) for step in steps] and len(set(proved)) == 2


@pytest.mark.parametrize("bug", BUGS)
def test_a_faulty_learner_is_an_ordinary_file_that_differs_in_a_few_lines(bug):
    run = mt.start("tiny", algorithm=FOLDER / f"{bug.replace('-', '_')}.py")
    assert len(list(run.records(20))) == 20
    assert 0 < sum(line[0] in "+-" for line in compared_source(bug)) <= 6
