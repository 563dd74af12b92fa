"""A frame is one byte of type, four of length, and its body. The numbers are those of src/frames.ts."""

from enum import IntEnum
from os import readv, writev
from struct import Struct

HEADER = Struct("<BI")


class FromHost(IntEnum):
    STEP = 1
    PAUSE = 2
    RESET = 3


class FromKeeper(IntEnum):
    READY = 1
    PAUSED = 2
    REPLY = 3
    PRINTED = 4
    STOPPED = 5


class FromWorker(IntEnum):
    OUTPUT = 1
    DENIED = 2
    SPAWNED = 3


def write_frame(fd: int, kind: int, body: bytes | memoryview = b"") -> None:
    header, rest = HEADER.pack(kind, len(body)), memoryview(body)
    # A signal can cut a write short.
    while header or rest:
        written = writev(fd, [header, rest])
        header, rest = header[written:], rest[max(0, written - len(header)) :]


def read_exactly(fd: int, into: memoryview) -> None:
    while into:
        size = readv(fd, [into])
        if not size:
            raise EOFError
        into = into[size:]
