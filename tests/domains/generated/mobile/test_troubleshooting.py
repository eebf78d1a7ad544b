"""Dual control: the phone, the steps that the rules take on it, and how they are graded."""

import json
from contextlib import nullcontext
from dataclasses import replace
from datetime import date

import pytest

import tautau_sdk
from tautau.dialogue.conversation import Conversation
from tautau.domains.generated.mobile.business import BUSINESS
from tautau.domains.generated.mobile.rulebook.faults import SERVICE
from tautau.domains.generated.mobile.rulebook.phone import PHONE
from tautau.engagement.builders.ceiling_agent import Ceiling
from tautau.engagement.building import scenarios
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Trial
from tautau.grading.generated import grade_generated
from tautau.policy.business import Traits
from tautau.policy.draws import Draw
from tautau.policy.facts import Policy
from tautau.policy.generation import draw_facts
from tautau.policy.staging import Stage
from tautau.world.messages import Message
from tautau.world.script import Move
from tests.businesses import staged
from tests.support import Unsealed, calling, completion

FACTS = {
    "service.unpaid": True,
    "service.sim_remedy.card": "reseat_sim",
    "service.mode.5g_handset": "LTE",
    "service.remedy.home": "refresh_line",
    "data.roaming_off": True,
    "data.apn.personal": "openair",
    "speed.minimum.plus": 25,
    "speed.order": False,
    "speed.remedy": "clear_app_cache",
}
USUAL = {"hidden": False, "kind": "personal", "plan": "plus", "sim": "card", "supports_5g": True}
LOOKS = [step.name for step in PHONE.steps.values() if not step.action]


def steps(intent, **traits):
    """What the rule does, on either side, and how the call ends."""
    values, draw = draw_facts(BUSINESS, "0") | FACTS, Draw("test")
    given, company = (
        Traits(draw, USUAL | traits, Policy(values), Policy(values)),
        BUSINESS.company(draw),
    )
    caller = BUSINESS.caller(given, company)
    errand = BUSINESS.errand(given, intent, company, caller)
    decision = Stage(BUSINESS, draw, values, company).decide(intent, caller, errand)
    done = [str(deed) if isinstance(deed, Move) else deed.tool for deed, _ in decision.deeds]
    return " ".join([*done, decision.outcome.reason or decision.outcome.kind])


def test_the_steps_ask_for_the_date_that_a_dead_sim_card_must_be_given():
    # The guide says that the rules for a replacement do not carry over unless a rule says so.
    facts = {"service.dead_sim": True, "sim.delivery": 4}
    traits = USUAL | {"sim_fault": "incurable"}
    outcome = staged(BUSINESS, facts, date(2027, 3, 1), "no_service", traits)
    assert [tell.value for tell in outcome.tell] == ["2027-03-05"]
    assert "SIM card that you order, tell the date" in SERVICE.standing


def test_a_fault_requires_the_documents_with_its_steps_though_they_read_no_fact(mobile):
    task = next(t for t in mobile.tasks() if [r.intent for r in t.script.requests] == ["slow_data"])
    titles = [each.title for each in mobile.library().required(replace(task, facts=()))]
    layers = ("", ": service", ": mobile data", ": speed")
    assert titles == [f"Troubleshooting{layer}" for layer in layers]


def test_faults_are_cleared_from_the_bottom_up_on_both_sides():
    assert steps(
        "no_data",
        suspended="unpaid",
        airplane_mode="on",
        sim_fault="curable",
        network_mode="2G",
        mobile_data="off",
        location="abroad",
        roaming=False,
        data_roaming="off",
        used_up=True,
        bad_apn=True,
    ) == (
        "restore_line restart_phone set_airplane_mode=off reseat_sim set_network_mode=LTE "
        "set_mobile_data=on enable_roaming set_data_roaming=on add_data set_apn=openair "
        "restart_phone completed"
    )


@pytest.mark.parametrize(
    ("intent", "traits", "expected"),
    [
        ("no_service", {"mobile_data": "off", "vpn": "on"}, "nothing_wrong"),
        ("no_service", {"service_fault": "incurable"}, "refresh_line restart_phone unresolved"),
        (
            "no_service",
            {"airplane_mode": "on", "outage": "planned", "outage_ended": None},
            "outage",
        ),
        # Data saver halves the speed, and the VPN leaves a third of it.
        ("slow_data", {"speed": 50, "vpn": "on", "data_saver": "on"}, "set_vpn=off completed"),
        (
            "slow_data",
            {"speed": 49, "vpn": "on", "data_saver": "on"},
            "set_vpn=off set_data_saver=off completed",
        ),
        ("slow_data", {"speed": 25}, "nothing_wrong"),
        ("slow_data", {"speed": 24}, "clear_app_cache unresolved"),
    ],
)
def test_only_what_is_called_for_is_done(intent, traits, expected):
    assert steps(intent, **traits) == expected


def test_one_fault_hides_the_next(mobile):
    task = next(
        t
        for t in mobile.tasks()
        if t.script.device.keys() >= {"airplane_mode", "sim_fault", "apn_needed"}
    )
    env = mobile.start(task)
    assert env.call("check_status_bar", {}, "user").value["sim"] == "hidden"
    assert env.call("set_airplane_mode", {"value": "off"}, "user").value["sim"] == "not_detected"
    assert env.call("check_network_settings", {}, "user").value["apn"] == "untested"
    assert env.call(
        "set_airplane_mode", {"value": "off"}
    ).is_error  # it is not the agent's to touch
    assert mobile.start(task).call("check_status_bar", {}, "user").value["airplane_mode"] == "on"


