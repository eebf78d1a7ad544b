"""The bank's products: families of look-alikes, whose terms the seed draws one by one."""

from dataclasses import dataclass
from functools import cached_property

from tautau.policy.facts import Kind


@dataclass(frozen=True)
class Family:
    name: str
    suffix: str
    series: str
    grades: str
    parts: tuple[str, ...]  # of an account's record

    @cached_property
    def products(self) -> dict[str, str]:
        """From id to name."""
        pairs = ((series, grade) for series in self.series.split() for grade in self.grades.split())
        return {f"{s}_{g}".lower(): f"{s} {g} {self.suffix}" for s, g in pairs}

    def named_in(self, words: str) -> list[str]:
        """People leave off the last word of a name."""
        said = "_".join(words.lower().split())
        return [product for product in self.products if product in said]


CARDS = Family(
    "card",
    "Card",
    "Summit Harbor Meridian Juniper Atlas Beacon Cascade Lumen",
    "Bronze Silver Gold Platinum Titanium",
    ("credit",),
)
CHECKING = Family(
    "checking",
    "Checking",
    "Bluebell Cobalt Evergreen Compass Anchor Prairie",
    "Lite Classic Signature Premier Elite",
    ("deposit", "debit_card"),
)
SAVINGS = Family(
    "savings",
    "Savings",
    "Acorn Granite Willow Keystone Orchard",
    "Seedling Harvest Prime Crest",
    ("deposit",),
)
CERTIFICATES = Family(
    "certificate",
    "Certificate",
    "Bedrock Ladder Vault Heritage",
    "Amber Jade Onyx Pearl",
    ("deposit",),
)
BUSINESS_ACCOUNTS = Family(
    "business_account",
    "Business Account",
    "Foundry Ledger Venture Guild Mercer",
    "Launch Growth Momentum Enterprise",
    ("deposit",),
)
BUSINESS_CARDS = Family(
    "business_card",
    "Business Card",
    "Ironwood Freightline Sterling Pinnacle",
    "Core Flex Pro Executive",
    ("credit",),
)
FAMILIES = (CARDS, CHECKING, SAVINGS, CERTIFICATES, BUSINESS_ACCOUNTS, BUSINESS_CARDS)


def rate(low: int, high: int, step: int = 5) -> Kind[int]:
    """A percentage, in hundredths of one percent."""
    return Kind("percent", range(low, high + 1, step), lambda n: f"{n // 100}.{n % 100:02}%", 1)
