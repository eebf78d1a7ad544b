"""What the bank keeps on record. The contract and the rules use the same words for each field."""

from dataclasses import dataclass, replace
from typing import Any

from tautau.policy.facts import Kind, count, days


@dataclass(frozen=True)
class Field:
    about: str  # a clause for a flag; else a noun phrase, which for a date is the event
    usual: Any  # what an unremarkable record has; a date as days ago, or None for never
    limits: Kind[int] | None = None  # what a request's limit on it may be
    is_floor: bool = False
    team: str | None = None  # takes over the requests that it stops, which are otherwise refused
    holder: str = ""

    @property
    def is_flag(self) -> bool:
        return self.usual is False


def dollars_in(low: int, high: int) -> range:
    """Amounts with odd cents."""
    return range(low * 100 + 1, high * 100, 7)


def _flag(about: str, team: str | None = None) -> Field:
    return Field(about, False, team=team)


def _floor(about: str, limits: Kind[int], usual: Any) -> Field:
    return Field(about, usual, limits, is_floor=True)


def _ceiling(about: str, limits: Kind[int], usual: Any = (0, 1)) -> Field:
    return Field(about, usual, limits)


def _pause(event: str, limits: Kind[int]) -> Field:
    return _floor(event, limits, (None, None, 800, 950))


