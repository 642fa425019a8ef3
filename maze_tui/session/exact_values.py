"""Keeps the exact answer for a run at hand, solving in the background."""

from contextlib import suppress

from maze_tui.base.jobs import Job
from maze_tui.engine.learner import Learner
from maze_tui.maze.bellman import UnsolvableError
from maze_tui.maze.solver import Objective, Solution, solving
from maze_tui.session.background_job import BackgroundJob, Dispatch
from maze_tui.study.judge import Verdict, judge, judged_states

# In a larger maze the verdict is an estimate from an even sample of this many cells.
MOST_JUDGED = 4096


class ExactValues:
    def __init__(self, dispatch: Dispatch) -> None:
        self.job = BackgroundJob(dispatch)
        self.solution: Solution | None = None
        self.verdict: Verdict | None = None
        self.estimated = False
        self._question: Objective | None = None

    def consult(self, learner: Learner, may_solve: bool, wants_verdict: bool) -> None:
        question = learner.objective
        if question != self._question:
            self.job.cancel()
            self.solution = self._question = None
            if may_solve:
                self._question = question
                self.job.start(self._answering(question), "solving", self._keep)
        solution = self.solution if wants_verdict else None
        self.verdict = judge(learner, solution, self._sample) if solution else None

    @staticmethod
    def _answering(objective: Objective) -> Job[Solution | None]:
        with suppress(UnsolvableError):
            return (yield from solving(objective))
        return None

    def _keep(self, answer: Solution | None) -> None:
        if answer:
            self.solution = answer
            states = judged_states(self.solution.maze)
            self.estimated = len(states) > MOST_JUDGED
            self._sample = states[:: -(-len(states) // MOST_JUDGED)]
