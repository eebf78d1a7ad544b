"""A page's `python` blocks are run as one program, and its `bash` blocks as one script. What needs
a key or a service is marked `sh` or `py`. Every page's links, commands and flags must exist."""

import re
import shlex
import subprocess

import pytest
import typer

from tautau.cli.main import app
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)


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
    shell(cli, blocks("own.md", "bash") + blocks("rl.md", "bash"))
    assert len((cli.folder / "train.jsonl").read_text().splitlines()) == 3


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each link that stays in the project."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_no_link_is_dead():
    dead = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.is_file() or (anchor and anchor not in anchors(target))
    ]
    assert dead == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) - {target for target, _ in links(readme)} == set()


def test_the_source_names_only_pages_that_exist():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    named = set(re.findall(r"\bdocs/([\w-]+\.md)", source))
    assert named and named <= {page.name for page in PAGES}


def commands(page):
    """The words of each `tautau` command in a code block or between backticks."""
    code = FENCED.findall(page.read_text(encoding="utf-8"))
    code += re.findall(r"`([^`]+)`", prose(page).replace("\n", " "))
    for line in re.findall(r"^tautau +([a-z-].*)", "\n".join(code).replace("\\\n", ""), re.M):
        yield shlex.split(line, comments=True)


def test_every_command_and_flag_exists():
    root = typer.main.get_command(app)
    found = [(page.name, words) for page in PAGES for words in commands(page)]
    assert found
    for page, words in found:
        command = root
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            name, *words = words
            assert name in command.commands, page
            command = command.commands[name]
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        given = {word for word in words if word.startswith("-")} - {"--help"}
        assert given <= known, (page, command.name)
