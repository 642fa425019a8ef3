"""The best move on a learned map. It depends only on the map, however the work is spread out.

With no slip it is the first move of a cheapest route. Distances are then lower bounds, made exact
only along the routes that are asked about, so a discovery costs little however large the map is.
With slip it comes from value iteration. In wind, where an unseen wall can open a route, a map with
none leads to a move that is untried.
"""

from maze_tui.base.jit import Kernel, lightened, rarely_called
from maze_tui.kit import map_model as m
from maze_tui.kit.agent import NO_ACTION
from maze_tui.kit.map_model import MOVE_TOLL, LearnedMap, fall_of, landing, next_cell
from maze_tui.kit.pair_lists import check_pair
from maze_tui.maze.grid import N_ACTIONS

NO_ROUTE = 2**60
LARGEST_TOLL = 2.0**38
MOST_SWEEPS = 2000
# Where a move leads if it ends the episode.
ARRIVED, TRAPPED = -1, -2


@Kernel
def planned_action(learned: LearnedMap, state: int) -> int:
    """NO_ACTION if the map shows no way on."""
    chart = lightened(learned)
    check_pair(state, 0, chart.beside.size)
    if chart.action_in[state] == chart.status[m.EDITION]:
        return int(chart.action[state])
    return _plan(chart, state)


def _seconds_to_plan(chart: LearnedMap, state: int) -> float:
    """At worst, interpreted."""
    if chart.action_in[state] == chart.status[m.EDITION] or not chart.facts[m.HOME]:
        return 3e-5 * chart.beliefs.size if chart.status[m.NEEDS_SEARCH] else 0.0
    sweeping = (
        chart.facts[m.PLANNED_SLIP] and chart.status[m.VALUES_EDITION] != chart.status[m.EDITION]
    )
    return chart.beliefs.size * (3e-3 if sweeping else 3e-5)


planned_action.seconds_for = _seconds_to_plan


@rarely_called
def _plan(chart: LearnedMap, state: int) -> int:
    edition, slippery = chart.status[m.EDITION], chart.facts[m.PLANNED_SLIP] > 0
    unswept = slippery and chart.status[m.VALUES_EDITION] != edition
    # The wind can make a new wall shorten a route, so no lower bound survives a discovery.
    stale = chart.facts[m.WINDY] > 0 and chart.exact_in[state] != edition
    stale |= unswept or chart.status[m.NEEDS_SEARCH] > 0
    if stale or not (slippery or _repair_route(chart, state)):
        _search_whole_map(chart)
    if unswept:
        _iterate_values(chart)
    if chart.distance[state] >= NO_ROUTE:
        return _towards_untried(chart, state) if chart.facts[m.WINDY] else NO_ACTION
    action = _best_with_slip(chart, state)[1] if slippery else _cheapest(chart, state)[1]
    chart.action[state], chart.action_in[state] = action, edition
    return action


@rarely_called
def _toll(chart: LearnedMap, cell: int) -> int:
    """What entering the cell adds to a route, where a plain move adds MOVE_TOLL."""
    belief, usual = chart.beliefs[cell], chart.facts[m.MOVE_REWARD]
    if m.BLOCKED <= belief < m.PRIZE:
        return NO_ROUTE
    extra = 0.0 if belief == m.UNSEEN else usual - chart.rewards[cell]
    if belief == m.PRIZE:
        extra = chart.best_prize - chart.rewards[cell]
    elif usual < 0:  # Where moves cost, so does the risk of exploring into a trap.
        for direction in range(N_ACTIONS):
            there = chart.beside[N_ACTIONS * cell + direction]
            if m.BLOCKED < chart.beliefs[there] < m.PRIZE:
                extra += chart.straying * max(0.0, usual - chart.rewards[there])
    if extra <= 0:
        return MOVE_TOLL
    return int(min(LARGEST_TOLL, MOVE_TOLL * (1 + extra / max(-usual, chart.trifle))))


