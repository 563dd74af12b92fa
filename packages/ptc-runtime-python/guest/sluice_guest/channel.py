from os import _exit, getpid
from threading import RLock

from .frames import HEADER, FromWorker, read_exactly, write_frame


class Channel:
    """The worker's line to the host, by way of the keeper."""

    def __init__(self, steps: int, replies: int) -> None:
        self._steps = steps
        self._replies = replies
        self._owner = getpid()
        self._lock = RLock()

    @property
    def is_inherited(self) -> bool:
        """This is a process that the program forked, which has no say."""
        return getpid() != self._owner

    def send(self, kind: FromWorker, body: bytes = b"") -> None:
        if self.is_inherited:
            return
        with self._lock:
            try:
                write_frame(self._replies, kind, body)
            except OSError:
                _exit(1)

    def receive(self) -> str:
        header = bytearray(HEADER.size)
        try:
            read_exactly(self._steps, memoryview(header))
            body = bytearray(HEADER.unpack(header)[1])
            read_exactly(self._steps, memoryview(body))
        except (EOFError, OSError):
            _exit(1)
        return body.decode()
