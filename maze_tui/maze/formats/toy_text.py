"""A maze from Gymnasium's FrozenLake or CliffWalking, with that environment's own rules."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.grid import ACTIONS, FLOOR, GOAL, START, TRAP, Maze, check_size
from maze_tui.maze.rules import Rules
from maze_tui.maze.world import flaw, outcomes

LAKE_ACTIONS = ("left", "down", "right", "up")
_CHANGING_WRAPPERS = {"RewardWrapper", "ActionWrapper"}


def is_environment(value: object) -> bool:
    return hasattr(value, "unwrapped") and hasattr(value, "action_space")


def maze_of_environment(env: Any) -> Maze:
    """It is refused unless every one of its transitions is the maze's too."""
    inner, name = env.unwrapped, env.spec.id if env.spec else type(env.unwrapped).__name__
    if isinstance(getattr(inner, "maze", None), Maze):
        own: Maze = inner.maze
        return replace(own, learning={**own.learning, "max_steps": inner.max_steps})
    wrapper = env
    while wrapper is not inner:
        if _CHANGING_WRAPPERS & {kind.__name__ for kind in type(wrapper).__mro__}:
            raise InputError(f"{name}: {type(wrapper).__name__} changes its rules. Leave that out.")
        wrapper = wrapper.env
    cells, order, on_trap = _layout(inner, name)
    check_size(*cells.shape)
    limit = env.spec and env.spec.max_episode_steps
    maze = Maze(
        cells,
        _rules(inner, cells, on_trap),
        name=name,
        learning={"max_steps": limit} if limit else {},
        format="Gymnasium",
        action_order=order,
    )
    if problem := flaw(maze):
        raise InputError(f"{name}: {problem[0]}")
    for state in np.flatnonzero(maze.standable).tolist():
        for number, action in enumerate(order):
            found = outcomes(maze, maze.cell(state), ACTIONS.index(action))
            ours = ((each.chance, maze.state(each.cell), *each[2:]) for each in found)
            if _merged(ours) != _merged(inner.P[state][number]):
                raise InputError(
                    f"{name}: a maze cannot do what its action {number} does in state {state}"
                )
    return maze


def _layout(inner: Any, name: str) -> tuple[Any, tuple[str, ...], str]:
    if hasattr(inner, "_cliff"):
        cells = np.where(inner._cliff, TRAP, FLOOR).astype(np.uint8)
        cells.flat[inner.start_state_index], cells[-1, -1] = START, GOAL
        return cells, ACTIONS, "restart"
    letters = np.asarray(getattr(inner, "desc", "?")).astype(str)
    if not (hasattr(inner, "P") and np.isin(letters, [*"SFHG"]).all()):
        raise InputError(f"{name} is not a maze. FrozenLake and CliffWalking can be loaded.")
    kinds = np.select([letters == each for each in "SHG"], [START, TRAP, GOAL], FLOOR)
    return kinds.astype(np.uint8), LAKE_ACTIONS, "end"


def _rules(inner: Any, cells: Any, on_trap: str) -> Rules:
    states = np.flatnonzero(np.isin(cells, (FLOOR, START))).tolist()
    moves = [each for state in states for action in range(4) for each in inner.P[state][action]]
    paid = {int(cells.flat[to]): reward for _, to, reward, _ in moves}
    step = paid.get(FLOOR, paid.get(START, 0))
    # The cliff's traps lead straight back to the start, so only their cost tells them apart.
    trap = min(each[2] for each in moves) if on_trap == "restart" else paid.get(TRAP, 0)
    chances = [each[0] for each in inner.P[states[0]][0]]
    slip = 2 * chances[0] if len(chances) == 3 else 0
    rewards = {"goal": paid.get(GOAL, 0), "trap": trap, "step": step, "wall": step}
    return Rules().changed(
        {k: float(v) for k, v in (rewards | {"slip": slip}).items()} | {"on_trap": on_trap}
    )


def _merged(transitions: Iterable[Any]) -> dict[tuple[int, float, bool], float]:
    chances: dict[tuple[int, float, bool], float] = defaultdict(float)
    for chance, state, reward, terminated in transitions:
        chances[int(state), float(reward), bool(terminated)] += chance
    return {outcome: round(chance, 9) for outcome, chance in chances.items() if chance}
