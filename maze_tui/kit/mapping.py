"""Putting on the map what a move showed.

The agent sees where it landed and whether it bumped, but not whether it slipped. Wind only moves it
up or down, so any move that did not bump tells which way it really went, or that it slipped.
"""

import math

from maze_tui.base.jit import rarely_called
from maze_tui.kit import map_model as m
from maze_tui.kit.agent import shown_as
from maze_tui.kit.map_model import LearnedMap, fall_of, landing
from maze_tui.kit.pair_lists import check_pair
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.maze.mdp import BUMPED, MOVED, SENT_BACK

# A cell is taken for a wall once slipping alone would explain its bumps this seldom.
FALSE_WALLS = 5e-3
# A cell that was open may have been walled in by an edit, but a slip is likelier at first.
MORE_BUMPS_WHERE_OPEN = 4
MOST_BUMPS = MOST_VOTES = 200
DOUBTS_BEFORE_TRAPS = 4
# Planning for slips sweeps the whole map many times over. Past this size, that takes too long.
MOST_CELLS_SWEPT = 2**16
# What each event says of the cell where the agent landed.
_BELIEFS = (m.OPEN, m.OPEN, m.CROSSABLE_TRAP, m.RESTART_TRAP, m.DEADLY_TRAP, m.PRIZE)


@shown_as("put the move on the map")
def observe(
    chart: LearnedMap, state: int, action: int, reward: float, landed: int, event: int
) -> None:
    check_pair(state, action, chart.beside.size)
    check_pair(landed, 0, chart.beside.size)
    chart.tried[state] |= 1 << action
    if event >= SENT_BACK and landed == state:  # An exit, which shows nothing of walls or slips.
        _note_cell(chart, state, _BELIEFS[event], reward)
        return
    expected = landing(chart, state, action)
    if chart.facts[m.SLIPPERY]:
        _count_slip(chart, state, action, expected, landed)
    known = chart.beliefs[landed] == m.OPEN and chart.rewards[landed] == reward
    as_expected = event == MOVED and landed == expected and known and not chart.bumps[landed]
    if chart.facts[m.WINDY] or not as_expected:
        _learn_from(chart, state, action, reward, landed, event)


@rarely_called
def _count_slip(chart: LearnedMap, state: int, action: int, expected: int, landed: int) -> None:
    chart.facts[m.MOVES_SINCE_PLAN] += 1
    for turn in range(1, 4, 2):
        aside = landing(chart, state, (action + turn) & 3)
        if aside != expected and aside != state and chart.beliefs[aside] != m.UNSEEN:
            chart.facts[m.SLIP_CHANCES] += 0.5
            chart.facts[m.SLIPS] += landed == aside


@rarely_called
def _learn_from(
    chart: LearnedMap, state: int, action: int, reward: float, landed: int, event: int
) -> None:
    facts, cols = chart.facts, chart.cols
    if not facts[m.HOME]:
        facts[m.HOME], chart.beliefs[state] = state + 1, m.OPEN
    # Entering a cell that seemed to block the way shows that the bump was a slip.
    slipped = event != BUMPED and chart.bumps[landed] > 0 and not facts[m.WINDY]
    if event == BUMPED:
        facts[m.BUMP_REWARD] = facts[m.BUMP_REWARD] or reward
    else:
        _note_cell(chart, landed, _BELIEFS[event], reward)

    aimed_at = int(chart.beside[N_ACTIONS * state + action])
    across, down = landed % cols - state % cols, landed // cols - state // cols
    if event == BUMPED and aimed_at != state:
        _suspect_wall(chart, aimed_at)
    # The wind can carry the agent on from a bump into a goal or trap, which hides the bump.
    hidden_bump = event > BUMPED and facts[m.WINDY] and action & 1 and not across
    if hidden_bump and aimed_at != state:
        _suspect_wall(chart, aimed_at)
    own_way = across == (2 - action if action & 1 else 0)
    if event == BUMPED or hidden_bump:
        if action & 1 and (not facts[m.SLIPPERY] or (down and not hidden_bump)):
            _note_lift(chart, state, action, landed, down)
        _note_landing(chart, N_ACTIONS * state + action, landed, certain=not facts[m.SLIPPERY])
    elif own_way:
        _note_lift(chart, state, action, landed, down)
        _note_landing(chart, N_ACTIONS * state + action, landed, certain=True)
    else:
        slipped = True
    if slipped and not facts[m.SLIPPERY]:
        facts[m.SLIPPERY] = 1
        _doubt_walls(chart)


