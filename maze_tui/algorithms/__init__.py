"""The one list of algorithms. Each is the file of its name, with underscores for dashes."""

TOPICS = {
    "One step at a time": ("q-learning", "sarsa", "expected-sarsa", "softmax-sarsa", "double-q"),
    "Several steps at a time": ("n-step-sarsa", "monte-carlo"),
    "Eligibility traces": ("q-lambda", "sarsa-lambda", "true-online-sarsa"),
    "With a heuristic": ("hasarsa", "hasarsa-map"),
    "Planning with a learned model": ("dyna-q", "dyna-q-plus", "prioritized-sweeping"),
    "Function approximation": ("linear-sarsa",),
    "Policy gradient": ("reinforce", "actor-critic"),
    "Dynamic programming": ("value-iteration", "policy-iteration"),
}
NAMES = tuple(name for names in TOPICS.values() for name in names)
# The learner where none is named, and the one that follows a map, for mazes too large for that.
DEFAULT, MAPPER = "hasarsa", "hasarsa-map"
# The paper's comparison: the learner with no heuristic, and the one with.
BASELINE, CHALLENGER = "sarsa-lambda", "hasarsa"
COMPARED = (BASELINE, CHALLENGER, MAPPER)
SWEEPING_BASELINE = "value-iteration"
# A learner races in the first of these pairs that it is in, or else against the baseline.
RIVALS = (
    (BASELINE, CHALLENGER),
    *(
        ("sarsa", rival)
        for rival in (
            "q-learning",
            "expected-sarsa",
            "softmax-sarsa",
            "n-step-sarsa",
            "monte-carlo",
        )
    ),
    ("reinforce", "actor-critic"),
    *(("q-learning", rival) for rival in ("double-q", "dyna-q")),
    *(("dyna-q", rival) for rival in ("dyna-q-plus", "prioritized-sweeping")),
    (SWEEPING_BASELINE, "policy-iteration"),
)


def counterpart_of(name: str) -> str | None:
    """For one of the paper's two learners, the other."""
    return {BASELINE: CHALLENGER, CHALLENGER: BASELINE}.get(name)
