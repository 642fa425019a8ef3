"""Several ways of learning, each over many seeds, on all cores."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.errors import InputError, unknown
from maze_tui.base.jobs import Job, finish, part_of
from maze_tui.base.options import Option, by_name
from maze_tui.base.process import usable_cores
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.engine.recorded import start_loop
from maze_tui.history.replay import FOREVER, DivergedError
from maze_tui.history.run import Run
from maze_tui.maze.bellman import UnsolvableError
from maze_tui.maze.grid import Maze
from maze_tui.maze.horizon import earning
from maze_tui.maze.solver import Objective, Solution, solving
from maze_tui.observing.tape import LoopEndedError
from maze_tui.study import metrics
from maze_tui.study.entrants import Entrant
from maze_tui.study.judge import judge, judged_states, value_error
from maze_tui.study.metrics import ERROR, METRIC, METRICS, Metric
from maze_tui.study.performance import best_possible, greedy_policy
from maze_tui.study.results import Comparison, Result, Trial

MOST_RUNS = 1_000_000
# A maze's file can give these too, under [compare].
PLAN_OPTIONS = by_name(
    Option("seeds", "", "", (1, MOST_RUNS), whole=True, default=30),
    Option("episodes", "", "", (1, 1e9), whole=True, default=5000),
    Option("steps", "", "", (1, 1e15), whole=True),
    METRIC,
)
WORKERS = Option("workers", "", "", (1, 1024), whole=True)
# Results are taken in order. Each thread may get this far ahead of a slow run.
RUNS_AHEAD = 16
# So many are over, interpreted, before compiled code could be loaded.
FEW_EPISODES = 500


class Plan(NamedTuple):
    """Each run lasts for `length` episodes, or if `by_steps` for so many steps."""

    seeds: int
    length: int
    by_steps: bool
    metric: Metric | None

    @classmethod
    def for_maze(cls, maze: Maze, **given: object) -> Plan:
        """An option beats the maze's file, which beats the default."""
        given = {name: value for name, value in given.items() if value is not None}
        if {"episodes", "steps"} <= given.keys():
            raise InputError("give a number of episodes or of steps, and not both")
        filed = {name: value for name, value in maze.comparison.items() if name != "algorithms"}
        for name in filed.keys() - PLAN_OPTIONS.keys():
            problem = unknown("entry", name, ["algorithms", *PLAN_OPTIONS])
            raise InputError(f"{maze.name}, under [compare]: {problem}")
        if "episodes" in given:
            filed.pop("steps", None)
        chosen = {name: option.default for name, option in PLAN_OPTIONS.items()} | filed | given
        seeds, episodes, steps, metric = (
            None if chosen[name] is None else option.parse(chosen[name])
            for name, option in PLAN_OPTIONS.items()
        )
        return cls(seeds or 0, steps or episodes or 0, bool(steps), METRICS.get(metric or ""))


class _Finished(NamedTuple):
    trial: Trial
    curves: dict[Metric, Floats]
    episodes: Records


def comparing(
    maze: Maze,
    learners: Sequence[Entrant],
    plan: Plan,
    workers: int | None = None,
    on_episodes: Callable[[Result, Trial, Records], object] | None = None,
) -> Job[Comparison]:
    """Each run has its own seed and tables, so the results do not depend on `workers`."""
    seeds, plan = plan.seeds, _with_error_if_called_for(plan, learners)
    if seeds * len(learners) > MOST_RUNS:
        raise InputError(
            f"{seeds:,} seeds of {len(learners):,} learners pass the limit of {MOST_RUNS:,} runs"
        )
    threads = WORKERS.parse(workers) if workers else usable_cores()
    trials = _Trials(plan, len(learners), keeps_episodes=bool(on_episodes))
    results = []
    for each in learners:
        last = [each.maze, *(later for _, later in each.maze.stages())][-1 if plan.by_steps else 0]
        best = yield from part_of(best_possible(last, each.settings.max_steps), 0, 100)
        results.append(
            Result(each.label, each.settings, best, each.maze.can_break_even, each.swept)
        )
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
                    yield trials.done / trials.all
                    if wait([future], timeout=0.05).done:
                        break
                trial, curves, episodes_played = future.result()
                result.add(trial, curves, trials.marks)
                if on_episodes:
                    on_episodes(result, trial, episodes_played)
        finally:
            trials.cancelled.set()
            pool.shutdown(cancel_futures=True)
    rewards = [result.curves[metrics.REWARD].mean for result in results]
    can_break_even = any(result.can_break_even for result in results)
    metric = plan.metric or metrics.telling_metric(rewards, can_break_even, plan.by_steps)
    episodes, steps = (None, plan.length) if plan.by_steps else (plan.length, None)
    return Comparison(maze, seeds, episodes, steps, metric, trials.marks, results)


