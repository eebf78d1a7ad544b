"""What every recommendation shares: ranking a shortlist, and telling the best two figures."""

from collections.abc import Mapping

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.desk import decline
from tautau.policy.facts import Policy
from tautau.policy.rules import Outcome, Write, do
from tautau.world.gold import Tell

RECOMMENDING = (
    "Compare only the products on the customer's shortlist, which may be all of them. A figure "
    "below zero counts as zero. Of equal products, the one whose name comes first in the alphabet "
    "ranks higher."
)
RECOMMENDATION = (
    "Give it the best product and that product's figure. Tell the customer which it is, its "
    "figure, and the runner-up's figure if there is one. Nothing needs consent."
)
SHORT = {"compared": (1, 2, 2, 3, 3)}  # a trait: even the worst product must sometimes win


def recommend(
    policy: Policy, case: BankCase, figures: Mapping[str, int], label: str, lowest: bool = False
) -> Outcome:
    if not figures:
        return decline(policy, case, "none_available")
    figures = {product: max(0, figure) for product, figure in figures.items()}
    best, *others = sorted(figures, key=lambda p: (figures[p] if lowest else -figures[p], p))
    terms = {"intent": case.intent, "product": best, "estimate": figures[best]}
    name = best.replace("_", " ").title()
    return do(
        Write("record_recommendation", {**case.account, **terms}),
        Tell("money", figures[best], f"{label} of my recommendation, {name},"),
        *(Tell("money", figures[other], f"{label} of the runner-up") for other in others[:1]),
    )
