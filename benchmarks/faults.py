"""Runs under faults: spoiled replies, `kill -9`, a full disk and a lost Ray node.

    python benchmarks/faults.py spoiled kills disk node suite --shared ../shared

Each prints a line of JSON, and the status is 1 if any conversation was lost, doubled or failed.
The models are a scripted stand-in, so a score of 1 shows that the plumbing holds, and no more.
"""

import argparse
import contextlib
import fcntl
import json
import os
import random
import secrets
import signal
import socket
import sqlite3
import struct
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from pathlib import Path

TAUTAU = (sys.executable, "-m", "tautau")
RAY = (sys.executable, "-m", "ray.scripts.scripts")
# No network but loopback, and no process left once the first has gone.
ISOLATED = "unshare --map-root-user --net --pid --fork --kill-child --mount-proc".split()
PATIENCE = 600  # seconds


class Bench:
    def __init__(self, shared, folder, stack):
        self.shared, self.folder, self._stack = Path(shared).resolve(), Path(folder), stack
        (self.folder / ".env").touch()  # or one further up would be read
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder)}
        self._log = stack.enter_context((self.folder / "log").open("a"))
        self.env["TAU2_DATA_DIR"] = str(self.shared / "tau2-data")

    def start(self, *words, **options):
        usual = {"stdout": subprocess.PIPE, "stderr": self._log, "text": True}
        usual |= {"cwd": self.folder, "env": self.env, "start_new_session": True}
        child = subprocess.Popen(list(map(str, words)), **usual | options)
        self._stack.enter_context(child)
        self._stack.callback(kill, child)
        return child

    def stand_in(self, *flags):
        script, data = self.shared / "bench/stand_in.py", self.env["TAU2_DATA_DIR"]
        server = self.start(sys.executable, script, "--data", data, *flags)
        self.env["OPENAI_BASE_URL"] = server.stdout.readline().strip()

    def said(self):
        return (self.folder / "log").read_text()

    def served(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return json.load(direct.open(self.env["OPENAI_BASE_URL"] + "/stats"))

    def run(self, out, *flags, **options):
        models = {"agent": "mock-agent", "user": "mock-user", "judge": "judge"}
        named = [f"--{role}-llm=openai/{name}" for role, name in models.items()]
        words = ("run", "-d", "retail", *named, "--out", out, "--json", *flags)
        return self.start(*TAUTAU, *words, **options)

    def rows(self, out):
        """Every try, read without tautau: its task, trial, verdict and messages."""
        if not (path := self.folder / out / "run.db").exists():
            return []
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as db:
            query = (
                "SELECT task_id, trial, json_extract(summary, '$.verdict'), "
                "json_extract(transcript, '$.messages') FROM attempts ORDER BY 1, 2"
            )
            return db.execute(query).fetchall()

    def wait_for(self, out, count, child):
        deadline = time.monotonic() + PATIENCE
        while len(self.rows(out)) < count and child.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)

    def outcome(self, out, child):
        if not (printed := child.communicate(timeout=PATIENCE)[0]):
            sys.exit(f"The run gave no report:\n{self.said()[-4000:]}")
        report = json.loads(printed)
        counts, held = report["conversations"], Counter(r[:2] for r in self.rows(out) if r[2])
        found = {key: counts[key] for key in ("planned", "graded", "retried")}
        found |= {"score": report["score"], "doubled": sum(held.values()) - len(held)}
        whole = len(held) == counts["planned"] and not found["doubled"]
        return found | {"ok": whole and report["score"] == 1}


def kill(child):
    if child.poll() is None:
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def spoiled(bench, tasks, seed, **_):
    """A tenth of all replies have one of the stand-in's six faults."""
    bench.stand_in("--fail-rate", 0.1, "--seed", seed)
    child = bench.run("spoiled", "--num-tasks", tasks, "--max-concurrency", 16)
    return bench.outcome("spoiled", child) | {"faults": bench.served()["faults"]}


def kills(bench, tasks, seed, times, **_):
    """Most kills fall among conversations, and every fourth anywhere in starting up."""
    bench.stand_in("--latency-ms", 20)
    flags, draws, killed = ("--num-tasks", tasks, "--max-concurrency", 2), random.Random(seed), 0
    began = time.monotonic()
    unbroken = bench.run("unbroken", *flags)
    bench.wait_for("unbroken", 1, unbroken)
    starting = time.monotonic() - began
    unbroken.communicate(timeout=PATIENCE)

    def go_on():
        if (bench.folder / "killed/run.db").exists():
            return bench.start(*TAUTAU, "resume", "killed", "--json")
        return bench.run("killed", *flags)

    for number in range(times):
        child = go_on()
        if number % 4 == 3:
            time.sleep(draws.uniform(0, starting))
        else:
            bench.wait_for("killed", len(bench.rows("killed")) + 1, child)
            time.sleep(draws.uniform(0, 0.2))
        killed += child.poll() is None
        kill(child)
    found = bench.outcome("killed", go_on())
    same = bench.rows("killed") == bench.rows("unbroken")
    return found | {"kills": killed, "same": same, "ok": found["ok"] and same and killed == times}


