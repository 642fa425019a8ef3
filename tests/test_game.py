from pathlib import Path

import pytest
from helpers import maze_of, ruled
from pilots import using

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.attempts import Progress, attempting
from maze_tui.game.level import LEVEL_FOLDER, bundled_levels, load_level
from maze_tui.game.match import Match, fresh_maze
from maze_tui.game.quiz import Quiz
from maze_tui.ui.screens.level import LevelScreen
from maze_tui.ui.screens.match import MatchScreen
from maze_tui.ui.screens.menu import MenuScreen
from maze_tui.ui.screens.watch import WatchScreen

SOLUTIONS = {
    "2-explore": [{"epsilon": 0.6}],
    "3-traces": [{"lambda": 1}],
    "4-discount": [{"gamma": 0.99}],
    "5-cliff": [{"algorithm": "sarsa", "alpha": 0.1}, {"algorithm": "q-learning"}],
    "6-corridors": [{"algorithm": "hasarsa-map"}],
    "7-bonus": [{"beta": 5}, {"beta": 0.01}],
    "8-paper": [{"algorithm": "hasarsa", "theta": 0.1}],
}


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_starting_settings_fail_and_a_solution_earns_three_stars(name):
    level = load_level(LEVEL_FOLDER / f"{name}.toml")
    for stage, solution in zip(level.stages, SOLUTIONS[name], strict=True):
        assert all(value in stage.choices[option] for option, value in solution.items())
        assert finish(attempting(level.maze, stage, stage.settings)).stars == 0
        assert finish(attempting(level.maze, stage, stage.settings.changed(solution))).stars == 3


def test_wrong_predictions_earn_no_star():
    level = bundled_levels()[0]
    quiz = Quiz(level.maze, level.stages[0])
    for _ in range(3):
        quiz.check(str(quiz.step.q_before))
        if not quiz.over:
            quiz.next_question()
    assert quiz.marks == [False] * 3


async def test_playing_the_first_two_levels_from_the_menu():
    async with using(MenuScreen(), (80, 24)) as user:
        await user.press("down", "down", "enter", "n")
        assert "Earn a star" in user.prose
        for answer in ("5", "2,25", "4.5"):
            await user.type(answer)
            await user.press("enter")
            assert "Right!" in user.text
            await user.press("enter")
        await user.press("n", "h")
        assert "The far prize" in user.text and "Too little" in user.prose
        await user.press(*["right"] * 7, "enter")
        assert "Perfect" in user.text
        await user.press("D")
        assert (
            isinstance(user.app.screen, WatchScreen)
            and user.app.screen.debugger.run.episodes == 600
        )
        await user.press("escape", "escape", "escape")
        assert "6 of 24 stars" in user.text


@pytest.mark.parametrize("index", range(8))
async def test_a_levels_text_fits_the_smallest_screen(index):
    level = bundled_levels()[index]
    async with using(LevelScreen(level), (80, 24)) as user:
        await user.press("1", "enter")
        assert level.stages[0].text in user.prose and level.stages[0].task in user.prose


async def test_a_whole_match():
    maze = maze_of("S.T\n#..\n..G")
    screen = MatchScreen(Match(maze, mt.Settings.for_maze(maze), episodes=2))
    async with using(screen, (80, 24)) as user:
        assert "✕" not in user.text
        await user.press("down")
        assert "Bump! −1" in user.text and screen.match.known[1, 0]
        await user.press("D", "d", "right")
        assert "A trap!" in user.text and "✕" in user.text and user.app.screen is screen
        await user.press("enter", "right", "s", "down", "right")
        await user.sees("Best possible +20")
        assert screen.match.scores == [-6, 10] and "to match your best, +10" in user.prose
        assert screen.match.rival.episodes == 2 and Progress().entries[screen.match.key] == 4
        await user.press("D", "escape", "escape", "A", "home", "enter")
        assert "Q-learning" in user.text and not screen.match.scores


def test_both_players_have_the_same_starts_and_the_player_slips_too():
    maze = ruled("....\n....\n...G", "slip = 0.5")
    match = Match(maze, mt.Settings.for_maze(maze, {"max_steps": 6}), episodes=12)
    slips = 0
    while not match.over:
        slips += match.play(1).direction != 1
        if match.between_episodes:
            finish(match.catching_up())
            if not match.over:
                match.next_episode()
    again = mt.start(maze, max_steps=6)
    assert [maze.state(again.train(episodes=bool(n)).cell) for n in range(12)] == match.starts
    assert slips and len(set(match.starts)) > 1


def test_a_seed_gives_everyone_the_same_maze():
    assert str(fresh_maze(7)) == str(fresh_maze("7")) != str(fresh_maze(8))


@pytest.mark.parametrize(
    "content", ["{broken", '{"format_version": 2}', '{"format_version": 1, "entries": 3}']
)
def test_a_progress_file_that_cannot_be_read_is_left_alone(content):
    path = Progress().path
    path.parent.mkdir()
    path.write_text(content)
    progress = Progress()
    progress.note_best("match", 3)
    assert progress.trouble and progress.entries == {"match": 3} and path.read_text() == content


def test_progress_in_format_1_is_read_and_an_unwritable_folder_is_no_obstacle():
    Path("data").write_text("a file where the folder should be")
    progress = Progress()
    progress.note_best("match", 3)
    assert "cannot be written" in progress.trouble
    Path("data").unlink()
    Path("data").mkdir()
    progress.path.write_text(
        '{"format_version": 1, "entries": {"level 2-explore stage 1 stars": 2}}'
    )
    assert [Progress().stars(level) for level in bundled_levels()[:3]] == [0, 2, 0]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ('measure = "luck"', "line 3, column 1: unknown measure 'luck'"),
        ('measure = "steps"\nstars = [1, 3, 2]', "line 4, column 1: stars must be three numbers"),
        ('measure = "steps"\nstars = [3, 2, 1]\nchange = { alpha = [2] }', "alpha must be"),
        ("seeds = 'many'", "seeds must be a whole number"),
    ],
)
def test_a_teachers_slip_is_pointed_out(entries, message):
    Path("level.toml").write_text(f'grid = "S.G"\n[level]\n{entries}')
    with pytest.raises(mt.InputError, match=message):
        load_level(Path("level.toml"))
