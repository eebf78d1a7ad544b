"""Made-up retail records for a builder's kit. None of them is in the official data."""

from itertools import product

from tautau.domains.official.retail.records import Database
from tautau.world.data import Json, freeze
from tautau.world.domain import Samples

_PRODUCTS = {
    "Rain Poncho": (24.5, {"color": ("green", "yellow"), "size": ("M", "L")}),
    "Reading Light": (41.25, {"power": ("battery", "USB"), "color": ("black", "white")}),
    "Camp Stove": (118.0, {"burners": ("1", "2"), "fuel": ("butane", "propane")}),
}
_PEOPLE = (("Ada", "Sample"), ("Ben", "Example"), ("Cleo", "Testwell"), ("Dev", "Mockley"))
_STATUSES = ("pending", "delivered", "processed", "cancelled")


def samples() -> Samples:
    products = [_product(number, name) for number, name in enumerate(_PRODUCTS, 1)]
    tables: Json = {"products": {p["product_id"]: p for p in products}, "users": {}, "orders": {}}
    for number, (first, last) in enumerate(_PEOPLE, 1):
        user = _user(number, first, last)
        tables["users"][user["user_id"]] = user
        for turn, status in enumerate(_STATUSES):
            bought = [products[(number + turn + step) % len(products)] for step in range(2)]
            order = _order(f"#W00000{number}{turn}", user, status, bought, number + turn)
            tables["orders"][order["order_id"]] = order
            user["orders"].append(order["order_id"])
    return Samples(freeze(Database.model_validate(tables).model_dump()))


def _product(number: int, name: str) -> Json:
    price, options = _PRODUCTS[name]
    variants = [
        {
            "item_id": f"00000002{number}{index}",
            "options": dict(zip(options, chosen, strict=True)),
            "available": index != 3,
            "price": price + 3.75 * index,
        }
        for index, chosen in enumerate(product(*options.values()))
    ]
    by_id = {variant["item_id"]: variant for variant in variants}
    return {"name": name, "product_id": f"000000010{number}", "variants": by_id}


def _user(number: int, first: str, last: str) -> Json:
    methods: list[Json] = [
        {"source": "credit_card", "brand": "visa", "last_four": f"000{number}"},
        {"source": "gift_card", "balance": 5.0 * number**3},
        {"source": "paypal"},
    ]
    for method in methods:
        method["id"] = f"{method['source']}_000000{number}"
    return {
        "user_id": f"{first}_{last}_000{number}".lower(),
        "name": {"first_name": first, "last_name": last},
        "address": {
            "address1": f"{number}0 Specimen Road",
            "address2": f"Suite {number}",
            "city": "Dover",
            "country": "USA",
            "state": "DE",
            "zip": f"1990{number}",
        },
        "email": f"{first}.{last}@example.com".lower(),
        "payment_methods": {method["id"]: method for method in methods},
        "orders": [],
    }


def _order(order_id: str, user: Json, status: str, bought: list[Json], turn: int) -> Json:
    items = [
        {"name": p["name"], "product_id": p["product_id"], **list(p["variants"].values())[turn % 2]}
        for p in bought
    ]
    method = list(user["payment_methods"])[turn % 3]
    paid = {"amount": round(sum(item["price"] for item in items), 2), "payment_method_id": method}
    kinds = ("payment", "refund") if status == "cancelled" else ("payment",)
    parcel = {"tracking_id": [f"00000{order_id[2:]}"], "item_ids": [i["item_id"] for i in items]}
    return {
        "order_id": order_id,
        "user_id": user["user_id"],
        "address": user["address"],
        "items": items,
        "status": status,
        "fulfillments": [parcel] if status in ("processed", "delivered") else [],
        "payment_history": [{"transaction_type": kind, **paid} for kind in kinds],
    }
