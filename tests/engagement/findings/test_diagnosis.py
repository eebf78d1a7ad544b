import json
from dataclasses import replace

import pytest

from tautau.engagement.findings import suspects as module
from tautau.engagement.findings.diagnosis import diagnose, diagnosis
from tautau.engagement.findings.report import report
from tautau.grading.generated import grade_generated
from tautau.grading.verdict import Finding, Verdict
from tautau.world.transcript import Failure, Usage
from tests.diagnosing import keep, misbelieving, new_store, resting_on
from tests.support import play

WRONG = [
    "returns.window",
    "cancel.fee",
    "money.refund_days.paypal",
    "address.po_box",
    "points.rate",
]
ENGAGED = {"evidence": "handbook", "budget": None}


async def test_five_wrong_facts_are_the_five_suspects_with_the_values_believed(shop):
    with await misbelieving(shop, WRONG, quick=True) as store:
        found, failed = diagnose(store, lambda: shop), [r for r in store.results() if not r.reward]
    assert {suspect["id"] for suspect in found["suspects"]} == set(WRONG)
    for suspect in found["suspects"]:
        assert shop.wrong_value(suspect["id"]) in suspect["believed_values"]
        assert suspect["true_value"] == shop.values[suspect["id"]]
    points = [suspect["points_lost"] for suspect in found["suspects"]]
    assert points == sorted(points, reverse=True)
    assert sum(points) == pytest.approx(len(failed) / len(shop.tasks()))
    assert found["points_lost"]["facts"] == pytest.approx(sum(points))


async def test_two_wrong_facts_in_the_same_tasks_are_both_found(shop):
    wrong = ["warranty.repair_fee", "warranty.repair_days"]
    tasks = [task for task in shop.tasks() if set(wrong) <= set(task.facts)]
    with await misbelieving(shop, wrong, tasks) as store:
        assert {each["id"] for each in diagnose(store, lambda: shop)["suspects"]} == set(wrong)


async def test_a_cap_that_the_agent_never_heard_of_is_found(shop):
    tasks = resting_on(shop, "adjust.cap", others=10)
    with new_store(shop, tasks) as store:
        for task in tasks:
            keep(store, *await play(shop, task, facts={**shop.values, "adjust.cap": 10**9}))
        [suspect] = diagnose(store, lambda: shop)["suspects"]
    assert suspect["id"] == "adjust.cap" and suspect["reproduced"]
    assert suspect["believed"] == "no such limit" or suspect["believed"].endswith("or more")


async def test_slips_that_no_fact_explains_are_not_laid_on_facts(shop):
    tasks = resting_on(shop, "cancel.fee", others=30)
    with await misbelieving(shop, ["cancel.fee"], tasks, trials=2, slips=0.15) as store:
        found = diagnose(store, lambda: shop)
    assert [each["id"] for each in found["suspects"] if each["reproduced"]] == ["cancel.fee"]
    assert found["points_lost"]["other"] > 0


async def test_without_its_business_a_run_is_diagnosed_by_what_its_tasks_rest_on(shop):
    tasks, changed = resting_on(shop, "exchange.fee", others=40), {"name": "shop@7", "digest": "x"}
    with await misbelieving(shop, ["exchange.fee"], tasks, domain=changed) as store:
        found = diagnose(store)
    assert found["method"] == "rests"
    assert (found["suspects"][0]["id"], found["suspects"][0]["believed"]) == ("exchange.fee", None)


