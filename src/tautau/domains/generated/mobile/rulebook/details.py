"""What the carrier's customers can be asked for, and how they say it."""

from tautau.domains.generated.common import details as common
from tautau.domains.generated.mobile.rulebook.bills import CHARGE_KINDS
from tautau.domains.generated.mobile.rulebook.plans import NAMES
from tautau.domains.generated.mobile.rulebook.roaming import COUNTRIES, UNSERVED
from tautau.world.script import Detail

_HOW_LONG = r"|(?P<loosely>how (?:long|many (?:\w+ )?(?:days|months|weeks))|duration|length)"

DETAILS = (
    common.EMAIL,
    common.ZIP_CODE,
    Detail(
        "account_number",
        "the account number",
        "What is your account number?",
        r"(?<!bank )\b(?:account|customer) (?:number|no\b|id\b|#)",
        "My account number is {}.",
    ),
    Detail(
        "birth_year",
        "the account holder's year of birth",
        "What is your year of birth?",
        r"\bbirth|\bborn\b|\bDOB\b",
        "I was born in {}.",
    ),
    common.CARD_LAST4,
    common.SUPPORT_PIN,
    Detail(
        "phone_number",
        "the phone number of the line",
        "What is the phone number of the line?",
        r"(?:phone|mobile|cell|line|line's|affected) number|\b(?:which|what) (?:of your )?"
        r"(?:\w+ )?(?:lines?|numbers?)\b|number (?:of|for|on) (?:the|that|your|this) (?:\w+ )?"
        r"(?:line|phone)|\bnumber (?:that )?you(?:'re| are|'d| would| need)|"
        r"(?P<loosely>(?:the|that|your) number)",
        "The line's number is {}.",
    ),
    Detail(
        "plan",
        "the plan in question",
        "Which plan do you have in mind?",
        r"\b(?:which|what) (?:\w+ ){0,3}plans?\b(?! (?:is your|are you (?:currently )?on))|"
        r"(?:new|desired|target) plan|name of the plan|\bstarter\b.*\bor\b|(?P<loosely>\bplan\b)",
        {plan: f"I mean the {plan.title()} plan." for plan in NAMES},
    ),
    Detail(
        "topic",
        "what the question about a plan is",
        "Is your question about the price or the allowance?",
        r"(?:price|cost)\b.*\bor\b.*\b(?:allowance|data)|(?:allowance|data)\b.*\bor\b.*\b(?:price|"
        r"cost)|what (?:\w+ ){2,4}to know|what(?:'s| is) (?:your|the) question|"
        r"(?P<loosely>question|\bfact\b|information)",
        {
            "price": "I want to know its monthly price.",
            "allowance": "I want to know its data allowance.",
        },
    ),
    Detail(
        "gigabytes",
        "how many GB to add",
        "How many GB would you like to add?",
        r"how (?:many (?:\w+ )?(?:GBs?|gig\w*)|much (?:\w+ )?data)|(?:number|amount) of (?:GB|gig|"
        r"data)|(?P<loosely>how (?:much|many)|\bsize\b|amount)",
        "Please add {} GB.",
        "number",
    ),
    Detail(
        "payment_method",
        "how the bill is to be paid",
        "Are you paying by card or from your bank account?",
        r"\bcard\b.*\bor\b.*\bbank|\bbank\b.*\bor\b.*\bcard|payment method(?! on file)|"
        r"method of payment|how (?:\w+ ){2,4}(?:to pay|paying)",
        {"card": "I will pay by card.", "bank": "I will pay from my bank account."},
    ),
    Detail(
        "extra_days",
        "how many more days are needed to pay",
        "How many extra days do you need to pay?",
        r"(?:extra|more|additional) (?:days|time)|how (?:long|many days).*\b(?:exten|to pay)"
        + _HOW_LONG,
        "Give me {} more days.",
        "number",
    ),
    Detail(
        "charge_kind",
        "what the disputed charge was for",
        "Which charge do you dispute?",
        r"\b(?:which|what) (?:\w+ ){0,3}charges?\b|charge (?:was|is) for|"
        r"what (?:\w+ ){2,4}disput|(?P<loosely>\bcharges?\b)",
        {kind: f"It is the charge for {words}." for kind, words in CHARGE_KINDS.items()},
    ),
    Detail(
        "loss",
        "whether the phone was lost or stolen",
        "Was the phone lost or stolen?",
        r"\blost\b.*\bstolen|\bstolen\b.*\blost|what happened to (?:the|your) (?:phone|handset|"
        r"device)|(?P<loosely>\blost\b|stolen|reason|\bwhy\b|happened)",
        {"lost": "I lost it.", "stolen": "It was stolen."},
    ),
    Detail(
        "months",
        "how many months the hold should last",
        "For how many months should the line be on hold?",
        r"how many months|number of months|how long.*\b(?:hold|pause)" + _HOW_LONG,
        "The hold should last {} months.",
        "number",
    ),
    Detail(
        "sim_kind",
        "the kind of SIM wanted",
        "Which kind of SIM do you need, a card or an eSIM?",
        r"(?:kind|type|sort) of SIM|SIM type|(?:card|physical).*\bor\b.*\be-?SIM|"
        r"\be-?SIM\b.*\bor\b.*(?:card|physical)",
        {"card": "I want a SIM card.", "esim": "I want an eSIM."},
    ),
    Detail(
        "country",
        "the country of the trip",
        "Which country are you going to?",
        r"\b(?:which|what) countr|destination|where (?:\w+ ){2,3}(?:going|travel|head|off to)|"
        r"(?:the|your) country|(?P<loosely>\bwhere\b|countr)",
        {name: f"I am going to {name.title()}." for name in (*COUNTRIES, UNSERVED)},
    ),
    Detail(
        "trip_days",
        "the length of the trip in days",
        "How many days is your trip?",
        r"(?:days|long|length|duration).*\b(?:trip|stay|abroad|travel|pass)\b" + _HOW_LONG,
        "The trip lasts {} days.",
        "number",
    ),
    common.concern(
        {
            "bereavement": "Someone who used this account has died.",
            "nuisance_calls": "I keep getting nuisance calls.",
            "call_records": "I need a copy of my call records.",
            "mast_complaint": "I have a complaint about your mast next to my home.",
        }
    ),
)
