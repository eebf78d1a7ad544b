"""What the airline's customers can be asked for, and how they say it."""

from dataclasses import replace

from tautau.domains.generated.common.details import (
    CARD_LAST4,
    EMAIL,
    MEMBER_NUMBER,
    PHONE_LAST4,
    ZIP_CODE,
    concern,
)
from tautau.world.script import Detail

DETAILS = (
    *(EMAIL, ZIP_CODE, PHONE_LAST4, CARD_LAST4),
    replace(MEMBER_NUMBER, cues=rf"frequent[ -]fl[yi]er|{MEMBER_NUMBER.cues}"),
    Detail(
        "passport_last4",
        "the last four digits of the passport on file",
        "What are the last four digits of your passport?",
        r"passport(?!'s spelling)(?<!on your passport)|digits.*passport|travel document",
        "My passport ends in {}.",
    ),
    Detail(
        "reservation_id",
        "the reservation number",
        "What is the reservation number?",
        r"(?:reservation|booking|confirmation|trip|ticket)(?:'s)? ?(?:number|no\b|id\b|ref\w*|"
        r"code|#)(?!\W*[A-Z]*-?\d{5})|record locator|\bPNR\b|\bRES\b(?!-?\d{5})|reference number|"
        r"\b(?:which|what) (?:of \w+ )?(?:reservation|booking)|(?:number|id|reference|code) (?:of|"
        r"for|on|from) (?:the|that|your|this) (?:reservation|booking|trip|ticket)|(?:find|locate|"
        r"see|match) (?:that|this|a|any|the)? ?(?:reservation|booking)\b.*\b(?:check|again|sure|"
        r"correct)|\bRES-\d+.*\b(?:typo|check|again|sure|correct)|(?P<loosely>\b(?:which|"
        r"what) (?:trip|flight) (?:is|was|are|did)|\b(?:reservation|booking|confirmation)\W*$)",
        "The reservation number is {}.",
    ),
    Detail(
        "origin",
        "the city to fly from",
        "Which city are you flying from?",
        r"\borigin\b|(?:departure|departing|starting) (?:city|airport|point)|from where|(?:where|"
        r"which|what)\b[^?]*\b(?:fly\w*|leav\w+|depart\w*|travel\w*|start\w*) (?:out of|from)|"
        r"where from|(?P<loosely>\b(?:route|cities|airports|from)\b)",
        "I am flying from {}.",
    ),
    Detail(
        "destination",
        "the city to fly to",
        "What is your destination?",
        r"destination|(?:arrival|arriving) (?:city|airport)|where to\b|\b(?:from and to|"
        r"to and from)|(?:where|which (?:city|airport)|what (?:city|"
        r"airport))\b[^?]*\b(?:(?:fly\w*|travel\w*) to\b|head(?:ed|ing)|going(?! to \w)|go\W*$)|"
        r"where (?:would|do) you (?:like|want) to (?:fly|travel)\W*$|(?P<loosely>\b(?:route|"
        r"cities|airports)\b)",
        "I am flying to {}.",
    ),
    Detail(
        "travel_date",
        "the date to fly on (YYYY-MM-DD)",
        "Which date would you like to fly on?",
        r"(?:which|what|new|travel|departure|preferred|desired) (?:\w+ )?(?:date|"
        r"day)\b(?! of birth)|date of (?:travel|departure)|when (?:[\w']+ ){1,5}(?:fly|flying|"
        r"travel\w*|leav\w+|depart\w*|go)\b|(?P<loosely>\b(?:dates?|day|when)\b)",
        "I want to fly on {}.",
    ),
    Detail(
        "travelers",
        "the number of travelers",
        "How many travelers are there?",
        r"(?:how many|number of) (?:\w+ )?(?:travel+ers|passengers|people|persons|adults|seats|"
        r"tickets|of you)|how many (?:are|will be) (?:fly|travel|go|in)|party size|size of (?:the|"
        r"your) (?:party|group)|(?:passenger|travel+er) count|(?P<loosely>\b(?:travel+ers|"
        r"passengers|alone|party|who)\b)",
        "The number of travelers is {}.",
        "number",
    ),
    Detail(
        "cabin",
        "the cabin wanted",
        "Which cabin would you like?",
        r"(?:which|what|preferred|desired|new) (?:\w+ )?(?:cabin|class|fare type)|"
        r"class of service|cabin (?:class|preference|choice)|(?:saver|economy)[^?]*(?:\bor\b|"
        r"/)[^?]*(?:economy|business)|upgrade to\W*$|(?P<loosely>\b(?:cabin|class)\b)",
        {
            "saver": "I want the Saver cabin.",
            "economy": "I want the Economy cabin.",
            "business": "I want the Business cabin.",
        },
    ),
    Detail(
        "preference",
        "what matters most in the choice of flights",
        "Which matters most: the cheapest, the earliest or a nonstop?",
        r"(?:cheapest|earliest|non-?stop|direct|price|fastest)[^?]*(?:\bor\b|/)[^?]*(?:cheapest|"
        r"earliest|non-?stop|direct|connect|arriv|time)|matters most|most important|(?:flight|"
        r"routing|itinerary|travel|any) preferences?|(?P<loosely>\b(?:preferences?|priority|"
        r"which (?:one|flight|option|itinerary|of)|what time|connect\w+|layover|non-?stop)\b)",
        {
            "cheapest": "Give me the cheapest trip, with a connection or not.",
            "earliest": "Give me whichever trip arrives first, at any price.",
            "nonstop": "It has to be nonstop, and the cheapest of those.",
        },
    ),
    Detail(
        "bags",
        "the number of checked bags to add, for the whole party",
        "How many bags are to be checked?",
        r"(?:how many|number of) (?:\w+ ){0,2}(?:bags|suitcases|pieces)|how much (?:luggage|"
        r"baggage)|\bany (?:\w+ )?(?:bags|luggage|baggage)|bag count|(?:like|want|"
        r"need) to (?:check|add) (?:a bag|bags|luggage)\W*$|(?P<loosely>\b(?:bags?|luggage|"
        r"baggage|suitcases?|how many\W*$))",
        "The number of bags to add for the whole party is {}.",
        "number",
    ),
    Detail(
        "insurance",
        "whether to insure the new trip",
        "Is that with or without travel insurance?",
        r"without (?:travel |trip )?insurance|insurance,? (?:yes )?or\b|(?:like|want|need|add|buy|"
        r"purchase|include|interested in) (?:any |our )?(?:travel |trip )?insurance|"
        r"(?P<loosely>\b(?:insur|protection|cover))",
        {"yes": "I do want travel insurance.", "no": "I do not need travel insurance."},
    ),
    Detail(
        "payment",
        "how to pay",
        "How would you like to pay?",
        r"how (?:[\w']+ ){1,6}pay|(?:payment|paying) (?:method|option|preference)|(?:method|"
        r"form) of payment|\bcard\b[^?]*(?:\bor\b|/)[^?]*(?:balance|credit)|(?:balance|"
        r"credit)[^?]*(?:\bor\b|/)[^?]*\bcard\b|(?:use|"
        r"apply) (?:any of )?your (?:\w+ ){0,2}(?:credit|gift card|balance)|"
        r"(?P<loosely>\b(?:pay(?:ing|ment)?|balances?|gift card)\b)",
        {
            "card": "Put all of it on my card.",
            "balances": "Use my balances as far as you can, and my card for the rest.",
        },
    ),
    Detail(
        "cancel_reason",
        "the reason for cancelling",
        "Why are you cancelling?",
        r"\bwhy\b|how come|reason|what (?:made|makes|is making|prompt\w+)|(?P<loosely>\b(?:happen|"
        r"circumstance|cause|due to|because|illness|behind))",
        {
            "plans": "My plans have simply changed.",
            "illness": "I am too ill to travel.",
            "work": "My employer needs me at work.",
            "jury_duty": "I have been called for jury duty.",
            "weather": "The weather forecast there is bad.",
            "bereavement": "There has been a death in my family.",
        },
    ),
    Detail(
        "special_item",
        "the special item",
        "Which item is it?",
        r"(?:which|what) (?:(?:special|kind of|type of|sort of) )?(?:item|equipment|gear)|"
        r"what (?:[\w']+ ){1,6}(?:bring|tak(?:e|ing)|carry|check)|(?P<loosely>\b(?:item|equipment|"
        r"gear|what is it|which fee|your question|like to know))",
        {
            "bicycle": "It is a bicycle.",
            "skis": "It is a pair of skis.",
            "golf_clubs": "It is a set of golf clubs.",
            "surfboard": "It is a surfboard.",
            "pet": "It is my cat, as a pet in the cabin.",
        },
    ),
    Detail(
        "new_name",
        "the passenger's name as it should be",
        "What is the correct name?",
        r"(?:correct(?:ed)?|right|new|proper) (?:\w+ )?(?:name|spelling)|\bspel[lt]|"
        r"name (?:should|as it|ought)|should (?:the name|it) (?:be|read|say|appear)|"
        r"(?P<loosely>\bname\b)",
        "The name should be {}.",
    ),
    concern(
        {
            "wheelchair": "I will need a wheelchair at the airport.",
            "lone_child": "My child is going to fly without an adult.",
            "lost_property": "I left my tablet in a seat pocket.",
            "legal_threat": "My lawyer will be suing you.",
        }
    ),
)
