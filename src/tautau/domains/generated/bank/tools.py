"""The bank's tools enforce mechanics and never policy, so a wrong belief leaves a wrong record."""

from collections.abc import Callable
from typing import Annotated, Any

from tautau.domains.generated.bank import records as forms
from tautau.domains.generated.bank.records import Destination, Problem, Speed
from tautau.domains.generated.bank.rulebook.book import RULEBOOK
from tautau.domains.generated.bank.rulebook.products import FAMILIES
from tautau.domains.generated.common import tools as common
from tautau.domains.generated.common.tools import Cents, CustomerId, IntentName, Proof
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Conflict, Function, Invalid, Toolkit, about, found

tools = Toolkit()

AccountId = Annotated[str, about("Such as ACC-123456789.")]
EntryId = Annotated[str, about("A key of the account's entries.")]
ProductId = Annotated[str, about("From list_products, such as summit_gold.")]
Count = Annotated[int, about("A whole number.", ge=1, le=10**7)]
Rate = Annotated[int, about("In hundredths of one percent.", ge=0, le=10_000)]

_FAMILY_OF = {product: family for family in FAMILIES for product in family.products}
_ACCOUNT, _ENTRY = "/v1/accounts/{account_id}", "/v1/accounts/{account_id}/entries/{entry_id}"


def _on_account(route: str) -> Callable[[Function], Function]:
    return tools.write(f"POST {route}", forms.Account)


def _back_office(route: str) -> Callable[[Function], Function]:
    return tools.write(f"POST /v1/back-office/{route}", forms.Account, listed=False)


@tools.read("GET /v1/bank", forms.Bank)
def get_bank(db: Records) -> Json:
    """The bank's name and today's date."""
    return found(db.get("bank", "bank"), "No bank")


@tools.read("GET /v1/products", forms.Products)
def list_products(db: Records) -> Json:
    """Every product's id and name. Their terms are not kept in this system."""
    return {
        "products": [
            {"product": key, "name": family.products[key], "family": family.name}
            for key, family in _FAMILY_OF.items()
        ]
    }


@tools.read("GET /v1/customers", forms.Customer)
def find_customer(db: Records, email: str) -> Json:
    """Find a customer by their email address. This verifies nobody."""
    login = db.get("logins", email)  # spares a search through thousands
    return get_customer(db, login["customer_id"]) if login else common.customer_with(db, email)


@tools.read("GET /v1/customers/{customer_id}", forms.Customer)
def get_customer(db: Records, customer_id: CustomerId) -> Json:
    """Read a customer's profile."""
    return found(db.get("customers", customer_id), "Customer not found")


@tools.read("POST /v1/customers/{customer_id}/verifications", common.Verification)
def verify_identity(
    db: Records,
    customer_id: CustomerId,
    zip_code: Proof = None,
    phone_last4: Proof = None,
    member_number: Proof = None,
    ssn_last4: Proof = None,
    access_code: Proof = None,
) -> Json:
    """Check one or more details that the caller gave against their profile."""
    customer, hidden = get_customer(db, customer_id), db.get("credentials", customer_id) or {}
    return common.verification(
        [
            (zip_code, customer["address"]["zip_code"]),
            (phone_last4, customer["phone"][-4:]),
            (member_number, customer["member_number"]),
            (ssn_last4, hidden.get("ssn_last4")),
            (access_code, hidden.get("access_code")),
        ]
    )


@tools.read("GET /v1/customers/{customer_id}/business", forms.Business)
def get_business(db: Records, customer_id: CustomerId) -> Json:
    """Read the business that a customer owns."""
    return found(db.get("businesses", customer_id), "That customer has no business with us")


@tools.read("GET /v1/customers/{customer_id}/accounts", forms.Accounts)
def list_accounts(db: Records, customer_id: CustomerId) -> Json:
    """Read the accounts of a customer's that this desk can serve."""
    get_customer(db, customer_id)
    return {"accounts": [each for each in db.all("accounts") if each["customer_id"] == customer_id]}


@tools.read(f"GET {_ACCOUNT}", forms.Account)
def get_account(db: Records, account_id: AccountId) -> Json:
    """Read an account of any kind, with its latest statement."""
    return found(db.get("accounts", account_id), "Account not found")


# For a customer


