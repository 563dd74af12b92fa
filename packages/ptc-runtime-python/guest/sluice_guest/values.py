"""JSON text for what crosses to the host, and back. The C codec goes first, and Python takes what that cannot."""

import dataclasses
import re
import sys
from collections.abc import Awaitable, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from inspect import isawaitable
from io import IOBase
from json import JSONDecoder, JSONEncoder, scanner
from json.encoder import encode_basestring
from math import isfinite
from numbers import Number
from os import PathLike, fsdecode
from types import SimpleNamespace
from typing import Any
from uuid import UUID

MAX_DEPTH = 10_000

_MAX_SAFE_INTEGER = 2**53 - 1
#: It may be in a string, which only costs the slower way.
_LONG_INTEGER = re.compile(r"[\[:,-]\d{16}")
_decode = JSONDecoder().decode


def decode(text: str) -> Any:
    try:
        return _decode(text)
    except RecursionError:
        decoder: Any = JSONDecoder()
        decoder.scan_once = vars(scanner)["py_make_scanner"](decoder)
    with _more_frames(2 * MAX_DEPTH), suppress(RecursionError):
        return decoder.decode(text)
    raise ValueError(f"A tool's result is nested more than {MAX_DEPTH:,} deep.")


def encode_text(text: str) -> bytes:
    return _to_bytes(encode_basestring(text))


def encode_arguments(args: object) -> bytes:
    return _Arguments().encode(args)


async def encode_result(result: object) -> bytes:
    """Awaits whatever in the result can be awaited."""
    encoder = _Result()
    while True:
        try:
            json = encoder.encode(result)
        except (TypeError, ValueError) as error:
            raise TypeError(f"The result cannot be turned into JSON: {error}") from None
        if not await encoder.await_found():
            return json


class _Arguments:
    """A tool must not get something other than what was meant, so whatever JSON would lose is refused."""

    def __init__(self) -> None:
        #: By id, with the original, so that the id is not reused. An iterator can be read only once.
        self._converted: dict[int, tuple[object, object]] = {}

    def encode(self, value: object) -> bytes:
        encoder = JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=self._convert)
        with suppress(TypeError, ValueError, RecursionError):
            text = encoder.encode([value])
            if not _LONG_INTEGER.search(text):
                return _to_bytes(text[1:-1])
        parts: list[str] = []
        with _more_frames(MAX_DEPTH):
            self._write(value, "the value", parts, set())
        return _to_bytes("".join(parts))

    def _write(self, value: object, place: str, parts: list[str], ancestors: set[int]) -> None:
        if not (value is None or isinstance(value, str | int | float | list | tuple | dict)):
            value = self._convert(value, place)
            return self._write(value, place, parts, ancestors)
        if not isinstance(value, list | tuple | dict):
            return parts.append(self._scalar(value, place))
        if id(value) in ancestors:
            raise ValueError(f"{place} contains itself (a circular reference).")
        if len(ancestors) >= MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH:,} deep. Flatten it.")
        ancestors.add(id(value))
        parts.append("{" if isinstance(value, dict) else "[")
        for index, item in enumerate(value):
            key = encode_basestring(self._key(item)) if isinstance(value, dict) else None
            parts.append(("," if index else "") + (f"{key}:" if key else ""))
            self._write(value[item] if key else item, key or place, parts, ancestors)
        parts.append("}" if isinstance(value, dict) else "]")
        return ancestors.remove(id(value))

    def _scalar(self, value: str | float | None, place: str) -> str:
        if isinstance(value, float) and not isfinite(value):
            value = self._lossy(place, f"{value}, which JSON cannot hold", None)
        elif isinstance(value, int) and abs(value) > _MAX_SAFE_INTEGER:
            value = str(int(value))
        return encode_basestring(value) if isinstance(value, str) else _encode_plain(value)

    def _key(self, key: object) -> str:
        if isinstance(key, str):
            return key
        if isinstance(key, int) and not isinstance(key, bool):
            return str(int(key))
        json = self.encode(key).decode()
        return str(_decode(json)) if json.startswith('"') else json

    def _convert(self, value: object, place: str = "the value") -> object:
        if id(value) not in self._converted:
            self._converted[id(value)] = (value, self._to_data(value, place))
        return self._converted[id(value)][1]

    def _to_data(self, value: Any, place: str) -> object:
        if isawaitable(value):
            return self._awaitable(value, place)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, date | time):
            return value.isoformat()
        if isinstance(value, Decimal | Number | UUID | timedelta):
            return str(value)
        if isinstance(value, PathLike):
            return fsdecode(value)
        if isinstance(value, SimpleNamespace):
            return vars(value)
        if isinstance(value, BaseException):
            return {"name": type(value).__name__, "message": str(value)}
        if isinstance(value, bytes | bytearray):
            return self._lossy(place, "bytes. Decode them, or use base64", value.decode(errors="backslashreplace"))
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, set | frozenset):
            return _in_order(value)
        if isinstance(value, Iterable) and not isinstance(value, IOBase):
            return list(value)
        return self._lossy(place, f"a {type(value).__name__}, which JSON cannot hold", _outline(value))

    def _awaitable(self, value: Awaitable[object], place: str) -> object:
        raise TypeError(f"{place} is not a value yet. Did you forget to await it?")

    def _lossy(self, place: str, problem: str, stand_in: Any) -> Any:
        raise TypeError(f"{place} is {problem}.")


class _Result(_Arguments):
    """A model only reads a result, so something close is better than a failed run."""

    def __init__(self) -> None:
        super().__init__()
        self._found: list[Awaitable[object]] = []

    async def await_found(self) -> bool:
        found, self._found = self._found, []
        for awaitable in found:
            self._converted[id(awaitable)] = (awaitable, await awaitable)
        return bool(found)

    def _awaitable(self, value: Awaitable[object], place: str) -> object:
        self._found.append(value)
        return None

    def _lossy(self, place: str, problem: str, stand_in: Any) -> Any:
        return stand_in


_encode_plain = JSONEncoder().encode


def _in_order(items: Set[Any]) -> list[object]:
    try:
        return sorted(items)
    except TypeError:
        return list(items)


def _outline(value: object) -> object:
    """An instance's public attributes. A function, a class or a module is only named."""
    if callable(value) or isinstance(value, type(sys)):
        return f"<{type(value).__name__} {getattr(value, '__name__', '')}>"
    attributes = {key: item for key, item in getattr(value, "__dict__", {}).items() if not key.startswith("_")}
    return attributes or repr(value)


def _to_bytes(json: str) -> bytes:
    # The escape for a lone surrogate is also JSON's.
    return json.encode(errors="backslashreplace")


@contextmanager
def _more_frames(count: int) -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + count)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
