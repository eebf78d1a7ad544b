"""Retrieval and the banking domain through the commands."""

import json
import shutil
import socket
from dataclasses import replace

import pytest

from tests.official import official
from tests.support import Raw, calling

BANKING = "banking_knowledge"
STOP = "Thank you. ###STOP###"


def results(request):
    return [m["content"] for m in request["messages"] if m["role"] == "tool"]


@pytest.fixture
def run(cli, serve, data_dir):
    """Runs banking with an agent that makes these calls in turn, and a customer who then leaves."""

    def start(task, calls, *flags, customer=None, other=None, status=0):
        def reply(request):
            if request["model"] == "agent":
                done = len(results(request))
                return calling(*calls[done], id=str(done)) if done < len(calls) else "Done."
            if request["model"] != "customer":
                return other(request)
            return (
                customer(request) if customer else "Hi." if len(request["messages"]) < 3 else STOP
            )

        start.server = serve(reply)
        cli.env |= {"OPENAI_BASE_URL": start.server.url, "TAU2_DATA_DIR": str(data_dir)}
        models = "--agent-llm", "openai/agent", "--user-llm", "openai/customer"
        words = "run", "-d", BANKING, "--task-ids", task, *models, "--retry-delay", 0, "--out", "r"
        return cli.json(*words, *flags, status=status)

    return start


def gold(task):
    actions = official(BANKING).task(task).criteria.actions
    assert {action.by for action in actions} == {"agent"}
    return [(action.name, action.arguments) for action in actions]


def needed(task):
    return official(BANKING).library().required(official(BANKING).task(task))


def test_a_run_passes_both_verdicts_and_survives_export_and_regrade(run, cli):
    searches = [("KB_search", {"query": document.content}) for document in needed("task_036")]
    flags = "--retrieval-config", "BM25", "--retrieval-config-kwargs", '{"top_k": 2}'
    report = run("task_036", searches + gold("task_036"), *flags)
    assert (report["score"], report["strict_score"]) == (1, 1)
    assert (report["retrieval"]["config"], report["retrieval"]["recall"]) == ("bm25", 1)
    assert results(run.server.requests[-2])[0].count("\n   ID: ") == 2

    cli("export", "r", "--format", "tau2", "out.json")
    document = json.loads((cli.folder / "out.json").read_text())
    assert document["info"]["retrieval_config"] == "bm25"
    assert document["info"]["retrieval_config_kwargs"] == {"top_k": 2}
    assert cli.json("report", "out.json")["retrieval"] == report["retrieval"]

    # As the original would have written it, with a configuration that needs a key.
    document["simulations"][0]["info"], document["info"]["retrieval_config"] = None, "alltools"
    del cli.env["OPENAI_BASE_URL"]
    regraded = cli.json("regrade", cli.write("theirs.json", json.dumps(document)))
    assert (regraded["score"], regraded["retrieval"]["recall"]) == (1, 1)


def test_a_failure_without_a_needed_document_never_found_it(run, cli):
    first, *rest = needed("task_046")
    flags = "--retrieval-config", "bm25", "--retrieval-config-kwargs", '{"top_k": 1}'
    found = run("task_046", [("KB_search", {"query": first.content})], *flags)["retrieval"]
    assert (found["never_found"], found["found_and_failed"]) == (1, 0)
    [(attempt, _)] = cli.stored("r")
    assert attempt.documents == {first.id: True} | {document.id: False for document in rest}
    assert "1 never found it, 0 found it and still failed" in cli("report", "r").out


def test_a_failure_with_the_golden_documents_is_the_models(run):
    found = run("task_036", [], "--retrieval-config", "golden_retrieval")["retrieval"]
    assert (found["never_found"], found["found_and_failed"]) == (0, 1)
    prompt = run.server.requests[1]["messages"][0]["content"]
    assert all(document.content in prompt for document in needed("task_036"))


def embedding(request):
    data = [{"embedding": [len(text), 100]} for text in request["input"]]
    return Raw(200, {"data": data, "usage": {"prompt_tokens": 1000}})


def test_the_default_is_alltools_whose_embeddings_are_paid_for_once(run, sandbox):
    calls = [("KB_search_dense", {"query": "fees", "k": 1}), ("shell", {"command": "ls | wc -l"})]
    report = run("task_036", calls, "--num-trials", 2, other=embedding)
    assert report["retrieval"]["config"] == "alltools"
    requests = run.server.requests
    assert sum(len(r.get("input", ())) for r in requests) == 698 + 1 + 2
    assert report["usage"]["retrieval"]["cost"] > 0
    dense, shell = results([r for r in requests if r["model"] == "agent"][-1])
    assert (dense.count("\n   ID: "), shell) == (1, "699\n")


