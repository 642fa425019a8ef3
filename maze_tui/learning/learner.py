"""An agent in its maze at one moment. It knows nothing of its past: `Run` keeps that."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Row, Table
from maze_tui.base.errors import InputError
from maze_tui.learning import atlas as maps
from maze_tui.learning import luck
from maze_tui.learning.heuristic import Heuristic
from maze_tui.learning.loop import EPISODE_ROW, POSITION, Agent, begin_episode, run_steps
from maze_tui.learning.policy import is_greedy
from maze_tui.learning.probe import CHOICE_ROW, OPENING, Probe, new_probe
from maze_tui.learning.records import Decision, read_decision
from maze_tui.learning.settings import Settings
from maze_tui.learning.tables import clear_traces, new_tables, set_traces, traces, whole
from maze_tui.learning.update import Rule
from maze_tui.maze.draft import blank_maze
from maze_tui.maze.grid import Maze
from maze_tui.maze.world import world_of

RECENT_EPISODES = 100
RANDOM_Q_SIZE = 0.01
MAP_ARRAYS = ("beliefs", "bumps", "trust")


@dataclass(frozen=True)
class Snapshot:
    """All that is needed to carry on from a step."""

    maze: Maze
    settings: Settings
    arrays: dict[str, Table]

    @property
    def at(self) -> Row:
        return self.arrays["position"][0]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())


class Learner:
    def __init__(self, maze: Maze, settings: Settings, heuristic: Heuristic | None) -> None:
        """Blank tables: call `start` or `restore` next."""
        self.maze, self.settings = maze, settings
        self.heuristic = heuristic or Heuristic("")
        for table in (self.heuristic.h, self.heuristic.bonus):
            if table is not None and table.shape != (maze.rows, maze.cols, 4):
                raise InputError("the heuristic was made for a maze of another size")
        self.tables = new_tables(4 * maze.cells.size)
        self.visits = np.zeros(maze.cells.size, np.int64)
        self.position = np.zeros(1, POSITION)
        self.at: Row = self.position[0]
        self.recent = np.zeros(0, EPISODE_ROW)
        # How the waiting action was chosen, when that is on record.
        self.decision: Decision | None = None
        self._step_luck = luck.Luck(settings.seed, luck.STEPS)
        self._episode_luck = luck.Luck(settings.seed, luck.EPISODES)
        self._assemble()
        self._write_given_h()

    def __reduce__(self) -> tuple[object, ...]:
        # Several attributes are views of one array, and would be copied apart.
        return Learner, (self.maze, self.settings, self.heuristic), (self.snapshot(), self.decision)

    def __setstate__(self, state: tuple[Snapshot, Decision | None]) -> None:
        self.restore(state[0])
        self.decision = state[1]

    def start(self) -> None:
        initial, q = self.settings.initial_q, self.q.reshape(-1, 4)
        if isinstance(initial, str):
            words = luck.Luck(self.settings.seed, luck.INITIAL_Q).words(0, q.size // 2)
            q[:] = words.reshape(-1, 4) * luck.uniform(1) * RANDOM_Q_SIZE
        elif initial:
            q[:] = initial
        if initial:
            q[~self.maze.standable.ravel()] = 0
        self.at["epsilon"] = self.settings.epsilon
        self._go_to_start()

    def work(self, steps: int, episodes: int, probe: Probe, outlook: float) -> Table:
        """Take up to so many steps and episodes, and return the episodes that ended.

        `outlook` is how many seconds the whole job would take interpreted.
        """
        steps_done, episodes_done = int(self.at["steps"]), int(self.at["episodes"])
        finished = np.empty(min(episodes, steps // 8 + 8), EPISODE_ROW)
        step_luck = self._step_luck.words(steps_done, steps)
        episode_luck = self._episode_luck.words(episodes_done + 1, len(finished))
        run_steps.suited_to(outlook)(self.agent, step_luck, episode_luck, finished, probe)
        finished = finished[: self.at["episodes"] - episodes_done]
        if len(finished):
            joined = np.concatenate((self.recent, finished[-RECENT_EPISODES:]))
            self.recent = joined[-RECENT_EPISODES:]
        self.decision = None
        return finished

    @property
    def q(self) -> Floats:
        """Not a copy, and only good until the next step."""
        return whole(self.tables, self.tables.q).reshape(self.maze.rows, self.maze.cols, 4)

    @property
    def h(self) -> Floats:
        self._update_map_h(np.flatnonzero(self.maze.standable))
        return whole(self.tables, self.tables.h).reshape(self.maze.rows, self.maze.cols, 4)

    def values_at(self, states: Ints, with_h: bool = True) -> tuple[Floats, Floats]:
        """Q and H of a few states, at a cost that does not grow with the maze."""
        if with_h:
            self._update_map_h(states[self.maze.standable.ravel()[states]])
        places = self.tables.place.reshape(-1, 4)[states]
        return self.tables.q[places], self.tables.h[places]

    @property
    def has_h(self) -> bool:
        return self.tables.has_h

    def snapshot(self) -> Snapshot:
        trace_pairs, trace_e = traces(self.tables)
        arrays: dict[str, Any] = {"q": self.q, "visits": self.visits, "position": self.position}
        arrays |= {"trace_pairs": trace_pairs, "trace_e": trace_e, "recent": self.recent}
        if self.agent.rule.learns_h:
            arrays["h"] = self.h
        if self.agent.rule.maps:
            arrays |= {name: getattr(self.agent.atlas, name) for name in MAP_ARRAYS}
            arrays["surprises"] = self.agent.atlas.counts[maps.SURPRISES :]
        return Snapshot(self.maze, self.settings, {k: v.copy() for k, v in arrays.items()})

    def restore(self, snapshot: Snapshot) -> None:
        arrays = snapshot.arrays
        clear_traces(self.tables)
        if (self.maze, self.settings) != (snapshot.maze, snapshot.settings):
            self.maze, self.settings = snapshot.maze, snapshot.settings
            self._assemble()
            self._write_given_h(or_zero=True)
        self.q[:], self.visits[:], self.position[:] = (
            arrays["q"],
            arrays["visits"],
            arrays["position"],
        )
        self.recent, self.decision = arrays["recent"], None
        if self.agent.rule.learns_h:
            self.h[:] = arrays["h"]
        if self.agent.rule.maps:
            self._recall_map(arrays)
        set_traces(self.tables, arrays["trace_pairs"], arrays["trace_e"])

    def change(self, options: dict[str, object]) -> None:
        """New settings. H and the map last as long as the algorithm that made them."""
        before, atlas = self.settings.method, self.agent.atlas
        self.settings = self.settings.changed(options)
        method = self.settings.method
        self._assemble(atlas if method == before else None)
        if "epsilon" in options:
            self.at["epsilon"] = self.settings.epsilon
        if method != before:
            self._write_given_h(or_zero=True)
        if not method.traced:
            clear_traces(self.tables)

    def force(self, action: int) -> None:
        self.at["action"], self.at["explored"], self.at["forced"] = action, False, True
        if self.agent.rule.cuts_traces and not is_greedy(self.tables, self.at["state"], action):
            clear_traces(self.tables)

    def edit(self, maze: Maze) -> None:
        """A changed maze. The map stays as it was until the agent finds out."""
        known = self.snapshot().arrays
        self.maze = maze
        self._assemble()
        if self.agent.rule.maps:
            self._recall_map(known)
        world, standable = self.agent.world, maze.standable.ravel()
        if not standable[self.at["state"]] or world.to_goal[self.at["state"]] < 0:
            clear_traces(self.tables)
            self._go_to_start()
        elif not standable[self.at["start"]]:
            self.at["start"] = world.starts[0]

    def _go_to_start(self) -> None:
        probe = new_probe()._replace(choices=np.zeros(2, CHOICE_ROW))
        choice, start = self._episode_luck.words(int(self.at["episodes"]), 1)[0].tolist()
        self._update_map_h(np.array([luck.pick(self.agent.world.starts, start)]))
        begin_episode(self.agent, start, choice, probe)
        self.decision = read_decision(probe.choices[OPENING], self.maze)

    def _assemble(self, atlas: maps.Atlas | None = None) -> None:
        rule = build_rule(self.maze, self.settings, self.heuristic)
        atlas = atlas or maps.new_atlas(self.maze if rule.maps else None)
        has_h = rule.learns_h or rule.maps or self.heuristic.h is not None
        self.tables = self.tables._replace(has_h=has_h)
        self.agent = Agent(
            world_of(self.maze), rule, self.tables, atlas, self.visits, self.position
        )

    def _write_given_h(self, or_zero: bool = False) -> None:
        if self.heuristic.h is not None or or_zero:
            at_home = whole(self.tables, self.tables.h)
            at_home[:] = 0 if self.heuristic.h is None else self.heuristic.h.ravel()
            live = self.tables.live[0]
            self.tables.h[: self.tables.e.size] = 0
            self.tables.h[:live] = at_home[self.tables.owner[:live]]

    def _recall_map(self, arrays: dict[str, Table]) -> None:
        atlas = self.agent.atlas
        for name in MAP_ARRAYS:
            getattr(atlas, name)[:] = arrays[name]
        # An edit may have put a goal where the map has a wall or a trap.
        atlas.beliefs[(atlas.as_the_crow_flies == 0) & (atlas.beliefs > maps.OPEN)] = maps.OPEN
        atlas.distance[:] = atlas.as_the_crow_flies
        atlas.counts[:] = atlas.counts[maps.EDITION] + 1, 0, arrays["surprises"][0]
        atlas.disturbed[:] = atlas.counts[maps.EDITION]

    def _update_map_h(self, states: Ints) -> None:
        if self.agent.rule.maps:
            atlas = self.agent.atlas
            # Any question can set off a search of the whole map, once it has something on it.
            cells = len(states) + atlas.distance.size * (atlas.counts[maps.EDITION] > 1)
            maps.write_h_for.suited_to(cells * 5e-5)(atlas, self.tables, states.astype(np.int64))


def build_rule(maze: Maze, settings: Settings, heuristic: Heuristic) -> Rule:
    method = settings.method
    distance: Ints = np.zeros(0, np.int32)
    arrival_bonus = move_bonus = np.zeros(0)
    if method.paper_heuristic:
        distance = maze.goal_distance.ravel()
    if heuristic.bonus is not None:
        move_bonus = np.array(heuristic.bonus, float).ravel()
    elif method.paper_heuristic:
        arrival_bonus = settings.bonus_scale * (1 - distance / (maze.rows + maze.cols))
    return Rule(
        alpha=float(settings.alpha),
        gamma=float(settings.gamma),
        lam=float(settings.lam),
        theta=float(settings.theta),
        epsilon_decay=float(settings.epsilon_decay),
        max_steps=settings.max_steps,
        target=method.target,
        traced=method.traced,
        replacing=settings.trace == "replacing",
        chooses_after_update=method.chooses_after_update,
        cuts_traces=method.cuts_traces,
        learns_h=method.paper_heuristic and heuristic.h is None,
        maps=method.map_heuristic and heuristic.h is None,
        goal_distance=distance,
        arrival_bonus=arrival_bonus,
        move_bonus=move_bonus,
    )


def compile_now() -> None:
    """Compile the kernels that learning needs by calling each with nothing to do."""
    agent = Learner(blank_maze(1, 2), Settings(), None).agent
    no_luck = np.zeros((0, 2), np.uint32)
    maps.write_h_for.compiled(agent.atlas, agent.tables, np.zeros(0, np.int64))
    run_steps.compiled(agent, no_luck, no_luck, np.zeros(0, EPISODE_ROW), new_probe())
