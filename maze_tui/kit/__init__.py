"""What an algorithm's file may call. It is plain Python, which the engine compiles.

See docs/your-algorithm.md.
"""

from maze_tui.base.options import Option
from maze_tui.kit.agent import NO_ACTION, Agent, Memory, Options, table
from maze_tui.kit.choosing import epsilon_greedy, expected_q, is_greedy, max_q
from maze_tui.kit.eligibility import (
    LAMBDA,
    REPLACING,
    TRACE,
    add_along_traces,
    add_trace,
    clear_traces,
    fade_traces,
    move_along_traces,
    set_trace,
    trace_of,
    traces,
)
from maze_tui.kit.map_model import learned_map
from maze_tui.kit.mapping import doubt, observe, review
from maze_tui.kit.planning import planned_action
from maze_tui.kit.random_streams import random
from maze_tui.maze.grid import Maze

__all__ = [
    "LAMBDA",
    "NO_ACTION",
    "REPLACING",
    "TRACE",
    "Agent",
    "Maze",
    "Memory",
    "Option",
    "Options",
    "add_along_traces",
    "add_trace",
    "clear_traces",
    "doubt",
    "epsilon_greedy",
    "expected_q",
    "fade_traces",
    "is_greedy",
    "learned_map",
    "max_q",
    "move_along_traces",
    "observe",
    "planned_action",
    "random",
    "review",
    "set_trace",
    "table",
    "trace_of",
    "traces",
]
