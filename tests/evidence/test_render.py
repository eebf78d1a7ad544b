from dataclasses import replace

import pytest

from tautau.errors import InputError
from tautau.evidence import caching, media, render
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import plan


@pytest.fixture(scope="module")
def few(source):
    """One artifact of each medium."""
    made = plan(source, multimodal=True)
    chosen = {KINDS[e.artifact.kind].medium: e for e in made.artifacts if e.claims}
    return replace(made, artifacts=tuple(chosen.values()))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.long
def test_a_cached_kit_needs_no_renderer_and_a_damaged_cache_is_mended(few, tmp_path, monkeypatch):
    render.write(few, tmp_path / "first")
    with monkeypatch.context() as patch:
        patch.setattr(media, "find_spec", lambda name: None)
        render.write(few, tmp_path / "second")
    assert contents(tmp_path / "second") == contents(tmp_path / "first")
    assert len({path.stat().st_mtime for path in (tmp_path / "second").iterdir()}) == 1

    office = replace(
        few, artifacts=[e for e in few.artifacts if KINDS[e.artifact.kind].medium == "office"]
    )
    for path in (tmp_path / "cache" / caching.FOLDER).iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    render.write(office, tmp_path / "third")
    assert contents(tmp_path / "third").items() <= contents(tmp_path / "first").items()


def test_a_missing_extra_names_its_install_command(few, tmp_path, monkeypatch):
    monkeypatch.setattr(media, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[evidence\]'"):
        render.write(few, tmp_path / "evidence")
    assert not (tmp_path / "evidence").exists()


def test_descriptions_carry_what_pictures_and_recordings_say(few, tmp_path):
    render.write(few, tmp_path / "evidence", describe=True)
    for entry in few.artifacts:
        described = tmp_path / "evidence" / f"{entry.name}.txt"
        assert described.exists() == (KINDS[entry.artifact.kind].medium in ("picture", "sound"))
        if described.exists():
            assert all(claim.shown in described.read_text() for claim in entry.claims)
