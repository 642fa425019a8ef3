"""Every control of the main screen."""

import csv
import gc
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, maze_of
from PIL import Image
from pilots import using
from textual.strip import Strip

import maze_tui as mt
from maze_tui.base.text import number
from maze_tui.engine.formulas import spell
from maze_tui.ui.base_app import Display
from maze_tui.ui.screens.watch import WatchScreen
from maze_tui.views.catalogue import VIEWS


def paused(maze="tiny", steps=0, **options):
    return WatchScreen(mt.train(maze, steps=steps, **options), paused=True)


@pytest.mark.compiles_ahead
async def test_it_starts_running_and_speed_does_not_change_the_run():
    screen = WatchScreen(mt.start("paper"))
    async with using(screen) as user:
        await user.until(lambda: screen.frame.run.position.steps > 0)
        await user.press(*["minus"] * 4, *["plus"] * 5, "minus")
        await user.sees("▸ 50/s")
        await user.press("f")
        await user.until(lambda: screen.frame.run.position.steps > 300_000)
        await user.press("space")
        assert "paused" in user.text
        assert_same_state(screen.debugger.run, mt.train("paper", steps=screen.debugger.run.steps))


async def test_stepping_forwards_and_backwards():
    screen = paused()
    async with using(screen) as user:
        await user.press("n", "n", "b")
        assert screen.debugger.run.steps == 1 and "step 1 of 2" in user.text
        await user.press("N", "N")
        ends = screen.debugger.run.results["end_step"].tolist()
        assert screen.debugger.run.steps == ends[1]
        await user.press("B")
        assert screen.debugger.run.steps == ends[0]
        await user.press("r")
        assert screen.debugger.run.steps == 0 and not screen.debugger.run.q.any()


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 55)])
async def test_the_panels_show_the_records_numbers(size):
    screen = paused("paper", 5000)
    async with using(screen, size) as user:
        step, text = screen.debugger.run.last, user.text
        for title in (
            "Q-values at (",
            "Decision at",
            "Update",
            "Cumulative reward",
            "goal",
            "quit",
        ):
            assert title in text
        for value in (
            *step.choice.q,
            abs(step.delta),
            step.q_after,
        ):
            assert number(value) in text
        assert f"drew {step.choice.draw:.2f}" in text


async def test_views_charts_zoom_and_theme():
    screen = paused("paper", 20_000, algorithm="hasarsa-map")
    async with using(screen) as user:
        await user.press("tab")
        await user.sees("arrives 100%")
        seen = set()
        suited = [view for view in VIEWS if view.suits(screen.debugger.run.learner)]
        for view in suited:
            assert f"view: {view.title}" in user.text
            seen.add(tuple(screen.maze_view.render_line(y) for y in range(1, 19)).__repr__())
            await user.press("v")
        assert len(seen) == len(suited) == 11
        await user.press("V", "c")
        assert "Q error" in user.text and "Steps" in user.text
        await user.press("c", "Z", "t")
        assert "Cumulative" in user.text and "zooms out" in user.text and not user.app.palette.dark
        await user.press("z", "z", "z")
        assert "▀" in user.text


async def test_the_cursor_by_keys_and_mouse():
    screen = paused()
    async with using(screen) as user:
        await user.press("right", "right", "down")
        assert "Q-values at (1, 1)" in user.text and "A wall" in user.text
        (x, y), size = screen.maze_view.margins, screen.maze_view.cell_size
        await user.pilot.click(screen.maze_view, (x + 2 * size.width + 1, y + 1))
        await user.sees("Q-values at (0, 2)")
        await user.press("escape")
        assert "Q-values at (0, 0)" in user.text


async def test_help_palette_and_key_bar():
    screen = paused()
    async with using(screen) as user:
        await user.press("question_mark")
        assert "Take one step" in user.text
        await user.press("escape", "I")
        assert "Shortest path" in user.text
        await user.press("escape", "ctrl+p")
        await user.type("take one step")
        await user.sees("key: n")
        await user.until(lambda: "Finish the episode" not in user.text)
        await user.press("enter")
        await user.until(lambda: screen.debugger.run.steps == 1)
        await user.pilot.click(screen.key_bar, (user.text.splitlines()[-1].index("step"), 0))
        await user.until(lambda: screen.debugger.run.steps == 2)


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
async def test_quitting(key):
    async with using(WatchScreen(mt.start("paper"))) as user:
        await user.pilot.press("f", key)
        assert user.app.return_code == 0


