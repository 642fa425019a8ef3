"""The catalogue of mistakes: those that `check` names, and those that a Detective level hides."""

from collections.abc import Mapping
from typing import NamedTuple


class Case(NamedTuple):
    """How a Detective level has a mistake."""

    # The accusation, which has to fit a narrow panel, and what to take away from it.
    charge: str
    moral: str
    # The faulty learner is this algorithm's own file, with each old text replaced by the new.
    algorithm: str
    edits: Mapping[str, str]


class Mistake(NamedTuple):
    name: str
    fix: str
    # The trait of the update rules in which `check` looks for it. See `UpdateRule.traits`.
    made_in: str = ""
    # Ways of making it that `check` knows besides the one that its key stands for.
    other_ways: tuple[str, ...] = ()
    case: Case | None = None


_NEXT, _UPDATE = "my.gamma * my.Q[S2, A2]", "my.Q[S, A] += my.alpha * delta"
_AT_THE_END = "        A2 = NO_ACTION\n        delta = R - my.Q[S, A]"
_SPREAD = "add_along_traces(my.Q, my.e, my.alpha * delta)"
_FADE = "fade_traces(my.e, my.gamma * my.lam)"
_KNOWS_THE_START = """def knowledge(maze: Maze, options: Options) -> Memory:
    return {"start": maze.state(maze.starts[0]) if maze.starts else int(maze.standable.argmax())}


def act("""