def _with_error_if_called_for(plan: Plan, learners: Sequence[Entrant]) -> Plan:
    """Where no agent moves, or all follow one policy, rewards cannot tell the learners apart."""
    settings = [each.settings for each in learners]
    for each in settings:
        if plan.metric not in (None, ERROR):
            each.method.require_agent(f"be charted by {plan.metric.name}. Use --metric error")
    predicts = all(
        each.fixed_policy or (each.uses("epsilon") and each.epsilon == 1 == each.epsilon_decay)
        for each in settings
    )
    if plan.metric is None and (predicts or not all(each.kind.has_agent for each in settings)):
        return plan._replace(metric=ERROR)
    return plan


class _Trials:
    def __init__(self, plan: Plan, learners: int, keeps_episodes: bool) -> None:
        self.plan, self._keeps_episodes = plan, keeps_episodes
        self.marks = metrics.marks_for(plan.length, sparse=plan.metric is ERROR)
        self.cancelled = threading.Event()
        # In the plan's unit, over all the runs.
        self.done, self.all = 0, plan.length * plan.seeds * learners
        self._solutions: dict[Objective, Solution | None] = {}
        self._solving = threading.Lock()

    def trial(self, entrant: Entrant, offset: int) -> _Finished:
        settings = entrant.settings.lasting(self.plan.length).with_later_seed(offset)
        task = entrant.maze, settings, entrant.heuristic
        run = Run(*task, tape=start_loop(*task, closely=False))
        if self.all > FEW_EPISODES:
            run.learner.compile()
        errors, judged = [], cache(judged_states)
        with suppress(DivergedError, LoopEndedError):
            for mark in self.marks.tolist() if self.plan.metric is ERROR else [self.plan.length]:
                self._train(run, mark)
                if self.plan.metric is ERROR:
                    errors.append(self._error(run, judged(run.maze)))
        # A run that diverged keeps the figures that it had.
        curves = metrics.curves_from(run.episode_rows, self.marks, self.plan.by_steps)
        if errors:
            curves[ERROR] = np.array(errors + errors[-1:] * (len(self.marks) - len(errors)))
        episodes = run.episode_rows.copy() if self._keeps_episodes else run.episode_rows[:0].copy()
        return _Finished(self._judged(run, errors), curves, episodes)

    def _train(self, run: Run, mark: int) -> None:
        by_steps = self.plan.by_steps
        counted = run.steps if by_steps else run.episodes
        for _ in run.navigator.forward(*((mark, FOREVER) if by_steps else (FOREVER, mark))):
            self._check()
            now = run.steps if by_steps else run.episodes
            self.done, counted = self.done + now - counted, now

    def _error(self, run: Run, states: Ints) -> float:
        if not (solution := self._solution(run)):
            raise InputError("this maze has no exact values to measure an error against")
        return value_error(run.learner, solution, states)

    def _judged(self, run: Run, errors: list[float]) -> Trial:
        learner, solution, at = run.learner, self._solution(run), run.position
        earned = success = None
        if learner.has_policy:
            job = earning(run.maze, greedy_policy(learner), run.settings.max_steps)
            earned, success = finish(job, self._check), greedy_outcome(learner).success
        return Trial(
            seed=run.settings.seed,
            break_even_episode=None if at.diverged else run.break_even_episode,
            steps=at.steps,
            total_reward=run.total_reward,
            lowest_total=at.lowest,
            final_return=run.total_reward if run.final_return is None else run.final_return,
            greedy_success=success,
            arrival_chance=earned and earned.arrival_chance,
            expected_return=earned and earned.expected_return,
            wrong_arrows=judge(learner, solution).wrong if solution else None,
            diverged=at.diverged,
            episodes=at.episodes,
            final_error=errors[-1] if errors else None,
        )

    def _solution(self, run: Run) -> Solution | None:
        question = run.learner.objective
        with self._solving:
            if question not in self._solutions:
                self._solutions[question] = None
                with suppress(UnsolvableError):
                    self._solutions[question] = finish(solving(question), self._check)
            return self._solutions[question]

    def _check(self, _share: float = 0) -> None:
        if self.cancelled.is_set():
            raise CancelledError
