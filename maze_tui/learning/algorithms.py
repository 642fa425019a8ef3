"""The algorithms, as the few ways in which each departs from SARSA(λ)."""

from typing import NamedTuple

# What the next state is taken to be worth.
CHOSEN_ACTION, BEST_ACTION, EXPECTED_ACTION = range(3)


class Algorithm(NamedTuple):
    name: str
    title: str
    about: str
    target: int = CHOSEN_ACTION
    traced: bool = True
    chooses_after_update: bool = False
    cuts_traces: bool = False
    paper_heuristic: bool = False
    map_heuristic: bool = False

    @property
    def ignores(self) -> list[str]:
        """The options that make no difference to it."""
        return ["lambda", "trace"] * (not self.traced) + ["beta", "theta"] * (
            not self.paper_heuristic
        )


ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm(
            "q-learning",
            "Q-learning",
            "Learns from the best next move, whatever it then does.",
            target=BEST_ACTION,
            traced=False,
            chooses_after_update=True,
        ),
        Algorithm(
            "sarsa", "SARSA", "Learns from the move that it really makes next.", traced=False
        ),
        Algorithm(
            "expected-sarsa",
            "Expected SARSA",
            "Learns from the average of its next moves.",
            target=EXPECTED_ACTION,
            traced=False,
        ),
        Algorithm(
            "q-lambda",
            "Q(λ)",
            "Q-learning with a trace, cut when it explores.",
            target=BEST_ACTION,
            cuts_traces=True,
        ),
        Algorithm("sarsa-lambda", "SARSA(λ)", "Passes each lesson back along its recent moves."),
        Algorithm(
            "hasarsa",
            "HASARSA(λ)",
            "SARSA(λ) drawn towards the goal, as in the paper.",
            paper_heuristic=True,
        ),
        Algorithm(
            "hasarsa-map",
            "HASARSA-map",
            "SARSA(λ) guided by a map that it draws as it goes.",
            map_heuristic=True,
        ),
    )
}
