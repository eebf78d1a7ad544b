"""A user's own domain and business, from `tautau new` on."""

import codecs
import json
import os
import re

import jsonschema
import pytest

import tautau
from tautau.domains.own.reading import read_data
from tautau.domains.own.scaffold import create
from tautau.domains.own.tasks import read_tasks
from tests.support import calling, in_turn

RUN = ("run", "--domain", "cafe", "--max-retries", 0)
OWN = ("--agent", "cafe.agent:Agent")


def change(path, old, new):
    """As if within the same second, when Python would not see that its bytecode is stale."""
    text, was = path.read_text(), path.stat()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    return text[: text.index(old)].count("\n") + 1


@pytest.fixture
def cafe(cli):
    create("domain", cli.folder / "cafe")
    return cli.folder / "cafe"


def test_a_new_domain_checks_runs_and_is_read_by_every_command(cli):
    steps = re.findall(r"^  tautau (.*)", cli("new", "domain", "cafe").out, re.M)
    assert "OK" in cli(*steps[0].split()).out
    assert cli.json(*steps[1].split(), "--out", "good")["score"] == 1
    change(cli.folder / "cafe/agent.py", "guests > 8", "guests > 9")
    assert cli.json(*RUN, *OWN, "--out", "bad")["score"] == 0.75
    assert "bookings/B-1001/guests" in cli("report", "bad", "--show", "failed").out
    assert cli.json("regrade", "bad")["score"] == 0.75
    for form in ("tau2", "html", "atif", "chat"):
        cli("export", "bad", "--format", form, f"out.{form}")
    cli("compare", "good", "bad")
    cli("why", "bad")
    assert "not an empty folder" in cli.error("new", "domain", "cafe")
    assert "already" in cli.error("new", "domain", "json")
    assert "Python name" in cli.error("new", "business", "My Cafe")


def test_a_new_business_is_proved_and_its_reference_is_sealed(cli, sandbox):
    cli("new", "business", "Teams/bistro")
    found = cli.json("check", "Teams/bistro@3")
    assert (found["facts_tested"], found["domain"]) == (4, "bistro@3")
    assert found["artifacts"] > 100
    change(cli.folder / "Teams/bistro/business.py", "from bistro import", "from . import")
    cli.write("Teams/job.toml", 'domain = "bistro@private"\nclient_facts = 1\nevidence = "text"')
    assert cli.json("build", "Teams/job.toml", "--builder", "reference")["score"] == 1
    line = change(cli.folder / "Teams/bistro/rulebook.py", '["member"]', '["membr"]')
    error = cli.error("check", "Teams/bistro@3")
    assert re.search(rf"KeyError: 'membr' \(.*rulebook.py, line {line}\)", error)


def test_a_package_is_found_by_its_entry_point(cli, cafe):
    cli.write("site/cafe-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: cafe\nVersion: 1\n")
    cli.write("site/cafe-1.dist-info/entry_points.txt", "[tautau.domains]\ncorner = cafe\n")
    cafe.rename(cli.folder / "site/cafe")
    cli.env["PYTHONPATH"] = str(cli.folder / "site")
    assert cli.json("run", "--domain", "Corner", *OWN)["score"] == 1


CATCHING = """
class Agent:
    def __init__(self, context):
        self.context = context
    def reply(self, message):
        try:
            return self.context.call("get_booking", booking_id="boom")
        except Exception:
            return "I have seen the fault."
"""


@pytest.mark.parametrize("agent", ["model", "own", "address"])
def test_a_fault_in_a_tool_names_its_line_and_never_reaches_the_agent(cli, cafe, serve, agent):
    old = '    booking = db.get("bookings", booking_id)'
    line = change(cafe / "domain.py", old, f'    1 / (booking_id != "boom")\n{old}')
    server = serve(in_turn(calling("get_booking", {"booking_id": "boom"})))
    cli.write("catching.py", CATCHING)
    cli.env["OPENAI_BASE_URL"] = server.url
    flags = {"model": "--agent-llm=openai/a", "own": "--agent=catching:Agent"}
    flag = flags.get(agent, f"--agent={server.url}")
    figures = cli.json(*RUN, flag, "--num-tasks", 1, "--out", "run", status=1)
    [failure] = figures["failure_messages"]
    assert (figures["score"], failure["owner"]) == (None, "harness")
    assert failure["message"].endswith(f"({cafe / 'domain.py'}, line {line})")
    [(_, transcript)] = cli.stored("run")
    assert transcript.messages[-1].calls


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("domain.py", "tools = Toolkit()", "tools = Toolkit(", r"SyntaxError.*domain.py, line \d+"),
        ("domain.py", "import Annotated", "import Nothing", r"ImportError.*domain.py, line 3\)"),
        ("domain.py", "booking_id: str, fee", "booking_id, fee", r"line \d+: cancel_booking must"),
        ("domain.py", '["guests"] =', '["guests"]["a"] =', r"larger-party.*domain.py, line \d+"),
        ("tasks.yaml", "tool: set_guests", "tool: set_guest", "Did you mean 'set_guests'"),
        ("tasks.yaml", "guests: 8 }", "guests: 0 }", "task larger-party: set_guests is refused"),
        ("tasks.yaml", "  bookings: {", "  booking: {", "Did you mean 'bookings'"),
    ],
)
def test_a_fault_in_a_domain_is_named_before_any_conversation(cli, cafe, name, old, new, words):
    change(cafe / name, old, new)
    assert re.search(words, cli.error("check", "./cafe"))


