import os

import pytest

from tautau.errors import TautauError
from tautau.runs import disks
from tautau.runs.parcel import Entry, digest_of, pack, unpack


def test_a_network_file_system_is_told_by_the_nearest_mount(tmp_path, monkeypatch):
    mounts = f"a / ext4 rw\nb {tmp_path}/my\\040home nfs4 rw\nc {tmp_path}/my\\040home/x xfs rw\n"
    (tmp_path / "mounts").write_text(mounts)
    monkeypatch.setattr(disks, "MOUNTS", tmp_path / "mounts")
    (tmp_path / "link").symlink_to(tmp_path / "my home")
    assert "(nfs4)" in disks.network_warning(tmp_path / "link/run")
    assert disks.network_warning(tmp_path / "my home/x/run") is None
    assert disks.network_warning(tmp_path / "my homework") is None


def test_a_folder_travels_whole_and_no_link_is_followed(tmp_path):
    (source := tmp_path / "a/sub").mkdir(parents=True)
    (source / "run").write_bytes(b"\xff")
    (source / "run").chmod(0o755)
    (source / "up").symlink_to(tmp_path)
    os.mkfifo(source / "pipe")
    unpack(parcel := pack(tmp_path / "a"), tmp_path / "b")
    assert sorted(entry.path for entry in parcel) == ["sub", "sub/run", "sub/up"]
    assert pack(tmp_path / "b") == parcel
    (source / "run").write_bytes(b"\xfe")
    assert digest_of(tmp_path / "a") != digest_of(tmp_path / "b")
    for number, path in enumerate(("sub/up/out", "../out", str(tmp_path / "out"))):
        with pytest.raises(TautauError, match="outside"):
            unpack([*parcel, Entry(path, 0o100644, b"")], tmp_path / f"c{number}")
    assert not (tmp_path / "out").exists()
