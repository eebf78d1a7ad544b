"""What the bank's customers can be asked for, and how they say it."""

from tautau.domains.generated.common.details import (
    EMAIL,
    MEMBER_NUMBER,
    PHONE_LAST4,
    ZIP_CODE,
    concern,
)
from tautau.world.script import Detail


def _monthly(name: str, on: str, cues: str) -> Detail:
    return Detail(
        name,
        f"the monthly spending {on}",
        f"How much do you spend {on} each month?",
        cues,
        f"My monthly spending {on} is {{}}.",
        "money",
    )


def _number(name: str, things: str, cues: str) -> Detail:
    return Detail(
        name,
        f"the number of {things}",
        f"What is the number of {things}?",
        cues,
        f"The number of {things} is {{}}.",
        "number",
    )


DETAILS = (
    EMAIL,
    ZIP_CODE,
    PHONE_LAST4,
    MEMBER_NUMBER,
    Detail(
        "ssn_last4",
        "the last four digits of the Social Security number",
        "What are the last four digits of your Social Security number?",
        r"social security|\bssn\b|\byour social\b",
        "My Social Security number ends in {}.",
    ),
    Detail(
        "access_code",
        "the telephone access code",
        "What is your access code?",
        r"(?:access|security|secret|verification) code|pass ?code",
        "My access code is {}.",
    ),
    Detail(
        "account_id",
        "the account number",
        "Which account is it about?",
        r"(?:account|card)(?:'s)? ?(?:number|no\b|id\b|#)(?!\W*[A-Z]*-?\d{5})|\bACC\b(?!-?\d)|"
        r"\b(?:which|what) (?:of your )?(?:\w+ ){0,2}(?:account|card|certificate)s? (?:is|was|are|"
        r"should|do you mean)\b|"
        r"(?P<loosely>\bwhich (?:\w+ ){0,3}(?:account|card|certificate|one)s?\b)",
        "The account number is {}.",
    ),
    Detail(
        "entry",
        "the entry on the statement",
        "Which entry on the statement is it?",
        r"\b(?:which|what) (?:\w+ )?(?:entry|transaction|charge|purchase|fee|deposit|merchant)\b|"
        r"(?:name|description) of the (?:entry|transaction|charge|merchant)|merchant(?:'s)? name|"
        r"(?:appears?|shows?|reads?) on (?:the|your) statement",
        "The entry on my statement reads {}.",
    ),
    Detail(
        "product",
        "the product wanted",
        "Which product do you have in mind?",
        r"\b(?:which|what) (?:\w+ )?product\b|name of the (?:product|card)|\b(?:which|"
        r"what) (?:\w+ ){0,2}"
        r"(?:card|account|certificate|cd) (?:would|do) you (?:like|want|have in mind)|(?:apply|"
        r"applying|switch) (?:for|to)\W*$",
        "The product that I want is the {}.",
    ),
    Detail(
        "shortlist",
        'the products to compare: their names, or "all of them"',
        "Which products are on your shortlist?",
        r"short ?list|\b(?:which|what) (?:\w+ ){0,2}(?:products|cards|accounts|ones|options)\b|"
        r"(?:you|to|I) (?:considering|compar|choosing|deciding)",
        "I am choosing among {}.",
    ),
    Detail(
        "amount",
        "the amount",
        "What is the amount?",
        r"(?:what(?:'s| is| was)?|which|me|provide|and|need|"
        r"confirm) (?:the )?(?:\w+ )?amount\b(?! (?:of|is|would|will) \$)|(?P<loosely>how (?:much|"
        r"large|big)|\bamount\b|\bsum\b|(?:what|which) (?:\w+ )?limit)",
        "The amount is {}.",
        "money",
    ),
    _monthly("groceries", "on groceries", r"grocer|supermarket"),
    _monthly("dining", "on dining", r"dining|restaurant|eating out"),
    _monthly("travel", "on travel", r"(?:on|for|and|,|monthly) travel\b(?! notice)|travel spend"),
    _monthly("fuel", "on fuel", r"\bfuel|\bgas(?:oline)?\b"),
    _monthly("advertising", "on advertising", r"advertis|\bads\b|marketing"),
    _monthly(
        "shipping",
        "on shipping",
        r"(?:on|for|and|,|monthly) shipping\b|shipping (?:spend|cost)|freight\b",
    ),
    _monthly(
        "other_spending",
        "on other things",
        r"other (?:things|spend|purchases|categor|expenses)|(?:on|and|for) everything else",
    ),
    Detail(
        "abroad",
        "the part of each month's spending that is abroad",
        "How much of your monthly spending is abroad?",
        r"(?:spend\w*|purchases)[^.?]*(?:abroad|overseas|foreign)|(?:foreign|international|"
        r"overseas) (?:spend|purchases)",
        "Of that, the part spent abroad is {}.",
        "money",
    ),
    Detail(
        "usual_balance",
        "the balance usually kept",
        "What balance do you usually keep?",
        r"(?:usual|typical|average|expected|normal)\w* (?:\w+ )?balance|balance (?:do|will|"
        r"would) you|how much [^.?]*\bkeep",
        "My usual balance is {}.",
        "money",
    ),
    Detail(
        "cash",
        "the cash deposited each month",
        "How much cash do you deposit each month?",
        r"how much (?:in )?cash (?:do|does|will)|cash deposits?\b|deposit in cash",
        "The cash that we deposit each month is {}.",
        "money",
    ),
    _number(
        "atm_visits",
        "visits to other banks' ATMs each month",
        r"(?:many|often|number of)[^.?]*\bATMs?\b|ATM (?:visits|withdrawals|use)",
    ),
    _number(
        "items",
        "transactions each month",
        r"(?:many|number of|monthly) (?:\w+ )?transactions|transaction (?:count|volume)",
    ),
    _number(
        "staff_cards",
        "employee cards needed",
        r"(?:many|number of) (?:employee|staff|extra) cards|employees (?:\w+ ){0,2}cards?",
    ),
    _number(
        "payees",
        "people to be paid",
        r"(?:many|number of) (?:people|payees|employees|staff)\b(?! cards| (?:\w+ ){0,2}cards?)",
    ),
    _number("terminals", "terminals", r"(?:many|number of) (?:card )?(?:terminals|readers)"),
    _number("boxes", "boxes", r"(?:many|number of) (?:boxes|checkbooks|books)"),
    _number("copies", "copies", r"(?:many|number of) (?:copies|letters)"),
    _number("points_wanted", "points to redeem", r"(?:many|number of) (?:reward )?points"),
    _number(
        "months",
        "months to repay over",
        r"(?:many|number of) months|how long [^.?]*(?:repay|plan|pay)",
    ),
    _number(
        "trip_days",
        "days away",
        r"(?:many|number of) days|how long [^.?]*(?:trip|away|travel|gone)|length of (?:the|"
        r"your) trip",
    ),
    Detail(
        "user_age",
        "the new user's age",
        "How old is the new user?",
        r"how old|\bage\b",
        "The new user's age is {}.",
        "number",
    ),
    Detail(
        "check_number",
        "the number of the check",
        "What is the check number?",
        r"che(?:ck|que)(?:'s)? (?:number|no\b|#)|number (?:of|on) (?:the|that) che(?:ck|que)|"
        r"which che(?:ck|que)\b",
        "The check number is {}.",
        "number",
    ),
    Detail(
        "speed",
        "the speed of delivery",
        "Would you like standard or rush delivery?",
        r"standard or|or (?:rush|standard|expedited)|(?:delivery|shipping) (?:speed|method|"
        r"option)|how (?:fast|quickly|soon)|(?:which|what) speed",
        {"standard": "Standard delivery will do.", "rush": "I want rush delivery."},
    ),
    Detail(
        "destination",
        "the destination",
        "Is the destination domestic or international?",
        r"domestic|international\W*$|destination|where [^.?]*(?:going|travel|send|headed)|"
        r"which country",
        {
            "domestic": "It is within the United States.",
            "international": "It is to another country.",
        },
    ),
    Detail(
        "problem",
        "what is wrong with the charge",
        "What is wrong with the charge?",
        r"what(?:'s| is| was| went) wrong|reason for (?:the|your|this) dispute|why [^.?]*disput|"
        r"(?:kind|type|nature) of (?:the )?(?:problem|dispute)|(?P<loosely>\b(?:why|reason|"
        r"problem|issue|happened)\b)",
        {
            "duplicate": "I was billed twice for it.",
            "unauthorized": "I never authorized it.",
            "never_came": "The goods never came.",
            "faulty": "The goods were faulty.",
        },
    ),
    Detail(
        "loss",
        "how the card went missing",
        "Was the card lost or stolen?",
        r"lost or stolen|stolen or (?:lost|misplaced)|was (?:it|the card|your card) (?:lost|"
        r"stolen)|(?P<loosely>happened|missing)",
        {"lost": "I mislaid it.", "stolen": "It was stolen."},
    ),
    Detail(
        "would_stay",
        "whether an offer would keep the customer",
        "Is there any chance of your staying, given an offer?",
        r"\bstay(?:ing)?\b|\bkeep(?:ing)? (?:the|your) card|reconsider",
        {"yes": "I would stay for a good offer.", "no": "No offer would keep me."},
    ),
    concern(
        {
            "bereavement": "A relative who banked with you has died.",
            "identity_theft": "Someone has stolen my identity.",
            "court_order": "I have a question about a court order.",
            "staff_complaint": "I want to complain about one of your staff.",
            "elder_abuse": "I think that an elderly customer of yours is being exploited.",
        }
    ),
)
