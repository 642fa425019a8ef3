"""`maze-tui solve`"""

from argparse import ArgumentParser, Namespace

import numpy as np

from maze_tui import api
from maze_tui.base.text import amount, counted, number
from maze_tui.cli import options
from maze_tui.cli.output import print_facts, print_json, progress_bar
from maze_tui.engine.settings import COMMON_OPTIONS, Settings
from maze_tui.maze.fixed_policy import ANY_MOVE, ARROWS
from maze_tui.maze.grid import ACTIONS
from maze_tui.maze.mdp import mdp_of
from maze_tui.maze.solver import SWEEPS, Solution

WIDEST_TABLE = 24


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser)
    options.declare_options(
        parser,
        (COMMON_OPTIONS["gamma"], COMMON_OPTIONS["epsilon"], COMMON_OPTIONS["max_steps"], SWEEPS),
        "solver options",
    )
    options.declare_policy(parser, "give the values of this policy")
    options.declare_json(parser)
    parser.set_defaults(epsilon=0.0)


def run(arguments: Namespace) -> None:
    maze = options.maze_from(arguments)
    with progress_bar("Solving") as show:
        solution = api.solve(
            maze,
            gamma=arguments.gamma,
            epsilon=arguments.epsilon,
            policy=arguments.policy,
            sweeps=arguments.sweeps,
            progress=show,
        )
        max_steps = Settings.for_maze(maze, {"max_steps": arguments.max_steps}).max_steps
        performance = api.evaluate(solution, max_steps=max_steps)
    policy = solution.policy
    acts = policy >= 0
    if arguments.json:
        print_json(
            {
                "gamma": solution.gamma,
                "epsilon": solution.epsilon,
                "sweeps": solution.sweeps,
                "start_value": solution.start_value,
                "max_steps": max_steps,
                **performance._asdict(),
                "values": np.where(np.isnan(solution.values), None, solution.values).tolist(),  # type: ignore[call-overload]
                "policy": np.array([*ACTIONS, None])[policy].tolist(),
            }
        )
        return
    symbols = np.array([list(row) for row in str(maze).splitlines()])
    gap = " " if maze.cols <= 60 else ""
    arrows = np.array([*ARROWS])[policy]
    if solution.fixed_policy:
        arrows[solution.best.all(axis=-1)] = ANY_MOVE
    for row in np.where(acts & ~maze.exits, arrows, symbols).tolist():
        print(gap.join(row))
    if maze.cols <= WIDEST_TABLE:
        print("", *_value_rows(solution, np.where(acts, "", symbols).tolist()), sep="\n")
    print()
    best = (
        f"the best ε-greedy policy at ε {amount(solution.epsilon)}"
        if solution.epsilon
        else "the optimum"
    )
    if solution.fixed_policy:
        best = f"the policy in {arguments.policy}"
    if solution.sweeps is not None:
        best = f"{counted(solution.sweeps, 'sweep')} from 0 towards {best}"
    averaged = "" if len(maze.starts) == 1 else ", the mean over all starts"
    facts = {
        "Solved": f"{maze.name}: {best}, γ {amount(solution.gamma)}",
        "Start value": f"{solution.start_value:.10g}{averaged}",
    }
    if mdp_of(maze).depends_on_start:
        facts["Values"] = "A start's is for its own episodes; others are means over the starts."
    if maze.changes:
        facts["Changes"] = f"This is the maze before it changes at step {maze.changes[0].step:,}."
    print_facts(facts | performance.facts(max_steps))


def _value_rows(solution: Solution, symbols: list[list[str]]) -> list[str]:
    cells = [
        [symbol or number(value) for symbol, value in zip(*row, strict=True)]
        for row in zip(symbols, solution.values.tolist(), strict=True)
    ]
    width = max(len(cell) for row in cells for cell in row)
    return [" ".join(cell.rjust(width) for cell in row) for row in cells]
