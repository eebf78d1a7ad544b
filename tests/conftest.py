import gc
import os
import shutil
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import tautau
from tautau.sandbox import bubblewrap
from tests.support import SHARED, Cli, ModelServer

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # as the command does
# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    """No test may find a real key or server."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_API_BASE")) or name == "TAU2_DATA_DIR":
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "tau2-data").is_dir():
        pytest.skip("needs the official data and the conformance vectors in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def data_dir(shared):
    return shared / "tau2-data"


@pytest.fixture(scope="session")
def sandbox():
    if trouble := bubblewrap.trouble():
        pytest.skip(trouble)


@pytest.fixture(scope="session")
def shop():
    return tautau.load_domain("shop@7")


@pytest.fixture(scope="session")
def retail(data_dir):
    return tautau.load_domain("retail", data_dir=data_dir)


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture
def serve():
    """Starts loopback model servers, each from a function of the request."""
    servers = []

    def start(reply, **options):
        servers.append(ModelServer(reply, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def stand_in(shared, data_dir):
    """Starts the shared stand-in model server, and gives its address."""
    children = []

    def start(*flags):
        command = [sys.executable, shared / "bench/stand_in.py", "--data", data_dir, *flags]
        children.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return children[-1].stdout.readline().strip()

    yield start
    for child in children:
        child.kill()
        child.communicate()


@pytest.fixture(scope="session")
def needs_git():
    if not shutil.which("git"):
        pytest.skip("needs git")
