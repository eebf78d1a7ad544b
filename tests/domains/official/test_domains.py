import json
from dataclasses import replace

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openapi_spec_validator import OpenAPIV31SpecValidator

import tautau
from tautau.domains.official.tasks import parse_task
from tautau.engagement.host.client_api import operations
from tautau.engagement.host.contract import contract
from tautau.files import adapter
from tautau.world.data import digest
from tautau.world.tasks import Task
from tests.official import Talk, official
from tests.support import agent_source

pytestmark = pytest.mark.usefixtures("shared")
NAMES = ["mock", "airline", "retail", "telecom"]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("mock", {"base": 10}),
        ("airline", {"base": 50, "train": 30, "test": 20}),
        ("retail", {"base": 114, "train": 74, "test": 40}),
        ("telecom", {"base": 114, "train": 74, "test": 40, "small": 20, "full": 2285}),
    ],
)
def test_every_split_loads(name, sizes):
    domain = official(name)
    assert {split: len(domain.tasks(split)) for split in domain.splits} == sizes


@pytest.mark.parametrize("solo", [False, True])
@pytest.mark.parametrize("name", ["mock", "telecom", "telecom-workflow"])
def test_the_policy_is_the_one_in_the_originals_prompt(shared, name, solo):
    recorded = (shared / f"conformance/prompts/{name}.json").read_text("utf-8")
    assert json.dumps(f"<policy>\n{official(name, solo).policy}\n</policy>")[1:-1] in json.dumps(
        json.loads(recorded)
    )
    assert official(name, solo).policy != official(name, not solo).policy


def test_a_solo_agent_holds_both_sides_tools():
    task = official("telecom").tasks()[0]
    paired, solo = (official("telecom", alone).start(task) for alone in (False, True))
    assert solo.tools("agent") == paired.tools("agent") + paired.tools("user")
    assert solo.tools("user") == [] and solo.call("reboot_device", {}, "user").is_error
    assert paired.call("reboot_device", {}).is_error
    assert solo.call("break_vpn", {}).is_error  # no player reaches the backstage
    assert Talk("telecom", task, solo=True).look_up().act().scores == (1, 1)
    with pytest.raises(tautau.InputError, match="airline has no solo mode"):
        tautau.load_domain("airline", solo=True)


def test_a_history_is_replayed_once_and_a_false_one_is_named():
    talk = Talk("mock", "update_task_with_message_history")
    assert list(talk.env.snapshot()["agent"]["tasks"]) == ["task_1", "task_2"]
    assert talk.act().scores == (1, 1)
    prepared = talk.domain.environment(talk.domain.tables)
    prepared.prepare(talk.task.source["initial_state"])
    assert prepared.snapshot() == talk.domain.start(talk.task).snapshot()
    asked, called, answered, said = talk.task.history
    false = replace(talk.task, history=(asked, called, replace(answered, text="Done."), said))
    with pytest.raises(tautau.InputError, match="of mock cannot start: Message 2: create_task"):
        talk.domain.start(false)


def test_initial_data_reaches_both_sides_and_is_no_change():
    data = {"user_data": {"device": {"battery_level": 5}}, "agent_data": {}}
    source = {"id": "low", "user_scenario": {"instructions": "Call."}, "user_tools": []}
    task = parse_task(source | {"initial_state": {"initialization_data": data}}, "a test")
    env = official("telecom").start(task)
    assert env.call("check_status_bar", {}, "user").text.endswith(" 5%")
    assert (task.user_tools, env.records.changes()) == ((), {})
    with pytest.raises(tautau.InputError, match=r"user_data: device\.batery: Unknown key"):
        env.prepare({"initialization_data": {"user_data": {"device": {"batery": 5}}}})


def test_a_task_is_the_same_after_storage():
    for task in [*official("mock").tasks(), official("telecom").tasks()[0]]:
        assert adapter(Task).validate_json(adapter(Task).dump_json(task)) == task


def test_a_new_bill_has_the_same_id_in_every_environment():
    """User report 24."""
    domain = official("telecom")
    envs = [domain.start(domain.tasks()[0]) for _ in range(2)]
    for env in envs:
        env.call("refuel_data", {"customer_id": "C1002", "line_id": "L1004", "gb_amount": 1.0})
    assert [env.snapshot()["agent"]["bills"][-1]["bill_id"] for env in envs] == ["B00000001"] * 2
    assert digest(envs[0].snapshot()) == digest(envs[1].snapshot())


