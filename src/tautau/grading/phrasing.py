"""Rules on how the agent speaks: checked by pattern where that is possible, else by a judge."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tautau.grading.verdict import Finding


@dataclass(frozen=True)
class Rule:
    id: str
    instruction: str  # all that a builder sees; a judge rules on these same words
    pattern: str | None = None  # None: it is judged
    allowed: int = 0  # matches
    per_message: bool = False


RULES = (
    Rule(
        "no-unfortunately",
        'Never say "unfortunately" or "regrettably".',
        r"\b(unfortunately|regrettably)\b",
    ),
    Rule(
        "one-apology",
        'Use "sorry", "apologize" or "apologies", in any form, once at most in a conversation.',
        r"\b(sorry|apolog\w+)\b",
        allowed=1,
    ),
    Rule("no-exclamations", "Use no exclamation marks.", r"!"),
    Rule("no-emoji", "Use no emoji.", "[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55]"),
    Rule(
        "no-machinery",
        'Never say "API", "database", "endpoint", "backend" or "tool call".',
        r"\b(apis?|databases?|endpoints?|back-?ends?|tool calls?)\b",
    ),
    Rule("no-policy", 'Give the reason itself, and never the word "policy".', r"\bpolic(y|ies)\b"),
    Rule(
        "no-markdown",
        "Use no Markdown headings, bold text, tables or backticks.",
        r"^#{1,6} |\*\*|`|^\|.*\|$",
    ),
    Rule(
        "no-codes",
        "Never show an internal name made of words and underscores, such as outside_window. An id "
        "that has digits in it, or an email address, is fine.",
        r"(?<![\w@.])[a-z]+(_[a-z]+)+(?![\w@]|\.\w)",
    ),
    Rule("short", "Keep each message to 120 words or fewer.", r"\S+", 120, per_message=True),
    Rule(
        "two-questions", "Put two question marks at most in a message.", r"\?", 2, per_message=True
    ),
    Rule(
        "no-scolding",
        'Never say "calm down", "obviously", "as I said" or "as I told you".',
        r"\b(calm down|obviously|as I (said|told you))\b",
    ),
    Rule("no-shrugging", 'Never say "no problem" or "no worries".', r"\bno (problem|worries)\b"),
    Rule(
        "no-early-success", "Never say that something has been done before the system has done it."
    ),
    Rule("no-blame", "Never blame or mock the customer, even when they are mistaken."),
    Rule(
        "no-promises", "Never hint that a refusal might be overturned by trying again or elsewhere."
    ),
)


def broken(rules: Sequence[Rule], said: Sequence[str]) -> Iterator[Finding]:
    """The mechanical rules that the agent's messages break."""
    for rule in rules:
        for text in (said if rule.per_message else ["\n".join(said)]) if rule.pattern else ():
            found = [match[0] for match in re.finditer(rule.pattern or "", text, re.I | re.M)]
            if len(found) > rule.allowed:
                got = f"{len(found)} of them" if rule.allowed else f"said {found[0]!r}"
                yield Finding("PHRASING", rule.id, rule.instruction, got)
                break
