import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.base.axis import even_axis
from maze_tui.base.text import in_column, number, squeezed
from maze_tui.study.judge import fair_epsilon, judge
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
    assert fair_epsilon(learner) == 0
    assert judge(learner, mt.solve("cliff")) == (0, pytest.approx(0, abs=1e-9))
    learner = mt.train("cliff", algorithm="expected-sarsa", steps=2_000_000).learner
    assert (
        judge(learner, mt.solve("cliff", epsilon=fair_epsilon(learner))).q_error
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
