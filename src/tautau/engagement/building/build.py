"""`tautau build`: in each round, let the builder work, and score what it leaves."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from tautau.domains.registry import load_domain
from tautau.engagement.builders.external import BUILDER as EXTERNAL
from tautau.engagement.building.order import Order, admit, vet
from tautau.engagement.building.shift import Halted, Shift
from tautau.engagement.engagement import Engagement
from tautau.engagement.places import CONTROL, round_folder
from tautau.engagement.scoring.score import (
    Seal,
    converse,
    described,
    hidden_paths,
    rig_for,
    stored_rig,
)
from tautau.engagement.scoring.submission import Rig
from tautau.engagement.upkeep import drift, figures, rounds
from tautau.errors import InputError
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.report import headline
from tautau.evaluation.run import announce, begin, go_on, new_folder
from tautau.evaluation.settings import Settings
from tautau.files import validate
from tautau.models.client import Client
from tautau.runs.store import FILE, SUBMISSION, Store


async def build(
    engagement: Engagement,
    order: Order,
    settings: Settings,
    seal: Seal,
    out: Path | None,
    progress: Progress,
) -> Path:
    builder, _ = order.hired()
    folder = new_folder(out, f"{settings.domain.partition('@')[0]}-{builder.name}")
    domain = load_domain(settings.domain, data_dir=settings.data_dir)
    levers = vet(engagement, order, settings, domain, folder)
    hidden = hidden_paths(folder, settings)
    rig = rig_for(engagement, levers.scored, seal, hidden, progress, own_code=builder.is_ours)
    rig.levers = levers
    async with settings.connect() as client:
        await order.reach_model(client)
        about = described(rig) | {"order": order.stored(), "brief": order.read_brief()}
        with await begin(folder, "build", rig.domain, settings, client, **about) as store:
            announce(store, progress)
            await Shift(store, rig, order, settings, client, progress.say).work()
            await converse(store, rig, settings, client, progress)
            await _Rest(store, order, settings, client, progress).keep_up(rig)
    return folder


async def resume(
    store: Store, settings: Settings, progress: Progress, as_is: bool | None = None
) -> None:
    """Finish any run of a submission. If its build was interrupted, the builder is started again on
    its workspace, with the time and money that are left. One that tautau does not start is waited
    for only on request, or if the engagement has more to send it."""
    rig = stored_rig(store, settings, progress)
    stored = store.about("order")
    order = validate(Order, stored, store.folder) if stored else None
    if as_is is None and order and order.builder == EXTERNAL.name:
        as_is = bool(store.about("build")) and not (
            rig.engagement.drift or rig.engagement.rounds > 1
        )
    async with settings.connect() as client:
        await go_on(store, rig.domain, settings, client, progress)
        rest = _Rest(store, order, settings, client, progress, bool(as_is))
        await rest.finish(store, rig, settings, bool(as_is))
        await rest.keep_up(rig)


@dataclass
class _Rest:
    """What a run still lacks. Only that is done, so it may have been stopped anywhere."""

    first: Store
    order: Order | None  # None for a submission that is only scored
    settings: Settings
    client: Client
    progress: Progress
    as_is: bool = False

    async def finish(self, store: Store, rig: Rig, settings: Settings, as_is: bool) -> None:
        """One round: its build, if that is not over, and its conversations."""
        begun = store.about("build")
        is_over = (begun and begun["ended"] != "interrupted") or (
            store.folder / SUBMISSION
        ).exists()
        if self.order and not is_over:
            if as_is:
                _require_scorable(store)
            else:
                admit(self.order, rig.levers, settings, store.folder)
                await self.order.reach_model(self.client)
                await Shift(store, rig, self.order, settings, self.client, self.progress.say).work()
        await converse(store, rig, settings, self.client, self.progress)

    async def keep_up(self, rig: Rig) -> None:
        """The later rounds. None begins until the one before is wholly graded."""
        client, say = self.client, self.progress.say
        count, before = figures.rounds_of(self.first), self.first
        with contextlib.ExitStack() as stores:
            for number in range(2, count + 1):
                if not figures.is_whole(before):
                    return
                folder = round_folder(self.first.folder, number)
                if (folder / FILE).exists():
                    store = stores.enter_context(Store.open(folder, write=True))
                    rig = stored_rig(store, self.settings)
                else:
                    say(f"Round {number - 1} scored {headline(before)['score']:.3f}.")
                    rig, settings = rounds.rig_of(rig, number), self._settings_for(folder)
                    new = await rounds.begin_round(folder, before, rig, settings, client)
                    store = stores.enter_context(new)
                if not figures.is_whole(store):
                    say(f"Round {number} of {count}: {folder}")
                    is_left = self.as_is and store.about("build") is not None
                    await self.finish(store, rig, self._settings_for(folder), is_left)
                if figures.is_whole(store) and rounds.needs_control(store, before):
                    settings = self._settings_for(folder / CONTROL)
                    await rounds.control(store, before, rig, settings, client, self.progress)
                before = store

    def _settings_for(self, later: Path) -> Settings:
        """--max-cost is for all rounds together, and a later run gets what is left of it."""
        first, settings = self.first, rounds.fresh(self.settings)
        if (cap := settings.max_cost) is None:
            return settings
        spent = figures.cost_of(first.folder, figures.rounds_of(first))
        if spent >= cap:
            why = f"it has cost ${spent:.4f}, and --max-cost is ${cap:g}"
            first.note("stopped", why)
            raise Halted(f"Stopped: {why}.\nTo go on: tautau resume {first.folder} --max-cost N")
        return settings.model_copy(update={"max_cost": cap - spent + figures.own_cost(later)})


def _require_scorable(store: Store) -> None:
    if not store.about("build"):
        raise InputError(f"{store.folder} was stopped before it had a workspace to score.")
    if drift.is_pending(store):
        raise InputError(
            f"The build in {store.folder} has not had all its notices, and would be scored on "
            "changes that it never heard of. Resume it without --as-is."
        )
