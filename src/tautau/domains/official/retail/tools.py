"""Retail's tools. Their order, short messages and the order of their checks are the original's."""

from typing import Annotated

from tautau.domains.official import common
from tautau.domains.official.retail.records import Address, Order, Product, User, Variant
from tautau.world.data import Json, thaw
from tautau.world.quirks import Quirk
from tautau.world.records import Records
from tautau.world.tools import Conflict, NotFound, ToolError, Toolkit, about, found

tools = Toolkit(checked=False)

OrderId = Annotated[str, about("An order's id, with its leading '#': '#W0000000'.")]
UserId = Annotated[str, about("A customer's id: 'jane_roe_123'.")]
ItemIds = Annotated[list[str], about("Ids of items in the order; repeat one for each copy.")]
NewItemIds = Annotated[
    list[str], about("For each of those, in the same order, another item of the same product.")
]
MethodId = Annotated[str, about("One of the customer's payment methods: 'gift_card_0000000'.")]
Street = Annotated[str, about("Number and street.")]
Unit = Annotated[str, about("Apartment or suite, or ''.")]
City = Annotated[str, about("The city.")]
State = Annotated[str, about("The state's two letters: 'CA'.")]
Country = Annotated[str, about("The country: 'USA'.")]
Zip = Annotated[str, about("The zip code: '12345'.")]


tools.read()(common.calculate)


@tools.write("POST /v1/orders/{order_id}/cancellations", Order)
def cancel_pending_order(
    db: Records,
    order_id: OrderId,
    reason: Annotated[str, about("Either 'no longer needed' or 'ordered by mistake'.")],
) -> Json:
    """Cancel an order that is still pending and refund it: at once to a gift card, otherwise in
    5 to 7 business days. Explain this and get the customer's yes first."""
    order = _order(db, order_id)
    if order["status"] != "pending":
        raise Conflict("Non-pending order cannot be cancelled")
    if reason not in {"no longer needed", "ordered by mistake"}:
        raise ToolError("Invalid reason")
    for paid in list(order["payment_history"]):  # Quirk.REFUNDED_REFUND
        _settle(db, order, "refund", paid["amount"], paid["payment_method_id"])
    order.update(status="cancelled", cancel_reason=reason)
    return order


@tools.write("POST /v1/orders/{order_id}/exchanges", Order)
def exchange_delivered_order_items(
    db: Records,
    order_id: OrderId,
    item_ids: ItemIds,
    new_item_ids: NewItemIds,
    payment_method_id: MethodId,
) -> Json:
    """Request an exchange of delivered items for other variants of the same products. An order
    allows one exchange or return in all. Explain it and get the customer's yes first."""
    order = _order(db, order_id)
    if order["status"] != "delivered":
        raise Conflict("Non-delivered order cannot be exchanged")
    _require_items(order, item_ids, "Number of {} not found.")
    if len(item_ids) != len(new_item_ids):
        raise ToolError("The number of items to be exchanged should match.")
    difference = 0.0
    for old, new in zip(item_ids, new_item_ids, strict=True):
        item = _item(order, old)
        difference += _replacement(db, item, new)["price"] - item["price"]
    difference = round(difference, 2)
    _require_funds(db, order, payment_method_id, difference, "the price difference")
    order.update(
        status="exchange requested",
        exchange_items=sorted(item_ids),
        exchange_new_items=sorted(new_item_ids),
        exchange_payment_method_id=payment_method_id,
        exchange_price_difference=difference,
    )
    return order


@tools.read("GET /v1/customers/search/by-name")
def find_user_id_by_name_zip(
    db: Records,
    first_name: Annotated[str, about("The customer's given name.")],
    last_name: Annotated[str, about("The customer's family name.")],
    zip: Zip,
) -> str:
    """Find a customer's id from their name and zip code. Use it when their email is unknown or
    finds nobody."""
    for user in db.all("users"):
        name = user["name"]
        if (
            name["first_name"].lower() == first_name.lower()
            and name["last_name"].lower() == last_name.lower()
            and user["address"]["zip"] == zip
        ):
            return str(user["user_id"])
    raise NotFound("User not found")


