"""A maze, a run or a solution as a figure."""

from matplotlib.figure import Figure

from maze_tui.base.errors import InputError
from maze_tui.base.figures import default_style
from maze_tui.base.jobs import Job
from maze_tui.base.text import amount, counted, number
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.maze.mdp import shortest_path
from maze_tui.maze.solver import Solution, solving
from maze_tui.pictures.figure import SceneFigure
from maze_tui.views import markers
from maze_tui.views.catalogue import View, solved
from maze_tui.views.palette import Palette
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window


def maze_figure(maze: Maze, palette: Palette) -> Figure:
    facts = [f"{maze.rows}×{maze.cols} cells"]
    if not maze.starts:
        facts.append("random starts")
    elif moves := shortest_path(maze):
        facts.append(f"shortest path {counted(moves, 'move')}")
    if maze.rules.slip:
        facts.append(f"slip {amount(maze.rules.slip)}")
    return _figure(Scene.of(maze, Window.whole(maze)), maze.name, " · ".join(facts), palette)


def solution_figure(solution: Solution, palette: Palette, four_values: bool = False) -> Figure:
    maze = solution.maze
    scene = solved(solution, Scene.of(maze, Window.whole(maze)))
    if four_values:
        scene = scene.shaded("exact Q", solution.q, scene.open)
    facts = f"γ {amount(solution.gamma)} ε {amount(solution.epsilon)}"
    facts += f" · the start is worth {number(solution.start_value)}"
    what = "the true values and best moves"
    if solution.epsilon:
        what += f" when exploring at ε {amount(solution.epsilon)}"
    if solution.fixed_policy:
        what = "the true values of a fixed policy"
    if solution.sweeps is not None:
        what = f"the values after {counted(solution.sweeps, 'sweep')}"
    return _figure(scene, f"{maze.name}: {what}", facts, palette)


def drawing_run(run: Run, view: View, palette: Palette) -> Job[Figure]:
    solution = yield from solving_for(run, view)
    reader = RunReader(run, solution=solution)
    scene = view.scene(reader, Scene.of(run.maze, Window.whole(run.maze)))
    if view.name == "exact" and solution:
        return solution_figure(solution, palette)
    if run.position.episode_steps:
        scene = scene.marked(markers.agent(reader))
    subtitle = " · ".join(filter(None, [progress_of(run), scene.remark]))
    return _figure(scene, title_of(run, view), subtitle, palette)


def solving_for(run: Run, view: View) -> Job[Solution | None]:
    """The exact values, if the view needs them. A view that has nothing to show is refused."""
    if not view.suits(run.learner):
        raise InputError(
            f"{run.settings.algorithm} has no {view.needs} for the view {view.name}. "
            f"Try --algorithm {view.algorithms()[-1]}"
        )
    if not view.needs_solution:
        return None
    return (yield from solving(run.learner.objective))


def title_of(run: Run, view: View) -> str:
    return f"{run.maze.name} · {view.title}: {view.about}"


def progress_of(run: Run) -> str:
    learner = run.settings.method.title + (f" + {run.heuristic.name}" if run.heuristic else "")
    seed = f" · seed {run.settings.seed}" if run.settings.uses("seed") else ""
    return f"{learner} · {run.settings}{seed} · after {run.progress}"


@default_style()
def _figure(scene: Scene, title: str, subtitle: str, palette: Palette) -> Figure:
    drawn = SceneFigure(scene, title, palette)
    drawn.describe(subtitle)
    return drawn.figure
