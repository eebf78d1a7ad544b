"""Made-up banking records for a builder's kit. None of them is in the official data."""

from tautau.domains.official.banking_knowledge.environment import Banking
from tautau.domains.official.banking_knowledge.records import (
    BANK_HISTORY,
    CARD_ACCOUNTS,
    CARD_HISTORY,
)
from tautau.world.data import Json, freeze
from tautau.world.domain import Samples

_PEOPLE = (
    ("Ada Sample", "Blue Account", "Silver Rewards Card"),
    ("Ben Example", "Green Account", "Gold Rewards Card"),
)


def samples() -> Samples:
    database: Json = {}
    for number, person in enumerate(_PEOPLE, 1):
        for table, record in _customer(number, *person).items():
            database.setdefault(table, {"data": {}})["data"][next(iter(record.values()))] = record
    return Samples(freeze(Banking.loaded("agent", database, "samples")))


def _customer(number: int, name: str, level: str, card: str) -> Json:
    """One record for each of the main tables. Its first field is its key."""
    user, account = f"sample{number}", f"chk_sample{number}"
    return {
        "users": {
            "user_id": user,
            "name": name,
            "address": f"{number}0 Specimen Road, Dover, DE 1990{number}",
            "email": f"{name.replace(' ', '.').lower()}@example.com",
            "phone_number": f"555-010-000{number}",
            "date_of_birth": f"0{number}/11/198{number}",
        },
        "accounts": {
            "account_id": account,
            "user_id": user,
            "class": "checking",
            "level": level,
            "date_opened": "06/03/2024",
            "status": "OPEN",
            "current_holdings": f"{number}250.00",
        },
        "debit_cards": {
            "card_id": f"dbc_{user}",
            "account_id": account,
            "user_id": user,
            "cardholder_name": name.upper(),
            "last_4_digits": f"000{number}",
            "cvv": f"00{number}",
            "status": "ACTIVE",
            "issue_date": "06/03/2024",
            "expiration_date": "06/30/2028",
            "issue_reason": "new_account",
        },
        BANK_HISTORY: {
            "transaction_id": f"btxn_{user}",
            "account_id": account,
            "date": "11/03/2025",
            "description": "ATM WITHDRAWAL - SPECIMEN ROAD",
            "amount": -40.0,
            "type": "atm_withdrawal",
            "status": "posted",
        },
        CARD_ACCOUNTS: {
            "account_id": f"cc_{user}",
            "user_id": user,
            "card_type": card,
            "status": "ACTIVE",
            "date_of_account_open": "09/12/2024",
            "current_balance": "$80.00",
            "reward_points": "80 points",
        },
        CARD_HISTORY: {
            "transaction_id": f"txn_{user}",
            "user_id": user,
            "credit_card_type": card,
            "merchant_name": "Specimen Grocers",
            "transaction_amount": "$80.00",
            "transaction_date": "10/20/2025",
            "category": "Groceries",
            "status": "COMPLETED",
            "rewards_earned": "80 points",
        },
    }
