"""The reads."""

from tautau.domains.generated.bank import records as forms
from tautau.domains.generated.bank.rulebook.desk import DESK
from tautau.domains.generated.bank.tools.toolkit import ACCOUNT, FAMILY_OF, AccountId, tools
from tautau.domains.generated.common import tools as common
from tautau.domains.generated.common.tools import CustomerId, get_customer
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import found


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
            for key, family in FAMILY_OF.items()
        ]
    }


def _logging_in(db: Records, email: str) -> Json:
    login = db.get("logins", email)  # spares a search through thousands
    return get_customer(db, login["customer_id"]) if login else common.customer_with(db, email)


common.add_identity(tools, DESK, forms.Customer, _logging_in)


@tools.read("GET /v1/customers/{customer_id}/business", forms.Business)
def get_business(db: Records, customer_id: CustomerId) -> Json:
    """Read the business that a customer owns."""
    return found(db.get("businesses", customer_id), "That customer has no business with us")


@tools.read("GET /v1/customers/{customer_id}/accounts", forms.Accounts)
def list_accounts(db: Records, customer_id: CustomerId) -> Json:
    """Read the accounts of a customer's that this desk can serve."""
    get_customer(db, customer_id)
    return {"accounts": [each for each in db.all("accounts") if each["customer_id"] == customer_id]}


@tools.read(f"GET {ACCOUNT}", forms.Account)
def get_account(db: Records, account_id: AccountId) -> Json:
    """Read an account of any kind, with its latest statement."""
    return found(db.get("accounts", account_id), "Account not found")
