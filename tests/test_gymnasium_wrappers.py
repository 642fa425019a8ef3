"""Gymnasium's wrappers and limits on steps, around our environment and in `load`."""

import gymnasium
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from helpers import maze_of

import maze_tui as mt

LONGEST = 400


def ours(**options):
    return gymnasium.make("maze_tui.gym:maze_tui/Maze-v0", maze=maze_of("S.G"), **options)


def lake(**options):
    return gymnasium.make("FrozenLake-v1", is_slippery=False, **options)


def episode_length(env):
    """In both environments, action 0 stays at the start. None if the episode is not truncated."""
    env.reset(seed=0)
    return next((step for step in range(1, LONGEST + 1) if env.step(0)[3]), None)


class StepCost(gymnasium.Wrapper):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 1, *rest


class TimeLimit(StepCost):
    """A user's wrapper with the name of one that is accepted."""


def with_step_replaced(env):
    env.step = lambda action: (0, 1.0, True, False, {})
    return env


@pytest.mark.parametrize("make", [ours, lake])
@pytest.mark.parametrize(
    ("limited", "length"),
    [
        (lambda make: make(), 100),
        (lambda make: make(max_episode_steps=300), 300),
        (lambda make: make(max_episode_steps=-1), None),
        (lambda make: make().unwrapped, None),
        (lambda make: wrappers.TimeLimit(make(max_episode_steps=-1), 300), 300),
        (lambda make: wrappers.TimeLimit(make().unwrapped, 300), 300),
        (lambda make: wrappers.TimeLimit(make(), 7), 7),
        (lambda make: wrappers.TimeLimit(make(), 300), 100),
        (lambda make: wrappers.RecordEpisodeStatistics(make()), 100),
        (lambda make: gymnasium.make(make().spec), 100),
        (lambda make: gymnasium.make(make(max_episode_steps=-1).spec), None),
    ],
)
def test_limits_act_as_on_frozen_lake_and_load_reads_the_one_that_acts(make, limited, length):
    env = limited(make)
    assert episode_length(env) == length
    assert mt.start(env).settings.max_steps == (length or 100_000)


@pytest.mark.parametrize(("outer", "length"), [(None, 300), (-1, 300), (350, 300), (7, 7)])
def test_max_steps_is_a_limit_too(outer, length):
    env = ours(max_steps=300, max_episode_steps=outer)
    assert episode_length(env) == mt.start(env).settings.max_steps == length


def test_the_spec_has_the_mazes_limit():
    assert ours().spec.max_episode_steps == 100


@pytest.mark.parametrize("make", [ours, lake])
@pytest.mark.parametrize(
    ("wrapped", "words"),
    [
        (lambda env: wrappers.TransformReward(env, abs), "wrapper TransformReward"),
        (wrappers.NormalizeReward, "wrapper NormalizeReward"),
        (wrappers.FlattenObservation, "wrapper FlattenObservation"),
        (lambda env: wrappers.TimeLimit(StepCost(env), 50), "wrapper StepCost"),
        (TimeLimit, "wrapper TimeLimit"),
        (with_step_replaced, "its own step"),
    ],
)
def test_a_wrapper_that_may_change_the_rules_is_refused(make, wrapped, words):
    with pytest.raises(mt.InputError, match=words):
        mt.load(wrapped(make()))


def test_a_subclass_is_refused_only_if_it_has_its_own_step():
    class Small(FrozenLakeEnv):
        def __init__(self):
            super().__init__(desc=["SF", "FG"])

    class Generous(Small):
        def step(self, action):
            return 0, 1.0, True, False, {}

    assert mt.load(Small()).cells.shape == (2, 2)
    with pytest.raises(mt.InputError, match="Generous has its own step"):
        mt.load(Generous())
