"""Stopping Python code that has computed for too long."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class OutOfTime(BaseException):
    """Not an Exception, so that no handler inside the work stops it."""


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Do the work, or raise `OutOfTime` after so many seconds of processor time."""
    deadline = time.process_time() + seconds
    caller, done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        # Unlike a signal, this works in any thread and on any system, and takes no alarm away.
        while not done.wait(0.1):
            if time.process_time() > deadline:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(caller, ctypes.py_object(OutOfTime))
                done.wait(1)  # and again, in case a bare `except` has swallowed it

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        try:
            watcher.start()
            return work()
        finally:
            done.set()
            watcher.join()
    finally:
        done.set()  # the limit may have struck in the first `finally`