@tools.write("PUT /v1/customers/{customer_id}/recommendations/{intent}", forms.Recommendation)
def record_recommendation(
    db: Records,
    customer_id: CustomerId,
    intent: IntentName,
    product: ProductId,
    estimate: Annotated[int, about("The product's value, gain or cost, in whole cents.", ge=0)],
) -> Json:
    """Note which product was recommended. This moves no money, and replaces an earlier note."""
    get_customer(db, customer_id)
    _require_part(product)
    return db.put(
        "recommendations", f"{customer_id}.{intent}", {"product": product, "estimate": estimate}
    )


@tools.write("POST /v1/customers/{customer_id}/credit-cards", forms.Application)
def open_credit_card(
    db: Records, customer_id: CustomerId, product: ProductId, limit_cents: Cents
) -> Json:
    """Approve a personal or business credit card, with its starting limit."""
    return _approve(db, customer_id, product, "credit", limit_cents=limit_cents)


@tools.write("POST /v1/customers/{customer_id}/deposit-accounts", forms.Application)
def open_deposit_account(
    db: Records,
    customer_id: CustomerId,
    product: ProductId,
    deposit_cents: Cents,
    credit_cents: Annotated[Cents, about("The bank's match, for a savings account alone.")] = 0,
    rate: Annotated[
        Rate,
        about("For a certificate alone: its rate with any boosts, in hundredths of one percent."),
    ] = 0,
) -> Json:
    """Open a checking, savings or business account, or a certificate."""
    return _approve(
        db,
        customer_id,
        product,
        "deposit",
        deposit_cents=deposit_cents,
        credit_cents=credit_cents,
        rate=rate,
    )


@tools.write("POST /v1/customers/{customer_id}/letters", forms.Letter)
def order_letter(db: Records, customer_id: CustomerId, copies: Count, fee_cents: Cents) -> Json:
    """Order a bank reference letter, and bill its fee."""
    get_customer(db, customer_id)
    return common.file_new(
        db, "letters", "letter_id", "LTR", customer_id, {"copies": copies, "fee_cents": fee_cents}
    )


# For any account


@_on_account(f"{_ACCOUNT}/closure")
def close_account(
    db: Records, account_id: AccountId, payout_cents: Cents, fee_cents: Cents = 0
) -> Json:
    """Close an account or a card, or redeem a certificate, and pay the customer out."""
    account = _log(db, account_id, None, "closure", payout_cents=payout_cents, fee_cents=fee_cents)
    account["status"] = "closed"
    if account["deposit"]:
        account["balance_cents"] = 0
    return account


@_on_account(f"{_ACCOUNT}/reissues")
def reissue_card(db: Records, account_id: AccountId, speed: Speed, fee_cents: Cents) -> Json:
    """Cancel the account's credit or debit card, and send a new one."""
    part = "credit" if get_account(db, account_id)["credit"] else "debit_card"
    return _log(db, account_id, part, "reissue", speed=speed, fee_cents=fee_cents)


@_on_account(f"{_ENTRY}/refunds")
def refund_fee(db: Records, account_id: AccountId, entry_id: EntryId, credit_cents: Cents) -> Json:
    """Give back some or all of a fee."""
    return _log(db, account_id, None, "fee refund", entry_id=entry_id, credit_cents=credit_cents)


# For credit cards


@_on_account(f"{_ACCOUNT}/product")
def switch_card(
    db: Records, account_id: AccountId, product: ProductId, fee_cents: Cents, credit_cents: Cents
) -> Json:
    """Change a credit card to another product, with a fee and a credit."""
    _require_part(product, "credit")
    account = _log(
        db, account_id, "credit", "switch", fee_cents=fee_cents, credit_cents=credit_cents
    )
    account["product"] = product
    return account


@_on_account(f"{_ACCOUNT}/balance-transfers")
def transfer_balance(
    db: Records, account_id: AccountId, amount_cents: Cents, fee_cents: Cents
) -> Json:
    """Move a debt from the lender on file onto a credit card."""
    return _log(
        db, account_id, "credit", "balance transfer", amount_cents=amount_cents, fee_cents=fee_cents
    )


@_on_account(f"{_ENTRY}/rewards")
def credit_rewards(
    db: Records, account_id: AccountId, entry_id: EntryId, credit_cents: Cents
) -> Json:
    """Credit the cash back that a purchase missed."""
    return _log(db, account_id, "credit", "cash back", entry_id=entry_id, credit_cents=credit_cents)


