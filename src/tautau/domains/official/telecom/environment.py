"""Dual control: the carrier's records and the customer's phone, kept in step."""

from tautau.domains.official.domain import OfficialEnvironment
from tautau.domains.official.telecom import phone
from tautau.domains.official.telecom.records import Database
from tautau.domains.official.telecom.tools import bills, get_customer_by_phone, record
from tautau.world.data import Json
from tautau.world.messages import Side
from tautau.world.tools import found


class Telecom(OfficialEnvironment):
    """The original's lists are tables here, keyed by id, and the customer's side is one table."""

    forms = {"agent": Database, "user": phone.Phone}

    @classmethod
    def tables_of(cls, side: Side, database: Json) -> Json:
        if side == "user":
            return {phone.TABLE: database}
        tables: Json = {name: {} for name in database}
        for name, rows in database.items():
            for row in rows:
                key = row[f"{name.removesuffix('s')}_id"]
                while key in tables[name]:  # as in a list, only the first of one id is ever found
                    key += "'"
                tables[name][key] = row
        return tables

    @classmethod
    def database_of(cls, side: Side, tables: Json) -> Json:
        if side == "user":
            return super().database_of(side, tables[phone.TABLE])
        return {name: list(tables[name].values()) for name in Database.model_fields}

    def sync(self) -> None:
        db = self.records
        around = phone.surroundings(db)
        if (number := around["phone_number"]) is None:
            return
        held = next((line for line in db.all("lines") if line["phone_number"] == number), None)
        line = found(held, f"Line with phone number {number} not found")
        allowance = (
            record(db, "plans", line["plan_id"])["data_limit_gb"] + line["data_refueling_gb"]
        )
        around["line_active"] = line["status"] == "Active"
        around["roaming_allowed"] = line["roaming_enabled"]
        around["mobile_data_usage_exceeded"] = line["data_used_gb"] >= allowance
        if (request := around["payment_request"]) and request["paid"]:
            record(db, "bills", request["bill_id"])
            db.edit("bills", request["bill_id"])["status"] = "Paid"
            request = None
        if not request and (
            due := bills(db, get_customer_by_phone(db, number), "Awaiting Payment")
        ):
            request = {
                "bill_id": due[0]["bill_id"],
                "amount_due": due[0]["total_due"],
                "paid": False,
            }
        around["payment_request"] = request