@rarely_called
def _cheapest(chart: LearnedMap, state: int) -> tuple[int, int]:
    """The least distance by way of a move, and that move.

    A tie goes to the cell that was entered first, so a route that has proved good is never left
    for an unseen one. Among unseen cells the order alternates, which keeps away from the edges.
    """
    lowest, best, oldest = NO_ROUTE, 0, 0
    first = chart.as_the_crow_flies[state] & 1
    for turn in range(N_ACTIONS):
        action = int(turn ^ 3 * first)
        there = landing(chart, state, action)
        through = int(chart.distance[there]) + _toll(chart, there)
        age = int(chart.entered[there]) or NO_ROUTE
        if there != state and (through < lowest or (through == lowest and age < oldest)):
            lowest, best, oldest = through, action, age
    return lowest, best


@rarely_called
def _repair_route(chart: LearnedMap, start: int) -> bool:
    """Walk downhill to a cell known to be exact, raising every bound that proves too low.

    Gives up, and says so, once that has cost more than searching the whole map would.
    """
    edition, path, depth = chart.status[m.EDITION], chart.queue, 0
    path[0] = start
    while chart.status[m.EFFORT] < chart.beliefs.size:
        cell = int(path[depth])
        if chart.beliefs[cell] != m.PRIZE and chart.distance[cell] < NO_ROUTE:
            lowest, action = _cheapest(chart, cell)
            if lowest > chart.distance[cell]:
                chart.distance[cell], depth = lowest, max(0, depth - 1)
                chart.status[m.EFFORT] += 1
                continue
            if chart.action_in[cell] != edition:
                depth += 1
                path[depth] = landing(chart, cell, action)
                chart.action[cell] = action
                continue
        if depth and chart.distance[cell] >= NO_ROUTE:
            depth -= 1
            continue
        for index in range(depth + 1):
            chart.exact_in[path[index]] = edition
        for index in range(depth):
            chart.action_in[path[index]] = edition
        return True
    return False


@rarely_called
def _search_whole_map(chart: LearnedMap) -> None:
    """Spread out from the goals, backwards along the moves that the map predicts."""
    size, edition, ring = chart.beliefs.size, chart.status[m.EDITION], chart.queue
    # `chains` holds the first pair that leads into each cell, and then the next for each pair.
    head = tail = ordered = 0
    for cell in range(size):
        chart.chains[cell], chart.distance[cell], chart.exact_in[cell] = -1, NO_ROUTE, edition
    for cell in range(size):
        if chart.beliefs[cell] == m.PRIZE:
            chart.distance[cell], ring[tail] = 0, cell
            tail += 1
        else:  # A wall too: the agent may find itself where it believed one to be.
            for action in range(N_ACTIONS):
                there = landing(chart, cell, action)
                chart.chains[size + N_ACTIONS * cell + action] = chart.chains[there]
                chart.chains[there] = N_ACTIONS * cell + action
    while head != tail:
        cell, head = int(ring[head]), 0 if head == size else head + 1
        chart.exact_in[cell] = edition
        through, pair = chart.distance[cell] + _toll(chart, cell), int(chart.chains[cell])
        while pair >= 0:
            source, pair = pair >> 2, int(chart.chains[size + pair])
            if through < chart.distance[source]:
                is_open = chart.beliefs[source] < m.BLOCKED
                if is_open and chart.distance[source] == NO_ROUTE:
                    chart.order[ordered] = source
                    ordered += 1
                chart.distance[source] = through
                # A cell that waits in the ring is marked as not exact.
                if is_open and chart.exact_in[source] == edition:
                    chart.exact_in[source], ring[tail] = 0, source
                    tail = 0 if tail == size else tail + 1
    chart.status[m.NEEDS_SEARCH], chart.status[m.EFFORT], chart.status[m.ORDERED] = 0, 0, ordered