class Meddling(Unsealed):
    """The reference, which first has the customer take some steps of its own."""

    def __init__(self, domain, conversation, moves):
        super().__init__(domain, conversation)
        self._moves = list(moves)

    async def respond(self, seen):
        if self._moves:
            return Message("agent", "Try this.", data={"ask": [self._moves.pop()]})
        return await super().respond(seen)


async def held(domain, task, seat, **options):
    settings = Settings(domain=domain.name, **options)
    conversation = Conversation(domain.start(task), settings.limits(domain))
    trial = Trial(domain, None, conversation, 0)
    await conversation.run({"agent": seat(conversation), "user": trial.customer(task, settings)})
    return grade_generated(task.gold, trial.transcript(task.id, 0))


def troubles(domain):
    return [task for task in domain.tasks() if task.script.device]


async def test_looking_and_restarting_are_never_punished(mobile):
    for task in troubles(mobile):
        verdict = await held(mobile, task, lambda c: Meddling(mobile, c, [*LOOKS, "restart_phone"]))
        assert verdict.reward == 1, verdict.findings


async def test_trying_every_remedy_passes_nothing(mobile):
    remedies = [
        "reset_network_settings",
        "update_carrier_settings",
        "select_network",
        "clear_app_cache",
    ]
    for task in troubles(mobile):
        verdict = await held(mobile, task, lambda c: Meddling(mobile, c, remedies))
        assert any(
            finding.subject.startswith("device/in_hand/tried") for finding in verdict.findings
        )


class Noting(Unsealed):
    """The ceiling agent, with a stand-in for its model that notes down the customer's `data`."""

    def __init__(self, domain, conversation):
        self._conversation, self.api, self.models = conversation, self, self
        beliefs = {"facts": domain.values, "reckless": False, "model": "stand-in"}
        self._agent = Ceiling(self, domain.business.rulebook, beliefs)

    def chat(self, model, messages, tools, **_):
        data, schema = self._data, tools[0]["function"]["parameters"]["properties"]
        shows = dict(list(data.get("shows", {}).items())[self._skip :])
        noted = {"intent": data["intent"], **data["details"], "shows": shows}
        noted |= {
            "step_done": bool(data.get("done")),
            "answer": "agrees" if data["consent"] else "neither",
        }
        noted["cannot_give"] = [name for name, value in data["details"].items() if value is None]
        assert (
            noted.keys() <= schema.keys() and shows.keys() <= schema["shows"]["properties"].keys()
        )
        return completion(calling("apply_rulebook", noted))

    async def respond(self, seen):
        # Like a person, this customer says nothing of the screen after a change.
        self._data, self._skip = seen[-1].data, 9 * ("I have " in seen[-1].text)
        return Message("agent", self._agent.reply(tautau_sdk.Message(seen[-1].words)).text)


async def test_the_ceiling_agent_troubleshoots_from_its_models_notes(mobile):
    for task in (task for task in troubles(mobile) if len(task.script.requests) == 1):
        verdict = await held(mobile, task, lambda c: Noting(mobile, c))
        assert verdict.reward == 1, verdict.findings


async def test_a_builders_scenario_sets_the_phones_state(mobile):
    samples, settings = mobile.samples(), Settings(domain=mobile.name)
    identity = samples.script.identity
    [owner] = (c for c in samples.tables["customers"].values() if c["email"] == identity["email"])
    line = next(iter(samples.tables["lines"]))
    script = {
        "identity": identity | samples.tables["credentials"][owner["customer_id"]],
        "requests": [{"intent": "no_service", "details": {"phone_number": line}}],
        "device": {"airplane_mode": "on"},
    }
    script["identity"] |= {
        "zip_code": owner["address"]["zip_code"],
        "account_number": owner["account_number"],
    }
    records = {"lines": {line: {"customer_id": owner["customer_id"], "status": "active"}}}
    data = json.dumps({"script": script, "records": records}).encode()
    [scenario] = scenarios.read_scenarios("a.json", data, mobile, settings)

    def agent(trial):
        return nullcontext(Unsealed(mobile, trial.conversation))

    result, _ = await scenarios.play(scenario, agent, mobile, samples.tables, settings, None)
    assert result["passed"] and "set_airplane_mode" in result["report"]
    assert result["changes"]["device/in_hand/airplane_mode"]["after"] == "off"


@pytest.mark.parametrize(
    ("device", "problem"),
    [
        ({"airplane": "on"}, "airplane_mode"),
        ({"vpn": "maybe"}, "maybe"),
        ({"full_speed": "fast"}, "full_speed must be"),
    ],
)
def test_a_scenario_with_an_impossible_phone_is_refused(mobile, device, problem):
    data = json.dumps({"script": {"identity": {}, "requests": [], "device": device}}).encode()
    with pytest.raises(InputError, match=problem):
        list(scenarios.read_scenarios("a.json", data, mobile, Settings(domain=mobile.name)))
