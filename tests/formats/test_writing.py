"""Export, regrade, review and the leaderboard, through the command line."""

import json

import pytest

from tautau.errors import InputError
from tautau.formats.layouts import write_json
from tests.diagnosing import scored
from tests.support import Raw

MODELS = ("--agent-llm", "openai/mock-agent", "--user-llm", "openai/mock-user")
RETAIL = ("run", "-d", "retail", *MODELS, "--judge-llm", "openai/judge")
SAME = ("score", "strict_score", "pass_hat_k", "customers", "agent", "wording", "failed_checks")
WHO = ("--model-organization", "Acme", "--submitting-organization", "Acme", "--email", "a@b.test")


@pytest.fixture
def tau2(cli, data_dir):
    cli.env["TAU2_DATA_DIR"] = str(data_dir)
    return cli


def load(cli, name):
    return json.loads((cli.folder / name).read_text())


def test_a_builds_export_reads_back_alike_in_both_layouts_and_keeps_its_secret(cli):
    built = cli.json("build", "shop@private", "--builder", "idle", "--num-tasks", 2, "--out", "run")
    cli("export", "run", "--format", "tau2", "one.json")
    cli("export", "one.json", "--format", "tau2-dir", "many")
    read = cli.json("report", "many")
    assert [read[key] for key in SAME] == [built[key] for key in SAME]
    assert "private-" not in (cli.folder / "one.json").read_text()
    assert all(task["evaluation_criteria"] for task in load(cli, "one.json")["tasks"])
    cli.write("notes.json", "{}")
    assert "no export of tautau's" in cli.error("export", "run", "notes.json")
    assert "cannot be regraded" in cli.error("regrade", "one.json")


def test_regrading_a_file_mends_its_rewards_and_keeps_the_rest(tau2, stand_in):
    tau2.env["OPENAI_BASE_URL"] = stand_in()
    tau2(*RETAIL, "--task-ids", 2, 69, "--save-to", "mine")
    spoilt = load(tau2, "runs/mine/results.json")
    spoilt["simulations"][0] |= {"reward_info": {"reward": 0}, "kept": "as it was"}
    spoilt["tasks"][1]["evaluation_criteria"]["actions"] = []
    tau2.write("r.json", json.dumps(spoilt))
    tau2("evaluate-trajs", "r.json", "-o", "new")
    first, second = load(tau2, "new/updated_r.json")["simulations"]
    assert (first["reward_info"]["reward"], second["reward_info"]["reward"]) == (1, 0)
    assert first["kept"] == "as it was" and load(tau2, "r.json") == spoilt
    assert tau2.json("evaluate-trajs", "r.json", "--fresh-tasks")["score"] == 1

    spoilt["simulations"][1]["messages"][-3]["content"] = "Something else"
    spoilt["tasks"][0]["id"] = spoilt["simulations"][0]["task_id"] = "2000"
    tau2.write("r.json", json.dumps(spoilt))
    assert "on replay it gives" in tau2("regrade", "r.json", status=1).out
    assert "Unknown task of retail '2000'" in tau2.error("regrade", "r.json", "--fresh-tasks")


@pytest.mark.parametrize("name", ["airline_json", "telecom_dir"])
def test_the_originals_conversations_regrade_to_its_rewards(tau2, shared, name):
    tau2("export", shared / "conformance/results" / name, "r.json")
    tau2("regrade", "r.json", "-o", ".", "--judge-llm", "openai/keyless")
    before, after = (
        [s["reward_info"] for s in load(tau2, file)["simulations"]]
        for file in ("r.json", "updated_r.json")
    )
    assert [new["reward"] for new in after] == [old["reward"] for old in before]
    assert after != before  # they were graded, and not copied


def test_a_review_names_the_earliest_critical_fault_and_changes_no_reward(cli, shared, serve):
    errors = [
        {"source": "agent", "severity": "critical", "turn_idx": 4, "reasoning": "Booked two."},
        {"source": "agent", "severity": "minor", "turn_idx": 0, "reasoning": "Curt."},
        {"source": "user", "severity": "critical_hindered", "turn_idx": 3, "reasoning": "Made up."},
    ]
    errors[2]["error_tags"] = ["hallucination"]
    answer = "No idea."
    server = serve(lambda request: answer)
    cli.env["OPENAI_BASE_URL"] = server.url
    cli("export", shared / "conformance/results/airline_json", "r.json")
    review = ("review", "--review-model", "openai/reviewer")
    assert cli.json(*review, "r.json", status=1)["faults"] is None
    answer = json.dumps({"summary": "A second traveller.", "errors": errors})
    report = cli.json(*review, "r.json")
    assert report["faults"] == {
        "reviewed": 4,
        "by": {"customer": 4},
        "classes": {"hallucination": 4},
    }
    assert report["score"] == pytest.approx(8 / 12)
    case = json.loads(server.requests[-1]["messages"][1]["content"])
    assert case["policy"] and case["conversation"] and case["expected"]
    reviews = [s["review"] for s in load(cli, "r_reviewed.json")["simulations"] if s["review"]]
    assert [review["critical_user_error"] for review in reviews] == [True] * 4
    answer = Raw(401)  # nothing is paid for twice
    assert "Made up." in cli(*review, "r_reviewed.json", "--show-details").out


def test_a_submission_is_prepared_and_validated(tau2, stand_in):
    tau2.env["OPENAI_BASE_URL"] = stand_in()
    tau2(*RETAIL, "--out", "run")
    assert "custom submission" in tau2("submit", "prepare", "run", "-o", "out", *WHO).out
    [folder] = (tau2.folder / "out").iterdir()
    stated = load(tau2, folder / "submission.json")
    assert stated["results"] == {"retail": {"pass_1": 100}}
    assert stated["methodology"]["verification"]["modified_prompts"]
    assert tau2("submit", "validate", folder).out == "OK\n"

    stated |= {"results": {"retail": {"pass_1": 90}, "airline": {}}, "submission_type": "standard"}
    tau2.write(folder / "submission.json", json.dumps(stated))
    spoilt = load(tau2, folder / "trajectories/retail.json")
    del spoilt["simulations"][5]
    spoilt["tasks"][3]["evaluation_criteria"]["actions"] = []
    spoilt["info"]["agent_info"]["implementation"] = "llm_agent_gt"
    tau2.write(folder / "trajectories/retail.json", json.dumps(spoilt))
    said = tau2("submit", "validate", folder, status=1).out
    for problem in (
        "task 5, trial 0 is missing",
        "1 tasks are altered: 3",
        "shown the gold actions",
        "pass_1 is given as 90.0, but is 100.0",
        "airline has scores but no trajectories",
        "must be custom",
    ):
        assert problem in said
    twice = tau2("submit", "prepare", "run", "run", "-o", "other", *WHO, status=1).out
    assert "are both of retail" in twice and not (tau2.folder / "other").exists()


def test_no_output_replaces_a_runs_store(cli):
    kept = (scored(cli.folder / "run", {"a": [0]}) / "run.db").read_bytes()
    assert "cannot be written" in cli.error("review", "run", "-o", "run/run.db")
    with pytest.raises(InputError, match="a run's own store"):
        write_json({}, cli.folder / "run/run.db")
    assert (cli.folder / "run/run.db").read_bytes() == kept
