"""Tests that need an environment, or a copy of tautau, of their own. See `make test-apart`."""

import subprocess
from pathlib import Path

import pytest

from tests.support import ROOT, USAGE, Raw, completion


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.apart)


@pytest.fixture
def serve(serve):
    """These harnesses insist on `total_tokens`."""

    def whole(made):
        usage = {**USAGE, "total_tokens": sum(USAGE.values())}
        return made if isinstance(made, Raw) else Raw(200, completion(made, usage))

    return lambda reply: serve(lambda request: whole(reply(request)))


@pytest.fixture
def run_in(cli):
    """Runs a program of one of those environments, with an empty home and no key."""

    def run(name, program, *words, status=0):
        path = ROOT / ".venv/apart" / name / "bin"
        if not (path / program).exists():
            pytest.skip(f"needs the environment {name}: run `make test-apart`")
        (cli.folder / "home").mkdir(exist_ok=True)
        command = [path / program, *map(str, words)]
        done = subprocess.run(command, cwd=cli.folder, env=cli.env, capture_output=True, text=True)
        assert done.returncode == status, f"{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
        return done

    return run