def test_a_task_that_an_idle_agent_passes_fails_the_check(cli, cafe):
    change(cafe / "tasks.yaml", "tell: [8]", "tell: []")
    assert cli.json("check", "cafe", status=1)["idle_passes"] == ["party-too-large"]


def test_an_assertion_goes_to_the_judge(cli, cafe, serve):
    change(cafe / "tasks.yaml", "tell: [8]", "assertions: [The agent is sorry.]")
    assert "need a judge" in cli.error(*RUN, *OWN)
    for met, score in ((True, 1), (False, 0.75)):
        ruling = {"expectedOutcome": "The agent is sorry.", "reasoning": "", "metExpectation": met}
        cli.env["OPENAI_BASE_URL"] = serve(in_turn(json.dumps({"results": [ruling]}))).url
        assert cli.json(*RUN, *OWN, "--judge-llm", "openai/j")["score"] == score


BACKEND = """
LIVE = {}

def reset(records):
    LIVE.clear()
    LIVE.update(records, audit={"1": {"note": "the backend has tables of its own"}})

async def snapshot():
    return LIVE
"""
ELSEWHERE = """
import json, time
from cafe.agent import Agent
from cafe.domain import LIVE

class Own:
    def call(self, tool, booking_id, **fields):
        time.sleep(0.01)  # long enough for another conversation to get in, if it could
        fields |= {"status": "cancelled"} if "cancel" in tool else {}
        LIVE["bookings"][booking_id] |= fields
        return json.dumps(LIVE["bookings"][booking_id])

def make(context):
    return Agent(Own())
"""


def test_an_agents_own_backend_is_graded_by_its_snapshots(cli, cafe):
    (cafe / "domain.py").write_text((cafe / "domain.py").read_text() + BACKEND)
    agent, flags = cli.write("elsewhere.py", ELSEWHERE), (*RUN, "--agent", "elsewhere:make")
    assert cli.json(*flags)["score"] == 1
    change(agent, "        return json", '        LIVE["audit"].clear()\n        return json')
    assert cli.json(*flags, "--out", "run")["score"] == 0
    assert "audit/1/note" in cli("report", "run", "--show", "failed").out
    line = change(cafe / "domain.py", "return LIVE", 'return LIVE if LIVE["audit"] else LIVE[0]')
    figures = cli.json(*flags, status=1)
    assert figures["score"] is None
    assert f"line {line}" in figures["failure_messages"][0]["message"]


def test_a_folder_of_documents_stands_as_the_evidence(cli, cafe):
    cli.write("Papers/2026/Rules.TXT", "Late cancellations cost fifteen dollars.")
    cli.write("Papers/.env", "KEY=1")
    cli("kit", "cafe", "kit", "--evidence", "Papers")
    kit = cli.folder / "kit"
    assert [p.name for p in (kit / "evidence").rglob("*") if p.is_file()] == ["Rules.TXT"]
    shown = b"".join(path.read_bytes() for path in kit.rglob("*") if path.is_file())
    assert b"ada@example.com" not in shown
    assert b"24 hours" not in shown
    assert "the answers" in cli.error("kit", "cafe", "other", "--evidence", "cafe")
    assert "is no folder" in cli.error("kit", "cafe", "other", "--evidence", "txet")
    (cli.folder / "Papers/link").symlink_to(cafe / "tasks.yaml")
    assert "is a link" in cli.error("kit", "cafe", "other", "--evidence", "Papers")


def test_tasks_fit_their_schema_and_read_the_same_in_json(cafe):
    data, schema = (
        read_data(cafe / "tasks.yaml"),
        json.loads((cafe / "tasks.schema.json").read_text()),
    )
    jsonschema.validate(data, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tasks": [{"id": "a", "tel": []}]}, schema)
    for form in ({"$schema": "tasks.schema.json", **data}, data["tasks"]):
        (cafe / "other.JSON").write_bytes(codecs.BOM_UTF8 + json.dumps(form).encode())
        assert read_tasks(cafe / "other.JSON") == read_tasks(cafe / "tasks.yaml")


def test_yaml_leaves_times_dates_codes_and_words_as_text(tmp_path):
    (path := tmp_path / "a.yaml").write_text("1: [19:30, 2027-03-05, 01234, no, 1e3, true, 2, 2.5]")
    assert read_data(path) == {"1": ["19:30", "2027-03-05", "01234", "no", "1e3", True, 2, 2.5]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("- id: a\n\tsays: [b]", "line 2, column 1.*Indent with spaces"),
        ("- {id: a, id: b}", "line 1.*given twice"),
        ("- {id: a, says: [b]}\n- {id: ' a', says: [b]}", "more than one task"),
        ("- {id: a, Says: [b]}", "task a.*Did you mean 'says'"),
        ("- {id: a}", "give scenario, says or both"),
        ("- {id: a, says: [b], tell: [very sorry]}", "under assertions"),
        ("- !!python/name:os.getcwd", "not valid YAML"),
        ("&a [*a]", "too large or too deep|not valid YAML"),
        ("[" * 5000, "not valid YAML"),
        ("", "top level"),
    ],
    ids=range(10),
)
def test_a_bad_task_file_is_named_with_its_cause(tmp_path, text, words):
    (path := tmp_path / "tasks.yaml").write_text(text)
    with pytest.raises(tautau.InputError, match=f"tasks.yaml.*({words})"):
        read_tasks(path)
