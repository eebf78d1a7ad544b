import subprocess
import sys

import pytest

from benchmarks.faults import ISOLATED


@pytest.fixture(scope="session")
def isolation():
    """The words that run Python code with no network but loopback."""
    try:
        subprocess.run([*ISOLATED, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs unshare, and user namespaces")
    return [*ISOLATED, sys.executable]
