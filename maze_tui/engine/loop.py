"""The loops, which name no algorithm. `Program` gives each algorithm a copy to call it from."""

import math
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints, Records, Row
from maze_tui.base.errors import InputError
from maze_tui.base.jit import lightened, with_light_structures
from maze_tui.engine.probe import Probe, after_step, before_step, note_watched
from maze_tui.kit.agent import NO_ACTION, Agent
from maze_tui.kit.choosing import first_best
from maze_tui.kit.random_streams import Generator, draw, keyed_word, pick, uniform
from maze_tui.maze.world import ARRIVED, MOVED, Move, World, ends_episode, move, with_noise

# Learning has blown up. Stopping here leaves every value finite, to be looked at.
RUNAWAY_DELTA = 1e100
STEPS_BETWEEN_DROPS = 64

# Each copy sees its own values of these: the algorithm's functions, or ones that do nothing.
_UNBOUND: Any = None
act = learn = see = bonus = start_episode = drop_faint_traces = update_h = _UNBOUND
plan = alpha_for = backup = end_sweep = _UNBOUND
# Whether the probe is heeded. Without it, the loop is quicker and compiles sooner.
PROBING = False
PLANNING = NOISY = False


class Task(NamedTuple):
    """What the loop needs that the algorithm may not see."""

    world: World
    visits: Ints
    max_steps: int
    epsilon_decay: float
    min_epsilon: float
    alpha_decay: float
    noise_key: int
    # For an algorithm that sweeps, the states in their order.
    swept: Ints


class Arguments(NamedTuple):
    """Those of `run_steps`, after `my`."""

    task: Task
    steps: int
    step_stream: Generator
    episode_stream: Generator
    finished: Records
    probe: Probe
    looked_at: Ints = np.zeros(0, np.int64)


def run_steps(
    my: Agent,
    task: Task,
    count: int,
    step_stream: Generator,
    episode_stream: Generator,
    finished: Records,
    probe: Probe,
    looked_at: Ints,
) -> None:
    """Take so many steps, or until `finished` is full or the probe halts.

    First H is brought up to date in the states that are `looked_at`. A function of its own for
    that would double the wait for the compiler.
    """
    agent, rules, light_probe = with_light_structures(my), lightened(task), lightened(probe)
    world, at = rules.world, agent.position[0]
    state, action, start = int(at["state"]), int(at["action"]), int(at["start"])
    steps, length, earned = int(at["steps"]), int(at["episode_steps"]), float(at["episode_reward"])
    epsilon, alpha, episodes = float(at["epsilon"]), float(at["alpha"]), 0
    for index in range(len(looked_at)):
        update_h(agent, int(looked_at[index]))
    for index in range(count):
        step_stream, choice_word, slip_word = draw(step_stream)
        steps += 1
        now = at_step(agent, epsilon, steps, alpha_for(agent, state, action, alpha))
        if PROBING:
            before_step(light_probe, index, now, state, action)
        went = move(world, state, action, uniform(slip_word), start)
        if NOISY:
            went = with_noise(world, went, state, uniform(keyed_word(steps, task.noise_key)))
        rules.visits[state] += 1
        length += 1
        earned += went.reward
        terminated = ends_episode(went.event)
        truncated = length >= task.max_steps and not terminated

        at["steps"], at["choice_word"] = steps, choice_word
        at["explored"] = at["forced"] = False
        see(now, state, action, went.reward, went.landed, went.event)
        extra = bonus(now, state, action, went.next_state)
        reward = went.reward + extra
        chosen, delta = learn(now, state, action, reward, went.next_state, terminated, truncated)
        if PLANNING:
            if PROBING:
                note_watched(light_probe, now, delta, False)
            plan(now)
            chosen = NO_ACTION if terminated else act(now, went.next_state)
        if length % STEPS_BETWEEN_DROPS == 0:
            drop_faint_traces(now)
        state, action = went.next_state, 0 if terminated else as_action(chosen)

        if terminated or truncated:
            _note_episode(at, length, earned, went.event, finished[episodes])
            episodes += 1
            epsilon = max(epsilon * task.epsilon_decay, min(epsilon, task.min_epsilon))
            alpha *= task.alpha_decay
            now = at_step(agent, epsilon, steps, alpha)
            episode_stream, choice_word, start_word = draw(episode_stream)
            state = start = pick(world.starts, start_word)
            length, earned = 0, 0.0
            at["choice_word"], at["explored"] = choice_word, False
            start_episode(now)
            action = as_action(act(now, state))

        halted = False
        if PROBING:
            note_watched(light_probe, now, delta, PLANNING)
            halted = after_step(light_probe, index, now, went, extra, chosen, delta, truncated)
        if not abs(delta) < RUNAWAY_DELTA:
            at["diverged"] = True
            break
        if halted or episodes == len(finished):
            break
    at["state"], at["action"], at["start"] = state, action, start
    at["choice_word"], at["overruled"] = 0, False
    at["episode_steps"], at["episode_reward"] = length, earned
    at["epsilon"], at["alpha"] = epsilon, alpha


