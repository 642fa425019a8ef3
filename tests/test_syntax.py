"""Parsing Python while other threads do."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from maze_tui.base.syntax import parse_python


def test_threads_can_parse_at_once_while_garbage_is_collected():
    def let_another_thread_run(_phase, _info):
        time.sleep(0.001)

    def statements_parsed(depth):
        return statements_parsed(depth - 1) if depth else len(parse_python("a = [b]\n" * 999).body)

    gc.callbacks.append(let_another_thread_run)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(statements_parsed, range(12))) == [999] * 12
    finally:
        gc.callbacks.remove(let_another_thread_run)
    assert gc.isenabled()