@rarely_called
def _note_landing(chart: LearnedMap, pair: int, landed: int, certain: bool) -> None:
    """A bump may have been a slip, so it is one vote, and the majority counts."""
    if not chart.facts[m.WINDY]:
        return
    expected, votes = landing(chart, pair >> 2, pair & 3), int(chart.votes[pair])
    if certain or not votes:
        chart.landings[pair] = landed
    votes += 1 if chart.landings[pair] == landed else -1
    chart.votes[pair] = min(MOST_VOTES, int(chart.facts[m.BUMPS_NEEDED]) + 8 if certain else votes)
    if landing(chart, pair >> 2, pair & 3) != expected:
        _note_change(chart, pair >> 2, True)


@rarely_called
def _note_cell(chart: LearnedMap, cell: int, belief: int, reward: float) -> None:
    facts, was = chart.facts, chart.beliefs[cell]
    chart.bumps[cell] = 0
    if not chart.entered[cell]:
        facts[m.CELLS_ENTERED] += 1
        chart.entered[cell] = facts[m.CELLS_ENTERED]
        # Its neighbours may now prefer it, and in wind so may cells farther off.
        for direction in range(N_ACTIONS):
            chart.action_in[chart.beside[N_ACTIONS * cell + direction]] = 0
        chart.status[m.EDITION] += facts[m.WINDY] > 0 and not facts[m.PLANNED_SLIP]
    if was == m.PRIZE or (was == belief and chart.rewards[cell] == reward):
        return
    chart.beliefs[cell], chart.rewards[cell] = belief, reward
    # The cheapest move seen is taken for the usual one, which unseen cells are expected to cost.
    cheaper = belief == m.OPEN and (
        not facts[m.MOVE_SEEN] or min(reward, 0.0) > facts[m.MOVE_REWARD]
    )
    shortens = was != m.UNSEEN or (cheaper and (facts[m.CELLS_ENTERED] > 1 or chart.prizes_differ))
    if cheaper:
        facts[m.MOVE_SEEN], facts[m.MOVE_REWARD] = 1, min(reward, 0.0)
    if shortens or belief != m.OPEN or reward < facts[m.MOVE_REWARD]:
        _note_change(chart, cell, shortens)


@rarely_called
def _suspect_wall(chart: LearnedMap, cell: int) -> None:
    belief = chart.beliefs[cell]
    chart.bumps[cell] = min(MOST_BUMPS, int(chart.bumps[cell]) + 1)
    needed = chart.facts[m.BUMPS_NEEDED] * (MORE_BUMPS_WHERE_OPEN if chart.entered[cell] else 1)
    if belief != m.BLOCKED and belief != m.PRIZE and chart.bumps[cell] >= needed:
        chart.beliefs[cell] = m.BLOCKED
        _note_change(chart, cell, False)


@rarely_called
def _note_lift(chart: LearnedMap, state: int, action: int, landed: int, down: int) -> None:
    """Walls only ever cut the wind short, so the longest lift seen is a column's wind."""
    fall, col = fall_of(chart, state, action), state % chart.cols
    lift = int(chart.wind[col]) + fall - down
    beyond = int(chart.beside[N_ACTIONS * landed + (m.DOWN if fall > 0 else m.UP)])
    cut_short = fall * down >= 0 and abs(down) < abs(fall)
    if cut_short and beyond == landed:
        return
    if cut_short:
        _suspect_wall(chart, beyond)
    elif down != fall:
        chart.wind[col], chart.facts[m.WINDY] = lift, 1
        _note_change(chart, state, True)


