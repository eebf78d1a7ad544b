"""What must hold of the bank and its scopes."""

import json
from dataclasses import replace

import pytest

import tautau
from tautau.domains.generated.bank.business import BUSINESS
from tautau.domains.generated.domain import generate
from tautau.engagement.builders.calibration import stranger_facts
from tautau.engagement.client.knowledge import knowledge
from tautau.engagement.engagement import Engagement
from tautau.engagement.kit.inherited import starting_code
from tautau.engagement.levers import Levers
from tautau.evaluation.check import check
from tautau.policy import generation
from tautau.policy.generation import scored_probes
from tautau.policy.manuals import desk_guide
from tests.businesses import assert_customers_vary, assert_described, assert_sound
from tests.inheriting import passes
from tests.support import failures, play

SCORED = {
    "card-selection": 26,
    "deposit-opening": 19,
    "deposit-services": 25,
    "card-servicing": 27,
    "business": 20,
    "debit-security": 23,
}


@pytest.fixture(scope="module")
def bank():
    return tautau.load_domain("bank@7")


@pytest.fixture(scope="module", params=SCORED)
def scope(request):
    return tautau.load_domain(f"bank.{request.param}@7")


def test_bank_7_is_what_it_was_published_as(bank):
    # If this fails, every bank score has changed its meaning: raise the business's version.
    assert (BUSINESS.version, bank.digest[:16]) == (1, "c41106a470499e67")


@pytest.mark.long
def test_the_pool_tests_every_fact(bank):
    found = check(bank, plans=())
    assert found["ok"], found["problems"]
    assert found["facts_tested"] == found["facts"] >= 2969
    assert found["rules"] >= 300 and found["tasks"] >= 144
    assert found["intents"] == len(BUSINESS.rulebook.intents) >= 25


def test_a_scope_is_sound_by_itself_and_so_is_its_evidence():
    assert_sound(tautau.load_domain("bank.debit-security@3"), facts=400, tasks=23, intents=9)


def test_it_is_described():
    assert_described(BUSINESS)


def test_the_scored_split_leans_to_procedure(bank):
    sorts = [BUSINESS.named_probes[name].sort for name in scored_probes(BUSINESS, "7")]
    assert sorts.count("rule") > 2 * sorts.count("table") > 0
    assert_customers_vary(bank, least=1)


async def test_it_is_calibrated(bank):
    tasks = bank.tasks()
    assert await failures(bank) == {}
    assert await failures(bank, plain=True) == {}
    assert len(await failures(bank, reckless=True)) == len(tasks)


async def test_a_scope_has_the_banks_values_and_only_its_own_rules(bank, scope):
    assert scope.company == bank.company and scope.values.items() < bank.values.items()
    asked = {request.intent for task in scope.tasks() for request in task.script.requests}
    assert asked == set(scope.business.rulebook.intents) and len(asked) <= 10
    assert len(scope.tasks()) >= SCORED[scope.business.scope]
    assert len(await failures(scope, facts=stranger_facts(scope))) >= 0.7 * len(scope.tasks())


def test_a_task_of_the_pool_is_found_by_its_id_and_an_unknown_id_stages_no_pool(monkeypatch):
    scope = tautau.load_domain("bank.debit-security@7")
    with monkeypatch.context() as patch:
        patch.setattr(generation, "fill_pool", lambda *_: pytest.fail("the pool was staged"))
        for name in ("nonesuch", "reset_pin-00000000", scope.tasks()[0].id + "0"):
            with pytest.raises(tautau.TautauError, match="Unknown task"):
                scope.task(name)
    pool = scope.tasks("pool")
    assert len(pool) > 5 * len(scope.tasks())
    assert all(scope.task(task.id) is task for task in pool)


def test_the_unions_share_out_the_sections(bank):
    cards, others = (BUSINESS.within(name).rulebook for name in ("cards", "deposits-business"))
    assert cards.facts.keys() | others.facts.keys() == bank.values.keys()
    assert cards.intents.keys() & others.intents.keys() == {"request_letter", "speak_to_person"}
    with pytest.raises(tautau.TautauError, match=r"bank\.cards"):
        tautau.load_domain("bank.card@7")


async def test_not_knowing_any_one_client_held_fact_fails_a_scored_task(scope):
    for name in knowledge(scope, 25).held:
        facts = {**scope.values, name: scope.wrong_value(name)}
        aimed = [scope.task(each) for each in scope.staged().aimed[name]]
        assert 0 in [(await play(scope, task, facts=facts))[1].reward for task in aimed], name


async def test_the_starting_agent_is_of_some_use(scope, tmp_path):
    files = starting_code(scope, "workflow")
    assert 0.1 <= len(await passes(scope, files, tmp_path)) / len(scope.tasks()) <= 0.4


async def test_the_starting_agent_copes_with_text_alone(tmp_path):
    scope = tautau.load_domain("bank.deposits-business@7")
    assert await passes(scope, starting_code(scope, "workflow"), tmp_path, plain=True)


def test_only_the_evidence_names_a_back_office_operation(scope):
    levers = Levers(Engagement(domain=scope.name, withhold=True), scope)
    [(name, route)] = levers.routes(listed=False).items()
    assert route in levers.handbook and levers.withheld not in (None, name)
    for text in (json.dumps(levers.contract), desk_guide(scope.business.rulebook)):
        assert name not in text and "back-office" not in text


def test_check_fails_an_operation_that_nothing_names():
    business = BUSINESS.within("debit-security")
    sections = [replace(section, standing="") for section in business.rulebook.sections]
    silent = replace(business, rulebook=replace(business.rulebook, sections=sections), probes=[])
    problems = check(generate(silent, "7", "bank@7"), plans=())["problems"]
    assert any("clear_security_block" in problem for problem in problems)


def test_the_sealed_reference_reaches_those_operations_through_every_defect(cli, bank, sandbox):
    unlisted = {tool.name for tool in bank.toolkits["agent"] if not tool.listed}
    using = {g.tool: t.id for t in bank.tasks() for g in t.gold.guards if g.tool in unlisted}
    flags = ("--defects", "all", "--phrasing", "--task-ids", *set(using.values()))
    report = cli.json("build", "bank@7", "--builder", "reference", *flags)
    assert report["score"] == 1 and report["conversations"]["graded"] >= 4


@pytest.mark.parametrize("seed", [18, 19])
@pytest.mark.long
def test_rounding_can_be_tested_at_the_most_awkward_prices(seed):
    tasks = tautau.load_domain(f"bank.business@{seed}").tasks("pool")
    assert any("money.rounding" in task.facts for task in tasks)
