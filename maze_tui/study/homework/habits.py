"""Habits, which are not mistakes, and when each would hurt."""

from maze_tui.base.text import amount
from maze_tui.study.homework.report import Finding


def on_ties(side: str) -> Finding:
    cause = ", as they do with `np.argmax`" if side == "first" else ""
    return Finding(
        f"ties go to the {side} action",
        f"Ties between equally good actions go to the {side} one{cause}. That hurts where most "
        "rewards are 0: Q stays tied for a long time, and the agent keeps walking one way. To "
        "avoid it, choose among the best actions at random.",
    )


def on_epsilon(seen: str) -> Finding:
    return Finding(
        "ε changes",
        f"ε changes, or is not the one given: {seen}. A schedule is usual. It hurts if ε is small "
        "before the goal has been found, or if it stays large when the agent should be earning.",
    )


ALPHA_FALLS = Finding(
    "α changes",
    "The step size α falls as it learns. That lets Q settle. It hurts if α is small before the "
    "values have spread from the goal, or if the maze changes later.",
)
EXTRA_CUTS = Finding(
    "traces are cut on ties",
    "The traces are sometimes cut although the next action is a best one, as in a tie. That is "
    "safe. It slows learning early on, when most actions are tied.",
)
EPSILON_IS_GREED = Finding(
    "ε is the chance to exploit",
    "Your ε is the chance to take a best action. That works, but most books use ε for the chance "
    "to explore, so their values of ε are not yours.",
)
IGNORES_TRUNCATED = Finding(
    "truncated is ignored",
    "It steps on when `truncated` is true. It was never seen to pass the environment's own limit, "
    "but that hurts in an environment with a shorter one.",
)
UNSEEN_START = Finding(
    "starting values not seen",
    "Q has no entry for a pair until that is first updated, and a missing one does not count as "
    "0. So the steps that read a missing entry could not be checked.",
)


def on_own_constant(symbol: str, value: float) -> Finding:
    return Finding(
        f"{symbol} is not the one given",
        f"Its {symbol} is always {value:.3g}, whatever it is given. That hurts as soon as someone "
        "wants to compare settings.",
    )


def on_starting_values(low: float, high: float) -> Finding:
    low, high = (float(f"{each:.3g}") for each in (low, high))
    values = amount(low) if low == high else f"values from {amount(low)} to {amount(high)}"
    return Finding(
        "other starting values",
        f"The starting values of Q are not 0, but {values}. High ones make the agent try every "
        "action, and low ones keep it to its first choices. They hurt if a terminal state's value "
        "is ever read, or in a large maze, where they take long to wear off.",
    )