@rarely_called
def _note_change(chart: LearnedMap, cell: int, may_shorten: bool) -> None:
    """Routes that were worked out may no longer hold."""
    chart.facts[m.PLANNED_SLIP] = 0
    chart.status[m.NEEDS_SEARCH] |= may_shorten
    # A route that is known to be exact leads through exact cells only.
    on_a_route = chart.exact_in[cell] == chart.status[m.EDITION] or chart.facts[m.MOVE_REWARD] < 0
    if may_shorten or on_a_route or chart.facts[m.WINDY] or chart.facts[m.SLIPPERY]:
        chart.status[m.EDITION] += 1
        chart.status[m.EFFORT] = 0


@rarely_called
def _doubt_walls(chart: LearnedMap) -> None:
    """The more the agent slips, the more bumps it takes to believe in a wall."""
    slip = min(0.95, slip_estimate(chart))
    needed = float(int(math.log(FALSE_WALLS) / math.log(slip)) + 1)
    if needed > chart.facts[m.BUMPS_NEEDED]:
        for cell in range(chart.beliefs.size):
            if chart.beliefs[cell] == m.BLOCKED and chart.bumps[cell] < needed:
                chart.beliefs[cell] = m.UNSEEN
    chart.facts[m.BUMPS_NEEDED] = needed
    _note_change(chart, 0, True)


def slip_estimate(chart: LearnedMap) -> float:
    return float(min(1.0, (chart.facts[m.SLIPS] + 0.5) / (chart.facts[m.SLIP_CHANCES] + 2.5)))


@shown_as("allow for slips in the plan")
def review(chart: LearnedMap) -> None:
    """Between episodes, take up the latest estimate of slipping, if there is any."""
    facts, size = chart.facts, chart.beliefs.size
    facts[m.DOUBTS] = 0
    if not facts[m.SLIPPERY] or facts[m.MOVES_SINCE_PLAN] < size // 16:
        return
    slip, last = slip_estimate(chart), facts[m.LAST_PLANNED_SLIP]
    if abs(slip - last) > 0.1 * slip:
        facts[m.LAST_PLANNED_SLIP] = slip
        _doubt_walls(chart)
    if size <= MOST_CELLS_SWEPT and facts[m.PLANNED_SLIP] != facts[m.LAST_PLANNED_SLIP]:
        facts[m.PLANNED_SLIP], facts[m.MOVES_SINCE_PLAN] = facts[m.LAST_PLANNED_SLIP], 0
        chart.status[m.EDITION] += 1


@shown_as("doubt the map")
def doubt(chart: LearnedMap) -> None:
    """For when the map shows no way on. There always is one, so it must be wrong somewhere."""
    if chart.facts[m.WINDY]:
        for cell in range(chart.tried.size):
            chart.tried[cell] = 0
        return
    # First the least sure walls, then all, and last the traps, which are dearer to test again.
    # A wall keeps its count, so one more bump restores it.
    chart.facts[m.DOUBTS] += 1
    sure = 2 * chart.facts[m.BUMPS_NEEDED] if chart.facts[m.DOUBTS] == 1 else MOST_BUMPS + 1
    last_doubted = m.BLOCKED if chart.facts[m.DOUBTS] % DOUBTS_BEFORE_TRAPS else m.RESTART_TRAP
    for cell in range(chart.beliefs.size):
        doubtful = chart.bumps[cell] < sure or chart.entered[cell] > 0
        if doubtful and m.BLOCKED <= chart.beliefs[cell] <= last_doubted:
            chart.beliefs[cell] = m.UNSEEN
    _note_change(chart, 0, True)
