"""`maze-tui play`"""

from argparse import ArgumentParser, Namespace

from maze_tui.base.errors import InputError
from maze_tui.base.files import with_home
from maze_tui.base.text import printable
from maze_tui.cli import options
from maze_tui.cli.level_reports import list_levels, score_results
from maze_tui.engine.heuristic import heuristic_for
from maze_tui.engine.settings import with_code_loaded
from maze_tui.game.campaign import (
    Chapter,
    Course,
    campaign_levels,
    course_in,
    level_in,
)
from maze_tui.game.duel import EPISODES, Duel
from maze_tui.game.duel_board import board_from, fresh_seed, seed_of_the_day, seeded_board
from maze_tui.game.level import Level
from maze_tui.game.level_file import is_level
from maze_tui.game.opponents import LADDER, first_unbeaten, opponent_named
from maze_tui.game.progress import Progress
from maze_tui.maze.library import locate


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser, None, "a level, a folder of levels, or a maze for a duel")
    group = parser.add_argument_group("duels; --seed or --algorithm alone also starts one")
    group.add_argument("--daily", action="store_true", help="play the board of the day")
    about = f"from the easiest to fool: {', '.join(each.name for each in LADDER)}"
    group.add_argument("--opponent", metavar="NAME", help=about)
    group.add_argument("--episodes", type=options.count, metavar="N", help="episodes in each round")
    group = parser.add_argument_group("with no screen")
    group.add_argument("--list", action="store_true", help="list the levels and their stars")
    about = "score exported results again; a folder stands for all the results in it"
    group.add_argument("--score", nargs="+", action=options.Files, metavar="RESULTS", help=about)
    group.add_argument("--csv", type=with_home, metavar="FILE", help="write the scores as a table")
    options.declare_json(parser)
    options.declare_display(parser)
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    if arguments.maze == "-":
        raise InputError(
            "the game needs the keyboard, so it cannot read a maze from standard input"
        )
    if arguments.csv and not arguments.score:
        raise InputError("--csv goes with --score")
    if arguments.score:
        score_results(
            arguments.score, _named_course(arguments).chapters, arguments.csv, arguments.json
        )
    elif arguments.list:
        list_levels(_named_course(arguments).chapters, arguments.json)
    elif arguments.json:
        raise InputError("--json goes with --list or --score")
    else:
        game = _game(arguments)
        from maze_tui.ui import launch

        launch.play(game, launch.Display(arguments.ascii, arguments.light))


def _named_level(name: str) -> Level | None:
    if not with_home(name).exists() and name.lower() in campaign_levels():
        return campaign_levels()[name.lower()]
    return level_in(path) if is_level(path := locate(name)) else None


def _is_folder(arguments: Namespace) -> bool:
    return bool(arguments.maze) and with_home(arguments.maze).is_dir()


def _named_course(arguments: Namespace) -> Course:
    """The folder or the level that the command names. It is empty if the command names none."""
    if not arguments.maze:
        return Course("", [])
    if _is_folder(arguments):
        course = course_in(with_home(arguments.maze))
    else:
        level = _named_level(arguments.maze)
        course = Course("", [Chapter(printable(level.name), [level], [])] if level else [])
    if not course.chapters:
        raise InputError(f"{arguments.maze}: no level is here. That is a TOML maze with a [level].")
    return course


def _game(arguments: Namespace) -> Level | Duel | Course | None:
    learning = with_code_loaded(options.learning_options(arguments))
    for_a_duel = learning or arguments.heuristic or arguments.episodes is not None
    for_a_duel = for_a_duel or arguments.daily or arguments.opponent
    level = _named_level(arguments.maze) if arguments.maze and not _is_folder(arguments) else None
    if level or _is_folder(arguments):
        if for_a_duel or any(options.overrides_from(arguments)):
            raise InputError("a level is played as it is written, so those options do not apply")
        return level or _named_course(arguments)
    if not arguments.maze and options.overrides_from(arguments).flags():
        raise InputError("--maze, --legend, --start and --goal need a maze file")
    return _duel(arguments, learning) if arguments.maze or for_a_duel or arguments.rules else None


def _duel(arguments: Namespace, learning: dict[str, object]) -> Duel:
    if arguments.daily and (arguments.maze or "seed" in learning):
        raise InputError("--daily has its own board and seed, so name no other")
    if arguments.opponent and "algorithm" in learning:
        raise InputError("give either --opponent or --algorithm")
    if arguments.maze:
        board = board_from(options.maze_from(arguments))
    else:
        seed = seed_of_the_day() if arguments.daily else fresh_seed()
        board = seeded_board(learning.pop("seed", seed))
    board = board.with_rules(options.overrides_from(arguments).rules)
    opponent = LADDER[-1] if arguments.daily else first_unbeaten(Progress())
    opponent = opponent_named(arguments.opponent) if arguments.opponent else opponent
    episodes = EPISODES if arguments.episodes is None else arguments.episodes
    heuristic = heuristic_for(board, arguments.heuristic)
    return Duel(board, None if "algorithm" in learning else opponent, learning, episodes, heuristic)
