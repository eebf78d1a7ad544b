"""A procedure: one kind of request, as a list of checks in order and then a rule of its own.

Each fact is declared with the traits of a situation in which it decides the outcome. There are too
many facts to keep those anywhere else.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.desk import DESK, decline, has_perk, the_limit, tiers
from tautau.domains.generated.bank.rulebook.details import DETAILS
from tautau.domains.generated.bank.rulebook.fields import FIELDS, is_date
from tautau.domains.generated.bank.rulebook.products import Family
from tautau.policy.facts import Fact, Kind, Policy, Section, either
from tautau.policy.rules import Intent, Outcome, refuse

V = TypeVar("V")
Rule = Callable[[Policy, BankCase], Outcome]
Column = Mapping[str, Fact[int]]  # one term, for each product of a family

AT = object()  # as a trait: right at the limit that is being declared
UNLISTED = "The contract has no operation for this. The company's own documents name one."
# An agent who asks for a second proof needlessly must lose by it.
_UNPROVED = {"lacks_second_proof": True}
_ASKED = {detail.name: detail.about for detail in DETAILS}
_SUMS = {
    "amount": "the amount",
    "amount_cents": "the entry's amount",
    "balance_cents": "the account's balance",
}


@dataclass(frozen=True)
class Check:
    """Stops a request if a flag is set, or a figure is beyond its limit."""

    reason: str
    measure: str
    fact: Fact[Any] | Column
    is_floor: bool = False
    team: str | None = None

    def __call__(self, policy: Policy, case: BankCase) -> Outcome | None:
        value = case[self.measure]
        if value is None or value is False:
            return None
        fact = self.fact if isinstance(self.fact, Fact) else self.fact[case.product]
        limit = policy[fact]
        if not (limit if value is True else value < limit if self.is_floor else value > limit):
            return None
        if self.team:
            return DESK.hand_off(policy, case, self.team, self.reason)
        told = () if value is True else (the_limit(policy, fact),)
        return decline(policy, case, self.reason, *told)


@dataclass(eq=False)
class Area:
    """One of the bank's sections, which can be a domain by itself."""

    name: str
    procedures: list["Procedure"] = field(default_factory=list)
    tables: dict[str, Section] = field(default_factory=dict)

    @property
    def sections(self) -> list[Section]:
        return [*(procedure.section for procedure in self.procedures), *self.tables.values()]

    def table(self, family: Family) -> Section:
        title = f"{self.name.replace('-', ' ').capitalize()}: {family.name.replace('_', ' ')} terms"
        return self.tables.setdefault(family.name, Section(title))


