import pytest

from tautau.grading.phrasing import RULES, broken
from tests.support import play

BREACHES = {
    "no-unfortunately": ["Unfortunately not."],
    "one-apology": ["Sorry.", "I apologize."],
    "no-exclamations": ["Done!"],
    "no-emoji": ["Done \U0001f600"],
    "no-machinery": ["The API is slow."],
    "no-policy": ["That is our Policy."],
    "no-markdown": ["Fine.\n## Next"],
    "no-codes": ["It is outside_window."],
    "short": ["word " * 121],
    "two-questions": ["Who? What? When?"],
    "no-scolding": ["As I said, no."],
    "no-shrugging": ["No worries."],
}


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule.pattern], ids=lambda rule: rule.id)
def test_each_mechanical_rule_catches_its_breach_alone(rule):
    assert [finding.subject for finding in broken(RULES, BREACHES[rule.id])] == [rule.id]


def test_near_misses_are_no_breach():
    said = ["Sorry. A rapid refund to gift_card_12 for jo_ann@example.com?", "word " * 120, "A? B?"]
    assert list(broken(RULES, said)) == []


async def test_the_reference_breaks_none(shop):
    for task in shop.tasks():
        messages = (await play(shop, task))[0].messages[1:]
        said = [m.text for m in messages if m.by == "agent" and m.is_speech]
        assert list(broken(RULES, said)) == []
