"""Fetching the official data, from folders and repositories made here."""

import shutil
import subprocess

import pytest

from tautau.domains.official.fetch import fetch
from tautau.domains.official.pins import fingerprint, kept_folder
from tautau.errors import InputError, TautauError

POLICY, DOCUMENTS = "data/tau2/domains/mock/policy.md", "data/tau2/domains/bank/documents"


@pytest.fixture
def origin(tmp_path, monkeypatch, needs_git):
    """A repository that has moved on since the pinned commit, with that commit and its pins."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    folder = tmp_path / "origin"
    for name in (POLICY, f"{DOCUMENTS}/a (1).json", f"{DOCUMENTS}/b.json", "large.bin"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{name}\nas pinned\n")

    def git(*words):
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.test")
        return subprocess.check_output(["git", *who, *words], cwd=folder, text=True).strip()

    git("init", "-q"), git("add", "."), git("commit", "-qm", "Pinned")
    pinned = git("rev-parse", "HEAD"), {n: fingerprint(folder / n) for n in (POLICY, DOCUMENTS)}
    (folder / POLICY).write_text("later")
    git("commit", "-qam", "Later")
    return folder, pinned


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_repository_gives_the_pinned_commit_and_only_the_pinned_parts(origin, scheme):
    folder, pinned = origin
    assert fetch(f"{scheme}{folder}", *pinned) == []
    kept = sorted(path.name for path in kept_folder().rglob("*") if path.is_file())
    assert kept == ["a (1).json", "b.json", "policy.md"]
    assert "as pinned" in (kept_folder() / POLICY).read_text()
    (kept_folder() / DOCUMENTS / "b.json").write_text("damaged")
    assert fetch(f"{scheme}{folder}", *pinned) == []
    assert "as pinned" in (kept_folder() / DOCUMENTS / "b.json").read_text()


def test_a_changed_part_is_named_and_nothing_is_kept(origin):
    folder, pinned = origin
    shutil.rmtree(folder / ".git")
    with pytest.raises(InputError, match=f"{POLICY} is not as it is at the pinned commit"):
        fetch(str(folder), *pinned)
    assert not kept_folder().exists()
    with pytest.raises(TautauError, match="git could not get"):
        fetch(f"file://{folder}", *pinned)
    with pytest.raises(InputError, match="no folder and no git URL"):
        fetch("--upload-pack=x", *pinned)


def test_what_one_source_lacks_comes_from_another_and_crlf_is_no_change(origin):
    folder, pinned = origin
    shutil.rmtree(folder / ".git")
    (folder / POLICY).unlink()
    assert fetch(str(folder / "data"), *pinned) == [POLICY]
    (folder / POLICY).write_bytes(f"{POLICY}\r\nas pinned\r\n".encode("utf-8-sig"))
    assert fetch(str(folder / "data/tau2"), *pinned) == []


def test_the_fetched_data_is_found_with_no_flag(cli, data_dir):
    assert "tautau data fetch" in cli.error("list", "tasks", "retail")
    assert "tautau's wording" in cli("data", "fetch", "--from", data_dir).out
    assert len(cli.json("list", "tasks", "retail")) == 114
    [policy] = (cli.folder / "home/.cache").glob("tautau/*/data/tau2/domains/retail/policy.md")
    policy.write_text("Anything goes.")
    assert "Changed  tau2/domains/retail/policy.md" in cli("check-data", status=1).out
