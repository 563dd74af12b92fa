"""An exception as a `GuestError`. It tells of the program's own lines, and of no other file."""

import re
from itertools import groupby
from linecache import getline
from traceback import walk_tb

from .calls import CallError
from .names import Names
from .values import encode_text

_MAX_TEXT = 16_000
_MAX_FRAMES = 12
_MAX_LINE = 200
_UNAWAITED = re.compile(r"\b(?:ToolCall|coroutine)'? (?:object|is)|not '?ToolCall|type 'ToolCall'")
_JSON_WORDS = {"true": "True", "false": "False", "null": "None"}


def encode_error(kind: str, name: str = "Error", message: str = "", position: str = "") -> bytes:
    """The `stack` is `LINE`, `LINE:COLUMN` or empty."""
    texts = (text if len(text) <= _MAX_TEXT else f"{text[:_MAX_TEXT]}…" for text in (kind, name, message, position))
    return b'{"kind":%b,"name":%b,"message":%b,"stack":%b}' % tuple(map(encode_text, texts))


def describe(error: BaseException, file: str, names: list[Names]) -> bytes:
    try:
        return _describe(_first_leaf(error), file, names)
    except Exception:
        return encode_error("exception", type(error).__name__, "The program raised an error that cannot be shown.")


def _describe(error: BaseException, file: str, names: list[Names]) -> bytes:
    name = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename == file:
        position = f"{error.lineno}:{error.offset}" if error.offset else str(error.lineno or "")
        return encode_error("exception", name, error.msg, position)

    frames = [(frame.f_code, line) for frame, line in walk_tb(error.__traceback__)]
    own = [(code.co_name, line) for code, line in frames if code.co_filename == file]
    line = (error.line if isinstance(error, CallError) else None) or (own[-1][1] if own else "")
    message = str(error)
    if hint := _hint(error, message, names):
        message = f"{message.removesuffix('.')}. {hint}"
    if cause := error.__cause__:
        message += f"\nCaused by {type(cause).__name__}: {cause}"
    return encode_error("exception", name, message + _traceback(own, file), str(line))


def _first_leaf(error: BaseException) -> BaseException:
    """A `TaskGroup` wraps what failed in a group, whose own message says nothing."""
    while any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__):
        error = getattr(error, "exceptions")[0]  # noqa: B009 (the class is new in Python 3.11)
    return error


def _traceback(frames: list[tuple[str, int]], file: str) -> str:
    """Empty if the line alone says it all."""
    entries = []
    for (function, line), repeats in groupby(frames):
        count = len(list(repeats))
        times = f" ({count} times)" if count > 1 else ""
        entries.append(f"\n  line {line}, in {function}{times}: {getline(file, line).strip()[:_MAX_LINE]}")
    if len(entries) > _MAX_FRAMES:
        entries[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2] = ["\n  …"]
    return f"\nTraceback (most recent call last):{''.join(entries)}" if len(entries) > 1 else ""


def _hint(error: BaseException, message: str, names: list[Names]) -> str | None:
    if isinstance(error, TypeError | AttributeError) and _UNAWAITED.search(message):
        return "Did you forget to await it?"
    if isinstance(error, ModuleNotFoundError):
        return "Nothing can be installed: use the standard library, and the tools."
    word = error.name if isinstance(error, NameError) else None
    if not word:
        return None
    for each in names:
        path = word if word in each.paths else next((name for name in each.listed if name.endswith(f".{word}")), None)
        if path:
            return f"Did you mean {each.spell(path)}?"
    return f"Did you mean {_JSON_WORDS[word]}?" if word in _JSON_WORDS else None