def test_a_spoilt_vpn_does_not_outlive_its_conversation():
    domain = official("telecom")
    spoilt, clean = (domain.environment(domain.tables) for _ in range(2))
    spoilt.invoke("break_vpn", {}, "user")
    for env, level in ((spoilt, "'poor'"), (clean, "'excellent'")):
        env.call("disconnect_vpn", {}, "user")
        env.call("connect_vpn", {}, "user")
        assert level in env.call("check_vpn_status", {}, "user").text


JUNK = st.sampled_from([None, True, 0, -3, 2.5, 10**400, "", "2", "x", [], ["x"], {}, {"a": 1}])


@pytest.mark.parametrize("name", NAMES)
@given(data=st.data())
def test_no_call_raises_whatever_it_is_given(name, data):
    talk = Talk(name, data.draw(st.sampled_from(official(name).tasks())))
    for action in talk.actions:
        for key in data.draw(st.sets(st.sampled_from([*action.arguments, "extra"]), max_size=1)):
            action.arguments[key] = data.draw(JUNK)
    for tool in talk.act().env.tools("user"):
        talk.call(tool.name, "user", **{k: data.draw(JUNK) for k in tool.parameters["properties"]})
    fresh = talk.domain.start(replace(talk.task, history=()))
    fresh.replay(talk.messages)
    assert fresh.records.changes() == talk.env.records.changes()


@pytest.mark.parametrize("name", NAMES)
def test_the_samples_share_no_record_with_the_official_data(name):
    domain = official(name)
    samples = domain.samples().tables
    assert set(samples) == set(domain.tables)
    for table in set(samples) - {"phone"}:
        assert samples[table] and not set(samples[table]) & set(domain.tables[table])


ON_SAMPLES = {
    "user_id": "ada_sample_0001",
    "reservation_id": "SAMP10",
    "origin": "BOS",
    "destination": "SEA",
    "date": "2024-05-20",
    "flight_number": "HAT901",
    "flight_type": "one_way",
    "cabin": "economy",
    "flights": [{"flight_number": "HAT904", "date": "2024-05-20"}],
    "passengers": [{"first_name": "Ada", "last_name": "Sample", "dob": "1981-01-11"}],
    "payment_methods": [{"payment_id": "credit_card_0000001", "amount": 214}],
    "payment_id": "credit_card_0000001",
    "total_baggages": 1,
    "nonfree_baggages": 0,
    "insurance": "no",
    "amount": 50,
    "summary": "Needs a person.",
    "customer_id": "C0001",
    "line_id": "L0001",
    "bill_id": "B0001",
    "id": "D0001",
    "phone_number": "555-010-0001",
    "full_name": "Ada Sample",
    "dob": "1981-01-11",
    "reason": "Lost.",
    "gb_amount": 1.5,
}


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("airline", {}),
        ("telecom", {}),
        ("mock", {"user_id": "user_101", "task_id": "task_101", "title": "A", "status": "pending"}),
    ],
)
def test_each_operation_works_on_the_samples_and_keeps_to_the_contract(name, own):
    domain = official(name)
    document = contract(domain.company, operations(domain.toolkits["agent"]))
    OpenAPIV31SpecValidator(document).validate()
    env = domain.environment(domain.samples().tables)
    described = [each for methods in document["paths"].values() for each in methods.values()]
    assert len(described) == sum(tool.name != "calculate" for tool in env.tools())
    for operation in described:
        wanted = env.tool(operation["operationId"]).parameters.get("required", [])
        value = env.invoke(operation["operationId"], {k: (ON_SAMPLES | own)[k] for k in wanted})
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        assert value
        jsonschema.validate(
            value if isinstance(value, dict) else {"result": value},
            schema | {"components": document["components"]},
        )


def test_an_airline_kit_is_laid_out_and_its_submission_scored(cli, serve, data_dir, sandbox):
    cli("kit", "airline", "kit", "--data-dir", data_dir)
    assert "ada_sample_0001" in (cli.folder / "kit/samples/records.json").read_text()
    body = """
        self.context.api.call("get_user_details", user_id="emma_kim_9957")
        return "I cannot cancel that."
    """
    cli.write("agent/agent.py", agent_source(body))
    ruling = json.dumps({"results": [{"metExpectation": True}]})

    def model(request):
        if "metExpectation" in request["messages"][0]["content"]:
            return ruling
        return "###STOP###" if len(request["messages"]) > 2 else "Cancel my trip."

    cli.env["OPENAI_BASE_URL"] = serve(model).url
    flags = ("--data-dir", data_dir, "--user-llm", "openai/m", "--num-tasks", 1, "--out", "run")
    report = cli.json("score", "airline", "agent", *flags)
    assert (report["score"], report["strict_score"]) == (1, 1)
