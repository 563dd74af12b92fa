"""Tells the host of what the sandbox is about to refuse, since the program may catch the error and say nothing."""

import os
import sys
from typing import Any

from .channel import Channel
from .frames import FromWorker

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
#: For each audit event, which arguments are a path that it changes and the `dir_fd` of that path.
_CHANGES = {
    "os.chmod": [(0, 2)],
    "os.link": [(1, 3)],
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.symlink": [(1, 2)],
    "os.utime": [(0, 3)],
}
_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname"}
_SENDS = {"socket.connect", "socket.sendto"}
_SPAWNS = {"os.fork", "os.posix_spawn", "os.system", "subprocess.Popen"}
_WATCHED = frozenset({"open", "socket.bind", *_CHANGES, *_LOOKUPS, *_SENDS, *_SPAWNS})
_LOCAL_HOSTS = (None, "", "localhost", "0.0.0.0", "127.0.0.1", "::1")


def report_denials(channel: Channel) -> None:
    # The sandbox has a loopback of its own, on which only the program can listen.
    is_listening = False

    def is_refused(event: str, args: tuple[Any, ...]) -> bool:
        if event == "open":
            return bool(args[2] & _WRITING) and _is_locked(args[0])
        if event in _LOOKUPS:
            return args[0] not in _LOCAL_HOSTS
        if event in _SENDS:
            return not (is_listening and args[1][0] in _LOCAL_HOSTS)
        if event == "os.mkdir" and os.path.exists(args[0]):
            return False
        return any(args[dir_fd] == -1 and _is_locked(args[path]) for path, dir_fd in _CHANGES[event])

    def hear(event: str, args: tuple[Any, ...]) -> None:
        nonlocal is_listening
        if event not in _WATCHED:
            return
        try:
            if event == "socket.bind":
                is_listening = True
            elif event in _SPAWNS:
                channel.send(FromWorker.SPAWNED)
            elif is_refused(event, args):
                channel.send(FromWorker.DENIED)
        except (LookupError, OSError, TypeError, ValueError):
            # The call itself will say what is wrong with its arguments.
            pass

    sys.addaudithook(hear)


def _is_locked(path: int | str | bytes) -> bool:
    if isinstance(path, int):
        return False
    nearest = os.path.abspath(path)
    while not os.path.exists(nearest):
        nearest = os.path.dirname(nearest)
    return not os.access(nearest, os.W_OK)
