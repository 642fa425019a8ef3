"""Several ways of learning, each over many seeds, on all cores."""

import os
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job, finish, part_of
from maze_tui.base.options import Option
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.history.replay import DivergedError
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.maze.horizon import earning
from maze_tui.maze.solver import Solution, solving
from maze_tui.maze.value_iteration import UnsolvableError
from maze_tui.study.entrants import Entrant
from maze_tui.study.judge import fair_epsilon, judge
from maze_tui.study.performance import best_possible, greedy_policy
from maze_tui.study.results import Comparison, MeanCurve, Result, Trial

CURVE_POINTS = 500
MOST_RUNS = 1_000_000
SEEDS = Option("seeds", "", "", (1, MOST_RUNS), whole=True)
EPISODES = Option("episodes", "", "", (1, 1e9), whole=True)
WORKERS = Option("workers", "", "", (1, 1024), whole=True)
# Results are taken in order. Each thread may get this far ahead of a slow run.
RUNS_AHEAD = 16
# So many are over, interpreted, before compiled code could be loaded.
FEW_EPISODES = 500


def comparing(
    maze: Maze, learners: Sequence[Entrant], seeds: int, episodes: int, workers: int | None = None
) -> Job[Comparison]:
    """Each run has its own seed and tables, so the results do not depend on `workers`."""
    seeds, episodes = SEEDS.parse(seeds), EPISODES.parse(episodes)
    if seeds * len(learners) > MOST_RUNS:
        raise InputError(
            f"{seeds:,} seeds of {len(learners):,} learners pass the limit of {MOST_RUNS:,} runs"
        )
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = WORKERS.parse(workers) if workers else usable or 1
    trials = _Trials(episodes, is_bulk=seeds * episodes > FEW_EPISODES)
    results = []
    for each in learners:
        best = yield from part_of(best_possible(each.maze, each.settings.max_steps), 0, 100)
        mean = MeanCurve(len(trials.marks))
        results.append(Result(each.label, each.settings, [], mean, best, each.maze.can_break_even))
    with ThreadPoolExecutor(threads) as pool:
        submitted = (
            (result, pool.submit(trials.trial, entrant, offset))
            for entrant, result in zip(learners, results, strict=True)
            for offset in range(seeds)
        )
        try:
            waiting = deque(islice(submitted, RUNS_AHEAD * threads))
            while waiting:
                result, future = waiting.popleft()
                waiting.extend(islice(submitted, 1))
                while True:
                    finished = wait([future], timeout=0.1).done
                    yield trials.episodes_done / (episodes * seeds * len(learners))
                    if finished:
                        break
                trial, curve = future.result()
                result.trials.append(trial)
                result.curve.add(curve)
        finally:
            trials.cancelled.set()
            pool.shutdown(cancel_futures=True)
    return Comparison(maze, seeds, episodes, trials.marks, results)


class _Trials:
    def __init__(self, episodes: int, is_bulk: bool) -> None:
        self.episodes, self.is_bulk = episodes, is_bulk
        self.marks = np.unique(np.linspace(0, self.episodes, CURVE_POINTS + 1).round().astype(int))
        self.cancelled = threading.Event()
        self.episodes_done = 0
        self._solutions: dict[tuple[Maze, float, float], Solution | None] = {}
        self._solving = threading.Lock()

    def trial(self, entrant: Entrant, offset: int) -> tuple[Trial, Floats]:
        run = Run(entrant.maze, entrant.settings.with_later_seed(offset), entrant.heuristic)
        if self.is_bulk:
            run.learner.compile()
        counted = 0
        with suppress(DivergedError):
            for _ in run.navigator.forward(episode=self.episodes):
                self._check()
                self.episodes_done, counted = (
                    self.episodes_done + run.episodes - counted,
                    run.episodes,
                )
        learner, results = run.learner, run.results
        diverged = learner.position.diverged
        solution = self._solution(run.maze, run.settings.gamma, fair_epsilon(learner))
        job = earning(run.maze, greedy_policy(learner), run.settings.max_steps)
        earned = finish(job, self._check)
        episodes, totals = np.append(0, results["episode"]), np.append(0, results["total"])
        trial = Trial(
            seed=run.settings.seed,
            break_even_episode=None if diverged else run.break_even_episode,
            steps=run.steps,
            total_reward=run.total_reward,
            lowest_total=learner.position.lowest,
            final_return=float(learner.recent["reward"].mean())
            if run.episodes
            else run.total_reward,
            greedy_success=greedy_outcome(learner).success,
            arrival_chance=earned and earned.arrival_chance,
            expected_return=earned and earned.expected_return,
            wrong_arrows=judge(learner, solution).wrong if solution else None,
            diverged=diverged,
        )
        # A run that diverged keeps the total that it had.
        return trial, np.interp(self.marks, episodes, totals)

    def _solution(self, maze: Maze, gamma: float, epsilon: float) -> Solution | None:
        question = maze, gamma, epsilon
        with self._solving:
            if question not in self._solutions:
                self._solutions[question] = None
                with suppress(UnsolvableError):
                    self._solutions[question] = finish(solving(*question), self._check)
            return self._solutions[question]

    def _check(self, _share: float = 0) -> None:
        if self.cancelled.is_set():
            raise CancelledError
