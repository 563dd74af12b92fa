"""`print` goes straight to the pipe that child processes write to, so logs keep their order and survive a kill."""

import io
import sys
from contextlib import suppress
from gc import get_objects
from os import write
from typing import Any

_BUFFERED = frozenset({io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom})


def flush_files() -> None:
    """Writes out what the program left unclosed. Python does so as it exits, but a worker is killed."""
    for each in get_objects():
        if type(each) in _BUFFERED:
            with suppress(Exception):
                each.flush()


class Printed(io.RawIOBase):
    """One run's standard output and error. Past the limit it only counts, so a flood costs no system calls."""

    def __init__(self, limit: int) -> None:
        # One byte more tells the host that there was more.
        self._room = limit + 1
        self._dropped_breaks = 0
        self._is_mid_line = False
        sys.stdout = sys.stderr = io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True)

    @property
    def name(self) -> str:
        return "<stdout>"

    @property
    def dropped_lines(self) -> int:
        return max(0, self._dropped_breaks - self._is_mid_line)

    def fileno(self) -> int:
        return 1

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open, because a program that wraps it anew lets the first wrapper close it."""

    def write(self, data: Any, /) -> int:
        text = bytes(data)
        kept = text[: self._room]
        self._dropped_breaks += text.count(b"\n", len(kept))
        if kept:
            self._room -= len(kept)
            self._is_mid_line = not kept.endswith(b"\n")
        while kept:
            kept = kept[write(1, kept) :]
        return len(text)
