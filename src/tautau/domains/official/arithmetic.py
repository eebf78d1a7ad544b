"""The `calculate` tool's arithmetic: Python's own, without eval and with bounded work."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from tautau.world.tools import Invalid

LONGEST = 2000  # characters
MOST_BITS = 100_000  # in a power; a float holds 1,024

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def evaluate(expression: str) -> str:
    if not all(character in "0123456789+-*/(). " for character in expression):
        raise Invalid("Invalid characters in expression")
    if len(expression) > LONGEST:
        raise Invalid(f"The expression is longer than {LONGEST} characters")
    try:
        return str(round(float(_value(ast.parse(expression.lstrip(), mode="eval").body)), 2))
    except ZeroDivisionError as error:
        raise Invalid(str(error)) from error
    except (SyntaxError, ArithmeticError, TypeError, RecursionError, MemoryError) as error:
        raise Invalid(f"The expression has no numeric value: {error}") from error


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[type(node.op)](_value(node.operand))
    if not isinstance(node, ast.BinOp):
        raise SyntaxError("invalid syntax")
    left, right = _value(node.left), _value(node.right)
    if isinstance(node.op, ast.Pow) and left and right * math.log2(abs(left)) > MOST_BITS:
        raise OverflowError("the power is too large")
    return _OPERATORS[type(node.op)](left, right)
