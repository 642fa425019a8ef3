"""Programs as students write them: scripts, notebooks, classes and functions of any name."""

import json
import random
from pathlib import Path

import pytest
from mutants import learning_of, mutants_of, verdict_on
from student_code import sampled
from student_programs import ALGORITHMS, ENVIRONMENTS, SHAPES, program, write

import maze_tui as mt
from maze_tui.observing.program import Program
from maze_tui.study.homework.debugging import run_up_to

CASES = Path(__file__).parent / "data/homework"
LAST_STEP = "the last step of an episode is never learned from"
# Each file's algorithm, whether it passes, and words of its report.
ANSWERS = {
    "q_break_before_update.py": ("q-learning", False, LAST_STEP),
    "sarsa_break.py": ("sarsa", False, LAST_STEP),
    "sl_break.py": ("sarsa-lambda", False, LAST_STEP),
    "returns_zeros.py": ("q-learning", False, "does not return what it learned"),
    "stale_row.py": ("sarsa", False, "the row of the state just left"),
    "best_from_zero.py": ("q-learning", False, "how it finds the best action"),
    "weights_over_one.py": ("expected-sarsa", False, "do not sum to 1"),
    "own_gamma.py": ("q-learning", True, "Its γ is always 0.95"),
    "own_gamma_08.py": ("q-learning", True, "Its γ is always 0.8,"),
    "lazy_rows.py": ("q-learning", True, "returns what it learned"),
    "noise_explores.py": ("q-learning", True, "The exploring is sound"),
    "script.py": ("q-learning", True, "in FrozenLake-v1, with α 0.1, γ 0.95"),
    "other_name.py": ("q-learning", True, "called q_learning"),
    "eta.py": ("q-learning", True, "α 0.37"),
    "notebook.ipynb": ("q-learning", True, "called train"),
}
LAKE = program("q-learning", "script", ENVIRONMENTS[0])


def checked(source, *edits, algorithm=None):
    for old, new in edits:
        assert old in source, old
        source = source.replace(old, new)
    return verdict_on(write(source, "script", Path("mine")), algorithm)


@pytest.mark.parametrize("name", ANSWERS)
def test_cases(name):
    algorithm, passes, words = ANSWERS[name]
    report = verdict_on(CASES / name, None)
    assert (report.algorithm, report.result) == (algorithm, "pass" if passes else "fail")
    assert words in str(report)


@pytest.mark.parametrize(("number", "algorithm"), sampled(enumerate(ALGORITHMS), 3))
def test_a_right_program_is_named_and_a_mutant_of_it_does_not_pass(number, algorithm):
    shape = SHAPES[number % 4]
    source = program(algorithm, shape, ENVIRONMENTS[{3: 2, 4: 1}.get(number, 0)])
    report = verdict_on(write(source, shape, Path("mine")), None)
    assert report.ok and report.algorithm == algorithm, report
    if number > 1:  # The benchmarks have the whole study.
        return
    mutants, learned = list(mutants_of(source)), learning_of(source)
    random.Random(number).shuffle(mutants)
    mutant = next(m for _, make in mutants if learning_of(m := make()) not in (None, learned))
    assert verdict_on(write(mutant, shape, Path("mine")), algorithm).result in (
        "fail",
        "not judged",
    )


def test_a_goal_that_is_never_reached_is_no_pass(cli):
    walled = ('"FrozenLake-v1"', '"FrozenLake-v1", desc=["SF", "FF"]')
    Path("mine.py").write_text(LAKE.replace(*walled).replace("= 300", "= 3"))
    code, out, _ = cli("check", "mine.py", "--json")
    report = json.loads(out)
    assert (code, report["result"], report["update_is_right"]) == (3, "not judged", None)
    assert "No episode reached a goal" in " ".join(report["details"])


def test_a_demonstration_and_an_evaluation_are_not_taken_for_learning():
    walk = "s, _ = env.reset()\nwhile not env.step(env.action_space.sample())[2]:\n    pass\n"
    report = checked(LAKE + walk, ("episodes = 300", f"{walk}episodes = 300"))
    assert report.ok and "loops" not in str(report)


def test_a_second_loop_that_is_wrong_fails_the_file():
    second = LAKE[LAKE.index("Q = np") :].replace("gamma * ", "")
    report = checked(LAKE + second)
    assert report.diagnosis == "γ left out of the target" and "2 loops" in str(report)


def test_an_epsilon_that_starts_at_one_is_held_down_to_see_the_best_actions():
    assert checked(LAKE, ("epsilon = 0.25", "epsilon = 1.0")).exploring_is_sound


def test_lambda_cannot_stand_in_for_gamma():
    assert checked(LAKE, ("gamma * ", "lam * "), algorithm="q-learning").update_is_right is False


def test_exploring_by_another_rate_is_no_pass():
    report = checked(LAKE, ("choose(Q[s], epsilon)", "choose(Q[s], alpha)"))
    assert report.result == "not judged" and "lowered its variable ε" in str(report)


def test_an_environment_without_its_time_limit_may_run_past_it():
    assert checked(LAKE, ('"FrozenLake-v1")', '"FrozenLake-v1", max_episode_steps=5).env')).ok


def test_states_that_are_tuples():
    source = program("monte-carlo", "function", "Blackjack-v1")
    report = checked(
        source, ('learn(gym.make("Blackjack-v1"), 300', 'learn(gym.make("Blackjack-v1"), 900')
    )
    assert report.ok and report.algorithm == "monte-carlo"


def test_a_class_that_nothing_uses_is_made_and_trained():
    source = program("sarsa", "class", ENVIRONMENTS[0])
    report = checked(source[: source.index("env = gym")])
    assert report.ok and "called Agent.fit" in str(report)


def test_a_home_made_environment_is_told_which_lines_to_change():
    Path("mine.py").write_text("class Grid:\n    def step(self, a): ...\nenv = Grid()\nenv.step(0)")
    advice = str(Program(Path("mine.py")).nothing_seen())
    assert "On line 3, replace `Grid()`" in advice and "`step` on line 2" in advice


def test_a_script_opens_in_the_app_with_the_apps_own_actions():
    report = checked(LAKE, ("gamma * ", ""))
    difference = report.first_difference
    run, pair = run_up_to(difference, "mine.py"), (difference.state, difference.action)
    assert f"({mt.ACTIONS[difference.action]})" in str(report)
    assert f"is {run.q.reshape(-1, 4)[pair]:.6g}, where" in str(report)


def test_agent_takes_any_program_unless_its_environment_is_no_maze(cli):
    cliff = write(program("sarsa", "notebook", ENVIRONMENTS[1]), "notebook", Path("mine"))
    assert mt.train("cliff", agent=cliff, episodes=3).q.min() < 0
    Path("lake.py").write_text(LAKE)
    code, out, _ = cli("train", "frozen-lake", "--agent", "lake.py")
    assert code == 0 and "300 episodes" in out and "α" not in out
    with pytest.raises(mt.InputError, match="Taxi-v4 is not a maze"):
        mt.start(agent=write(program("sarsa", "class", "Taxi-v4"), "class", Path("taxi")))


def test_train_says_what_went_wrong_with_an_agent(cli):
    options = "--episodes", 100, "--epsilon", 0.9
    out = cli("train", "frozen-lake", "--agent", CASES / "never_finds_goal.py", *options)[1]
    assert "the goal has never been reached" in out
    error = cli("train", "tiny", "--agent", CASES / "goes_nan.py")[2]
    assert "became NaN" in error and "Q[" in error and "alpha" not in error
