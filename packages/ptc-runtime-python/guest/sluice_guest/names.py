"""The `tools` object."""

import json
import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from functools import cached_property
from keyword import iskeyword
from typing import Any

_LISTED_NAMES = 12


class Names:
    """The names of one binding. They are indexed on first use, so a run that calls nothing pays nothing for them."""

    def __init__(self, root: str, listed: list[str], unlisted: list[str], unavailable: dict[str, str]) -> None:
        self.root = root
        self.listed = listed
        self._unlisted = unlisted
        self._unavailable = unavailable

    @cached_property
    def tools(self) -> set[str]:
        return {*self.listed, *self._unlisted}

    @cached_property
    def paths(self) -> set[str]:
        """Each tool, and each dotted prefix of one."""
        return self.tools | {name[: dot.start()] for name in self.tools for dot in re.finditer(r"\.", name)}

    @cached_property
    def _by_spelling(self) -> dict[str, str | None]:
        """`API_post_page` for `API-post-page` and `import_` for `import`, unless two names share that spelling."""
        found: dict[str, str | None] = {}
        for path in self.paths:
            prefix, dot, key = path.rpartition(".")
            spelling = prefix + dot + (f"{key}_" if iskeyword(key) else re.sub(r"\W", "_", key))
            found[spelling] = None if spelling in found else path
        return found

    def find(self, path: str) -> str | None:
        return path if path in self.paths else self._by_spelling.get(path)

    def under(self, prefix: str) -> list[str]:
        return [name[len(prefix) :] for name in self.listed if name.startswith(prefix)]

    def spell(self, path: str) -> str:
        keys = path.split(".")
        steps = (f".{key}" if key.isidentifier() and not iskeyword(key) else f"[{json.dumps(key)}]" for key in keys)
        return self.root + "".join(steps)

    def explain_miss(self, path: str) -> str:
        first = path.partition(".")[0]
        for name, reason in self._unavailable.items():
            if _fold(name) == _fold(first):
                return f"{self.spell(path)} cannot be called now. {reason}"
        problem = f"{self.spell(path)} is not a tool."
        if nearest := self._nearest(path):
            return f"{problem} Did you mean {self.spell(nearest)}?"
        prefix = path[: path.rfind(".") + 1] if first in self.paths else ""
        siblings = [prefix + name for name in self.under(prefix)]
        if not siblings:
            return f"{problem} There are no tools here."
        more = f", and more in list({self.root})" if len(siblings) > _LISTED_NAMES else ""
        return f"{problem} These are: {', '.join(siblings[:_LISTED_NAMES])}{more}."

    def _nearest(self, path: str) -> str | None:
        # Imported here, so that only a wrong name pays for it.
        from difflib import get_close_matches

        first, _, member = path.partition(".")
        parts = {name: name.partition(".") for name in self.listed}
        by_namespace = {_fold(head): name for name, (head, _, tail) in parts.items() if _fold(tail) == _fold(member)}
        if member and by_namespace:
            return by_namespace[get_close_matches(_fold(first), by_namespace, 1, 0)[0]]

        # A whole name beats one whose namespace was forgotten, and both beat a namespace.
        by_key = {_fold(name.partition(".")[0]): name.partition(".")[0] for name in self.listed}
        by_key |= {_fold(name.rpartition(".")[2]): name for name in reversed(self.listed)}
        by_key |= {_fold(name): name for name in self.listed}
        return next((by_key[key] for key in get_close_matches(_fold(path), by_key, 1, 0.7)), None)


def _fold(name: str) -> str:
    """Letter case and separators are the commonest slips, so they do not count."""
    return re.sub(r"[-_. ]", "", name[:80].lower())


class _Miss:
    """The message for a wrong name. It is worked out only if it is read, which `hasattr` does not do."""

    def __init__(self, names: Names, path: str) -> None:
        self._names = names
        self._path = path
        program = sys._getframe()
        while program.f_back and program.f_code.co_filename == __file__:
            program = program.f_back
        self._code, self._offset = program.f_code, program.f_lasti

    def __repr__(self) -> str:
        return self._names.explain_miss(self._path + self._next_attribute())

    def _next_attribute(self) -> str:
        """After a wrong namespace, the program often names a real tool."""
        from dis import get_instructions

        steps = (each for each in get_instructions(self._code) if each.offset > self._offset)
        step = next((each for each in steps if each.opname != "EXTENDED_ARG"), None)
        is_member = step and step.opname in ("LOAD_ATTR", "LOAD_METHOD") and "." not in self._path
        return f".{step.argval}" if step and is_member else ""


class Namespace:
    """A tool, the names under it, or both. Its own attributes are mangled, to stay clear of the tools' names."""

    def __init__(self, names: Names, call: Callable[[str, object], Awaitable[Any]], path: str | None = None) -> None:
        self.__names = names
        self.__call = call
        self.__path = path
        self.__prefix = "" if path is None else f"{path}."

    def __call__(self, /, *args: Any, **fields: Any) -> Awaitable[Any]:
        if self.__path is None or self.__path not in self.__names.tools:
            members = ", ".join(self.__names.under(self.__prefix)[:_LISTED_NAMES])
            raise TypeError(f"{self!r} is not a tool. Call one of its members: {members}.")
        given = {} if not args or args[0] is None else args[0]
        if len(args) > 1 or (fields and not isinstance(given, dict)):
            raise TypeError(f"{self!r} takes one dict, or keyword arguments.")
        return self.__call(self.__path, {**given, **fields} if fields else given)

    def __getattr__(self, key: str) -> "Namespace":
        # `copy` and `pickle` ask an instance that has no attributes yet.
        if key.startswith("_Namespace__"):
            raise AttributeError(key)
        return self.__member(key, AttributeError)

    def __getitem__(self, key: str) -> "Namespace":
        return self.__member(str(key), KeyError)

    def __contains__(self, key: object) -> bool:
        return f"{self.__prefix}{key}" in self.__names.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.__names.under(self.__prefix))

    def __len__(self) -> int:
        return len(self.__names.under(self.__prefix))

    def __bool__(self) -> bool:
        return True

    def __dir__(self) -> set[str]:
        return {name.partition(".")[0] for name in self}

    def __repr__(self) -> str:
        return self.__names.root if self.__path is None else self.__names.spell(self.__path)

    def __member(self, key: str, error_class: type[Exception]) -> "Namespace":
        path = self.__names.find(self.__prefix + key)
        if path is None:
            raise error_class(_Miss(self.__names, self.__prefix + key))
        return Namespace(self.__names, self.__call, path)
