import errno
import os
from pathlib import Path

import pytest

from tautau.engagement.scoring import workspace
from tautau.errors import DiskError, InputError


def test_links_that_lead_outside_and_special_files_are_left(tmp_path):
    (source := tmp_path / "w/sub").mkdir(parents=True)
    (source / "a.py").write_text("a")
    (source / "up").symlink_to(tmp_path)
    links = {"own": "../sub/a.py", "top": "..", "round": "top/../w", "loop": "loop", "gone": "x"}
    for name, target in links.items():
        (source / name).symlink_to(target)
    os.mkfifo(source / "pipe")
    workspace.freeze(tmp_path / "w", tmp_path / "s")
    assert sorted(os.listdir(tmp_path / "s/sub")) == ["a.py", "own", "top"]
    assert (tmp_path / "s/sub/own").is_symlink() and (tmp_path / "s/sub/own").read_text() == "a"


def test_one_too_large_is_refused_and_leaves_nothing(tmp_path):
    (tmp_path / "w").mkdir()
    with (tmp_path / "w/sparse").open("wb") as file:
        file.truncate(workspace.LARGEST + 1)
    with pytest.raises(InputError, match="too large"):
        workspace.freeze(tmp_path / "w", tmp_path / "s")
    assert os.listdir(tmp_path) == ["w"]


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EIO, errno.EMFILE])
def test_a_failing_machine_is_not_the_submissions_fault(tmp_path, monkeypatch, number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    (tmp_path / "w").mkdir()
    (tmp_path / "w/agent.py").touch()
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(DiskError, match=os.strerror(number)):
        workspace.freeze(tmp_path / "w", tmp_path / "s")
