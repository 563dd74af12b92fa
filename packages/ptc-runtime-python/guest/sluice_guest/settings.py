from typing import NamedTuple

MB = 2**20
#: A worker's exit code. To send a frame would take memory.
OUT_OF_MEMORY = 251


class Settings(NamedTuple):
    """The limits of every run on this engine."""

    cpu_ms: int
    memory_mb: int
    output_bytes: int
    processes: int
    recursion: int
