"""Reading wording from a checkout. This one is made up: it has the original's shape alone."""

import json
import shutil

import pytest

from tautau.domains.official import wording
from tautau.domains.official.pins import fingerprint
from tautau.world.messages import Call, Message

SOURCES = {
    "agent/llm_agent.py": '''
        raise SystemExit("this must never be run")
        AGENT_INSTRUCTION = """ Serve {warmly}. """.strip()
        SYSTEM_PROMPT = "{agent_instruction}|{domain_policy}"
        AGENT_GT_INSTRUCTION = "Follow."
        SYSTEM_PROMPT_GT = "{agent_instruction}|{domain_policy}|{resolution_steps}"
        AGENT_SOLO_INSTRUCTION = "End with {stop_function_name}."
        SYSTEM_PROMPT_SOLO = "{agent_instruction}|{domain_policy}|{ticket}"
        def make_agent_instructions_from_action(action):
            if action.requestor == "user":
                return f"Ask for {action.get_func_format()}"
            return f"Do {action.get_func_format()}"
        def done():
            """All over."""
        ''',
    "evaluator/evaluator_nl_assertions.py": """
        def evaluate():
            system_prompt = "Rule."
            user_prompt = f"{trajectory_str} / {nl_assertions}"
        """,
    "data_model/persona.py": """
        def to_guidelines_text():
            lines.append(" Be short. ".strip())
        """,
    "domains/retail/data_model.py": '''
        Size = Literal["s", "m"]
        class Speed(str, Enum):
            SLOW = "slow"
        class Parcel(BaseModelNoExtra):
            """A box."""
            size: Size = Field(description="How big.")
            speed: Speed = Field(Speed.SLOW)
        ''',
    "domains/retail/tools.py": '''
        class Tools:
            @is_tool(ToolType.READ)
            def calculate(self, expression: str, parcels: Optional[List[Parcel | dict]] = None):
                """Add up
                some numbers.

                Args:
                    expression: The sum,
                        in full.

                Returns:
                    The total.
                """
            def helper(self, odd: Unknown): ...
        ''',
}


@pytest.fixture
def checkout(cli, data_dir, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cli.folder / "cache"))
    for name, text in SOURCES.items():
        cli.write(f"checkout/src/tau2/{name}", text)
    (cli.folder / "checkout/data").mkdir()
    (cli.folder / "checkout/data/tau2").symlink_to(data_dir / "tau2")
    return cli.folder / "checkout"


def test_prompts_and_schemas_are_parsed_and_never_run(checkout):
    found = wording.wording_of("retail", checkout / "data")
    assert (found.source, found.agent) == ("edited", "Serve {warmly}.|{policy}")
    assert found.solo == "End with done.|{policy}|{brief}"
    assert (found.agent_step, found.customer_step) == ("Do {call}", "Ask for {call}")
    assert (found.done, found.terse) == ("All over.", "Be short.")
    talk = [Message("user", "Hi"), Message("agent", calls=(Call("1", "f", {}),))]
    asked = [message["content"] for message in found.to_judge(["It works."], talk)]
    assert asked == ["Rule.", "user: Hi\nassistant: None / ['It works.']"]
    [tool] = found.tools.values()
    schema = tool["parameters"]
    assert (tool["description"], schema["required"]) == ("Add up\n\nsome numbers.", ["expression"])
    assert schema["properties"]["expression"]["description"] == "The sum,\nin full."
    parcel = schema["$defs"]["Parcel"]
    assert (parcel["description"], parcel["additionalProperties"]) == ("A box.", False)
    assert parcel["properties"]["size"]["enum"] == ["s", "m"]
    assert parcel["properties"]["speed"]["default"] == "slow"


def test_only_files_that_match_their_pins_are_official(checkout, monkeypatch):
    for name in SOURCES:
        pin = fingerprint(checkout / "src/tau2" / name)
        monkeypatch.setitem(wording.PINS, f"src/tau2/{name}", pin)
    assert wording.wording_of("retail", checkout / "data").source == "official"


def test_a_checkout_that_cannot_be_read_leaves_our_wording(checkout):
    (checkout / "src/tau2/agent/llm_agent.py").write_text("PROMPT = (")
    assert wording.wording_of("retail", checkout / "data").source == "tautau"


def test_a_run_sends_the_checkouts_wording_says_so_and_keeps_to_it(cli, checkout, serve):
    def reply(request):
        if request["model"] == "j":
            return json.dumps({"results": [{"metExpectation": True}]})
        return "Hi" if len(request["messages"]) < 4 else "###STOP###"

    server = serve(reply)
    cli.env |= {"OPENAI_BASE_URL": server.url, "TAU2_DATA_DIR": str(checkout / "data")}
    run = (
        "run",
        "-d",
        "retail",
        "--task-ids",
        2,
        "--agent-llm",
        "openai/a",
        "--judge-llm",
        "openai/j",
    )
    run += ("--user-llm", "openai/u", "--user-persona", '{"verbosity": "minimal"}')
    assert "a checkout that differs" in cli(*run, "--out", "theirs").out
    customer, agent = server.requests[:2]
    assert "Be short." in customer["messages"][0]["content"]
    assert agent["messages"][0]["content"].startswith("Serve {warmly}.|# Retail")
    assert "Add up" in json.dumps(agent["tools"])
    assert server.requests[-1]["messages"][0]["content"] == "Rule."
    shutil.rmtree(checkout / "src")
    assert "needs the edited wording" in cli.error("resume", "theirs")
    assert "with tautau's wording" in cli(*run).out
