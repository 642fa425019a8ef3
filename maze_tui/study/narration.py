"""What the agent did and learned, in plain words. Each comes in versions from the longest down."""

from maze_tui.base.arrays import Records
from maze_tui.base.text import amount, counted
from maze_tui.engine.records import Step
from maze_tui.maze.grid import ACTIONS, OFFSETS
from maze_tui.maze.world import ARRIVED

SUMMED_EPISODES = 20
_OUTCOMES = {"wall": "hit a wall", "trap": "fell into a trap", "goal": "reached the goal"}


def sentences_about(step: Step) -> list[str]:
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
    how = " as you told it to" if step.forced else " at random" if step.explored else ""
    clauses = [f"{'tried' if step.event == 'wall' else 'went'} {step.action}{how}"]
    if step.direction != step.action:
        clauses = [f"tried {step.action}", f"slipped {step.direction}"]
    down, right = OFFSETS[ACTIONS.index(step.direction)]
    if step.landed not in (step.state, (step.state[0] + down, step.state[1] + right)):
        clauses.append("was blown off course")
    if step.event in _OUTCOMES:
        clauses.append(_OUTCOMES[step.event])
    if step.truncated:
        clauses.append("ran out of moves")
    said = " and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))
    return f"{said}: {amount(step.reward, True)}." if step.reward else f"{said}."


def _what_it_learned(step: Step) -> tuple[str, str, str]:
    if step.q_after == step.q_before:
        same = "That move's rating stays the same."
        return same, same, "It learned nothing new."
    outcome, rating = ("better", "higher") if step.q_after > step.q_before else ("worse", "lower")
    return (
        f"That went {outcome} than it expected, so it now rates that move {rating}.",
        f"{outcome.capitalize()} than expected, so it rates that move {rating}.",
        f"It now rates that move {rating}.",
    )


def _how_it_spread(step: Step, brief: bool = False) -> str:
    """Only for a goal or a trap, which is when it is worth watching."""
    if step.event not in ("goal", "trap"):
        return ""
    others = [each for each in step.changes[1:] if each.q_after != each.q_before]
    if not others:
        return ""
    share = "credit" if others[0].q_after > others[0].q_before else "blame"
    moves = counted(len(others), "move" if brief else "earlier move")
    return f"The {share} runs back to {moves}."
