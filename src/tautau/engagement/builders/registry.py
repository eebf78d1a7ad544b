"""Builders by name."""

from typing import Any

from tautau.engagement.builders import calibration, external, harnesses, programs
from tautau.engagement.builders.base import Builder
from tautau.errors import unknown

BUILDERS: dict[str, Builder[Any]] = {
    builder.name: builder
    for builder in (
        *calibration.BUILDERS,
        *harnesses.BUILDERS,
        *programs.BUILDERS,
        external.BUILDER,
    )
}


def builder_named(name: str) -> Builder[Any]:
    if name.lower() not in BUILDERS:
        raise unknown("builder", name, BUILDERS)
    return BUILDERS[name.lower()]