def disk(bench, tasks, **_):
    """The disk fills part of the way through. Then it is made larger."""
    bench.stand_in()
    (place := bench.folder / "disk").mkdir()
    size = f"size={200 + 40 * min(tasks, 40)}k"
    subprocess.run(["mount", "-t", "tmpfs", "-o", size, "tmpfs", place], check=True)
    try:
        first = bench.run("disk/run", "--num-tasks", tasks, stderr=subprocess.PIPE)
        said = first.communicate(timeout=PATIENCE)[1]
        subprocess.run(["mount", "-o", "remount,size=1g", place], check=True)
        before = [row for row in bench.rows("disk/run") if row[2]]
        found = bench.outcome("disk/run", bench.start(*TAUTAU, "resume", "disk/run", "--json"))
        kept = before and set(before) < set(bench.rows("disk/run"))
    finally:
        subprocess.run(["umount", place], check=True)
    clear = first.returncode == 1 and "disk is full" in said and "Traceback" not in said
    return found | {"full_at": len(before), "ok": bool(found["ok"] and kept and clear)}


def node(bench, tasks, **_):
    """Two nodes with a worker each. One is killed when a quarter of the work is done."""
    bench.stand_in("--latency-ms", 100)
    bench.env |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "token"}
    bench.env["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
    (bench.folder / "ray_bootstrap_config.yaml").write_text("{}")  # or Ray looks for a cloud
    small = ("--num-cpus=1", "--node-ip-address=127.0.0.1", f"--object-store-memory={2**27}")
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as logs:
        head = ("--head", "--port=6390", "--include-dashboard=false", f"--temp-dir={logs}")
        # The nodes are told nothing of the models or the data.
        bare = {k: v for k, v in bench.env.items() if not k.startswith(("OPENAI", "TAU2"))}
        quiet = {"env": bare, "stdout": subprocess.DEVNULL}
        bench.start(*RAY, "start", *small, *head, **quiet).wait(PATIENCE)
        # In a process namespace of its own, all that the node runs dies with it.
        own = "unshare --pid --fork --kill-child --mount-proc".split()
        joining = ("start", *small, "--address=127.0.0.1:6390", "--block")
        second = bench.start(*own, *RAY, *joining, **quiet)
        flags = ("--num-tasks", tasks, "--max-concurrency", 2)
        alone = bench.run("alone", "--num-tasks", tasks, "--max-concurrency", tasks)
        alone.communicate(timeout=PATIENCE)
        bench.stand_in("--latency-ms", 300)  # its count of requests at once starts afresh
        child = bench.run("spread", *flags, "--ray", "127.0.0.1:6390", "--workers", 2)
        while bench.served()["peak_concurrent"] < 3 and child.poll() is None:
            time.sleep(0.1)  # until both nodes are at work
        bench.wait_for("spread", tasks // 4, child)
        at = len(bench.rows("spread"))
        kill(second)
        found = bench.outcome("spread", child)
    same = bench.rows("spread") == bench.rows("alone")
    noticed = "a worker was lost" in bench.said()
    return found | {"killed_at": at, "same": same, "ok": found["ok"] and same and noticed}


def suite(bench, tasks, **_):
    """Three engagements on two local workers, stopped by Ctrl-C and then by `kill -9`."""
    names, count = ("shop-01", "shop-02", "shop-06"), min(tasks, 12)
    chosen = ("--only", ",".join(names), "--builder", "reference", "--num-tasks", count)
    words = (*TAUTAU, "build", "suite", *chosen, "--max-concurrency", 1, "--json")

    def rows(out):
        return [row for name in names for row in bench.rows(f"{out}/{name}") if row[2]]

    bench.start(*words, "--out", "alone").communicate(timeout=PATIENCE)
    again, stops = (*TAUTAU, "resume", "spread", "--json", "--workers", 2), []
    child = bench.start(*words, "--out", "spread", "--workers", 2)
    for send, sign in ((os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)):
        before = len(rows("spread"))
        while len(rows("spread")) == before and child.poll() is None:
            time.sleep(0.05)
        if child.poll() is None:
            send(child.pid, sign)
        stops.append({"status": child.wait(), "left": left_running(), "at": len(rows("spread"))})
        child = bench.start(*again)
    report = json.loads(child.communicate(timeout=PATIENCE)[0] or sys.exit(bench.said()))
    found = {"graded": len(rows("spread")), "score": report["score"], "stops": stops}
    clean = [(stop["status"], stop["left"]) for stop in stops] == [(130, []), (-9, [])]
    same = rows("spread") == rows("alone")
    return found | {"same": same, "ok": clean and same and report["score"] == 1}


def left_running():
    """The other processes in this namespace, once they have had a minute to end."""
    for _ in range(600):
        names = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                names += [path.read_text()[:100]] * (path.parent.name != "1")
        if not (names := list(filter(None, names))):  # one that has ended has no name
            break
        time.sleep(0.1)
    return names


def raise_loopback():
    with socket.socket() as handle:
        fcntl.ioctl(handle, 0x8914, struct.pack("16sH14x", b"lo", 0x41))  # SIOCSIFFLAGS: up


def main():
    sweeps = {sweep.__name__: sweep for sweep in (spoiled, kills, disk, node, suite)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweeps", nargs="+", choices=sweeps)
    parser.add_argument("--shared", default="../shared", help="has tau2-data/ and bench/")
    parser.add_argument("--tasks", type=int, default=114)
    parser.add_argument("--times", type=int, default=20, help="kills")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if {"disk", "node", "suite"} & set(arguments.sweeps):
        if os.getpid() != 1:
            os.execvp(ISOLATED[0], [*ISOLATED, sys.executable, *sys.argv])
        raise_loopback()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
    whole = True
    for name in arguments.sweeps:
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
            found = sweeps[name](Bench(arguments.shared, folder, stack), **vars(arguments))
        print(json.dumps({"sweep": name, **found}), flush=True)
        whole &= found["ok"]
    sys.exit(0 if whole else 1)


if __name__ == "__main__":
    main()
