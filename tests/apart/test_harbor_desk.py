"""An exported task's scripts, run as its containers would run them."""

import json
import subprocess
import sys
import time

import pytest


@pytest.mark.parametrize("solves", [True, False])
def test_the_desk_serves_the_kit_and_scores_what_is_left(cli, sandbox, tmp_path_factory, solves):
    cli("harbor", "shop@private", "--withhold", "--num-tasks", 2, "--out", "tasks")
    task, root = cli.folder / "tasks/shop", tmp_path_factory.mktemp("h")
    desk, kit, sealed = task / "environment/desk", root / "kit", root / "sealed"
    secret = json.loads((desk / "order.json").read_text())["engagement"]["domain"].rpartition("-")[
        2
    ]
    program = [sys.executable, "-m", "tautau.adapters.harbor.desk"]
    inside = {"cwd": desk, "env": {**cli.env, "PYTHONPATH": str(desk / "src")}}
    serving = subprocess.Popen([*program, "serve", kit, sealed], **inside)
    try:
        while not (kit / ".address").exists():
            assert serving.poll() is None
            time.sleep(0.1)
        shown = [p for p in (*kit.rglob("*"), *task.rglob("*")) if not p.is_relative_to(desk)]
        assert not any(secret.encode() in path.read_bytes() for path in shown if path.is_file())
        assert "COPY" not in (task / "environment/Dockerfile").read_text()
        if solves:
            subprocess.run([task / "solution/solve.sh", kit], check=True, env=cli.env)
        subprocess.run([*program, "finish", kit, sealed], check=True, timeout=300, **inside)
        assert serving.wait(60) == 0
    finally:
        serving.kill()
    subprocess.run([task / "tests/test.sh", sealed, root / "logs"], check=True)
    assert json.loads((root / "logs/reward.json").read_text()) == {"reward": solves}
    assert cli.json("report", sealed / "run")["score"] == solves
    # Without a score there must be no reward, not even 0.
    assert subprocess.run(
        [task / "tests/test.sh", kit, root / "none"], capture_output=True
    ).returncode
    assert not list((root / "none").iterdir())