def test_a_remote_retriever_is_replayed_offline_with_no_index_server_or_key(run, cli):
    def models(request):
        return embedding(request) if "input" in request else "7"

    def replay(*more, status=0):
        words = "run", "-d", BANKING, "--task-ids", "task_036", *flags, "--offline"
        players = "--agent-llm", "openai/agent", "--user-llm", "openai/customer"
        return cli.json(*words, *players, *more, status=status)

    flags = "--retrieval-config", "openai_embeddings_reranker", "--reply-cache", "tapes"
    first = run("task_036", [("KB_search", {"query": "fees"})], *flags, other=models)
    del cli.env["OPENAI_BASE_URL"]
    shutil.rmtree(cli.folder / "home/.cache/tautau/indexes")
    assert replay("--out", "again")["score"] == first["score"]
    [(paid, heard)], [(free, heard_again)] = cli.stored("r"), cli.stored("again")
    assert heard_again.messages == heard.messages and "Score: 7.0000" in str(heard.messages)
    assert free.usage == [replace(usage, replayed=True) for usage in paid.usage]
    assert sum(usage.role == "retrieval" for usage in free.usage) == 1 + 10
    other = replay("--retrieval-config-kwargs", '{"top_k": 2}', status=1)
    assert "The reply cache lacks it" in other["failure_messages"][0]["message"]


def test_an_embedding_server_that_fails_midway_is_not_the_agents_fault(run):
    def failing(request):
        return Raw(401, "revoked") if request["input"] == ["fees"] else embedding(request)

    flags = "--retrieval-config", "openai_embeddings"
    report = run("task_036", [("KB_search", {"query": "fees"})], *flags, other=failing, status=1)
    assert report["score"] is None and report["conversations"]["failures"]["provider"] == 1
    assert "revoked" in report["stopped"]


def test_bad_retrieval_flags_stop_a_run_before_it_starts(cli, serve, data_dir):
    with socket.socket() as ours:  # bound and never listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        down = {"embedding_args": {"api_base": f"http://127.0.0.1:{ours.getsockname()[1]}"}}
        cli.env["OPENAI_BASE_URL"] = serve(lambda request: "Hi.").url
        for flags, said in (
            (("--retrieval-config", "bm52"), "Did you mean 'bm25'"),
            (("--retrieval-config", "qwen_embeddings"), "OPENROUTER_API_KEY"),
            (("--retrieval-config-kwargs", '{"top_k": 0}'), "top_k"),
            (("--retrieval-config-kwargs", "[1]"), "--retrieval-config-kwargs"),
            (
                (
                    "--retrieval-config=openai_embeddings",
                    "--retrieval-config-kwargs",
                    json.dumps(down),
                ),
                "cannot reach",
            ),
        ):
            assert said in cli.error(
                "run", "-d", BANKING, "--data-dir", data_dir, "--out", "r", *flags
            )
    assert not (cli.folder / "r").exists()


def test_speech_beside_a_call_and_then_silence_is_not_lost(run, cli):
    def customer(request):
        if results(request):
            return STOP if request["messages"][-1]["role"] == "user" else ""
        return calling("request_human_agent_transfer", {}) | {"content": "Get me a person"}

    report = run("task_034", [], "--retrieval-config", "bm25", customer=customer)
    assert report["conversations"]["ended"] == {"user_stop": 1}
    [heard] = (r for r in run.server.requests if r["model"] == "agent")
    assert heard["messages"][-1] == {"role": "user", "content": "Get me a person"}


def test_lasting_silence_is_the_customers_failure(run):
    def customer(request):
        return "" if results(request) else calling("request_human_agent_transfer", {})

    flags = "--retrieval-config", "bm25", "--max-retries", 0
    report = run("task_034", [], *flags, customer=customer, status=1)
    assert report["conversations"]["failures"]["customer"] == 1
    assert len(run.server.requests) < 10


def test_a_kit_has_the_documents_and_a_submission_is_scored(cli, serve, data_dir, sandbox):
    cli.env["TAU2_DATA_DIR"] = str(data_dir)
    cli("kit", BANKING, "kit")
    assert len(list((cli.folder / "kit/evidence/documents").glob("doc_*.md"))) == 698
    source = f"""
        class create_agent:
            def __init__(self, context):
                self.api = context.api
            def reply(self, message):
                assert "ID: doc_" in str(self.api.call("KB_search", query="replacement card"))
                for name, arguments in {gold("task_036")!r}:
                    self.api.call(name, **arguments)
                return "Done."
    """
    cli.write("mine/agent.py", source)
    cli.env["OPENAI_BASE_URL"] = serve(lambda r: "Hi." if len(r["messages"]) < 3 else STOP).url
    flags = "--task-ids", "task_036", "--user-llm", "openai/customer", "--out", "r"
    report = cli.json("score", BANKING, "mine", *flags)
    assert (report["score"], report["strict_score"], report["retrieval"]) == (1, 1, None)


def test_one_command_compares_retrievers_on_a_business(cli):
    cli.write("mine.py", "def first(documents): return lambda query, k: documents[:k]")
    flags = "--retrieval-config", "bm25,mine:first", "--retrieval-config-kwargs", '{"top_k": 3}'
    bm25, mine = cli.json("retrieval", "shop@7", *flags)["retrievers"]
    assert (bm25["retriever"], mine["retriever"]) == ("bm25", "mine:first")
    assert 0 < bm25["recall"] < 1 and bm25["tasks"] != mine["tasks"] and bm25["median_ms"] > 0
    assert "ranks no documents" in cli.error("retrieval", "shop@7", "--retrieval-config", "full_kb")