@tools.read("GET /v1/customers/search/by-email")
def find_user_id_by_email(db: Records, email: Annotated[str, about("An email address.")]) -> str:
    """Find a customer's id from their email address."""
    for user in db.all("users"):
        if user["email"].lower() == email.lower():
            return str(user["user_id"])
    raise NotFound("User not found")


@tools.read("GET /v1/orders/{order_id}", Order)
def get_order_details(db: Records, order_id: OrderId) -> Json:
    """Read an order: its status, items, address and payments."""
    return found(db.get("orders", order_id), "Order not found")


@tools.read("GET /v1/catalog/products/{product_id}", Product)
def get_product_details(
    db: Records, product_id: Annotated[str, about("A product's id, which is not an item's id.")]
) -> Json:
    """Read a product with all its variants, their prices and availability."""
    return found(db.get("products", product_id), "Product not found")


@tools.read("GET /v1/catalog/items/{item_id}", Variant)
def get_item_details(
    db: Records, item_id: Annotated[str, about("An item's id, which is not a product's id.")]
) -> Json:
    """Read one variant of a product."""
    variants = (product["variants"].get(item_id) for product in db.all("products"))
    return found(next(filter(None, variants), None), "Item not found")


@tools.read("GET /v1/customers/{user_id}", User)
def get_user_details(db: Records, user_id: UserId) -> Json:
    """Read a customer's profile, with their payment methods and order ids."""
    return found(db.get("users", user_id), "User not found")


@tools.read("GET /v1/catalog/products", dict[str, str])
def list_all_product_types(db: Records) -> Json:
    """List every product's name and id."""
    return dict(sorted({p["name"]: p["product_id"] for p in db.all("products")}.items()))


@tools.write("PUT /v1/orders/{order_id}/shipping-address", Order)
def modify_pending_order_address(
    db: Records,
    order_id: OrderId,
    address1: Street,
    address2: Unit,
    city: City,
    state: State,
    country: Country,
    zip: Zip,
) -> Json:
    """Change where a pending order is sent. Explain it and get the customer's yes first."""
    order = _pending(_order(db, order_id))
    order["address"] = _address(address1, address2, city, state, country, zip)
    return order


@tools.write("POST /v1/orders/{order_id}/item-modifications", Order)
def modify_pending_order_items(
    db: Records,
    order_id: OrderId,
    item_ids: ItemIds,
    new_item_ids: NewItemIds,
    payment_method_id: MethodId,
) -> Json:
    """Swap items of a pending order for other variants of the same products. An order allows
    this once. Explain it and get the customer's yes first."""
    order = _order(db, order_id)
    if order["status"] != "pending":
        raise Conflict("Non-pending order cannot be modified")
    _require_items(order, item_ids, "{} not found")
    if len(item_ids) != len(new_item_ids):
        raise ToolError("The number of items to be exchanged should match")
    difference, variants = 0.0, []
    for old, new in zip(item_ids, new_item_ids, strict=True):
        if old == new:
            raise ToolError("The new item id should be different from the old item id")
        item = _item(order, old)
        variants.append(_replacement(db, item, new))
        difference += variants[-1]["price"] - item["price"]
    _require_funds(db, order, payment_method_id, difference, "the new item")
    if db.keeps(Quirk.LAST_VARIANT):
        variants = variants[-1:] * len(variants)
    else:
        difference = round(difference, 2)
    kind = "payment" if difference > 0 else "refund"
    _settle(db, order, kind, abs(difference), payment_method_id)
    for old, new, variant in zip(item_ids, new_item_ids, variants, strict=True):
        _item(order, old).update(
            item_id=new, price=variant["price"], options=thaw(variant["options"])
        )
    order["status"] = "pending (item modified)"
    return order


