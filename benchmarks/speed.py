"""Measures tautau's speed, beside an installed tau2-bench if given, and prints a Markdown table.

python benchmarks/speed.py [ROW...] [--peer PATH]
"""

import argparse
import asyncio
import compileall
import json
import os
import platform
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
TAUTAU = (sys.executable, "-m", "tautau")
MODELS = ("--agent-llm", "openai/mock-agent", "--user-llm", "openai/mock-user")

RESETS = """
import os, statistics, time, gymnasium
{register}
env = gymnasium.make("tau-bench-v0", domain="retail", task_id="0", user_llm="openai/mock-user")
times = []
for _ in range(21):
    began = time.perf_counter()
    observation, _ = env.reset()
    if "<task>0</task>" in observation:  # on a busy machine the original's thread can come late
        times.append(time.perf_counter() - began)
assert len(times) > 10, times
print(statistics.median(times), flush=True)
os._exit(0)  # the original leaves a thread waiting for each reset
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    mib: float
    printed: str


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    target: str
    result: str = ""
    met: bool | None = None  # None where it could not be told
    theirs: str = ""

    def __str__(self) -> str:
        met = {True: "yes", False: "no", None: ""}[self.met]
        return (
            f"| {' | '.join((self.work, self.ours, self.theirs, self.result, self.target, met))} |"
        )


def beside(work: str, unit: str, ours: float, theirs: float | None, times: int) -> Row:
    """A row whose target is to need so many times less than the original."""
    mine, target = f"{figure(ours)} {unit}", f"{times}× less"
    if theirs is None:
        return Row(work, mine, target)
    ratio = theirs / ours
    return Row(
        work, mine, target, f"{figure(ratio)}× less", ratio >= times, f"{figure(theirs)} {unit}"
    )


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass
class Bench:
    folder: Path
    data: Path  # our own folder, since the original writes its results beside its data
    stand_in: Path
    peer: Path | None
    env: dict[str, str]
    runs: dict[str, tuple[Cost, Cost | None]] = field(default_factory=dict)

    def cost(self, *words: object) -> Cost:
        """Of the whole process. Its CPU time leaves out sandboxes, whose ends nobody waits for."""
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            command, began = list(map(str, words)), time.perf_counter()
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
            child = subprocess.Popen(command, cwd=self.folder, env=self.env, **streams)
            _, status, used = os.wait4(child.pid, 0)
            wall, child.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            if child.returncode:
                sys.exit(f"{' '.join(command)} failed:\n{out.read()[-2000:]}{err.read()[-2000:]}")
            mib = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return Cost(wall, used.ru_utime + used.ru_stime, mib, out.read())

    def passing(self, count: int, *words: object) -> Cost:
        """A command of ours that must pass every conversation, or its speed would mean nothing."""
        cost = self.cost(*TAUTAU, *words, "--json")
        if (passed := json.loads(cost.printed)["conversations"]["passed"]) != count:
            sys.exit(f"tautau {words[0]} passed {passed} conversations of {count}.")
        return cost

    def usually(self, count: int, words: Callable[[int], Sequence[object]]) -> Cost:
        """The median of 5. The original's minutes even out jitter, and our seconds do not."""
        costs = [self.passing(count, *words(number)) for number in range(5)]
        return sorted(costs, key=lambda cost: cost.cpu)[2]

    def tasks(self, domain: str) -> list[dict[str, Any]]:
        return json.loads((self.data / f"tau2/domains/{domain}/tasks.json").read_bytes())

    @contextmanager
    def serving(self, domain: str, latency_ms: int = 0) -> Iterator[str]:
        flags = ("--data", self.data, "--domain", domain, "--latency-ms", str(latency_ms))
        command = [sys.executable, self.stand_in, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().strip()
                self.env |= {"OPENAI_BASE_URL": url, "OPENAI_API_BASE": url}
                yield url
            finally:
                server.kill()

    def run(self, domain: str) -> tuple[Cost, Cost | None]:
        """Every task on each side, with the same flags."""
        if domain not in self.runs:
            words = ("run", "--domain", domain, *MODELS, "--max-concurrency", 10)
            count = len(self.tasks(domain))
            with self.serving(domain):
                theirs = self.peer and self.cost(self.peer, *words, "--save-to", domain)
                judged = (*words, "--judge-llm", "openai/judge")
                ours = self.usually(count, lambda n: (*judged, "--out", f"{domain}-{n}"))
            if theirs and (passed := apart(passes_in, self.results(domain))) != count:
                sys.exit(f"tau2 passed {passed} conversations of {count}.")
            self.runs[domain] = ours, theirs
        return self.runs[domain]

    def results(self, domain: str) -> Path:
        return self.data / f"simulations/{domain}/results.json"


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In a new process. A child's peak memory counts from its parent's, so this one stays small."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def passes_in(results: Path) -> int:
    simulations = json.loads(results.read_bytes())["simulations"]
    return sum((each["reward_info"] or {}).get("reward") == 1 for each in simulations)


def whole_run(bench: Bench, domain: str) -> Iterator[Row]:
    ours, theirs = bench.run(domain)
    work = f"{domain}, {len(bench.tasks(domain))} tasks"
    yield beside(f"{work}: CPU", "s", ours.cpu, theirs and theirs.cpu, 50)
    yield beside(f"{work}: memory", "MiB", ours.mib, theirs and theirs.mib, 3)


def help_page(bench: Bench) -> Iterator[Row]:
    def usual(*program: object) -> float:
        return statistics.median(bench.cost(*program, "--help").cpu for _ in range(3))

    yield beside("`--help`: CPU", "s", usual(*TAUTAU), bench.peer and usual(bench.peer), 10)


def regrade(bench: Bench) -> Iterator[Row]:
    bench.run("retail")
    with bench.serving("retail"):
        theirs = bench.peer and bench.cost(bench.peer, "evaluate-trajs", bench.results("retail"))
        ours = bench.usually(len(bench.tasks("retail")), lambda n: ("regrade", f"retail-{n}"))
    yield beside("Regrading the retail run: CPU", "s", ours.cpu, theirs and theirs.cpu, 50)


def gym(bench: Bench) -> Iterator[Row]:
    def reset(python: object, register: str) -> float:
        printed = bench.cost(python, "-c", RESETS.format(register=register)).printed
        return float(printed.split()[-1]) * 1000

    work = "Gymnasium reset, retail"
    if not all(map(find_spec, ("gymnasium", "tautau.adapters"))) or not find_spec(
        "tautau.adapters.gym"
    ):
        yield Row(work, "unavailable: needs Gymnasium and `tautau.adapters.gym`", "200× less")
        return
    with bench.serving("retail"):
        ours = reset(sys.executable, "import tautau.adapters.gym")
        register = "from tau2.gym.gym_agent import register_gym_agent; register_gym_agent()"
        theirs = bench.peer and reset(bench.peer.with_name("python"), register)
    yield beside(work, "ms", ours, theirs, 200)


def crowd(bench: Bench) -> Iterator[Row]:
    def replies(task: dict[str, Any]) -> int:
        criteria = task["evaluation_criteria"]
        return len(criteria["actions"]) + bool(criteria.get("nl_assertions"))

    tasks, words = bench.tasks("retail"), ("run", "--domain", "retail", *MODELS)
    words, count = (*words, "--judge-llm", "openai/judge"), 9 * len(tasks)
    with bench.serving("retail", 2000) as url:
        alone = bench.passing(1, *words, "--task-ids", max(tasks, key=replies)["id"]).wall
        together = bench.passing(count, *words, "--num-trials", 9, "--max-concurrency", count).wall
        peak = json.load(build_opener(ProxyHandler({})).open(f"{url}/stats"))["peak_concurrent"]
    yield Row(
        f"{count:,} retail conversations at once, 2 s a reply",
        f"{together:.1f} s, with {peak:,} requests in flight",
        "1.2×",
        f"{together / alone:.2f}× the longest alone",
        together / alone <= 1.2,
    )


def spans_in(run: Path) -> list[tuple[float, float]]:
    from tautau.runs.store import Store

    with Store.open(run) as store:
        transcripts = map(store.transcript, store.latest().values())
        return [(each.started, each.started + each.seconds) for each in transcripts]


def sealed(bench: Bench) -> Iterator[Row]:
    count = len(json.loads(bench.cost(*TAUTAU, "list", "tasks", "shop@7", "--json").printed))

    def scored(run: str, *flags: object) -> list[tuple[float, float]]:
        words = ("build", "shop@7", "--builder", "reference", "--sandbox", "bubblewrap")
        bench.passing(count, *words, *flags, "--out", run)
        return apart(spans_in, bench.folder / run)

    starts, ends = zip(*scored("sealed"), strict=True)
    rate = count / (max(ends) - min(starts))
    work = f"Sealed scoring of the reference, {count} tasks"
    yield Row(work, f"{figure(rate)} a second", "20", met=rate >= 20)
    spans = scored("crowded", "--max-concurrency", 100)
    moves = sorted(move for start, end in spans for move in ((start, 1), (end, -1)))
    peak = max(accumulate(step for _, step in moves))
    yield Row("Sandboxes at once", f"{peak}, and every task passed", "100", met=peak >= 100)


def episodes_a_second() -> float:
    sys.path.insert(0, str(ROOT))
    import tautau
    from tests.support import failures

    shop, times = tautau.load_domain("shop@7"), []
    for _ in range(7):
        began = time.process_time()
        if failed := asyncio.run(failures(shop)):
            sys.exit(f"The reference failed {', '.join(failed)}.")
        times.append(time.process_time() - began)
    return len(shop.tasks()) / statistics.median(times)


def episodes(bench: Bench) -> Iterator[Row]:
    rate = apart(episodes_a_second)
    work = "Scripted `shop` episodes in process, graded"
    yield Row(work, f"{figure(rate)} a CPU second", "1,000", met=rate >= 1000)


def seconds_a_seed(whole: bool) -> float:
    import tautau

    times = []
    for number in range(7):
        began, shop = time.process_time(), tautau.load_domain(f"shop@{number}")
        (shop if whole else shop.one_customer("")).tasks()
        times.append(time.process_time() - began)
    return statistics.median(times)


def seed(bench: Bench) -> Iterator[Row]:
    for tasks, whole in (("its first task", False), ("all its tasks", True)):
        taken = apart(seconds_a_seed, whole) * 1000
        work = f"A fresh `shop` seed and {tasks}: CPU"
        yield Row(work, f"{figure(taken)} ms", "50 ms", met=taken <= 50)


def scale(bench: Bench) -> Iterator[Row]:
    count = len(bench.tasks("retail"))
    words = ("run", "--domain", "retail", *MODELS, "--max-concurrency", 10)
    with bench.serving("retail"):
        few, many = (
            bench.passing(count * n, *words, "--judge-llm", "openai/judge", "--num-trials", n)
            for n in (2, 20)
        )
    work = f"{count * 2:,} retail conversations, then {count * 20:,}"
    for name, unit, small, large, most in (
        ("CPU", "s", few.cpu, many.cpu, 11),
        ("memory", "MiB", few.mib, many.mib, 1.1),
    ):
        both, ratio = f"{figure(small)}, then {figure(large)} {unit}", large / small
        yield Row(f"{work}: {name}", both, f"{most}×", f"{figure(ratio)}×", ratio <= most)


ROWS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "retail": lambda bench: whole_run(bench, "retail"),
    "airline": lambda bench: whole_run(bench, "airline"),
    "help": help_page,
    **{row.__name__: row for row in (regrade, gym, crowd, sealed, episodes, seed, scale)},
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} (default: all)")
    parser.add_argument("--peer", type=Path, help="the tau2 program, or its virtual environment")
    data = os.environ.get("TAU2_DATA_DIR") or SHARED / "tau2-data"
    parser.add_argument("--data-dir", type=Path, default=data, help="the official data")
    server = SHARED / "bench/stand_in.py"
    parser.add_argument("--stand-in", type=Path, default=server, help="the model server")
    given = parser.parse_args()
    if unknown := [name for name in given.rows if name not in ROWS]:
        parser.error(f"no row is named {unknown[0]}. There are: {', '.join(ROWS)}")
    if given.peer:
        given.peer = (given.peer / "bin/tau2" if given.peer.is_dir() else given.peer).absolute()
    needed = [given.peer]
    if set(given.rows or ROWS) - {"help", "sealed", "episodes", "seed"}:
        needed += [given.data_dir / "tau2", given.stand_in]
    if absent := [path for path in needed if path and not path.exists()]:
        parser.error(f"{absent[0]} does not exist")
    return given


def main() -> None:
    given = arguments()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    compileall.compile_dir(ROOT / "src", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder, data = Path(name), Path(name, "data")
        data.mkdir()
        (data / "tau2").symlink_to(given.data_dir.resolve() / "tau2")
        (folder / ".env").touch()  # so that neither side finds a real key further up
        env = {"PATH": os.environ["PATH"], "HOME": name, "TAU2_DATA_DIR": str(data)}
        env |= {"OPENAI_API_KEY": "none", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        bench = Bench(folder, data, given.stand_in, given.peer, env)
        if given.peer:
            bench.cost(given.peer, "--help")  # caches its bytecode, if its installer did not
        machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
        print(f"{machine}, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}\n")
        print("| Work | tautau | tau2 | Ratio | Target | Met |\n|---|--:|--:|--:|--:|---|")
        for row in given.rows or ROWS:
            for line in ROWS[row](bench):
                print(line, flush=True)


if __name__ == "__main__":
    main()
