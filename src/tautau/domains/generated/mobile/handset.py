"""The customer's tools: a phone whose symptoms follow from its settings, its faults and its line.

Any of several remedies cures a curable fault, and the phone keeps a mark of each one that is tried.
So the wrong remedy, or all of them, brings the service back and leaves the wrong record.
"""

from collections.abc import Callable
from typing import Any, Literal

from tautau.domains.generated.mobile.rulebook.faults import CURES, REFRESH
from tautau.domains.generated.mobile.rulebook.phone import PHONE
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.script import DEVICE, IN_HAND, Step
from tautau.world.tools import Conflict, Toolkit

THIRD_GENERATION_SPEED = 3  # Mbps
SLOWED_BY = {"data_saver": 2, "vpn": 3, "speed_fault": 8}

# For a call that is not about the phone, which is then on no line in particular.
_SOUND_LINE = {
    "status": "active",
    "sim_kind": "card",
    "roaming": True,
    "data_used_up": False,
    "refreshed": False,
}


class _Phone:
    def __init__(self, db: Records) -> None:
        self.state = db.edit(DEVICE, IN_HAND)
        key = self.state["line_id"]
        self.line = db.get("lines", key) or _SOUND_LINE
        self._locked = (db.get("sims", key) or {}).get("locked")
        outage = db.get("outages", key)
        self._in_outage = outage is not None and outage["ended_on"] is None

    def readings(self) -> Json:
        """Each layer works only if those under it do."""
        state, line, sim = self.state, self.line, self._sim()
        allowed = line["status"] == "active" and not state["barred_until_restart"]
        reachable = not self._in_outage and state["network_mode"] != "2G"
        service = sim == "ready" and allowed and reachable and not self._has("service")
        may_roam = state["location"] == "home" or (line["roaming"] and self._on("data_roaming"))
        attached = service and self._on("mobile_data") and may_roam and not line["data_used_up"]
        apn_fits = state["apn_needed"] in ("preset", state["apn_in_use"])
        online = attached and apn_fits and not self._has("data")
        app_ready = state["photo_access"] == "allowed" and state["picture_size"] != "original"
        diverted = self._on("do_not_disturb") or self._on("call_forwarding")
        return {
            **state,
            "sim": sim,
            "bars": state["bars_with_service"] if service else 0,
            "apn": "untested" if not attached else "accepted" if apn_fits else "rejected",
            "speed": self._speed() if online else 0,
            "test_picture": "sent" if online and app_ready and not self._jammed() else "failed",
            "test_call": "missed" if not service or diverted or self._has("calls") else "rings",
        }

    def change(self, step: str, value: str | None) -> None:
        state = self.state
        if step == "restart_phone":
            self._restart()
        elif step == "allow_photo_access":
            state["photo_access"] = "allowed"
        elif value is None:
            needs = {"reseat_sim": "card", "reinstall_esim": "esim"}.get(step)
            if needs not in (None, self.line["sim_kind"]):
                raise Conflict("This phone has the other kind of SIM")
            state["tried"][step] = True
        elif state[setting := step.removeprefix("set_")] == "unsupported":
            raise Conflict("This phone has no such setting")
        else:
            state[setting] = value
            if setting == "apn":
                state["tried"][f"apn_{value}"] = True

    def _restart(self) -> None:
        """It takes up what was waiting, and otherwise leaves no mark."""
        state = self.state
        state["apn_in_use"] = state["apn"]
        if self.line["status"] == "active":
            state["barred_until_restart"] = False
        if self.line["refreshed"]:
            state["tried"][REFRESH] = True

    def _on(self, setting: str) -> bool:
        return bool(self.state[setting] == "on")

    def _has(self, layer: str) -> bool:
        fault = self.state[f"{layer}_fault"]
        cures = CURES[str(self.line["sim_kind"]) if layer == "sim" else layer]
        cured = fault != "incurable" and any(cure in self.state["tried"] for cure in cures)
        return fault != "none" and not cured

    def _sim(self) -> str:
        if self._on("airplane_mode"):
            return "hidden"
        return "locked" if self._locked else "not_detected" if self._has("sim") else "ready"

    def _jammed(self) -> bool:
        clash = self.state["messages_fault"] == "wifi_calling"
        return self._has("messages") and (self._on("wifi_calling") or not clash)

    def _speed(self) -> int:
        speed: int = self.state["full_speed"]
        for cause, factor in SLOWED_BY.items():
            if self._has("speed") if cause == "speed_fault" else self._on(cause):
                speed //= factor
        if self.state["network_mode"] == "3G":
            speed = min(speed, THIRD_GENERATION_SPEED)
        return max(1, speed)


def _tool(step: Step) -> Callable[..., Json]:
    def choose(db: Records, value: Any) -> Json:
        phone = _Phone(db)
        if step.action:
            phone.change(step.name, value)
        readings = phone.readings()
        return {reading.name: readings[reading.name] for reading in step.shows}

    def take(db: Records) -> Json:
        return choose(db, None)

    function: Callable[..., Json] = take
    if step.choices:
        function = choose
        function.__annotations__["value"] = Literal[tuple(step.choices)]
    shows = "; ".join(reading.about for reading in step.shows) or "nothing"
    function.__name__ = step.name
    function.__doc__ = f'For when the agent says: "{step.instruction.format("...")}" Shows {shows}.'
    return function


tools = Toolkit()
for _step in PHONE.steps.values():
    (tools.write() if _step.action else tools.read())(_tool(_step))
