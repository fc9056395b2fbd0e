"""`Name(arguments)`, as nodes and entries are written. It is parsed, and never run."""

import ast
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from arena.errors import InputError, brief
from arena.usercode.neighbours import python_syntax

WORDS = {"true": True, "false": False, "none": None, "null": None}
SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
"""YAML's other words for true and false."""
MAX_LENGTH = 200_000


class Argument(NamedTuple):
    keyword: str | None
    syntax: ast.expr


@lru_cache(maxsize=1024)  # every variant of a sweep has the same nodes
def split_call(text: str, as_typed: str = "") -> tuple[str, tuple[Argument, ...]]:
    name, bracket, rest = text.strip().partition("(")
    if not bracket:
        return name, ()
    problem = InputError(f"can't read the arguments of {brief(as_typed or text)}{_hint(text)}")
    match python_syntax(f"f({rest[:MAX_LENGTH]}").body:
        case [ast.Expr(value=ast.Call(func=ast.Name()) as call)]:
            pass
        case _:
            raise problem
    keywords = [keyword.arg for keyword in call.keywords]
    for keyword in keywords:
        if keyword is None or keywords.count(keyword) > 1:
            raise InputError(f"{name} is given {keyword} twice") if keyword else problem
    positional = [Argument(None, syntax) for syntax in call.args]
    return name.strip(), (*positional, *(Argument(keyword.arg, keyword.value) for keyword in call.keywords))


def _hint(text: str) -> str:
    if text.count("(") > text.count(")"):
        return ": a ) is missing; inside [...] or {...}, put quotes around the whole of it"
    return '; write them like (3), (radius=3) or ("east"), with text in straight quotes'


def evaluate(syntax: ast.expr, bare_word: Callable[[str], object]) -> object:
    """A literal, a list, or a word, which means what `bare_word` says."""
    match syntax:
        case ast.Constant(value=bool() | int() | float() | str() | None as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
        case ast.List(elts=items):
            return [evaluate(item, bare_word) for item in items]
        case ast.Tuple(elts=items):
            return tuple(evaluate(item, bare_word) for item in items)
        case ast.Name(id=word):
            return WORDS[word.lower()] if word.lower() in WORDS else bare_word(word)
    raise InputError("an argument must be a number, text in quotes, a list or a parameter's name, not an expression")