def run_backups(
    my: Agent,
    task: Task,
    count: int,
    step_stream: Generator,
    episode_stream: Generator,
    finished: Records,
    probe: Probe,
    looked_at: Ints,
) -> None:
    """Like `run_steps`, for dynamic programming. It also stops when the algorithm has finished.

    A sweep's largest change stands where an episode has its reward, and is no part of any total.
    A sweep after which the algorithm has finished counts as reaching a goal.
    """
    agent, rules, light_probe = with_light_structures(my), lightened(task), lightened(probe)
    at, sweeps = agent.position[0], 0
    done, largest = int(at["episode_steps"]), float(at["episode_reward"])
    for index in range(count):
        at["steps"] += 1
        state, now = int(rules.swept[done]), at_step(agent, 0.0, int(at["steps"]), 0.0)
        action, event = 0, MOVED
        if PROBING:
            action = first_best(now.Q, state)
            before_step(light_probe, index, now, state, action)
        delta = backup(now, state)
        rules.visits[state] += 1
        done, largest = done + 1, max(largest, abs(delta))
        is_last = done == rules.swept.size
        if is_last:
            event = ARRIVED if end_sweep(now, largest) else MOVED
            _note_episode(at, done, 0.0, event, finished[sweeps])
            finished[sweeps]["reward"] = largest
            done, largest, sweeps = 0, 0.0, sweeps + 1
        halted = False
        if PROBING:
            note_watched(light_probe, now, delta, False)
            stayed = Move(state, 0.0, event, action, state)
            is_cut = is_last and event == MOVED
            halted = after_step(light_probe, index, now, stayed, 0.0, NO_ACTION, delta, is_cut)
        at["diverged"] = not abs(delta) < RUNAWAY_DELTA
        if halted or at["diverged"] or sweeps == len(finished) or (event and at["goals"] == 1):
            break
    at["state"], at["episode_steps"], at["episode_reward"] = rules.swept[done], done, largest


def run_recorded(
    my: Agent,
    task: Task,
    count: int,
    step_stream: Generator,
    episode_stream: Generator,
    finished: Records,
    probe: Probe,
    looked_at: Ints,
) -> None:
    """Like `run_steps`, for the moves and changes that the user's own loop was seen to make."""
    agent, rules, light_probe = with_light_structures(my), lightened(task), lightened(probe)
    at, episodes = agent.position[0], 0
    for index in range(count):
        row = agent.moves[at["steps"]]
        first_change = agent.moves[at["steps"] - 1]["changes"] if at["steps"] else 0
        state, action, event = int(row["state"]), int(row["action"]), int(row["event"])
        at["steps"] += 1
        now = at_step(agent, float(at["epsilon"]), int(at["steps"]), float(at["alpha"]))
        if PROBING:
            before_step(light_probe, index, now, state, action)
        change_q(now, first_change, row["changes"])
        rules.visits[state] += 1
        at["episode_steps"] += 1
        at["episode_reward"] += row["reward"]
        at["state"], at["action"] = row["then_state"], row["then_action"]
        if row["ends"]:
            _note_episode(at, at["episode_steps"], at["episode_reward"], event, finished[episodes])
            episodes += 1
            at["episode_steps"], at["episode_reward"], at["start"] = 0, 0.0, row["then_state"]
        halted = False
        if PROBING:
            note_watched(light_probe, now, math.nan, False)
            places = int(row["direction"]), int(row["landed"])
            went = Move(int(row["next_state"]), row["reward"], event, *places)
            chosen = NO_ACTION if row["ends"] else int(row["then_action"])
            is_cut = row["ends"] and not ends_episode(event)
            halted = after_step(light_probe, index, now, went, 0.0, chosen, math.nan, is_cut)
        if halted or episodes == len(finished):
            break


def change_q(my: Agent, first: int, last: int) -> None:
    for index in range(first, last):
        my.Q[my.pairs[index] >> 2, my.pairs[index] & 3] = my.values[index]


def as_action(chosen: int) -> int:
    if not 0 <= chosen < 4 or chosen != int(chosen):
        raise InputError("act and learn must return an action from 0 to 3")
    return int(chosen)


def at_step(my: Any, epsilon: float, step: int, alpha: float) -> Any:
    return my._make((epsilon, step, alpha, *my[3:]))


def _note_episode(at: Row, length: int, earned: float, event: int, row: Row) -> None:
    at["episodes"] += 1
    at["goals"] += event == ARRIVED
    at["total"] += earned
    at["lowest"] = at["total"] if at["episodes"] == 1 else min(at["lowest"], at["total"])
    at["last_loss"] = at["episodes"] if at["total"] <= 0 else at["last_loss"]
    row["episode"], row["end_step"], row["steps"] = at["episodes"], at["steps"], length
    row["reward"], row["total"], row["event"] = earned, at["total"], event
