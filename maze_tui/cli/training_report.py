"""What `train` prints. Each part goes out as soon as it is known, so that Ctrl+C loses none."""

import sys
from collections.abc import Mapping

from maze_tui.base.text import amount, counted
from maze_tui.cli.output import print_facts, print_json
from maze_tui.engine.estimates import NO_POLICY
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.history.run import Run
from maze_tui.maze.mdp import shortest_path
from maze_tui.study.advice import Advice
from maze_tui.study.describe import why_it_follows_a_map
from maze_tui.study.performance import Performance, figure

NAME_WIDTH = len("Greedy policy")


class TrainingReport:
    """JSON is one object, so it is printed on closing, with whatever is known by then."""

    def __init__(self, run: Run, hit: str | None, as_json: bool) -> None:
        self.run, self._hit, self._as_json = run, hit, as_json
        self.advice: Advice | None = None
        self._judged: dict[str, object] = dict.fromkeys(
            ("greedy_path", "greedy_success", *Performance._fields)
        )
        self._print(_training_facts(run, hit))

    def add_performance(self, performance: Performance) -> None:
        maze, (path, success) = self.run.maze, greedy_outcome(self.run.learner)
        self._judged = {"greedy_path": path, "greedy_success": success, **performance._asdict()}
        route = "with no exploring, and ties broken at random"
        if path and not maze.rules.slip:
            route = f"reaches the goal in {counted(path, 'move')}"
            if shortest := shortest_path(maze):
                fact = "the nearest goal takes" if len(maze.goals) > 1 else "the shortest path has"
                route += f" ({fact} {shortest:,})"
        facts, name = performance.facts(self.run.settings.max_steps), "Greedy policy"
        if self.run.settings.fixed_policy:
            name, route = "Fixed policy", "followed throughout"
        self._print({name: route} | {f"  {k.lower()}": v for k, v in facts.items()})

    def add_no_policy(self) -> None:
        self._print({"Policy": f"not judged, since {NO_POLICY}"})

    def close(self) -> None:
        run, stuck = self.run, self.advice and self.advice.line()
        self._print({"Advice": stuck})
        if not self._as_json:
            return
        changes = [] if run.settings.kind.has_agent else run.learner.recent["reward"].tolist()
        print_json(
            {
                "maze": run.maze.name,
                "algorithm": run.settings.algorithm,
                "settings": run.settings.resolved(),
                "options": run.settings.flags() if run.settings.is_default_learner else None,
                "episodes": run.episodes,
                "steps": run.steps,
                "total_reward": run.total_reward,
                "break_even_episode": run.break_even_episode,
                "goals_reached": run.position.goals,
                "largest_change": changes[-1] if changes else None,
                "final_return": run.final_return,
                **self._judged,
                "shortest_path": shortest_path(run.maze),
                "breakpoint": self._hit,
                "stuck": stuck,
                "advice": self.advice and self.advice._asdict(),
                "notes": run.maze.notes,
            }
        )

    def _print(self, facts: Mapping[str, object]) -> None:
        known = {name.ljust(NAME_WIDTH): fact for name, fact in facts.items() if fact}
        if known and not self._as_json:
            print_facts(known)
            sys.stdout.flush()


def _training_facts(run: Run, hit: str | None) -> dict[str, object]:
    maze, settings = run.maze, run.settings
    limit = f", max steps {settings.max_steps:,}" if settings.uses("max_steps") else ""
    facts: dict[str, object] = {
        "Maze": f"{maze.name}, {maze.rows}×{maze.cols}",
        "Assumed": maze.assumptions,
        "Learner": ", ".join(filter(None, [settings.method.title, str(settings)])) + limit,
        "Default": why_it_follows_a_map(settings),
        "Options": settings.is_default_learner and " ".join(settings.flags()),
        "Trained": run.progress,
        "Stopped on": hit,
    }
    if not settings.kind.has_agent:
        state = "have settled" if run.has_settled else "have not yet settled"
        return facts | {"Trained": f"{run.progress}; the values {state}"}
    even, final = run.break_even_episode if maze.can_break_even else None, run.final_return
    return facts | {
        "Total reward": amount(run.total_reward, signed=True),
        "Break-even": f"episode {even:,}" if even else maze.can_break_even and "not yet",
        "Final return": final is not None
        and f"{figure(final)} an episode over the last {len(run.learner.recent)}",
    }
