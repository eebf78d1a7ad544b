import json
import shutil
from dataclasses import replace

import pytest

from tautau.engagement.suites.study import pooled_change, pooled_score
from tautau.grading.verdict import Verdict
from tautau.runs.store import Store
from tests.diagnosing import resting_on


@pytest.mark.long
def test_builds_share_one_private_seed_and_a_study_resumes(cli):
    words = ("shop@private", "--builder", "reference", "--num-tasks", 2, "--out", "study")
    found = cli.json("build", *words, "--builds", 2)
    assert (found["kind"], found["score"], found["builds"]["whole"]) == ("builds", 1, 2)
    assert "private-" not in json.dumps(found)
    assert (cli.folder / "study/study.json").stat().st_mode & 0o077 == 0
    shutil.rmtree(cli.folder / "study/build-2")
    assert "tautau resume study" in cli("report", "study", status=1).out
    assert "between builds" in cli("resume", "study").out
    assert cli.json("compare", "study/build-1", "study/build-2")["paired"] == 2


def test_a_build_that_is_partly_graded_is_no_part_of_the_score(cli):
    cli("build", "shop@7", "--builder", "idle", "--num-tasks", 2, "--builds", 2, "--out", "study")
    with Store.open(cli.folder / "study/build-2", write=True) as store:
        lucky, ungraded = store.attempts()
        store.update(replace(lucky, verdict=Verdict(None, 1.0)))
        store.update(replace(ungraded, verdict=None))
    found = cli.json("report", "study", status=1)
    assert (found["score"], found["builds"]["whole"], len(found["arms"][0]["runs"])) == (0, 1, 1)


def test_ablate_turns_off_one_lever_at_a_time(cli, shop):
    ids = [task.id for task in resting_on(shop, "cancel.fee")[:2]]
    levers = ("--defects", "field-rename", "--client-facts", 2, "--task-ids", *ids)
    found = cli.json("ablate", "shop@7", "--builder", "trusting", *levers, "--out", "study")
    changes = {arm["name"]: (arm["score"], arm["difference"]) for arm in found["arms"]}
    assert changes == {"full": (0, None), "no-client-facts": (0, 0), "no-defects": (1, 1)}
    assert cli.json("report", "study/no-defects")["levers"]["client_facts"] == 2


def test_a_study_that_cannot_start_says_why_and_leaves_its_folder_free(cli):
    ablate = ("ablate", "shop@7", "--out", "study", "--builder")
    assert "no lever" in cli.error(*ablate, "idle")
    assert "Did you mean 'phrasing'" in cli.error(
        *ablate, "idle", "--phrasing", "--lever", "phrase"
    )
    assert "Unknown builder" in cli.error(*ablate, "idel", "--phrasing")
    assert "no-inherit: There is no code" in cli.error(*ablate, "inherited", "--inherit", "router")
    assert "OPENAI_API_KEY" in cli.error(*ablate, "idle", "--phrasing", "--user-llm", "openai/m")
    assert not any((cli.folder / "study").iterdir())


@pytest.mark.long
def test_a_study_keeps_its_brief_and_is_whole_only_with_every_round(cli, sandbox):
    brief = cli.write("brief.md", "Be brief.")
    words = "--builder", "idle", "--num-tasks", 1, "--rounds", 2, "--brief", brief
    cli("build", "bank.card-servicing@7", *words, "--builds", 2, "--out", "study")
    brief.unlink()
    shutil.rmtree(cli.folder / "study/build-1/round-2")
    shutil.rmtree(cli.folder / "study/build-2")
    assert cli.json("report", "study", status=1)["builds"] == {"planned": 2, "whole": 0}
    assert cli.json("resume", "study")["builds"]["whole"] == 2
    assert "Be brief." in (cli.folder / "study/build-2/kit/README.md").read_text()


def build(passes, penalty=0.0):
    rewards = {str(task): [float(task < passes)] * 2 for task in range(100)}
    return {
        "mean_reward": passes / 100,
        "score": passes / 100 - penalty,
        "interval": [0, 1],
    }, rewards


def test_builds_that_differ_among_themselves_widen_a_difference():
    steady = pooled_change([build(50)] * 3, [build(60)] * 3)
    erratic = pooled_change([build(50)] * 3, [build(40), build(60), build(80)])
    assert steady[0] == pytest.approx(erratic[0]) == pytest.approx(0.1)
    assert erratic[1][0] < 0 < steady[1][0]


def test_a_penalty_is_variance_between_builds():
    found = pooled_score([build(50), build(50, penalty=0.2)])
    assert found["score"] == pytest.approx(0.4)
    assert found["variance"] == {"builds": pytest.approx(0.02), "conversations": 0, "exact": True}
