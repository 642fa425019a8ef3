"""The sentence, the marker and the panels tell of one move, with the same numbers."""

import math
import re
from functools import partial

import numpy as np
import pytest
from helpers import ruled
from pilots import using

import maze_tui as mt
from maze_tui.algorithms import NAMES
from maze_tui.base.text import amount
from maze_tui.engine.algorithm import built_in
from maze_tui.history.moments import Moment
from maze_tui.session.pace import SPEEDS, Pace
from maze_tui.ui.screens.watch import WatchScreen
from maze_tui.views.glyphs import ARROWS

GRID = "S...T.\n.#....\n..#..G"
RULES = "slip = 0.1\nstep = -0.1"
ACTING = [name for name in NAMES if built_in(name).kind.has_agent]
NUMBER = r"[−+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:e-?\d+)?"


def value_of(text):
    return float(text.replace("−", "-").replace(",", ""))


def near(value):
    """As far as the digits on screen can tell."""
    return pytest.approx(value, rel=0.06, abs=6e-4)


def recording_draws(screen):
    """Returns a dict that gets, by step, all that each paint of the screen showed."""
    draw, seen = screen.draw, {}

    def noting():
        draw()
        panels = {p.id: [strip.text for _, strip in p._rows] for p in screen.query("Panel")}
        if step := re.search(r"step ([\d,]+)", "".join(panels["header"])):
            seen[int(value_of(step[1]))] = panels, screen.maze_view._subject[0][0].markers

    screen.draw = noting
    return seen


def check_the_move(step, panels, markers):
    assert all(f"at {step.state}" in panels[name][0] for name in ("q", "decision"))
    update = step.main_update
    assert str(update.state if update else step.state) in panels["update"][0]
    places = {each.kind: (each.cell, each.action) for each in markers}
    assert places["move"] == (step.state, mt.ACTIONS.index(step.action))
    assert places["agent"][0] == step.next_state
    assert step.action in panels["decision"][2]


def check_the_choice(step, panels):
    names, *rows = (row.strip("│").split() for row in panels["q"][1:6])
    columns = {
        name: [row[2 + n] for row in rows]
        for n, name in enumerate(names[:3])
        if name in ("Q", "H", "Q+H", "chance")
    }
    columns = {name: list(map(value_of, texts)) for name, texts in columns.items()}
    action, decision = mt.ACTIONS.index(step.action), " ".join(panels["decision"])
    if "chance" in columns:
        assert columns["chance"] == near(list(step.choice.chances))
        return
    assert columns["Q"] == near(list(step.choice.q))
    scores = columns.get("Q+H", columns["Q"])
    if re.search("exploit|best chance", decision):
        assert scores[action] == max(scores)
    if by_q := re.search(r"Q (?:alone would go|says) (\w+)", decision):
        assert columns["Q"][mt.ACTIONS.index(by_q[1])] == max(columns["Q"])
    if step.choice.epsilon is not None:
        assert ("explore" in decision) == step.explored
    update = " ".join(panels["update"])
    old = re.search(rf"\bQ ?= ?({NUMBER})", update)
    if old and "Update at" in update and step.settings.algorithm != "double-q":
        since = re.search(rf"(?:now|made) Q ({NUMBER})", update)
        assert value_of(old[1]) == near(value_of(since[1]) if since else columns["Q"][action])


def check_the_sentence(step, said, before, after):
    if not (move := re.search(r"(?:went|tried) (up|right|down|left)", said)):
        return
    pair = (*step.state, mt.ACTIONS.index(step.action))
    assert move[1] == step.action
    assert ("Exploring" in said) == (step.explored and step.choice.epsilon is not None)
    for words, event in (("a wall", "wall"), ("the goal", "goal"), ("a trap", "trap")):
        assert (words in said) == (step.event == event)
    signs = {"rose": 1, "fell": -1, "stayed": 0}
    if went := re.search(r"(?:hat move's|so|\.) Q (rose|fell|stayed)", said):
        assert np.sign(after[0][pair] - before[0][pair]) == signs[went[1]]
        if step.settings.algorithm == "hasarsa":
            scores = re.search(r"Q\+H (rose|fell|stayed)", said) or went
            assert np.sign(sum(after)[pair] - sum(before)[pair]) == signs[scores[1]]


