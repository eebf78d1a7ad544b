import json

from tests import playback
from tests.support import Raw

READ = """
import glob, json
from inspect_ai.log import read_eval_log
log = read_eval_log(sorted(glob.glob("logs/*"))[-1])
assert log.status == "success", log.error.message
scores = {s.id: s.scores["reward"].value for s in log.samples}
calls = [m.function for s in log.samples for m in s.messages if m.role == "tool"]
mean = log.results.scores[0].metrics["mean"].value
models = list(log.stats.model_usage)
print(json.dumps({"scores": scores, "calls": calls, "mean": mean, "models": models}))
"""


def evaluate(cli, run_in, url, *flags):
    cli.env |= {"LOCAL_BASE_URL": url, "LOCAL_API_KEY": "none"}
    run_in("inspect", "inspect", "eval", "tautau/tau", "--display", "none", *flags)
    return json.loads(run_in("inspect", "python", "-c", READ).stdout)


def test_the_rewards_are_those_of_a_run(cli, run_in, serve):
    flags = ("--model", "openai-api/local/a", "-T", "num_tasks=3")
    found = evaluate(cli, run_in, serve(playback.as_model).url, *flags)
    assert found["scores"] == playback.rewards()
    assert "wrap_up" in found["calls"]


def test_inspect_calls_the_customer_and_the_judge(cli, run_in, stand_in, data_dir):
    roles = ("user=openai-api/local/mock-user", "grader=openai-api/local/judge")
    flags = ["--model", "openai-api/local/mock-agent", "--limit", 3]
    flags += ["-T", "domain=retail", "-T", f"data_dir={data_dir}"]
    flags += [word for role in roles for word in ("--model-role", role)]
    found = evaluate(cli, run_in, stand_in("--domain", "retail"), *flags)
    assert found["scores"] == {"0": 1, "1": 1, "2": 1}
    assert len(found["models"]) == 3


def test_a_customers_outage_is_unscored_and_a_limit_scores_0(cli, run_in, serve, shop):
    unlucky = shop.tasks()[0].scenario

    def reply(request):
        return Raw(400) if unlucky in request["messages"][0]["content"] else "Hm."

    flags = ("--model", "openai-api/local/a", "-T", "num_tasks=2", "-T", "customers=model")
    found = evaluate(cli, run_in, serve(reply).url, *flags, "--message-limit", 6)
    assert [str(found["scores"][task.id]) for task in shop.tasks()[:2]] == ["nan", "0.0"]
    assert found["mean"] == 0
