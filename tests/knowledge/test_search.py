import math
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.errors import InputError
from tautau.knowledge import grep
from tautau.knowledge.bm25 import Bm25
from tautau.knowledge.dense import passages
from tautau.world.library import Document
from tautau.world.messages import Message
from tests.support import Raw, in_turn

words = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8).map(" ".join)


def ids(result):
    assert not result.is_error, result.text
    return re.findall(r"^   ID: (.*)$", result.text, re.M)


def search(env, query):
    return env.call("KB_search", {"query": query})


def embedding(request):
    """One dimension for each of three words. The rows come out of order."""
    marks = ("wire", "stolen", "interest")
    rows = [[text.count(mark) for mark in marks] for text in request["input"]]
    return Raw(200, {"data": [{"index": n, "embedding": r} for n, r in enumerate(rows)][::-1]})


@given(st.lists(words, min_size=1, max_size=6), words)
def test_bm25_is_the_textbook_formula(texts, query):
    split = [text.split() for text in texts]
    held = {word: sum(word in each for each in split) for text in split for word in text}
    idf = {word: math.log((len(split) - n + 0.5) / (n + 0.5)) for word, n in held.items()}
    floor, mean = sum(idf.values()) / len(idf) / 4, sum(map(len, split)) / len(split)

    def part(word, text):
        weight, times = idf[word] if idf[word] >= 0 else floor, text.count(word)
        return weight * times * 2.5 / (times + 1.5 * (0.25 + 0.75 * len(text) / mean))

    wanted = [sum(part(word, text) for word in query.split() if word in text) for text in split]
    index = Bm25([Document(str(n), "", text) for n, text in enumerate(texts)])
    assert index.scores(query) == pytest.approx(wanted, abs=1e-9)


@given(st.text("ab \n", max_size=80), st.integers(1, 6))
def test_passages_keep_every_word_in_order_and_none_is_too_long(text, most):
    parts = passages(text, most)
    assert " ".join(parts).split() == text.split()
    assert parts and all(len(part.split()) <= most for part in parts)


def test_grep_counts_matches_and_takes_a_broken_pattern_literally(start):
    assert ids(start("grep_only").call("grep", {"pattern": "FORM|wire"})) == ["wire", "apy"]
    assert ids(start("grep_only", grep_top_k=1).call("grep", {"pattern": "form"})) == ["wire"]
    assert ids(start("grep_only", case_sensitive=True).call("grep", {"pattern": "FORM"})) == []
    assert ids(start("grep_only").call("grep", {"pattern": "[dr"})) == ["odd"]


@pytest.mark.parametrize("pattern", ["(a+)+$", "(" * 5000 + ")" * 5000, "a{99999999999}"], ids=len)
def test_a_pattern_without_end_is_refused(start, monkeypatch, pattern):
    monkeypatch.setattr(grep, "CPU_SECONDS", 1)
    result = start("grep_only").call("grep", {"pattern": pattern})
    assert result.is_error and "too costly" in result.text


def test_an_empty_or_endless_query_reaches_no_model(start, serve):
    server = serve(embedding)
    env = start("openai_embeddings", embedding_args={"api_base": server.url})
    assert search(env, " \n").text.startswith("No relevant documents found.")
    assert "longer than 20,000" in search(env, "a" * 20_001).text
    assert search(env, 5).is_error and not server.requests


def test_an_index_is_built_once_and_again_when_damaged(start, serve, cache):
    server = serve(embedding)

    def embedded(**options):
        before = len(server.requests)
        env = start("openai_embeddings", embedding_args={"api_base": server.url}, **options)
        assert [ids(search(env, word))[0] for word in ("interest", "wire")] == ["apy", "wire"]
        return sum(len(request["input"]) for request in server.requests[before:]) - 2

    assert [embedded(), embedded()] == [5, 0]
    [path] = cache.glob("*.vectors")
    whole = path.read_bytes()
    for damaged in (b"", whole[:-5], whole[:-1] + bytes([whole[-1] ^ 1])):
        path.write_bytes(damaged)
        assert [embedded(), embedded()] == [5, 0]
    assert embedded(embedding_model="openai/another") == 5


def test_qwen_queries_alone_get_the_instruction(start, serve):
    server = serve(embedding)
    search(start("qwen_embeddings", embedding_args={"api_base": server.url}), "wire")
    documents, [query] = (request["input"] for request in server.requests)
    assert server.requests[0]["model"] == "qwen/qwen3-embedding-8b"
    assert re.fullmatch("Instruct: .*\nQuery:wire", query) and "Instruct" not in str(documents)


