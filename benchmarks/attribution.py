"""How many of five facts made wrong in `reference` are among the top five suspects.

python benchmarks/attribution.py [--seeds 20] [--wrong 5] [--slips 0.1] [BUSINESS...]

The reference plays in this process, and only the tasks that rest on a wrong fact: it passes the
rest. With --slips it plays all, and that share of its conversations also fail
for a reason that no fact explains.
"""

import argparse
import asyncio
import random
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parent.parent))

import tautau
from tautau.domains.registry import BUSINESSES
from tautau.engagement.findings.diagnosis import diagnose
from tautau.errors import TautauError
from tests.diagnosing import misbelieving


async def trial(name: str, count: int, slips: float) -> tuple[int, int, float]:
    domain, draw = tautau.load_domain(name), random.Random(name)
    wrong = draw.sample(sorted(domain.tested), count)
    with await misbelieving(domain, wrong, slips=slips, quick=not slips) as store:
        began = time.process_time()
        top = diagnose(store, lambda: domain)["suspects"][:count]
        seconds = time.process_time() - began
    found = [suspect for suspect in top if suspect["id"] in wrong]
    valued = sum(domain.wrong_value(each["id"]) in each["believed_values"] for each in found)
    if missed := sorted(set(wrong) - {each["id"] for each in found}):
        print(f"  {name}: missed {', '.join(missed)}", file=sys.stderr)
    return len(found), valued, seconds


def each_seed(business: str, wrong: int, slips: float) -> Iterator[tuple[int, int, float]]:
    for seed in range(1000):
        try:
            yield asyncio.run(trial(f"{business}@{seed}", wrong, slips))
        except TautauError as error:
            print(f"  {business}@{seed} is passed over: {error}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("businesses", nargs="*", default=list(BUSINESSES))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--wrong", type=int, default=5)
    parser.add_argument("--slips", type=float, default=0.0)
    given = parser.parse_args()
    print("business        found  fewest  with the believed value  CPU seconds")
    for business in given.businesses:
        trials = list(islice(each_seed(business, given.wrong, given.slips), given.seeds))
        found, valued, seconds = zip(*trials, strict=True)
        print(
            f"{business:14}  {fmean(found):5.2f}  {min(found):6}  {fmean(valued):23.2f}  "
            f"{fmean(seconds):11.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
