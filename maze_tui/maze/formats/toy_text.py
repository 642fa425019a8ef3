"""A maze from Gymnasium's FrozenLake or CliffWalking, with that environment's own rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.grid import ACTIONS, FLOOR, GOAL, START, TRAP, Maze, check_size
from maze_tui.maze.mdp import flaw, outcomes
from maze_tui.maze.rules import Rules

LAKE_ACTIONS = ("left", "down", "right", "up")
# A run needs a limit on steps. For an environment with none, it is at least this.
LONG_EPISODE = 100_000
# These change no observation, action or reward. They go by name, since Gymnasium is optional.
_NEUTRAL_WRAPPERS = {
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
}


def is_environment(value: object) -> bool:
    return hasattr(value, "unwrapped") and hasattr(value, "action_space")


def maze_of_environment(env: Any) -> Maze:
    """It is refused unless its transitions, as seen through its wrappers, are the maze's too."""
    inner, name = env.unwrapped, env.spec.id if env.spec else type(env.unwrapped).__name__
    wrappers = list(_wrappers(env))
    _check_neutral(wrappers, name)
    is_ours = isinstance(getattr(inner, "maze", None), Maze)
    maze: Maze = inner.maze if is_ours else _maze_of_table(inner, name)
    _check_not_overridden([inner, *wrappers], name)
    # Any one of the limits truncates an episode, so the shortest counts.
    limits = [each._max_episode_steps for each in wrappers if type(each).__name__ == "TimeLimit"]
    if is_ours and inner.max_steps:
        limits.append(inner.max_steps)
    limit = min(limits, default=max(LONG_EPISODE, 100 * maze.cells.size))
    return replace(maze, learning={**maze.learning, "max_steps": limit})


def _wrappers(env: Any) -> Iterator[Any]:
    while env is not env.unwrapped:
        yield env
        env = env.env


def _check_neutral(wrappers: list[Any], name: str) -> None:
    """What other code does to a step cannot be seen from here, so only known code is accepted."""
    for kind in map(type, wrappers):
        if kind.__name__ not in _NEUTRAL_WRAPPERS or not _is_library_code(kind):
            raise InputError(
                f"{name}: the wrapper {kind.__name__} may change its rules. Leave it out. "
                "To change the rewards, pass rules to load."
            )


def _check_not_overridden(layers: list[Any], name: str) -> None:
    for layer in layers:
        if not (_is_library_code(layer.step) and _is_library_code(layer.reset)):
            raise InputError(
                f"{name}: {type(layer).__name__} has its own step or reset, which may change "
                "its rules. Load the original. To change the rewards, pass rules to load."
            )


def _is_library_code(code: object) -> bool:
    return str(getattr(code, "__module__", "")).startswith(("gymnasium.", "gym.", "maze_tui."))


def _maze_of_table(inner: Any, name: str) -> Maze:
    cells, order, on_trap = _layout(inner, name)
    check_size(*cells.shape)
    rules = _rules(inner, cells, on_trap)
    maze = Maze(cells, rules, name=name, format="Gymnasium", action_order=order)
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
