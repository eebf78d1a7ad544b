"""What the shop's rules know of a request."""

from functools import cached_property

from tautau.domains.generated.common.desk import DeskCase, Record
from tautau.policy.rules import Missing


class ShopCase(DeskCase):
    clock = "get_store"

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


def _names(said: str, name: str) -> bool:
    """People leave out the brand, or add an article."""
    return said.lower() in name.lower() or name.lower() in said.lower()
