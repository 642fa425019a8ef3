"""A run of learning as its users see it: step it, train it, rewind it, change it."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from itertools import count
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from maze_tui.base.arrays import Floats, Records
from maze_tui.base.errors import InputError, unknown
from maze_tui.base.jobs import finish
from maze_tui.base.notebook import ShownAsPicture
from maze_tui.base.text import counted
from maze_tui.engine.heuristic import Heuristic, HeuristicLike, heuristic_for
from maze_tui.engine.learner import Learner
from maze_tui.engine.position import SETTLED, Position
from maze_tui.engine.recorded import start_loop
from maze_tui.engine.records import Step
from maze_tui.engine.settings import Settings, with_code_loaded
from maze_tui.history.bookmark import Bookmark
from maze_tui.history.episodes import EpisodeLog, with_named_events
from maze_tui.history.navigator import Navigator
from maze_tui.history.replay import FOREVER, DivergedError
from maze_tui.history.timeline import Checkpoint, Event, Origin, Timeline
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Cell, Maze
from maze_tui.maze.mdp import flaw
from maze_tui.maze.rules import REWARD_BOUNDS
from maze_tui.observing.tape import Tape


class Run(ShownAsPicture):
    bookmark = Bookmark()

    def __init__(
        self,
        maze: Maze,
        settings: Settings | None = None,
        heuristic: Heuristic | None = None,
        saved: Checkpoint | None = None,
        tape: Tape | None = None,
    ) -> None:
        check_learnable(maze)
        settings = settings or Settings.for_maze(maze)
        if settings.fixed_policy and not saved:
            settings.fixed_policy.check_covers(maze)
        self.origin = Origin(
            maze, settings, heuristic, tape or start_loop(maze, settings, heuristic)
        )
        self.navigator = Navigator(self.origin, saved)

    def __repr__(self) -> str:
        return f"<Run of {self.settings.algorithm} on {self.maze.name!r} at step {self.steps}>"

    def __copy__(self) -> Run:
        """A run at the same step with the same past, which can go its own way."""
        other = object.__new__(Run)
        other.origin, other.navigator = self.origin, copy(self.navigator)
        other.bookmark = self.bookmark
        return other

    def without_past(self) -> Run:
        """A cheap copy that can only go forwards."""
        now = self.navigator.checkpoint()._replace(events_applied=0)
        return Run(self.maze, self.settings, self.heuristic, now, self.origin.tape)

    @property
    def learner(self) -> Learner:
        return self.navigator.learner

    @property
    def timeline(self) -> Timeline:
        return self.navigator.timeline

    @property
    def log(self) -> EpisodeLog:
        return self.navigator.log

    @property
    def heuristic(self) -> Heuristic | None:
        return self.origin.heuristic

    @property
    def maze(self) -> Maze:
        return self.learner.maze

    @property
    def settings(self) -> Settings:
        return self.learner.settings

    @property
    def settings_now(self) -> Settings:
        """With ε and α as far as they have decayed."""
        settings, at = self.settings, self.position
        alpha = settings.alpha if isinstance(settings.alpha, str) else at.alpha
        return replace(settings, epsilon=at.epsilon, alpha=alpha)

    @property
    def maze_for_restart(self) -> Maze:
        """As it was last edited by hand, with its scheduled changes still to come."""
        applied = self.timeline.events[: self.navigator.events_applied]
        return next((each.maze for each in reversed(applied) if each.maze), self.origin.maze)

    @property
    def future_events(self) -> list[Event]:
        """What was done by hand at steps that the run has been rewound to before."""
        return self.timeline.events[self.navigator.events_applied :]

    @property
    def position(self) -> Position:
        return self.learner.position

    @property
    def steps(self) -> int:
        return self.learner.steps

    @property
    def episodes(self) -> int:
        """The number finished."""
        return self.learner.episodes

    @property
    def cell(self) -> Cell:
        return self.maze.cell(self.position.state)

    @property
    def q(self) -> Floats:
        """A copy that cannot be written to. Assign a whole table to replace it."""
        table = self.learner.estimates(with_h=False).q.reshape(self.learner.q.shape).copy()
        table.flags.writeable = False
        return table

    @q.setter
    def q(self, table: ArrayLike) -> None:
        self.settings.method.require_own_steps("be given another Q")
        self._intervene(Event(self.steps, self.episodes, q=checked_q(table, self.maze)))

    @property
    def h(self) -> Floats:
        return self._by_cell(self.learner.estimates().h)

    @property
    def policy(self) -> Floats | None:
        """The chance of each action in each cell. None if the algorithm does not say."""
        chances = self.learner.estimates().chances
        return None if chances is None else self._by_cell(chances)

    @property
    def v(self) -> Floats | None:
        """Its estimate of each cell's value. None if the algorithm has none."""
        values = self.learner.estimates().v
        return None if values is None else self._by_cell(values[:, None])[..., 0]

    def _by_cell(self, table: Floats) -> Floats:
        """With zeros where no move is made."""
        standable = self.maze.standable
        return np.where(standable[..., None], table.reshape(*standable.shape, -1), 0.0)

    @property
    def memory(self) -> dict[str, Records]:
        """Copies of the arrays that the algorithm keeps besides Q."""
        return self.learner.snapshot().memory

    @property
    def results(self) -> Records:
        """A row for each finished episode, thinned past a million, with its event in words."""
        return with_named_events(self.episode_rows)

    @property
    def episode_rows(self) -> Records:
        """Like `results`, with events as numbers. Not a copy."""
        return self.log.upto(self.episodes)

    @property
    def total_reward(self) -> float:
        return self.position.total + self.position.episode_reward

    @property
    def final_return(self) -> float | None:
        """The mean over the latest episodes, if there have been any."""
        recent = self.learner.recent
        return (
            float(recent["reward"].mean()) if len(recent) and self.settings.kind.has_agent else None
        )

    @property
    def has_settled(self) -> bool:
        """Whether dynamic programming had finished after its latest sweep."""
        return bool((self.learner.recent["event"][-1:] == SETTLED).any())

    @property
    def progress(self) -> str:
        """In words, such as `3 episodes, 120 steps`."""
        kind = self.settings.kind
        return f"{counted(self.episodes, kind.episode)}, {counted(self.steps, kind.step)}"

    @property
    def break_even_episode(self) -> int | None:
        """The first episode from which the cumulative reward has stayed above 0."""
        last_loss = self.position.last_loss
        return last_loss + 1 if last_loss < self.episodes else None

    @property
    def last(self) -> Step | None:
        """The record of the latest step, which is replayed if it was taken in bulk."""
        finish(self.navigator.recording())
        return self.navigator.record

    def step(self) -> Step:
        return self.navigator.step()

    def records(self, steps: int | None = None) -> Iterator[Step]:
        """Take steps one at a time, for ever unless a number is given."""
        return (self.step() for _ in (count() if steps is None else range(steps)))

    def train(self, *, steps: int | None = None, episodes: int | None = None) -> Run:
        """Go on for so many more steps or episodes, whichever ends first."""
        finish(self.navigator.forward(*self.ends_after(steps, episodes)))
        self.check_bounded()
        return self

    def ends_after(self, steps: int | None, episodes: int | None) -> tuple[int, int]:
        if steps is None and episodes is None:
            raise InputError("give a number of steps or of episodes")
        return (
            FOREVER if steps is None else self.steps + int(steps),
            FOREVER if episodes is None else self.episodes + int(episodes),
        )

    def check_bounded(self) -> None:
        if self.position.diverged:
            raise DivergedError(self.steps, self.settings)

    def seek(self, step: int) -> Run:
        """Go to any step, past or future."""
        finish(self.navigator.seeking(step))
        return self

    def change(self, **options: object) -> None:
        """Change settings from this step on."""
        now = self.settings_now
        asked = now.changed(with_code_loaded(options))
        before, after = now.options(), asked.options()
        given = {asked.option(name).name for name, value in options.items() if value is not None}
        # A value that stays the same is still a change if the timeline would later replace it.
        later = {name for event in self.future_events for name in event.options}
        changed = {
            n: v for n, v in after.items() if n in given and (v != before.get(n) or n in later)
        }
        if asked.method is not now.method or "algorithm" in changed:
            changed["algorithm"] = asked.with_code()["algorithm"]
        for name in changed:
            if asked.option(name).fixed_at_start:
                raise InputError(f"{name} cannot change in the middle of a run")
        if asked.fixed_policy and asked.fixed_policy is not now.fixed_policy:
            asked.fixed_policy.check_covers(self.maze)
        if changed and not (now.kind.is_live and asked.kind.is_live):
            raise InputError("your own loop is given its settings once, so start a new run")
        if now.needs_new_run(changed):
            raise InputError("a run cannot switch between moving an agent and sweeping the cells")
        if changed:
            self._intervene(Event(self.steps, self.episodes, options=changed))

    def force(self, action: str | int) -> None:
        """Make this the next action, in place of the one chosen. It is a name, or 0 to 3."""
        self.settings.method.require_agent("be forced to move")
        self.settings.method.require_own_steps("be forced to move")
        if isinstance(action, Integral) and 0 <= int(action) < N_ACTIONS:
            action = ACTIONS[int(action)]
        if action not in ACTIONS:
            raise unknown("action", str(action), [*ACTIONS, *"0123"])
        self._intervene(Event(self.steps, self.episodes, action=ACTIONS.index(action)))

    def edit(self, maze: Maze) -> None:
        """Change the maze from this step on, keeping what was learned."""
        self.settings.method.require_own_steps("have its maze changed on the way")
        if maze.cells.shape != self.maze.cells.shape:
            raise InputError("a maze cannot change its size in the middle of a run")
        if maze.changes and maze.changes[0].step <= self.steps:
            maze = replace(maze, changes=tuple(c for c in maze.changes if c.step > self.steps))
        check_learnable(maze)
        self._intervene(Event(self.steps, self.episodes, maze=maze))

    def _intervene(self, event: Event) -> None:
        """An event in the past starts a new future."""
        if "algorithm" not in event.options:
            self.settings.method.require_code()
        event.apply(self.learner)
        self.timeline.branch(event)
        self.navigator.events_applied = len(self.timeline.events)
        self.navigator.forget_future()


