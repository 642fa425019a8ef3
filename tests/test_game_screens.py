"""The game, played through its screens at 80×24."""

import re
from dataclasses import replace
from pathlib import Path

from pilots import using
from placements import figure_of, pieces
from solutions import first_proof, worked_answer

from maze_tui.game.bugs import BUGS
from maze_tui.game.campaign import campaign, campaign_levels, course_in, level_in
from maze_tui.game.level import Score
from maze_tui.game.progress import Progress
from maze_tui.game.questions import QUESTIONS
from maze_tui.game.references import references_for
from maze_tui.ui.controls.stage import Visit
from maze_tui.ui.screens.campaign import CampaignScreen
from maze_tui.ui.screens.detective import DetectiveScreen
from maze_tui.ui.screens.levels import level_screen
from maze_tui.ui.screens.predict import PredictScreen
from maze_tui.ui.screens.title import TitleScreen
from maze_tui.ui.screens.watch import WatchScreen

LEVELS, SMALL = campaign_levels(), (80, 24)


async def test_from_the_title_through_a_guide_level_to_a_result_file(cli):
    async with using(TitleScreen(), SMALL) as user:
        await user.press("enter", "enter", "tab")
        assert "Earn a star" in user.prose
        await user.press("right", "right", "space", "enter")
        assert "Advice is worth most" not in user.prose
        assert "✦✦✧" not in user.text and user.app.screen.stage_controls.is_replaying
        await user.press("enter")
        assert "✦✦✧" in user.text and "Where it spent its moves" in user.text
        assert "Advice is worth most" in user.prose
        await user.type(["right"] * 6 + ["space"] * 4 + ["shift+down", "shift+right"])
        await user.press("enter")
        assert "Perfect" not in user.text
        await user.press("enter")
        assert "Perfect" in user.text and "Advice is worth most" in user.prose
        await user.press("E", "enter", "D")
        assert user.app.screen.debugger.run.h[3, 8, 1] == 0.5
        await user.press("escape", "tab")
        assert "Forks" in user.text
        await user.press("escape", "left", "enter")
        assert set(user.app.screen.placement) == {(3, 2), (3, 8)}
        await user.press("escape", "escape")
        assert f"3 of {3 * len(LEVELS)}" in user.text
    assert "First signpost, 3 stars" in cli("play", "--score", "first-signpost-result.json")[1]


async def test_stars_come_when_the_replay_ends_and_are_kept_if_it_is_left(monkeypatch):
    level = LEVELS["first-signpost"]
    async with using(level_screen(level), SMALL) as user:
        await user.type(["right", "right", "space"])
        monkeypatch.setattr("maze_tui.ui.screens.guide.REPLAY_SECONDS", 0.2)
        await user.press("enter")
        await user.sees("Two stars")
        monkeypatch.setattr("maze_tui.ui.screens.guide.REPLAY_SECONDS", 60)
        await user.type(["right"] * 6 + ["space"])
        await user.press("enter")
        assert Progress().stars(level) == 2
    assert Progress().stars(level) == 3


async def test_a_result_is_ranked_among_other_placements_once_the_run_has_played():
    level = LEVELS["stairs"]
    async with using(level_screen(level), SMALL) as user:
        await user.type(["2", "right", "space"])
        await user.press("enter")
        assert "best found" not in user.text
        await user.press("enter")
        rows = re.findall(
            r"(best found|you|random|obvious try) [ ✦✧]+([\d.]+)  (\d) piece", user.text
        )
        shown = [(name, float(figure), int(count)) for name, figure, count in rows]
        yours = "you", figure_of(level, pieces("0,1/>")), 1
        assert {yours, *references_for(level, 1)[:3]} <= set(shown)
        assert shown == sorted(shown, key=lambda row: row[1])
        assert user.text.count("best found") == 1 and "mean of 25 runs" in user.text


async def test_a_users_own_guide_level_ranks_only_their_tries():
    Path("own.toml").write_text(
        'grid = "S..G"\n[level]\npieces = { signposts = 1 }\nmeasure = "steps"\nseeds = 2\n'
        'episodes = 2\nstars = [3, 2, 1]\nview = "greedy path"\nlearning = { algorithm = "sarsa" }'
    )
    async with using(level_screen(level_in(Path("own.toml"))), SMALL) as user:
        await user.press("space", "enter", "enter", "r", "right", "space", "enter", "enter")
        await user.sees("no pieces")
        assert "try 1" in user.text and "The route it prefers" in user.text
        assert "best found" not in user.text


async def test_a_wall_that_cuts_the_way_home_is_refused():
    async with using(level_screen(LEVELS["the-cup"]), SMALL) as user:
        await user.type(["up", "space", "down", "down", "space", "up", "right", "space"])
        assert "no way home" in user.prose and len(user.app.screen.placement) == 2


