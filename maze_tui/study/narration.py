"""What the agent did and learned, in plain words. Each comes in versions from the longest down."""

import math

from maze_tui.base.arrays import Records
from maze_tui.base.text import amount, counted, number
from maze_tui.engine.kinds import ACTING, RECORDED, SWEEPING
from maze_tui.engine.records import Decision, Step
from maze_tui.maze.grid import ACTIONS, OFFSETS
from maze_tui.maze.mdp import ARRIVED

SUMMED_EPISODES = 20
_PLAIN = "The agent", "It"
_OUTCOMES = {"wall": "hit a wall", "trap": "fell into a trap", "goal": "reached the goal"}


def sentences_about(step: Step) -> list[str]:
    return _NARRATORS[step.kind](step)


def _about_a_recorded_move(step: Step) -> list[str]:
    changed = [each for each in step.changes if each.q_after != each.q_before]
    learned = f"Its loop then changed {counted(len(changed), 'value')} of Q."
    if not changed:
        learned = "No change to its Q was seen."
    elif len(changed) == 1 and step.q_after != step.q_before:
        learned = f"That move's Q {_rose_or_fell(step.q_after - step.q_before)}."
    did = _what_it_did(step)
    return [f"The agent {did} {learned}", f"It {did} {learned}", f"It {did}"]


def _about_a_move(step: Step) -> list[str]:
    chose, did, learned = _how_it_chose(step), _what_it_did(step), _what_it_learned(step)
    spread, brief_spread = _how_it_spread(step), _how_it_spread(step, brief=True)
    versions = [
        f"{chose[0]} {did} {learned[0]} {spread}",
        f"{chose[0]} {did} {learned[1]} {spread}",
        f"{chose[1]} {did} {learned[2]} {brief_spread}",
        f"{chose[1]} {did} {learned[2]}",
        f"{chose[1]} {did} {learned[2]}".replace("That move's Q", "Q"),
        f"{chose[1]} {did}",
    ]
    return [each.strip() for each in versions]


def preferred_by_q(choice: Decision) -> str:
    """The first of the moves that have the largest Q."""
    return ACTIONS[choice.q.index(max(choice.q))]


def _how_it_chose(step: Step) -> tuple[str, str]:
    """In longer words and in shorter. Each leads into what it did."""
    choice = step.choice
    if step.forced:
        return "As you told it to, the agent", "As told, it"
    if choice is None or step.is_exit:
        return _PLAIN
    if choice.epsilon is None:
        is_unlikely = step.action not in choice.best
        return ("Against the odds, the agent", "Against the odds, it") if is_unlikely else _PLAIN
    if choice.explored:
        return "Exploring at random, the agent", "Exploring, it"
    if choice.by_map:
        return "Following its map, the agent", "Following its map, it"
    if choice.overruled:
        by_q = preferred_by_q(choice)
        return f"Q alone would go {by_q}, but with H it", f"Q said {by_q}, but with H it"
    if len(choice.best) > 1:
        return "Breaking a tie, the agent", "Breaking a tie, it"
    return "Taking its best move, the agent", "It"


def sentences_about_lately(recent: Records, episode_steps: int) -> list[str]:
    """For when the steps come too fast to read."""
    latest = recent[-SUMMED_EPISODES:]
    if not len(latest):
        return [f"The agent has searched for {counted(episode_steps, 'move')} with no end yet."]
    arrived = latest[latest["event"] == ARRIVED]
    episodes = "episode" if len(latest) == 1 else f"{len(latest)} episodes"
    if not len(arrived):
        lost = f"has not reached the goal in its last {episodes}."
        return [f"The agent {lost} It is still learning what to avoid.", f"It {lost}"]
    share = "each" if len(arrived) == len(latest) else str(len(arrived))
    found = f"reached the goal in {f'{share} of ' if len(latest) > 1 else ''}its last {episodes}"
    moves = counted(round(float(arrived["steps"].mean())), "move")
    return [f"The agent {found}, in {moves} on average.", f"It {found}."]


def _what_it_did(step: Step) -> str:
    clauses = [f"{'tried' if step.event == 'wall' else 'went'} {step.action}"]
    if step.slipped:
        clauses = [f"tried {step.action}", f"slipped {step.direction}"]
    down, right = OFFSETS[ACTIONS.index(step.direction)]
    if step.landed not in (step.state, (step.state[0] + down, step.state[1] + right)):
        clauses.append("was blown off course")
    if step.is_exit:
        clauses = [f"took the exit from the {step.event}"]
    elif step.event in _OUTCOMES:
        clauses.append(_OUTCOMES[step.event])
    if step.truncated:
        clauses.append("ran out of moves")
    said = " and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))
    return f"{said}: {amount(float(f'{step.reward:.4g}'), True)}." if step.reward else f"{said}."


