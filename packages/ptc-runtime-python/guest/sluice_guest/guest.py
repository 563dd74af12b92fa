"""The worker's side of the step protocol. See protocol.ts in @sluice/ptc-runtime."""

import asyncio
import builtins
import json
import sys
from os import _exit
from time import monotonic
from types import ModuleType
from typing import Any, NoReturn

from .calls import CallError
from .channel import Channel
from .frames import FromWorker
from .loop import SteppingLoop
from .names import Names, Namespace
from .run import Run
from .values import decode


class Guest:
    """Holds the variables of its programs. It gets a second program only as a `repl`."""

    _run: Run

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._loop = SteppingLoop(self)
        self._module = ModuleType("__main__")
        self._error_classes: dict[str, type[CallError]] = {}
        self._runs = 0
        self._is_stepping = False
        #: The host's clock in milliseconds, less this process's.
        self._clock_offset = 0.0

    @property
    def has_failed(self) -> bool:
        return self._is_stepping and self._run.has_failed

    @property
    def needs_host(self) -> bool:
        return not self._is_stepping or self._run.needs_host

    def serve(self) -> NoReturn:
        # So that pickle and dataclasses find what a program defines.
        sys.modules["__main__"] = self._module
        vars(self._module).update(__builtins__=builtins, asyncio=asyncio, json=json)
        self._loop.install()
        self._loop.set_exception_handler(self._hear_loop)
        while True:
            try:
                # The loop itself may be what failed.
                if self.has_failed:
                    self.exchange(None)
                self._loop.run_forever()
            except BaseException as error:
                self._run.fail(error)

    def follow(self, task: "asyncio.Task[Any]") -> None:
        self._run.follow(task)

    def exchange(self, wake_in: float | None) -> None:
        if self._channel.is_inherited:
            _exit(0)
        if self._is_stepping:
            wake_at = None if wake_in is None else self._clock_offset + (monotonic() + wake_in) * 1000
            output = self._run.report(wake_at)
            self._is_stepping = False
            self._channel.send(FromWorker.OUTPUT, output)
        text = self._channel.receive()
        self._is_stepping = True
        step = decode(text)
        self._clock_offset = step["now"] - monotonic() * 1000
        if step["start"]:
            self._begin(step["start"])
        for settlement in step["settled"]:
            self._run.calls.settle(*settlement)

    def _begin(self, start: dict[str, Any]) -> None:
        if self._runs:
            self._run.abandon()
        self._runs += 1
        names = [
            Names(each["global"], each["names"], each["unlisted"], each.get("unavailable", {}))
            for each in start["bindings"]
        ]
        self._run = Run(self._loop, self._channel, start["limits"], f"<program {self._runs}>", names)
        for index, binding in enumerate(start["bindings"]):
            self._install(index, names[index], binding["errorClass"])
        self._run.start(decode(start["code"]), vars(self._module))

    def _install(self, index: int, names: Names, error_name: str) -> None:
        if error_name not in self._error_classes:
            self._error_classes[error_name] = type(error_name, (CallError,), {"__module__": "__main__"})
        error_class = self._error_classes[error_name]
        # The run is looked up at each call, because the functions of a `repl` outlive the run that made them.
        namespace: Any = Namespace(names, lambda name, args: self._run.calls.start(index, name, args, error_class))
        vars(self._module).update({names.root: namespace, error_name: error_class})
        # Models write `import tools` too.
        sys.modules[names.root] = namespace

    def _hear_loop(self, _: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        # The run itself keeps track of futures that failed unseen.
        if "handle" in context and "exception" in context:
            self._run.fail(context["exception"])
