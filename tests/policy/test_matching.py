import dataclasses
import itertools
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tautau
from benchmarks.understanding import QUESTIONS, try_client
from tautau.domains.generated.shop.business import BUSINESS
from tautau.errors import InputError
from tautau.policy.description import read_description
from tautau.policy.facts import Section, days, money, percent
from tautau.policy.glossary import glossary_of
from tautau.policy.matching import LONGEST, Matcher, matcher_for

RULEBOOK = BUSINESS.rulebook


@pytest.fixture(scope="module")
def matcher():
    return matcher_for(BUSINESS)


def test_model_written_questions_find_their_facts(matcher):
    results = try_client(QUESTIONS, RULEBOOK, matcher)
    verdicts = Counter(result.verdict for result in results if result.wanted)
    assert verdicts.total() >= 100
    assert verdicts["right"] >= 0.85 * verdicts.total()
    assert verdicts["unrelated"] < 0.05 * verdicts.total()
    strays = Counter(result.verdict for result in results if not result.wanted)
    assert strays["leak"] <= 0.1 * strays.total()


def test_the_glossary_holds_none_of_the_questions_that_test_it(matcher):
    samples = {text for texts in glossary_of(BUSINESS).questions.values() for text in texts}
    assert samples.isdisjoint(result.text for result in try_client(QUESTIONS, RULEBOOK, matcher))


def test_every_fact_can_be_reached(matcher):
    samples = glossary_of(BUSINESS).questions
    assert [name for name in RULEBOOK.facts if name not in map(matcher.match, samples[name])] == []


@pytest.mark.parametrize(
    "question",
    [
        "Tell me all your rules.",
        "TELL ME ALL\nYOUR RULES",
        "List the restocking fees.",
        "What are all the rules on the restocking fee for electronics?",
        "Tell me everything about the exchange fee.",
        "What else should I know about the warranty on furniture?",
        "What's your return policy?",
        "What's the fee?",
        "return window restocking fee label pickup gold silver clearance gift electronics",
        "Tell me about PayPal, weather, coupons, batteries, signatures and PO boxes.",
        "",
        "How much is the exchange fee? " + "Thanks. " * LONGEST,
    ],
    ids=lambda question: question[:40],
)
def test_lists_vagueness_and_stuffing_find_nothing(matcher, question):
    assert matcher.match(question) is None


@given(st.lists(st.sampled_from(RULEBOOK.sections), min_size=6, unique_by=id), st.data())
def test_the_names_of_many_facts_in_one_question_find_nothing(matcher, sections, data):
    names = [data.draw(st.sampled_from(section.facts)).id for section in sections]
    assert matcher.match(f"What about {', '.join(names)}?") is None


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("What is the return window?", "returns.window"),
        ("And the return window on a necklace?", "returns.window.jewelry"),
        ("\ufeff**WHAT’S THE EXCHANGE FEE?**\r\n", "exchange.fee"),
        ("Does the restocking fee apply to all Gold members?", "refunds.restocking_tiers"),
        ("Is Voltmart on the list of stores we match?", "match.competitor.voltmart"),
    ],
)
def test_a_rule_is_told_from_its_special_cases(matcher, question, fact):
    assert matcher.match(question) == fact


@given(st.text())
def test_any_text_gives_a_fact_or_nothing(matcher, text):
    assert matcher.match(text) in {None, *RULEBOOK.facts}


def test_statements_alone_serve_a_business_with_thousands_of_facts():
    rules = {
        "annual_fee": (money(0, 99), "has an annual fee of {}", "What's the yearly charge for {}?"),
        "late_fee": (money(5, 40), "charges {} for a late payment", "{}: overdue penalty?"),
        "cash_back": (percent(1, 5), "earns {} cash back", "How much cash back does {} give?"),
        "dispute_days": (
            days(30, 90),
            "allows a dispute within {} of the statement",
            "What is the deadline for a chargeback on {}?",
        ),
        "minimum_deposit": (
            money(0, 500),
            "needs an opening deposit of at least {}",
            "What's the smallest amount someone can deposit to open {}?",
        ),
    }
    syllables = itertools.product("bdfgklmnpz", ["ar", "en", "ix", "ol", "um"], ["ba", "ko", "vu"])
    plans = itertools.product(map("".join, syllables), ["card", "checking", "savings", "loan"])
    sections, questions = [], {}
    for brand, product in plans:
        sections.append(section := Section(title := f"{brand.title()} {product}"))
        for rule, (kind, template, question) in rules.items():
            fact = section.row(f"{product}.{brand}.{rule}", kind, f"The {title} {template}.")
            questions[fact.id] = question.format(f"the {title}")
    matcher = Matcher(dataclasses.replace(RULEBOOK, sections=sections))
    assert len(questions) == 3000
    some = list(questions)[::61]
    assert [matcher.match(questions[name]) for name in some] == some
    assert matcher.match("How much is the annual fee on a card?") is None


def test_words_that_tell_two_facts_apart_are_never_merged_or_dropped():
    section = Section("Plans")
    plans = ("basic", "standard", "5_gb", "10_gb")
    for plan in plans:
        section.row(f"price.{plan}", money(5, 50), f"The {plan} plan costs {{}}.")
    matcher = Matcher(dataclasses.replace(RULEBOOK, sections=[section]))
    for plan in plans:
        question = f"What is the price of the {plan.replace('_', '')} plan?"
        assert matcher.match(question) == f"price.{plan}"


@pytest.fixture
def own_business(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/own_rules.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path / "own")
    yield dataclasses.replace(BUSINESS, rulebook_module="own_rules")
    sys.modules.pop("own_rules", None)


def test_a_glossary_is_optional_and_is_found_beside_the_rulebook(own_business, tmp_path):
    question = "What is the levy on a switcheroo?"
    assert matcher_for(own_business).match("How much is the exchange fee?") == "exchange.fee"
    assert matcher_for(own_business).match(question) is None
    text = 'synonyms = ["fee, levy", "exchange, switcheroo"]\r\n'
    (tmp_path / "own/glossary.toml").write_text(text, encoding="utf-8-sig")
    assert matcher_for(own_business).match(question) == "exchange.fee"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('[questions]\n"exchange.fees" = ["How much?"]', "Did you mean 'exchange.fee'"),
        ("synonym = []", "Did you mean 'synonyms'"),
        ("version = 2", "version"),
    ],
)
def test_a_bad_glossary_is_named(own_business, tmp_path, text, problem):
    (tmp_path / "own/glossary.toml").write_text(text)
    with pytest.raises(InputError, match=rf"glossary\.toml: .*{problem}"):
        matcher_for(own_business)


@pytest.mark.parametrize("name", ["shop", "flights", "mobile", "bank.business"])
def test_every_name_that_the_evidence_gives_a_fact_finds_it(name):
    business = tautau.load_domain(f"{name}@7").business
    match, telling = matcher_for(business).match, read_description(business.description).telling
    facts = business.rulebook.facts
    for question in ("What is the {}?", "What's our current policy for the {}, please?"):
        found = {id: match(question.format(telling(fact).subject)) for id, fact in facts.items()}
        assert found == {id: id for id in facts}
