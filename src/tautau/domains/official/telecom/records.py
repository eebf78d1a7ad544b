"""The carrier's records. Loading through these models gives the form that the hash covers."""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, PlainSerializer

_AS_TEXT = PlainSerializer(str, return_type=str)
Day = Annotated[datetime.date, _AS_TEXT]
Moment = Annotated[datetime.datetime, _AS_TEXT]


class Record(BaseModel, extra="forbid"):
    pass


class Plan(Record):
    plan_id: str
    name: str
    data_limit_gb: float
    price_per_month: float
    data_refueling_price_per_gb: float


class Device(Record):
    device_id: str
    device_type: Literal["phone", "router", "tablet", "watch", "other"]
    model: str
    imei: str | None = None
    is_esim_capable: bool
    activated: bool = False
    activation_date: Moment | None = None
    last_esim_transfer_date: Moment | None = None


class Line(Record):
    line_id: str
    phone_number: str
    status: Literal["Active", "Suspended", "Pending Activation", "Closed"] = "Pending Activation"
    plan_id: str
    device_id: str | None = None
    data_used_gb: float = 0.0
    data_refueling_gb: float = 0.0
    roaming_enabled: bool = False
    contract_end_date: Day | None = None
    last_plan_change_date: Day | None = None
    last_sim_replacement_date: Day | None = None
    suspension_start_date: Day | None = None


class LineItem(Record):
    description: str
    amount: float
    date: Day
    item_type: str


class Bill(Record):
    bill_id: str
    customer_id: str
    period_start: Day
    period_end: Day
    issue_date: Day
    total_due: float
    due_date: Day
    line_items: list[LineItem] = []
    status: Literal["Draft", "Issued", "Awaiting Payment", "Paid", "Overdue", "Disputed"] = "Draft"


class Address(Record):
    street: str
    city: str
    state: str
    zip_code: str


class PaymentMethod(Record):
    method_type: Literal["Credit Card", "Debit Card", "PayPal"]
    account_number_last_4: str
    expiration_date: str


class Customer(Record):
    customer_id: str
    full_name: str
    date_of_birth: str
    email: str
    phone_number: str
    address: Address
    account_status: Literal["Active", "Suspended", "Pending Verification", "Closed"] = (
        "Pending Verification"
    )
    payment_methods: list[PaymentMethod] = []
    line_ids: list[str] = []
    bill_ids: list[str] = []
    created_at: Moment = "2025-01-01"  # type: ignore[assignment]  # the default has no time of day
    last_extension_date: Day | None = None
    goodwill_credit_used_this_year: float = 0.0


class Database(Record):
    plans: list[Plan] = []
    customers: list[Customer] = []
    lines: list[Line] = []
    bills: list[Bill] = []
    devices: list[Device] = []


class LineChange(BaseModel):
    message: str
    line: Line


class DataUsage(BaseModel):
    """Amounts are decimal numbers, sent as text."""

    line_id: str
    data_used_gb: str
    data_limit_gb: str
    data_refueling_gb: str
    cycle_end_date: Day


class Refuelling(BaseModel):
    """Amounts are decimal numbers, sent as text."""

    message: str
    new_data_refueling_gb: str
    charge: str
