"""What the carrier's rules know of a request."""

from functools import cached_property

from tautau.domains.generated.common.desk import DeskCase, Record


class MobileCase(DeskCase):
    clock = "get_carrier"

    @cached_property
    def line(self) -> Record:
        line: Record = self.look("get_line", line_id=self.detail("phone_number"))
        return line

    @property
    def on_line(self) -> Record:
        """The arguments that name the line to a tool."""
        return {"line_id": self.line["line_id"]}

    @cached_property
    def bill(self) -> Record:
        bill: Record = self.look("get_bill", **self.on_line)
        return bill

    @cached_property
    def outage(self) -> Record | None:
        outage: Record | None = self.look("get_coverage", **self.on_line)["outage"]
        return outage

    @property
    def is_business(self) -> bool:
        return bool(self.customer["kind"] == "business")

    @property
    def is_active(self) -> bool:
        return bool(self.line["status"] == "active")

    @property
    def days_overdue(self) -> int:
        return max(0, self.days_since(self.bill["due_on"])) if self.bill["owed_cents"] else 0

    @property
    def in_contract(self) -> bool:
        return bool(self.line["contract_months_left"])

    def happened_within(self, field: str, days: int) -> bool:
        """Whether the line has that date, and it lies so many days back or fewer."""
        return self.line[field] is not None and self.days_since(self.line[field]) <= days
