import html
import http.client
import os
import re
import shutil
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from tautau.viewer import charts, pages
from tautau.viewer.library import Library
from tautau.viewer.server import answer
from tests.diagnosing import scored
from tests.viewer.runs import MARKUP

BUILT = "/runs/suite/built"


def get(origin, path, method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(origin).netloc)
    try:
        connection.request(method, path, headers=headers)
        reply = connection.getresponse()
        text = reply.read().decode(errors="replace")
        return SimpleNamespace(status=reply.status, text=text, headers=reply.headers)
    finally:
        connection.close()


def words(text):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


def test_every_link_leads_to_a_page_that_loads_nothing_from_outside(site):
    seen, waiting, damaged = set(), ["/", f"{BUILT}/-/conversation?task={site.task}"], []
    while waiting:
        address = urlsplit(link := waiting.pop())
        shape = address.path, *sorted(dict(parse_qsl(address.query)))
        if shape in seen or link.startswith("#"):
            continue
        seen.add(shape)
        assert link.startswith(("/", "data:")) and not link.startswith("//")
        if (
            link.startswith("/")
            and (page := get(site.origin, link.partition("#")[0])).status != 200
        ):
            damaged.append(link)
        elif not address.path.endswith(("/raw", ".js")):
            assert MARKUP not in page.text, link
            waiting += map(html.unescape, re.findall(r'(?:href|src)="([^"]+)"', page.text))
    assert set(damaged) == {"/runs/damaged"}
    assert {f"{BUILT}/-/{name}" for name in pages.PAGES if name} <= {shape[0] for shape in seen}


def test_a_damaged_run_shows_its_error_and_leaves_the_others_usable(site):
    listed = words(get(site.origin, "/").text)
    assert "damaged database disk image is malformed" in listed and "60.0%" in listed
    assert "malformed" in get(site.origin, "/runs/damaged").text


@pytest.mark.parametrize(
    ("query", "tasks"),
    [
        ("", ["a|b/c", "d", "e"]),
        ("show=failed", ["a|b/c", "e"]),
        ("show=unsteady", ["a|b/c"]),
        ("show=ungraded", ["e"]),
        ("show=passed&page=9", ["d"]),
        ("q=B/C", ["a|b/c"]),
        ("q=ORDERS/1&page=x", ["a|b/c", "e"]),
        ("q=%25", []),
    ],
)
def test_the_grid_filters_and_searches(site, query, tasks):
    page = get(site.origin, f"/runs/plain/-/conversations?{query}").text
    assert re.findall(r'class="fit task" title="([^"]*)"', page) == tasks


def test_a_conversation_shows_calls_the_diff_and_the_cause(site):
    where = f"?task={site.task}&trial=0"
    page = words(get(site.origin, f"{BUILT}/-/conversation{where}").text)
    assert "verify_identity" in page and "gold 1992 got 1642" in page and "try 2" in page
    cause = words(get(site.origin, f"{BUILT}/-/cause{where}").text)
    assert "Believed $5.75 Known to the client, who was never asked" in cause


def test_the_host_is_checked_and_nothing_is_written(site):
    for host in ("rebound.example", "localhost.example:1", "127.0.0.1@example"):
        assert get(site.origin, "/", Host=host).status == 403
    assert get(site.origin, "/", Host="localhost:9000").status == 200
    assert get(site.origin, "/", "POST").status == 405


def test_nothing_outside_the_runs_is_served(site):
    outside = scored(site.root.parent / "outside", {"x": [1]})
    (secret := outside / "secret.md").write_text("top secret")
    run = site.root / "suite/built"
    links = {run / "kit/evidence/link.md": secret, run / "submission/up": outside}
    for link, target in (links := links | {site.root / "linked": outside}).items():
        link.symlink_to(target)
    os.mkfifo(pipe := run / "kit/evidence/pipe.md")
    names = ("link.md", "pipe.md", "../../run.db", secret, "up/secret.md", "a%00b", ".")
    paths = [f"{BUILT}/-/{page}?name={name}" for name in names for page in ("raw", "file", "code")]
    paths += ["/runs/linked", "/runs/../outside", "/runs/..%2Foutside", "/static/../server.py"]
    try:
        assert {path: get(site.origin, path).status for path in paths} == dict.fromkeys(paths, 404)
    finally:
        for path in (*links, pipe):
            path.unlink()