class Procedure:
    rule: Rule

    def __init__(
        self,
        area: Area,
        name: str,
        act: str,  # a noun phrase: "a balance transfer"
        *,
        wishes: tuple[str, ...],
        details: str,
        tool: str,  # the write that completes it
        guide: str = "",  # what to tell, and anything else about the call
        standing: str,
        checks: str = "",  # fields, in the order in which they are checked
        holds: Family | None = None,  # of the account that it is about
        offers: Family | None = None,  # of the products that the customer may name
        usual: Mapping[str, Any] | None = None,  # traits that every such request has
    ) -> None:
        self.area, self.name, self.act, self.tool = area, name, act, tool
        self.holds, self.offers, self.usual = holds, offers, usual or {}
        self.details = (*(["account_id"] if holds else []), *details.split())
        self._wishes = wishes
        self._guide = guide if UNLISTED in guide else f"Call `{tool}`. {guide}"
        self.section = Section(f"Handling {act}", " ".join(standing.split()), governs=(name,))
        self.situations: list[tuple[Fact[Any] | str, Mapping[str, Any]]] = []
        self.checks: list[Check] = []
        self._meanings: dict[str, str] = {}
        self._free_flags: dict[str, Fact[bool]] = {}
        self._free_tiers: Fact[str] | None = None
        self._needs_proof: Callable[[Policy, BankCase], bool] | None = None
        for each in checks.split():
            self._check_field(each)
        area.procedures.append(self)

    def __call__(self, rule: Rule) -> Rule:
        """Decorates the rule that runs once every check has passed."""
        self.rule = rule
        return rule

    # Facts

    def fact(self, name: str, kind: Kind[V], template: str = "{}", /, **traits: Any) -> Fact[V]:
        return self.pose(self.section.fact(f"{self.name}.{name}", kind, template), traits)

    def limit(self, name: str, kind: Kind[int], template: str, /, **traits: Any) -> Fact[int]:
        return self.pose(self.section.limit(f"{self.name}.{name}", kind, template), traits)

    def column(self, name: str, kind: Kind[int], what: str, /, **traits: Any) -> Column:
        """A term of each product. It is a limit if a trait stands AT it."""
        family = self.offers or self.holds
        assert family is not None
        table, cells = self.area.table(family), {}
        for product, title in family.products.items():
            parts = f"{family.name}.{product}.{name}", kind, f"{title}: the {what} is {{}}."
            cell = table.limit(*parts, True) if AT in traits.values() else table.row(*parts)
            cells[product] = self.pose(cell, {**traits, "product": product})
        return cells

    def pose(self, fact: Fact[V], traits: Mapping[str, Any]) -> Fact[V]:
        self.situations.append((fact, {k: fact if v is AT else v for k, v in traits.items()}))
        return fact

    # Checks, in the order declared

    def _check_field(self, name: str) -> None:
        spec = FIELDS[name]
        if spec.is_flag:
            fate = f"is handed to the {spec.team} team" if spec.team else "is refused"
            kind = either(
                f"When {spec.about}, {self.act} {fate}.",
                f"That {spec.about} does not stop {self.act}.",
            )
            flag = self.fact(name, kind, **{name: True})
            meaning = f"{spec.about} (for the {spec.team} team)" if spec.team else spec.about
            self._add(Check(name, name, flag, team=spec.team), meaning)
            return
        assert spec.limits is not None
        what = f"the time since {spec.about}" if is_date(name) else spec.about
        self.bound("least" if spec.is_floor else "most", name, spec.limits, what)

    def _add(self, check: Check, meaning: str) -> None:
        self.checks.append(check)
        self._meanings[check.reason] = meaning

    def bound(self, side: str, measure: str, kind: Kind[int], what: str) -> None:
        """A check that `measure` is at "least" or at "most" a figure."""
        stem, is_floor = measure.removesuffix("_cents").removesuffix("_on"), side == "least"
        template = f"For {self.act}, {what} must be at {side} {{}}."
        fact = self.limit(f"{side}_{stem}", kind, template, **{measure: AT})
        if is_date(measure):
            beyond = "recently" if is_floor else "long ago"
            meaning = f"{FIELDS[measure].about} too {beyond}"
        else:
            beyond = "low" if is_floor else "high"
            meaning = f"{what} is too {beyond}"
        self._add(Check(f"{stem}_too_{beyond.replace(' ', '_')}", measure, fact, is_floor), meaning)

    def product_bound(
        self, side: str, measure: str, name: str, kind: Kind[int], what: str
    ) -> Column:
        """The same, with a figure for each product."""
        column = self.column(name, kind, what, **{measure: AT})
        self.also_bound(side, measure, name, column, what)
        return column

    def also_bound(self, side: str, measure: str, name: str, column: Column, what: str) -> None:
        word = "below" if side == "least" else "above"
        check = Check(f"{word}_{name}", measure, column, side == "least")
        subject = FIELDS[measure].about if measure in FIELDS else _ASKED[measure]
        self._add(check, f"{subject} is {word} what the product's terms set as the {what}")

    def review_above(self, measure: str, kind: Kind[int], team: str) -> None:
        to = f"the {team.replace('_', ' ')} team"
        template = f"When {_SUMS[measure]} is more than {{}}, {self.act} is handed to {to}."
        fact = self.limit("review_above", kind, template, **{measure: AT})
        meaning = f"{_SUMS[measure]} is above what this desk may handle (for {to})"
        self._add(Check("needs_review", measure, fact, team=team), meaning)

    def reason(self, code: str, meaning: str | None = None, /, **traits: Any) -> None:
        """One that the rule itself gives. With traits, a task is staged for it."""
        self._meanings[code] = meaning or DESK.meanings[code]
        if traits:
            self.situations.append((code, traits))

    # What many procedures have

    def second_proof(self, when: str = "maybe") -> None:
        """It is needed "always", or "maybe": as the seed has it."""
        if when == "always":
            self._needs_proof = lambda policy, case: True
            self.situations.append(("second_proof_failed", {"impostor": "second"}))
            return
        kind = either(
            f"The second proof of identity is needed for {self.act}.",
            f"The first proof of identity is enough for {self.act}.",
        )
        fact = self.fact("second_proof", kind, **_UNPROVED)
        self._needs_proof = lambda policy, case: policy[fact]

    def second_proof_above(self, measure: str, kind: Kind[int]) -> None:
        template = f"When {_SUMS[measure]} is more than {{}}, {self.act} needs the second proof."
        fact = self.limit("second_proof_above", kind, template, **_UNPROVED, **{measure: AT})
        self._needs_proof = lambda policy, case: case[measure] > policy[fact]

    def by_speed(self, template: str, **kinds: Kind[int]) -> dict[str, Fact[int]]:
        """The days that each speed of delivery takes. In `template`, SPEED stands for its name."""
        return {
            speed: self.fact(f"{speed}_days", kind, template.replace("SPEED", speed), speed=speed)
            for speed, kind in kinds.items()
        }

    def free_for(self, flags: str, /, **traits: Any) -> None:
        """Who may be let off the fee: "tier", and flags."""
        for name in flags.split():
            if name == "tier":
                who = tiers(
                    f"No tier gets {self.act} free.", f"For {{}} customers, {self.act} is free."
                )
                members = ("preferred", "private")
                self._free_tiers = self.fact("free_tiers", who, **traits, tier=members)
                continue
            about = FIELDS[name].about
            kind = either(
                f"When {about}, {self.act} is free.",
                f"That {about} does not make {self.act} free.",
            )
            self._free_flags[name] = self.fact(f"free_{name}", kind, **traits, **{name: True})

    def fee(self, policy: Policy, case: BankCase, cents: int) -> int:
        by_tier = self._free_tiers is not None and has_perk(policy, case, self._free_tiers)
        by_flag = (case[name] and policy[fact] for name, fact in self._free_flags.items())
        return 0 if by_tier or any(by_flag) else cents

    # As the framework takes it

    def intent(self) -> Intent:
        own = ("not_their_account", "account_restricted") if self.holds else ()
        last = ("second_proof_failed",) if self._needs_proof else ()

        def rule(policy: Policy, case: BankCase) -> Outcome:
            return self._decide(policy, case)

        rule.__name__, reasons = self.name, (*own, *self._meanings, *last)
        return DESK.intent(rule, self.details, self._wishes, self._guide, reasons, self._meanings)

    def _decide(self, policy: Policy, case: BankCase) -> Outcome:
        if self.holds:
            if case.held["customer_id"] != case.customer["customer_id"]:
                return refuse("not_their_account")
            if "entry" in self.details:
                _ = case.entry  # a wrong account number must come out before any check
            if case.held["status"] != "open":
                return decline(policy, case, "account_restricted")
            case.product = case.held["product"]
        if self.offers and "product" in self.details:
            case.product = case.named("product", self.offers)[0]
        for check in self.checks:
            if stopped := check(policy, case):
                return stopped
        outcome = self.rule(policy, case)
        guarded = outcome.kind == "completed" and self._needs_proof
        if guarded and guarded(policy, case) and DESK.fails_second_proof(policy, case):
            return refuse("second_proof_failed")
        return outcome
