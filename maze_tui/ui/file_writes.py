"""Saves and exports, which go on in the background whatever the user does meanwhile."""

import time
from collections.abc import Callable

from maze_tui.base.jobs import Job
from maze_tui.ui.driver import Driver


class FileWrites:
    def __init__(self) -> None:
        self.under_way: list[Driver] = []

    def start(self, job: Job[None], label: str, on_done: Callable[[], object]) -> None:
        self.under_way.append(driver := Driver())
        driver.start(job, label, lambda _: on_done())

    def collect(self) -> None:
        """Pass on the result of one that has ended, or raise its error."""
        for driver in self.under_way:
            if driver.ended:
                self.under_way.remove(driver)
                driver.collect()
                return

    def stop(self, driver: Driver) -> None:
        if driver in self.under_way:
            self.under_way.remove(driver)
            driver.cancel()

    def wait(self) -> list[Exception]:
        """Until all have ended. Returns what went wrong."""
        while not all(driver.ended for driver in self.under_way):
            time.sleep(0.01)
        return [driver.error for driver in self.under_way if driver.error]
