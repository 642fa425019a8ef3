"""The duel, played through its screens."""

import pytest
from duel_players import path_lengthener, played, q_reader
from helpers import maze_of
from pilots import using

import maze_tui as mt
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import board_from, seeded_board
from maze_tui.game.opponents import LADDER
from maze_tui.game.progress import Progress
from maze_tui.kit.choosing import MEMBERS
from maze_tui.maze.grid import GOAL, OFFSETS, TRAP, WALL, cells_where
from maze_tui.ui.base_app import Display
from maze_tui.ui.screens.duel import DuelScreen
from maze_tui.ui.screens.duel_result import DuelResultScreen
from maze_tui.ui.screens.title import TitleScreen
from maze_tui.views.glyphs import ARROWS

SMALL = 80, 24


async def test_a_won_duel_its_result_and_the_next_rung():
    plan, duel = played(1, LADDER[0], q_reader), Duel(seeded_board(1), LADDER[0])
    screen = DuelScreen(duel)
    async with using(screen, SMALL) as user:
        assert "round 1 of 5" in user.text and "Its route takes 1" in user.text
        for each in plan.rounds:
            screen.cursor = each.cell
            await user.press("space")
            assert "Episode 1 of 3" in user.text and "At the cursor" not in user.text
            await user.pilot.press("enter")
            await user.sees(f"It wasted {plan.wasted(each.moves)} moves")
            await user.settle()
            assert ("given up" in user.text) == ("gave up" in user.text) == bool(each.broken)
            assert ("you win!" in user.text) == duel.is_won == (LADDER[0].key in Progress().entries)
        await user.press("enter")
        assert f"You win! It wasted {plan.score:,} moves" in user.prose
        assert Progress().entries == {duel.key: plan.score, LADDER[0].key: plan.score}
        await user.press("enter")
        assert screen.duel.opponent is LADDER[1] and "round 1 of 5" in user.text


def lit_moves(panel):
    """The arrows of the table's rows that are in bold."""
    rows = ([each for each in panel.render_line(y) if each.text.strip("│ ")] for y in range(2, 6))
    return "".join(row[0].text[0] for row in rows if row[0].style.bold)


def walk(scene, maze, cell):
    """The cells that the arrows lead through, by the first of any that tie, and how that ends."""
    cells = []
    while cell not in cells:
        cells.append(cell)
        down, right = OFFSETS[MEMBERS[scene.arrows[cell]][0]]
        cell = cell[0] + down, cell[1] + right
        if not (0 <= cell[0] < maze.rows and 0 <= cell[1] < maze.cols) or maze.kinds[cell] == WALL:
            return cells, "hits a wall"
        if maze.kinds[cell] in (GOAL, TRAP):
            is_home = maze.kinds[cell] == GOAL
            return cells, f"takes {len(cells)} moves" if is_home else "ends in a trap"
    return cells, "goes in a loop"


@pytest.mark.parametrize("opponent", LADDER, ids=lambda each: each.name)
async def test_the_route_the_arrows_and_the_table_agree(opponent):
    screen = DuelScreen(duel := Duel(seeded_board(7), opponent))
    async with using(screen, SMALL) as user:
        for each in played(7, opponent, q_reader).rounds[:3]:
            scene = screen.frame.run.scene
            cells, ending = walk(scene, duel.run.maze, duel.board.cell(duel.start))
            assert set(cells_where(scene.highlights[0].where)) == set(cells)
            assert f"Its route {ending}" in user.text
            assert not any(b.cell in cells for last in duel.rounds[-1:] for b in last.broken)
            for cell in cells[0], cells[-1]:
                screen._put_cursor(cell)
                await user.settle()
                assert lit_moves(screen.moves) == "".join(
                    ARROWS[action] for action in MEMBERS[scene.arrows[cell]]
                )
            screen.cursor = each.cell
            await user.pilot.press("space")
            await user.until(lambda: screen.watched)
            await user.press("enter", "v")


async def test_a_round_plays_to_its_end_by_itself_and_ones_own_maze_is_no_rung():
    screen = DuelScreen(duel := Duel(board_from(maze_of("S.\n.G")), LADDER[2]))
    async with using(screen, SMALL) as user:
        await user.pilot.press("up", "left")
        await user.press("space")
        assert "can only go on open floor" in user.text
        await user.press("right", "space")
        await user.sees("That was the last round")
        assert screen.frame.run.position.steps == duel.run.steps
        await user.press("D", "escape", "enter")
        assert "You needed" not in user.text and Progress().entries.keys() == {duel.key}
        await user.press("r", "r", "a", "down", "enter")
        assert screen.duel.opponent is LADDER[3] and screen.duel.board is duel.board


@pytest.mark.parametrize("opponent", LADDER, ids=lambda each: each.name)
async def test_the_result_names_the_whole_weakness(opponent):
    """In ASCII, which takes the most room."""
    screen = DuelResultScreen(played(2, opponent, path_lengthener), 1234)
    async with using(screen, SMALL, Display(ascii_only=True)) as user:
        assert opponent.weakness in user.prose
        assert ("It wins" in user.text) == (screen.duel.score < opponent.mark)


async def test_the_title_starts_a_duel_or_says_why_it_cannot():
    async with using(TitleScreen(mt.generate(size=(30, 30))), SMALL) as user:
        await user.press("up", "enter")
        assert "too large for a duel" in user.prose
        await user.press("down", "down", "enter")
        assert all(each.about in user.text for each in LADDER)
        await user.press("enter")
        assert "You against HASARSA(λ)" in user.text
