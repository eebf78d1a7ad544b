"""One database that both sides share, and the tools that work on it."""

from typing import Any

from tautau.domains.official.banking_knowledge import replies, toolkits
from tautau.domains.official.banking_knowledge.discovery import perform
from tautau.domains.official.banking_knowledge.records import TABLES, Database
from tautau.domains.official.domain import OfficialEnvironment
from tautau.files import validate
from tautau.world.data import Json, merged
from tautau.world.environment import SIDES, Result
from tautau.world.messages import Side
from tautau.world.quirks import Quirk
from tautau.world.tools import Tool

NOTES = "table_notes"
_DISCOVERABLE = {"agent": toolkits.discoverable, "user": toolkits.user_discoverable}


class Banking(OfficialEnvironment):
    forms = {"agent": Database}

    @classmethod
    def tables_of(cls, side: Side, database: Json) -> Json:
        notes = {name: {"notes": table["notes"]} for name, table in database.items()}
        return {**{name: table["data"] for name, table in database.items()}, NOTES: notes}

    @classmethod
    def database_of(cls, side: Side, tables: Json) -> Json:
        return {name: {"data": tables[name], **tables[NOTES][name]} for name in TABLES}

    def tool(self, name: str, by: Side = "agent") -> Tool | None:
        return super().tool(name, by) or _DISCOVERABLE[by].get(name)  # Quirk.UNLOCKED_BY_NAME

    def run(self, tool: Tool, arguments: Json) -> Any:
        if self.records.keeps(Quirk.UNCHECKED_ARGUMENTS):
            return super().run(tool, arguments)
        # Mending the arguments could make a write of what was a quiet refusal.
        try:
            return perform(self.records, tool, arguments)
        except replies.Refused as refusal:
            return str(refusal)

    def merge(self, side: Side, patch: Json) -> None:
        tables = validate(Database, patch, f"{side}_data").model_dump(exclude_unset=True)
        for name, table in tables.items():
            for key, record in table.get("data", {}).items():
                self.records.put(name, key, merged(self.records.get(name, key), record))
            if "notes" in table:
                self.records.put(NOTES, name, {"notes": table["notes"]})

    def refuses(self, result: Result) -> bool:
        return replies.is_refusal(result.text)

    def agrees(self, recorded: str, replayed: str) -> bool:
        return replies.agree(recorded, replayed)

    def snapshot(self) -> Json:
        return dict.fromkeys(SIDES, self.database_of("agent", self.records.snapshot()))
