"""Seeded choices, each keyed by a name: adding or mending one redraws no other."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Draw:
    """Uses a hash, not `random`, whose methods may change between Python versions."""

    __slots__ = ("_key",)

    def __init__(self, key: str) -> None:
        self._key = key

    def under(self, name: object) -> "Draw":
        return Draw(f"{self._key}\x1f{name}")

    def below(self, name: str, bound: int) -> int:
        hashed = blake2b(f"{self._key}\x1f{name}".encode(), digest_size=16).digest()
        return int.from_bytes(hashed) % bound

    def choice(self, name: str, options: Sequence[T]) -> T:
        return options[self.below(name, len(options))]

    def chance(self, name: str, percent: int) -> bool:
        return self.below(name, 100) < percent

    def digits(self, name: str, length: int) -> str:
        lowest = 10 ** (length - 1)
        return str(lowest + self.below(name, 9 * lowest))

    def order(self, name: str, names: Iterable[str]) -> list[str]:
        """The names, shuffled. Any two keep their order whatever others come or go."""
        return sorted(names, key=lambda item: self.below(f"{name}\x1f{item}", 2**64))
