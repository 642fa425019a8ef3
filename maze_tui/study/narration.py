"""What the agent did and learned, in plain words. Each comes in versions from the longest down."""

import math

from maze_tui.base.arrays import Records
from maze_tui.base.text import amount, counted, number
from maze_tui.engine.kinds import ACTING, RECORDED, SWEEPING
from maze_tui.engine.records import Step
from maze_tui.maze.grid import ACTIONS, OFFSETS
from maze_tui.maze.mdp import ARRIVED

SUMMED_EPISODES = 20
_OUTCOMES = {"wall": "hit a wall", "trap": "fell into a trap", "goal": "reached the goal"}


def sentences_about(step: Step) -> list[str]:
    return _NARRATORS[step.kind](step)


def _about_a_recorded_move(step: Step) -> list[str]:
    changed = [each for each in step.changes if each.q_after != each.q_before]
    learned = f"Its loop then changed {counted(len(changed), 'value')} of Q."
    if not changed:
        learned = "No change to its Q was seen."
    elif len(changed) == 1 and step.q_after != step.q_before:
        learned = f"It now rates that move {'higher' if step.q_after > step.q_before else 'lower'}."
    did = _what_it_did(step)
    return [f"The agent {did} {learned}", f"It {did} {learned}", f"It {did}"]


def _about_a_move(step: Step) -> list[str]:
    did, learned = _what_it_did(step), _what_it_learned(step)
    spread, brief_spread = _how_it_spread(step), _how_it_spread(step, brief=True)
    versions = [
        f"The agent {did} {learned[0]} {spread}",
        f"It {did} {learned[1]} {spread}",
        f"It {did} {spread or learned[2]}",
        f"It {did} {brief_spread or learned[2]}",
        f"It {did}",
    ]
    return [each.strip() for each in versions]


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
    how = " as you told it to" if step.forced else ""
    if step.explored:
        how = " at random" if step.settings.uses("epsilon") else " against the odds"
    clauses = [f"{'tried' if step.event == 'wall' else 'went'} {step.action}{how}"]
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
        change = f"{'rose' if step.delta > 0 else 'fell'} by {number(abs(step.delta))}"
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
    if step.q_after == step.q_before and len(lived) == 1 and not step.has_traces:
        move, rating = lived[0], "higher" if lived[0].q_after > lived[0].q_before else "lower"
        late = f"It now rates an earlier move, {move.action} from {move.state}, {rating}."
        return late, late, f"It rates an earlier move {rating}."
    if step.q_after == step.q_before:
        same = "That move's rating stays the same."
        return same, same, same if lived else "It learned nothing from that."
    outcome, rating = ("better", "higher") if step.q_after > step.q_before else ("worse", "lower")
    if (step.delta > 0) != (step.q_after > step.q_before):  # Planning has outweighed the move.
        return (f"It now rates that move {rating}.",) * 3
    return (
        f"That went {outcome} than it expected, so it now rates that move {rating}.",
        f"{outcome.capitalize()} than expected, so it rates that move {rating}.",
        f"It now rates that move {rating}.",
    )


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
