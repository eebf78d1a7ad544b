"""What any business's customers can be asked for. Standard library only."""

from collections.abc import Mapping

from tautau.world.script import Detail

EMAIL = Detail(
    "email",
    "the email address on the account",
    "What is the email address on your account?",
    r"(?<!new )(?<!updated )(?<!preferred )(?<!confirmation )(?<!by )(?<!via )\be-?mail\b"
    r"(?!(?: address)?(?: that)? (?:(?:would|do) you (?:like|want|prefer)|you(?:'d|"
    r" would)? (?:like|want|prefer)|(?:should|shall) (?:I|we) (?!look|search)|you (?:plan|"
    r"wish)))|(?:current|old|existing) (?:and (?:the |your )?new )?(?:one\b|e-?mail)|"
    r"who am I (?:speaking|talking)|(?:find|locate|look up|pull up) your account\W*$|"
    r"address (?:did|do) you (?:use to )?(?:sign|log|register)|"
    r"(?:log|sign)(?:ged|ed)? ?(?:in|up) with|(?:the|your) login\b(?! e-?mail)|"
    r"(?:old|registered|previous|former) (?:address|inbox)|address was\b|"
    r"address (?:that )?you (?:signed|registered|log)",
    "My email is {}.",
)
ZIP_CODE = Detail(
    "zip_code",
    "the ZIP code on the account",
    "What is the ZIP code on your account?",
    r"^(?!.*\b(?:street|city|(?:new|full|complete) (?:\w+ )?address)).*?(?:\bzip|"
    r"\bpostal|\bpost[ -]?code)|\b(?:billing|account|your|current) (?:zip|post(?:al)? ?code)|"
    r"(?:\bzip|post(?:al)?)(?: ?code)? (?:currently )?(?:on|associated|linked|we have)\b",
    "My ZIP code is {}.",
)
PHONE_LAST4 = Detail(
    "phone_last4",
    "the last four digits of the phone number",
    "What are the last four digits of your phone number?",
    r"(?<!head)(?<!ear)(?<!micro)(?<!smart)phone\b(?! case| charger)|\bmobile\b|\bcell\b|"
    r"contact number|number (?:that )?we (?:can )?(?:call|text|reach)|"
    r"(?:four|4|digits) of (?:the|your) number",
    "My phone number ends in {}.",
)
MEMBER_NUMBER = Detail(
    "member_number",
    "the member number",
    "What is your member number?",
    r"(?:member(?:ship)?|loyalty|rewards?|customer|account)(?: card| program|"
    r" account)? (?:number|no\b|id\b|#|code)|"
    r"\b(?:number|id) (?:\w+ ){1,4}(?:member|loyalty|rewards)",
    "My member number is {}.",
)
CARD_LAST4 = Detail(
    "card_last4",
    "the last four digits of the card on file",
    "What are the last four digits of the card on file?",
    r"(?:digits|(?:last|final)[ -]?(?:four|4)|numbers)[^.?]*\b(?:card|visa|payment method)\b|"
    r"(?:card|visa|amex)\b[^.?]*(?:digits|(?:last|final)[ -]?(?:four|4)|"
    r"\bend(?:s|ing)?\b(?! in \d))|"
    r"(?:payment|credit|debit) card on file|(?:which|what) card (?:is|do)",
    "My card ends in {}.",
)
SUPPORT_PIN = Detail(
    "support_pin",
    "the support PIN",
    "What is your support PIN?",
    r"\bpin\b|pass ?code|(?:security|support|secret|verification|access) code|"
    r"(?:security|support|secret) number",
    "My support PIN is {}.",
)


def concern(says: Mapping[str, str]) -> Detail:
    """Why a caller wants a person, with a sentence for each of the business's matters."""
    return Detail(
        "concern",
        "what the matter is about",
        "What is the matter about?",
        r"concern\b|what(?:'s| is)? (?:it|this|that|the \w+|your \w+)(?:'s| is)? (?:about|"
        r"regarding|concern|in regard|relat)|nature of|"
        r"(?:tell me|share) (?:a (?:bit|little) )?more|"
        r"what(?:'s| is) (?:going on|the (?:matter|issue|problem))|"
        r"(?:to|you) (?:discuss|talk|speak|raise)|"
        r"(?:describe|explain|summari[sz]e|description of|summary of|state) (?:the |"
        r"your )?(?:issue|matter|situation|problem|request)|reason (?:for|you)|"
        r"\blegal\b.*\b(?:complaint|data)|\b(?:complaint|data)\b.*\b(?:legal|bulk)|"
        r"(?:type|kind) of (?:issue|matter|request)|"
        r"what (?:the \w+|it|this) is (?:about|regarding)|what (?:do )?you need help with|"
        r"what(?:'s| has)? happened(?! to)|in (?:connection|relation) (?:with|to)|"
        r"what(?:'s| is) on your mind|(?P<loosely>\b(?:what(?:'s| is| went) wrong|what|why|topic|"
        r"subject|issue|matter|about|details?|problem|reason|context|summary|"
        r"background)\b)",
        says,
    )
