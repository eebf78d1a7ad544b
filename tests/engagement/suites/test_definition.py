"""The suite against the paper's table, and its names as engagements."""

from collections import Counter

import pytest

from tautau.engagement.engagement import resolve
from tautau.engagement.suites.definition import suites
from tautau.errors import InputError

SUITE = suites()["suite"]


def test_the_suite_has_the_totals_of_the_papers_table():
    rows = SUITE.engagements.values()
    businesses = Counter(row.business for row in rows)
    assert businesses == {"flights": 6, "shop": 6, "mobile": 6, "bank": 35}
    assert Counter(row.tier for row in rows) == {"easy": 12, "medium": 21, "hard": 20}
    levers = Counter(lever for row in rows for lever in row.levers if lever != "bundle")
    assert levers == dict(inherit=14, defects=10, withhold=10, live=5, phrasing=6, client_facts=20)  # noqa: C408
    assert sum(bool({"client_facts", "defects"} & row.levers.keys()) for row in rows) == 25


@pytest.mark.parametrize(
    ("name", "budget", "models"),
    [("shop-02", 0.032, 20), ("bank-01", 5.6, 22), ("bank-02", 0.55, 8), ("bank-03", 0.46, 8)],
)
def test_a_tier_sets_the_budget_and_the_menu(name, budget, models):
    fields = SUITE.fields(name)
    assert (fields["budget"], len(fields["menu"].models)) == (budget, models)


def test_a_name_is_an_engagement_that_takes_a_seed_and_levers():
    usual, _ = resolve("shop-01")
    assert (usual.domain, usual.evidence, usual.inherit) == ("shop@7", "multimodal", "router")
    assert (len(usual.defects), usual.withhold) == (9, True)
    other, _ = resolve(" Shop-01@12", evidence="text")
    assert other == usual.model_copy(update={"domain": "shop@12", "evidence": "text"})
    assert resolve("shop-01@private")[0].domain != resolve("shop-01@private")[0].domain


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shop-3", "Did you mean 'shop-03'"),
        ("shop-03@x", "needs a seed"),
        ("suite", "Only `tautau"),
    ],
)
def test_a_wrong_name_says_why(name, cause):
    with pytest.raises(InputError, match=cause):
        resolve(name)


def test_a_filter_takes_names_businesses_scopes_and_tiers():
    assert SUITE.select("Shop-02, flights-0[12],") == ["flights-01", "flights-02", "shop-02"]
    assert [len(SUITE.select(only)) for only in (None, "bank", "bank.cards", "easy")] == [
        53,
        35,
        3,
        12,
    ]
    with pytest.raises(InputError, match="Did you mean 'flights'"):
        SUITE.select("shop,flight")
