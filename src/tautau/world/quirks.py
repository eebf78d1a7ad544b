"""Every oddity of the original that the official score rests on, with the reason it is kept.

Code that has one names it. Those that the strict verdict's tools mend ask `Records.keeps`.
"""

from enum import Enum, unique


@unique
class Quirk(Enum):
    # Grading
    ANY_STATE = (
        "A task with no list of actions and no list of state assertions accepts any records. "
        "Such tasks are left to the judge."
    )
    FAILED_GOLD = (
        "A gold call that fails is passed over. The target of 15 retail tasks is what remains."
    )
    UNSYNCED_GOLD = (
        "Gold calls run without telecom's sync, so a correct conversation can have a DB part of 0. "
        "Results files report that part."
    )
    ANY_CALL = (
        "An action is matched by any call of its name, from either side, failed or not, and only "
        "the keys that the call gives are compared. The ACTION part is defined so."
    )
    SUBSTRING = (
        "A thing is told if it occurs within any agent text, delivered or not, once commas and "
        "case are removed. The COMMUNICATE part is defined so."
    )

    # All tools
    UNCHECKED_ARGUMENTS = (
        "Arguments are not held to the schema, and a field keeps a value as it was given. So 2 and "
        "2.0 leave different records, and the hash tells them apart."
    )

    # Mock
    ONE_DATABASE = (
        "Initial data for one side replaces the other side's database too. That side's tools then "
        "fail, and both hashes cover the same records."
    )

    # Airline
    THREE_IDS = (
        "New reservations, and each customer's new certificates, take one of three fixed ids in "
        "turn, and a fourth is refused. Gold states hold those ids."
    )
    NOTHING_RELEASED = (
        "Only a booking changes the count of seats. A cancellation lists negated payments, "
        "restores no balance, and can be repeated. Gold states hold those counts and balances."
    )
    WHOLE_CERTIFICATE = (
        "A certificate is removed once any of it is spent, and naming it twice fails midway "
        "through the payment. The removal is in gold states."
    )
    TIMES_AS_TEXT = (
        "The one-stop search compares times as text, '+1' included, and takes the next day to be "
        "in May 2024, unpadded. It decides which flights an agent can find."
    )

    # Retail
    LAST_VARIANT = (
        "When several items of a pending order are changed, each takes the price and options of "
        "the last new variant, and the difference is recorded unrounded. Gold states hold both."
    )
    STILL_PENDING = (
        "An order whose items were changed still takes a new address or payment method. Agents "
        "that make the changes in that order pass."
    )
    REFUNDED_REFUND = (
        "A cancellation refunds every entry of the payment history, earlier refunds included. "
        "Replays compare the order that it returns."
    )

    # Telecom
    STALE_SIGNAL = (
        "The phone's signal changes only when a tool makes it search, so a resumed line needs a "
        "reboot. State assertions read the signal."
    )
    SPOILT_VPN = (
        "Breaking the VPN also spoils every later connection, so reconnecting does not help. The "
        "original leaks this to later tasks of its process; here it ends with the conversation."
    )
    COUNTED_BILLS = (
        "The original gives a new draft bill a random id, which no replay can repeat. Here they "
        "count from B00000001, as in its recorded behaviour."
    )
    PYTHON_WORDING = (
        "Numbers outside a record are sent as text, and the VPN's details as a Python dict. Models "
        "read these results, and replays compare them."
    )

    # Banking
    QUIET_REFUSALS = (
        "A refusal is an ordinary result whose text starts with 'Error' or 'Failed'. It does not "
        "count towards --max-errors, which decides how long a conversation may go on."
    )
    LOGGED_REFUSAL = (
        "A call of a discoverable write is logged in the records even when it is refused, so an "
        "attempt that changed nothing can fail a task. The hash covers the log."
    )
    UNLOCKED_BY_NAME = (
        "A discoverable tool also runs when it is called by its own name, with no unlocking and "
        "no entry in the log. Replays must do the same."
    )
    FLOAT_ARGUMENTS = (
        "Whole numbers in a discoverable call's arguments become floats, though not those of a "
        "tool that is being given. Stored values and minted ids have that form."
    )
    PASTED_LOOKUP = (
        "A lookup pastes its value into JSON unescaped, so a quote or a backslash changes the "
        "query. A broken one counts as finding the credit card account."
    )
    TEXT_BALANCES = (
        "Balances are rewritten as text, with a dollar sign or without by the tool, and a debit "
        "card order reads one with the sign as 0. Gold states hold that text."
    )
