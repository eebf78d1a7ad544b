"""How often each 95% interval covers the truth, in simulation.

python benchmarks/coverage.py [REPEATS]

Each task has a chance of its own, drawn from a beta distribution, so its trials are dependent.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.runs import simulation

SIZES = [(20, 1), (20, 4), (50, 1), (50, 4), (114, 1), (114, 4), (185, 1), (185, 8)]
SCORES = (0.25, 0.6, 0.85)


def main(repeats: str = "3000") -> None:
    print(f"{'tasks x trials':16}", *(f"{tasks:>4}x{trials}" for tasks, trials in SIZES))
    for name, covers in simulation.INTERVALS.items():
        for score in SCORES:
            shares = (
                simulation.coverage(covers, tasks, trials, score, int(repeats))
                for tasks, trials in SIZES
            )
            print(f"{name:11} {score:.2f}", *(f"{share:6.1%}" for share in shares), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
