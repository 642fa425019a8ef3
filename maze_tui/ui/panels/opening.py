"""What the opening says of each idea, and which panel it lights."""

from maze_tui.base.text import amount, printable
from maze_tui.engine.settings import DISTANCE
from maze_tui.session import opening
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, line
from maze_tui.views.glyphs import AGENT, GOAL, REACHED

# By the panels' ids.
LIT_PANELS = {
    opening.MAZE: "maze",
    opening.VALUES: "q",
    opening.CHOICE: "decision",
    opening.UPDATE: "update",
    opening.TRACE: "maze",
    opening.HEURISTIC: "q",
}


def introduction_to(topic: str, run: RunFrame) -> list[Line]:
    """From the longest wording down."""
    if topic == opening.MAZE:
        return the_task(run)
    name, wordings = _explained(topic, run)
    lead = [(REACHED, "reached"), (" ", "text")] if topic == opening.TRACE else []
    return [line(*lead, bold(name, "accent"), each) for each in wordings]


def the_task(run: RunFrame) -> list[Line]:
    agent, goal = bold(AGENT), bold(GOAL, "warn")
    task = line(
        "The agent ", agent, " must find the way to the goal ", goal, " by trial and error."
    )
    about = printable(run.maze.about)
    if about and run.maze.name != "paper":
        return [line(*task, f" {about}"), line(about), task]
    return [task]


def _explained(topic: str, run: RunFrame) -> tuple[str, tuple[str, str]]:
    if topic == opening.VALUES and run.settings.initial_q == DISTANCE:
        return "Q", (
            " is its guess of all the reward that will follow a move. It begins hopeful.",
            " is its guess of all the reward that will follow a move.",
        )
    if topic == opening.VALUES:
        return "Q", (
            " is its guess of all the reward that will follow a move. It has one for each move.",
            " is its guess of all the reward that will follow a move.",
        )
    if topic == opening.CHOICE and run.settings.uses("epsilon"):
        return "ε", (
            " is the chance that it explores with a random move. Otherwise it takes its best one.",
            " is the chance of a random move. Otherwise it takes its best one.",
        )
    if topic == opening.CHOICE:
        return "Its policy", (
            " gives each move a chance, and a random number then picks one of them.",
            " gives each move a chance of being taken.",
        )
    if topic == opening.UPDATE:
        alpha = run.settings.alpha
        share = "" if isinstance(alpha, str) else f", α = {amount(float(f'{alpha:.3g}'))},"
        return "δ", (
            f" is how much better a move went than it guessed. It learns a share{share} of that.",
            " is how much better a move went than it guessed. It learns from that.",
        )
    if topic == opening.TRACE:
        return "The trace", (
            " marks its latest moves. They share in each update, the oldest least.",
            " marks its latest moves, which share in each update.",
        )
    if run.follows_a_map:
        return "H", (
            " comes from a map that it draws. H always outweighs Q, so the map chooses the moves.",
            " comes from its map, and outweighs Q. The map chooses the moves.",
        )
    return "H", (
        " is a hunch about which moves lead to the goal. It chooses by Q + H, not by Q alone.",
        " is a hunch about the way to the goal. It chooses by Q + H.",
    )
