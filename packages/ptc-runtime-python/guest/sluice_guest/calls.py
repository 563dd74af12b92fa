import asyncio
import sys
from collections import deque
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from .loop import SteppingLoop
from .values import encode_arguments, encode_text


class CallError(Exception):
    """The base of each binding's error class, such as `ToolCallError`."""

    code: str | int | None = None
    data: Any = None
    #: The status of an HTTP error.
    status: int | None = None

    def __init__(self, message: str = "", tool_name: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.tool_name = self.toolName = tool_name
        #: The program's line that made the call, which may be far from the one that awaits it.
        self.line: int | None = None


class ToolCall(asyncio.Future[Any]):
    """A future, since it is under way already. Also a coroutine, since `create_task` takes nothing else."""

    # A future iterates as it is awaited, which would hide a forgotten `await`.
    __iter__: Any = None

    def send(self, _: object) -> "ToolCall":
        if self.done():
            raise StopIteration(self.result())
        self._asyncio_future_blocking = True
        return self

    def throw(self, error: BaseException) -> NoReturn:
        raise error

    def close(self) -> None:
        self.cancel()


class _Pending(NamedTuple):
    call: ToolCall
    name: str
    error_class: type[CallError]
    line: int | None


class Calls:
    """The calls of one run. They wait here, in the guest's own memory, until the host has room for them."""

    def __init__(
        self, loop: SteppingLoop, limits: dict[str, int], file: str, pass_limit: Callable[[str], None]
    ) -> None:
        self.failed: list[ToolCall] = []
        self._loop = loop
        self._limits = limits
        self._file = file
        self._pass_limit = pass_limit
        self._pending: dict[int, _Pending] = {}
        self._unsent: deque[bytes] = deque()
        self._made = 0

    @property
    def are_pending(self) -> bool:
        return bool(self._pending)

    def start(self, binding: int, name: str, args: object, error_class: type[CallError]) -> Awaitable[Any]:
        if not self._loop.is_here:
            return self._from_elsewhere(lambda: self.start(binding, name, args, error_class))
        if self._made >= self._limits["calls"]:
            self._pass_limit("call-limit")
        pending = _Pending(ToolCall(loop=self._loop), name, error_class, self._current_line())
        try:
            json = encode_arguments(args)
        except (TypeError, ValueError) as error:
            self._reject(pending, f"Invalid arguments for {name}: {error}")
            return pending.call
        if len(json) > self._limits["valueChars"]:
            self._pass_limit("output-limit")
        self._pending[self._made] = pending
        self._unsent.append(b"[%d,%d,%b,%b]" % (self._made, binding, encode_text(name), json))
        self._made += 1
        return pending.call

    def settle(self, call_id: int, is_ok: bool, value: Any, details: dict[str, Any] | None = None) -> None:
        pending = self._pending.pop(call_id)
        if pending.call.done():
            return
        if is_ok:
            pending.call.set_result(value)
        else:
            self._reject(pending, value, details)

    def cancel(self) -> None:
        for pending in self._pending.values():
            pending.call.cancel()

    def take(self) -> bytes:
        """As many unsent calls as the host takes now, joined by commas."""
        taken: list[bytes] = []
        room = self._limits["valueChars"]
        while self._unsent and len(self._pending) - len(self._unsent) < self._limits["unsettledCalls"]:
            room -= len(self._unsent[0]) + 1
            if taken and room < 0:
                break
            taken.append(self._unsent.popleft())
        return b",".join(taken)

    def _from_elsewhere(self, start: Callable[[], Awaitable[Any]]) -> Awaitable[Any]:
        if not self._loop.is_in_this_process:
            raise RuntimeError("A child process cannot call tools. Call them from the program itself.")

        async def call() -> Any:
            return await start()

        async def wait() -> Any:
            return await asyncio.wrap_future(started)

        started = asyncio.run_coroutine_threadsafe(call(), self._loop)
        return wait()

    def _reject(self, pending: _Pending, message: str, details: dict[str, Any] | None = None) -> None:
        error = pending.error_class(message, pending.name)
        vars(error).update(details or {})
        error.line = pending.line
        pending.call.set_exception(error)
        self.failed.append(pending.call)

    def _current_line(self) -> int | None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != self._file:
            frame = frame.f_back
        return frame.f_lineno if frame else None
