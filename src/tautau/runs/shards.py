"""A share of the work for each job of a batch scheduler."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from tautau.errors import InputError, some_of

T = TypeVar("T")


@dataclass(frozen=True)
class Shard:
    index: int  # from 1
    count: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """0/N is N/N, so that a scheduler may count from either 0 or 1."""
        match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
        if not match or not 0 < int(match[2]) >= int(match[1]):
            raise InputError(f"--shard: cannot read {text!r}. Write I/N, from 1/8 to 8/8.")
        return cls(int(match[1]) or int(match[2]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"

    def of(self, work: Sequence[T]) -> list[T]:
        """Every Nth, so that each shard has some of every kind."""
        if len(work) < self.count:
            raise InputError(f"--shard: {len(work)} cannot be shared among {self.count} shards.")
        return list(work[self.index - 1 :: self.count])


def require_all(shards: Sequence[tuple[object, Shard]]) -> None:
    """Given each one's place, raises unless every shard is there once."""
    places: dict[Shard, object] = {}
    count = shards[0][1].count
    for place, shard in shards:
        if shard.count != count:
            raise InputError(f"{place} is shard {shard}, but {shards[0][0]} is one of {count}.")
        if shard in places:
            raise InputError(f"{places[shard]} and {place} are both shard {shard}.")
        places[shard] = place
    if missing := [f"{n}/{count}" for n in range(1, count + 1) if Shard(n, count) not in places]:
        raise InputError(f"These shards are missing: {some_of(missing)}.")