_HOLDERS = {
    "customer": {
        "joined_on": _floor("the customer joined the bank", days(30, 180), range(1500, 4000)),
        "age": _floor("the customer's age in years", count(18, 25), range(27, 58)),
        "credit_score": _floor("the customer's credit score", count(580, 700), range(790, 851)),
        "income_cents": Field("the customer's yearly income", range(9_500_000, 16_000_000, 10_000)),
        "cards_held": _ceiling("the number of our credit cards that they hold", count(3, 8)),
        "accounts_held": _ceiling("the number of deposit accounts that they hold", count(4, 9)),
        "inquiries": _ceiling("the number of recent credit inquiries", count(3, 8)),
        "disputes": _ceiling("the number of disputes raised in the past year", count(3, 8)),
        "referrals": _ceiling("the number of referrals rewarded this year", count(3, 12)),
        "closures": _ceiling("the number of accounts closed in the past year", count(2, 5)),
        "applied_on": _pause("the customer last applied for credit", days(20, 90)),
        "denied_on": _pause("the customer was last denied credit", days(60, 200)),
        "bonus_paid_on": _pause("the customer last received a welcome bonus", days(300, 730)),
        "address_changed_on": _pause("the mailing address was changed", days(7, 45)),
        "phone_changed_on": _pause("the phone number was changed", days(3, 30)),
        "student": _flag("the customer is a student"),
        "military": _flag("the customer is on active military duty"),
        "employee": _flag("the customer works for the bank"),
        "non_resident": _flag("the customer lives outside the United States"),
        "bankruptcy": _flag("the customer has a bankruptcy on file"),
        "charge_off": _flag("the bank has written off a debt of the customer's"),
        "credit_frozen": _flag("the customer's credit report is frozen"),
        "id_expired": _flag("the identity document on file has expired"),
        "tax_id_missing": _flag("no taxpayer number is on file"),
        "email_unconfirmed": _flag("the customer's email address is unconfirmed"),
        "fraud_alert": _flag("the customer's profile carries a fraud alert", "fraud"),
        "watch_list": _flag("the customer's name matches a watch list", "compliance"),
    },
    "business": {
        "founded_on": _floor("the business was founded", days(90, 730), range(1200, 6000)),
        "revenue_cents": Field("yearly revenue", range(60_000_000, 90_000_000, 100_000)),
        "business_score": _floor("the business credit score", count(40, 70), range(80, 100)),
        "shares_held": _floor(
            "the number of shares in each hundred that the caller owns", count(20, 51), (60, 100)
        ),
        "employees": _ceiling("the number of employees", count(50, 250, 1), range(2, 40)),
        "nonprofit": _flag("the business is a nonprofit"),
        "sole_proprietor": _flag("the business is a sole proprietorship"),
        "tax_lien": _flag("the business has a tax lien"),
        "filings_overdue": _flag("the business's state filings are overdue"),
        "seasonal": _flag("the business trades only part of the year"),
        "cash_intensive": _flag("the business deals mostly in cash", "compliance"),
        "foreign_owned": _flag("the business has an owner abroad", "compliance"),
    },
    "account": {
        "opened_on": _floor("the account was opened", days(30, 240), range(1000, 1450)),
        "balance_cents": Field("the balance: owed on a card, else held", dollars_in(300, 1400)),
        "waivers": _ceiling("the number of fees refunded in the past year", count(2, 5)),
        "waived_on": _pause("a fee was last refunded", days(45, 180)),
        "switched_on": _pause("the account last changed product", days(90, 365)),
        "joint": _flag("the account has a joint owner"),
        "paperless": _flag("the account has paperless statements"),
        "open_dispute": _flag("the account has a dispute still open"),
        "legal_hold": _flag("the account is under a legal hold", "legal"),
    },
    "credit": {
        "limit_cents": Field("the credit limit", range(1_200_000, 1_600_000, 10_000)),
        "opening_spend_cents": Field("spending toward the welcome bonus", dollars_in(6500, 9000)),
        "yearly_spend_cents": Field("spending in the past year", dollars_in(1000, 4000)),
        "points": Field("reward points held", range(60_000, 99_000)),
        "extra_cards": Field("the number of other people who have a card on the account", (0, 1)),
        "late_payments": _ceiling("the number of late payments in the past year", count(2, 5)),
        "bounced_payments": _ceiling("the number of payments returned unpaid", count(2, 4)),
        "transfers": _ceiling("the number of balance transfers in the past year", count(2, 6)),
        "limit_raised_on": _pause("the credit limit was last raised", days(90, 270)),
        "replaced_on": _pause("the credit card was last replaced", days(10, 60)),
        "retained_on": _pause("a retention credit was last given", days(180, 540)),
        "plan_ended_on": _pause("the last hardship plan ended", days(180, 540)),
        "past_due": _flag("the account is past due"),
        "promotion": _flag("a promotional rate is running on the account"),
        "hardship": _flag("the account is on a hardship plan"),
        "autopay": _flag("the account is on automatic payment"),
    },
    "deposit": {
        "rate": Field("the yearly interest rate, in hundredths of one percent", range(150, 480, 5)),
        "pay_received_cents": Field("direct deposit since opening", dollars_in(5200, 9000)),
        "withdrawals": Field("the number of withdrawals so far this month", (0, 1)),
        "overdrafts": _ceiling("the number of overdrafts in the past year", count(3, 9)),
        "returned_deposits": _ceiling("the number of deposits returned unpaid", count(2, 5)),
        "wires_today": _ceiling("the number of wires already sent today", count(2, 5)),
        "stops": _ceiling("the number of stop payments in force", count(3, 9)),
        "checks_ordered_on": _pause("checks were last ordered", days(14, 60)),
        "direct_deposit": _flag("the account receives direct deposit"),
        "dormant": _flag("the account is marked dormant"),
        "collateral": _flag("the account is pledged for a loan", "lending"),
    },
    "debit_card": {
        "issued_on": _floor("the debit card was issued", days(5, 30), range(100, 480)),
        "pin_changed_on": _pause("the card's PIN was last changed", days(3, 21)),
        "lifted_on": _pause("a daily limit was last lifted", days(14, 60)),
        "unblocked_on": _pause("the debit card was last unblocked", days(3, 21)),
        "failed_pins": _ceiling("the number of wrong PIN entries", count(3, 9)),
        "replacements": _ceiling(
            "the number of debit cards replaced in the past year", count(3, 6)
        ),
        "claims": _ceiling("the number of debit claims in the past year", count(2, 6)),
        "risk_score": _ceiling("the debit card's risk score", count(55, 90), range(5, 40)),
        "notices": _ceiling("the number of travel notices on file", count(2, 5)),
        "virtual": _flag("the debit card is virtual only"),
        "pin_shared": _flag("the customer has shared their PIN"),
        "breached": _flag("the debit card was exposed in a data breach", "fraud"),
    },
    "entry": {
        "posted_on": _ceiling("the entry was posted", days(30, 120), range(1, 3)),
        "amount_cents": Field("the entry's amount", dollars_in(40, 140)),
        "pending": _flag("the entry is still pending"),
        "foreign": _flag("the entry was made abroad"),
        "recurring": _flag("the entry is a recurring payment"),
        "wallet": _flag("the entry was made with a digital wallet"),
        "pin_used": _flag("the entry was made with the card's PIN"),
        "other_bank": _flag("the entry came through another bank"),
        "claimed_before": _flag("the entry has been claimed on before"),
    },
}
HOLDERS = {
    holder: {name: replace(field, holder=holder) for name, field in fields.items()}
    for holder, fields in _HOLDERS.items()
}
FIELDS = {name: field for fields in HOLDERS.values() for name, field in fields.items()}
CATEGORIES = ("groceries", "dining", "travel", "fuel", "other")  # of an entry


def is_date(name: str) -> bool:
    return name.endswith("_on")
