"""Turns a fresh fork of the keeper into a process that can run programs."""

import fcntl
import os
import resource
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from .channel import Channel
from .denials import report_denials
from .guest import Guest
from .settings import MB, Settings

#: Clear of the descriptors that a program may use by number.
CHANNEL_FD = 100
#: Stacks count as memory, and the default of 8 MB would leave room for few threads.
THREAD_STACK_BYTES = MB


def work(settings: Settings, steps: int, replies: int, printed: int) -> NoReturn:
    channel = Channel(_moved_up(steps), _moved_up(replies))
    _replace(printed, 1, 2)
    _replace(os.open(os.devnull, os.O_RDONLY), 0)
    sys.argv[:] = ["program"]
    sys.setrecursionlimit(settings.recursion)
    threading.stack_size(THREAD_STACK_BYTES)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _limit_memory(settings.memory_mb * MB)
    # The keeper must get a processor, however many the program keeps busy.
    os.nice(1)
    guest = Guest(channel)
    report_denials(channel)
    guest.serve()


def _moved_up(fd: int) -> int:
    moved = fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, CHANNEL_FD)
    os.close(fd)
    return moved


def _replace(source: int, *targets: int) -> None:
    for target in targets:
        os.dup2(source, target)
    os.close(source)


def _limit_memory(room: int) -> None:
    """Refuses a large allocation before it is made. Without /proc there is no such limit."""
    with suppress(FileNotFoundError), open("/proc/self/statm", "rb", buffering=0) as file:
        limit = int(file.read().split()[5]) * resource.getpagesize() + room
        # A lower limit is in force already.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
