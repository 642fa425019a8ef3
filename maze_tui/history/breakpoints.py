"""The conditions on which a run stops, as the user writes and reads them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.options import Option
from maze_tui.engine.estimates import NO_POLICY
from maze_tui.engine.learner import Learner
from maze_tui.engine.probe import CONDITIONS, Probe, new_probe
from maze_tui.maze.grid import WALL, Cell, Maze, parse_cell

MEANINGS = {
    "cell": "entering a marked cell",
    "trap": "a trap",
    "goal": "the goal",
    "explore": "the step before one that explores",
    "overrule": "the step before one where H overrules Q",
    "delta": "|δ| above a value",
    "policy": "a cell's best action changing",
    "episode": "the start of an episode",
    "truncated": "an episode cut short",
}
DELTA = Option("delta", "|δ| above", "Stop when the error is larger than this.", (0, 1e12))
EPISODE = Option("episode", "Episode", "Stop as this episode begins.", (2, 1e12), whole=True)
# Their best actions have to fit in one 64-bit number.
MOST_POLICY_CELLS = 15


@dataclass(frozen=True)
class Breakpoint:
    kind: str
    cell: Cell | None = None
    value: float = 0

    @classmethod
    def parse(cls, text: str) -> Breakpoint:
        """From text such as `trap`, `cell=3,4`, `delta>2`, `episode=50` or `policy=3,4`."""
        kind, _, value = text.lower().replace(">", "=").replace(":", "=").partition("=")
        kind = kind.strip()
        if kind[:1].isdigit():
            kind, value = "cell", kind
        if kind not in CONDITIONS:
            raise unknown("breakpoint", kind, CONDITIONS)
        if kind == "cell" or (kind == "policy" and value):
            return cls(kind, cell=parse_cell(value))
        if kind in ("delta", "episode"):
            return cls(kind, value=(DELTA if kind == "delta" else EPISODE).parse(value))
        if value:
            raise InputError(f"the breakpoint {kind} takes no value")
        return cls(kind)

    def spelled(self) -> str:
        """The inverse of `parse`."""
        if self.cell:
            return "{}={},{}".format(self.kind, *self.cell)
        return f"{self.kind}={self.value!r}" if self.kind in ("delta", "episode") else self.kind

    def __str__(self) -> str:
        if self.cell:
            return (
                f"entering {self.cell}"
                if self.kind == "cell"
                else f"a new best action at {self.cell}"
            )
        if self.kind == "delta":
            return f"|δ| above {self.value:g}"
        return (
            f"the start of episode {self.value:,}"
            if self.kind == "episode"
            else MEANINGS[self.kind]
        )


def probe_for(breakpoints: Iterable[Breakpoint], maze: Maze) -> Probe:
    probe, policy_states = new_probe(), []
    for each in breakpoints:
        probe = probe._replace(conditions=probe.conditions | 1 << CONDITIONS.index(each.kind))
        if each.cell and each.kind == "cell":
            if not probe.cells.size:
                probe = probe._replace(cells=np.zeros(maze.cells.size, np.uint8))
            probe.cells[maze.state(each.cell)] = 1
        elif each.cell:
            policy_states.append(maze.state(each.cell))
        elif each.kind == "delta":
            probe = probe._replace(delta=min(probe.delta or np.inf, float(each.value)))
        elif each.kind == "episode":
            if probe.episode not in (0, each.value):
                raise InputError("give one episode breakpoint at a time")
            probe = probe._replace(episode=int(each.value))
    if len(policy_states) > MOST_POLICY_CELLS:
        raise InputError(f"the best action can be watched in {MOST_POLICY_CELLS} cells at most")
    return probe._replace(policy_states=np.array(policy_states, np.int64))


def parse_all(texts: Iterable[str], learner: Learner) -> list[Breakpoint]:
    return check_breakpoints([Breakpoint.parse(text) for text in texts], learner.maze, learner)


def check_breakpoints(
    breakpoints: list[Breakpoint], maze: Maze, learner: Learner | None = None
) -> list[Breakpoint]:
    probe_for(breakpoints, maze)
    for each in breakpoints:
        if learner:
            _check_can_fire(each.kind, learner)
        if each.cell and maze.kinds[each.cell] == WALL:
            raise InputError(f"cell {each.cell} is a wall, so its breakpoint could never fire")
    return breakpoints


def _check_can_fire(kind: str, learner: Learner) -> None:
    code, showing = learner.settings.code, f"show {MEANINGS[kind]}"
    if kind in ("explore", "overrule", "delta"):
        code.require_own_steps(showing)
    needed = {"explore": ("epsilon_greedy", "sample"), "overrule": ("epsilon_greedy",)}.get(kind)
    if needed and code.traits.isdisjoint(needed):
        raise InputError(f"{code.name} does not call {' or '.join(needed)}, so it cannot {showing}")
    if kind == "policy" and not learner.has_policy:
        raise InputError(f"{code.name}: {NO_POLICY}.")


def fired(breakpoints: Iterable[Breakpoint], conditions: int, landed: Cell) -> str:
    """In words, those of the breakpoints that the met conditions belong to."""
    hits = [
        each
        for each in breakpoints
        if conditions >> CONDITIONS.index(each.kind) & 1
        and (each.kind != "cell" or each.cell == landed)
    ]
    policies = [each for each in hits if each.kind == "policy"]
    if len(policies) > 1:
        hits = [each for each in hits if each not in policies] + [Breakpoint("policy")]
    return " and ".join(map(str, hits))
