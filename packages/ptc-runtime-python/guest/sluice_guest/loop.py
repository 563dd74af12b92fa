"""An asyncio loop that ends a step wherever another loop would sleep."""

import asyncio
import threading
from asyncio import _enter_task, _leave_task, current_task, ensure_future
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import getpid
from selectors import DefaultSelector, SelectorKey
from threading import get_ident
from typing import Any, Protocol

#: How long a step waits for threads and child processes, and how soon the next one looks again.
_LINGER_SECONDS = 0.001
_LOOK_AGAIN_SECONDS = 0.008
#: A loop that is never idle still hears from the host after this many turns.
_MAX_BUSY_TURNS = 256
_THREAD_PREFIX = "to_thread"
_THREADS = 16


class Stepper(Protocol):
    @property
    def has_failed(self) -> bool: ...

    @property
    def needs_host(self) -> bool: ...

    def follow(self, task: "asyncio.Task[Any]") -> None: ...

    def exchange(self, wake_in: float | None) -> None:
        """Ends the step, and returns once the next has begun."""


class _Selector(DefaultSelector):
    def __init__(self, stepper: Stepper, has_threads: Callable[[], bool]) -> None:
        super().__init__()
        self._stepper = stepper
        self._has_threads = has_threads
        self._busy_turns = 0

    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        # Asked before polling: a thread that ends in between has woken the loop by then.
        # The loop always watches one socket of its own.
        is_waiting = timeout != 0 and (len(self.get_map()) > 1 or self._has_threads())
        events = super().select(_LINGER_SECONDS if is_waiting else 0)
        if events or timeout == 0:
            self._busy_turns += 1
            if not (self._stepper.has_failed or (self._busy_turns > _MAX_BUSY_TURNS and self._stepper.needs_host)):
                return events
            timeout = 0
        elif is_waiting:
            timeout = min(timeout or _LOOK_AGAIN_SECONDS, _LOOK_AGAIN_SECONDS)
        self._busy_turns = 0
        self._stepper.exchange(timeout)
        return events


class SteppingLoop(asyncio.SelectorEventLoop):
    """It runs for the worker's whole life, so a program that starts a loop of its own is given this one again."""

    _ready: deque[asyncio.Handle]
    _run_once: Callable[[], None]

    def __init__(self, stepper: Stepper) -> None:
        super().__init__(_Selector(stepper, self._has_threads))
        self._stepper = stepper
        self._pid = getpid()
        self._thread = get_ident()
        self._jobs: set[asyncio.Future[Any]] = set()
        self.set_default_executor(ThreadPoolExecutor(_THREADS, _THREAD_PREFIX))

    @property
    def is_in_this_process(self) -> bool:
        return self._pid == getpid()

    @property
    def is_here(self) -> bool:
        return self._thread == get_ident() and self.is_in_this_process

    def install(self) -> None:
        run, new_event_loop = asyncio.run, asyncio.new_event_loop

        def run_nested(main: Any, **options: Any) -> Any:
            return self.run_until_complete(main) if self.is_here else run(main, **options)

        vars(asyncio).update(run=run_nested, new_event_loop=lambda: self if self.is_here else new_event_loop())
        asyncio.set_event_loop(self)

    def create_task(self, coro: Any, **options: Any) -> "asyncio.Task[Any]":
        task = super().create_task(coro, **options)
        self._stepper.follow(task)
        return task

    # Its exact signature needs TypeVarTuple, which Python 3.10 lacks.
    def run_in_executor(self, *args: Any, **options: Any) -> "asyncio.Future[Any]":  # type: ignore[override]
        job = super().run_in_executor(*args, **options)
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        return job

    def run_until_complete(self, future: Any) -> Any:
        """Turns the loop from inside one of its own tasks, which asyncio itself refuses to do."""
        awaited = ensure_future(future, loop=self)
        outer = current_task(self)
        queued = len(self._ready)
        if outer:
            _leave_task(self, outer)
        try:
            while not awaited.done():
                self._run_once()
        finally:
            if outer:
                _enter_task(self, outer)
            # The outer turn has counted its callbacks already, and will take that many.
            for _ in range(queued):
                self.call_soon(lambda: None)
        return awaited.result()

    def close(self) -> None:
        """Stays open for the rest of the program."""

    def _has_threads(self) -> bool:
        """Whether another thread may yet wake the loop. Those of its own pool stay alive when they have no job."""
        if self._jobs:
            return True
        others = (thread for thread in threading.enumerate() if thread is not threading.main_thread())
        return any(not thread.name.startswith(_THREAD_PREFIX) for thread in others)
