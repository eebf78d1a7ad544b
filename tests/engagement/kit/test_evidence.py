"""Evidence, as the commands give it."""

import json

import pytest

from tautau.engagement.engagement import resolve
from tautau.engagement.kit.layout import lay_out
from tautau.engagement.levers import Levers
from tautau.evaluation.settings import Settings
from tautau.evidence import render
from tautau.evidence.index import read_index
from tautau.policy.description import plain
from tautau.runs.store import Store
from tests.support import Raw


def test_a_build_keeps_the_map_from_facts_to_files_outside_the_kit(cli, shop):
    levers = ("--evidence", "Text", "--bundle", "library", "--describe-media")
    report = cli.json(
        "build", "shop@7", "--builder", "idle", "--num-tasks", 1, "--out", "run", *levers
    )
    assert report["levers"].items() >= {"evidence": "text", "describe_media": True}.items()
    run = cli.folder / "run"
    index, files = read_index(run), sorted((run / "kit/evidence").iterdir())
    assert list(index.files) == [path.name for path in files]
    [name] = index.sources("returns.window")
    assert f"{shop.values['returns.window']} days" in (run / "kit/evidence" / name).read_text()
    with Store.open(run) as store:
        assert store.about("evidence")["artifacts"] == len(files)

    assert "The later record holds" in (run / "kit/README.md").read_text()
    told = (path for path in (run / "kit").rglob("*.*") if ".git" not in path.parts)
    kit = " ".join(path.read_text() for path in told if path.is_file())
    words = plain(kit)
    for fact in shop.facts():
        assert plain(fact["statement"]) not in words and fact["id"] not in kit


def test_a_model_rewords_a_kit_and_an_outage_loses_nothing_that_was_paid_for(cli, serve):
    def reply(request):
        if is_down and len(server.requests) > 20:
            return Raw(401, {"error": {"message": "the key has expired"}})
        texts = json.loads(request["messages"][1]["content"])["texts"]
        return json.dumps([f"Howdy. {text}" for text in texts])

    is_down, server = True, serve(reply)
    cli.env |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "k"}
    command = ("kit", "shop@7", "kit", "--evidence", "text", "--bundle", "library")
    assert "the key has expired" in cli(*command, "--evidence-llm", "openai/m", status=1).err
    assert not (cli.folder / "kit").exists()

    is_down = False
    said = cli(*command, "--evidence-llm", "openai/m").err
    assert "0 failed read-back" in said and ". 0 answers came from the cache" not in said
    assert "Howdy." in (cli.folder / "kit/evidence/article_001.md").read_text()


def test_an_interrupted_render_leaves_no_half_kit(shop, tmp_path, monkeypatch):
    rendered, whole = [], render._rendered

    def interrupted(entry):
        if len(rendered) == 30:
            raise KeyboardInterrupt
        rendered.append(entry)
        return whole(entry)

    monkeypatch.setattr(render, "_rendered", interrupted)
    levers = Levers(resolve("shop@7", evidence="text")[0], shop)
    with pytest.raises(KeyboardInterrupt):
        lay_out(tmp_path / "kit", levers, shop.samples(), Settings(domain="shop@7"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--bundle", "hard"), "--bundle needs --evidence text or multimodal"),
        (("--evidence", "text", "--filler", 10**9), "filler: Input should be less than"),
        (("--evidence", "video"), "'handbook', 'text' or 'multimodal'"),
    ],
)
def test_a_lever_that_cannot_be_set_is_refused(cli, flags, message):
    assert message in cli.error("kit", "shop@7", "kit", *flags)


def test_an_official_domain_has_no_facts_to_write_evidence_from(cli, data_dir):
    flags = ("--evidence", "text", "--data-dir", data_dir)
    assert "needs a generated domain" in cli.error("kit", "mock", "kit", *flags)
