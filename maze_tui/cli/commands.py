"""The commands, with the examples that their help leads with."""

from typing import NamedTuple

from maze_tui.base.shell import command_line


class Command(NamedTuple):
    job: str
    # What follows `maze-tui`, and what that does.
    examples: dict[str, str]


COMMANDS = {
    "watch": Command(
        "Watch and debug learning on the screen (the default)",
        {
            "": "watch an agent learn; space pauses",
            "my-maze.txt": "watch it learn your own maze",
            "paper --algorithm sarsa-lambda": "watch another learner",
            "tiny --paused": "step through a small maze with n",
        },
    ),
    "race": Command(
        "Watch two learners side by side",
        {
            "race cliff": "SARSA against Q-learning",
            "race dyna --sweep lambda=0,0.9": "one learner with two settings",
        },
    ),
    "play": Command(
        "Play the campaign, or a duel against a learner",
        {
            "play": "the title screen",
            "play --daily": "the duel of the day",
            "play my-levels --list": "check a folder of your own levels",
            "play --score handed-in --csv marks.csv": "score a class's results",
        },
    ),
    "check": Command(
        "Judge your own implementation of an algorithm, or a class's",
        {
            "check mine.py --template": "write a file to start from",
            "check mine.py": "say which algorithm it is, and find its mistakes",
            "check mine.ipynb --algorithm sarsa": "require it to be SARSA",
            "check homework --csv marks.csv": "grade a folder",
        },
    ),
    "compare": Command(
        "Compare algorithms over many seeds",
        {
            "compare": "the paper's comparison",
            "compare cliff --plot cliff.pdf": "a figure from the textbook",
            "compare dyna --sweep lambda=0,0.5,0.9": "vary a setting",
        },
    ),
    "train": Command(
        "Train with no screen",
        {
            "train cliff --episodes 500": "print what it learned to earn",
            "train --steps 1e4 --log steps.csv": "write down every step",
            "train --save run.npz": "keep the run, to open in the app",
        },
    ),
    "solve": Command(
        "Find the exact values and the best policy",
        {"solve four-by-three": "the optimum", "solve cliff --epsilon 0.1": "the best at this ε"},
    ),
    "draw": Command(
        "Write a picture of a maze or a run, or a GIF of its learning",
        {
            "draw cliff --view q-values --output q.pdf": "a figure for a slide",
            "draw tiny --output learning.gif": "the learning, as it goes",
        },
    ),
    "show": Command("Print a maze and how it was read", {"show my-maze.txt": "check a file"}),
    "edit": Command(
        "Draw a maze", {"edit new.toml": "begin a file", "edit cliff": "change a copy"}
    ),
    "generate": Command(
        "Make a random maze",
        {"generate --kind loops --output mine.toml": "corridors with some loops"},
    ),
    "list": Command("List the bundled mazes", {"list": "their names, by topic"}),
    "algorithms": Command(
        "List the algorithms, or print the source of one",
        {"algorithms": "a line on each", "algorithms sarsa": "its file, to read or to copy"},
    ),
}


def introduction(name: str) -> str:
    """What a command's help says before its options."""
    examples = COMMANDS[name].examples
    if name == "watch":
        for other in ("race", "play", "compare"):
            examples = examples | dict(list(COMMANDS[other].examples.items())[:1])
    examples = {command_line(typed.split()): about for typed, about in examples.items()}
    width = max(map(len, examples))
    lines = [f"  maze-tui {typed:<{width}}  {about}" for typed, about in examples.items()]
    if name != "watch":
        return "\n".join([f"{COMMANDS[name].job}.", "", "examples:", *lines])
    jobs = [f"  {each:<12}{command.job}" for each, command in COMMANDS.items()]
    return "\n".join(["examples:", *lines, "", "commands, each with a --help:", *jobs])