@pytest.mark.parametrize(
    "reply",
    [Raw(500, "sk-secret-key-1234"), Raw(200, "<html>"), Raw(200, {"data": [{"embedding": [1]}]})],
)
def test_a_broken_embedding_server_is_the_providers_failure(start, serve, monkeypatch, reply):
    monkeypatch.setattr("tautau.knowledge.remote.PAUSE", 0)
    server = serve(lambda request: reply)
    args = {"api_base": server.url, "api_key": "sk-secret-key-1234"}
    result = search(start("openai_embeddings", embedding_args=args), "wire")
    assert result.error.failure.owner == "provider" and len(server.requests) == 4
    assert "/embeddings gave" in result.text and "sk-secret" not in result.text


def test_an_empty_account_dooms_the_run_at_once(start, serve):
    server = serve(lambda request: Raw(429, {"error": {"code": "insufficient_quota"}}))
    result = search(start("openai_embeddings", embedding_args={"api_base": server.url}), "wire")
    assert (result.error.failure.outlook, len(server.requests)) == ("fatal", 1)


def test_a_chat_model_reranks_and_drops_low_ratings(start, serve):
    def rating(request):
        prompt = request["messages"][0]["content"]
        return "9" if "airport" in prompt else "Rating: 5" if "$40" in prompt else "4"

    args = {"api_base": serve(rating).url}
    env = start("bm25_reranker", reranker_args=args)
    assert ids(result := search(env, "wire")) == ["lounge", "wire"]
    assert "Score: 9.0000" in result.text and len(env.records.aside["usage"]) == 5
    strict = start("bm25_reranker", reranker_args=args, reranker_min_score=6)
    assert ids(search(strict, "wire")) == ["lounge"]


def test_a_reranker_that_gives_no_rating_does_not_hide_documents(start, serve):
    env = start("bm25_reranker", reranker_args={"api_base": serve(in_turn("Hm.")).url}, top_k=1)
    assert search(env, "wire").error.failure.owner == "provider"


def test_a_rerank_endpoint_orders_the_candidates(start, serve):
    def scores(request):
        rated = enumerate(request["documents"])
        return Raw(200, {"results": [{"index": n, "relevance_score": len(t)} for n, t in rated]})

    options = {"reranker_api": "rerank", "reranker_args": {"api_base": serve(scores).url}}
    assert ids(search(start("bm25_reranker", **options, candidates=5, top_k=1), "wire")) == ["odd"]


@pytest.mark.parametrize("name", ["local_embeddings", "hybrid", "hybrid_reranker"])
def test_the_real_local_models_find_by_meaning(start, name):
    pytest.importorskip("fastembed")
    env = start(name, top_k=2)
    for query, wanted in (
        ("price of sending money abroad", "wire"),
        ("somebody took my wallet", "lost (card)"),
        ("somewhere to relax before my flight", "lounge"),
    ):
        assert ids(search(env, query))[0] == wanted


def test_the_real_cross_encoder_gives_its_published_scores():
    pytest.importorskip("fastembed")
    from tautau.knowledge.cross_encoder import CrossEncoder

    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
        "kilometers.",
        "Berlin is well known for its museums.",
    ]
    model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
    scores = model.rate("How many people live in Berlin?", texts)
    assert scores == pytest.approx([8.607138, -4.320078], abs=0.02)  # from its model card


def test_a_missing_extra_names_its_install_command(equip, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    with pytest.raises(InputError, match=r"pip install '\.\[knowledge\]'"):
        equip("hybrid").retrieval.prepare()


def test_a_users_retriever_gets_its_options_and_its_faults_are_placed(start, tmp_path, monkeypatch):
    (tmp_path / "my_search.py").write_text(
        "class Mine:\n"
        "    def __init__(self, documents, weight): self.weight = weight\n"
        "    async def search(self, query, k): return [(query, self.weight), 'apy', 'wire']\n"
        "def broken(documents): return lambda query, k: 1 / 0\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    env = start("my_search:Mine", weight=7, top_k=2)
    assert ids(found := search(env, "odd")) == ["odd", "apy"] and "Score: 7.0000" in found.text
    assert "'nothing', which is the id of no document" in search(env, "nothing").text
    failure = search(start("my_search:broken"), "x").error.failure
    assert failure.owner == "harness"
    assert re.search(r"ZeroDivisionError.*my_search.py, line 4", failure.message)


def test_a_document_is_seen_by_its_own_lines_in_the_agents_results(equip, shop):
    def seen(*messages):
        return equip("bm25").retrieval.seen(shop.tasks()[0], messages)

    line = "An international wire transfer costs $40."
    assert seen(Message("agent", f"wire.md:{line}", answers="1")) == {"wire": True, "apy": False}
    assert not any(
        seen(Message("agent", "wire.md apy.md Ask us for the form.", answers="1")).values()
    )
    assert not any(seen(Message("user", line, answers="1"), Message("agent", line)).values())
