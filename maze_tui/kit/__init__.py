"""What an algorithm's file may call. It is plain Python, which the engine compiles.

See docs/your-algorithm.md.
"""

from maze_tui.base.options import Option
from maze_tui.kit.agent import NO_ACTION, Agent, Memory, Options, second_step_size, step_size, table
from maze_tui.kit.choosing import argmax_q, epsilon_greedy, expected_q, is_greedy, max_q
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
from maze_tui.kit.episode import (
    MOST_WAITING,
    add_step,
    clear_steps,
    discounted_rewards,
    first_visits,
    record_step,
    take_last_visit,
    take_oldest,
    visit_count,
    waiting_count,
    waiting_steps,
)
from maze_tui.kit.map_model import learned_map
from maze_tui.kit.mapping import doubt, observe, review
from maze_tui.kit.model import (
    END,
    PLANNING_STEPS,
    first_move_into,
    is_modelled,
    last_tried,
    model,
    move_of,
    next_move_into,
    recall,
    recall_any,
    remember,
)
from maze_tui.kit.planning import planned_action
from maze_tui.kit.priority_queue import dequeue, enqueue, priority_queue, queue_length
from maze_tui.kit.random_streams import random
from maze_tui.kit.sweeps import (
    BACKUPS,
    TOLERANCE,
    bellman_sum,
    make_greedy,
    mean_under,
    state_values,
    transitions,
)
from maze_tui.maze.grid import Maze

__all__ = [
    "BACKUPS",
    "END",
    "LAMBDA",
    "MOST_WAITING",
    "NO_ACTION",
    "PLANNING_STEPS",
    "REPLACING",
    "TOLERANCE",
    "TRACE",
    "Agent",
    "Maze",
    "Memory",
    "Option",
    "Options",
    "add_along_traces",
    "add_step",
    "add_trace",
    "argmax_q",
    "bellman_sum",
    "clear_steps",
    "clear_traces",
    "dequeue",
    "discounted_rewards",
    "doubt",
    "enqueue",
    "epsilon_greedy",
    "expected_q",
    "fade_traces",
    "first_move_into",
    "first_visits",
    "is_greedy",
    "is_modelled",
    "last_tried",
    "learned_map",
    "make_greedy",
    "max_q",
    "mean_under",
    "model",
    "move_along_traces",
    "move_of",
    "next_move_into",
    "observe",
    "planned_action",
    "priority_queue",
    "queue_length",
    "random",
    "recall",
    "recall_any",
    "record_step",
    "remember",
    "review",
    "second_step_size",
    "set_trace",
    "state_values",
    "step_size",
    "table",
    "take_last_visit",
    "take_oldest",
    "trace_of",
    "traces",
    "transitions",
    "visit_count",
    "waiting_count",
    "waiting_steps",
]
