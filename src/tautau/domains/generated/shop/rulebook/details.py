"""What the shop's customers can be asked for, and how they say it."""

from tautau.domains.generated.common.details import (
    CARD_LAST4,
    EMAIL,
    MEMBER_NUMBER,
    PHONE_LAST4,
    SUPPORT_PIN,
    ZIP_CODE,
    concern,
)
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
    *(EMAIL, ZIP_CODE, PHONE_LAST4, MEMBER_NUMBER, CARD_LAST4, SUPPORT_PIN),
    Detail(
        "order_id",
        "the order number",
        "What is the order number?",
        r"(?:order|purchase|confirmation)(?:'s)? ?(?:number|num\b|no\b|id\b|ref(?:erence)?\b|code|"
        r"#)(?!\W*[A-Z]*-?\d{5})|\b(?:which|what) (?:of \w+ (?:\w+ )?)?(?:order|"
        r"purchase)(?! item)|(?:number|id|reference) (?:of|for|on|from) (?:the|that|your|"
        r"this) (?:\w+ )?(?:order|purchase|receipt)|\bORD\b(?!-?\d{5})|reference number|"
        r"^\W*(?:the |your )?order\W*$|\bthe order (?:you|that you|in question|it\b)|"
        r"(?:find|locate|see|match|recognize) (?:that|this|an|any|the)? ?order\b.*\b(?:check|"
        r"again|sure|correct)|\bORD-\d+.*\b(?:typo|check|again|sure|correct)|"
        r"\b(?:which|what) (?:package|parcel|shipment|delivery) (?:is|was|are|did|ha|never)|"
        r"(?P<loosely>(?<!to )(?<!you )(?<!for this )(?<!for the )(?<!for your )(?<!on the )"
        r"(?<!on this )(?<!on your )(?<!other )\b(?:order|purchase)s?\b"
        r"(?! (?:[A-Z-]*\d|shows|has|contains|can|will))|receipt|confirmation)",
        "The order number is {}.",
    ),
    Detail(
        "item",
        "the name of the item",
        "Which item is it about?",
        r"\b(?:which|what) (?:(?!category|kind|type|sort|is\b|was\b|to\b|happened|condition|"
        r"the\b)\w+ ){0,2}(?:items?|products?)\b(?! category| type)|"
        r"which of (?:the|these|those) (?:\w+ )?(?:items|products|two|three)|"
        r"name of (?:the )?(?:\w+ )?(?:item|product)|"
        r"(?:item|product)(?:'s|\(s\))? (?:name|called)|"
        r"what(?:'s| is| was) the (?:item|product)\b(?!')|"
        r"what (?:did you (?:buy|order|purchase|receive|get)|you (?:bought|ordered|received|got))|"
        r"wh(?:at|ich) (?:(?!the |order)\w+ ){2,5}(?:return|exchang|send|swap)(?:e|"
        r"ing)?(?: back)?\W*$|"
        r"which one (?:\w+ ){1,5}?(?:return|exchang|sending|about|broke|dropp|chang|wrong|fault|"
        r"cheaper)|(?:^\W*|, |\band |\b(?:me|provide|specify|name|identify|enter|select|"
        r"need) )(?:the )?(?:specific |exact |affected )?(?:item|product)s?(?:\(s\))?(?:\W*$|,|"
        r" and\b| (?:that )?you| to (?:be )?\w+| in question| involved| concerned)|"
        r"what is it (?:that )?you|which piece|"
        r"(?:know|with) the (?:item|product)\b(?!')(?! is| was| has)|"
        r"(?:which|what)(?: one)? (?:are|were) you (?:return|exchang|send)|"
        r"what(?:'s| is| was) the \w+ (?:item|product)\b|"
        r"(?P<loosely>\b(?:which (?:ones?|of|is|was|has|\w+ (?:is|are|was|on|has|needs))|"
        r"the one (?:that|which)|"
        r"(?:^|me about |to |what )(?:the |your )?(?:item|product|piece|thing)s?|"
        r"name of (?:what\w*|the one)|which needs|what you(?:'re| are) \w+ing|"
        r"the \w+(?: \w+)?,? or (?:\w+ )?the(?! other)|item\W*$(?<!the item\?)|"
        r"what(?:'s| \w+){1,4} (?:back(?=\W*$)|sale|dropped|claiming|cheaper|broke))\b)",
        "The item is the {}.",
    ),
    Detail(
        "return_reason",
        "the reason for the return",
        "Why are you returning it?",
        r"\bwhy\b|how come|reason|defective|faulty|chang\w+ (?:of|your) mind|"
        r"(?:any|some)thing wrong|"
        r"what(?:'s| is| was| went)? wrong|what(?:'s| is| was) the (?:problem|issue)|"
        r"(?:prompt|bring|behind|led|lead)\w*(?: you)? (?:to )?(?:the |this |your )?return|"
        r"(?:didn't|did not) (?:work out|suit)|what (?:made|makes) you|"
        r"(?:a|any) (?:problem|issue) with|"
        r"(?P<loosely>\b(?:wrong|problem|issue|fault|broke|damage|work|fit\b|happen|dislike|"
        r"unhappy|no longer|trouble|matter|(?:did|do)n't (?:you )?like|expect|satisf))",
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
        r"\bcondition\b|\b(?:un)?opened\b|sealed|\bunused\b|\b(?:un)?worn\b(?! out\b)|packaging|"
        r"(?:been|it|them|or|,|/) ?used\b|"
        r"you (?:\w+ )?(?:used?|open|wear|tr(?:y|ied)) (?:it|them|the)\b(?! same)|"
        r"(?:state|shape) (?:is|are|of the)\b(?! new)|still (?:new|in (?:the|its) box)|\btags\b|"
        r"(?P<loosely>\b(?:box|open|use|wash|new|state|shape|tried|wear|intact|unpack|assembl))",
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
        r"(?:where|how) (?:[\w']+ ){1,7}(?:refund(?:ed)?|money|funds|reimbursed|paid back)\b|"
        r"refund (?:method|destination|preference|option|type|to\W*$)|"
        r"(?:method|form) (?:of|for) (?:the |your )?refund|(?:which|what) payment method|"
        r"(?:original|card|visa|payment|paypal|you paid)[^?]*(?:\bor\b|/)[^?]*\bcredit\b(?! card)|"
        r"\bcredit\b(?! card| or debit|/debit)[^?]*(?:\bor\b|/)[^?]*(?:original|card|payment|"
        r"paypal|you paid|back)|"
        r"(?:prefer|rather)[^?]*store credit|\bor\b[^?]*store credit|store credit,? or\b|"
        r"(?P<loosely>\b(?:refund|credit|money|reimburs|payment|repa[iy]d?\b))",
        {
            "original": "I want the money back on my original payment method.",
            "store_credit": "I'll take the refund as store credit.",
        },
    ),
    Detail(
        "new_option",
        "the option wanted instead",
        "Which option would you like instead?",
        r"(?:which|what|new|different|desired|preferred|replacement|correct|"
        r"right) (?:\w+ )?(?<!shipping )(?<!delivery )(?<!refund )(?:option|size|colou?r|variant|"
        r"finish|version|style|model)|\b(?:option|size|colou?r|variant|version|"
        r"one) (?:that )?you(?:'d| would)? (?:like|want|prefer|need|meant)(?! to (?:switch|use|"
        r"return))|(?:what|which)(?: one)? (?:[\w']+ ){1,6}(?:instead|in (?:its|their) place|"
        r"in exchange)|(?:exchange|swap|change|switch)\w* (?:it |them |that )?(?:for|to)\W*(?:$|"
        r"and\b)|\b(?:comes?|made|available|offered|stock|(?:have|carry) (?:it|"
        r"them)) in\b.*\bwhich|"
        r"(?P<loosely>\b(?:option|size|colou?r|variant|instead|prefer|rather|either|meant?|"
        r"intend\w*|suits|have been|replace|in (?:its )?place|(?:to|for) what|(?:to|"
        r"for)\?))",
        "The option that I want instead is {}.",
    ),
    Detail(
        "new_address",
        "the new address (street, city, state and ZIP code)",
        "What is the new address?",
        r"(?:new|updated|correct|right|delivery|shipping|street|which|what|full|complete|"
        r"different) (?:mailing |destination )?address|new destination|\bstreet\b.*\bcity\b|"
        r"(?<!mail )address (?:that |where )?(?:you(?:'d| would)? (?:like|want)|to (?:ship|send|"
        r"deliver)|(?:it|we|I) should)|where (?:(?!refund|money)[\w']+ ){1,8}(?:sent|send|ship|"
        r"shipped|deliver|delivered|redirect|rerout|go\b)(?![^?]*(?:refund|money))|where to\b|"
        r"^\W*street\b|(?P<loosely>\b(?:address|where|destination|location|city))",
        "The new address is {}.",
    ),
    Detail(
        "shipping_method",
        "the shipping method wanted",
        "Which shipping method would you like?",
        r"(?:shipping|delivery) (?:method|speed|option|service|level|upgrade would)|"
        r"express[^?]*(?:\bor\b|/)[^?]*overnight|overnight[^?]*(?:\bor\b|/)[^?]*express|"
        r"how (?:fast|soon|quickly)|(?:which|what) (?:faster )?(?:speed|method|upgrade|service)|"
        r"(?:which|what) option(?! would you like instead)|upgrade (?:it )?to\W*$|"
        r"(?P<loosely>\b(?:express|overnight|speed|fast|soon|shipping|prefer|when .*need))",
        {"express": "Make it express, please.", "overnight": "Make it overnight, please."},
    ),
    Detail(
        "cause",
        "what happened to the item",
        "What happened to it?",
        r"what(?:'s| is| has| went| going| exactly| seems to be| was)* (?:happen|wrong|on with)|"
        r"\bcaused?\b|(?:describe|explain|description of|what(?:'s| is| was| seems to be)|"
        r"about) (?:the )?(?:problem|issue|damage|fault|defect)|"
        r"how (?:did )?(?:it|they|the|this|that) (?:\w+ ){0,3}(?:break|broke|happen|fail|damage|"
        r"stop|occur)|accident|\bdropped\b(?! in price)|stop(?:ped)? working|on its own|by itself|"
        r"wear and tear|(?:nature|type|kind) of (?:the )?(?:problem|issue|damage|fault|defect|"
        r"failure)|(?:problem|issue|trouble|matter) with|what led to|"
        r"(?:tell me|share) (?:a (?:bit|little) )?more|"
        r"(?P<loosely>\b(?:how|why|wrong|problem|issue|trouble|damage|fault|fail|crack|broke|"
        r"symptom|doing))",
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
        r"(?:which|what) (?:\w+ )?(?:competitor|seller|store|retailer|shop|(?:web)?site|"
        r"company)\b(?! credit)|name of (?:the|that) (?:\w+ )?(?:competitor|seller|store|retailer|"
        r"shop)|(?:competitor|seller|store|retailer)(?:'s)? name|"
        r"whose price|where (?:else )?(?:did |have )?you(?:'ve)? (?:see|saw|seen|find|found|spot)|"
        r"where (?:is|was) it (?:cheaper|listed|on sale|advertised)|"
        r"who(?:'s| is)? (?:selling|sells|has (?:it|them|the)|offer|the (?:\w+ )?(?:competitor|"
        r"seller|retailer))|(?:^\W*|(?<!at )\bthe |identify )(?:other )?(?:competitor|"
        r"retailer|seller|store)(?:\W*$|,| and\b| where| you| that| offering)|"
        r"(?P<loosely>\b(?:where|who|whose|competitor|seller|store|retailer|shop|(?:web)?site)\b)",
        {key: f"I saw it at {name}." for key, name in _SELLERS.items()},
    ),
    Detail(
        "competitor_price",
        "the other seller's price",
        "What is their price?",
        r"(?:their|its|what|which|competitor(?:'s)?|seller's|retailer's|store's|advertised|"
        r"listed) (?:\w+ )?price(?! match| adjust)|"
        r"(?<!see the )(?<!find the )(?<!saw the )(?<!found the )(?<!has the )"
        r"(?<!offering the )lower price|how much\b(?! of| would you| do you| store)|"
        r"what (?:\w+ ){1,4}(?:charg|asking|selling)|what(?:'s| is| was) the price|"
        r"price (?:that )?(?:did you|are they|they|there|you(?:'re| are)? (?:saw|found|see))|"
        r"(?:^\W*|\band |, )(?:the )?price(?:\W*$| \()|"
        r"(?:listed|selling|(?<!you )going|advertised) (?:it |them )?(?:for|at)\W*(?:$|at\b|"
        r"on\b|over|there)|(?:amount|price)\b.*\b(?:they|asking|charging)|"
        r"(?P<loosely>\b(?:price|cost|charg|amount|asking|cheaper is|figure|dollar|for it\b|"
        r"how (?:low|cheap)))",
        "Their price is {}.",
        "money",
    ),
    Detail(
        "remedy",
        "whether to send the order again or refund it",
        "Would you prefer a replacement or a refund?",
        r"(?:replace|re-?ship|re-?sen[dt]|again|new (?:parcel|one|ship|package)|"
        r"another)[^?]*(?:\bor\b|/)[^?]*(?:refund|money)|"
        r"(?:refund|money back)[^?]*(?:\bor\b|/)[^?]*(?:replace|re-?ship|re-?sen[dt]|again|"
        r"new (?:parcel|one|ship|package)|another)|remedy|resolution|"
        r"how (?:[\w']+ ){2,6}(?:resolve|(?:make|put) (?:it|this) right)|"
        r"\bor\b[^?]*(?:refund|money back)|"
        r"(?P<loosely>\b(?:refund|replac|re-?ship|re-?send|prefer|rather|option|handle|fix|money|"
        r"paid))",
        {"reship": "I would like it sent again.", "refund": "I would rather have my money back."},
    ),
    Detail(
        "new_email",
        "the new email address",
        "What is the new email address?",
        r"(?:new|updated|preferred|replacement) e-?mail|(?:the|your) new one|"
        r"(?:e-?mail(?: address)?|address|one)(?: that)? (?:(?:would|do) you|you(?:'d|"
        r" would)?) (?:like|want|prefer)(?: \w+){0,3} (?:use|switch|change|instead|on\b|have|"
        r"update|move|going|replace)|e-?mail(?: address)? (?:should|shall) (?:I|we) (?!look|"
        r"search)|(?:change|update|switch)d? (?:it |that |your e-?mail (?:address )?)?to\W*$|"
        r"e-?mail(?: address)? you(?:'re| are) (?:switch|chang|mov)|"
        r"e-?mails?\b[^,?]*(?:instead|replace|from now on|going forward|to be(?:\W*$| set| used))|"
        r"(?P<loosely>\b(?:new|replacement|other|different|which|what) address|"
        r"(?:different|another) e-?mail|\binstead|\bto\?|"
        r"\bwhat .*\buse\b)",
        "The new one is {}.",
    ),
    Detail(
        "points",
        "the number of points to redeem",
        "How many points would you like to redeem?",
        r"how many\b(?! days| items| units| times)|(?:number|amount|quantity) of (?:\w+ )?points|"
        r"points? (?:to (?:redeem|convert|use)|amount|(?:that )?you(?:'d| would)? (?:like|want|"
        r"wish))|(?:how much|amount) (?:[\w']+ ){1,7}(?:redeem|convert|cash|turn)|"
        r"redemption amount|(?:redeem|convert) (?:them )?all\b|"
        r"(?P<loosely>\b(?:points?|redeem|convert|amount|quantity)\b)",
        "I want to redeem {} points.",
        "number",
    ),
    concern(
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
        r"(?:like|want|hoping) to (?:know|ask|find out)|your question|"
        r"(?:which|what) (?:\w+ )?(?:topic|policy|question)|\btopic\b|"
        r"what can I (?:answer|tell you|clear up|clarify|explain|look up)|you wondering|"
        r"return[^?]*(?:\bor\b|/)[^?]*warrant|warrant[^?]*(?:\bor\b|/)[^?]*return|ask away|"
        r"\bhow long (?:am I|you have|do I|it's|it is)|"
        r"(?P<loosely>\b(?:know|question|ask|curious|policy|wondering|check|information|"
        r"find out)\b)",
        {
            "return_window": "How many days do I get to return something that I don't want?",
            "warranty_window": "How many days does the warranty last?",
        },
    ),
    Detail(
        "category",
        "the category of product",
        "Which category of product is it?",
        r"categor|(?:kind|type|sort|line)s? of (?:product|item|thing|purchase|merchandise|goods)|"
        r"(?:product|item) type|"
        r"what (?:[\w']+ ){2,5}(?:buy|buying|purchas\w+|shopping for)\b(?<!did you buy)|"
        r"department|electronics.*(?:apparel|furniture|appliances)|"
        r"(?:apparel|furniture|clothing).*electronics|"
        r"(?:what|which) (?:product|item)s?\b(?= (?:are|were|did|do) you (?:consider|think|look|"
        r"interest|have in|plan))|(?P<loosely>\b(?:products?|items?|buy|kind|type|shopping)\b)",
        {category: f"I am thinking of buying {category}." for category in CATEGORIES},
    ),
)
