"""A student's run up to its first difference, ready for the app."""

from maze_tui.engine.algorithm import recorded_loop
from maze_tui.engine.settings import Settings
from maze_tui.history.bookmark import Bookmark
from maze_tui.history.run import Run
from maze_tui.observing.tape import Opening, tape_of
from maze_tui.study.homework.report import FirstDifference


def run_up_to(difference: FirstDifference, name: str) -> Run:
    request, ending = difference.request, "The record ends here, at the first difference."
    tape = tape_of(Opening(difference.first_q, sees_q=True), difference.steps, ending)
    tape.expected = difference.expected
    names = "alpha", "gamma", "lam", "epsilon", "max_steps", "seed"
    options = {name: round(getattr(request, name), 6) for name in names}
    settings = Settings().changed({"algorithm": recorded_loop(name, name, "check"), **options})
    run = Run(request.maze, settings, tape=tape).seek(tape.steps)
    run.bookmark = Bookmark("q-values", request.maze.cell(difference.state))
    return run
