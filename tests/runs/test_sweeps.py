"""Small forms of benchmarks/faults.py."""

import json
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize(
    "words", ["kills --tasks 16 --times 4", "disk --tasks 16", "node --tasks 16"]
)
@pytest.mark.long
def test_no_conversation_is_lost_or_doubled(shared, isolation, words):
    command = [sys.executable, ROOT / "benchmarks/faults.py", *words.split(), "--shared", shared]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    found = json.loads(done.stdout)
    assert (found["graded"], found["score"], found["doubled"]) == (found["planned"], 1, 0)
