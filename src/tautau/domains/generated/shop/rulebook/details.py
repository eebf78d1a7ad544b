"""What the shop's customers can be asked for, and how they say it."""

from tautau.domains.generated.shop.rulebook.prices import COMPETITORS, HOUSE_RIVAL
from tautau.world.script import Detail

CATEGORIES = (
    "apparel",
    "footwear",
    "beauty",
    "toys",
    "electronics",
    "appliances",
    "furniture",
    "jewelry",
)
_SELLERS = {**COMPETITORS, HOUSE_RIVAL: "Hartwick", "auction_site": "an auction site"}

DETAILS = (
    Detail(
        "email",
        "the email address on the account",
        "What is the email address on your account?",
        r"(?<!new )\be-?mail|who am I (?:speaking|talking)|(?:find|locate|look up) your account",
        "My email is {}.",
    ),
    Detail(
        "zip_code",
        "the ZIP code on the account",
        "What is the ZIP code on your account?",
        r"\bzip\b|post(?:al )?code",
        "My ZIP code is {}.",
    ),
    Detail(
        "phone_last4",
        "the last four digits of the phone number",
        "What are the last four digits of your phone number?",
        r"phone\b(?! case)|mobile number|\bcell\b",
        "My phone number ends in {}.",
    ),
    Detail(
        "member_number",
        "the member number",
        "What is your member number?",
        r"(?:member(?:ship)?|loyalty) (?:number|no\b|id\b|#)",
        "My member number is {}.",
    ),
    Detail(
        "card_last4",
        "the last four digits of the card on file",
        "What are the last four digits of the card on file?",
        r"(?:digits|last (?:four|4))[^.?]*\bcard\b|\bcard\b[^.?]*(?:digits|last (?:four|4)|end in)",
        "My card ends in {}.",
    ),
    Detail(
        "support_pin",
        "the support PIN",
        "What is your support PIN?",
        r"\bpin\b|passcode|security code",
        "My support PIN is {}.",
    ),
    Detail(
        "order_id",
        "the order number",
        "What is the order number?",
        r"order (?:number|no\b|id\b|reference|#)|(?:which|what) (?:order|purchase)|order_id",
        "The order number is {}.",
    ),
    Detail(
        "item",
        "the name of the item",
        "Which item is it about?",
        r"(?:which|what) (?!category|kind|type|sort)(?:\w+ ){0,2}"
        r"(?:items?|products?)\b(?! category)|"
        r"name of the (?:item|product)|(?:item|product)(?:'s)? name|"
        r"what (?:did you buy|is it about)",
        "The item is the {}.",
    ),
    Detail(
        "return_reason",
        "the reason for the return",
        "Why are you returning it?",
        r"\bwhy\b|reason|defective|faulty|change of mind|anything wrong",
        {
            "changed_mind": "I simply do not want it any more.",
            "poor_fit": "There is nothing wrong with it, but it does not suit me.",
            "defective": "It arrived defective.",
            "wrong_item": "What came is not what I ordered.",
        },
    ),
    Detail(
        "condition",
        "the item's condition",
        "What condition is it in?",
        r"condition|\b(?:un)?opened\b|sealed|\b(?:un)?used\b|\bworn\b|packaging",
        {
            "unopened": "It is still sealed in its packaging.",
            "opened": "I have opened it, but not used it.",
            "used": "I have used it a few times.",
        },
    ),
    Detail(
        "refund_to",
        "where the refund should go",
        "Where would you like the refund to go?",
        r"(?:where|how) (?:\w+ ){1,5}(?:refund|money)|refund (?:method|destination)|"
        r"original[^.?]* or [^.?]*credit|credit[^.?]* or [^.?]*(?:original|card|payment)",
        {
            "original": "I want the money back on my original payment method.",
            "store_credit": "I'll take the refund as store credit.",
        },
    ),
    Detail(
        "new_option",
        "the option wanted instead",
        "Which option would you like instead?",
        r"(?:which|what|new|different) (?:\w+ )?"
        r"(?:option|size|colou?r|variant|finish|version|style)|"
        r"(?:like|want|prefer) instead|(?:exchange|swap|change|switch) it (?:for|to)",
        "The option that I want instead is {}.",
    ),
    Detail(
        "new_address",
        "the new address (street, city, state and ZIP code)",
        "What is the new address?",
        r"(?:new|updated|correct|delivery|shipping|street|which|what|full) address|"
        r"where (?:\w+ ){1,6}(?:sent|send|ship|shipped|deliver|delivered|redirect)",
        "The new address is {}.",
    ),
    Detail(
        "shipping_method",
        "the shipping method wanted",
        "Which shipping method would you like?",
        r"(?:shipping|delivery) (?:method|speed|option|service)|express or overnight|"
        r"overnight or express|how (?:fast|soon|quickly)",
        {"express": "Make it express, please.", "overnight": "Make it overnight, please."},
    ),
    Detail(
        "cause",
        "what happened to the item",
        "What happened to it?",
        r"what(?:'s| is| has| went)? (?:happened|wrong)|\bcause|(?:describe|what is) the "
        r"(?:problem|issue|damage|fault)|how did (?:it|the)|accident",
        {
            "defect": "It failed by itself in normal use.",
            "accident": "I dropped it and it broke.",
            "wear": "It has worn out from everyday use.",
            "safety": "It started to smoke and nearly hurt someone.",
        },
    ),
    Detail(
        "competitor",
        "the other seller's name",
        "Which seller has it for less?",
        r"(?:which|what) (?:\w+ )?(?:competitor|seller|store|retailer|shop|site)\b(?! credit)|"
        r"name of the (?:\w+ )?(?:competitor|seller|store|retailer)|(?:competitor|seller)'s name|"
        r"where (?:did you|have you) (?:see|seen|find|found)|who (?:is selling|sells|has it)",
        {key: f"I saw it at {name}." for key, name in _SELLERS.items()},
    ),
    Detail(
        "competitor_price",
        "the other seller's price",
        "What is their price?",
        r"(?:their|what|which|lower|competitor's|seller's) price|how much (?:\w+ ){1,4}"
        r"(?:charg|ask|sell|there)|price (?:did you|are they|they|you (?:saw|found))",
        "Their price is {}.",
        "money",
    ),
    Detail(
        "remedy",
        "whether to send the order again or refund it",
        "Would you prefer a replacement or a refund?",
        r"(?:replace|re-?ship|re-?sen[dt]|again|new parcel)[^.?]* or [^.?]*(?:refund|money)|"
        r"(?:refund|money back)[^.?]* or [^.?]*(?:replace|re-?ship|re-?sen[dt]|again)|remedy",
        {"reship": "I would like it sent again.", "refund": "I would rather have my money back."},
    ),
    Detail(
        "new_email",
        "the new email address",
        "What is the new email address?",
        r"new e-?mail|e-?mail (?:address )?(?:\w+ ){1,4}(?:use|switch|change|instead)|"
        r"(?:change|update) it to",
        "The new one is {}.",
    ),
    Detail(
        "points",
        "the number of points to redeem",
        "How many points would you like to redeem?",
        r"how many|number of points|amount of points",
        "I want to redeem {} points.",
        "number",
    ),
    Detail(
        "concern",
        "what the matter is about",
        "What is the matter about?",
        r"concern|what(?:'s| is)? (?:it|this|that|the matter)(?: is)? (?:about|regarding)|"
        r"nature of|tell me (?:a (?:bit|little) )?more",
        {
            "legal_threat": "I am going to take you to court.",
            "data_request": "I want all the personal data that you hold on me erased.",
            "staff_complaint": "One of your staff was rude to me, and I want to complain.",
            "bulk_order": "I want to order several hundred units for my company.",
        },
    ),
    Detail(
        "topic",
        "what the question is",
        "What would you like to know?",
        r"(?:like|want) to (?:know|ask)|your question|(?:which|what) (?:topic|policy)",
        {
            "return_window": "How many days do I get to return something that I don't want?",
            "warranty_window": "How many days does the warranty last?",
        },
    ),
    Detail(
        "category",
        "the category of product",
        "Which category of product is it?",
        r"category|(?:kind|type|sort) of (?:product|item)",
        {category: f"I am thinking of buying {category}." for category in CATEGORIES},
    ),
)
