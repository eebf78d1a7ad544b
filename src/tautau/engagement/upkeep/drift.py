"""When a build's notices arrive, and telling the builder that they have."""

from dataclasses import asdict, dataclass

from tautau.engagement.levers import Levers
from tautau.engagement.upkeep.notices import notices
from tautau.runs.store import Store

STEPS = 12  # callbacks, by which every notice has come
SHARE = 0.5  # of the build's time or money, by which they have too


@dataclass
class _State:
    steps: int = 0
    arrived: int = 0
    announced: int = 0


class Drift:
    """Every notice comes before the build can end, so the policy that is scored is the same for any
    builder, and none is scored on a change that it was not told of."""

    def __init__(self, levers: Levers, store: Store) -> None:
        self._levers, self._store = levers, store
        self._count = levers.engagement.drift if levers.round == 1 else 0
        self._state = _State(**store.about("drift") or {})
        levers.notices_to_come = self._count - self._state.arrived

    def step(self) -> None:
        if self._levers.notices_to_come:
            self._state.steps += 1
            self._keep()
            self._reach(self._state.steps / STEPS)

    def used(self, share: float) -> None:
        self._reach(share / SHARE)

    def finish(self) -> None:
        self._reach(1.0)

    def news(self) -> str:
        """What has arrived since the builder was last told, or nothing."""
        state = self._state
        if state.announced == state.arrived:
            return ""
        names = (each.name for each in notices(self._levers)[state.announced : state.arrived])
        state.announced = state.arrived
        self._keep()
        return f"New from the client: {', '.join(names)}"

    def _reach(self, progress: float) -> None:
        state, due = self._state, int(self._count * min(1.0, progress))
        if due <= state.arrived:
            return
        for notice in notices(self._levers)[state.arrived : due]:
            notice.write(self._store.folder / "kit")
        state.arrived, self._levers.notices_to_come = due, self._count - due
        self._keep()

    def _keep(self) -> None:
        self._store.note("drift", asdict(self._state))


def is_pending(store: Store) -> bool:
    """Whether the build has yet to get some of its notices."""
    is_first = (store.about("edition") or {}).get("round") == 1
    count = store.about("engagement").get("drift", 0) * is_first
    return bool(_State(**store.about("drift") or {}).arrived < count)
