"""The one list of algorithms. Each is the file of its name, with underscores for dashes."""

NAMES = (
    "q-learning",
    "sarsa",
    "expected-sarsa",
    "q-lambda",
    "sarsa-lambda",
    "hasarsa",
    "hasarsa-map",
)
DEFAULT = "hasarsa-map"
# The paper's comparison: the learner with no heuristic, and the one with.
BASELINE, CHALLENGER = "sarsa-lambda", "hasarsa"
COMPARED = (BASELINE, CHALLENGER, DEFAULT)
# A learner races in the first of these pairs that it is in, or else against the baseline.
RIVALS = ((BASELINE, CHALLENGER), ("sarsa", "q-learning"), ("sarsa", "expected-sarsa"))
