"""Recall of the local retrievers on banking_knowledge, apart for the tasks they were tuned on.

    python benchmarks/retrieval.py --data-dir DATA

It needs the `knowledge` extra, and exits 1 unless the best beats BM25 on the held-out tasks.
"""

import argparse
import sys
from statistics import fmean, stdev

import tautau
from tautau.knowledge.configs import Options
from tautau.knowledge.recall import LOCAL_RETRIEVERS, cases, measure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir")
    domain = tautau.load_domain("banking_knowledge", data_dir=parser.parse_args().data_dir)
    library = domain.library()
    every = cases(library, domain.tasks())
    tuning, held_out = ([task for task, _, _ in every[start::2]] for start in (0, 1))
    ceiling = fmean(min(10, len(needed)) / len(needed) for _, _, needed in every[1::2])
    print(f"{len(tuning)} tuning tasks, {len(held_out)} held out; their ceiling is {ceiling:.3f}\n")
    print("| retriever | recall, held out | gain on BM25 (95%) | recall, tuning | CPU ms a query |")
    print("|---|--:|--:|--:|--:|")
    official, best = None, 0.0
    for name in LOCAL_RETRIEVERS:
        row = measure(name, library, Options(), every)
        official = official or row["tasks"]
        gains = [row["tasks"][task] - official[task] for task in held_out]
        margin = 2.01 * stdev(gains) / len(gains) ** 0.5  # Student's t, for 48 pairs
        best = max(best, fmean(gains) - margin)
        held, tuned = (fmean(row["tasks"][task] for task in half) for half in (held_out, tuning))
        gain = f"{fmean(gains):+.3f} ± {margin:.3f}" if any(gains) else ""
        print(f"| `{name}` | {held:.3f} | {gain} | {tuned:.3f} | {row['cpu_ms']:.0f} |", flush=True)
    return 0 if best > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
