import asyncio
from inspect import isawaitable
from os import _exit
from typing import Any

from .calls import Calls
from .channel import Channel
from .failure import describe, encode_error
from .loop import SteppingLoop
from .names import Names
from .printing import Printed, flush_files
from .settings import OUT_OF_MEMORY
from .source import compile_program
from .values import encode_result


class LimitPassed(BaseException):
    """Unwinds the program. The run has failed already, so to catch this does not save it."""


class Run:
    """One program's progress, from its start to the step that reports its end."""

    def __init__(
        self, loop: SteppingLoop, channel: Channel, limits: dict[str, int], file: str, names: list[Names]
    ) -> None:
        self.calls = Calls(loop, limits, file, self._pass_limit)
        self._loop = loop
        self._channel = channel
        self._max_value_bytes = limits["valueChars"]
        self._file = file
        self._names = names
        self._printed = Printed(limits["logChars"])
        self._tasks: set[asyncio.Task[Any]] = set()
        self._failed_tasks: list[asyncio.Task[Any]] = []
        self._has_returned = False
        self._value: bytes | None = None
        self._error: bytes | None = None

    @property
    def has_failed(self) -> bool:
        return self._error is not None

    @property
    def needs_host(self) -> bool:
        return self._has_returned or self.calls.are_pending

    def start(self, program: dict[str, Any], variables: dict[str, Any]) -> None:
        self._loop.create_task(self._main(program["text"], program["isRepl"], variables))

    def follow(self, task: "asyncio.Task[Any]") -> None:
        self._tasks.add(task)
        task.add_done_callback(self._forget)

    def abandon(self) -> None:
        """Keeps what this run left waiting from going on in the next."""
        for task in self._tasks:
            task.cancel()
        self.calls.cancel()

    def fail(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):
            _exit(OUT_OF_MEMORY)
        if isinstance(error, SystemExit) and not error.code:
            self._has_returned = True
        elif not self._error:
            self._error = describe(error, self._file, self._names)

    def report(self, wake_at: float | None) -> bytes:
        """The step's output. `wake_at` is None if only the host can wake the program."""
        if not self._error and not self.calls.are_pending and (self._has_returned or wake_at is None):
            self._fail_if_unhandled()
            if not self._error and not self._has_returned:
                self._error = encode_error("stalled")
        elif not self._error:
            wake = b"" if wake_at is None else b',"wakeAt":%.3f' % wake_at
            return b'{"calls":[%b]%b}' % (self.calls.take(), wake)
        flush_files()
        outcome = b',"error":' + self._error if self._error else b',"value":' + self._value if self._value else b""
        return b'{"calls":[],"end":{"droppedLogs":%d%b}}' % (self._printed.dropped_lines, outcome)

    async def _main(self, text: str, is_repl: bool, variables: dict[str, Any]) -> None:
        try:
            value, is_explicit = await compile_program(text, self._file, variables, is_repl)() or (None, False)
            while isawaitable(value):
                value = await value
            if value is not None or is_explicit:
                self._value = await encode_result(value)
                if len(self._value) > self._max_value_bytes:
                    self._pass_limit("output-limit")
            self._has_returned = True
        except BaseException as error:
            self.fail(error)
        # A process that the program forked has reached the end too.
        if self._channel.is_inherited:
            _exit(int(self.has_failed))

    def _pass_limit(self, kind: str) -> None:
        self._error = self._error or encode_error(kind)
        raise LimitPassed

    def _forget(self, task: "asyncio.Task[Any]") -> None:
        self._tasks.discard(task)
        if _failed_unseen(task):
            self._failed_tasks.append(task)

    def _fail_if_unhandled(self) -> None:
        for future in filter(_failed_unseen, [*self.calls.failed, *self._failed_tasks]):
            if error := future.exception():
                self.fail(error)


def _failed_unseen(future: "asyncio.Future[Any]") -> bool:
    # asyncio sets this with the exception, and clears it once anyone has asked for that.
    return bool(future._log_traceback)
