from dataclasses import replace
from xml.etree import ElementTree

from tautau.domains.generated.domain import GeneratedDomain
from tautau.evaluation.compare import compare
from tautau.policy import generation
from tests.diagnosing import misbelieving, scored


def gates(cli, *words, status):
    found = cli.json("report", *words, status=status)["gates"]
    return [(gate["gate"], gate["met"]) for gate in found]


def test_fail_under_counts_the_ungraded_as_failures(cli):
    scored(cli.folder / "run", {"a": [1], "b": [1], "c": [1], "d": [0]})
    assert gates(cli, "run", "--fail-under", 0.75, status=0) == [("fail-under", True)]
    assert (
        "FAILED  fail-under  0.75 is under 0.8"
        in cli("report", "run", "--fail-under", 0.8, status=1).out
    )
    scored(cli.folder / "outage", {"a": [1], "b": [None]})
    assert gates(cli, "outage", "--fail-under", 0.9, status=1) == [("fail-under", False)]


def test_must_pass_needs_every_trial_and_a_task_that_exists(cli):
    scored(cli.folder / "run", {"refund-1": [1, 1], "refund-2": [1, 0], "[x]": [1, 1]})
    assert gates(cli, "run", "--must-pass", "refund-1, [x]", status=0) == [("must-pass", True)] * 2
    for pattern in ("refund-*", "refnud-1"):
        assert gates(cli, "run", "--must-pass", pattern, status=1) == [("must-pass", False)]


def test_a_baseline_fails_what_is_worse_beyond_the_noise_or_has_too_many_regressions(cli):
    for name, passes in {"base": 40, "near": 38, "far": 25}.items():
        scored(cli.folder / name, {str(task): [float(task < passes)] for task in range(50)})
    assert gates(cli, "near", "--baseline", "base", status=0) == [("baseline", True)]
    assert gates(cli, "far", "--baseline", "base", status=1) == [("baseline", False)]
    strict = gates(cli, "near", "--baseline", "base", "--max-regressions", 1, status=1)
    assert strict == [("baseline", True), ("max-regressions", False)]


def test_a_baseline_that_cannot_be_compared_fails(cli):
    scored(cli.folder / "run", {"a": [1]})
    scored(cli.folder / "unrelated", {"b": [1]})
    scored(cli.folder / "scripted", {"a": [1]}, customers="scripted")
    for baseline in ("unrelated", "scripted"):
        assert gates(cli, "run", "--baseline", baseline, status=1) == [("baseline", False)]


async def test_after_a_policy_edit_only_the_tasks_that_it_left_alone_are_paired(shop):
    values = {**shop.values, "exchange.fee": shop.wrong_value("exchange.fee")}
    made = generation.generate(shop.business, shop.seed, values=values)
    edited: GeneratedDomain = replace(shop, values=values, tables=made.tables, all_tasks=made.tasks)
    before, after = [
        await misbelieving(each, [], [task for task in each.tasks() if task.id < "f"])
        for each in (shop, edited)
    ]
    found = compare(before, after, unchanged=True)
    assert found["changed"] and found["paired"] > 3 * len(found["changed"])
    assert all("exchange.fee" in shop.task(name).facts for name in found["changed"])


def test_junit_has_a_case_for_each_conversation_and_gate(cli):
    scored(cli.folder / "run", {"a<&\x02": [1, 0], "b": [None, 1], "c": [1]})
    cli("report", "run", "--junit", "out/junit.xml", "--fail-under", 0.9, status=1)
    root = ElementTree.parse(cli.folder / "out/junit.xml").getroot()
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["7", "2", "2"]
    failure = root.find(".//testcase[@name='a<&\ufffd [trial 1]']/failure")
    assert "Hello <b>" in failure.text and "orders/1" in failure.text


def test_junit_of_a_private_run_names_no_task_unless_asked(cli):
    scored(cli.folder / "run", {"secret-1": [0]}, domain={"name": "shop@private", "digest": "d"})
    cli("report", "run", "--junit", "a.xml", "--must-pass", "*", status=1)
    cli("report", "run", "--junit", "b.xml", "--reveal")
    sealed, revealed = ((cli.folder / name).read_text() for name in ("a.xml", "b.xml"))
    assert "secret" not in sealed and "orders/1" not in sealed and "orders/1" in revealed


def test_a_build_is_gated_and_bad_gates_stop_it_before_it_starts(cli):
    build = ("build", "shop@7", "--builder", "idle", "--num-tasks", 1, "--out", "run")
    assert "nothing by that name" in cli.error(*build, "--baseline", "absent")
    assert "--baseline" in cli.error(*build, "--max-regressions", 0)
    assert "--fail-under" in cli.error(*build, "--fail-under", 80)
    assert not (cli.folder / "run").exists()
    assert "FAILED" in cli(*build, "--fail-under", 0.5, status=1).out
