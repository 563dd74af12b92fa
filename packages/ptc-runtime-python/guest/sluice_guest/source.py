"""Makes a program the body of an async function. Only its tree is changed, so every line keeps its number."""

import __future__

import ast
import linecache
import re
import warnings
from collections.abc import Awaitable, Callable
from inspect import CO_ASYNC_GENERATOR
from types import CodeType, FunctionType
from typing import Any

#: The result, and whether a `return` gave it. A trailing expression that is None gives no result.
Ending = tuple[object, bool] | None

_FENCED = re.compile(r"(\s*)(`{3,}|~{3,})[^\n`]*(\n.*?)\2[`~]*\s*", re.DOTALL)
_UNBOUND_NONLOCAL = re.compile(r"no binding for nonlocal '(.*)' found")
_ENTRY_NAMES = ("main", "run")
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef | ast.Import | ast.ImportFrom


def compile_program(text: str, file: str, variables: dict[str, Any], is_repl: bool) -> Callable[[], Awaitable[Ending]]:
    text = text.removeprefix("\ufeff")
    linecache.cache[file] = (len(text), None, re.split(r"(?<=\n)", text), file)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = _parse(text, file)
        top_level = _TopLevel()
        top_level.generic_visit(module)
        # In a repl, a function is there for later runs.
        if not is_repl and not top_level.has_return and (call := _call_of_entry(module.body)):
            module.body += _snippet(call, module.body[-1])
        _return_trailing(module.body)
        return FunctionType(_compile_body(module.body, file), variables)


def _parse(text: str, file: str) -> ast.Module:
    if fenced := _FENCED.fullmatch(text):
        text = "\n" * fenced[1].count("\n") + fenced[3].rstrip()
    if not re.match(r"(?:[ \t]*(?:#.*)?\r?\n)*[ \t]+[^\s#]", text):
        return ast.parse(text, file)
    # The whole program is indented. To strip that would change its strings, so it is parsed as a block.
    try:
        module = ast.increment_lineno(ast.parse(f"if True:\n{text}", file), -1)
    except SyntaxError as error:
        error.lineno = error.lineno and error.lineno - 1
        raise
    block, *rest = module.body
    assert isinstance(block, ast.If)
    module.body = [*block.body, *rest]
    return module


class _TopLevel(ast.NodeTransformer):
    """Adapts the statements that are outside every function and class."""

    def __init__(self) -> None:
        self.has_return = False

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.expr() | ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return node
            case ast.Return(value):
                self.has_return = True
                return _ending(value, is_explicit=True) if value else node
            case ast.AnnAssign():
                # A global may be annotated only if the annotation is not to be stored.
                node.simple = 0
            case ast.Global() | ast.ImportFrom(module="__future__"):
                return _snippet("pass", node)
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                return _snippet(f"exec({ast.unparse(node)!r}, globals())", node)
        return self.generic_visit(node)


def _call_of_entry(body: list[ast.stmt]) -> str | None:
    """A call to the function that the author defined as the program, and left for the runtime to call."""
    functions = [node for node in body if isinstance(node, _Function)]
    is_alone = len(functions) == 1 and all(isinstance(node, _Definition) for node in body)
    for function in (
        functions if is_alone else [node for name in _ENTRY_NAMES for node in functions if node.name == name]
    ):
        parameters = [arg.arg for arg in (*function.args.posonlyargs, *function.args.args)]
        required = parameters[: len(parameters) - len(function.args.defaults)]
        others = (part for node in body if node is not function for part in ast.walk(node))
        is_used = any(isinstance(part, ast.Name) and part.id == function.name for part in others)
        if not is_used and required in ([], ["tools"]):
            return f"{function.name}({''.join(required)})"
    return None


def _return_trailing(body: list[ast.stmt]) -> None:
    match body:
        case [*_, ast.Expr(value)]:
            body[-1] = _ending(value, is_explicit=False)
        case [*_, ast.If(test=ast.Compare(left=ast.Name(id="__name__")), body=guarded)]:
            _return_trailing(guarded)


def _ending(value: ast.expr, *, is_explicit: bool) -> ast.Return:
    flag = ast.copy_location(ast.Constant(is_explicit), value)
    return ast.copy_location(ast.Return(ast.copy_location(ast.Tuple([value, flag], ast.Load()), value)), value)


def _snippet(text: str, place: ast.stmt) -> list[ast.stmt]:
    return ast.increment_lineno(ast.parse(text), place.lineno - 1).body


def _compile_body(body: list[ast.stmt], file: str) -> CodeType:
    """Top-level names become globals, as in a script: `global`, `eval` and `pickle` work, and a repl keeps them."""
    module = ast.parse("async def program(): pass")
    function = module.body[0]
    assert isinstance(function, ast.AsyncFunctionDef)
    function.name = "<module>"
    function.body += body
    code = _compile_function(module, file)
    if code.co_flags & CO_ASYNC_GENERATOR:
        raise SyntaxError("'yield' outside function")
    if names := sorted({*code.co_varnames, *code.co_cellvars}):
        function.body[0] = ast.copy_location(ast.Global(names), function)
        return _compile_function(module, file)
    return code


def _compile_function(module: ast.Module, file: str) -> CodeType:
    while True:
        try:
            # Annotations are not evaluated, so a program may use the SDK's type names in them.
            code = compile(module, file, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
        except SyntaxError as error:
            unbound = _UNBOUND_NONLOCAL.fullmatch(error.msg)
            if not unbound or not _NonlocalToGlobal(unbound[1], error.lineno).apply(module):
                raise
        else:
            return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


class _NonlocalToGlobal(ast.NodeTransformer):
    """In a function body, `nonlocal` reaches a top-level variable. Here that variable has become a global."""

    def __init__(self, name: str, line: int | None) -> None:
        self._name = name
        self._line = line
        self._is_changed = False

    def apply(self, module: ast.Module) -> bool:
        self.visit(module)
        return self._is_changed

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.Nonlocal) or node.lineno != self._line or self._name not in node.names:
            return node if isinstance(node, ast.expr) else self.generic_visit(node)
        self._is_changed = True
        node.names.remove(self._name)
        return [ast.copy_location(ast.Global([self._name]), node), *([node] if node.names else [])]
