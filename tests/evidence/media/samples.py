"""Artifacts to render."""

from datetime import datetime

from tautau.evidence.artifact import Artifact, Bullets, Fields, Heading, Paragraph, Person, Table

AT = datetime(2025, 3, 4, 9, 30)
DANA = Person("Dana Whitfield", "Head of Customer Care", "dana@harborpine.example")
OMAR = Person("Omar Reyes", "Support agent", "omar@harborpine.example")

LONG = (
    "When a customer sends back something that has been opened or used, we hold back 14% of the "
    "price paid, though never more than $65.00, and anything over $1,250 goes to a supervisor "
    "before the refund is issued."
)
BULLETS = Bullets(
    (
        "Electronics have 25 days, counted from the day on which the order shipped and not from "
        "the day on which it arrived at the customer's door.",
        "A label costs $7.50.",
    )
)
FIELDS = Fields((("Rerouting fee", "$9.00"), ("Window for an exchange", "49 days")))
TABLE = Table(
    "Terms by category",
    ("Category", "Return window", "Restocking fee on opened items"),
    (("Appliances", "21 days", "13%"), ("Jewelry", "", "30%"), ("Furniture", "40 days", "")),
)
CELLS = [
    "Appliances | Return window: 21 days",
    "Appliances | Restocking fee on opened items: 13%",
    "Jewelry | Restocking fee on opened items: 30%",
    "Furniture | Return window: 40 days",
]
BLOCKS = (Heading("Returns by choice"), Paragraph(LONG), BULLETS, Heading("Fees"), FIELDS, TABLE)


def artifact(kind, *blocks, style=0, title="Returns and refunds"):
    return Artifact(
        kind, "Harbor & Pine", title, "OPS-2217", DANA, AT, blocks, (OMAR,), "Approved", style
    )
