"""The shop's tools enforce mechanics and never policy, so a wrong belief leaves a wrong record."""

import re
from typing import Annotated, Literal

from tautau.domains.generated.common.tools import (
    Cents,
    CustomerId,
    add_identity,
    add_open_case,
    add_wrap_up,
    file_new,
    get_customer,
)
from tautau.domains.generated.shop import records as forms
from tautau.domains.generated.shop.records import Destination, Team
from tautau.domains.generated.shop.rulebook.book import RULEBOOK
from tautau.domains.generated.shop.rulebook.desk import DESK
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Conflict, Invalid, Toolkit, about, found

tools = Toolkit()

OrderId = Annotated[str, about("Such as ORD-12345678.")]
LineId = Annotated[str, about("A key of the order's lines.")]
Sku = Annotated[str, about("A key of the same product's variants.")]


@tools.read("GET /v1/store", forms.Store)
def get_store(db: Records) -> Json:
    """The store's name and today's date."""
    return found(db.get("store", "store"), "No store")


add_identity(tools, DESK, forms.Customer)


@tools.read("GET /v1/customers/{customer_id}/orders", forms.Orders)
def list_orders(db: Records, customer_id: CustomerId) -> Json:
    """Read all of a customer's orders."""
    get_customer(db, customer_id)
    return {"orders": [order for order in db.all("orders") if order["customer_id"] == customer_id]}


@tools.read("GET /v1/orders/{order_id}", forms.Order)
def get_order(db: Records, order_id: OrderId) -> Json:
    """Read an order."""
    return found(db.get("orders", order_id), "Order not found")


@tools.read("GET /v1/products/{product_id}", forms.Product)
def get_product(db: Records, product_id: str) -> Json:
    """Read a product, with today's price and stock for each option."""
    return found(db.get("products", product_id), "Product not found")


@tools.write("POST /v1/orders/{order_id}/cancellation", forms.Order)
def cancel_order(db: Records, order_id: OrderId, refund_cents: Cents) -> Json:
    """Cancel a whole order, and refund an amount to the original payment method."""
    order = _order(db, order_id)
    order["status"] = "cancelled"
    _settle(db, order, "cancellation", refund=refund_cents)
    return order


@tools.write("PUT /v1/orders/{order_id}/address", forms.Order)
def change_order_address(
    db: Records,
    order_id: OrderId,
    street: Annotated[str, about("Number and street, or PO box.", min_length=1, max_length=200)],
    city: Annotated[str, about("The city.", min_length=1, max_length=100)],
    state: Annotated[str, about("Two letters.", pattern=r"^[A-Za-z]{2}$")],
    zip_code: Annotated[str, about("Five digits.", pattern=r"^[0-9]{5}$")],
    charge_cents: Cents = 0,
) -> Json:
    """Send an order to another address, and charge a fee."""
    order = _order(db, order_id)
    parts = {"street": street, "city": city, "state": state, "zip_code": zip_code}
    # Capitals and no punctuation, as on a label: spelling "P.O. Box" either way is no mistake.
    order["address"] = {
        k: " ".join(re.sub("[.,]", "", v).upper().split()) for k, v in parts.items()
    }
    _settle(db, order, "address change", charge=charge_cents)
    return order


@tools.write("PUT /v1/orders/{order_id}/lines/{line_id}/option", forms.Order)
def change_item(
    db: Records,
    order_id: OrderId,
    line_id: LineId,
    new_sku: Sku,
    charge_cents: Cents = 0,
    refund_cents: Cents = 0,
) -> Json:
    """Change a line to another option of its product, with a charge or a refund."""
    order, line = _line(db, order_id, line_id)
    variant = _stocked(db, line, new_sku)
    _settle(db, order, "item change", charge=charge_cents, refund=refund_cents)
    line.update(sku=new_sku, option=variant["option"])
    order["item_changes"] += 1
    return order


@tools.write("PUT /v1/orders/{order_id}/shipping-method", forms.Order)
def upgrade_shipping(
    db: Records, order_id: OrderId, method: Literal["express", "overnight"], charge_cents: Cents = 0
) -> Json:
    """Move an order to another shipping method, and charge for it."""
    order = _order(db, order_id)
    if order["shipping_method"] == method:
        raise Conflict("The order already has that shipping method")
    order["shipping_method"] = method
    _settle(db, order, "shipping upgrade", charge=charge_cents)
    return order


@tools.write("POST /v1/orders/{order_id}/lines/{line_id}/return", forms.Return)
def open_return(
    db: Records,
    order_id: OrderId,
    line_id: LineId,
    refund_cents: Cents,
    refund_to: Destination,
    carriage: Literal["label", "pickup", "keep"],
) -> Json:
    """Open the return of one line, and issue its refund."""
    order, line = _line(db, order_id, line_id, unclaimed=True)
    line["after_sale"] = "return"
    _settle(db, order, "return", refund=refund_cents, to=refund_to)
    terms = {"refund_cents": refund_cents, "refund_to": refund_to, "carriage": carriage}
    return file_new(db, "returns", "return_id", "RMA", f"{order_id}.{line_id}", terms)


