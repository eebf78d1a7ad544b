"""The forms of the shop's records, as its REST contract states them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel

from tautau.domains.generated.common.tools import Address
from tautau.world.tools import about

Category = Literal[
    "apparel", "footwear", "beauty", "toys", "electronics", "appliances", "furniture", "jewelry"
]
Destination = Literal["original", "store_credit"]
Team = Literal[
    "supervisor",
    "billing",
    "fraud",
    "marketplace",
    "freight",
    "carrier_claims",
    "product_safety",
    "legal",
    "privacy",
    "sales",
    "customer_relations",
]


class Store(BaseModel):
    name: str
    today: date


class Customer(BaseModel):
    customer_id: str
    name: str
    email: str
    phone: str
    member_number: str
    address: Address
    tier: Literal["basic", "silver", "gold"]
    joined_on: date
    points: int
    store_credit_cents: int
    open_dispute: Annotated[bool, about("A payment dispute is open.")]
    returns_last_year: Annotated[int, about("Not counting this contact; so too the next two.")]
    exchanges_last_year: int
    missing_reports_last_year: int
    last_goodwill_on: date | None
    email_changed_on: date | None


class Line(BaseModel):
    line_id: str
    product_id: str
    sku: Annotated[str, about("The key of this option in the product's variants.")]
    name: str
    option: str
    category: Category
    price_cents: Annotated[int, about("The price paid, net of earlier adjustments.")]
    clearance: Annotated[bool, about("Bought on clearance.")]
    personalized: bool
    marketplace: Annotated[bool, about("Sold by a marketplace seller.")]
    oversized: bool
    lithium_battery: bool
    protection_plan: bool
    coupon_used: bool
    price_adjusted: Annotated[bool, about("It has had a price adjustment.")]
    from_exchange: Annotated[bool, about("It was itself sent in an exchange.")]
    earlier_repairs: int
    after_sale: Annotated[
        Literal["return", "exchange"] | None, about("A return or exchange that is under way.")
    ]


class Transaction(BaseModel):
    kind: Literal["charge", "refund"]
    amount_cents: int
    method: Destination
    reason: str


class Order(BaseModel):
    order_id: str
    customer_id: str
    status: Literal["placed", "packed", "shipped", "delivered", "cancelled"]
    placed_on: date
    promised_on: Annotated[date, about("The promised date of delivery.")]
    shipped_on: date | None
    delivered_on: date | None
    tracking_number: str | None
    signed_for: bool
    weather_delay: Annotated[bool, about("The carrier puts a delay down to weather.")]
    is_gift: bool
    address: Address
    payment_method: Literal["card", "paypal", "gift_card", "installments"]
    shipping_method: Literal["standard", "express", "overnight"]
    shipping_cents: Annotated[int, about("The shipping charge paid.")]
    subtotal_cents: int
    item_changes: Annotated[int, about("How often an item has been changed before shipping.")]
    lines: dict[str, Line]
    transactions: list[Transaction]


class Orders(BaseModel):
    orders: list[Order]


class Variant(BaseModel):
    sku: str
    option: str
    price_cents: Annotated[int, about("Today's price.")]
    in_stock: bool


class Product(BaseModel):
    product_id: str
    name: str
    category: Category
    flash_sale: Annotated[bool, about("Today's prices are a flash sale.")]
    variants: dict[str, Variant]


class Return(BaseModel):
    return_id: str
    refund_cents: int
    refund_to: Destination
    carriage: Literal["label", "pickup", "keep"]


class Exchange(BaseModel):
    exchange_id: str
    new_sku: str


class Claim(BaseModel):
    claim_id: str
    remedy: Literal["repair", "replace", "store_credit"]


class MissingReport(BaseModel):
    order_id: str
    remedy: Literal["reship", "refund"]
