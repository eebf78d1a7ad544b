import json

import tautau
from tests import playback


def test_chat_lines_are_what_the_model_was_sent_and_atif_holds_every_message(cli, serve):
    server = serve(playback.as_model)
    model = {"agent_llm": "openai/a", "agent_llm_args": {"api_base": server.url}}
    tautau.run("shop@7", num_tasks=3, out=cli.folder / "run", **model)
    cli("export", "run", "--format", "chat", "--passed", "chat.jsonl")
    lines = list(map(json.loads, (cli.folder / "chat.jsonl").read_text().splitlines()))
    assert [line["metadata"]["reward"] for line in lines] == [1, 1]
    sent = [(request["messages"], request["tools"]) for request in server.requests]
    assert all((line["messages"][:-1], line["tools"]) in sent for line in lines)
    assert "exists" in cli.error("export", "run", "--format", "chat", "chat.jsonl")

    cli("export", "run", "--format", "atif", "atif")
    for attempt, transcript in cli.stored("run"):
        path = cli.folder / f"atif/{attempt.task_id}__0/agent/trajectory.json"
        trajectory = json.loads(path.read_text())
        assert trajectory["extra"]["tautau"]["reward"] == playback.rewards()[attempt.task_id]
        texts = [
            text
            for step in trajectory["steps"][1:]
            for results in [step.get("observation", {}).get("results", [])]
            for text in (step["message"], *(result["content"] for result in results))
        ]
        assert texts == [message.text for message in transcript.messages]
        assert trajectory["final_metrics"]["total_prompt_tokens"] == 1000 * len(attempt.usage)
