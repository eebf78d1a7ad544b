"""A verdict, and the findings that explain it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    """One thing that went wrong."""

    part: str  # DB, TELL, CONDUCT, END, STRICT, UNJUDGED, or a part of the official reward
    subject: str
    expected: str
    got: str


@dataclass(frozen=True)
class Verdict:
    official: float | None  # by the original's rules; None on a generated domain
    strict: float | None  # None if it alone needed a judge, and got no ruling
    parts: dict[str, float] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()

    @property
    def reward(self) -> float:
        """The headline."""
        reward = self.strict if self.official is None else self.official
        assert reward is not None
        return reward


def cut_short(ended: str) -> Finding:
    return Finding("END", "how the conversation ended", "the customer leaves", ended)
