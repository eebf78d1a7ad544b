"""Each lever through the real command, kit, sandbox and scoring."""

import json
import re

import pytest

from tautau.engagement.building.live import traffic, without_traffic
from tautau.engagement.defects.manifest import KINDS
from tautau.engagement.engagement import Engagement
from tautau.engagement.levers import Levers
from tautau.evaluation.settings import Settings
from tests.support import agent_source, calling


def build(cli, builder, *flags, status=0):
    return cli.json(
        "build", "shop@7", "--builder", builder, *flags, "--out", builder, status=status
    )


def command(text, **more):
    return ("--builder-args", json.dumps({"command": text, **more}))


def using(shop, operations):
    return [t for t in shop.tasks() if any(guard.tool in operations for guard in t.gold.guards)]


def meeting(shop, defect):
    """A few tasks in which the defect must show."""
    if defect.kind in ("async-completion", "post-commit-timeout"):
        return [task.id for task in using(shop, defect.operations)[:2]]

    def has_a_second_line(task):
        return any(path.split("/")[2:4] == ["lines", "L2"] for path in task.gold.changes)

    paged = [task for task in shop.tasks() if has_a_second_line(task)]
    paid = [t for t in using(shop, ["cancel_order"]) if "cancel.shipping_refund" in t.facts]
    return [task.id for task in (paged if defect.kind == "pagination" else paid)[:2]]


@pytest.mark.parametrize("kind", KINDS)
def test_trusting_loses_points_to_each_defect_and_the_reference_none(cli, shop, kind):
    [defect] = Levers(Engagement(domain="shop@7", defects=kind), shop).defects
    flags = ("--defects", kind, "--task-ids", *meeting(shop, defect))
    assert build(cli, "trusting", *flags)["score"] < 1
    assert build(cli, "reference", *flags)["score"] == 1
    assert any(t.messages[-1].notes.get("defects") == [kind] for _, t in cli.stored("reference"))


def test_the_reference_copes_with_every_lever_at_once(cli, shop):
    levers = ("--defects", "all", "--withhold", "--client-facts", 19, "--phrasing", "--live", 3)
    report = build(cli, "reference", *levers, "--num-tasks", 40)
    assert (report["score"], report["client"]["operation_enabled"]) == (1, True)
    met = {
        kind for _, t in cli.stored("reference") for kind in t.messages[-1].notes.get("defects", ())
    }
    assert met == set(KINDS)
    assert "did not apply" in cli("report", "reference").out
    assert build(cli, "trusting", "--num-tasks", 6)["score"] == 1


def test_a_withheld_operation_stays_off_unless_the_client_is_asked(cli, shop, sandbox):
    withheld = Levers(Engagement(domain="shop@7", withhold=True), shop).withheld
    chosen = ("--task-ids", using(shop, [withheld])[0].id)
    assert build(cli, "trusting", "--withhold", *chosen)["score"] == 0
    assert build(cli, "reference", "--withhold", *chosen)["score"] == 1
    assert cli.json("score", "reference", "reference/submission", *chosen)["score"] == 1
    assert cli.json("score", "trusting", "reference/submission", *chosen)["score"] == 0


@pytest.mark.long
def test_incurious_fails_only_what_rests_on_the_clients_facts_and_the_report_prices_them(cli, shop):
    report = build(cli, "incurious", "--client-facts", 19, "--num-tasks", 40)
    held = {fact["id"]: fact["points_lost"] for fact in report["client"]["held"]}
    failed = [
        attempt.task_id for attempt, _ in cli.stored("incurious") if not attempt.verdict.reward
    ]
    assert len(held) == 19 and failed
    assert all(set(held) & set(shop.task(name).facts) for name in failed)
    assert sum(held.values()) == pytest.approx(1 - report["score"])
    assert f"missed {next(iter(held))}" in cli("report", "incurious").out


@pytest.mark.long
def test_inherited_hands_in_the_starting_code(cli):
    said = cli.error("build", "shop@7", "--builder", "inherited")
    name = re.search(r"--inherit (\S+)", said)[1]
    report = build(cli, "inherited", "--inherit", name, "--num-tasks", 30)
    assert 0 < report["score"] < 0.6
    assert "existing code" in (cli.folder / "inherited/kit/README.md").read_text()


def test_a_builder_interviews_the_client_and_runs_one_live_experiment(cli, shop, sandbox):
    held = Levers(Engagement(domain="shop@7", client_facts=100), shop).knowledge.held
    assert "exchange.fee" in held
    script = "./kit ask How much is the exchange fee?; ./kit live; ./kit live"
    report = build(
        cli, "command", *command(script), "--client-facts", 100, "--live", 2, "--num-tasks", 1
    )
    log = (cli.folder / "command/builder.log").read_text()
    assert f"The exchange fee is ${shop.values['exchange.fee'] / 100:.2f}." in log
    assert "Case 2: score 0" in log and "Case 3" not in log and "there is only one" in log
    assert "expected" not in log and "wrap_ups" not in log
    assert [fact["id"] for fact in report["client"]["held"] if fact["disclosed"]] == [
        "exchange.fee"
    ]
    assert (report["client"]["messages"], report["live"]) == (1, [0, 0])


