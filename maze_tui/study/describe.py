"""A maze and its settings in words, for `show` and for the app."""

from maze_tui.algorithms import MAPPER
from maze_tui.base.options import spelled_plainly
from maze_tui.base.text import amount, counted
from maze_tui.engine.derived import MOST_CELLS_LEARNED, derived_options
from maze_tui.engine.settings import Settings, spelled
from maze_tui.maze.grid import GOAL, START, TRAP, Maze, MazeChange
from maze_tui.maze.mdp import shortest_path
from maze_tui.maze.rules import REWARD_RULES, spell_rule

_ON_TRAP = {"end": "ends the episode", "pass": "can be crossed", "restart": "sends the agent back"}


def facts_about(maze: Maze, settings: Settings) -> dict[str, str]:
    rules, shortest = maze.rules, shortest_path(maze)
    starts, goals, traps = (int((maze.kinds == kind).sum()) for kind in (START, GOAL, TRAP))
    paid = [(name, getattr(rules, name), getattr(rules, f"{name}_noise")) for name in REWARD_RULES]
    paid += [(f"{tile.kind} '{tile.symbol}'", tile.reward, tile.noise) for tile in maze.tiles]
    rewards = [
        f"{name} {amount(reward, True)}" + (f" with noise {amount(noise)}" if noise else "")
        for name, reward, noise in paid
    ]
    motion = [f"a trap {_ON_TRAP[rules.on_trap]}"] if traps else []
    if rules.exit:
        motion.append("a goal or trap pays on the move out of it")
    if rules.slip:
        motion.append(f"slip {amount(rules.slip)}")
    if any(rules.wind):
        motion.append("wind " + " ".join(map(str, rules.wind)))
    given = set(map(spelled_plainly, maze.learning))
    values = settings.options()
    usual = (n for n, v in derived_options(maze).items() if n not in given and values[n] == v)
    derived = [
        f"{name.replace('_', ' ')} {spelled(values[name])}"
        for name in dict.fromkeys([*settings.displaced, *usual])
    ]
    facts = {
        "Maze": f"{maze.name}, {maze.rows}×{maze.cols}",
        "About": maze.about,
        "Read as": maze.format,
        "Notes": " ".join(maze.notes),
        "Cells": ", ".join(
            [
                counted(starts, "start") if starts else "random starts",
                counted(goals, "goal"),
                counted(traps, "trap"),
            ]
        ),
        "Shortest path": counted(shortest, "move") if shortest else "",
        "Rewards": ", ".join(rewards),
        "Rules": ", ".join(motion),
        "Changes": "; ".join(map(_described, maze.changes)),
        "Learning": f"{settings.algorithm}, {settings}, max steps {settings.max_steps:,}",
        "Derived": f"{', '.join(derived)}, to suit the maze" if derived else "",
        "Default": why_it_follows_a_map(settings),
    }
    return {name: fact for name, fact in facts.items() if fact}


def why_it_follows_a_map(settings: Settings) -> str:
    """Empty unless the maze is too large for the usual default learner."""
    if not (settings.is_default_learner and settings.algorithm == MAPPER):
        return ""
    return (
        f"{MAPPER}, since the maze has over {MOST_CELLS_LEARNED:,} cells. "
        "Its map chooses the moves, and Q does not."
    )


def _described(change: MazeChange) -> str:
    parts = [counted(len(change.cells), "cell")] if change.cells else []
    parts += [f"{name} {spell_rule(value)}" for name, value in change.rules.items()]
    return f"after step {change.step:,}, {', '.join(parts) or 'nothing'}"
