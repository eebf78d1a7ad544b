"""A page's `python` blocks are run as one program, and its `bash` blocks as one script. What needs
a key or a service is marked `sh` or `py`."""

import re
import shlex
import subprocess

import pytest

from tests.support import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return "".join(found)


def shell(cli, script):
    """The commands run as the tests' others do, and the rest in bash. Returns what they print."""
    printed = []
    for part in re.split(r"^(tautau .*)\n", script.replace("\\\n", ""), flags=re.M):
        if part.startswith("tautau "):
            command, fails, _ = part.partition(" || ")
            printed.append(cli(*shlex.split(command)[1:], status=int(bool(fails))).out)
        elif part:
            subprocess.run(["bash", "-ec", part], cwd=cli.folder, env=cli.env, check=True)
    return printed


@pytest.mark.parametrize("page", ["python.md", "rl.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "python"), {"__name__": "example"})
    assert capsys.readouterr().out.startswith("0.0 ")


def test_the_tutorial_goes_as_it_says(cli):
    printed = shell(cli, blocks("tutorial.md", "bash"))
    scores = [
        found[1]
        for out in printed
        if (found := re.search(r"^Policy recovery\s+([\d.]+)", out, re.M))
    ]
    assert list(map(float, scores)) == [1, 0.8, 1, 1, 0.8]
    assert any("bookings/B-1002/guests" in out for out in printed)
    assert "too-late-to-grow" in (cli.folder / "junit.xml").read_text()


def test_a_new_business_and_demonstrations(cli, sandbox):
    shell(cli, blocks("own.md", "bash") + blocks("harnesses.md", "bash"))
    assert len((cli.folder / "train.jsonl").read_text().splitlines()) == 3