@rarely_called
def _iterate_values(chart: LearnedMap) -> None:
    """From far below, so that the plan never prefers waiting to going on."""
    size, count = chart.beliefs.size, chart.status[m.ORDERED]
    largest = max(chart.scale, max(-chart.facts[m.BUMP_REWARD], -chart.facts[m.MOVE_REWARD]))
    for cell in range(size):
        chart.values[cell] = -100.0 * size * largest
        for direction in range(N_ACTIONS):
            _note_outcome(chart, cell, direction)
    for _ in range(MOST_SWEEPS):
        change = 0.0
        for index in range(count):
            cell = int(chart.order[index])
            value = max(chart.values[cell], _best_with_slip(chart, cell)[0])
            change, chart.values[cell] = max(change, value - chart.values[cell]), value
        if change < 0.1 * chart.trifle:
            break
    chart.status[m.VALUES_EDITION] = chart.status[m.EDITION]


@rarely_called
def _note_outcome(chart: LearnedMap, state: int, direction: int) -> None:
    """What going that way pays goes in `payments`, and where it leads in `chains`."""
    there, facts = landing(chart, state, direction), chart.facts
    belief, reward = chart.beliefs[there], chart.rewards[there]
    own_fall = 0 if direction & 1 else direction - 1
    with_the_move = direction & 1 or own_fall * fall_of(chart, state, direction) > 0
    if belief == m.RESTART_TRAP:
        there = int(facts[m.HOME]) - 1
    elif belief >= m.DEADLY_TRAP:
        there = ARRIVED if belief == m.PRIZE else TRAPPED
    elif with_the_move and next_cell(chart, state, direction) == state:
        reward = facts[m.BUMP_REWARD]
    elif belief == m.UNSEEN:
        reward = facts[m.MOVE_REWARD]
    # A tile that pays is no reason to stay.
    payment = reward if there == ARRIVED else min(reward, 0.0) - chart.trifle
    chart.payments[N_ACTIONS * state + direction], chart.chains[N_ACTIONS * state + direction] = (
        payment,
        there,
    )


def _best_with_slip(chart: LearnedMap, state: int) -> tuple[float, int]:
    """The largest expected return of an action, and that action."""
    up, right = _return_of(chart, state, 0), _return_of(chart, state, 1)
    down, left = _return_of(chart, state, 2), _return_of(chart, state, 3)
    slip = chart.facts[m.PLANNED_SLIP]
    upright = (1 - slip) * max(up, down) + slip / 2 * (right + left)
    sideways = (1 - slip) * max(right, left) + slip / 2 * (up + down)
    if upright > sideways:
        return upright, 0 if up > down else 2
    return sideways, 1 if right >= left else 3


def _return_of(chart: LearnedMap, state: int, direction: int) -> float:
    onward, payment = (
        chart.chains[N_ACTIONS * state + direction],
        chart.payments[N_ACTIONS * state + direction],
    )
    if onward >= 0:
        return float(payment + chart.values[onward])
    # A trap is never a way out of the costs that lie ahead.
    return float(payment + (min(0.0, chart.values[state]) if onward == TRAPPED else 0.0))


@rarely_called
def _towards_untried(chart: LearnedMap, start: int) -> int:
    """The first move of a shortest way to any move that has not been tried."""
    chart.status[m.STAMP] += 1
    stamp, queue, tail = chart.status[m.STAMP], chart.queue, 1
    # Each entry is a cell, and the move from the start that leads to it.
    queue[0], chart.marks[start] = N_ACTIONS * start, stamp
    for head in range(chart.beliefs.size):
        if head == tail:
            break
        cell = int(queue[head]) >> 2
        for action in range(N_ACTIONS):
            first, there = int(queue[head]) & 3 if head else action, landing(chart, cell, action)
            if not chart.tried[cell] >> action & 1:
                return first
            if chart.marks[there] != stamp and chart.beliefs[there] < m.BLOCKED:
                chart.marks[there], queue[tail] = stamp, N_ACTIONS * there + first
                tail += 1
    return NO_ACTION
