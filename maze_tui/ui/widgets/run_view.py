"""The maze of a run, with the flash of a bump and the reward running back along the trace."""

import time
from collections.abc import Sequence

from maze_tui.engine.records import Step
from maze_tui.session.frame import Frame, RunFrame
from maze_tui.session.observer import FASTEST_FOLLOWED
from maze_tui.session.session import Session
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.views import markers
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window

# Faster than this, one step's motion would be cut off by the next.
FASTEST_WITH_MOTION = 50


class RunView(MazeView):
    def __init__(self, id: str = "maze", prefers_overview: bool = False) -> None:
        super().__init__(id, prefers_overview)
        self.room = Window(1, 1)
        # The latest step that was seen, and the latest with any motion, with when that began.
        self._seen: Step | None = None
        self._moving: Step | None = None
        self._began = 0.0

    @property
    def is_in_motion(self) -> bool:
        return self._moving is not None

    def is_ready_for(self, run: RunFrame) -> bool:
        """False for a frame that was made before the panel changed its size or zoom."""
        return self.room.over(run.maze, None)[:3] == run.scene.window[:3]

    def in_motion(self, run: RunFrame, frame: Frame) -> Scene:
        step, seen, now = run.step, self._seen, time.perf_counter()
        if step is not seen:
            went_on = step and step.step > (seen.step if seen else 0) and (seen or step.step == 1)
            if not (went_on and frame.status.is_at_most(FASTEST_WITH_MOTION)) or run.inside:
                self._moving = None
            elif step and markers.motion_seconds(step):
                self._moving, self._began = step, now
            self._seen = step
        if self._moving and now > self._began + markers.motion_seconds(self._moving):
            self._moving = None
        if not self._moving:
            return run.scene
        return run.scene.marked(*markers.motion(self._moving, now - self._began))


def fit_views(session: Session, views: Sequence[RunView], frame: Frame) -> None:
    """Have the session show as much of each maze as its panel has room for."""
    four_values, hurried = frame.view.four_values, not frame.status.is_at_most(FASTEST_FOLLOWED)
    rooms = [
        view.room_for(run.maze, four_values, hurried)
        for view, run in zip(views, frame.runs, strict=True)
    ]
    if rooms != [view.room for view in views]:
        for view, room in zip(views, rooms, strict=True):
            view.room = room
        session.look_through(rooms)
