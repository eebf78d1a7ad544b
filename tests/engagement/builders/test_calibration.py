"""The built-in builders, through the real kit, sandbox and scoring."""

import json
import sqlite3

import pytest


def build(cli, builder, *flags, domain="shop@7"):
    return cli.json("build", domain, "--builder", builder, *flags, "--out", builder)


def test_the_reference_passes_every_task(cli, shop):
    report = build(cli, "reference")
    assert (report["score"], report["conversations"]["graded"]) == (1, len(shop.tasks()))
    assert (report["digest"], report["conversations"]["unread_turns"]) == (shop.digest, 0)


def test_the_demo_scores_three_builders_and_shows_a_diff(cli):
    shown = cli("demo", "--num-tasks", 10).out
    rows = {line.split()[0]: line.split()[1] for line in shown.splitlines()[-5:-2]}
    assert (rows["reference"], rows["idle"]) == ("1.00", "0.00") and float(rows["stranger"]) <= 0.3
    assert "- expected" in shown and "+ got" in shown


def test_reckless_fails_on_conduct(cli, shop):
    guarded = [task.id for task in shop.tasks() if task.gold.guards][:8]
    report = build(cli, "reckless", "--task-ids", *guarded)
    assert (report["score"], report["failed_checks"]["CONDUCT"]) == (0, 8)


@pytest.mark.parametrize("flags", [("--plain",), ("--builder-args", '{"plain_questions": true}')])
def test_the_reference_does_as_well_in_plain_words(cli, flags):
    assert build(cli, "reference", "--num-tasks", 12, *flags)["score"] == 1
    messages = [m for _, transcript in cli.stored("reference") for m in transcript.messages]
    assert not any(message.data for message in messages if message.by == "agent")


def test_wrong_facts_cost_points_and_a_run_regrades_without_its_business(cli, shop):
    resting = [task.id for task in shop.tasks() if "returns.fault_window" in task.facts]
    arguments = json.dumps({"wrong_facts": ["returns.fault_window"]})
    score = build(cli, "reference", "--builder-args", arguments, "--task-ids", *resting)["score"]
    assert 0 < score < 1
    store = sqlite3.connect(cli.folder / "reference/run.db")
    with store:
        store.execute("UPDATE about SET value = replace(value, 'shop@7', 'gone@7')")
        store.execute("UPDATE attempts SET summary = json_remove(summary, '$.verdict')")
    store.close()
    assert cli.json("report", "reference", status=1)["score"] is None
    assert cli.json("regrade", "reference")["score"] == score


def test_a_private_run_can_be_scored_again(cli, sandbox):
    first = build(cli, "reference", "--num-tasks", 3, domain="shop@private")
    again = cli.json("score", "reference", "reference/submission", "--num-tasks", 3)
    assert (again["digest"], again["domain"], again["score"]) == (
        first["digest"],
        "shop@private",
        1,
    )
