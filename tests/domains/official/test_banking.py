import ast
import gzip
import hashlib
import json
import shutil
from dataclasses import replace

import pytest

import tautau
from tautau.domains.official.banking_knowledge.domain import load
from tautau.domains.official.banking_knowledge.replies import agree
from tautau.domains.official.schemas import manuals
from tautau.evaluation.check import check
from tautau.knowledge.access import with_retrieval
from tautau.knowledge.configs import CONFIGS, is_official
from tautau.world.wording import Wording
from tests.official import Talk, official

BANKING = "banking_knowledge"
pytestmark = pytest.mark.usefixtures("shared")


def use(talk, tool, **arguments):
    talk.call("unlock_discoverable_agent_tool", agent_tool_name=tool)
    return talk.call(
        "call_discoverable_agent_tool", agent_tool_name=tool, arguments=json.dumps(arguments)
    )


def test_all_twenty_configurations_have_the_originals_policy_and_tools(shared, data_dir):
    prompts, tools = (
        json.loads((shared / f"conformance/{kind}/{BANKING}.json").read_text())
        for kind in ("prompts", "tools")
    )
    assert set(tools["retrieval"]) == {name for name in CONFIGS if is_official(name, {})}
    plain = load(BANKING, data_dir, solo=False)
    for name, recorded in tools["retrieval"].items():
        domain, policy = with_retrieval(plain, name), prompts["policy_by_retrieval"][name]
        text = domain.policy_for(domain.task(policy["task_id"]))
        assert hashlib.sha256(text.encode()).hexdigest() == policy["sha256"], name
        assert [tool.name for tool in domain.toolkits["agent"]] == recorded["agent_tool_order"]
    hybrid = with_retrieval(plain, "hybrid")
    assert "`KB_search`" in hybrid.policy and "grep" not in hybrid.policy
    assert hybrid.digest == official(BANKING).digest


def test_the_gold_passes_both_verdicts_and_an_idle_agent_neither():
    for task in official(BANKING).tasks():
        assert Talk(BANKING, task).act().scores == (1, 1), task.id
        assert Talk(BANKING, task).scores == (0, 0), task.id


def test_the_check_lists_gold_calls_that_are_quietly_refused():
    calls = check(official(BANKING))["failing_gold_calls"]
    assert [call["task"] for call in calls] == ["task_051"] + ["task_083"] * 4


def test_a_refused_write_fails_only_the_official_verdict():
    talk = use(Talk(BANKING, "task_036").act(), "freeze_debit_card_3892", card_id="none")
    assert talk.messages[-1].text == "Error: Debit card 'none' not found."
    assert talk.scores == (0, 1)


def test_an_extra_read_is_free_and_a_read_of_the_gold_is_not():
    assert use(
        Talk(BANKING, "task_036").act(), "get_user_dispute_history_7291", user_id="123"
    ).scores == (1, 1)
    talk = Talk(BANKING, "task_046")
    talk.actions = [a for a in talk.actions if "get_" not in a.arguments.get("agent_tool_name", "")]
    assert talk.act().scores == (0, 0)


def test_unlocking_does_not_outlast_a_conversation():
    name = {"agent_tool_name": "example_agent_tool_0000"}
    assert "successfully" in use(Talk(BANKING, "task_036"), *name.values()).messages[-1].text
    assert (
        "locked"
        in Talk(BANKING, "task_036").call("call_discoverable_agent_tool", **name).messages[-1].text
    )


def test_a_replay_accepts_the_originals_words_for_every_recorded_write(shared):
    domain = official(BANKING)
    with gzip.open(shared / f"conformance/calls/{BANKING}.jsonl.gz") as lines:
        for vector in map(json.loads, lines):
            env = domain.start(domain.task(vector["task_id"]))
            env.prepare(vector.get("setup") or {})
            for step in (step for step in vector["steps"] if env.writes(step["name"])):
                by = "user" if step["requestor"] == "user" else "agent"
                ours = env.call(step["name"], step["arguments"], by).text
                assert agree(step["result"], ours), (step["result"], ours)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda text: text.replace("7-10", "1-2").replace("2-3", "1-2"),
        lambda text: text.partition("\n")[2],
        lambda text: "Error: it did not work.",
        lambda text: text + "\nA sum of $500 has also been sent to the customer's own account.",
    ],
)
def test_a_replay_notices_a_changed_result(tamper):
    talk = Talk(BANKING, "task_036").act()
    talk.messages[-1] = replace(talk.messages[-1], text=tamper(talk.messages[-1].text))
    with pytest.raises(tautau.Ungradable):
        _ = talk.verdict


def test_unlocking_shows_the_checkouts_manual_and_still_replays():
    source = '''
@is_discoverable_tool(WRITE)
def freeze_debit_card_3892(self, card_id, days=1):
    """Chill it.

    Args:
        card_id (string): Which.
        days (integer, optional): How long.

    Returns:
        done: yes
    """
'''
    talk = Talk(BANKING, "task_036").act()
    talk.env.records.aside["wording"] = Wording(manuals=dict(manuals([ast.parse(source)])))
    talk.call("unlock_discoverable_agent_tool", agent_tool_name="freeze_debit_card_3892")
    assert (
        "Description: Chill it.\nParameters:\n  - card_id: string (required) - Which.\n"
        "  - days: integer (optional) - How long.\n\n"
    ) in talk.messages[-1].text
    assert talk.scores == (1, 1)


def test_a_damaged_document_is_named(data_dir, tmp_path):
    source, folder = (root / "tau2/domains" / BANKING for root in (data_dir, tmp_path))
    (folder / "documents").mkdir(parents=True)
    for name in ("db.json", "prompts", "tasks"):
        (folder / name).symlink_to(source / name)
    shutil.copy(next((source / "documents").iterdir()), folder / "documents")
    (folder / "documents/bad.json").write_text('{"id": "bad", "title": "No content"}')
    with pytest.raises(tautau.InputError, match=r"bad\.json: content"):
        tautau.load_domain(BANKING, data_dir=tmp_path)
