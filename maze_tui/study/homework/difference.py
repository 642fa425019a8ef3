"""The earliest place where the program's Q leaves ours, with our arithmetic there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import gymnasium
import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.maze.formats.toy_text import LONG_EPISODE, maze_of_environment
from maze_tui.maze.grid import ACTIONS, GOAL, Maze
from maze_tui.maze.mdp import ARRIVED, MOVED, TRAPPED, Move, mdp_of, move
from maze_tui.observing.seeded_maze import SeededMaze
from maze_tui.observing.tape import MOVE_ROW, Batch, packed_move
from maze_tui.study.homework.following import Followed, Follower
from maze_tui.study.homework.recording import Recording, Step
from maze_tui.study.homework.report import FirstDifference
from maze_tui.study.homework.update_rules import ONE_STEP
from maze_tui.study.homework.variants import Variant


def first_difference(
    variant: Variant, recordings: Sequence[Recording]
) -> tuple[list[str], FirstDifference | None]:
    """The app can show it only if the environment is a maze, and Q is one table."""
    for recording in sorted(recordings, key=lambda each: each.plan.is_helped):
        follower = Follower(variant, recording)
        for number, followed in enumerate(follower, 1):
            if followed.fits:
                continue
            gaps, maze = follower.gaps(followed.outcome, followed.seen), _maze_of(recording)
            pair = max(gaps, key=gaps.__getitem__)
            lines = _place(recording, maze, number)
            lines += _arithmetic(variant, recording, followed, pair, follower.q[pair])
            lines = [each.replace("+ -", "- ").replace("- -", "+ ") for each in lines]
            if maze is None or recording.tables > 1:
                return lines, None
            ours = np.array(follower.q)
            ours[list(followed.outcome.values)] = list(followed.outcome.values.values())
            return lines, _for_the_app(
                _as_used(variant, followed), recording, maze, number, ours, pair
            )
    return [], None


def _as_used(variant: Variant, followed: Followed) -> Variant:
    """With the α of that step, if it has a schedule."""
    updates = followed.outcome.updates
    return variant._replace(alpha=updates[0].alpha) if updates and updates[0].alpha else variant


def _maze_of(recording: Recording) -> Maze | None:
    env = recording.env.env
    if isinstance(env, SeededMaze):
        return env.maze
    try:
        return maze_of_environment(gymnasium.make(env.spec))
    except InputError, AssertionError, TypeError:  # Gymnasium cannot make the old Gym's.
        return None


def _place(recording: Recording, maze: Maze | None, number: int) -> list[str]:
    steps, request = recording.steps[:number], recording.plan.request
    step, ends = steps[-1], [n for n, each in enumerate(steps[:-1], 1) if each.ends]

    def named(action: int) -> str:
        return f"{action} ({maze.action_order[action]})" if maze else str(action)

    ending = (
        "That terminated the episode." if step.terminated else "The episode was cut short there."
    )
    if not step.ends:
        ending = f"Its next action was {named(step.then_action)}."
    lines = [f"The first difference is in {recording.env.name}."]
    if isinstance(recording.env.env, SeededMaze):
        given = recording.constants.given
        rates = ", ".join(f"{name} {value:g}" for name, value in given.items())
        lines = [
            f"The first difference is on this maze{rates and ', with '}{rates}. "
            "Its states are numbered row by row from 0.",
            *(f"    {row}" for row in str(request.maze).splitlines()),
        ]
    elif recording.plan.is_helped:
        lines[0] += (
            " To see every kind of step, the check moved the agent to the goal's side now and then"
            f"{', and cut some episodes short' if recording.env.limit else ''}."
        )
    return [
        *lines,
        f"Episode {len(ends) + 1}, step {number - max(ends, default=0)}: the agent took action "
        f"{named(step.action)} in state {step.state}, came to state {step.next_state} and was paid "
        f"{step.reward:g}. {ending}",
    ]


def _arithmetic(
    variant: Variant, recording: Recording, followed: Followed, pair: int, before: float
) -> list[str]:
    (_, outcome, seen), env, gamma = followed, recording.env, variant.gamma
    table, within = divmod(pair, env.states * env.actions)
    entry = "Q{}[{}, {}]".format(
        table + 1 if recording.tables > 1 else "", *divmod(within, env.actions)
    )
    ours = outcome.values.get(pair, before)
    verdict = f"Your {entry} is {seen.get(pair, before):.6g}, where it should be {ours:.6g}."
    if pair not in outcome.values:
        return [f"That step should leave {entry} as it was.", verdict]
    own = [each for each in outcome.updates if each.pair == pair] or outcome.updates
    _, rewards, value, target, old, alpha = own[-1]
    opening = "That step's update, or a replayed one," if variant.rule.plans else "The update"
    if variant.rule.waits_for == ONE_STEP:
        first = f"δ = {rewards[0]:g} + {gamma:g} × {value:.6g} - {old:.6g} = {target - old:.6g}"
        second = f"{before:.6g} + {alpha:.6g} × {target - old:.6g}"
        second += f" × the trace {outcome.traces.sizes[pair]:.6g}" if variant.rule.traced else ""
        second += " + the correction for Q_old" if variant.has("true-online") else ""
    else:
        terms = [f"{gamma**n:.4g} × {each:.6g}" for n, each in enumerate([*rewards, value])]
        terms = [f"{rewards[0]:g}", *terms[1 : None if value else -1]]
        terms = terms if len(terms) < 6 else [*terms[:3], "...", terms[-1]]
        first = f"G = {' + '.join(terms)} = {target:.6g}"
        second = f"{old:.6g} + {alpha:.6g} × ({target:.6g} - {old:.6g})"
    return [
        f"{opening} should be:",
        f"    {first}",
        f"    {entry} = {second} = {ours:.6g}",
        verdict,
    ]


def _for_the_app(
    variant: Variant, recording: Recording, maze: Maze, number: int, last: Floats, pair: int
) -> FirstDifference:
    """The app numbers the actions in its own order."""
    ours = [ACTIONS.index(each) for each in maze.action_order]
    q, tables, rows = np.array(recording.start), [], []
    pairs: list[int] = []
    values: list[float] = []
    for step in islice(recording.steps, number):
        tables.append(q.copy())
        q[list(step.changes)] = list(step.changes.values())
        pairs += [each - each % 4 + ours[each % 4] for each in step.changes]
        values += step.changes.values()
        went, then = _move(maze, step, ours[step.action]), (step.then_state, ours[step.then_action])
        rows.append(packed_move(len(pairs), step.state, ours[step.action], went, then, step.ends))
    expected = np.nan_to_num([*tables, last]).reshape(number + 1, -1, 4)[:, :, np.argsort(ours)]
    shown = np.clip(np.nan_to_num(values), -1e99, 1e99)
    steps = Batch(np.frombuffer(b"".join(rows), MOVE_ROW), np.array(pairs, np.int32), shown, True)
    request, epsilon = recording.plan.request, recording.steps[number - 1].epsilons[0]
    rates = {"alpha": variant.alpha, "gamma": variant.gamma, "lam": variant.lam, "epsilon": epsilon}
    known: dict[str, Any] = {
        name: rate for name, rate in rates.items() if isinstance(rate, float) and 0 <= rate <= 1
    }
    limit = recording.env.limit or LONG_EPISODE
    request = request._replace(maze=replace(maze, learning={}), max_steps=limit, **known)
    return FirstDifference(request, expected[0], steps, expected, pair // 4, ours[pair % 4])


def _move(maze: Maze, step: Step, action: int) -> Move:
    """After a slip, only the state that it came to is known."""
    went = move(mdp_of(maze).flat, step.state, action, 1.0, step.next_state)
    if went.next_state == step.next_state:
        return went._replace(reward=step.reward)
    ending = ARRIVED if maze.kinds.flat[step.next_state] == GOAL else TRAPPED
    event = ending if step.terminated else MOVED
    return Move(step.next_state, step.reward, event, action, step.next_state)