async def test_ascii_no_color_and_resizing(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(paused("paper", 3000), (80, 24), Display(ascii_only=True)) as user:
        assert user.text.isascii() and "##" in user.text and "@" in user.text
        strips = user.app.screen._compositor.render_strips()
        assert all(segment.style.color.is_default for strip in strips for segment in strip)
        await user.pilot.resize_terminal(160, 48)
        await user.sees("new Q")
        await user.press("s")
        assert user.text.isascii()


@pytest.mark.parametrize(
    ("algorithm", "chooses_last"),
    [("sarsa", False), ("q-learning", True), ("hasarsa-map", False), ("dyna-q", True)],
)
async def test_walking_through_a_step_in_the_algorithms_order(algorithm, chooses_last):
    screen = paused(steps=201, algorithm=algorithm, planning_steps=2)
    async with using(screen) as user:
        await user.press("i")
        lit = []
        while screen.debugger.run.steps == 201:
            lit.append(
                screen.inside_panel.render_line(0).text
                + user.prose.split("Inside")[1].split("▸ ")[1][:12]
            )
            await user.press("n")
        place = {
            word: next(n for n, text in enumerate(lit) if word in text)
            for word in ("take a", "a′ ←", "δ ←")
        }
        assert place["take a"] == 0 and (place["a′ ←"] > place["δ ←"]) == chooses_last
        await user.press("b", "u")
        assert "Step 201 changed" in user.text
        await user.press("escape", "i")
        assert "Decision" in user.text


async def test_q_changes_only_at_the_update_phase():
    screen = WatchScreen(mt.start(maze_of("SG"), algorithm="sarsa", alpha=0.5), paused=True)
    async with using(screen) as user:
        screen.debugger.run.force("right")
        await user.press("i", "n", "n")
        assert "5.000" not in screen.q_panel.render_line(3).text
        await user.press("n")
        assert "5.000" in screen.q_panel.render_line(3).text


async def test_going_to_a_step_an_episode_a_point_of_the_chart_and_a_listed_step():
    screen = paused()
    async with using(screen) as user:
        await user.press("g")
        await user.type("500")
        await user.press("enter")
        assert screen.debugger.run.steps == 500
        await user.press("l", "up", "up", "enter")
        assert screen.debugger.run.steps == 498
        await user.press("g", "down", "9", "enter")
        assert screen.debugger.run.episodes == 8
        await user.pilot.click(screen.charts[0], (screen.charts[0].box.width - 3, 2))
        await user.settle()
        assert screen.debugger.run.episodes == len(screen.debugger.run.log.upto()) > 8


async def test_breakpoints():
    screen = paused()
    async with using(screen) as user:
        await user.press("right", "right", "x", "escape", "right_square_bracket")
        await user.sees("Stopped on entering (0, 1)")
        first = screen.debugger.run.steps
        assert screen.debugger.run.cell == (0, 1)
        await user.press("X", "down", "right", "enter", "g", *"300", "enter", "left_square_bracket")
        assert first < screen.debugger.run.steps < 300 and "Stopped on the goal" in user.prose
        assert "⊗" in user.text


async def test_why_jumps_to_the_update():
    screen = paused(steps=400)
    async with using(screen) as user:
        await user.press("up", "w")
        cell = screen.frame.cursor
        assert f"Why {cell}" in user.text and "by trace" in user.text
        largest = user.app.screen.history.largest[0]
        await user.press("enter")
        assert screen.debugger.run.steps == largest.step
        assert screen.debugger.run.q[cell][mt.ACTIONS.index(largest.action)] == largest.after


async def test_what_if():
    screen = paused(steps=100)
    async with using(screen) as user:
        await user.press("s", "down", "7", "enter")
        assert "epsilon must be a number from 0 to 1" in user.text
        await user.press("backspace", "1", "enter", "a", "home", "down", "down", "enter")
        await user.press("down", "enter")
        assert (screen.debugger.run.settings.epsilon, screen.debugger.run.settings.algorithm) == (
            1,
            "q-learning",
        )
        await user.press("shift+left", "F", "down", "enter")
        assert screen.debugger.run.last.forced and screen.debugger.run.last.action == "right"
        await user.press("b", "b", "b", "shift+up")
        assert "A new future starts here" in user.prose
        assert [str(event) for event in screen.debugger.run.timeline.events] == ["forced up"]


async def test_saving_asks_before_replacing_and_a_saved_run_has_its_past():
    screen = paused(steps=100)
    async with using(screen) as user:
        await user.press("ctrl+s", "enter", "n", "ctrl+s", "enter")
        assert "already exists" in user.text
        await user.press("enter")
        assert mt.load_run("tiny.npz").steps == 100
        await user.press("ctrl+s", "enter", "down", "enter", "r", "o")
        await user.type("tiny.n")
        await user.press("enter")
        assert screen.debugger.run.steps == 101 and "δ" in user.text
        await user.press("b")
        assert_same_state(screen.debugger.run, mt.train("tiny", steps=100))


async def test_exports():
    screen = paused(steps=100)
    async with using(screen) as user:
        for index in range(3):
            await user.press("E", *["down"] * index, "enter", "enter")
    steps, table, episodes = (
        list(csv.DictReader(Path(f"tiny-{what}.csv").read_text().splitlines()))
        for what in ("steps", "q", "episodes")
    )
    assert len(steps) == 100 and float(steps[-1]["delta"]) == screen.debugger.run.last.delta
    assert float(table[0]["q_right"]) == screen.debugger.run.q[0, 0, 1]
    assert float(episodes[-1]["total_reward"]) == screen.debugger.run.results["total"][-1]


async def test_opening_browsing_reloading_and_generating():
    Path("sub").mkdir()
    path = Path("sub/a[b]=1.txt")
    path.write_text("S?.\n..G")
    screen = paused()
    async with using(screen) as user:
        await user.press("o", "down", "down")
        await user.sees("4x4 gridworld")
        await user.type("sub")
        await user.press("enter", "enter")
        await user.sees("does not say what '?' means")
        await user.press("w", "enter")
        assert str(screen.debugger.run.maze) == "S#.\n..G" and "a[b]=1" in user.text
        running = screen.debugger.run
        path.write_text("S#G")
        await user.sees("file has changed")
        await user.press("L")
        assert screen.debugger.run is running and "cannot be reached" in user.prose
        path.write_text("S?..\n...G")
        await user.press("L")
        assert screen.debugger.run.maze.cols == 4
        await user.press("o")
        assert "Recent" in user.text
        await user.press("escape", "m", "right", "down", *"9x9", "enter")
        assert (
            screen.debugger.run.maze.name.startswith("corridor")
            and screen.debugger.run.maze.rows == 9
        )


async def test_names_stay_text():
    maze = maze_of('name = "[/x]\\u001b[31m[b]"\ngrid = "S.G"')
    async with using(paused(maze)) as user:
        assert "[/x]?[31m[b]" in user.text
        await user.press("I")
        assert "[/x]?[31m[b]" in user.text and "\x1b" not in user.text


async def test_a_large_maze_follows_the_agent_and_has_an_overview():
    screen = paused(mt.generate("rooms", "300x300"), 300)
    async with using(screen) as user:
        window = screen.maze_view.window
        row = 1 + window.spot(screen.debugger.run.cell)[0]
        assert window.top > 0 and "◉" in screen.maze_view.render_line(row).text
        await user.press("z")
        assert screen.maze_view.window.top == 0 and "1:5" in user.text


async def test_a_stall_and_a_runaway_are_explained():
    async with using(paused("cup", 20_000, max_steps=5)) as user:
        await user.press("escape")
        await user.sees("A applies that")
        assert "cut at 5 steps" in user.prose
        await user.press("A", "tab")
        assert user.app.screen.debugger.run.settings.max_steps > 100
        await user.until(lambda: "Stuck" not in user.prose and "arrives" in user.text)
        assert mt.evaluate(user.app.screen.debugger.run).arrival_chance >= 0.9
    screen = paused("paper", algorithm="sarsa-lambda", alpha=1, gamma=1, lam=1)
    async with using(screen) as user:
        await user.press("f")
        await user.sees("Lower alpha")
        assert not screen.session.is_playing and np.isfinite(screen.debugger.run.q).all()


async def test_the_race():
    async with using(paused("paper"), (80, 24)) as user:
        await user.press("R", "f")
        race = user.app.screen
        await user.sees("times sooner")
        for run, algorithm in zip(race.session.runs, ("sarsa-lambda", "hasarsa"), strict=True):
            assert_same_state(
                run, mt.train("paper", algorithm=algorithm, steps=race.session.runs[0].steps)
            )
        steps = race.session.runs[0].steps
        await user.press("n", "n", "b")
        assert [run.steps for run in race.session.runs] == [steps + 1] * 2
        await user.press("left", "a", "home", "down", "down", "enter")
        await user.press("right", "s", "down", "0", "enter")
        assert [(r.settings.algorithm, r.settings.epsilon) for r in race.session.runs] == [
            ("q-learning", 0.2),
            ("hasarsa", 0),
        ]
        await user.sees("with this seed")
        await user.press("escape")
        assert user.app.screen is race and not race.note
        await user.press("escape")
        assert isinstance(user.app.screen, WatchScreen)


async def test_the_first_screen_explains_itself_and_offers_the_main_things():
    async with using(WatchScreen(mt.start("paper")), (80, 24)) as user:
        await user.sees("must find the way")
        for words in ("▸ auto", "Q-values", "Decision", "Update", "Cumulative reward"):
            assert words in user.text
        assert all(
            each in user.text.splitlines()[-1] for each in ("try SARSA(λ)", "inside", "open")
        )
        await user.press("minus")
        assert "auto" not in user.text


async def test_the_four_panels_stay_beside_a_wide_maze_and_give_way_to_one_key():
    async with using(paused("cliff", 3000), (80, 24)) as user:
        panels = ("Q-values", "Decision", "Update", "Cumulative reward")
        assert all(title in user.text for title in panels) and user.text.count("−100 ") == 10
        await user.press("M")
        assert not any(title in user.text for title in panels)
        await user.press("escape")
        assert "Decision" in user.text


async def test_the_best_action_has_the_longest_bar_when_all_are_negative():
    screen = paused("cliff", 3000)
    async with using(screen):
        bars = [screen.q_panel.render_line(2 + action).text.count("━") for action in range(4)]
        q = screen.frame.run.inspected.q
        assert q.max() < 0 and bars[q.argmax()] == max(bars) > 0 == bars[q.argmin()]


async def test_inside_a_step_the_decision_stays_and_the_line_shows_what_it_reads():
    screen = paused("cliff", 340)
    async with using(screen, (80, 24)) as user:
        choice = screen.debugger.run.last.choice
        await user.press("i")
        assert f"drew {choice.draw:.2f}" in user.text
        await user.press("n", "n")
        step = screen.debugger.run.last
        assert f"Q(s,a) {spell(step.q_before)}" in user.text and "reads" in user.text
        assert f"writes δ {spell(step.delta)}" in user.text


async def test_a_reward_is_seen_to_run_back():
    screen = paused(steps=34)
    async with using(screen) as user:
        await user.pilot.press("n")
        await user.until(lambda: screen.maze_view.is_in_motion)
        await user.at_rest()
        assert "The credit runs back to" in user.prose and not screen.maze_view.is_in_motion


async def test_a_saved_run_reopens_with_its_view_cursor_and_breakpoints():
    async with using(paused(steps=100)) as user:
        await user.press("v", "v", "up", "x", "ctrl+s", "enter")
        await user.sees("Saved")
        before = user.app.screen.frame
    async with using(WatchScreen(mt.load_run("tiny.npz"), paused=True)) as user:
        assert "⊗" in user.text
        after = user.app.screen.frame
        assert (after.view.name, after.cursor) == ("traces", before.cursor)
        assert after.breakpoints == before.breakpoints != ()


async def test_the_command_the_worked_example_and_the_picture():
    screen = paused(steps=35)
    async with using(screen, (80, 24)) as user:
        await user.press("y")
        assert user.app.clipboard == "maze-tui tiny --at 35" == user.app.parting_lines[0]
        await user.press("W", "enter")
        await user.sees("Wrote")
        await user.press("P", "enter")
        await user.sees("Saved screen-1.png")
        await user.press("shift+up", "y")
        assert "save it" in user.text
        await user.press("enter")
        await user.sees("maze-tui tiny.npz --at 36")
    example = Path("tiny-step-35.md").read_text(encoding="utf-8")
    for line in (
        "| δ ← R − Q(s,a) | δ = 10 − 0 = +10.000 |",
        "| (2, 2) | down | 0.450 | −0.500 | 1.750 |",
        "    maze-tui tiny --at 35",
    ):
        assert line in example.splitlines()
    assert Image.open("screen-1.png").size == (80 * 12, 24 * 24)


async def test_the_race_starts_from_the_learner_on_screen_and_has_arrows_at_100x30():
    async with using(paused("paper", algorithm="q-lambda", alpha=0.3), (100, 30)) as user:
        await user.press("R", "x", *"30", "enter")
        race = user.app.screen
        await user.until(lambda: [run.position.episodes for run in race.frame.runs] == [30, 30])
        await user.press("g", "down", *"11", "enter")
        assert [
            (r.settings.algorithm, r.settings.alpha, r.episodes) for r in race.session.runs
        ] == [
            ("sarsa-lambda", 0.3, 10),
            ("q-lambda", 0.3, 10),
        ]
        assert all(view.cell_size[:2] == (2, 1) and view.window.rows == 20 for view in race.views)


async def test_a_screen_that_cannot_be_drawn_still_answers_keys(monkeypatch):
    async with using(paused("tiny"), (80, 24)) as user:
        with monkeypatch.context() as patch:
            patch.setattr(user.app.screen, "draw", lambda: 1 / 0)
            await user.press("n")
        await user.sees("ZeroDivisionError")
        assert user.app.screen.frame.run.position.steps == 1
        user.app.faults.clear()


async def test_lines_that_have_been_replaced_do_not_wait_for_the_garbage_collector():
    def lines_in_memory():
        return sum(isinstance(each, Strip) for each in gc.get_objects())

    async with using(WatchScreen(mt.train("paper", steps=500), paused=True)) as user:
        await user.press("n", "N")
        gc.disable()
        try:
            before = lines_in_memory()
            await user.press(*"NnNnNnNnNn")
            assert lines_in_memory() - before < 40
        finally:
            gc.enable()