@tools.write("PUT /v1/orders/{order_id}/payment-method", Order)
def modify_pending_order_payment(
    db: Records, order_id: OrderId, payment_method_id: MethodId
) -> Json:
    """Pay for a pending order by another method, and refund the first. Explain it and get the
    customer's yes first."""
    order = _pending(_order(db, order_id))
    _method(db, order, payment_method_id)
    if [entry["transaction_type"] for entry in order["payment_history"]] != ["payment"]:
        raise Conflict("There should be exactly one payment for a pending order")
    [paid] = order["payment_history"]
    if paid["payment_method_id"] == payment_method_id:
        raise ToolError("The new payment method should be different from the current one")
    _require_funds(db, order, payment_method_id, paid["amount"], "the order")
    _settle(db, order, "payment", paid["amount"], payment_method_id)
    _settle(db, order, "refund", paid["amount"], paid["payment_method_id"])
    return order


@tools.write("PUT /v1/customers/{user_id}/default-shipping-address", User)
def modify_user_address(
    db: Records,
    user_id: UserId,
    address1: Street,
    address2: Unit,
    city: City,
    state: State,
    country: Country,
    zip: Zip,
) -> Json:
    """Change a customer's default address. Explain it and get the customer's yes first."""
    found(db.get("users", user_id), "User not found")
    user = db.edit("users", user_id)
    user["address"] = _address(address1, address2, city, state, country, zip)
    return user


@tools.write("POST /v1/orders/{order_id}/returns", Order)
def return_delivered_order_items(
    db: Records, order_id: OrderId, item_ids: ItemIds, payment_method_id: MethodId
) -> Json:
    """Request a return of delivered items; the customer is emailed how to send them back.
    Explain it and get the customer's yes first."""
    order = _order(db, order_id)
    if order["status"] != "delivered":
        raise Conflict("Non-delivered order cannot be returned")
    is_original = payment_method_id == order["payment_history"][0]["payment_method_id"]
    if _method(db, order, payment_method_id)["source"] != "gift_card" and not is_original:
        raise ToolError("Payment method should be the original payment method")
    _require_items(order, item_ids, "Some item not found")
    order.update(
        status="return requested",
        return_items=sorted(item_ids),
        return_payment_method_id=payment_method_id,
    )
    return order


tools.read(common.TRANSFERS)(common.transfer_to_human_agents)


def _order(db: Records, order_id: str) -> Json:
    found(db.get("orders", order_id), "Order not found")
    return db.edit("orders", order_id)


def _pending(order: Json) -> Json:
    if "pending" not in order["status"]:  # Quirk.STILL_PENDING
        raise Conflict("Non-pending order cannot be modified")
    return order


def _item(order: Json, item_id: str) -> Json:
    item: Json = next(item for item in order["items"] if item["item_id"] == item_id)
    return item


def _require_items(order: Json, item_ids: list[str], message: str) -> None:
    held = [item["item_id"] for item in order["items"]]
    for item_id in item_ids:
        if item_ids.count(item_id) > held.count(item_id):
            raise NotFound(message.format(item_id))


def _replacement(db: Records, item: Json, new_id: str) -> Json:
    product = found(db.get("products", item["product_id"]), "Product not found")
    variant = found(product["variants"].get(new_id), "Variant not found")
    if not variant["available"]:
        raise ToolError(f"New item {new_id} not found or available")
    return variant


def _method(db: Records, order: Json, method_id: str) -> Json:
    user = found(db.get("users", order["user_id"]), "User not found")
    return found(user["payment_methods"].get(method_id), "Payment method not found")


def _require_funds(db: Records, order: Json, method_id: str, amount: float, what: str) -> None:
    method = _method(db, order, method_id)
    if method["source"] == "gift_card" and method["balance"] < amount:
        raise ToolError(f"Insufficient gift card balance to pay for {what}")


def _settle(db: Records, order: Json, kind: str, amount: float, method_id: str) -> None:
    if _method(db, order, method_id)["source"] == "gift_card":
        card = db.edit("users", order["user_id"])["payment_methods"][method_id]
        card["balance"] = round(card["balance"] + (amount if kind == "refund" else -amount), 2)
    entry = {"transaction_type": kind, "amount": amount, "payment_method_id": method_id}
    order["payment_history"].append(entry)


def _address(address1: str, address2: str, city: str, state: str, country: str, zip: str) -> Json:
    return Address(
        address1=address1, address2=address2, city=city, state=state, country=country, zip=zip
    ).model_dump()