# A more particular mistake comes before one that could also explain it.
MISTAKES = {
    "traces-not-cleared": Mistake(
        "traces not cleared between episodes",
        "Set every trace to 0 when an episode begins.",
        "traces",
        ("traces-outlive-truncation", "traces-not-cleared q-old-kept"),
        Case(
            "traces outlive their episode",
            "The moves of one episode then share the credit and the blame for the next.",
            "sarsa-lambda",
            {"def start_episode(my: Agent) -> None:\n    clear_traces(my.e)\n\n\n": ""},
        ),
    ),
    "only-current-pair": Mistake(
        "only the current pair updated despite traces",
        "Update every pair: write `Q += alpha * delta * e`, where e is the whole table of traces.",
        "traces",
        ("only-current-pair-by-e",),
        Case(
            "only the last move is updated",
            "The traces are kept and never used, so it is plain SARSA with more work.",
            "sarsa-lambda",
            {_SPREAD: _UPDATE},
        ),
    ),
    "fade-without-gamma": Mistake(
        "the trace decayed by λ without γ",
        "Decay the traces with both: write `e *= gamma * lam`.",
        "traces",
        case=Case(
            "traces fade by λ alone",
            "Old moves then get more of each update than the discount gives them.",
            "sarsa-lambda",
            {"my.gamma * my.lam": "my.lam"},
        ),
    ),
    "fade-before-update": Mistake(
        "the traces decayed before the update",
        "Raise the trace of the current pair, then update Q, and only then decay the traces.",
        "traces",
        case=Case(
            "traces fade before the update",
            "Even the move just made then gets only γ × λ of its update.",
            "sarsa-lambda",
            {f"{_SPREAD}\n    {_FADE}": f"{_FADE}\n    {_SPREAD}"},
        ),
    ),
    "timeout-as-end": Mistake(
        "truncation treated as termination",
        "Drop the next state's value only if `terminated` is true. When an episode is merely cut "
        "short, the next state is still worth something.",
        "bootstrapping",
        ("any-cut-as-end",),
        Case(
            "a timeout counts as the end",
            "A timeout is no part of the maze. The next cell is worth as much as it ever was.",
            "sarsa",
            {
                "if terminated:": "if terminated or truncated:",
                "A2 = NO_ACTION": "A2 = NO_ACTION if terminated else act(my, S2)",
            },
        ),
    ),
    "tail-dropped": Mistake(
        "the last steps of an episode are never updated",
        "When the episode ends, update every step that is still waiting, the oldest first.",
        "n steps",
    ),
    "last-update-skipped": Mistake(
        "the last step of an episode is never learned from",
        "Update Q before you leave the loop. The last step is the one that pays the goal's reward.",
        "one step",
        ("last-update-skipped cut-update-skipped",),
        Case(
            "the last move is never learned",
            "It leaves the loop before the update, and so never learns what a goal or a trap pays.",
            "sarsa",
            {_AT_THE_END: "        return NO_ACTION, 0.0"},
        ),
    ),
    "past-the-end": Mistake(
        "bootstrapping from a terminal state",
        "When `terminated` is true, the target is the reward alone. Update Q before you reset.",
        "bootstrapping",
        ("past-the-reset",),
        Case(
            "at the end, next is not 0",
            "It resets before it learns, so the new start's Q leaks into the last move's target.",
            "sarsa",
            {
                "Agent, epsilon_greedy": "Agent, Maze, Memory, Options, epsilon_greedy, max_q",
                "def act(": _KNOWS_THE_START,
                "delta = R - ": "delta = R + my.gamma * max_q(my.Q, my.start) - ",
            },
        ),
    ),
    "max-as-target": Mistake(
        "max used in SARSA",
        "SARSA's target uses `Q[s2, a2]` for the action a2 that it takes next. With the largest "
        "value in its place, it is Q-learning.",
        "chosen action",
        case=Case(
            "next is the best Q, not the pick",
            "That is Q-learning. The two differ only on steps at which the agent explores.",
            "sarsa",
            {
                "Agent, epsilon_greedy": "Agent, epsilon_greedy, max_q",
                "my.Q[S2, A2]": "max_q(my.Q, S2)",
            },
        ),
    ),
    "max-as-expectation": Mistake(
        "max used in Expected SARSA",
        "The target uses the mean of `Q[s2]`, with each action weighted by its chance.",
        "expected action",
    ),
    "chances-do-not-sum": Mistake(
        "the chances in the target do not sum to 1",
        "Each of the k actions has the chance ε / k, and the best ones share a further 1 - ε. That "
        "comes to `epsilon * Q[s2].mean() + (1 - epsilon) * Q[s2].max()`.",
        "expected action",
        ("each-tie-gets-all", "best-gets-no-share"),
    ),
    "chosen-as-target": Mistake(
        "the next action's value used in place of the largest",
        "Q-learning's target uses `max(Q[s2])`, whichever action it takes next.",
        "best action",
    ),
    "old-action": Mistake(
        "the old action used in the target",
        "The target uses `Q[s2, a2]` for the next action a2, and not `Q[s2, a]`.",
        "chosen action",
        case=Case(
            "next uses the old move again",
            "Q[S2, A] for Q[S2, A2] goes unseen on every straight stretch, and shows at each turn.",
            "sarsa",
            {"my.Q[S2, A2]": "my.Q[S2, A]"},
        ),
    ),
    "mean-as-target": Mistake(
        "the plain mean of the next values used in the target",
        "A plain mean rates a state as if the agent always acted at random from there. Use the "
        "next value that your algorithm calls for.",
        "bootstrapping",
        case=Case(
            "next is the mean of the four Qs",
            "A plain mean rates a cell as if the agent always moved at random from there.",
            "sarsa",
            {
                f"delta = R + {_NEXT}": (
                    "mean = (my.Q[S2, 0] + my.Q[S2, 1] + my.Q[S2, 2] + my.Q[S2, 3]) / 4\n"
                    "        delta = R + my.gamma * mean"
                )
            },
        ),
    ),
    "one-table-picks-and-values": Mistake(
        "one table both picks and values the next action",
        "Pick the best next action in the table that you update, and take its value from the "
        "other one.",
        "two tables",
        ("other-table-picks-and-values",),
    ),
    "cut-missing": Mistake(
        "the Watkins cut missing",
        "Set every trace to 0 when the next action is not a greedy one.",
        "cuts",
    ),
    "cut-on-last-pair": Mistake(
        "the Watkins cut made on the wrong action",
        "Cut the traces when `Q[s2, a2] < max(Q[s2])` for the next action a2, and not when the "
        "action that was just taken is not the best.",
        "cuts",
        ("cut-on-last-action",),
    ),
    "action-redrawn": Mistake(
        "a′ drawn again after the update",
        "Take the very action that the target used: carry a2 over to the next step.",
        "chosen action",
    ),
    "stuck-at-start": Mistake(
        "the state is never advanced",
        "After each update, make the next state the present one: write `s = s2`.",
        "one step",
    ),
    "no-discount": Mistake(
        "γ left out of the target",
        "Multiply the next state's value by gamma.",
        "any",
        case=Case(
            "γ is left out of the target",
            "Without γ a far reward is worth as much as a near one, so nothing makes it hurry.",
            "sarsa",
            {_NEXT: "my.Q[S2, A2]"},
        ),
    ),
    "no-step-size": Mistake(
        "α left out of the update",
        "Move Q only part of the way to the target: write `Q[s, a] += alpha * delta`.",
        "any",
        case=Case(
            "α is left out of the update",
            "Without α, Q jumps all the way to each target, and one unlucky step wipes out the "
            "rest.",
            "sarsa",
            {"my.alpha * delta": "delta"},
        ),
    ),
    "old-q-dropped": Mistake(
        "the old value is not added back",
        "Add the correction to the old value: write `+=` in place of `=`.",
        "no traces",
        case=Case(
            "the old Q is not added back",
            "With = in place of +=, Q holds only the last correction, and so never settles.",
            "sarsa",
            {"+=": "="},
        ),
    ),
    "bootstrap-discounted-once": Mistake(
        "the last value discounted by γ and not by γ to the n",
        "The value that follows n rewards is n steps away, so multiply it by `gamma ** n`.",
        "n steps",
    ),
    "last-visit": Mistake(
        "the last visit used in place of the first",
        "Going backwards through the episode, the visit that you meet first is the last one. "
        "Update a pair only if it does not occur earlier in the episode.",
        "whole episodes",
    ),
    "first-visit-of-state": Mistake(
        "first visits counted by state and not by pair",
        "Update the first visit of each pair of a state and an action.",
        "whole episodes",
    ),
    "integer-table": Mistake(
        "the table holds integers",
        "NumPy drops the fraction of every value that you store in it. Make it of floats, as "
        "`np.zeros(shape)` and `np.full(shape, 0.0)` do.",
        case=Case(
            "Q loses its fractions",
            "A NumPy table of integers drops every fraction, so small corrections are never made.",
            "sarsa",
            {_UPDATE: "my.Q[S, A] = int(my.Q[S, A] + my.alpha * delta)"},
        ),
    ),
    "steps-on": Mistake(
        "stepping on after truncation",
        "End the episode when `terminated or truncated` is true. Otherwise an agent that is stuck "
        "never gets a new start.",
    ),
    "steps-past-the-end": Mistake(
        "stepping on after termination",
        "Begin each episode with `env.reset()`, and end it when `terminated or truncated` is true.",
    ),
    "one-step-episodes": Mistake(
        "every episode is left after one step",
        "Reset once for each episode, and go on stepping until `terminated or truncated` is true.",
    ),
    "q-not-returned": Mistake(
        "it does not return what it learned",
        "End it with `return Q`, where Q is the table that the loop updates.",
    ),
    "epsilon-reversed": Mistake(
        "ε used as the chance to exploit",
        "Explore when `random() < epsilon`, and otherwise take a best action.",
    ),
    "never-explores": Mistake(
        "it never explores", "With chance epsilon, take any one of the actions at random."
    ),
    "action-left-out": Mistake(
        "one action is never explored",
        "Draw from all the actions. `rng.integers(4)` and `np.random.randint(0, 4)` leave out the "
        "upper bound, and so give 0 to 3.",
    ),
    "stale-row": Mistake(
        "the next action is chosen from the row of the state just left",
        "Choose each action from the values of the state in which it is taken: `Q[s2]` for a2.",
    ),
}
