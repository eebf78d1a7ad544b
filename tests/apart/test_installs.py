"""The wheel, and an install from a git URL: each with no extra, run from an empty folder."""

import json
from functools import partial

import pytest

from tests.support import in_turn


@pytest.fixture(params=["wheel", "git"])
def installed(request, run_in):
    return partial(run_in, request.param)


def test_the_main_job(installed, sandbox):
    where = installed("python", "-c", "import tautau; print(tautau.__path__[0])").stdout
    assert "site-packages" in where
    installed(
        "python",
        "-c",
        "import os, sys; assert os.path.exists(sys.argv[1])",
        f"{where.strip()}/py.typed",
    )
    levers = ("--evidence", "text", "--client-facts", 3, "--defects", "all", "--inherit", "router")
    flags = ("--builder", "reference", "--num-tasks", 3, "--out", "run", "--json")
    assert json.loads(installed("tautau", "build", "shop@7", *levers, *flags).stdout)["score"] == 1
    installed("tautau", "export", "run", "report.html")
    installed("tautau", "harbor", "shop@7", "--out", "tasks")
    installed("tautau", "new", "domain", "cafe")
    installed("tautau", "run", "--domain", "cafe", "--agent", "cafe.agent:Agent", "--fail-under", 1)
    assert "pip install '.[litellm]'" in installed("tautau", "doctor").stdout
    failed = installed("python", "-c", "import tautau.adapters.gym", status=1)
    assert "pip install '.[gym]'" in failed.stderr


def test_user_report_25_help_and_a_mock_task_need_no_extra(installed, cli, serve, data_dir):
    assert "serve" in installed("tautau", "--help").stdout
    cli.env["OPENAI_BASE_URL"] = serve(in_turn("Hello.", "Hello.", "###STOP###")).url
    flags = ("--agent-llm", "openai/a", "--user-llm", "openai/u", "--data-dir", data_dir, "--json")
    done = installed("tautau", "run", "--domain", "mock", "--num-tasks", 1, *flags)
    assert json.loads(done.stdout)["conversations"]["graded"] == 1


def test_user_report_26_the_data_is_asked_for_plainly(installed, cli, data_dir):
    error = installed("tautau", "list", "tasks", "airline", status=2).stderr
    assert "tautau data fetch" in error
    assert len(error.splitlines()) == 1
    cli.env["TAU2_DATA_DIR"] = str(data_dir)
    assert len(json.loads(installed("tautau", "list", "tasks", "airline", "--json").stdout)) == 50