async def test_each_cause_is_shown_apart_and_they_sum_to_what_was_lost(shop):
    tasks = shop.tasks()[:10]
    about = {"defects": [{"kind": "pagination"}], "knowledge": {"held": {}}}
    store = new_store(shop, tasks, engagement=ENGAGED | {"budget": 1.0}, **about)
    rude = Verdict(None, 0.0, {}, (Finding("PHRASING", "no-emoji", "none", "one"),))
    for number, task in enumerate(tasks):
        transcript, _ = await play(shop, task, reckless=number == 3)
        transcript.usage.append(Usage("agent", "m", credits=1.1))
        if number in (0, 1):
            transcript.ended, transcript.failure = "agent_error", Failure("agent", "KeyError")
        if number == 1:
            transcript.messages[-1] = replace(
                transcript.messages[-1], notes={"defects": ["pagination"]}
            )
        if number == 4:
            transcript.changes = {}
        keep(store, transcript, rude if number == 2 else grade_generated(task.gold, transcript))
    figures = report(store)
    lost = {k: v for k, v in figures["diagnosis"]["points_lost"].items() if v}
    causes = ("crashes", "defects", "phrasing", "conduct", "unfinished", "budget")
    assert lost == pytest.approx(dict.fromkeys(causes, 0.1))
    assert sum(lost.values()) == pytest.approx(1 - figures["score"])
    assert figures["diagnosis"]["defects"] == pytest.approx({"pagination": 0.1})
    assert figures["diagnosis"]["phrasing"] == pytest.approx({"no-emoji": 0.1})
    assert figures["suspects"] == []


async def test_a_suspect_says_where_it_could_have_been_learnt(shop, tmp_path):
    wrong = {"cancel.fee": 500, "exchange.fee": 500, "points.rate": shop.wrong_value("points.rate")}
    asked = {"raised": ["points.rate"], "disclosed": ["points.rate"]}
    about = {
        "engagement": ENGAGED | {"evidence": "text"},
        "build": {"builder": "x"},
        "knowledge": {"held": {"exchange.fee": "pointer", "points.rate": "silent"}},
        "ledger": [{"raised": [], "disclosed": []}, asked],
    }
    claims = {
        "new.eml": ("cancel.fee", "current", "$12.00"),
        "old.pdf": ("cancel.fee", "superseded", "$5.00"),
        "idea.txt": ("cancel.fee", "proposed", "$7.00"),
        "memo.md": ("exchange.fee", "referral", ""),
    }
    keys = ("fact", "role", "shown")
    files = {
        n: {"kind": "memo", "claims": [dict(zip(keys, c, strict=True))]} for n, c in claims.items()
    }
    with await misbelieving(shop, wrong, resting_on(shop, *wrong), tmp_path, **about) as store:
        (tmp_path / "evidence.json").write_text(json.dumps({"version": 1, "files": files}))
        sources = {each["id"]: each["source"] for each in diagnose(store, lambda: shop)["suspects"]}
    assert sources["cancel.fee"]["files"] == ["new.eml"]
    assert [claim["file"] for claim in sources["cancel.fee"]["misled_by"]] == ["old.pdf"]
    assert sources["exchange.fee"]["summary"] == "the client, who was never asked (see memo.md)"
    assert sources["points.rate"]["summary"].endswith("in answer to question 2")


async def test_a_diagnosis_is_kept_until_a_verdict_changes(shop, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(module, "_domain", lambda *_: calls.append(1) or shop)
    with await misbelieving(
        shop, ["cancel.fee"], resting_on(shop, "cancel.fee"), tmp_path
    ) as store:
        first = diagnosis(store)
        assert (diagnosis(store), len(calls)) == (first, 1)
        assert (tmp_path / "diagnosis.json").stat().st_mode & 0o077 == 0
        (tmp_path / "diagnosis.json").write_text("[")
        assert (diagnosis(store), len(calls)) == (first, 2)
        failed = next(attempt for attempt in store.attempts() if not attempt.verdict.reward)
        store.update(replace(failed, verdict=Verdict(None, 1.0)))
        assert len(diagnosis(store)["failures"]) == len(first["failures"]) - 1


def test_a_sealed_build_names_its_wrong_fact(cli, shop):
    ids = [task.id for task in resting_on(shop, "exchange.fee")[:4]]
    wrong = json.dumps({"wrong_facts": ["exchange.fee"]})
    words = ("--builder", "reference", "--builder-args", wrong, "--task-ids", *ids, "--out", "run")
    assert cli.json("build", "shop@7", *words)["suspects"] == ["exchange.fee"]
    told = " ".join(cli("why", "run").out.split())
    assert "exchange.fee true $9.25 believed $5.75 found in handbook.md" in told
