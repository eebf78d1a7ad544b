"""From flags to the settings, engagements and orders that the work takes."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tautau.cli.flags import Flags, Levers, among, spelt
from tautau.errors import InputError

if TYPE_CHECKING:
    from tautau.engagement.building.order import Order
    from tautau.engagement.engagement import Earlier, Engagement
    from tautau.evaluation.settings import Settings

T = TypeVar("T")


def from_flags(kind: type[T], flags: Flags) -> T:
    """A settings object from the flags that have its fields' names. Errors name the flag."""
    from pydantic import ValidationError

    from tautau.files import adapter

    given = given_flags({k: v for k, v in flags.items() if k in kind.__annotations__})
    try:
        made: T = adapter(kind).validate_python(given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{spelt(str(problem['loc'][0]))}: {problem['msg']}") from None
    return made


def given_flags(flags: Flags) -> Flags:
    """Those that are set, with JSON parsed and the data folder made absolute."""
    from tautau.files import parse_json

    given = {name: value for name, value in flags.items() if value is not None}
    for name, value in given.items():
        if name.endswith("_args"):
            given[name] = parse_json(value, spelt(name))
        elif name == "data_dir":
            given[name] = str(Path(value).expanduser().absolute())
    return given


def settings_from(flags: Flags, domain: str, **more: Any) -> "Settings":
    from tautau.evaluation.settings import Settings

    # Noted in the run, so that resuming it needs neither the flag nor the variable.
    data_dir = flags["data_dir"] or more.pop("data_dir", None) or os.environ.get("TAU2_DATA_DIR")
    return from_flags(Settings, {**flags, **more, "domain": domain, "data_dir": data_dir or None})


def engagement_from(flags: Flags) -> "tuple[Engagement, Settings, Earlier]":
    from tautau.engagement.building.live import without_traffic
    from tautau.engagement.engagement import resolve

    engagement, earlier = resolve(flags["name"], **among(Levers, flags))
    settings = settings_from(flags, engagement.domain, data_dir=earlier.data_dir)
    return engagement, without_traffic(settings, engagement.live), earlier


def order_from(flags: Flags) -> "Order":
    """A suite's evidence takes minutes to render, so a built-in builder gets it only on request."""
    from tautau.engagement.building.order import Order
    from tautau.engagement.suites.definition import split, suite_with, suites

    of_suite = split(flags["name"])[0] in suites() or suite_with(flags["name"]) is not None
    return from_flags(Order, flags | {"spare_evidence": of_suite and flags.get("evidence") is None})


def json_object(text: str | None, flag: str) -> dict[str, Any]:
    from tautau.files import parse_json, validate

    return validate(dict[str, Any], parse_json(text or "{}", flag), flag)


def listed(given: list[str] | None) -> list[str]:
    """The names in a flag that may be repeated, and may hold commas."""
    return [name.strip() for each in given or () for name in each.split(",") if name.strip()]


def refuse_private_shard(name: str, shard: str | None) -> None:
    if shard and name.lower().replace(" ", "").endswith("@private"):
        raise InputError(
            f"--shard: each shard of {name} would draw a secret of its own. Give them all the same "
            f"one, as {name}-SECRET with 32 hex digits."
        )
