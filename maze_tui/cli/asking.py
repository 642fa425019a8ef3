"""A command that opens the app asks there about a maze file that is unclear."""

from argparse import Namespace
from collections.abc import Callable

from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.questions import QuestionError
lazy from maze_tui.ui import launch


def run_asking[T](run: Callable[[Namespace], T], arguments: Namespace) -> T:
    def answered(answer: Overrides) -> T:
        arguments.answer = answer
        return run(arguments)

    try:
        return run(arguments)
    except QuestionError as question:
        return launch.asking(question, answered, launch.Display(arguments.ascii, arguments.light))
