"""What the bank's own ATMs saw of a deposit."""

from tautau.domains.official.banking_knowledge.records import (
    BANK_HISTORY,
    record,
)
from tautau.domains.official.banking_knowledge.replies import (
    SINGLE,
    dollars,
    fields,
    given,
    lines,
    require,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    TransactionId,
    discoverable,
)
from tautau.world.records import Records

_SHORT_COUNT = """\
Deposit Time: {time}
ATM Location: Rho-Bank ATM #3921, {place}

--- ENVELOPE CONTENTS ---
Item 1: Personal Check
  - Check Number: {check}
  - Drawn On: {bank}
  - Payee: {payee}
  - Amount: $875.00
  - Memo: "October rent refund"
  - Signature: Present and legible
  - Date on Check: {date}

Item 2: Cash
  - Denomination breakdown:
    * 2 x $100 bills = $200.00
    * 3 x $20 bills = $60.00
  - Total Cash: $260.00

--- DEPOSIT SUMMARY ---
Check Total: $875.00
Cash Total: $260.00
GRAND TOTAL: $1,135.00

--- MACHINE RECORD ---
Amount Recorded by ATM: $385.00
DISCREPANCY DETECTED: $750.00 difference

--- IMAGE QUALITY ---
Envelope scan: CLEAR
Check front: CLEAR
Check back (endorsement): CLEAR - endorsed "For Deposit Only - {payee}"
Cash image: CLEAR - bills visible and countable


--- VERIFICATION NOTES ---
The envelope held $1,135.00 and the machine counted $385.00, so it is $750.00 short."""

_RIGHT_COUNT = """\
Deposit Time: 10:15 AM EST

--- ENVELOPE CONTENTS ---
Item 1: Personal Check
  - Check Number: 7392
  - Amount: $500.00

--- DEPOSIT SUMMARY ---
Check Total: $500.00
Cash Total: $0.00
GRAND TOTAL: $500.00

--- MACHINE RECORD ---
Amount Recorded by ATM: $500.00
No discrepancy detected.


--- VERIFICATION NOTES ---
The envelope held just what the machine counted, so nothing is missing."""

# By transaction: the machine, the envelope and its scan. No other deposit has images.
SCANS = {
    "btxn_834027370c20": (
        "3921",
        "00923",
        _SHORT_COUNT.format(
            time="3:47 PM CST",
            place="Cedar Lane Branch, Austin, TX",
            check=7284,
            bank="First Texas Bank",
            payee="Derek Yamamoto",
            date="11/03/2025",
        ),
    ),
    "btxn_test_deposit_001": (
        "3921",
        "00847",
        _SHORT_COUNT.format(
            time="2:34 PM EST",
            place="742 Oak Avenue, Portland, OR",
            check=4821,
            bank="First National Bank",
            payee="Linda Patterson",
            date="11/05/2025",
        ),
    ),
    "btxn_test_atm_dep_partial": ("5847", "00293", _RIGHT_COUNT),
}


@discoverable.read()
def get_atm_deposit_images_8473(db: Records, transaction_id: TransactionId) -> str:
    """Read the scans of the envelope and the checks of a deposit at a Rho-Bank ATM."""
    given(SINGLE, transaction_id=transaction_id)
    deposit = record(db, BANK_HISTORY, transaction_id)
    require(
        deposit.get("type") == "atm_deposit",
        f"Only ATM deposits have images, and '{transaction_id}' is not one.",
    )
    atm = deposit.get("description", "")
    require(
        any(name in atm.upper() for name in ("RHO-BANK", "RHOBANK")),
        f"'{transaction_id}' was made at a third-party ATM, whose images we do not have. "
        "Dispute it by asking the ATM's network for a chargeback.",
    )
    if transaction_id in SCANS:
        machine, envelope, scan = SCANS[transaction_id]
        atm = f"ATM #{machine}"
        found = lines(
            "\n\n=== ATM DEPOSIT ENVELOPE SCAN ===",
            f"Envelope ID: ENV-2025-{machine}-{envelope}",
            scan,
        )
    else:
        found = lines(
            f"Amount Recorded: {dollars(abs(deposit.get('amount', 0)))}",
            "\n--- IMAGE STATUS ---\nStatus: IMAGES NOT AVAILABLE",
            "Reason: The machine took none, or they were deleted after 90 days.",
            "\nA dispute then rests on the customer's word and the ATM's log, and can be slow.",
        )
    said = {
        "Transaction ID": transaction_id,
        "ATM": atm,
        "Deposit Date": deposit.get("date", "Unknown"),
    }
    return lines("ATM Deposit Image Retrieval Results", "=" * 37, fields(said), found, "")
