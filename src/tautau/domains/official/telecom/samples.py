"""Made-up telecom records for a builder's kit. None of them is in the official data."""

from tautau.domains.official.telecom.environment import Telecom
from tautau.world.data import Json, freeze
from tautau.world.domain import Samples

_PLANS = (("Sample Small", 4.0, 30.0, 6.0), ("Sample Large", 20.0, 55.0, 2.5))
# A name, the line's status, the gigabytes used, and the status of the last bill.
_PEOPLE = (
    ("Ada Sample", "Active", 2.5, "Paid"),
    ("Ben Example", "Active", 4.2, "Issued"),
    ("Cleo Testwell", "Suspended", 0.0, "Overdue"),
)


def samples() -> Samples:
    plans = [
        {
            "plan_id": f"P000{number}",
            "name": name,
            "data_limit_gb": limit,
            "price_per_month": price,
            "data_refueling_price_per_gb": rate,
        }
        for number, (name, limit, price, rate) in enumerate(_PLANS, 1)
    ]
    accounts = [_account(n, plans[n % 2], *person) for n, person in enumerate(_PEOPLE, 1)]
    carrier = {table: [account[table] for account in accounts] for table in accounts[0]}
    caller = carrier["customers"][0]
    around = {"name": caller["full_name"], "phone_number": caller["phone_number"]}
    tables = Telecom.loaded("agent", {"plans": plans, **carrier}, "samples")
    return Samples(freeze(tables | Telecom.loaded("user", {"surroundings": around}, "samples")))


def _account(number: int, plan: Json, name: str, status: str, used: float, billed: str) -> Json:
    """One record for each table but the plans."""
    customer, line, device, bill = (f"{initial}000{number}" for initial in "CLDB")
    phone_number, price = f"555-010-000{number}", plan["price_per_month"]
    fee = {"description": plan["name"], "amount": price, "date": "2025-01-01"}
    return {
        "customers": {
            "customer_id": customer,
            "full_name": name,
            "date_of_birth": f"198{number}-0{number}-11",
            "email": f"{name.replace(' ', '.').lower()}@example.com",
            "phone_number": phone_number,
            "address": {
                "street": f"{number}0 Specimen Road",
                "city": "Dover",
                "state": "DE",
                "zip_code": f"1990{number}",
            },
            "account_status": "Active",
            "payment_methods": [
                {
                    "method_type": "Credit Card",
                    "account_number_last_4": f"000{number}",
                    "expiration_date": "09/2027",
                }
            ],
            "line_ids": [line],
            "bill_ids": [bill],
            "created_at": "2024-06-03T09:00:00",
        },
        "lines": {
            "line_id": line,
            "phone_number": phone_number,
            "status": status,
            "plan_id": plan["plan_id"],
            "device_id": device,
            "data_used_gb": used,
            "contract_end_date": "2026-05-31",
            "suspension_start_date": "2025-02-10" if status == "Suspended" else None,
        },
        "devices": {
            "device_id": device,
            "device_type": "phone",
            "model": f"Specimen {number}",
            "imei": f"{number:015}",
            "is_esim_capable": True,
            "activated": True,
            "activation_date": "2024-06-03T09:30:00",
        },
        "bills": {
            "bill_id": bill,
            "customer_id": customer,
            "period_start": "2025-01-01",
            "period_end": "2025-01-31",
            "issue_date": "2025-01-05",
            "total_due": price,
            "due_date": "2025-03-05" if billed == "Issued" else "2025-01-19",
            "line_items": [fee | {"item_type": "Plan Charge"}],
            "status": billed,
        },
    }
