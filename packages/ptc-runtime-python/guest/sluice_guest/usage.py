"""Limits on a run as a whole. The kernel's own are for one process each, and do not count processes for root."""

import os
import re
from typing import NamedTuple

from .sandbox import IS_INIT
from .settings import MB, Settings

#: The interpreter itself, which is not the program's to pay for.
OVERHEAD_MB = 32

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_TICK_MS = 1000 / os.sysconf("SC_CLK_TCK")
_OWN_MEMORY = re.compile(rb"^Pss_(?:Anon|Shmem): +(\d+) kB", re.MULTILINE)


class _Process(NamedTuple):
    pid: str
    threads: int
    #: With that of the children that it has collected.
    cpu_ms: float
    resident_bytes: int


class Watch:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cpu_before: float | None = None

    def passed_limit(self) -> str | None:
        """The name of a limit that the run has passed, as src/engine.ts knows it."""
        if not IS_INIT:
            return None
        everyone = [process for pid in os.listdir("/proc") if pid.isdigit() and (process := _inspect(pid))]
        program = [process for process in everyone if process.pid != "1"]
        if sum(process.threads for process in program) > self._settings.processes:
            return "process-limit"

        cpu_ms = sum(process.cpu_ms for process in everyone)
        if self._cpu_before is None:
            self._cpu_before = cpu_ms
        if cpu_ms - self._cpu_before > self._settings.cpu_ms:
            return "cpu-limit"

        room = (self._settings.memory_mb + OVERHEAD_MB) * MB
        # The resident size is quick to read, but counts mapped files, and shared pages once for each process.
        if sum(process.resident_bytes for process in program) > room and sum(map(_own_bytes, program)) > room:
            return "memory-limit"
        return None


def _inspect(pid: str) -> _Process | None:
    # See proc_pid_stat(5). The fields start after the name, which may hold anything.
    fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
    if not fields:
        return None
    # The keeper's own time is not the program's to pay for, but that of the orphans that it collected is.
    ticks = fields[13:15] if pid == "1" else fields[11:15]
    return _Process(pid, int(fields[17]), sum(map(int, ticks)) * _TICK_MS, int(fields[21]) * _PAGE_BYTES)


def _own_bytes(process: _Process) -> int:
    sizes = _OWN_MEMORY.findall(_read(f"/proc/{process.pid}/smaps_rollup"))
    return sum(map(int, sizes)) * 1024 if sizes else process.resident_bytes


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
