"""The one exception that users are meant to see."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from importlib.util import find_spec


class InputError(ValueError):
    """Something the user can put right. The message says what and how."""

    # Lines that a command prints below the message.
    details: Sequence[str] = ()

    def __reduce__(self) -> tuple[object, ...]:
        # Subclasses take other arguments than the message, which would break a process pool.
        return type(self).__new__, (type(self), *self.args), vars(self)


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a misspelt name, with the nearest one or the whole list."""
    names = list(known)
    close = get_close_matches(name, names, n=1)
    advice = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."
    return InputError(f"unknown {kind} {name[:40]!r}. {advice}")


def explain(error: Exception) -> str:
    """One plain line for the user."""
    if not isinstance(error, InputError | OSError):
        return f"That failed through a fault in maze-tui ({type(error).__name__}: {error})."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    details = "; ".join(line.strip() for line in getattr(error, "details", ()))
    return f"{error} {details}".strip()


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"this needs {module}, the '{extra}' extra. Run: pip install {module}")