async def test_tries_outlast_leaving_and_the_mark_fills_in_the_chart():
    level = LEVELS["worth-the-walk"]
    level = replace(level, stages=[replace(level.stages[0], seeds=1, episodes=250)])
    async with using(level_screen(level), SMALL) as user:
        for _ in range(3):
            await user.press("right", "enter", "enter")
    async with using(level_screen(level), SMALL) as user:
        assert "tries: 3" in user.text
        await user.type(["right"] * 7)
        await user.press("enter", "enter")
        chart, tuning = user.app.screen.tries, user.app.screen.tuning
        await user.until(lambda: len(tuning.swept) == len(level.stages[0].choices["gamma"]))
        await user.settle()
        drawn = "".join(chart.render_line(y).text[4:] for y in range(1, chart.box.height - 3))
        assert set("B1234") <= set(drawn) and "too many tries" in user.prose
        assert "tries: 4" in user.text
        await user.press("D")
        assert user.app.screen.debugger.run.settings.gamma == 0.9
    assert Progress().stars(level) == 2


async def test_the_map_marks_exercises_and_keeps_its_last_row():
    async with using(CampaignScreen("Campaign", campaign()), (120, 36)) as user:
        shown = user.text.count("✧✧✧ +"), user.text.count("✧✧✧ guide")
        exercises = sum(level.optional for level in LEVELS.values())
        assert shown == (exercises, len(LEVELS) - exercises)


async def answer(user):
    screen = user.app.screen
    question = screen.question
    right, options = worked_answer(question), QUESTIONS[question.kind].options
    if question.kind == "cells":
        for cell in right:
            screen.cursor = tuple(cell)
            await user.type(["space"])
    else:
        await user.type(str(options.index(right) + 1 if options else right).replace(".", ","))
    await user.press("enter")


async def test_each_kind_of_question_and_looking_forfeits_one():
    level = LEVELS["the-exam"]
    async with using(PredictScreen(Visit(level, 0, print), seed=5), SMALL) as user:
        await user.press("-", "enter")
        assert not user.app.screen.quiz.answers
        await user.press("D")
        assert isinstance(user.app.screen, WatchScreen)
        await user.press("escape")
        assert "You looked" in user.text
        for _ in level.stages[0].questions[1:]:
            await user.press("enter")
            await answer(user)
            assert "Right!" in user.text
        assert "5 of 6 right" in user.prose and Progress().stars(level) == 2


async def test_a_case_hides_its_source_until_it_is_won():
    level = LEVELS["loose-ends"]
    screen = DetectiveScreen(Visit(level, 0, print), seed=2)
    case, bugs = screen.case, level.stages[0].bugs
    async with using(screen, SMALL) as user:
        for key in "iaWyD":
            await user.press(key)
            assert user.app.screen is screen and "←" not in user.text
        for step, reply in ((1, "does not show it"), (first_proof(case), "It should be")):
            screen.session.go_to([step])
            await user.press("enter", *["down"] * bugs.index(case.bug), "enter")
            await user.sees(reply)
        assert "+ " in user.text and BUGS[case.bug].moral[:20] in " ".join(user.text.split())
        await user.press("escape", "D", "i", "n")
        assert "←" in user.text and Progress().stars(level) == 2


async def test_every_story_hint_and_lesson_fits_the_smallest_screen():
    async with using(TitleScreen(), SMALL) as user:
        for level in LEVELS.values():
            for index, stage in enumerate(level.stages):
                screen = level_screen(level, stage_index=index)
                screen.background.start = screen.stage_controls.baseline_job.start = lambda *_: None
                await user.app.switch_screen(screen)
                for shown in (stage.text, stage.lesson, stage.hint):
                    screen.stage_controls.shows_lesson = shown is stage.lesson
                    screen.stage_controls.action_hint() if shown is stage.hint else screen.redraw()
                    screen.draw_frame()
                    assert shown in user.prose and stage.task in user.prose
                assert screen.stage_controls.maze_view.box.height >= 17, level.name


async def test_a_teachers_folder_is_in_the_menu_and_has_an_ending():
    Path("week-3").mkdir()
    Path("week-3/a.toml").write_text(
        'name = "[b]A[/x]"\ngrid = "S.G"\n[level]\nquestions = ["amount"]'
    )
    Path("week-3/b.toml").write_text('grid = "S.G"\n[level]\nkind = "dance"')
    course = course_in(Path("week-3"))
    Progress().note_stage(course.chapters[0].levels[0], 0, Score(1, 1, {}))
    async with using(TitleScreen(folder=course), SMALL) as user:
        await user.press("enter")
        assert "Week 3" in user.text and "[b]A[/x]" in user.text and "unknown kind" in user.prose
        await user.press("enter", "tab")
        assert "The end" in user.text and "1 of 3 stars" in user.text
        await user.press("enter")
        assert "[b]A[/x]" in user.text
