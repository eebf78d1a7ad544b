"""How well the offline client and scripted customers understand freely worded questions.

    python benchmarks/understanding.py [FOLDER] [--misses]

FOLDER holds two files, each a JSON list:

    client.json  {"question": ..., "fact": an id, or null if it must match nothing}
    agent.json   {"intent": ..., "text": ..., "asks": [details, "consent" or "next"]}
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from tautau.dialogue.listening import WISH, asked_for
from tautau.domains.registry import BUSINESSES
from tautau.errors import InputError, unknown
from tautau.files import read_json, validate
from tautau.policy.matching import Matcher, matcher_for
from tautau.policy.rules import Rulebook
from tautau.world.messages import Message
from tautau.world.script import CONSENT, NEXT

QUESTIONS = Path(__file__).parent / "questions"


@dataclass(frozen=True)
class Question:
    question: str
    fact: str | None


@dataclass(frozen=True)
class Turn:
    intent: str
    text: str
    asks: list[str]


@dataclass(frozen=True)
class Result:
    verdict: str
    text: str
    wanted: object
    got: object


def try_client(folder: Path, rulebook: Rulebook, matcher: Matcher) -> list[Result]:
    path = folder / "client.json"
    section = {fact.id: part.title for part in rulebook.sections for fact in part.facts}
    results = []
    for case in validate(list[Question], read_json(path), path):
        got = matcher.match(case.question)
        if case.fact is None:
            verdict = "leak" if got else "silent"
        elif case.fact not in section:
            raise InputError(f"{path}: {unknown('fact', case.fact, section)}")
        elif got in (case.fact, None):
            verdict = "right" if got else "no match"
        else:
            verdict = "same section" if section[got] == section[case.fact] else "unrelated"
        results.append(Result(verdict, case.question, case.fact, got))
    return results


def try_customer(folder: Path, rulebook: Rulebook) -> list[Result]:
    path, phrasebook = folder / "agent.json", rulebook.phrasebook
    results = []
    for turn in validate(list[Turn], read_json(path), path):
        if turn.intent not in rulebook.intents:
            raise InputError(f"{path}: {unknown('intent', turn.intent, rulebook.intents)}")
        own = rulebook.intents[turn.intent].details
        got = set(asked_for(Message("agent", turn.text), phrasebook, own)) - {WISH}
        wanted = set(turn.asks) - {WISH}
        if (got - wanted) & {CONSENT, NEXT}:
            verdict = "false consent or next"
        else:
            verdict = "missed" if wanted - got else "surplus" if got - wanted else "exact"
        results.append(Result(verdict, turn.text, sorted(wanted), sorted(got)))
    return results


def _table(title: str, results: Sequence[Result], rows: dict[str, Sequence[str]]) -> None:
    counts = Counter(result.verdict for result in results)
    print(f"{title} ({len(results)})")
    for label, verdicts in rows.items():
        count = sum(counts[verdict] for verdict in verdicts)
        print(f"  {label:<28}{count:>5}  {count / max(len(results), 1):>6.1%}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, default=QUESTIONS)
    parser.add_argument("--business", choices=BUSINESSES, default="shop")
    parser.add_argument("--no-glossary", action="store_true", help="match on statements alone")
    parser.add_argument("--misses", action="store_true", help="list what was misunderstood")
    options = parser.parse_args(arguments)
    business = import_module(f"tautau.domains.generated.{options.business}.business").BUSINESS
    rulebook = business.rulebook
    try:
        matcher = Matcher(rulebook) if options.no_glossary else matcher_for(business)
        client = try_client(options.folder, rulebook, matcher)
        customer = try_customer(options.folder, rulebook)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    _table(
        "Client: questions about one fact",
        [result for result in client if result.wanted],
        {
            "right": ["right"],
            "wrong, in the same section": ["same section"],
            "unrelated": ["unrelated"],
            "no match": ["no match"],
        },
    )
    _table(
        "Client: questions that must match nothing",
        [result for result in client if not result.wanted],
        {"leaks": ["leak"]},
    )
    _table(
        "Customer: agents' messages",
        customer,
        {
            "understood": ["exact", "surplus"],
            "matched exactly": ["exact"],
            "false consent or next": ["false consent or next"],
        },
    )
    for result in [*client, *customer] if options.misses else []:
        if result.verdict not in ("right", "silent", "exact"):
            print(f"{result.verdict}: {result.text!r}: wanted {result.wanted}, got {result.got}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