@pytest.mark.parametrize("name", ACTING)
async def test_every_paint_is_true_of_its_step(name):
    index = ACTING.index(name)
    options = {"algorithm": name, "seed": index, "epsilon": 0.3, "alpha": 0.4}
    screen = WatchScreen(mt.start(ruled(GRID, RULES), **options), paused=True)
    async with using(screen, [(80, 24), (160, 48), (120, 36)][index % 3]) as user:
        seen, session = recording_draws(screen), screen.session
        for _ in range(15):
            session.step(1)
            await user.until(lambda: not session.worker.has_commands)
            screen.draw_frame()
        for speed in SPEEDS if name == "hasarsa" else SPEEDS[3 + index % 2 :: 2]:
            session.pace.speed, shown = speed, len(seen)
            session.play()
            await user.until(lambda shown=shown: len(seen) > shown + (speed > 15))  # noqa: B023
        session.pause()
        await user.settle()
    again = mt.start(ruled(GRID, RULES), **options)
    assert len(seen) > 15
    for number, (panels, markers) in sorted(seen.items())[1:]:
        before = again.seek(number - 1).q.copy(), again.h.copy()
        step = again.step()
        check_the_move(step, panels, markers)
        check_the_choice(step, panels)
        said = " ".join(" ".join(panels["caption"]).split())
        check_the_sentence(step, said, before, (again.q, again.h))
        assert amount(round(again.total_reward, 3), True) in " ".join(panels["chart"])


async def test_h_is_seen_to_turn_a_move():
    run = mt.start("paper")
    step = next(each for each in run.records(2000) if each.choice.overruled and not each.slipped)
    by_q = mt.ACTIONS[np.argmax(step.choice.q)]
    async with using(WatchScreen(run, paused=True), (160, 48)) as user:
        assert f"Q alone would go {by_q}, and H turns it {step.action}" in user.text
        assert f"Q alone would go {by_q}, but with H it" in user.text
        assert user.text.count(f"H{ARROWS[mt.ACTIONS.index(step.action)]}") == 2


async def test_the_map_is_said_to_choose():
    run = mt.train("tiny", algorithm="hasarsa-map", epsilon=0, steps=3)
    async with using(WatchScreen(run, at=Moment("step", 3)), (80, 24)) as user:
        assert "its map chooses" in user.text and "Following its map" in user.prose


async def test_the_cumulative_reward_falls_at_each_bump_however_the_step_was_reached():
    screen = WatchScreen(mt.start("tiny"), at=Moment("step", 40))
    async with using(screen) as user:
        x, y = screen.frame.run.curves.total_within_episodes()
        screen.session.go_to([7])
        await user.settle()
        assert screen.frame.run.curves.total_within_episodes()[0][-1] == pytest.approx(x[7])
    rewards = [step.reward for step in mt.start("tiny").records(40)]
    assert y.tolist() == [0, *np.cumsum(rewards)]
    assert (x[35], x[-1], x[7]) == (1, 2, pytest.approx(7 / 35))


async def test_the_opening_lights_each_panel_that_it_speaks_of():
    screen = WatchScreen(mt.start("paper"))
    lit = {"The agent": "maze", "Q is": "q", "ε is": "decision", "δ is": "update"}
    lit |= {"The trace": "maze", "H is": "q"}
    async with using(screen, (80, 24)) as user:
        session = screen.session
        await user.until(lambda: session.is_playing)
        await user.press("space")
        for step, (words, panel) in enumerate(lit.items()):
            # No key is used, since a step by hand ends the opening.
            session.submit(partial(session.runs[0].seek, step))
            await user.sees(words)
            assert [each.id for each in screen.panels() if each.is_lit] == [panel]
        await user.press("b")
        assert not any(each.is_lit or each.is_dimmed for each in screen.panels())


@pytest.mark.parametrize("presses", [1, 3, 12])
def test_going_faster_never_falls_behind_a_run_that_is_left_alone(presses):
    run, left, hurried = (
        mt.start("paper").train(steps=9),
        Pace(automatic=True),
        Pace(automatic=True),
    )
    for _ in range(presses):
        hurried.change(faster=True)
    for _ in range(300):
        left.pass_time(0.1, run)
        hurried.pass_time(0.1, run)
        assert hurried.speed >= left.speed
    assert left.speed == 1e6 and hurried.speed in (1e6, math.inf)


async def test_switching_between_the_papers_learners_starts_afresh_or_keeps_q():
    screen = WatchScreen(mt.train("paper", steps=500), paused=True)
    async with using(screen, (80, 24)) as user:
        q = screen.debugger.run.q.copy()
        await user.sees("a try SARSA(λ)")
        await user.press("a")
        assert re.findall(r"\w*SARSA\(λ\)  ", user.text)[:2] == ["SARSA(λ)  ", "HASARSA(λ)  "]
        await user.press("enter", "down", "enter")
        run = screen.debugger.run
        assert (run.settings.algorithm, run.steps) == ("sarsa-lambda", 500) and (run.q == q).all()
        await user.press("a", "enter", "enter")
        assert (screen.debugger.run.settings.algorithm, screen.debugger.run.steps) == ("hasarsa", 0)


async def test_details_wait_until_they_are_asked_for():
    screen = WatchScreen(mt.start("tiny"), at=Moment("step", 900))
    details = "exact Q", "earns", "break-even", "Reward per episode"
    async with using(screen, (160, 48)) as user:
        await user.at_rest()
        assert not any(each in user.text for each in details)
        await user.press("tab")
        for each in details:
            await user.sees(each)
        await user.press("f")
        await user.until(lambda: screen.frame.run.position.steps > 5000)
        assert "arrives" not in user.text
