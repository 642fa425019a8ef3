import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.base.axis import even_axis
from maze_tui.base.text import in_column, number, squeezed
from maze_tui.study.judge import judge
from maze_tui.study.results import student_t


def test_results_do_not_depend_on_the_number_of_cores():
    one, many = (mt.compare("paper", seeds=4, episodes=300, workers=n) for n in (1, 3))
    assert one.results == many.results
    run, trial = mt.train("paper", episodes=300, seed=2), one.results[1].trials[2]
    rewards = run.results["reward"]
    assert (trial.steps, trial.break_even_episode) == (run.steps, run.break_even_episode)
    assert (trial.lowest_total, trial.final_return) == (
        rewards.cumsum().min(),
        rewards[-100:].mean(),
    )


def test_runs_that_never_break_even_count_in_the_median():
    (result,) = mt.compare("paper", ["sarsa-lambda"], seeds=21, episodes=600).results
    found = sorted(trial.break_even_episode for trial in result.trials if trial.break_even_episode)
    assert result.summary()["never_broke_even"] == 21 - len(found) > 0
    assert result.break_even_episode == (found[10] if len(found) > 10 else None)


def test_diverged_runs_are_counted():
    (result,) = mt.compare("paper", ["sarsa-lambda"], seeds=2, alpha=1, gamma=1, lam=1).results
    assert result.summary()["diverged"] == 2


@pytest.mark.parametrize(("degrees", "tabled"), [(1, 12.706), (5, 2.571), (9, 2.262), (29, 2.045)])
def test_the_band_uses_students_t(degrees, tabled):
    assert student_t(degrees) == pytest.approx(tabled, rel=1e-3)


def test_each_method_is_judged_by_what_it_aims_at():
    learner = mt.train("cliff", algorithm="q-learning", epsilon=1, steps=2_000_000).learner
    assert learner.objective.epsilon == 0
    assert judge(learner, mt.solve("cliff")) == (0, pytest.approx(0, abs=1e-9))
    learner = mt.train("cliff", algorithm="expected-sarsa", steps=2_000_000).learner
    assert (
        judge(learner, mt.solve("cliff", epsilon=learner.objective.epsilon)).q_error
        < judge(learner, mt.solve("cliff")).q_error
    )


def test_small_values_keep_their_significant_digits():
    assert [number(v) for v in (1.7024, -0.0312, 0.00421, 3.14e-9, 0)] == [
        "1.702",
        "−0.031",
        "0.0042",
        "3.1e-9",
        "0",
    ]
    assert [squeezed(v) for v in (-12.34, 0.5, -0.0871, 0.9999, 7.2e-4)] == [
        "−12.3",
        ".5",
        "−.087",
        "1",
        "7e-4",
    ]


def test_numbers_in_a_table_never_touch():
    assert [in_column(v, 7) for v in (0.081, 4.04e-11, -0.0016)] == [
        "  0.081",
        "  4e-11",
        " −.0016",
    ]


def test_ticks_are_round():
    assert even_axis(-230, 1010, 8, 2).ticks() == {1: 0, 4: 500, 7: 1000}
    assert even_axis(0, 48, 51, 8, whole=True).ticks() == {n: n for n in range(0, 51, 10)}


@given(st.floats(-1e9, 1e9), st.floats(0, 1e9), st.integers(1, 60), st.integers(1, 9))
def test_an_axis_holds_its_range_with_ticks_evenly_apart(low, span, cells, closest):
    axis = even_axis(low, low + span, cells, closest)
    assert axis.value(-0.501) <= low and low + span <= axis.value(cells - 0.499)
    assert set(np.diff(list(axis.ticks()))) <= {axis.spacing}


def test_a_maze_names_its_learners_and_the_metric_suits_it():
    chosen = {
        name: mt.compare(name, seeds=2, **({} if name == "blocking" else {"episodes": 30}))
        for name in ("cliff", "dyna", "paper", "random-walk", "blocking")
    }
    metrics = [found.metric.name for found in chosen.values()]
    assert metrics == ["reward", "steps", "total", "error", "total"]
    assert [each.label for each in chosen["cliff"].results] == ["sarsa", "q-learning"]
    assert chosen["blocking"].steps == 3000


def test_each_metric_is_worked_out_from_the_runs():
    found = mt.compare("cliff", ["q-learning"], seeds=1, episodes=40, metric="error", seed=4)
    (result,), run = found.results, mt.train("cliff", algorithm="q-learning", episodes=40, seed=4)
    latest = run.results[-4:]
    assert result.band("total")[0][-1] == run.total_reward
    assert result.band("reward")[0][-1] == pytest.approx(latest["reward"].mean())
    assert result.band("steps")[0][-1] == pytest.approx(latest["steps"].mean())
    errors = (run.q.max(axis=-1) - mt.solve("cliff").values)[run.maze.standable]
    assert result.band("error")[0][-1] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_sweep_of_two_settings_draws_one_across_and_a_line_for_each_of_the_other(cli):
    sweep = {"n": [1, 8], "alpha": [0.1, 0.4, 0.9]}
    found = mt.compare("long-walk", ["n-step-sarsa"], sweep=sweep, seeds=2, episodes_csv="e.csv")
    chart = found.chart()
    assert chart.x_label == "alpha" and [list(c.x) for c in chart.curves] == [sweep["alpha"]] * 2
    assert [curve.label for curve in chart.curves] == ["n-step-sarsa n=1", "n-step-sarsa n=8"]
    assert chart.curves[1].mean[2] == found.results[-1].summary()["mean_error"]
    found.to_csv("runs.csv")
    found.plot("figure.pdf")
    assert Path("figure.pdf").read_bytes().startswith(b"%PDF")
    runs, episodes = (
        list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))
        for name in ("runs.csv", "e.csv")
    )
    assert (len(runs), len(episodes)) == (12, 120)
    assert [(rows[-1]["n"], rows[-1]["alpha"]) for rows in (runs, episodes)] == [("8", "0.9")] * 2
    assert sum(int(row["steps"]) for row in episodes[-10:]) == int(runs[-1]["steps"])


@pytest.mark.parametrize("maze", ["four-by-three", "cliff", "frozen-lake"])
def test_the_documented_schedule_comes_within_one_percent_of_the_optimum(maze):
    schedule = {"alpha": 0.2, "alpha_decay": 0.99997, "epsilon": 1, "epsilon_decay": 0.9999}
    for seed in range(3):
        options = {"min_epsilon": 0.5, "episodes": 200_000, "seed": seed, **schedule}
        earned = mt.evaluate(mt.train(maze, algorithm="q-learning", **options))
        assert earned.expected_return == pytest.approx(earned.best_return, rel=0.01)
