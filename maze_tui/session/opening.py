"""The slow opening, which gives a step to each idea that the learner has."""

from maze_tui.engine.learner import Learner

MAZE, VALUES, CHOICE, UPDATE, TRACE, HEURISTIC = TOPICS = (
    "maze",
    "values",
    "choice",
    "update",
    "trace",
    "heuristic",
)


def topics_for(learner: Learner) -> list[str]:
    """The first is shown before any step. Only a learner that moves by its own code has any."""
    kind = learner.settings.kind
    if not (kind.has_agent and kind.is_live):
        return []
    lacking = {VALUES: not learner.has_q, CHOICE: not learner.has_policy}
    lacking |= {TRACE: not learner.has_traces, HEURISTIC: not learner.has_h}
    return [topic for topic in TOPICS if not lacking.get(topic)]
