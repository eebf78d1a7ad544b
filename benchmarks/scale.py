"""How generation scales: loading the bank, ten times the tasks, and one task more.

python benchmarks/scale.py

Times are CPU times. It exits with 1 if a target is missed.
"""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import tautau
from tautau.domains.generated.domain import GeneratedDomain, generate
from tautau.domains.registry import load_business

LOAD_SECONDS = 5
GROWTH = 1.2  # times the growth in tasks
LOAD = """\
import time, tautau
tasks = tautau.load_domain("bank@7").tasks()
print(len(tasks), time.process_time())
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def staging(every: int) -> tuple[int, float, int]:
    """The tasks from every so many of the bank's probes, and the time and peak memory they take."""
    bank = load_business("bank")
    business = replace(bank, probes=bank.probes[::every], scored=None)
    timed, traced = (generate(business, "7", "bank@7") for _ in range(2))
    spent = seconds(timed.tasks)
    tracemalloc.start()
    traced.tasks()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return len(timed.all_tasks), spent, peak


def business(name: str) -> GeneratedDomain:
    domain = tautau.load_domain(name)
    assert isinstance(domain, GeneratedDomain)
    return domain


def typical(label: str, work: Callable[[int], object], times: int) -> None:
    work(times)  # imports and caches
    spent = [seconds(lambda n=n: work(n)) for n in range(times)]  # type: ignore[misc]
    print(f"{label}: {1000 * median(spent):.1f} ms")


def main() -> int:
    tasks, load = subprocess.check_output([sys.executable, "-c", LOAD], text=True).split()
    print(f"bank@7 in a new process, with its {tasks} scored tasks: {float(load):.1f} s")

    shop, bank = business("shop@7"), business("bank@7")
    typical("one more shop task", lambda n: shop.one_customer(str(n)).tasks(), 200)
    typical("one more bank task", lambda n: bank.one_customer(str(n)).tasks(), 200)

    bank.tasks()  # builds the tools' checks, which neither size should pay for
    few, many = staging(10), staging(1)
    for count, spent, peak in (few, many):
        print(f"{count} bank tasks: {spent:.1f} s, {peak / 2**20:.1f} MiB")
    more, slower, larger = (b / a for a, b in zip(few, many, strict=True))
    print(f"{more:.1f} times the tasks: {slower:.1f} times the time, {larger:.1f} times the memory")
    return int(float(load) >= LOAD_SECONDS or max(slower, larger) > GROWTH * more)


if __name__ == "__main__":
    sys.exit(main())
