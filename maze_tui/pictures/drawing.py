"""Choosing the picture for whatever is given, and writing it."""

from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from maze_tui.base.errors import InputError
from maze_tui.base.figures import PICTURE, import_matplotlib, save_figure
from maze_tui.base.files import check_writable
from maze_tui.base.jobs import Job, part_of
from maze_tui.history.moments import Moment
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.history.searching import settling
from maze_tui.maze.grid import Maze
from maze_tui.maze.solver import Solution
from maze_tui.views.catalogue import VIEW_NAMES, VIEWS, View, view_named
from maze_tui.views.palette import Palette, palette_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# This must come before the modules that draw, which import matplotlib plainly.
import_matplotlib()
from maze_tui.pictures import stills  # noqa: E402

# What a maze is trained for when a view of it is asked for with no step: whichever ends first.
EPISODES, MOST_STEPS = 1000, 20_000_000


def drawing(
    what: Maze | Run | Solution,
    path: Path,
    view: str | None = None,
    at: Moment | None = None,
    dark: bool = False,
) -> Job[None]:
    """A run that has taken no step is trained first. The run itself is left as it is."""
    check_writable(path, PICTURE)
    palette, is_gif = palette_for(dark), path.suffix.lower() == ".gif"
    if isinstance(what, Maze) and (view is not None or at or is_gif):
        what = Run(what)
    if isinstance(what, Run):
        chosen = view_of(what, view)
        what = yield from part_of(_reaching(what, chosen, at), 0, 2)
        if is_gif:
            from maze_tui.pictures.animation import writing_gif

            yield from part_of(writing_gif(what, chosen, palette, path), 1, 2)
            return
    elif at or is_gif:
        raise InputError("a solution has no steps, so it is drawn as it is, and not as a GIF")
    save_figure((yield from part_of(figure_of(what, view, palette), 1, 2)), path, PICTURE)


def figure_of(what: Maze | Run | Solution, view: str | None, palette: Palette) -> Job[Figure]:
    if isinstance(what, Maze):
        return stills.maze_figure(what, palette)
    if isinstance(what, Run):
        return (yield from stills.drawing_run(what, view_of(what, view), palette))
    chosen = view_named(view or "exact")
    if chosen.name not in ("exact", "policy", "q-values"):
        raise InputError("a solution has the views policy and q-values")
    return stills.solution_figure(what, palette, chosen.four_values)


def view_of(run: Run, name: str | None) -> View:
    """The one named, or else the one that the run was saved with."""
    if name is None and run.bookmark.view not in VIEW_NAMES:
        return VIEWS[0]
    return view_named(run.bookmark.view or "" if name is None else name)


def _reaching(run: Run, view: View, at: Moment | None) -> Job[Run]:
    if at is None and (run.steps or view.name == "exact"):
        return run
    run = copy(run)
    if at:
        yield from at.seeking(run)
    elif not run.settings.kind.has_agent:
        yield from settling(run, FOREVER, EPISODES)
    else:
        yield from run.navigator.forward(MOST_STEPS, EPISODES)
    run.check_bounded()
    return run
