"""What to change in a program that uses the old Gym's calls, or no Gymnasium at all."""

import ast
import linecache
import re
import traceback

from maze_tui.observing.parameters import SIGNATURE

_ATTRIBUTES = {
    "nS": "Gymnasium has no env.nS. Write `env.observation_space.n`.",
    "nA": "Gymnasium has no env.nA. Write `env.action_space.n`.",
    "env": "This environment is not wrapped, so it has no env.env. Write `env.unwrapped`.",
    "seed": "Gymnasium has no env.seed. Write `env.reset(seed=...)`.",
}


def hint_for(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name == "gym":
        return "Gym is now called Gymnasium. Write `import gymnasium as gym`."
    if isinstance(error, AttributeError) and hasattr(error.obj, "action_space"):
        return _ATTRIBUTES.get(error.name or "", "")
    if isinstance(error, TypeError) and "render()" in str(error):
        return "In Gymnasium, env.render takes no arguments."
    for frame, number in traceback.walk_tb(error.__traceback__):
        line = linecache.getline(frame.f_code.co_filename, number)
        if "expected 4" in str(error) and ".step(" in line:
            return (
                "In Gymnasium, env.step returns five values, where old Gym's returned four. Write "
                "`next_state, reward, terminated, truncated, info = env.step(action)`, and end "
                "the episode when `terminated or truncated` is true."
            )
        used = (frame.f_locals.get(name) for name in re.findall(r"\w+", line))
        if any(map(_is_from_reset, used)):
            return (
                "In Gymnasium, env.reset returns the pair (state, info), where old Gym's returned "
                "the state alone. Write `state, info = env.reset()`."
            )
    return ""


def _is_from_reset(value: object) -> bool:
    return isinstance(value, tuple) and [*map(type, value)] == [int, dict]


def why_nothing_was_seen(tree: ast.Module, is_certain: bool = True) -> str:
    """Unless `is_certain`, it is empty for a program that has no environment of its own."""
    own = {
        node.name: step
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
        for step in node.body
        if isinstance(step, ast.FunctionDef) and step.name == "step"
    }
    making = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in own
    ]
    wanted = "no step was taken in an environment from `gymnasium.make`."
    if not making:
        general = (
            f"{wanted} Learn through the `reset` and `step` of one, such as FrozenLake-v1, "
            f"or define {SIGNATURE}."
        )
        return general if is_certain else ""
    name, line = ast.unparse(making[0].func), making[0].lineno
    return (
        f"{wanted if is_certain else ''} {name} is an environment of your own. On line {line}, "
        f'replace `{ast.unparse(making[0])}` with `gymnasium.make("FrozenLake-v1")`, and take the '
        "sizes of Q from its `observation_space.n` and `action_space.n`. Or keep yours: derive "
        f"{name} from `gymnasium.Env`, give it those two spaces as `Discrete`, let `step` on line "
        f"{own[name].lineno} return `state, reward, terminated, truncated, info` and `reset` "
        f'return `state, info`, and on line {line} write `gymnasium.register("Mine-v0", {name})` '
        'and then `gymnasium.make("Mine-v0")`.'
    ).strip()
