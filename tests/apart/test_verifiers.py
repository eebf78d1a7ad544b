import json

from tests import playback
from tests.support import Raw, in_turn


def evaluate(cli, run_in, url, *flags, status=0):
    cli.env |= {"LOCAL_KEY": "none", "OPENAI_BASE_URL": url}
    client = ("--client.base-url", url, "--client.api-key-var", "LOCAL_KEY")
    usual = ("tautau-verifiers", "-m", "a", "--no-push", "--no-rich", "-o", "out", *client)
    run_in("verifiers", "vf-eval", *usual, *flags, status=status)
    [path] = cli.folder.glob("out/**/traces.jsonl")
    return [json.loads(line) for line in path.read_text().splitlines()]


def rewards(episode):
    [trace] = episode["traces"]
    return {name: each and each["score"] for name, each in trace.get("rewards", {}).items()}


def test_the_rewards_are_those_of_a_run(cli, run_in, serve):
    episodes = evaluate(cli, run_in, serve(playback.as_model).url, "-n", 3)
    found = {each["task"]["data"]["id"]: rewards(each)["reward"] for each in episodes}
    assert found == playback.rewards()


def test_on_a_stream_a_customers_outage_is_an_error_and_a_limit_scores_0(cli, run_in, serve):
    customer = in_turn(Raw(400), "Hello.")
    url = serve(lambda request: customer(request) if request["model"] == "u" else "Hm.").url
    flags = ("--env.taskset.domain", "shop,flights", "--env.taskset.user-llm", "openai/u")
    episodes = evaluate(cli, run_in, url, *flags, "-n", 2, "--env.agent.max-turns", 2)
    found = sorted((each["ok"], rewards(each).get("reward")) for each in episodes)
    assert found == [(False, None), (True, 0)]
