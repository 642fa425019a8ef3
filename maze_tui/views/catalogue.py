"""The views. To add one, write a function that fills in a scene, and add it to VIEWS."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.algorithms import NAMES
from maze_tui.base.arrays import Flags
from maze_tui.base.errors import unknown
from maze_tui.base.text import amount, counted
from maze_tui.engine.estimates import Estimates
from maze_tui.engine.greedy import greedy_route
from maze_tui.engine.learner import Learner
from maze_tui.engine.learners import new_learner
from maze_tui.engine.settings import Settings
from maze_tui.kit import map_model
from maze_tui.kit.episode import Visits, WaitingSteps
from maze_tui.kit.model import Model
from maze_tui.kit.priority_queue import PriorityQueue
from maze_tui.maze.grid import FLOOR, GOAL, N_ACTIONS, START, TRAP, WALL, Maze
from maze_tui.maze.solver import Solution
from maze_tui.study.judge import wrongness
from maze_tui.views import memories
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import UNSEEN, Highlight, Scene, as_bits

_NO_STATES = np.zeros(0, np.int64)
_TRAPS_ON_MAP = (map_model.CROSSABLE_TRAP, map_model.DEADLY_TRAP, map_model.RESTART_TRAP)


def _estimates(reader: RunReader, scene: Scene) -> tuple[Estimates, Flags]:
    """With the cells in which anything has been learned."""
    # An overview has no room for arrows, and H can be slow to work out all over a large maze.
    found, learner = (
        reader.estimates(scene.states, with_h=scene.window.stride == 1),
        reader.run.learner,
    )
    learned = (learner.visits[scene.states] > 0) | (found.q != found.q[..., :1]).any(axis=-1)
    return found, learned if learner.settings.kind.has_agent else scene.open


def _with_arrows(scene: Scene, found: Estimates) -> Scene:
    if found.best is None:
        return replace(scene, remark="its file declares no policy")
    return scene.pointing(found.best)


def policy(reader: RunReader, scene: Scene) -> Scene:
    found, learned = _estimates(reader, scene)
    if found.reported_v is not None:
        return _with_arrows(scene.shaded("V", found.reported_v, learned), found)
    if not found.has_q:
        return _with_arrows(scene, found)
    # An overview does not know the favourite, so it leaves out moves that were never rated.
    q, counted_moves = found.q, (found.q != 0) | ~found.q.any(axis=-1, keepdims=True)
    if found.best is not None and scene.window.stride == 1:
        counted_moves = found.best
    values = np.where(counted_moves, q, -np.inf).max(axis=-1)
    return _with_arrows(scene.shaded("arrow's Q", values, learned), found)


def q_values(reader: RunReader, scene: Scene) -> Scene:
    found, learned = _estimates(reader, scene)
    return _with_arrows(scene.shaded("Q", found.q, learned), found)


def chances(reader: RunReader, scene: Scene) -> Scene:
    found, learned = _estimates(reader, scene)
    assert found.chances is not None
    return _with_arrows(scene.shaded("chance", found.chances, learned), found)


def state_values(reader: RunReader, scene: Scene) -> Scene:
    found, learned = _estimates(reader, scene)
    assert found.v is not None
    return scene.shaded("V", found.v, learned)


def traces(reader: RunReader, scene: Scene) -> Scene:
    e = reader.traces(scene.states)
    largest = e.max(axis=-1, keepdims=True)
    scene = scene.shaded("e", largest[..., 0], largest[..., 0] > 0, "amount")
    # Against a scale that ends at the largest, a trace would never be seen to fade.
    scale = scene.scale and scene.scale._replace(low=0.0, high=max(1.0, scene.scale.high))
    remark = "" if scale else "no move has a trace just now"
    return replace(scene.pointing((e == largest) & (e > 0)), scale=scale, remark=remark)


def visits(reader: RunReader, scene: Scene) -> Scene:
    counts = reader.run.learner.visits[scene.states]
    return scene.shaded("visits", counts.astype(float), counts > 0)


def heuristic(reader: RunReader, scene: Scene) -> Scene:
    h = _estimates(reader, scene)[0].h
    best = h == h.max(axis=-1, keepdims=True)
    return scene.shaded("best H", h.max(axis=-1), np.any(h, axis=-1)).pointing(best)


def greedy_path(reader: RunReader, scene: Scene) -> Scene:
    learner, maze, window = reader.run.learner, scene.maze, scene.window
    states, actions, end = greedy_route(learner, learner.position.start)
    rows, cols = np.array(divmod(states, maze.cols)) // window.stride
    rows, cols = rows - window.top, cols - window.left
    seen = (rows >= 0) & (rows < window.rows) & (cols >= 0) & (cols < window.cols)
    arrows = np.zeros(scene.terrain.shape, np.uint8)
    arrows[rows[seen], cols[seen]] = 1 << actions[seen]
    if maze.kinds.flat[end] == GOAL:
        route = Highlight(arrows > 0, "route", f"arrives in {counted(len(states), 'move')}")
    else:
        is_caught = maze.kinds.flat[end] == TRAP and maze.rules.on_trap != "pass"
        fate = "ends in a trap" if is_caught else "goes round in a loop"
        route = Highlight(arrows > 0, "wrong", fate)
    return replace(scene, arrows=arrows, highlights=(route,))


def discovered(reader: RunReader, scene: Scene) -> Scene:
    learner = reader.run.learner
    assert learner.learned_map
    beliefs = learner.learned_map.beliefs[scene.states]
    terrain = np.full(beliefs.shape, FLOOR, np.uint8)
    terrain[(beliefs == map_model.UNSEEN) & (learner.visits[scene.states] == 0)] = UNSEEN
    terrain[beliefs == map_model.BLOCKED] = WALL
    terrain[np.isin(beliefs, _TRAPS_ON_MAP)] = TRAP
    terrain[scene.terrain == GOAL] = GOAL
    arrows = heuristic(reader, scene).arrows
    assert arrows is not None
    seen = Highlight(terrain == FLOOR, "right", "seen")
    return replace(scene, terrain=terrain, arrows=arrows * seen.where, highlights=(seen,))


def exact(reader: RunReader, scene: Scene) -> Scene:
    assert reader.solution
    return solved(reader.solution, scene)


def solved(solution: Solution, scene: Scene) -> Scene:
    best = solution.best.reshape(-1, N_ACTIONS)[scene.states]
    return scene.shaded("exact V", solution.values.ravel()[scene.states], scene.open).pointing(best)


def wrong_arrows(reader: RunReader, scene: Scene) -> Scene:
    learner, solution = reader.run.learner, reader.solution
    assert solution
    judged = learner.mdp.to_goal[scene.states] > 0
    wrong = judged & (wrongness(learner, solution, scene.states) > 0)
    better = solution.policy.ravel()[scene.states][..., None] == np.arange(N_ACTIONS)
    highlights = Highlight(judged & ~wrong, "right", "correct"), Highlight(wrong, "wrong", "wrong")
    scene = _with_arrows(scene, _estimates(reader, scene)[0])
    return replace(scene, corrections=as_bits(better) * wrong, highlights=highlights)


def q_error(reader: RunReader, scene: Scene) -> Scene:
    assert reader.solution
    q = reader.estimates(scene.states, with_h=False).q
    error = np.abs(np.nan_to_num(q - reader.solution.q.reshape(-1, N_ACTIONS)[scene.states]))
    return scene.shaded("error", error.mean(axis=-1), scene.open, descending=True)


class View(NamedTuple):
    title: str
    about: str
    fill: Callable[[RunReader, Scene], Scene]
    # What a learner must have for this view to show anything, and the test of that.
    needs: str = ""
    suits: Callable[[Learner], bool] = lambda _: True
    needs_solution: bool = False
    # Whether the latest moves are shown on top, fading as their traces do.
    has_tail: bool = False
    four_values: bool = False

    @property
    def name(self) -> str:
        """As the command line takes it."""
        return self.title.lower().replace(" ", "-")

    def algorithms(self) -> list[str]:
        """The built-in ones that have what it shows."""
        maze = Maze(np.array([[START, GOAL]], np.uint8))
        return [name for name in NAMES if self.suits(new_learner(maze, Settings(name)))]

    def scene(self, reader: RunReader, bare: Scene) -> Scene:
        if not self.suits(reader.run.learner):
            return replace(bare, remark=f"{reader.run.settings.method.title} has no {self.needs}")
        if self.needs_solution and not reader.solution:
            return replace(bare, remark="no exact answer yet")
        scene = self.fill(reader, bare)
        if self.needs_solution and reader.solution and reader.solution.fixed_policy:
            return replace(scene, remark="of the fixed policy")
        if self.needs_solution and reader.solution and reader.solution.epsilon:
            return replace(scene, remark=f"best at ε {amount(reader.solution.epsilon)}")
        return scene


VIEWS = (
    View("policy", "its favourite move in each cell", policy, has_tail=True),
    View(
        "Q-values",
        "the value of each of the four moves",
        q_values,
        "Q",
        lambda it: it.has_q,
        has_tail=True,
        four_values=True,
    ),
    View(
        "traces",
        "each recent move's share of an update",
        traces,
        "traces",
        lambda it: it.has_traces,
    ),
    View(
        "chances",
        "how likely it is to take each move",
        chances,
        "policy of its own",
        lambda it: "policy" in it.reports,
        has_tail=True,
        four_values=True,
    ),
    View(
        "V",
        "each cell's value under its policy",
        state_values,
        "V",
        lambda it: it.estimates(_NO_STATES).v is not None,
    ),
    View(
        "waiting",
        "the moves that wait for more rewards",
        memories.waiting,
        "waiting steps",
        lambda it: bool(it.structure(WaitingSteps)),
    ),
    View(
        "episode",
        "this episode's visits, not yet rated",
        memories.waiting,
        "episode in memory",
        lambda it: bool(it.structure(Visits)),
    ),
    View(
        "model",
        "the reward it remembers for each move tried",
        memories.model,
        "model",
        lambda it: bool(it.structure(Model)),
        has_tail=True,
        four_values=True,
    ),
    View(
        "queue",
        "the moves that it means to replay next",
        memories.queue,
        "queue",
        lambda it: bool(it.structure(PriorityQueue)),
        four_values=True,
    ),
    View("visits", "how often each cell was left", visits),
    View("H", "the heuristic, a hunch that is added to Q", heuristic, "H", lambda it: it.has_h),
    View(
        "greedy path",
        "where the best moves lead from the start",
        greedy_path,
        "policy",
        lambda it: it.has_policy,
    ),
    View(
        "discovered",
        "the map that the agent has drawn",
        discovered,
        "map",
        lambda it: bool(it.learned_map),
    ),
    View("exact", "the true values and best moves for this learner", exact, needs_solution=True),
    View(
        "wrong arrows",
        "a wrong move, and after it a best one",
        wrong_arrows,
        "policy",
        lambda it: it.has_policy,
        needs_solution=True,
    ),
    View(
        "Q error",
        "how far Q is from the true values",
        q_error,
        "Q",
        lambda it: it.has_q,
        needs_solution=True,
    ),
)
VIEW_NAMES = tuple(view.name for view in VIEWS)


def view_named(name: str) -> View:
    plain = name.strip().lower().replace(" ", "-").replace("_", "-")
    if plain not in VIEW_NAMES:
        raise unknown("view", plain, VIEW_NAMES)
    return VIEWS[VIEW_NAMES.index(plain)]
