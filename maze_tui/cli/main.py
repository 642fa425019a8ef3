"""Pick the command, load its module alone, and turn what goes wrong into an exit code."""

import gc
import os
import sys
import warnings
from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from maze_tui import __version__
from maze_tui.base.errors import InputError, explain
from maze_tui.base.process import (
    OBJECTS_BETWEEN_COLLECTIONS,
    for_terminal,
    interrupt,
    is_broken_pipe,
    on_stop_signal,
    prepare_streams,
)
from maze_tui.base.text import printable
from maze_tui.cli.commands import COMMANDS, introduction
lazy from maze_tui.cli.asking import run_asking

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
WITH_A_SCREEN = "watch", "race", "edit", "play"


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def exit_with_main() -> NoReturn:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    prepare_streams()
    sys.stdout, sys.stderr = map(for_terminal, (sys.stdout, sys.stderr))
    code = main()
    if "textual" in sys.modules:
        # The app may leave a thread compiling, and an orderly shutdown would wait for it.
        sys.stderr.flush()
        os._exit(code)
    gc.freeze()  # Collecting numba's objects on the way out would take a tenth of a second.
    sys.exit(code)


def main(arguments: Sequence[str] | None = None) -> int:
    # Our matrices are tiny, and starting a thread for each core would only delay the first frame.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        with on_stop_signal(interrupt), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _say(str(message))
            code = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except (InputError, OSError) as error:
        if is_broken_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        details = getattr(error, "details", ())
        _say(str(error) if details else explain(error))
        for line in details:
            print(printable(line), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        _say("interrupted")
        return INTERRUPTED
    return code


def _say(message: str) -> None:
    print(f"maze-tui: {printable(message)}", file=sys.stderr)


def _parser(name: str, program: str) -> Parser:
    # argparse's own usage would list thirty options before the first example.
    layout = RawDescriptionHelpFormatter
    return Parser(program, SUPPRESS, introduction(name), formatter_class=layout)


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["--version"]:
        print(f"maze-tui {__version__}")
        return 0
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
        parser = _parser(name, f"maze-tui {name}")
    else:
        name = "watch"
        parser = _parser(name, "maze-tui")
        parser.add_argument("--version", action="version", version=f"maze-tui {__version__}")
    # A legend may begin with a symbol such as -1, which argparse would take for an option.
    while "--legend" in arguments[:-1]:
        at = arguments.index("--legend")
        arguments[at : at + 2] = ["=".join(arguments[at : at + 2])]
    command = import_module(f"maze_tui.cli.{name}")
    parser.set_defaults(typed=arguments)
    command.declare(parser)
    parsed = parser.parse_args(arguments)
    if name not in WITH_A_SCREEN:
        return int(command.run(parsed) or 0)
    return int(run_asking(command.run, parsed) or 0)
