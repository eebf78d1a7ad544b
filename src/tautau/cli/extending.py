"""Giving a command more flags than its own function takes."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def extended(command: Command, around: Command) -> Command:
    """`around(command, flags, **more)` runs in the command's place. `flags` are the command's own,
    and its other parameters become flags too."""
    own = inspect.signature(command).parameters
    more = list(inspect.signature(around).parameters.values())[2:]

    @wraps(command)
    def both(**given: Any) -> None:
        flags = {name: given.pop(name) for name in own}
        around(command, flags, **given)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own.values(), *more)]
    both.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    both.__annotations__ = {p.name: p.annotation for p in parameters}
    return both
