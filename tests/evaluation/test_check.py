import pytest

from tautau.evaluation.check import check
from tests.official import official

pytestmark = pytest.mark.usefixtures("shared")


def test_every_failing_gold_call_is_listed(cli, data_dir):
    """User report 13."""
    found = check(official("retail"))
    calls = found["failing_gold_calls"]
    assert (len(calls), len({call["task"] for call in calls})) == (18, 15)
    assert [call["task"] for call in calls if call["writes"]] == ["64", "105"]
    assert "105" in found["idle_passes"] + found["idle_passes_but_for_judge"]
    printed = cli("check", "retail", "--data-dir", data_dir).out
    assert (printed.count("the gold read"), printed.count("the gold write")) == (16, 2)
    assert "Task 2: the gold read get_product_details fails" in printed


def test_the_tasks_that_an_idle_agent_passes_are_listed():
    found = check(official("airline"))
    assert (len(found["idle_passes"]), found["idle_passes_strict"]) == (23, [])
