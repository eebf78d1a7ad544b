import pytest

from tautau.errors import InputError, unknown
from tautau.files import appearing, read_json, read_text, read_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_read_the_same_however_they_were_saved(tmp_path, encoding, newline):
    path = tmp_path / "a.toml"
    path.write_bytes(f'name = "café"{newline}n = 1{newline}'.encode(encoding))
    assert read_toml(path) == {"name": "café", "n": 1}


@pytest.mark.parametrize(
    ("read", "data", "said"),
    [
        (read_json, b'{\n "a": }', "line 2, column 7"),
        (read_json, b"[" * 100_000, "too deep"),
        (read_toml, b"a = 1\nb =", "not valid TOML"),
        (read_text, b"one\ncaf\xe9", "line 2: not UTF-8"),
    ],
    ids=["json", "deep", "toml", "latin-1"],
)
def test_errors_name_the_file_and_the_place(tmp_path, read, data, said):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(InputError, match=f"bad.*{said}"):
        read(tmp_path / "bad")


def test_an_unknown_name_suggests_the_nearest():
    assert "Did you mean 'retail'?" in str(unknown("domain", "Retial", ["shop", "retail"]))
    assert "Did you mean" not in str(unknown("domain", "zzz", ["shop", "retail"]))


@pytest.mark.parametrize("make", [lambda path: path.write_text("new"), lambda path: path.mkdir()])
def test_a_file_or_folder_appears_whole_or_not_at_all(tmp_path, make):
    target, other = tmp_path / "deep/thing", tmp_path / "other"
    with pytest.raises(KeyboardInterrupt), appearing(target) as partial:
        make(partial)
        raise KeyboardInterrupt
    assert list(target.parent.iterdir()) == []
    partial.symlink_to(other)  # as if left there
    with appearing(target) as partial:
        make(partial)
        assert not target.exists()
    assert list(target.parent.iterdir()) == [target] and not other.exists()
