"""A sample of the suite through the real command, kit and sandbox. benchmarks/suite.py runs all."""

import json
import pickle
import shutil
import sqlite3

import pytest

from tautau.engagement.suites.manifest import read

SAMPLE = "flights-05,shop-06,mobile-01,bank-35"
PRICED = json.dumps({"input_cost_per_token": 1e-6, "output_cost_per_token": 1e-5})


def suite(only, builder="reference", tasks=2):
    return "build", "suite", "--only", only, "--builder", builder, "--num-tasks", tasks


def test_the_reference_passes_a_sample_from_each_business(cli, sandbox):
    report = cli.json(*suite(SAMPLE, tasks=4), "--out", "s")
    assert [row["id"] for row in report["engagements"]] == SAMPLE.split(",")
    assert {part["score"] for part in (report, *report["businesses"].values())} == {1}
    assert report["conversations"]["graded"] == 4 * len(report["engagements"])
    assert cli.json("report", "s") == report
    assert [path.name for path in (cli.folder / "s/shop-06/kit/evidence").iterdir()] == [
        "handbook.md"
    ]
    shown = cli("report", "s").out
    assert "of its 53 engagements" in shown and "not comparable" in shown
    assert "tautau resume s" in cli.error(*suite("shop-02"), "--out", "s")
    assert "is a suite" in cli.error("report", "s", "--show", "failed")


@pytest.mark.long
def test_a_private_suite_resumes_with_its_secret_and_weighs_engagements_alike(cli, sandbox):
    whole = cli.json(*suite("flights-02,shop-01,shop-02"), "--private", "--out", "s")
    jobs = read(cli.folder / "s").jobs
    [secret] = {job.engagement.domain.partition("@private-")[2] for job in jobs}
    assert len(secret) == 32 and secret not in json.dumps(whole) + cli("report", "s").out
    assert (cli.folder / "s/suite.json").stat().st_mode & 0o077 == 0
    assert pickle.loads(pickle.dumps(jobs)) == jobs

    shutil.rmtree(cli.folder / "s/shop-02")
    for name, change in (
        ("shop-01", "DELETE FROM attempts WHERE id = 1"),
        ("flights-02", "UPDATE attempts SET summary = json_set(summary, '$.verdict.strict', 0.0)"),
    ):
        store = sqlite3.connect(cli.folder / "s" / name / "run.db")
        with store:
            store.execute(change)
        store.close()
    part = cli.json("report", "s", status=1)
    assert (part["finished"], part["score"], part["bounds"]) == (1, 0, [0.5 / 3, 2 / 3])

    done = cli.json("resume", "s")
    assert (done["score"], done["businesses"]["shop"]["score"]) == (2 / 3, 1)
    assert done["conversations"]["graded"] == 6
    assert cli.json("report", "s/shop-02")["digest"] == whole["engagements"][2]["digest"]

    shutil.rmtree(cli.folder / "s/shop-02")
    path = cli.folder / "s/suite.json"
    path.write_text(path.read_text().replace(jobs[2].digest, "another"))
    assert "has changed since" in cli.error("resume", "s")


def test_a_suite_that_could_not_begin_leaves_its_folder_free(cli, sandbox):
    words = *suite("flights-02", "idle", 1), "--out", "s"
    assert "OPENAI_API_KEY" in cli.error(*words, "--user-llm", "openai/m")
    assert cli.json(*words)["finished"] == 1


@pytest.mark.long
def test_shards_merge_into_the_whole(cli, sandbox):
    for number in (1, 2):
        cli(*suite("flights-0[246]", "idle", 1), "--shard", f"{number}/2", "--out", number)
    assert "missing: 2/2" in cli.error("merge", "1")
    merged = cli.json("merge", "2", "1", "--out", "whole")
    assert [row["id"] for row in merged["engagements"]] == [
        "flights-02",
        "flights-04",
        "flights-06",
    ]
    assert (merged["score"], merged["finished"], merged["shard"]) == (0, 3, None)
    cli.write("2/brief.md", "Another brief.")
    assert "differ in --brief" in cli.error("merge", "1", "2", "--out", "mixed")


def test_a_dry_run_estimates_the_cost_and_calls_nothing(cli, serve):
    server = serve(lambda request: "Hello")
    cli.env |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "k"}
    models = "--user-llm", "openai/m", "--user-llm-args", PRICED
    found = cli.json(*suite("shop-02,shop-06", tasks=10), *models, "--dry-run", "--out", "s")
    parts = {part["name"]: (part["low"], part["high"]) for part in found["parts"]}
    assert parts == {
        "agents": (0, pytest.approx(20 * 0.032)),
        "customers": pytest.approx((20 * 0.008, 20 * 0.03)),
        "judge": pytest.approx((10 * 0.0035, 10 * 0.01)),
    }
    assert found["high"] == pytest.approx(0.64 + 0.6 + 0.1)
    assert not server.requests and not (cli.folder / "s").exists()
    assert "costs nothing" in cli(*suite("flights-02"), "--dry-run").out


@pytest.mark.long
def test_max_cost_holds_for_the_whole_suite_and_no_key_is_kept(cli, serve, sandbox):
    server = serve(lambda request: "###STOP###")
    cli.env |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "k"}
    arguments = json.dumps({**json.loads(PRICED), "api_key": "sk-never-kept"})
    paid = "--user-llm", "openai/m", "--user-llm-args", arguments, "--max-cost", 0.003
    ended = cli(*suite("flights-0[234]", "idle", 1), *paid, "--out", "s", status=1)
    assert ended.err.index("estimate of the cost") < ended.err.index("[1/3]")
    assert len(server.requests) == 2 and "--max-cost is $0.003" in ended.err  # $0.002 a call
    assert "sk-never-kept" not in (cli.folder / "s/suite.json").read_text()
    assert cli.json("resume", "s", "--max-cost", 1)["cost"] == pytest.approx(0.006)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (suite("flights-02,flights-03", "inherited"), "flights-03: There is no code to hand in"),
        ((*suite("shop"), "--private", "--shard", "1/2"), "a secret of its own"),
        ((*suite("shop"), "--task-ids", "1"), "is for one engagement"),
        (("build", "shop-01", "--builder", "idle", "--private"), "write NAME@private"),
    ],
)
def test_what_would_stop_a_suite_is_found_before_it_starts(cli, words, cause):
    assert cause in cli.error(*words, "--out", "s")
    assert not (cli.folder / "s").exists()
