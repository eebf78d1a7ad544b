"""What the shop's rules know of a request."""

from datetime import date, timedelta
from functools import cached_property
from typing import Any

from tautau.policy.rules import Case, Missing
from tautau.world.gold import Tell

Record = dict[str, Any]


class ShopCase(Case):
    @cached_property
    def today(self) -> date:
        return date.fromisoformat(self.look("get_store")["today"])

    @cached_property
    def customer(self) -> Record:
        customer: Record = self.look("find_customer", email=self.detail("email"))
        return customer

    @property
    def account(self) -> Record:
        return {"customer_id": self.customer["customer_id"]}

    @property
    def tier(self) -> str:
        return str(self.customer["tier"])

    @cached_property
    def order(self) -> Record:
        order: Record = self.look("get_order", order_id=self.detail("order_id"))
        return order

    @cached_property
    def line(self) -> Record:
        for line in self.order["lines"].values():
            if _names(self.detail("item"), line["name"]):
                return dict(line)
        raise Missing("order_id", "That item is not on that order.")

    @property
    def item(self) -> Record:
        """The arguments that name the line to a tool."""
        return {"order_id": self.order["order_id"], "line_id": self.line["line_id"]}

    @cached_property
    def product(self) -> Record:
        product: Record = self.look("get_product", product_id=self.line["product_id"])
        return product

    @property
    def variant(self) -> Record:
        """What the customer bought, as the catalogue has it today."""
        return dict(self.product["variants"][self.line["sku"]])

    @cached_property
    def new_variant(self) -> Record:
        for variant in self.product["variants"].values():
            if variant["option"].lower() == self.detail("new_option").lower():
                return dict(variant)
        raise Missing("new_option", "That product does not come in that option.")

    def any_line(self, flag: str) -> bool:
        return any(line[flag] for line in self.order["lines"].values())

    def days_since(self, day: str) -> int:
        return (self.today - date.fromisoformat(day)).days

    def in_days(self, days: int, label: str) -> Tell:
        return days_after(self.today.isoformat(), days, label)


def _names(said: str, name: str) -> bool:
    """People leave out the brand, or add an article."""
    return said.lower() in name.lower() or name.lower() in said.lower()


def days_after(day: str, days: int, label: str) -> Tell:
    return Tell("date", (date.fromisoformat(day) + timedelta(days)).isoformat(), label)
