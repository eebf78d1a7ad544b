"""Turning probes into errands in which the fact aimed at really decides the outcome."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tautau.errors import TautauError
from tautau.policy.business import Business, Probe, Scene, Traits
from tautau.policy.casework import Decision, decide
from tautau.policy.draws import Draw
from tautau.policy.facts import Fact, Policy
from tautau.world.data import Json
from tautau.world.environment import Environment
from tautau.world.records import Tables

TRIES = 400


@dataclass(frozen=True)
class Errand:
    name: str
    probe: Probe
    rivals: tuple[Any, ...]  # the wrong beliefs that it catches
    traits: Traits
    caller: Scene
    scene: Scene
    decision: Decision


def merged(*scenes: Scene) -> dict[str, dict[str, Json]]:
    tables: dict[str, dict[str, Json]] = {}
    for scene in scenes:
        for name, table in scene.tables.items():
            tables.setdefault(name, {}).update(table)
    return tables


def device_in(scenes: Iterable[Scene]) -> Json:
    return {name: value for scene in scenes for name, value in scene.device.items()}


class Believing(Mapping[str, Any]):
    """The values but for one, with no copy made: a business may have thousands."""

    def __init__(self, values: Mapping[str, Any], name: str, value: Any) -> None:
        self._values, self._name, self._value = values, name, value

    def __getitem__(self, name: str) -> Any:
        return self._value if name == self._name else self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


class Stage:
    def __init__(
        self, business: Business, draw: Draw, values: Mapping[str, Any], company: Scene
    ) -> None:
        self.business, self.draw, self.values, self.company = business, draw, values, company
        self._taken: set[tuple[str, str]] = set()

    def reserve(self, tables: Tables) -> None:
        """Keeps later errands off the ids of records that were staged elsewhere."""
        self._taken.update((name, key) for name, table in tables.items() for key in table)

    def errands(self, names: Iterable[str]) -> Iterator[Errand]:
        for name in names:
            probe = self.business.named_probes[name]
            if isinstance(probe.aim, str):
                yield self._solve(name, probe, [])
                continue
            rivals = probe.aim.rivals(self.values[probe.aim.id])
            while rivals:
                errand = self._solve(f"{name}/{len(rivals)}", probe, rivals)
                rivals = [rival for rival in rivals if rival not in errand.rivals]
                yield errand

    def environment(self, *scenes: Scene) -> Environment:
        shared = self.company.tables
        own = {name: shared.get(name, {}) | table for name, table in merged(*scenes).items()}
        device = self.business.rulebook.phrasebook.in_hand(device_in(scenes))
        return Environment(shared | own | device, self.business.toolkits)

    def decide(self, intent: str, caller: Scene, scene: Scene, **other_details: Any) -> Decision:
        details = caller.details | scene.details | other_details
        env = self.environment(caller, scene)
        return decide(self.business.rulebook, self.values, env, intent, details)

    def recast(self, errand: Errand, caller: Scene) -> Errand | None:
        """The same errand for another caller, if it still tests what it did."""
        moved = self._try(errand.name, errand.probe, list(errand.rivals), errand.traits, caller)
        if moved is None or moved.rivals != errand.rivals:
            return None
        before, after = errand.decision.outcome, moved.decision.outcome
        return moved if (before.kind, before.reason) == (after.kind, after.reason) else None

    def _solve(self, name: str, probe: Probe, rivals: list[Any]) -> Errand:
        policy = Policy(self.values)
        targets = [policy, Policy(self._believing(probe.aim, rivals[0]))] if rivals else [policy]
        for attempt in range(TRIES):
            draw = self.draw.under(name).under(attempt)
            traits = Traits(draw, probe.traits, policy, targets[attempt % len(targets)])
            caller = self.business.caller(traits, self.company)
            errand = self._try(name, probe, rivals, traits, caller)
            if errand and errand.rivals[:1] == tuple(rivals[:1]) and self._claim(errand):
                return errand
        raise TautauError(
            f"{self.business.name}: the probe {name} never met its aim in {TRIES} tries. "
            "Its traits must make that fact, or that reason, decide the outcome."
        )

    def _try(
        self, name: str, probe: Probe, rivals: list[Any], traits: Traits, caller: Scene
    ) -> Errand | None:
        scene = self.business.errand(traits, probe.intent, self.company, caller)
        env, details = self.environment(caller, scene), caller.details | scene.details
        rulebook = self.business.rulebook
        decision = decide(rulebook, self.values, env, probe.intent, details)
        errand = Errand(name, probe, (), traits, caller, scene, decision)
        outcome, aim = decision.outcome, probe.aim
        if isinstance(aim, str):
            # A customer can only withdraw when asked, and is only asked when money would move.
            met = outcome.amounts if aim == "withdrawn" else aim in (outcome.kind, outcome.reason)
            return errand if met else None
        if aim.id not in decision.reads:
            return None
        caught = tuple(
            rival
            for rival in rivals
            if decision.differs(
                decide(rulebook, self._believing(aim, rival), env, probe.intent, details),
                in_deed=aim.is_limit,
            )
        )
        return replace(errand, rivals=caught)

    def _believing(self, aim: Fact[Any] | str, value: Any) -> Mapping[str, Any]:
        assert isinstance(aim, Fact)
        return Believing(self.values, aim.id, value)

    def _claim(self, errand: Errand) -> bool:
        """Ids are drawn, so once in a while two collide."""
        tables = merged(errand.caller, errand.scene)
        ids = {(name, key) for name, table in tables.items() for key in table}
        if not self._taken.isdisjoint(ids):
            return False
        self._taken |= ids
        return True
