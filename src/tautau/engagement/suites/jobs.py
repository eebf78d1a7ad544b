"""A whole engagement as one job: plain data in, a run's folder out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from tautau.engagement.building import build
from tautau.engagement.building.order import Order
from tautau.engagement.engagement import Engagement
from tautau.engagement.scoring.score import Seal
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.run import stored_settings
from tautau.evaluation.settings import Settings
from tautau.files import adapter, validate
from tautau.runs.store import FILE, Store
from tautau.world.data import Json

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    """It pickles, shares nothing with other jobs, and may be run again after any interruption."""

    name: str  # of its run, within the batch's folder
    engagement: Engagement
    order: Order
    settings: Settings
    seal: Seal

    async def run(self, folder: Path, progress: Progress, as_is: bool | None = None) -> None:
        """Does what the folder lacks."""
        if not (folder / FILE).exists():
            await build.build(
                self.engagement, self.order, self.settings, self.seal, folder, progress
            )
            return
        with Store.open(folder, write=True) as store:
            await build.resume(store, self.resumed_with(store), progress, as_is)

    def resumed_with(self, store: Store) -> Settings:
        """The run's own settings, with any limits that it has been given since."""
        return stored_settings(store)

    def changed(self, **settings: Any) -> Self:
        placed = {"workers": self.settings.workers, "ray": self.settings.ray}  # never dumped
        whole = self.settings.model_dump() | placed | settings
        return replace(self, settings=validate(Settings, whole, self.name))

    def ask(self, batch: Path, question: Callable[[Store], T]) -> T | None:
        """Of its run in that folder. None if it has not begun."""
        if not (batch / self.name / FILE).exists():
            return None
        with Store.open(batch / self.name) as store:
            return question(store)


@dataclass(frozen=True)
class SuiteJob(Job):
    tier: str | None
    digest: str  # of its domain, when the suite was planned
    conversations: int

    @property
    def business(self) -> str:
        return self.engagement.domain.partition("@")[0].partition(".")[0]

    def resumed_with(self, store: Store) -> Settings:
        """The limits are the suite's to set."""
        return self.settings

    def stored(self) -> Json:
        """With no key."""
        plain: Json = adapter(SuiteJob).dump_python(self, mode="json")
        return plain | {"order": self.order.stored(), "settings": self.settings.stored()}
