"""Hints for code that was written for Gym, before Gymnasium changed its calls."""

import linecache
import re
import traceback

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
