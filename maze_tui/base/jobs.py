"""Long work as generators, so that a caller can show progress or stop."""

import time
from collections.abc import Callable, Generator

# Yields the share done so far and returns the result.
type Job[T] = Generator[float, None, T]


def finish[T](job: Job[T], on_progress: Callable[[float], object] | None = None) -> T:
    """Run a job to its end."""
    try:
        while True:
            share = next(job)
            if on_progress:
                on_progress(share)
    except StopIteration as done:
        result: T = done.value
        return result
    finally:
        job.close()


def part_of[T](job: Job[T], index: int, count: int) -> Job[T]:
    """A job that is one of so many equal parts of another."""
    try:
        yield index / count
        while True:
            yield (index + next(job)) / count
    except StopIteration as done:
        result: T = done.value
        return result
    finally:
        job.close()


def within[T](job: Job[T], seconds: float) -> Job[T | None]:
    """The same job, given up once it has had so much of this thread's processor time."""
    deadline = time.thread_time() + seconds
    try:
        while time.thread_time() < deadline:
            yield next(job)
    except StopIteration as done:
        result: T = done.value
        return result
    finally:
        job.close()
    return None


def as_job[T](work: Callable[[], T]) -> Job[T]:
    """Work that cannot be sliced."""
    yield 0.0
    return work()