@_on_account(f"{_ACCOUNT}/referrals")
def reward_referral(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a card for a referral."""
    return _log(db, account_id, "credit", "referral", credit_cents=credit_cents)


@_on_account(f"{_ACCOUNT}/credit-limit")
def set_credit_limit(db: Records, account_id: AccountId, limit_cents: Cents) -> Json:
    """Give a card a new credit limit."""
    account = _log(db, account_id, "credit", "new limit")
    account["credit"]["limit_cents"] = limit_cents
    return account


@_on_account(f"{_ENTRY}/disputes")
def open_dispute(
    db: Records, account_id: AccountId, entry_id: EntryId, problem: Problem, credit_cents: Cents
) -> Json:
    """Dispute a credit card charge, with a provisional credit."""
    return _log(
        db,
        account_id,
        "credit",
        "dispute",
        entry_id=entry_id,
        problem=problem,
        credit_cents=credit_cents,
    )


@_on_account(f"{_ACCOUNT}/redemptions")
def redeem_points(db: Records, account_id: AccountId, points: Count, credit_cents: Cents) -> Json:
    """Turn points into a credit."""
    if points > (get_account(db, account_id)["credit"] or {}).get("points", 0):
        raise Conflict("The account holds fewer points than that")
    account = _log(db, account_id, "credit", "redemption", credit_cents=credit_cents)
    account["credit"]["points"] -= points
    return account


@_on_account(f"{_ACCOUNT}/retention-credits")
def give_retention_credit(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a card whose holder has agreed to keep it."""
    return _log(db, account_id, "credit", "retention", credit_cents=credit_cents)


@_on_account(f"{_ACCOUNT}/cardholders")
def add_cardholder(
    db: Records,
    account_id: AccountId,
    spending_limit_cents: Annotated[Cents, about("In whole cents; 0 for no limit of their own.")],
    fee_cents: Cents,
) -> Json:
    """Add an authorized user or an employee, who is then sent a form for their details."""
    account = _log(
        db,
        account_id,
        "credit",
        "cardholder",
        spending_limit_cents=spending_limit_cents,
        fee_cents=fee_cents,
    )
    account["credit"]["extra_cards"] += 1
    return account


@_back_office("card-bonuses/{account_id}")
def post_card_bonus(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a card's welcome bonus."""
    return _log(db, account_id, "credit", "welcome bonus", credit_cents=credit_cents)


@_back_office("hardship-plans/{account_id}")
def enroll_in_hardship(
    db: Records, account_id: AccountId, months: Count, payment_cents: Cents
) -> Json:
    """Put a card on a hardship plan."""
    account = _log(
        db, account_id, "credit", "hardship plan", months=months, payment_cents=payment_cents
    )
    account["credit"]["hardship"] = True
    return account


# For deposit accounts


@_on_account(f"{_ENTRY}/reversals")
def reverse_funding(
    db: Records, account_id: AccountId, entry_id: EntryId, fee_cents: Cents
) -> Json:
    """Send an opening deposit back, whole."""
    account = _log(db, account_id, "deposit", "reversal", entry_id=entry_id, fee_cents=fee_cents)
    account["balance_cents"] -= account["entries"][entry_id]["amount_cents"]
    return account


@_on_account(f"{_ACCOUNT}/wires")
def send_wire(
    db: Records,
    account_id: AccountId,
    destination: Destination,
    amount_cents: Cents,
    fee_cents: Cents,
) -> Json:
    """Wire money to the customer's saved payee, at home or abroad."""
    return _log(
        db,
        account_id,
        "deposit",
        "wire",
        destination=destination,
        amount_cents=amount_cents,
        fee_cents=fee_cents,
    )


@_on_account(f"{_ACCOUNT}/stop-payments")
def stop_check(db: Records, account_id: AccountId, check_number: Count, fee_cents: Cents) -> Json:
    """Stop payment of a check."""
    return _log(db, account_id, "deposit", "stop", check_number=check_number, fee_cents=fee_cents)


@_on_account(f"{_ACCOUNT}/withdrawals")
def withdraw_savings(
    db: Records, account_id: AccountId, amount_cents: Cents, fee_cents: Cents
) -> Json:
    """Move money from savings to the customer's linked account."""
    return _log(
        db, account_id, "deposit", "withdrawal", amount_cents=amount_cents, fee_cents=fee_cents
    )


@_on_account(f"{_ACCOUNT}/check-orders")
def order_checks(
    db: Records, account_id: AccountId, boxes: Count, speed: Speed, fee_cents: Cents
) -> Json:
    """Order boxes of checks."""
    return _log(db, account_id, "deposit", "checks", boxes=boxes, speed=speed, fee_cents=fee_cents)


@_on_account(f"{_ACCOUNT}/payroll-runs")
def run_payroll(
    db: Records,
    account_id: AccountId,
    payees: Count,
    speed: Speed,
    amount_cents: Cents,
    fee_cents: Cents,
) -> Json:
    """Pay the staff on the business's payroll file."""
    return _log(
        db,
        account_id,
        "deposit",
        "payroll",
        payees=payees,
        speed=speed,
        amount_cents=amount_cents,
        fee_cents=fee_cents,
    )


@_back_office("checking-bonuses/{account_id}")
def post_checking_bonus(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a checking account's welcome bonus."""
    return _log(db, account_id, "deposit", "welcome bonus", credit_cents=credit_cents)


@_back_office("holds/{account_id}/{entry_id}")
def lift_deposit_hold(
    db: Records, account_id: AccountId, entry_id: EntryId, release_cents: Cents
) -> Json:
    """Release a part of a held deposit."""
    return _log(
        db, account_id, "deposit", "release", entry_id=entry_id, release_cents=release_cents
    )


@_back_office("merchants/{account_id}")
def board_merchant(
    db: Records, account_id: AccountId, terminals: Count, rate: Rate, fee_cents: Cents
) -> Json:
    """Enroll a business in card acceptance."""
    return _log(
        db,
        account_id,
        "deposit",
        "card acceptance",
        terminals=terminals,
        rate=rate,
        fee_cents=fee_cents,
    )


# For debit cards


@_on_account(f"{_ENTRY}/claims")
def open_claim(db: Records, account_id: AccountId, entry_id: EntryId, credit_cents: Cents) -> Json:
    """Open a claim for debit card fraud or an ATM error, with a credit."""
    return _log(db, account_id, "debit_card", "claim", entry_id=entry_id, credit_cents=credit_cents)


@_on_account(f"{_ACCOUNT}/pin-mailers")
def mail_pin(db: Records, account_id: AccountId, fee_cents: Cents) -> Json:
    """Mail a new PIN for the debit card."""
    account = _log(db, account_id, "debit_card", "new PIN", fee_cents=fee_cents)
    account["debit_card"]["failed_pins"] = 0
    return account


@_on_account(f"{_ACCOUNT}/atm-limit")
def lift_atm_limit(db: Records, account_id: AccountId, daily_limit_cents: Cents) -> Json:
    """Give the debit card another daily ATM limit for a time."""
    return _log(db, account_id, "debit_card", "ATM limit", daily_limit_cents=daily_limit_cents)


@_on_account(f"{_ACCOUNT}/travel-notices")
def set_travel_notice(
    db: Records, account_id: AccountId, destination: Destination, days: Count, fee_cents: Cents
) -> Json:
    """Put a travel notice on the debit card."""
    return _log(
        db,
        account_id,
        "debit_card",
        "travel notice",
        destination=destination,
        days=days,
        fee_cents=fee_cents,
    )


@_back_office("security-blocks/{account_id}")
def clear_security_block(db: Records, account_id: AccountId, daily_limit_cents: Cents) -> Json:
    """Unblock a debit card, with a reduced daily limit."""
    return _log(db, account_id, "debit_card", "unblocking", daily_limit_cents=daily_limit_cents)


common.add_open_case(tools, RULEBOOK, forms.Team)
common.add_wrap_up(tools, RULEBOOK)


def _require_part(product: str, part: str | None = None) -> None:
    if product not in _FAMILY_OF:
        raise Invalid("No product has that id: see list_products")
    if part and part not in _FAMILY_OF[product].parts:
        raise Invalid(f"That is not a {part} product")


def _approve(db: Records, customer_id: str, product: str, part: str, **terms: int) -> Json:
    get_customer(db, customer_id)
    _require_part(product, part)
    key = f"{customer_id}.{product}"
    return common.file_new(
        db, "applications", "application_id", "APP", key, {"product": product, **terms}
    )


def _log(db: Records, account_id: str, part: str | None, action: str, **terms: Any) -> Json:
    """Notes an action on an account that has this part. An amount and a fee are taken from the
    customer, and a credit is given."""
    account = get_account(db, account_id)
    if account["status"] == "closed":
        raise Conflict("The account is closed")
    if part and not account[part]:
        raise Invalid(f"That needs an account with `{part}`, and this one has none")
    if "entry_id" in terms:
        found(account["entries"].get(terms["entry_id"]), "Entry not found")
    account = db.edit("accounts", account_id)
    taken = terms.get("amount_cents", 0) + terms.get("fee_cents", 0) - terms.get("credit_cents", 0)
    account["balance_cents"] += taken if account["credit"] else -taken
    account["activity"].append({"action": action, **terms})
    return account
