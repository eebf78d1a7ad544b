import re
import subprocess
import sys

import pytest

from tautau.world.quirks import Quirk
from tests.support import ROOT

# The check copies a whole database for each vector, and the collector would walk every copy.
UNCOLLECTED = """
import gc, runpy, sys
gc.set_threshold(10**6)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize("name", ["mock", "airline", "retail", "telecom", "banking_knowledge"])
def test_it_conforms_to_the_original(shared, name):
    command = [
        sys.executable,
        "-c",
        UNCOLLECTED,
        shared / "conformance/check.py",
        name,
        "--ill-typed",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_quirk_is_named_where_it_is_kept_and_in_the_docs():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    assert set(re.findall(r"Quirk\.([A-Z_]+)", source)) == set(Quirk.__members__)
    page = (ROOT / "docs/official-domains.md").read_text("utf-8")
    assert [name for name in Quirk.__members__ if f"`{name}`" not in page] == []
