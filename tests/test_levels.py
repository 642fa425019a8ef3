"""The campaign as a whole, and its Tune, Predict and Detective levels, with no screen."""

import itertools
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from solutions import TUNES, first_proof, right_round

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.bugs import BUGS, compared_source, faulty_source
from maze_tui.game.campaign import campaign, campaign_levels, main_path
from maze_tui.game.case import Case
from maze_tui.game.quiz import Quiz
from maze_tui.game.tuning import Tuning

LEVELS = campaign_levels()
PATH = {name: level for name, level in LEVELS.items() if level in main_path([*LEVELS.values()])}
SWEEPS = bool(os.environ.get("MAZE_TUI_SWEEPS"))
# Each term, with the levels that explain it. The path may not rely on an exercise for one.
TERMS = {
    "episodes?": ["first-signpost"],
    "signpost|hunch": ["first-signpost"],
    r"Qs?(?![-(])": ["slow-news"],
    "optimism": ["the-optimist"],
    "target": ["one-update"],
    "α|step size": ["one-update"],
    "γ|discount(ed)?": ["one-update", "the-near-prize"],
    "ε|explor(es?|ing)": ["which-way", "the-edge"],
    "greedy": ["which-way"],
    "Q-learning": ["the-edge"],
    "SARSA": ["the-first-case", "cold-feet"],
    "slips?": ["thin-ice"],
    "breakpoints?": ["the-wrong-next"],
    "traces?": ["four-rooms"],
    "Monte Carlo": ["wait-and-see"],
    "features?": ["thin-walls"],
    "λ": ["shared-credit"],
    "n-step": ["shared-credit"],
    "δ": ["cold-trail"],
    "timeouts?|times? out": ["loose-ends", "paid-to-loiter"],
    "crumbs?|bonus": ["paid-to-loiter"],
    "stairs?|shaping|potential": ["stairs"],
    "heuristic|H": ["beeline"],
    "HASARSA|paper": ["a-hunch"],
    "β": ["too-much-of-a-good-thing"],
    "θ|break-even": ["the-paper"],
    "Dyna-Q|model|planning|planner": ["the-back-door"],
    "κ": ["curiosity"],
}


def each(kind):
    return pytest.mark.parametrize("name", [n for n, level in LEVELS.items() if level.kind == kind])


def test_the_campaign_is_whole():
    assert not any(chapter.troubles for chapter in campaign())
    assert len(PATH) >= 18 and {level.kind for level in PATH.values()} == {"guide"}
    for level in LEVELS.values():
        assert level.maze.about and all(
            s.text and s.task and s.hint and s.lesson for s in level.stages
        )


def wording(level):
    texts = [level.maze.about]
    for stage in level.stages:
        texts += [stage.text, stage.task, stage.hint, stage.lesson, stage.obvious]
        texts += [text for bug in stage.bugs for text in (BUGS[bug].charge, BUGS[bug].moral)]
    return " ".join(texts)


@pytest.mark.parametrize("levels", [PATH, LEVELS], ids=["path", "all"])
def test_no_level_uses_a_term_before_one_has_taught_it(levels):
    early = {}
    for term, teachers in TERMS.items():
        pattern = re.compile(rf"\b({term})\b", re.IGNORECASE)
        assert all(pattern.search(wording(LEVELS[name])) for name in teachers), term
        users = [name for name, level in levels.items() if pattern.search(wording(level))]
        if users and users[0] not in teachers:
            early[term] = users[0]
    assert not early


def test_every_greek_letter_in_a_level_is_a_taught_term():
    assert set(re.findall("[α-ω]", " ".join(map(wording, LEVELS.values())))) <= set("".join(TERMS))


def best_stars(level, stage, choices):
    tuning = Tuning(level.maze, stage)
    for choice in choices:
        tuning.figures[choice] = finish(tuning.attempting(choice)).figure
    return max(tuning.score_of(choice).stars for choice in choices)


@each("tune")
def test_tune_the_middle_value_earns_no_star_and_a_solution_three(name):
    level = LEVELS[name]
    for stage, solution in zip(level.stages, TUNES[name], strict=True):
        assert best_stars(level, stage, [solution]) == 3
        axis, lists = Tuning(level.maze, stage).axis, list(stage.choices.values())
        values = lists[axis]
        if not isinstance(values[0], str):  # A list of names has no middle.
            lists = lists if SWEEPS else [[each] for each in solution]
            lists[axis] = {values[(len(values) - 1) // 2], values[len(values) // 2]}
            assert best_stars(level, stage, list(itertools.product(*lists))) == 0


@pytest.mark.skipif(not SWEEPS, reason="MAZE_TUI_SWEEPS=1 runs it")
@each("tune")
def test_tune_the_baseline_earns_no_star_and_a_sweep_from_either_end_not_three(name):
    level = LEVELS[name]
    for stage in level.stages:
        tuning, lists = Tuning(level.maze, stage), list(stage.choices.values())
        baseline = tuning.baseline
        assert best_stars(level, stage, [baseline]) == 0
        # Along each setting from each end, with the others held. Later tries are over par anyway.
        for index, values in enumerate(lists):
            others = itertools.product(*lists[:index], *lists[index + 1 :])
            held = others if index == tuning.axis else [baseline[:index] + baseline[index + 1 :]]
            for rest, order in itertools.product(held, (values, values[::-1])):
                sweep = [(*rest[:index], value, *rest[index:]) for value in order]
                assert best_stars(level, stage, sweep[: stage.par + 1]) < 3, sweep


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
def test_a_faulty_learner_is_an_ordinary_file_that_differs_in_a_few_lines(
    bug, never_compiling_files
):
    Path("faulty.py").write_text(faulty_source(bug), "utf-8")
    run = mt.start("tiny", algorithm="faulty.py")
    assert len(list(run.records(20))) == 20
    assert 0 < sum(line[0] in "+-" for line in compared_source(bug)) <= 6
