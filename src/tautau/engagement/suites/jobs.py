"""A whole engagement as one job: plain data in, a run's folder out."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tautau.engagement.building import build
from tautau.engagement.building.order import Order
from tautau.engagement.engagement import Engagement
from tautau.engagement.scoring.score import Seal
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.settings import Settings
from tautau.files import adapter, validate
from tautau.runs.store import FILE, Store
from tautau.world.data import Json


@dataclass(frozen=True)
class Job:
    """It pickles, shares nothing with other jobs, and may be run again after any interruption."""

    name: str
    tier: str | None
    engagement: Engagement
    order: Order
    settings: Settings
    seal: Seal
    digest: str  # of its domain, when the suite was planned
    conversations: int

    @property
    def business(self) -> str:
        return self.engagement.domain.partition("@")[0].partition(".")[0]

    async def run(self, folder: Path, progress: Progress, as_is: bool | None = None) -> None:
        """Does what the folder lacks."""
        if not (folder / FILE).exists():
            await build.build(
                self.engagement, self.order, self.settings, self.seal, folder, progress
            )
            return
        with Store.open(folder, write=True) as store:
            await build.resume(store, self.settings, progress, as_is)

    def changed(self, **settings: Any) -> "Job":
        placed = {"workers": self.settings.workers, "ray": self.settings.ray}  # never dumped
        whole = self.settings.model_dump() | placed | settings
        return replace(self, settings=validate(Settings, whole, self.name))

    def stored(self) -> Json:
        """With no key."""
        plain: Json = adapter(Job).dump_python(self, mode="json")
        return plain | {"order": self.order.stored(), "settings": self.settings.stored()}
