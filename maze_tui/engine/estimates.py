"""What a learner has learned, as everything else sees it: its Q, its policy and its V."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints, largest_of_four, sum_of_four
from maze_tui.base.errors import InputError
from maze_tui.base.jit import with_light_structures
from maze_tui.kit.agent import Agent
from maze_tui.kit.choosing import epsilon_greedy_chance
from maze_tui.maze.grid import N_ACTIONS

NO_POLICY = "its file declares no policy. Define policy(my, S), or choose with epsilon_greedy"

# Each copy of `read_reports` sees its own values of these: an algorithm's functions, or defaults.
_UNBOUND: Any = None
update_h = action_values = policy = state_value = _UNBOUND


def read_reports(my: Agent, states: Ints, q: Floats, chances: Floats, v: Floats) -> None:
    """Bring H up to date in the states, and fill those of the three arrays that are not empty."""
    agent = with_light_structures(my)
    for index in range(len(states)):
        state = int(states[index])
        update_h(agent, state)
        if q.size:
            values = action_values(agent, state)
            for action in range(N_ACTIONS):
                q[index, action] = values[action]
        if chances.size:
            shares = policy(agent, state)
            for action in range(N_ACTIONS):
                chances[index, action] = shares[action]
        if v.size:
            v[index] = state_value(agent, state)


@dataclass(frozen=True, eq=False)
class Estimates:
    """For some states. Tables have a last axis of the actions. What is not known is None."""

    q: Floats
    h: Floats
    # Whether it has Q-values at all, and whether its favourite move has the largest Q + H.
    has_q: bool
    is_greedy: bool
    # Given if its policy is ε-greedy.
    epsilon: float | None
    reported_chances: Floats | None = None
    reported_v: Floats | None = None
    # The names under which a step's record has the changes to those two.
    policy_source: str = "policy"
    v_source: str = "state_value"

    @cached_property
    def scores(self) -> Floats | None:
        """What it ranks the moves by."""
        if self.reported_chances is not None:
            return self.reported_chances
        return self.q + self.h if self.is_greedy else None

    @cached_property
    def best(self) -> Flags | None:
        """Its likeliest actions, which are drawn as arrows."""
        if self.scores is None:
            return None
        best: Flags = self.scores == largest_of_four(self.scores)[..., None]
        return best

    @cached_property
    def chances(self) -> Floats | None:
        """With which it takes each action."""
        if self.reported_chances is not None or self.epsilon is None:
            return self.reported_chances
        return self._sharing_ties(self.epsilon)

    @cached_property
    def greedy_policy(self) -> Floats | None:
        """The policy that is judged: its likeliest actions, with ties shared."""
        return self._sharing_ties(0.0)

    @cached_property
    def v(self) -> Floats | None:
        return self.v_under(self.chances)

    def v_under(self, chances: Floats | None) -> Floats | None:
        """Its own estimate of V, if it has one, or else the mean of Q under these chances."""
        if self.reported_v is not None or chances is None or not self.has_q:
            return self.reported_v
        return sum_of_four(chances * self.q)

    def require_greedy_policy(self, name: str) -> Floats:
        if self.greedy_policy is None:
            raise InputError(f"{name}: {NO_POLICY}.")
        return self.greedy_policy

    def earlier(self, undo: Callable[[str, Floats], Floats], with_h: bool) -> Estimates:
        """As they were before some writes, which `undo` takes back from a named table."""
        chances, v = self.reported_chances, self.reported_v
        return replace(
            self,
            q=undo("Q", self.q),
            h=undo("H", self.h) if with_h else self.h,
            reported_chances=None if chances is None else undo(self.policy_source, chances),
            reported_v=None if v is None else undo(self.v_source, v),
        )

    def _sharing_ties(self, epsilon: float) -> Floats | None:
        if self.best is None:
            return None
        ties = np.maximum(1, sum_of_four(self.best))[..., None]
        chances: Floats = epsilon_greedy_chance(self.best, ties, epsilon)
        return chances
