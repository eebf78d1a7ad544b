import csv
import json

import pytest

import tautau
from tautau.engagement.engagement import Engagement
from tautau.engagement.findings.diagnosis import diagnosis
from tautau.evaluation.settings import Settings
from tautau.runs.store import Store
from tautau.viewer.leaderboard import standings
from tautau.viewer.library import Library
from tautau.viewer.sharing import html_report
from tautau.world.tasks import Criteria, Task
from tests.diagnosing import scored
from tests.viewer.runs import built

SEED = "0123456789abcdef0123456789abcdef"


async def test_what_is_shared_of_a_private_run_omits_seed_facts_and_tasks_unless_asked(cli, shop):
    task = await built(shop, cli.folder / "run")
    with Store.open(cli.folder / "run", write=True) as store:
        diagnosis(store)
        store.note("domain", store.about("domain") | {"name": "shop@private"})
        for key in ("settings", "engagement"):
            store.note(key, store.about(key) | {"domain": f"shop@private-{SEED}"})
    secrets = (task, "exchange.fee", "$9.25", "Zebra")
    for name in ("a.html", "a.csv"):
        assert "--reveal" in cli("export", "run", name).out
        cli("export", "run", f"all-{name}", "--reveal")
    cli("leaderboard", "run", "--out", "board")
    shared = {path.name: path.read_text() for path in cli.folder.glob("[ab]*.*")}
    shared |= {path.name: path.read_text() for path in cli.folder.glob("board/*")}
    assert len(shared) == 6 and not any(SEED in text for text in shared.values())
    told = {name: [each for each in secrets if each in text] for name, text in shared.items()}
    assert (told.pop("all-a.html"), told.pop("all-a.csv")) == ([*secrets], [*secrets[:2]])
    assert not any(told.values())
    assert "Wrong facts" in shared["a.html"] and "<script" not in shared["all-a.html"]


def test_csv_has_a_row_for_each_planned_conversation_and_no_formula(cli):
    scored(cli.folder / "run", {'=cmd(),"x"': [1, 0], "b": [None]})
    cli("export", "run", "--format", "csv", "out/table")
    with (cli.folder / "out/table").open(newline="") as file:
        rows = [(r["task"], r["reward"], r["failure_owner"]) for r in csv.DictReader(file)]
    task = '\'=cmd(),"x"'
    assert rows == [(task, "1.0", ""), (task, "0.0", ""), ("b", "", "provider"), ("b", "", "")]
    assert "Choose another" in cli.error("export", "run", "--format", "csv", "run/run.db")


def entered(folder, model, passes, digest="d", **more):
    settings = Settings(domain="airline", agent_llm=model, user_llm="u", **more).stored()
    rewards = {str(task): [float(task < passes)] for task in range(50)}
    scored(folder, rewards, settings=settings, domain={"name": "airline", "digest": digest})


def test_a_leaderboard_pools_only_equal_set_ups_and_takes_no_results_file(cli):
    entered(cli.folder / "runs/low", "m", 10, agent_llm_args={"reasoning_effort": "low"})
    entered(cli.folder / "runs/high", "m", 40, agent_llm_args={"reasoning_effort": "high"})
    cli("export", "runs/high", "typed.json")
    board = cli.json("leaderboard", "runs", "typed.json")
    assert [(e["name"][:3], e["score"]) for e in board["boards"][0]["entrants"]] == [
        ("m #", 0.8),
        ("m #", 0.2),
    ]
    assert [each["run"] for each in board["left_out"]] == ["typed.json"]


def test_a_leaderboard_ranks_only_what_is_comparable_and_ties_within_the_noise(cli):
    runs = cli.folder / "runs"
    for name, passes in {"<best>": 45, "good": 28, "near": 25}.items():
        entered(runs / name, name, passes)
    entered(runs / "again", "near", 27)
    entered(runs / "elsewhere", "good", 40, digest="e")
    entered(runs / "cheat", "cheat", 50, agent_kind="llm_agent_gt")
    scored(runs / "unfinished", {"0": [1], "1": [None]})
    board = cli.json("leaderboard")
    ranks = [[(e["rank"], e["name"], e["score"]) for e in b["entrants"]] for b in board["boards"]]
    assert ranks == [[(1, "<best>", 0.9), (2, "good", 0.56), (2, "near", 0.52)], [(1, "good", 0.8)]]
    [overall] = board["overall"][0]["entrants"]
    assert (overall["name"], overall["score"]) == ("good", pytest.approx(0.68))
    assert [each["run"] for each in board["left_out"]] == ["cheat", "unfinished"]
    page = (cli.folder / "leaderboard/index.html").read_text()
    assert "&lt;best&gt;" in page and "78.6 to 95.7" in page and "<script" not in page
    assert json.loads((cli.folder / "leaderboard/leaderboard.json").read_text())["version"] == 1
    assert "shown the gold" in cli.error("leaderboard", "runs/cheat")


def test_what_can_move_a_score_keeps_entrants_or_boards_apart(tmp_path):
    def sizes(name, tasks=None, **changes):
        for run, more in (("one", {}), ("other", changes)):
            settings = Settings(domain="retail", agent_llm="m", user_llm="u", **more).stored()
            scored(tmp_path / name / run, {"0": [1]}, tasks, settings=settings)
        return [len(board["entrants"]) for board in standings(Library([tmp_path / name]))["boards"]]

    assert sizes("steps", max_steps=20) == [2]
    assert sizes("hits", retrieval_config_kwargs={"top_k": 50}) == [2]
    assert sizes("warm", user_llm_args={"temperature": 1}) == [1, 1]
    assert sizes("address", user_llm_args={"temperature": 0.0, "api_base": "http://b.test"}) == [1]
    judged = [Task("0", "Call.", criteria=Criteria(("NL_ASSERTION",), assertions=("Polite.",)))]
    assert sizes("judged", judged, judge_llm="lenient") == [1, 1]
    assert sizes("unjudged", judge_llm="lenient") == [1]


def test_an_entrant_is_the_same_on_a_domain_that_needs_retrieval(tmp_path):
    entered(tmp_path / "plain", "m", 40)
    entered(tmp_path / "searching", "m", 20, digest="e", retrieval_config="bm25")
    [overall] = standings(Library([tmp_path]))["overall"][0]["entrants"]
    assert (overall["name"], overall["score"]) == ("m", pytest.approx(0.6))


def test_episodes_are_not_ranked(tmp_path):
    with tautau.Episodes("shop@7", out=tmp_path / "rl") as episodes:
        episodes.reset(seed=1).stop()
    [left_out] = standings(Library([tmp_path]))["left_out"]
    assert left_out == {"run": "rl", "why": "its player chose which episodes to finish"}


def test_a_folder_of_documents_is_not_named_in_what_is_shared(tmp_path):
    engagement = Engagement(domain="airline", evidence=str(tmp_path / "merger-plans"))
    about = {"engagement": engagement.model_dump(mode="json"), "knowledge": {"held": {}}}
    run = scored(tmp_path / "run", {"0": [1]}, defects=[], **about)
    [board] = standings(Library([run]))["boards"]
    assert board["levers"] == ["evidence own documents"]
    with Store.open(run) as store:
        assert b"merger-plans" not in html_report(store)