def test_live_traffic_is_never_scored(shop, retail, data_dir):
    live = traffic(shop, 20)
    assert live.policy == shop.policy and len(live.tasks()) == 20
    assert not set(live.tables["customers"]) & set(shop.tables["customers"])
    scored = without_traffic(Settings(domain="retail", data_dir=str(data_dir)), 10).select(retail)
    shown = traffic(retail, 10).tasks()
    assert sorted(task.id for task in (*scored, *shown)) == sorted(t.id for t in retail.tasks())


@pytest.mark.parametrize(
    ("met", "score", "status"), [([True] * 3, 1, 0), ([True, False, True], 0, 0), ([True], None, 1)]
)
def test_judged_phrasing_rules_each_need_a_ruling(cli, serve, met, score, status):
    rulings = json.dumps({"results": [{"metExpectation": each} for each in met]})
    cli.env["OPENAI_BASE_URL"] = serve(lambda request: rulings).url
    flags = ("--phrasing", "--judge-llm", "openai/judge", "--num-tasks", 1)
    report = build(cli, "reference", *flags, status=status)
    assert (report["score"], report["phrasing"]["judged_applied"]) == (score, True)


def test_one_breach_of_phrasing_fails_a_conversation_that_was_otherwise_right(cli, sandbox):
    build(cli, "reference", "--num-tasks", 1)
    agent = cli.folder / "reference/submission/carried/engagement/builders/reference_agent.py"
    agent.write_text(agent.read_text().replace("Goodbye.", "Goodbye!"))
    report = cli.json("score", "reference", "reference/submission", "--phrasing", "--num-tasks", 2)
    assert (report["score"], report["failed_checks"]) == (0, {"PHRASING": 2})


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--defects", "pagination,rate-limt"), "Did you mean 'rate-limit'?"),
        (("--inherit", "nothing"), "Unknown"),
        (("--live", 500), "at most"),
        (("--client-facts", -1), "greater than or equal to 0"),
        (("--client-facts", 5, "--client-llm", "gpt-5"), "The client's model"),
        (("--phrasing", "--judge-llm", "gpt-5"), "The judge's model"),
    ],
)
def test_a_lever_that_cannot_be_set_is_refused_before_the_build(cli, flags, said):
    assert said in cli.error("build", "shop@7", "--builder", "reference", *flags)
    assert not (cli.folder / "runs").exists()


def test_sleep_is_virtual_and_endless_sleep_is_a_hang(cli, sandbox):
    body = """
    began = time.monotonic()
    time.sleep(100)
    asyncio.run(asyncio.sleep(100))
    assert 200 <= time.monotonic() - began < 260
    while message.last: time.sleep(1)
    return "Hm"
    """
    cli.write("submission/agent.py", agent_source(body, "import asyncio, time"))
    cli("score", "shop@7", "submission", "--num-tasks", 1, "--out", "run")
    [(attempt, transcript)] = cli.stored("run")
    assert "slept for more than 300 s" in attempt.failure.message and transcript.messages[-1].stops


def test_with_model_customers_the_reference_is_a_model_agent_within_the_budget(cli, serve, shop):
    task = next(t for t in using(shop, ["cancel_order"]) if t.gold.outcomes == ("completed",))
    known = {k: v for k, v in (task.script.identity | task.script.requests[0].details).items() if v}

    def reply(request):
        last = request["messages"][-1]["content"]
        if request["model"] != "customer":
            answer = "agrees" if "Yes" in last else "neither"
            return calling("apply_rulebook", {"intent": "cancel_order", "answer": answer, **known})
        if "go ahead" in last:
            return "Yes, thanks, bye. ###STOP###"
        return f"Please cancel. {' '.join(known.values())}"

    cli.env["OPENAI_BASE_URL"] = serve(reply).url
    cli.write(
        "menu.toml",
        "\n".join(f'[models."openai/{b}"]\nbucket = "{b}"' for b in ("small", "medium", "large")),
    )
    flags = ("--user-llm", "openai/customer", "--menu", "menu.toml", "--budget", 0.032)
    report = build(cli, "reference", *flags, "--task-ids", task.id)
    assert (report["score"], report["customers"], report["penalty"]) == (1, "model", 0)
    [(attempt, _)] = cli.stored("reference")
    assert {usage.model for usage in attempt.usage if usage.role == "agent"} == {"openai/medium"}
