"""The whole suite: that its tasks reach its levers, its artifacts, and the calibration builders.

python benchmarks/suite.py [--only PATTERNS] [--seed N] [--builders reference,idle,stranger]

Exits with 1 if a target is missed.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache

import tautau
from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.checks.coverage import coverage
from tautau.engagement.engagement import resolve
from tautau.engagement.levers import Levers
from tautau.engagement.suites.definition import suites

ARTIFACTS = 2868  # the paper's, for the whole suite
SCORES = {"reference": (1.0, 1.0), "idle": (0.0, 0.0), "stranger": (0.0, 0.3)}
load_domain = lru_cache(maxsize=1)(tautau.load_domain)


def survey(names: Sequence[str], seed: int, whole: bool) -> Iterator[str]:
    """Prints its figures, and yields the misses; so too `calibrate`."""
    digests: set[str] = set()
    for name in names:
        engagement, _ = resolve(f"{name}@{seed}")
        levers = Levers(engagement, domain := load_domain(engagement.domain))
        assert isinstance(domain, GeneratedDomain) and levers.evidence
        digests.update(artifact.digest for artifact in levers.evidence.artifacts)
        found = coverage(levers, domain)
        reached = "{client_facts_tested}/{client_facts} held facts, {defects_met}/{defects} defects"
        sizes = f"{len(domain.tasks())} tasks, {len(levers.evidence.artifacts)} artifacts"
        print(f"{name:<11} {sizes}, {reached.format(**found)}", flush=True)
        yield from (f"{name}: {problem}" for problem in found["problems"])
    print(f"{len(digests):,} distinct artifacts")
    if whole and len(digests) < ARTIFACTS:
        yield f"There are fewer than {ARTIFACTS:,} distinct artifacts."


def calibrate(builder: str, names: Sequence[str], seed: int) -> Iterator[str]:
    began, used = time.monotonic(), _cpu_of_children()
    with tempfile.TemporaryDirectory() as folder:
        words = ["build", f"suite@{seed}", "--only", ",".join(names), "--builder", builder]
        command = [sys.executable, "-m", "tautau", *words, "--json", "--out", folder]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        yield f"{builder} did not finish: {done.stderr[-2000:]}"
        return
    report = json.loads(done.stdout)
    scores = {row["id"]: row["score"] for row in report["engagements"]}
    print(
        f"{builder:<11} {report['score']:.3f} ({min(scores.values()):.3f} to "
        f"{max(scores.values()):.3f}) over {report['conversations']['graded']:,} conversations; "
        f"{time.monotonic() - began:.0f} s, and {_cpu_of_children() - used:.0f} s of CPU",
        flush=True,
    )
    low, high = SCORES[builder]
    yield from (f"{n}: {builder} scores {s:.3f}" for n, s in scores.items() if not low <= s <= high)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    suite = suites()["suite"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only")
    parser.add_argument("--seed", type=int, default=suite.seed)
    parser.add_argument("--builders", default=",".join(SCORES))
    given = parser.parse_args()
    names = suite.select(given.only)
    misses = list(survey(names, given.seed, whole=given.only is None))
    for builder in filter(None, given.builders.split(",")):
        misses += calibrate(builder, names, given.seed)
    sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main()
