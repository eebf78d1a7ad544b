"""Loading mock from the official data."""

from pathlib import Path
from typing import Any

from tautau.domains.official import common
from tautau.domains.official.data import domain_folder
from tautau.domains.official.domain import OfficialEnvironment, read_domain, read_policy
from tautau.domains.official.mock.records import Database, Inbox
from tautau.domains.official.mock.samples import samples
from tautau.domains.official.mock.tools import tools, user_tools
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.environment import SIDES
from tautau.world.messages import Side
from tautau.world.quirks import Quirk
from tautau.world.tools import Conflict, Tool


class Mock(OfficialEnvironment):
    forms = {"agent": Database, "user": Inbox}
    _sole: Side | None = None  # the side whose database has replaced the other's

    def merge(self, side: Side, patch: Json) -> None:
        if self.records.keeps(Quirk.ONE_DATABASE):
            side = self._sole = self._sole or side
        super().merge(side, patch)

    def run(self, tool: Tool, arguments: Json) -> Any:
        has_records = not self._sole or self._toolkits[self._sole].get(tool.name, backstage=True)
        if not has_records and tool.function is not common.transfer_to_human_agents:
            raise Conflict("This task has no such records")
        return super().run(tool, arguments)

    def snapshot(self) -> Json:
        both = super().snapshot()
        return {side: both[self._sole or side] for side in SIDES}


def load(name: str, data_dir: str | Path | None, solo: bool) -> Domain:
    folder = domain_folder(name, data_dir)
    return read_domain(
        folder,
        Mock,
        {"agent": "db.json", "user": "user_db.json"},
        name=name,
        company="a to-do list service",
        policy=read_policy(folder / ("policy_solo.md" if solo else "policy.md")),
        toolkits={"agent": tools, "user": user_tools},
        samples=samples,
        solo=solo,
    )