@tools.write("POST /v1/orders/{order_id}/lines/{line_id}/exchange", forms.Exchange)
def open_exchange(
    db: Records,
    order_id: OrderId,
    line_id: LineId,
    new_sku: Sku,
    charge_cents: Cents = 0,
    refund_cents: Cents = 0,
) -> Json:
    """Open the exchange of one line for another option, with a net charge or refund."""
    order, line = _line(db, order_id, line_id, unclaimed=True)
    _stocked(db, line, new_sku)
    _settle(db, order, "exchange", charge=charge_cents, refund=refund_cents)
    line["after_sale"] = "exchange"
    return file_new(
        db, "exchanges", "exchange_id", "EXC", f"{order_id}.{line_id}", {"new_sku": new_sku}
    )


@tools.write("POST /v1/orders/{order_id}/lines/{line_id}/warranty-claim", forms.Claim)
def open_warranty_claim(
    db: Records,
    order_id: OrderId,
    line_id: LineId,
    remedy: Literal["repair", "replace", "store_credit"],
    charge_cents: Cents = 0,
    credit_cents: Cents = 0,
) -> Json:
    """Open a warranty claim on one line, with a charge or with store credit."""
    order, _ = _line(db, order_id, line_id)
    _one_way(charge_cents, credit_cents)
    claim = file_new(db, "claims", "claim_id", "CLM", f"{order_id}.{line_id}", {"remedy": remedy})
    _settle(db, order, "warranty", charge=charge_cents, refund=credit_cents, to="store_credit")
    return claim


@tools.write("POST /v1/orders/{order_id}/lines/{line_id}/price-adjustments", forms.Order)
def adjust_price(
    db: Records, order_id: OrderId, line_id: LineId, refund_cents: Cents, refund_to: Destination
) -> Json:
    """Pay back part of a line's price, for a price adjustment or a price match."""
    order, line = _line(db, order_id, line_id)
    if not 0 < refund_cents <= line["price_cents"]:
        raise Invalid("The amount must be more than zero, and at most the price paid")
    line.update(price_cents=line["price_cents"] - refund_cents, price_adjusted=True)
    _settle(db, order, "price adjustment", refund=refund_cents, to=refund_to)
    return order


@tools.write("POST /v1/orders/{order_id}/missing-report", forms.MissingReport)
def report_missing(
    db: Records, order_id: OrderId, remedy: Literal["reship", "refund"], refund_cents: Cents = 0
) -> Json:
    """Report an order as missing, and send it again or refund it to the original method."""
    order = _order(db, order_id)
    if db.get("missing_reports", order_id):
        raise Conflict("The order has already been reported missing")
    _settle(db, order, "missing parcel", refund=refund_cents)
    return db.put("missing_reports", order_id, {"order_id": order_id, "remedy": remedy})


@tools.write("POST /v1/orders/{order_id}/delay-compensations", forms.Order)
def compensate_delay(
    db: Records, order_id: OrderId, refund_cents: Cents, refund_to: Destination
) -> Json:
    """Make amends for a late order: goodwill as store credit, or a refund."""
    order = _order(db, order_id)
    _settle(db, order, "late delivery", refund=refund_cents, to=refund_to)
    return order


@tools.write("PUT /v1/customers/{customer_id}/email", forms.Customer)
def change_email(
    db: Records,
    customer_id: CustomerId,
    email: Annotated[str, about("The new address.", pattern=r"^[^@\s]+@[^@\s]+$", max_length=200)],
) -> Json:
    """Change the account's email address."""
    get_customer(db, customer_id)
    if any(other["email"] == email.lower() for other in db.all("customers")):
        raise Conflict("An account already has that email address")
    customer = db.edit("customers", customer_id)
    customer.update(email=email.lower(), email_changed_on=get_store(db)["today"])
    return customer


@tools.write("POST /v1/customers/{customer_id}/redemptions", forms.Customer)
def redeem_points(
    db: Records,
    customer_id: CustomerId,
    points: Annotated[int, about("How many to take.", gt=0)],
    credit_cents: Cents,
) -> Json:
    """Take points from the account, and add store credit to it."""
    if points > get_customer(db, customer_id)["points"]:
        raise Conflict("The account holds fewer points than that")
    customer = db.edit("customers", customer_id)
    customer["points"] -= points
    customer["store_credit_cents"] += credit_cents
    return customer


add_open_case(tools, RULEBOOK, Team)
add_wrap_up(tools, RULEBOOK)


def _order(db: Records, order_id: str) -> Json:
    if get_order(db, order_id)["status"] == "cancelled":
        raise Conflict("The order has been cancelled")
    return db.edit("orders", order_id)


def _line(db: Records, order_id: str, line_id: str, unclaimed: bool = False) -> tuple[Json, Json]:
    order = _order(db, order_id)
    line = found(order["lines"].get(line_id), "Line not found")
    if unclaimed and line["after_sale"]:
        raise Conflict("The line is already being returned or exchanged")
    return order, line


def _stocked(db: Records, line: Json, sku: str) -> Json:
    variant = found(get_product(db, line["product_id"])["variants"].get(sku), "SKU not found")
    if not variant["in_stock"]:
        raise Conflict("That option is out of stock")
    return variant


def _one_way(charge: int, refund: int) -> None:
    if charge and refund:
        raise Invalid("Give one net amount: a charge or a refund, and not both")


def _settle(
    db: Records, order: Json, reason: str, charge: int = 0, refund: int = 0, to: str = "original"
) -> None:
    _one_way(charge, refund)
    if charge or refund:
        kind, method = ("charge", "original") if charge else ("refund", to)
        entry = {"kind": kind, "amount_cents": charge or refund, "method": method, "reason": reason}
        order["transactions"].append(entry)
    if refund and to == "store_credit":
        db.edit("customers", order["customer_id"])["store_credit_cents"] += refund
