"""Parsing Python source from any thread."""

import ast
import gc
import threading

_lock = threading.Lock()


def parse_python(source: str, file_name: str = "<unknown>") -> ast.Module:
    """`ast.parse`, with the garbage collector held off.

    In some releases of Python 3.11 a collection lets another thread parse in the middle of this
    parse, which then fails with a SystemError (python/cpython#106905).
    """
    with _lock:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(source, file_name)
        finally:
            if was_collecting:
                gc.enable()
