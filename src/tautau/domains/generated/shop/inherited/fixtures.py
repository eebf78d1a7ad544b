"""Parts for the contractors' test scenarios, which bring their own records and their own today."""

from functools import partial
from typing import Any

from tautau.domains.generated.common.inherited import scenarios
from tautau.domains.generated.common.inherited.scenarios import day
from tautau.world.data import Json

EMAIL, ORDER, ITEM, PRICE = "pat.tester@example.com", "ORD-10000001", "Test Item", 20000
_CUSTOMER, _PRODUCT, _SKU = "CUS-1000001", "PRD-10000001", "SKU-10000001-0"
_ADDRESS = {"street": "1 Test Street", "city": "Akron", "state": "OH", "zip_code": "44301"}
_CREDENTIALS = {"card_last4": "4242", "support_pin": "123456"}
_FLAGS = (
    "clearance personalized marketplace oversized lithium_battery protection_plan coupon_used "
    "price_adjusted from_exchange"
).split()
IDENTITY = {
    "email": EMAIL,
    "zip_code": _ADDRESS["zip_code"],
    "phone_last4": "0100",
    "member_number": "100000001",
    **_CREDENTIALS,
}


def records(
    status: str = "delivered", age: int = 1, late: int = 0, drop: int = 0, **line: Any
) -> Json:
    """A customer with one order, which reached its status `age` days ago."""
    delivered, gone = status == "delivered", status in ("shipped", "delivered")
    variant = {"sku": _SKU, "option": "Blue", "price_cents": PRICE - drop, "in_stock": True}
    product = {"product_id": _PRODUCT, "name": ITEM, "category": line.get("category", "toys")}
    line = {
        "line_id": "L1",
        **product,
        "sku": _SKU,
        "option": "Blue",
        "price_cents": PRICE,
        **dict.fromkeys(_FLAGS, False),
        "earlier_repairs": 0,
        "after_sale": None,
        **line,
    }
    order = {
        "order_id": ORDER,
        "customer_id": _CUSTOMER,
        "status": status,
        "placed_on": day(-age - late - 3 * gone),
        "promised_on": day(-age - late if delivered else 7 - age),
        "shipped_on": day(-age - (late + 2) * delivered) if gone else None,
        "delivered_on": day(-age) if delivered else None,
        "tracking_number": "TRK100000000001" if gone else None,
        "signed_for": False,
        "weather_delay": False,
        "is_gift": False,
        "address": _ADDRESS,
        "payment_method": "card",
        "shipping_method": "standard",
        "shipping_cents": 0,
        "subtotal_cents": line["price_cents"],
        "item_changes": 0,
        "lines": {"L1": line},
        "transactions": [],
    }
    customer = {
        "customer_id": _CUSTOMER,
        "name": "Pat Tester",
        "email": EMAIL,
        "phone": "555-555-0100",
        "member_number": IDENTITY["member_number"],
        "address": _ADDRESS,
        "tier": "basic",
        "joined_on": day(-1000),
        "points": 20000,
        "store_credit_cents": 0,
        "open_dispute": False,
        "returns_last_year": 0,
        "exchanges_last_year": 0,
        "missing_reports_last_year": 0,
        "last_goodwill_on": None,
        "email_changed_on": None,
    }
    return {
        "store": {"store": {"today": day(0)}},
        "customers": {_CUSTOMER: customer},
        "credentials": {_CUSTOMER: _CREDENTIALS},
        "orders": {ORDER: order},
        "products": {_PRODUCT: {**product, "flash_sale": False, "variants": {_SKU: variant}}},
    }


scenario = partial(scenarios.scenario, IDENTITY)
