"""What must hold of every business."""

import re
from dataclasses import replace

import pytest

import tautau
from tautau.domains.generated.domain import generate
from tautau.engagement.kit.inherited import starting_code
from tautau.policy.facts import Policy
from tautau.policy.manuals import desk_guide
from tests.inheriting import failed, results

each_business = pytest.mark.parametrize("name", ["shop", "flights", "mobile", "bank"])


def dangling(tables):
    """The ids that the records name, and that no record or part of one is filed under."""
    filed, named = set(), set()

    def visit(value, field=""):
        if isinstance(value, dict):
            filed.update(value)
            for key, item in value.items():
                visit(item, key)
        elif isinstance(value, list | tuple):
            for item in value:
                visit(item, field)
        elif value is not None and field.endswith(("_id", "_ids", "sku")):
            named.add(value)

    visit(tables)
    return named - filed


def test_a_dangling_id_is_found_at_any_depth():
    order = {"order_id": "O1", "customer_id": "C2", "lines": [{"flight_ids": ["F1"]}]}
    assert dangling({"orders": {"O1": order}, "customers": {"C1": {}}}) == {"C2", "F1"}


@each_business
def test_the_samples_hold_every_record_that_they_name(name):
    assert dangling(tautau.load_domain(f"{name}@7").samples().tables) == set()


@pytest.mark.parametrize("name", ["flights", "mobile", "bank.debit-security"])
def test_the_owner_of_someone_elses_record_is_a_customer_whose_details_are_withheld(name):
    business = tautau.load_domain(f"{name}@7").business
    probes = [each for each in business.probes if str(each.aim).startswith("not_their_")]
    domain = generate(replace(business, probes=probes, scored=None), "7", name)
    assert domain.tasks() and dangling(domain.tables) == set()
    numbers = {
        each.get("member_number") or each["account_number"]
        for each in domain.tables["customers"].values()
    }
    assert all(numbers & set(task.gold.identity.withheld) for task in domain.tasks())


@each_business
def test_the_rules_of_conduct_speak_of_its_own_records(name):
    first = {"shop": "order", "flights": "reservation", "mobile": "line", "bank": "number"}
    guide = desk_guide(tautau.load_domain(f"{name}@7").business.rulebook)
    [things] = re.findall(r"say nothing from the account: no (\w+),", guide)
    assert things == first[name]


@pytest.mark.parametrize("name", ["flights", "mobile", "bank", "bank.business"])
async def test_a_starting_agent_passes_its_tests_until_its_values_are_corrected(name, tmp_path):
    domain = tautau.load_domain(f"{name}@7").one_customer("any")  # which stages little
    files = starting_code(domain, "workflow")
    assert not failed(await results(domain, files, tmp_path / "as left"))
    ignorant = starting_code(domain, "workflow", domain.values)
    assert not failed(await results(domain, ignorant, tmp_path / "ignorant"))
    true = domain.business.starting_agents[0].files(Policy(domain.values), domain.company)
    tests = {path: text for path, text in files.items() if path.startswith("scenarios/")}
    assert failed(await results(domain, true | tests, tmp_path / "corrected"))


@each_business
def test_a_section_governs_only_intents_that_exist(name):
    rulebook = tautau.load_domain(f"{name}@7").business.rulebook
    assert {each for section in rulebook.sections for each in section.governs} <= {
        *rulebook.intents
    }
