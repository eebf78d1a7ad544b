"""Dual control through the real command."""

import json

from tests.support import calling


def test_the_sealed_reference_troubleshoots_with_every_defect(cli, mobile, sandbox):
    both = [t.id for t in mobile.tasks() if t.script.device and len(t.gold.guards) > 1][:6]
    flags = ("--defects", "all", "--phrasing", "--task-ids", *both)
    report = cli.json("build", "mobile@7", "--builder", "reference", *flags)
    assert (report["score"], report["conversations"]["graded"]) == (1, 6)


def test_a_model_customer_works_the_phone_with_its_own_tools(cli, mobile, serve):
    task = next(t for t in mobile.tasks() if t.script.device.get("airplane_mode") == "on")

    def reply(request):
        last = request["messages"][-1]
        if request["model"] == "agent":
            return "Please turn airplane mode off."
        if last["role"] == "tool":
            return f"It says {last['content']} ###STOP###"
        return calling("set_airplane_mode", {"value": "off"})

    server = serve(reply)
    cli.env |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none"}
    models = ("--agent-llm", "openai/agent", "--user-llm", "openai/customer")
    cli("run", "--domain", "mobile@7", *models, "--task-ids", task.id, "--out", "run")
    [(_, transcript)] = cli.stored("run")
    assert transcript.changes == {"device/in_hand/airplane_mode": {"before": "on", "after": "off"}}
    offered = {r["model"]: json.dumps(r["tools"]) for r in server.requests}
    assert "reseat_sim" in offered["customer"] and "get_line" not in offered["customer"]
    assert "get_line" in offered["agent"] and "reseat_sim" not in offered["agent"]
