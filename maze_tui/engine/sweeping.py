"""Runs of dynamic programming, in which a step is one cell's backup and no agent moves."""

from dataclasses import replace
from typing import Any

from maze_tui.base.arrays import Ints, Records
from maze_tui.base.jit import lightened, with_light_structures
from maze_tui.engine.estimates import Estimates
from maze_tui.engine.learner import Learner
from maze_tui.engine.loop import RUNAWAY_DELTA, Task, at_step, note_episode
from maze_tui.engine.position import SETTLED, SWEPT
from maze_tui.engine.probe import Probe, after_step, before_step, note_watched
from maze_tui.engine.snapshot import Snapshot
from maze_tui.kit.agent import NO_ACTION, Agent
from maze_tui.kit.choosing import first_best
from maze_tui.kit.random_streams import Generator
from maze_tui.maze.mdp import ARRIVED, MOVED, Move

# Each copy of the loop sees its own values of these, as in `acting.py`.
backup: Any = None
end_sweep: Any = None
PROBING = False


def run_backups(
    my: Agent,
    task: Task,
    count: int,
    step_stream: Generator,
    episode_stream: Generator,
    finished: Records,
    probe: Probe,
) -> None:
    """Like `run_steps`. It also stops the first time that the algorithm has finished."""
    agent, rules, light_probe = with_light_structures(my), lightened(task), lightened(probe)
    at, sweeps = agent.position[0], 0
    done, largest = int(at["episode_steps"]), float(at["largest_change"])
    for index in range(count):
        at["steps"] += 1
        state, action, has_settled = int(rules.swept[done]), 0, False
        now = at_step(agent, 0.0, int(at["steps"]), 0.0, int(at["episodes"]) + 1)
        if PROBING:
            action = first_best(now.Q, state)
            before_step(light_probe, index, now, state, action)
        delta = backup(now, state)
        rules.visits[state] += 1
        done, largest = done + 1, max(largest, abs(delta))
        is_last = done == rules.swept.size
        if is_last:
            has_settled = bool(end_sweep(now, largest))
            at["settled"] += has_settled
            note_episode(at, done, 0.0, SETTLED if has_settled else SWEPT, finished[sweeps])
            finished[sweeps]["reward"] = largest
            done, largest, sweeps = 0, 0.0, sweeps + 1
        halted = False
        if PROBING:
            note_watched(light_probe, now, delta, False)
            # The log and the breakpoints know a sweep's end as terminated or truncated.
            stayed = Move(state, 0.0, ARRIVED if has_settled else MOVED, action, state)
            is_cut = is_last and not has_settled
            halted = after_step(light_probe, index, now, stayed, 0.0, NO_ACTION, delta, is_cut)
        at["diverged"] = not abs(delta) < RUNAWAY_DELTA
        is_first_finish = has_settled and at["settled"] == 1
        if halted or at["diverged"] or sweeps == len(finished) or is_first_finish:
            break
    at["state"], at["episode_steps"], at["largest_change"] = rules.swept[done], done, largest


class SweepingLearner(Learner):
    loop = staticmethod(run_backups)

    def estimates(self, states: Ints | None = None, with_h: bool = True) -> Estimates:
        """Unless it reports them, V and the policy are its arrays `V` and `pi`."""
        found, arrays = super().estimates(states, with_h), self.arrays
        rows = slice(self.maze.cells.size) if states is None else states
        if found.reported_v is None and "V" in arrays and arrays["V"].ndim == 1:
            found = replace(found, reported_v=arrays["V"][rows], v_source="V")
        if (
            found.reported_chances is None
            and "pi" in arrays
            and arrays["pi"].shape == self._my.Q.shape
        ):
            found = replace(found, reported_chances=arrays["pi"][rows], policy_source="pi")
        return replace(found, epsilon=0.0, is_greedy=True)

    def restore(self, snapshot: Snapshot) -> None:
        super().restore(snapshot)
        if not 0 <= self._at["episode_steps"] < len(self._task.swept):
            raise ValueError("bad place in the sweep")  # Compiled code takes it on trust.

    def _swept_states(self) -> Ints:
        return self.maze.standable.ravel().nonzero()[0]

    def _begin_episode(self) -> None:
        at = self._at
        at["state"], at["start"] = self._task.swept[0], self.mdp.start
        at["episode_steps"], at["largest_change"] = 0, 0.0

    def _resume_in_new_maze(self) -> None:
        self._begin_episode()
