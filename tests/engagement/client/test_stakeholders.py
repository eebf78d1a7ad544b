import pytest

from tautau.engagement.client.interview import NO_RULE_SAID, Interview
from tautau.engagement.client.stakeholders import topics
from tautau.errors import InputError
from tautau.policy.matching import subject_of
from tests.engagement.client.test_interview import levers_of, statement


@pytest.mark.parametrize("count", [2, 3, 4])
async def test_the_owner_knows_and_the_others_refer_or_are_out_of_date(shop, count):
    levers = levers_of(shop, stakeholders=count)
    people, interview = levers.stakeholders, Interview(levers, None)
    assert len(people.people) == count and "operations" in people.outdated.values()
    for name in levers.knowledge.held:
        topic = topics(shop)[name]
        for person in people.people:
            answer = await interview.answer(
                f"What is the {subject_of(shop.business, name)}?", person
            )
            line, owner = interview.ledger[-1], people.owners[topic]
            assert answer.startswith(f"On `{topic}`: ") and line.to == person
            assert (statement(shop, name) in answer) == (person == owner) == bool(line.disclosed)
            if person == people.outdated.get(name):
                old = shop.business.rulebook.facts[name].statement(shop.wrong_value(name))
                assert answer.endswith(old) and line.outdated == [name]
            elif person != owner:
                assert answer.endswith(f"Ask `{owner}`.") and line.referred == [name]


async def test_only_engineering_speaks_for_the_api(shop):
    levers = levers_of(shop, stakeholders=4, withhold=True)
    interview = Interview(levers, None)
    for person in ("operations", " Engineering"):
        assert not levers.operation_enabled
        first = await interview.answer(f"The operation {levers.withheld} is missing.", person)
        await interview.answer("Yes, please enable it.", person)
        assert ("Ask `engineering`" in first) == (person == "operations")
    assert levers.operation_enabled
    with pytest.raises(InputError, match="Did you mean 'finance'"):
        await interview.answer("Hello?", "finanse")
    with pytest.raises(InputError, match="one person"):
        await Interview(levers_of(shop, client_facts=1), None).answer("Hello?", "finance")


async def test_the_client_owns_up_to_a_gap_and_tells_of_no_change_before_its_notice(shop):
    levers = levers_of(shop, gaps=2, drift=1)
    interview, [change] = Interview(levers, None), levers.course.changes
    for name in (*levers.course.gaps, *levers.course.decoys):
        answer = await interview.answer(
            f"Is there a rule on the {subject_of(shop.business, name)}?"
        )
        assert (NO_RULE_SAID in answer) == (name in levers.course.gaps)
        assert interview.ledger[-1].raised == [name]
    for to_come, expected in ((1, "in the records"), (0, "has changed")):
        levers.notices_to_come = to_come
        assert expected in await interview.answer(
            f"What is the {subject_of(shop.business, change.fact)}?"
        )