def _about_a_backup(step: Step) -> list[str]:
    cell = step.state
    if any(phase.writes_to("pi") for phase in step.phases):
        did = f"It improved the policy at {cell}, which now takes only the best moves there."
    elif step.delta:
        change = f"{_rose_or_fell(step.delta)} by {number(abs(step.delta))}"
        did = f"It looked one move ahead from {cell}, whose value {change}."
    else:
        did = f"It looked one move ahead from {cell}, and nothing changed."
    return [f"{did} No agent moves: it knows the maze, and takes each cell in turn.", did]


def sentences_about_sweeps(recent: Records, stage: str) -> list[str]:
    if not len(recent):
        return ["It knows the maze, and is working out each cell's value from its neighbours'."]
    sweep, change = int(recent["episode"][-1]), number(float(recent["reward"][-1]))
    did = f"Sweep {sweep:,} changed no value by more than {change}."
    return [f"{did} It is now in {stage}.", did] if stage else [did]


def _what_it_learned(step: Step) -> tuple[str, str, str]:
    lived = [each for each in step.changes if each.q_after != each.q_before and not each.planned]
    if math.isnan(step.q_before) and step.delta_phase:  # It has no Q.
        return (_what_its_policy_learned(step),) * 3
    if not (step.delta_phase or lived):
        waiting = "It waits to see what follows before it rates that move."
        return waiting, waiting, "It waits to see what follows."
    gain, by_h = step.q_after - step.q_before, _what_h_learned(step)
    if not gain and len(lived) == 1 and not step.has_traces:
        move = lived[0]
        went = _rose_or_fell(move.q_after - move.q_before)
        late = f"The Q of an earlier move, {move.action} from {move.state}, {went}."
        return late, late, f"An earlier move's Q {went}."
    went = f"{_rose_or_fell(gain)}{by_h}."
    if not gain or (step.delta > 0) != (gain > 0):  # Planning may outweigh the move.
        return (f"That move's Q {went}",) * 3
    outcome = "better" if gain > 0 else "worse"
    return (
        f"That was {outcome} than it expected, so that move's Q {went}",
        f"{outcome.capitalize()} than expected, so Q {went}",
        f"That move's Q {went}" if not by_h else f"Q {went}",
    )


def _what_h_learned(step: Step) -> str:
    """Only if it takes Q + H, by which the agent chooses, another way than Q."""
    taken = step.changes[0]
    gain = taken.q_after - taken.q_before
    total = gain + taken.h_after - taken.h_before
    if (step.choice and step.choice.by_map) or _rose_or_fell(total) == _rose_or_fell(gain):
        return ""
    return f", but Q+H {_rose_or_fell(total)}"


def _rose_or_fell(change: float) -> str:
    return "rose" if change > 0 else "fell" if change < 0 else "stayed the same"


def _what_its_policy_learned(step: Step) -> str:
    if len(step.updates) > 1:
        return f"It looks back over {counted(len(step.updates), 'move')}, and learns from each."
    if chance := step.change_in("policy"):
        return f"It is now {'more' if chance[1] > chance[0] else 'less'} likely to make that move."
    if value := step.change_in("state_value"):
        return f"It now rates the cell that it left {'higher' if value[1] > value[0] else 'lower'}."
    return f"Its error δ was {number(step.delta, True)}."


def _how_it_spread(step: Step, brief: bool = False) -> str:
    """By planning, or after a goal or a trap, which is when it is worth watching."""
    if planned := sum(each.planned for each in step.changes):
        doing = "Planning" if brief else "Practising remembered moves then"
        return f"{doing} changed {counted(planned, 'value')}."
    if "action_values" in step.settings.method.hooks:
        cells = {each.state for each in step.changes if each.q_after != each.q_before}
        return f"Shared weights changed Q in {counted(len(cells), 'cell')}." if cells else ""
    if step.event not in ("goal", "trap"):
        return ""
    others = [each for each in step.changes[1:] if each.q_after != each.q_before]
    if not others:
        return ""
    share = "credit" if others[0].q_after > others[0].q_before else "blame"
    moves = counted(len(others), "move" if brief else "earlier move")
    return f"The {share} runs back to {moves}."


_NARRATORS = {ACTING: _about_a_move, SWEEPING: _about_a_backup, RECORDED: _about_a_recorded_move}
