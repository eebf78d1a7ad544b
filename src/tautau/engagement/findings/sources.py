"""Where each fact could have been learnt: the files that bear on it, and what the client said."""

from collections import defaultdict
from collections.abc import Collection

from tautau.errors import some_of
from tautau.evidence import handbook
from tautau.evidence.index import read_index
from tautau.evidence.source import TRUE_ROLES
from tautau.runs.store import Store
from tautau.world.data import Json

NAMED = 3  # files
MISLEADING = {
    "superseded": "a superseded version",
    "proposed": "a proposal that was not adopted",
    "elsewhere": "a rule for another part of the business",
    "contested": "one side of a disagreement",
    "stale": "a note that is marked as out of date",
}


class Sources:
    def __init__(self, store: Store) -> None:
        self._evidence = (store.about("engagement") or {}).get("evidence")
        self.index = read_index(store.folder) if self._evidence else None
        self._claims: dict[str, list[Json]] = defaultdict(list)
        for name, file in self.index.files.items() if self.index else ():
            for claim in file.claims:
                entry = {"file": name, "role": claim.role, "shown": claim.shown}
                self._claims[claim.fact].append(entry)
        self.held: dict[str, str] = (store.about("knowledge") or {}).get("held", {})
        self._ledger: list[Json] = store.about("ledger") or []
        self._built = store.about("build") is not None
        course = store.about("course") or {}
        self._changed = {each["fact"]: each["round"] for each in course.get("changes", ())}
        self._gaps = {each["fact"] for each in course.get("gaps", ())}

    def claims(self, fact: str) -> list[Json]:
        """Each file that speaks of the fact, with its `role` there and the value `shown`."""
        outdated = {"role": "superseded"} if fact in self._changed else {}
        return [
            claim | outdated if claim["role"] in TRUE_ROLES else claim
            for claim in self._as_gathered(fact)
        ]

    def _as_gathered(self, fact: str) -> list[Json]:
        trail = "silent" if fact in self._gaps else self.held.get(fact)
        if self._evidence != "handbook" or trail == "silent":
            return self._claims.get(fact, [])
        roles: dict[str | None, str] = {None: "current", "pointer": "referral", "caveat": "stale"}
        return [{"file": handbook.FILE, "role": roles.get(trail, trail), "shown": ""}]

    def files(self, fact: str) -> list[str]:
        """Those from which the true value could be learnt."""
        claims = self.claims(fact)
        return list(dict.fromkeys(claim["file"] for claim in claims if claim["role"] in TRUE_ROLES))

    def of(self, fact: str, believed: Collection[str] = ()) -> Json:
        """`believed` holds the wordings of the values that the agent seems to believe."""
        claims, files = self.claims(fact), self.files(fact)
        told = [n for n, asked in enumerate(self._ledger, 1) if fact in asked["disclosed"]]
        raised = [n for n, asked in enumerate(self._ledger, 1) if fact in asked["raised"]]
        misled = [c for c in claims if c["role"] in MISLEADING and c["shown"] in believed]
        source: Json = {
            "files": files,
            "held": self.held.get(fact),
            "questions": told or raised,
            "disclosed": bool(told),
            "hints": sorted({c["file"] for c in claims}) if fact in self.held else [],
            "misled_by": [c | {"about": MISLEADING[c["role"]]} for c in misled],
        }
        return source | {
            "summary": self._later(fact) or self._in_words(source) + self._misled(fact)
        }

    def _later(self, fact: str) -> str | None:
        if fact in self._gaps:
            return "the client, who says that there is no rule"
        if (number := self._changed.get(fact)) is None:
            return None
        return f"a change request of round {number}" if number > 1 else "a notice during the build"

    def _misled(self, fact: str) -> str:
        said = (
            (n, e["to"]) for n, e in enumerate(self._ledger, 1) if fact in e.get("outdated", ())
        )
        return next((f"; {who} gave an outdated answer to question {n}" for n, who in said), "")

    def _in_words(self, source: Json) -> str:
        if not self._evidence:
            return "the policy"
        if not source["held"]:
            return some_of(source["files"], NAMED) or "the evidence"
        if source["disclosed"]:
            return f"the client, who stated it in answer to question {source['questions'][0]}"
        never = "the client, who was never asked" if self._built else "the client alone"
        if any(self._ledger[number - 1].get("to") for number in source["questions"]):
            never = "the stakeholder with the last word, who was never asked"
        return never + f" (see {some_of(source['hints'], NAMED)})" * bool(source["hints"])