def new_run(
    maze: Maze,
    options: Mapping[str, object],
    heuristic: HeuristicLike = None,
    episodes: int | None = None,
) -> Run:
    """`initial_q` may be a whole table. `episodes` are those that it is about to be trained for."""
    table = options.get("initial_q")
    if is_table := np.ndim(table) > 0:  # type: ignore[arg-type]
        options = {**options, "initial_q": 0}
    settings = Settings.for_maze(maze, with_code_loaded(options)).lasting(episodes)
    run = Run(maze, settings, heuristic_for(maze, heuristic))
    if is_table:
        run.q = table  # type: ignore[assignment]
    return run


def checked_q(table: ArrayLike, maze: Maze) -> Floats:
    shapes = (maze.rows, maze.cols, N_ACTIONS), (maze.cells.size, N_ACTIONS)
    wanted = f"Q must be numbers within ±1e12, in the shape {shapes[0]} or {shapes[1]}"
    try:
        values = np.array(table, float)
    except TypeError, ValueError:
        raise InputError(wanted) from None
    if values.shape not in shapes:
        raise InputError(f"{wanted}, not {values.shape}")
    values = np.where(maze.standable[..., None], values.reshape(shapes[0]), 0.0)
    if not (np.abs(values) <= REWARD_BOUNDS[1]).all():
        raise InputError(wanted)
    return values


def check_learnable(maze: Maze) -> None:
    if problem := flaw(maze):
        message, cell = problem
        raise InputError(f"{maze.name}{f', cell {cell}' if cell else ''}: {message}")
