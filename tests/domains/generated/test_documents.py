from types import SimpleNamespace

import tautau
from tautau.domains.generated.documents import MOST_FACTS, library
from tautau.policy.facts import Section, days


def test_each_fact_stands_in_one_document_which_its_tasks_require_with_its_standing_text(shop):
    found, statements = shop.library(), {fact["id"]: fact["statement"] for fact in shop.facts()}
    homes = {
        name: [d.id for d in found.documents if f"- {statement}" in d.content.split("\n")]
        for name, statement in statements.items()
    }
    assert all(len(each) == 1 for each in homes.values())
    for section in shop.business.rulebook.sections:
        [opening] = [d.id for d in found.documents if d.content.startswith(section.standing)]
        for name in (*(fact.id for fact in section.facts), *section.governs):
            homes.setdefault(name, []).append(opening)
    for task in shop.tasks():
        names = (*task.facts, *(request.intent for request in task.script.requests))
        wanted = {home for name in names for home in homes.get(name, ())}
        assert {d.id for d in found.required(task)} == wanted


def test_retrieval_takes_the_facts_out_of_the_policy_and_leaves_the_digest(shop):
    golden = tautau.load_domain("shop@7", retrieval="golden_retrieval")
    assert golden.digest == shop.digest
    assert not any(fact["statement"] in golden.policy for fact in shop.facts())
    task = shop.tasks()[0]
    needed = [fact["statement"] for fact in shop.facts() if fact["id"] in task.facts]
    assert needed and all(statement in golden.policy_for(task) for statement in needed)


def test_a_large_section_is_parted_by_product(shop):
    cards = Section("Cards", "All cards are plastic.")
    for product, count in (("gold", 5), ("deep_blue", 30), ("lone", 1)):
        for number in range(count):
            cards.row(f"cards.{product}.term{number}", days(1, 9), f"{product} {number}: {{}}")
    book = SimpleNamespace(**vars(shop.business.rulebook) | {"sections": [cards]})
    documents = library("A bank", book, {fact.id: 1 for fact in cards.facts}).documents
    blue = ["Cards: deep blue", "Cards: deep blue, part 2", "Cards: deep blue, part 3"]
    assert [document.title for document in documents] == ["Cards", "Cards: gold", *blue]
    assert documents[0].content == "All cards are plastic.\n\n- lone 0: 1 day"
    assert max(document.content.count("- ") for document in documents) <= MOST_FACTS
