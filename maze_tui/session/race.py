"""Two learners in one session: restarting them fairly, and calling the race."""

from collections.abc import Mapping

from maze_tui.engine.algorithm import loaded
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run
from maze_tui.session.session import Session, command
from maze_tui.study.entrants import check_rivals


def race_speed(run: Run) -> int:
    """Any but a small maze needs tens of thousands of steps before there is a winner."""
    cells = run.maze.cells.size
    return 10_000 if cells > 150 else 1000 if cells > 25 else 200


class Race:
    def __init__(self, session: Session) -> None:
        self.session, self.worker = session, session.worker
        # The step at which the race was called.
        self._called = 0
        session.charted_episodes, session.while_playing = self._charted_episodes, self._call

    @command
    def restart(self, side: int, options: Mapping[str, object]) -> None:
        """A new seed is for both, so that the race stays fair."""
        changes = [options if each == side else {"seed": options.get("seed")} for each in (0, 1)]
        self._start(changes)

    @command
    def run_until(self, episodes: int) -> None:
        """Back to there, if either has gone further. With 0, the race has no end."""
        self.session.stop_after(episodes or None)
        if episodes and any(run.episodes >= episodes for run in self.session.runs):
            self.session.seek(Moment("episode", episodes + 1))
        else:
            self.session.play()

    @command
    def reload(self) -> None:
        self._start([{"algorithm": loaded(run.settings.method.path)} for run in self.session.runs])

    def _start(self, changes: list[Mapping[str, object]]) -> None:
        self.session.announce("preparing")
        pairs = zip(self.session.runs, changes, strict=True)
        check_rivals([run.settings.changed(change) for run, change in pairs])
        self.session.runs = [
            Run(run.origin.maze, run.settings.changed(change), run.heuristic)
            for run, change in zip(self.session.runs, changes, strict=True)
        ]
        self._called = 0
        self.session.say(None)
        self.session.play()

    def _break_evens(self) -> list[int]:
        runs = self.session.runs
        return [(run.break_even_episode or 0) if run.position.lowest < 0 else 0 for run in runs]

    def _charted_episodes(self) -> int:
        """Slower episodes mean fewer of them. The chart covers those that both have played."""
        runs, latest = self.session.runs, max(self._break_evens())
        charted = max(min(run.episodes for run in runs) + 1, latest * 5 // 4)
        if self._called and self._called == runs[0].steps:  # Frame the finish.
            return min(charted, 2 * latest + 20)
        return charted

    def _call(self) -> None:
        """Pause once, when both have been above 0 for long enough to count."""
        session, (left, right) = self.session, self._break_evens()
        if self._called or session.last_episode or not (left and right):
            return
        if min(run.episodes for run in session.runs) > 1.3 * max(left, right) + 20:
            session.pause()
            self._called = session.runs[0].steps
            titles = [run.settings.method.title for run in session.runs]
            if titles[0] == titles[1]:
                titles = ["The left learner", "The right learner"]
            times = max(left, right) / min(left, right)
            verdict = f"{titles[right < left]} broke even {times:.1f} times sooner"
            verdict = "A tie" if left == right else verdict
            session.say(f"{verdict} with this seed. Space goes on.", "bold warn", 0)
