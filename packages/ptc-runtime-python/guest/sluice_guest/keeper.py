"""The engine's first process. It never runs a program, so each worker that it forks starts clean."""

import gc
import os
import signal
import time
from contextlib import suppress
from select import select
from typing import NoReturn

from . import sandbox
from .frames import HEADER, FromHost, FromKeeper, read_exactly, write_frame
from .settings import MB, OUT_OF_MEMORY, Settings
from .usage import Watch
from .worker import work

FROM_HOST, TO_HOST = 0, 3
WATCH_SECONDS = 0.01
#: As much as a pipe holds, so one read empties it.
CHUNK_BYTES = 2**16


class Worker:
    """A forked worker's pipes. They are new for each, so none can leave bytes or settings for the next."""

    def __init__(self, settings: Settings) -> None:
        steps, self.steps = os.pipe()
        self.replies, replies = os.pipe()
        self.printed, printed = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                self.close()
                os.close(TO_HOST)
                sandbox.unshield()
                work(settings, steps, replies, printed)
            except MemoryError:
                os._exit(OUT_OF_MEMORY)
            finally:
                os._exit(1)
        for fd in (steps, replies, printed):
            os.close(fd)
        os.set_blocking(self.steps, False)
        os.set_blocking(self.printed, False)
        self.sources = [self.replies, self.printed]

    def close(self) -> None:
        for fd in (self.steps, self.replies, self.printed):
            os.close(fd)


class Keeper:
    """Relays bytes without reading them, through two buffers that it wipes: a later fork must not inherit them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._inbound = memoryview(bytearray(CHUNK_BYTES))
        self._outbound = memoryview(bytearray(CHUNK_BYTES))
        #: The part of a step that the worker has not taken yet, and the size of what the host has still to send.
        self._undelivered = self._inbound[:0]
        self._unread = 0
        self._print_room = 0
        #: Only while a run is under way.
        self._watch: Watch | None = None
        self._next_look = 0.0

    def serve(self) -> NoReturn:
        sandbox.shield()
        pristine = sandbox.traces()
        # A collection in a worker would touch, and so copy, every page that holds an object.
        gc.freeze()
        try:
            while True:
                worker = Worker(self._settings)
                write_frame(TO_HOST, FromKeeper.READY)
                self._relay_until_reset(worker)
                worker.close()
                # To undo a trace is to delete files, beside a workspace. A new sandbox is safer.
                if not sandbox.end_all() or sandbox.traces() != pristine:
                    break
                self._inbound[:] = self._outbound[:] = bytes(CHUNK_BYTES)
        except (EOFError, ConnectionError):
            pass
        sandbox.leave()

    def _relay_until_reset(self, worker: Worker) -> None:
        while True:
            sources = worker.sources if self._undelivered else [*worker.sources, FROM_HOST]
            sinks = [worker.steps] if self._undelivered else []
            readable, _, _ = select(sources, sinks, [], WATCH_SECONDS if self._watch else None)
            # First, because what was printed before a reply must reach the host before it.
            if worker.printed in readable or worker.replies in readable:
                self._forward_printed(worker)
            if worker.replies in readable:
                self._forward_reply(worker)
            if FROM_HOST in readable and self._hear_host() is FromHost.RESET:
                return
            if self._undelivered:
                self._deliver(worker)
            if self._watch and time.monotonic() >= self._next_look:
                self._look(worker, self._watch)

    def _hear_host(self) -> FromHost:
        start = 0
        if not self._unread:
            start = HEADER.size
            read_exactly(FROM_HOST, self._inbound[:start])
            kind, self._unread = HEADER.unpack_from(self._inbound)
            if kind != FromHost.STEP:
                self._watch = None
                if kind == FromHost.PAUSE:
                    sandbox.signal_all(signal.SIGSTOP)
                    write_frame(TO_HOST, FromKeeper.PAUSED)
                return FromHost(kind)
            if not self._watch:
                self._begin_run()
        size = os.readv(FROM_HOST, [self._inbound[start : start + self._unread]])
        if not size:
            raise EOFError
        self._unread -= size
        self._undelivered = self._inbound[: start + size]
        return FromHost.STEP

    def _begin_run(self) -> None:
        self._watch = Watch(self._settings)
        self._next_look = time.monotonic() + WATCH_SECONDS
        # Enough for the host to see that logs passed their limit, and to count some of what it leaves out.
        self._print_room = self._settings.output_bytes + MB
        sandbox.signal_all(signal.SIGCONT)

    def _deliver(self, worker: Worker) -> None:
        try:
            self._undelivered = self._undelivered[os.write(worker.steps, self._undelivered) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._undelivered = self._inbound[:0]

    def _forward_printed(self, worker: Worker) -> None:
        with suppress(BlockingIOError):
            chunk = self._read(worker, worker.printed)
            if chunk and self._print_room > 0:
                self._print_room -= len(chunk)
                write_frame(TO_HOST, FromKeeper.PRINTED, chunk)

    def _forward_reply(self, worker: Worker) -> None:
        if chunk := self._read(worker, worker.replies):
            write_frame(TO_HOST, FromKeeper.REPLY, chunk)
        elif not self._watch:
            self._stop("its worker ended between runs")

    def _read(self, worker: Worker, fd: int) -> memoryview:
        size = os.readv(fd, [self._outbound])
        if not size and fd in worker.sources:
            worker.sources.remove(fd)
        return self._outbound[:size]

    def _look(self, worker: Worker, watch: Watch) -> None:
        self._next_look = time.monotonic() + WATCH_SECONDS
        code = sandbox.reap(worker.pid)
        reason = watch.passed_limit() if code is None else _describe_exit(code)
        if reason:
            sandbox.signal_all(signal.SIGKILL)
            self._forward_printed(worker)
            self._stop(reason)

    def _stop(self, reason: str) -> NoReturn:
        write_frame(TO_HOST, FromKeeper.STOPPED, reason.encode())
        sandbox.leave()


def _describe_exit(code: int) -> str:
    if code == OUT_OF_MEMORY:
        return "memory-limit"
    return f"its process ended with {f'signal {-code} ({signal.strsignal(-code)})' if code < 0 else f'code {code}'}"
