"""The loop that acts and learns: the one place where the steps of an algorithm are put in order."""

from typing import NamedTuple

from maze_tui.base.arrays import Ints, Row, Table
from maze_tui.base.jit import Kernel, inlined
from maze_tui.learning import probe as probes
from maze_tui.learning.atlas import Atlas, advise, observe
from maze_tui.learning.luck import CHOICE, WORLD, pick, uniform
from maze_tui.learning.policy import choose, is_greedy
from maze_tui.learning.probe import NEXT, OPENING, Probe, fields
from maze_tui.learning.tables import Tables
from maze_tui.learning.update import (
    Rule,
    bonus_for,
    distance_change,
    fade_traces,
    learn,
    learn_h,
    mark_trace,
)
from maze_tui.maze.world import ARRIVED, Move, World, ends_episode, move

# Learning has blown up. Stopping here leaves every value finite, to be looked at.
RUNAWAY_DELTA = 1e100

# Where a run stands between steps. `total` and `lowest` count finished episodes only.
POSITION = fields(
    i8="steps episodes episode_steps goals last_loss",
    u4="state start action",
    f8="epsilon episode_reward total lowest",
    bool="explored forced diverged",
)
EPISODE_ROW = fields(i8="episode end_step", f8="reward total", i4="steps", i1="event")


class Agent(NamedTuple):
    """Everything that the loop reads and changes."""

    world: World
    rule: Rule
    tables: Tables
    atlas: Atlas
    visits: Ints
    position: Table


@Kernel
def run_steps(agent: Agent, luck: Ints, episode_luck: Ints, finished: Table, probe: Probe) -> None:
    """Take a step for each row of `luck`, or until `finished` is full or the probe halts."""
    world, rule, tables, atlas, visits, position = agent
    at = position[0]
    episodes = policy = 0
    for index in range(len(luck)):
        state, action = int(at["state"]), int(at["action"])
        pair = 4 * state + action
        if probe.conditions & probes.ON_POLICY and not (index and probe.policy_states.size):
            policy = probes.policy_print(probe, tables, state)

        if rule.traced:  # Marking early is quicker, and nothing reads e before the update.
            mark_trace(tables, rule, pair)
        went = move(world, state, action, uniform(luck[index, WORLD]), int(at["start"]))
        next_state, terminated = went.next_state, ends_episode(went.event)
        bonus = bonus_for(rule, pair, next_state)
        at["steps"] += 1
        at["episode_steps"] += 1
        at["episode_reward"] += went.reward
        visits[state] += 1
        truncated = not terminated and at["episode_steps"] >= rule.max_steps
        if probe.steps.size:
            _note_move(probe.steps[index], at, went, bonus, truncated)
        if rule.maps:
            observe(atlas, state, action, went.landed, went.event)

        cut = terminated or truncated
        if not terminated and not rule.chooses_after_update:
            decide(agent, next_state, luck[index, CHOICE], probe, NEXT)
            cut = cut or (rule.cuts_traces and not is_greedy(tables, next_state, at["action"]))
        reward, epsilon = went.reward + bonus, at["epsilon"]
        lesson = learn(tables, rule, pair, reward, next_state, at["action"], terminated, epsilon)
        closer, h_target = 0, 0.0
        if rule.learns_h:
            closer = distance_change(rule, state, next_state)
            h_target = lesson.q_after - closer
            learn_h(tables, rule, h_target)
        if not terminated and rule.chooses_after_update:
            decide(agent, next_state, luck[index, CHOICE], probe, NEXT)

        if probe.steps.size:
            row = probe.steps[index]
            row["next_value"], row["delta"], row["q_before"], row["q_after"] = lesson
            row["next_action"], row["cut"] = -1 if terminated else int(at["action"]), cut
            row["distance_change"], row["h_target"] = closer, h_target
            if probe.changes.size:
                probes.note_changes(probe.changes, tables)
        if rule.traced:
            fade_traces(tables, rule, cut, at["episode_steps"])

        if terminated or truncated:
            _end_episode(at, rule, went.event, finished[episodes])
            start_luck, choice_luck = episode_luck[episodes, WORLD], episode_luck[episodes, CHOICE]
            begin_episode(agent, start_luck, choice_luck, probe)
            episodes += 1

        if probe.watch.size:
            probes.note_watched(probe, tables, at["steps"], pair, lesson.delta)
        halted = False
        if probe.conditions:
            met = probes.conditions_met(probe, at, went, lesson.delta, truncated)
            if probe.conditions & probes.ON_POLICY:
                before, policy = policy, probes.policy_print(probe, tables, state)
                met |= probes.ON_POLICY * (policy != before)
            halted = probes.note_hit(probe, at["steps"], met)
        if not abs(lesson.delta) < RUNAWAY_DELTA:
            at["diverged"] = True
            break
        if episodes == len(finished) or halted:
            break


@inlined
def decide(agent: Agent, state: int, luck: int, probe: Probe, purpose: int) -> None:
    """Stand in a state and choose the action to take from it."""
    tables, at = agent.tables, agent.position[0]
    if agent.rule.maps:
        advise(agent.atlas, tables, state)
    choice = choose(tables, state, at["epsilon"], luck)
    at["state"], at["action"] = state, choice.action
    at["explored"], at["forced"] = choice.explored, False
    if probe.conditions & probes.ON_OVERRULE:
        probe.found[probes.OVERRULED] = probes.is_overruled(tables, state, choice)
    if probe.choices.size:
        probes.note_choice(probe.choices[purpose], tables, state, choice, at["epsilon"], luck)


@inlined
def begin_episode(agent: Agent, start_luck: int, choice_luck: int, probe: Probe) -> None:
    start = pick(agent.world.starts, start_luck)
    agent.position[0]["start"] = start
    decide(agent, start, choice_luck, probe, OPENING)


@inlined
def _end_episode(at: Row, rule: Rule, event: int, row: Row) -> None:
    at["episodes"] += 1
    at["goals"] += event == ARRIVED
    at["total"] += at["episode_reward"]
    at["lowest"] = at["total"] if at["episodes"] == 1 else min(at["lowest"], at["total"])
    if at["total"] <= 0:
        at["last_loss"] = at["episodes"]
    row["episode"], row["end_step"], row["steps"] = at["episodes"], at["steps"], at["episode_steps"]
    row["reward"], row["total"], row["event"] = at["episode_reward"], at["total"], event
    at["episode_steps"], at["episode_reward"] = 0, 0.0
    at["epsilon"] *= rule.epsilon_decay


@inlined
def _note_move(row: Row, at: Row, went: Move, bonus: float, truncated: bool) -> None:
    row["step"], row["episode"] = at["steps"], at["episodes"] + 1
    row["state"], row["action"] = at["state"], at["action"]
    row["explored"], row["forced"] = at["explored"], at["forced"]
    row["next_state"], row["reward"], row["event"], row["direction"], row["landed"] = went
    row["bonus"], row["truncated"] = bonus, truncated
