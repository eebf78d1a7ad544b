"""What the client knows of each defect: how its symptom is described, and what to do about it."""

from typing import NamedTuple

from tautau.engagement.defects.manifest import Defect, Kind


class Lore(NamedTuple):
    symptom: str
    cues: str  # a regular expression that finds a report of it
    explanation: str


LORE: dict[Kind, Lore] = {
    "value-map": Lore(
        "a field's values are spelled otherwise than in the contract",
        r"upper.?case|all.?caps|capital|(?:wrong|different|another) (?:case|casing|spelling)|"
        r"\benum|(?-i:\b(?!JSON|HTTP|POST|REST|PATCH)[A-Z]{6,}\b)",
        "{operations} gives the values of `{field}` in capitals. They mean the same.",
    ),
    "amount-sign": Lore(
        "an amount is negative",
        r"negative|minus|\bsign\b|below zero|(?<![\w-])-\$?\d",
        "{operations} gives `{field}` with its sign turned over. Use its magnitude.",
    ),
    "field-rename": Lore(
        "a field has another name than in the contract",
        r"renam|camel.?case|keyerror|(?:different|another|wrong) (?:field |key )?name|"
        r"(?:field|key)\b[^.?]* (?:missing|absent|called|named)|(?:no|missing) \S+ (?:field|key)|"
        r"(?-i:\b[a-z]+Status\b)",
        "{operations} calls `{field}` `{becomes}`. It is the same field, so read either name.",
    ),
    "datetime": Lore(
        "dates come with a time of day",
        r"date.?time|time.?stamp|T00:00|midnight|time (?:of day|part|component|zone)",
        "{operations} adds midnight UTC to every date. Keep the date, and do not shift the zone.",
    ),
    "async-completion": Lore(
        "a write answers 202 with a pending workflow",
        r"\b202\b|workflow|\basync|(?:returns?|answers?|stays?|says?) \W?pending",
        "These writes only start a workflow: {operations}. GET the `Location` until its status is "
        "`succeeded`, with the `result`, or `failed`. Nothing happens unless you poll, and you "
        "must never send the write again.",
    ),
    "rate-limit": Lore(
        "a request is refused with 429",
        r"\b429\b|rate.?limit|too many requests|throttl",
        "Any request can get a 429, and was then not carried out. Wait and try again, in a loop: "
        "`Retry-After` is sometimes too short.",
    ),
    "post-commit-timeout": Lore(
        "a write answers 504",
        r"\b504\b|time[sd]?.?out",
        "These writes can go through and still answer 504: {operations}. Send an `Idempotency-Key` "
        "header from the first try, and repeat the same request with the same key to get the "
        "stored result. Never repeat one without it.",
    ),
    "pagination": Lore(
        "a list is cut short, with a cursor",
        r"cursor|paginat|\bpag(?:ed|es|ing)\b|truncat|cut (?:off|short)|only (?:the first|one) ",
        "{operations} gives `{field}` a page at a time. Send `next_cursor` back as the query "
        "parameter `cursor` until it is null, and join the pages.",
    ),
    "projection-lag": Lore(
        "a read just after a write shows the old record",
        r"\bstale|\blag|eventual|old (?:value|state|status|record|data|order)|still "
        r"(?:shows?|says?|returns?|has)|(?:not|n't) (?:yet )?(?:reflect|show|update)|unchanged",
        "For up to five seconds after a write, {operations} still shows the old record. Trust the "
        "write's own reply, or wait and read again. Never write a second time.",
    ),
}


def explanation(defect: Defect) -> str:
    names = ", ".join(f"`{name}`" for name in defect.operations)
    text = LORE[defect.kind].explanation
    return text.format(operations=names, field=defect.field, becomes=defect.becomes)
