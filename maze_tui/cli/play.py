"""`maze-tui play`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.base.files import check_writable, with_home
from maze_tui.base.jobs import finish
from maze_tui.base.text import counted, printable
from maze_tui.cli import options
from maze_tui.cli.output import print_grouped, print_json, progress_bar
from maze_tui.engine.heuristic import heuristic_for
from maze_tui.engine.settings import Settings, with_code_loaded
from maze_tui.game import marking
from maze_tui.game.campaign import (
    Chapter,
    campaign,
    campaign_levels,
    chapters_in,
    level_in,
    levels_of,
    own_chapters,
    short_name,
)
from maze_tui.game.level import MOST_STARS, Level
from maze_tui.game.level_file import is_level
from maze_tui.game.match import EPISODES, Match
from maze_tui.game.opponents import LADDER, first_unbeaten, opponent_named
from maze_tui.game.prize_maze import fresh_prize_maze, maze_of_the_day, prize_maze
from maze_tui.game.progress import Progress
from maze_tui.maze.library import locate


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser, None, "a level, a folder of levels, or a maze for a match")
    group = parser.add_argument_group("matches; --seed alone also starts one")
    group.add_argument("--daily", action="store_true", help="play the maze of the day")
    about = f"one of the ladder: {', '.join(each.name for each in LADDER)}"
    group.add_argument("--opponent", metavar="NAME", help=about)
    group.add_argument("--episodes", type=options.count, metavar="N", help="episodes in a match")
    group = parser.add_argument_group("with no screen")
    group.add_argument("--list", action="store_true", help="list the levels and their stars")
    about = "score exported results again; a folder stands for all the results in it"
    group.add_argument("--score", nargs="+", type=with_home, metavar="RESULTS", help=about)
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
        _score(arguments)
    elif arguments.list:
        _list(_named_chapters(arguments) or [*campaign(), *own_chapters()], arguments.json)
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


def _named_chapters(arguments: Namespace) -> list[Chapter]:
    """Those of the folder or the level that the command names, if it names one."""
    if _is_folder(arguments):
        chapters = chapters_in(with_home(arguments.maze))
    elif arguments.maze:
        level = _named_level(arguments.maze)
        chapters = [Chapter(printable(level.name), [level], [])] if level else []
    else:
        return []
    if not chapters:
        raise InputError(f"{arguments.maze}: no level is here. That is a TOML maze with a [level].")
    return chapters


def _game(arguments: Namespace) -> Level | Match | list[Chapter]:
    learning = with_code_loaded(options.learning_options(arguments))
    for_prizes = arguments.daily or arguments.opponent
    if arguments.maze and for_prizes:
        raise InputError("--daily and --opponent play in a maze of their own, so name no other")
    if _is_folder(arguments):
        return _named_chapters(arguments)
    if arguments.maze and (level := _named_level(arguments.maze)):
        if any(options.overrides_from(arguments)):
            raise InputError("a level is played as it is written, so maze options do not apply")
        return level
    if arguments.maze:
        maze = options.maze_from(arguments)
        episodes = EPISODES if arguments.episodes is None else arguments.episodes
        heuristic = heuristic_for(maze, arguments.heuristic)
        return Match(maze, Settings.for_maze(maze, learning), episodes, heuristic)
    if for_prizes or learning or arguments.episodes is not None:
        return _prize_match(arguments, learning)
    if arguments.rules:
        raise InputError("--rule needs a maze, or a --seed to make one from")
    return []


def _prize_match(arguments: Namespace, learning: dict[str, object]) -> Match:
    seed = learning.pop("seed", None)
    if arguments.daily and seed is not None:
        raise InputError("the maze of the day has its own seed")
    if arguments.opponent and "algorithm" in learning:
        raise InputError("give either --opponent or --algorithm")
    maze = maze_of_the_day() if arguments.daily else fresh_prize_maze()
    maze = maze if seed is None else prize_maze(seed)
    maze = maze.with_rules(options.overrides_from(arguments).rules)
    opponent = LADDER[-1] if arguments.daily else first_unbeaten(Progress())
    opponent = opponent_named(arguments.opponent) if arguments.opponent else opponent
    heuristic = heuristic_for(maze, arguments.heuristic)
    on_ladder = None if "algorithm" in learning else opponent
    return Match.for_prizes(maze, on_ladder, learning, arguments.episodes, heuristic)


def _list(chapters: list[Chapter], as_json: bool) -> None:
    progress = Progress()

    def described(level: Level, chapter: Chapter) -> dict[str, object]:
        facts = {"name": level.name, "kind": level.kind, "stars": progress.stars(level)}
        where = {"chapter": chapter.title, "file": _file_name(level)}
        return facts | where | {"about": level.maze.about}

    troubles = [each for chapter in chapters for each in chapter.troubles]
    if as_json:
        levels = [described(level, chapter) for chapter in chapters for level in chapter.levels]
        print_json({"levels": levels, "unreadable": troubles})
        return
    groups = {
        chapter.title: {
            _file_name(
                level
            ): f"{progress.stars(level)}/{MOST_STARS}  {level.kind:<9}  {level.name}"
            for level in chapter.levels
        }
        for chapter in chapters
        if chapter.levels
    }
    if groups:
        print_grouped(groups)
    if troubles:
        raise InputError("; ".join(troubles))


def _file_name(level: Level) -> str:
    """As `play` takes it."""
    path = level.maze.path or Path()
    return printable(short_name(path) if level in campaign_levels().values() else path.name)


def _score(arguments: Namespace) -> None:
    if arguments.csv:
        check_writable(arguments.csv, marking.MARKS)
    named = _named_chapters(arguments)
    if troubles := [each for chapter in named for each in chapter.troubles]:
        raise InputError("; ".join(troubles))
    levels = list({x.key: x for x in levels_of([*campaign(), *own_chapters(), *named])}.values())
    files, marks = marking.result_files(arguments.score), []
    with progress_bar("Scoring") as show:
        for done, path in enumerate(files):
            marks.append(finish(marking.marking(path, levels)))
            show((done + 1) / len(files))
    if arguments.json:
        print_json({"results": [mark._asdict() for mark in marks]})
    else:
        for mark in marks:
            stars = "not scored" if mark.stars is None else counted(mark.stars, "star")
            parts = mark.level, stars, mark.remark
            print(printable(f"{mark.file}: {', '.join(filter(None, parts))}"))
    if arguments.csv:
        marking.write_marks(arguments.csv, marks)
