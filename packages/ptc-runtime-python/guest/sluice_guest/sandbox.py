"""The keeper's hold on the sandbox.

On Linux it is process 1 of a namespace: no process in there can signal it, and it can signal them all.
Anywhere else it has no such hold, and its engine serves one worker only.
"""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

IS_INIT = os.getpid() == 1

_PR_SET_DUMPABLE = 4
_EVERY_PROCESS = -1
_KERNEL_STATE = ("/proc/self/limits", "/proc/sysvipc/msg", "/proc/sysvipc/sem", "/proc/sysvipc/shm")

if IS_INIT:
    import ctypes

    _prctl: Callable[..., int] = ctypes.CDLL(None).prctl


def shield() -> None:
    """Keeps programs, which run as the same user, from tracing or interrupting this process."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _set_dumpable(False)


def unshield() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _set_dumpable(True)


def _set_dumpable(is_dumpable: bool) -> None:
    if IS_INIT and _prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(is_dumpable)):
        raise OSError("the kernel refused PR_SET_DUMPABLE")


def signal_all(number: int) -> None:
    if IS_INIT:
        with suppress(ProcessLookupError):
            os.kill(_EVERY_PROCESS, number)


def end_all() -> bool:
    """Returns whether every other process is certainly gone."""
    if IS_INIT:
        signal_all(signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.wait()
    return IS_INIT


def reap(worker: int) -> int | None:
    """Collects the processes that have ended. Gives the worker's exit code if it is one of them."""
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == worker:
            return os.waitstatus_to_exitcode(status)
        if not pid:
            return None


def leave() -> NoReturn:
    """Ends the engine. A namespace ends with its first process; elsewhere the keeper leads a process group."""
    if not IS_INIT and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def traces() -> list[object]:
    """Whatever a program can change, outside the workspace, that outlasts its processes."""
    if not IS_INIT:
        return []
    found: list[object] = [os.getpriority(os.PRIO_PROCESS, 0), os.sched_getaffinity(0), os.sched_getscheduler(0)]
    for folder in (os.environ.get("TMPDIR", "/tmp"), "/dev/shm"):
        with suppress(OSError):
            found += [os.stat(folder).st_mode, os.statvfs(folder).f_ffree, os.listdir(folder)]
    for path in _KERNEL_STATE:
        with suppress(OSError), open(path, "rb", buffering=0) as file:
            found.append(file.read())
    return found
