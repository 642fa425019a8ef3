"""Plumbing with no knowledge of mazes or learning."""

import os

# To colour its messages numba has colorama swap sys.stdout and sys.stderr. From the compiler's
# thread, that can put back the app's capture after the app has ended, and all output is then lost.
os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")