def test_a_file_is_served_inert_and_in_ranges(site):
    reply = get(site.origin, f"{BUILT}/-/raw?name=old.html", Range="bytes=4-13")
    assert (reply.status, reply.text) == (206, "Cancelling")
    assert reply.headers["Content-Security-Policy"].endswith("sandbox")


def test_a_suite_and_a_study_each_have_a_page(cli):
    few = ("--builder", "idle", "--num-tasks", 2)
    cli("build", "suite", "--only", "shop-01", *few, "--out", "runs/all")
    cli("ablate", "shop@7", "--phrasing", *few, "--out", "runs/levers")
    library = Library([cli.folder / "runs"])
    assert '"/suite?name=all"' in answer(library, "/", {}).body.decode()
    assert '"/runs/all/shop-01"' in answer(library, "/suite", {"name": "all"}).body.decode()
    study = words(answer(library, "/study", {"name": "levers"}).body.decode())
    assert "no-phrasing 0.0% 0.0% +0.0" in study
    assert answer(library, "/study", {"name": "all"}).status == 404


def test_a_results_file_is_viewed_like_a_run(shared):
    library = Library([shared / "conformance/results/telecom_dir"])
    task = library.scan()[0].results[0].task_id
    page = answer(library, "/runs/telecom_dir/-/conversation", {"task": task}).body.decode()
    assert re.search(r'class="turn user"(?:(?!</li>).)*class="call', page, re.S)


def test_costs_far_apart_get_a_log_scale_and_the_frontier_skips_the_dominated():
    runs = [(0.001, 0.3), (0.01, 0.2), (0.1, 0.6), (1.0, 0.6)]
    entries = [(str(c), None, {"score": s, "interval": [0, 1]}, c) for c, s in runs]
    plot = charts.against_cost(entries, "dollars")
    assert [each.points[0].x for each in plot.series] == pytest.approx([x for x, _ in plot.ticks])
    assert [point.y for point in plot.frontier] == [0.3, 0.6]


def test_the_command_serves_on_loopback_until_it_is_stopped(cli):
    assert "tautau demo" in cli.error("view")
    scored(cli.folder / "runs/one", {"x": [1]})
    child = cli.start("view", "--port", 0)
    try:
        address = urlsplit(child.stdout.readline().split()[-1])
        assert address.hostname == "127.0.0.1"
        assert "100.0%" in get(address.geturl(), address.path).text
        assert "in use" in cli.error("view", "--port", address.port)
        child.terminate()
        assert (child.wait(60), child.stderr.read()) == (0, "")
    finally:
        child.kill()
        child.communicate()


def test_the_terminal_shows_one_conversation(cli, site):
    shown = " ".join(cli("view", site.root / "suite/built", "--show", "failed").out.split())
    assert "→ verify_identity" in shown and "- expected 1992 + got 1642" in shown
    assert "Cause: wrong facts (exchange.fee)" in shown
    assert "Hello <b>\\x1b" in cli("view", site.root / "plain", "--show", "d", "--trial", 1).out


def test_a_later_round_opens_the_evidence_that_lies_with_the_first(site, tmp_path):
    first = shutil.copytree(site.root / "suite/built", tmp_path / "run")
    shutil.copytree(site.root / "suite/built", first / "round-2", ignore=lambda *_: ["kit"])
    (first / "round-2/kit").symlink_to("../kit")
    for root, run in ((tmp_path, "run/round-2"), (first / "round-2", "round-2")):
        for page, query, said in (
            ("evidence", {}, "memo.md"),
            ("fact", {"id": "cancel.fee"}, "file?name=memo.md"),
            ("file", {"name": "memo.md"}, "Cancelling costs"),
            ("raw", {"name": "old.html"}, "<h1>Cancelling"),
        ):
            assert said in answer(Library([root]), f"/runs/{run}/-/{page}", query).body.decode()
