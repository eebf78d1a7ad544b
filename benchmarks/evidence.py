"""How long a kit takes with each kind of evidence, and whether it reads back.

    python benchmarks/evidence.py [--domain shop] [--seeds 5] [--bundle core|hard]

Each kit is made by the real command, with an evidence cache that starts empty.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def tautau(cache: Path, *words: object) -> tuple[float, str]:
    models = os.environ.get("HF_HOME") or Path.home() / ".cache/huggingface"
    env = os.environ | {"XDG_CACHE_HOME": str(cache), "HF_HOME": str(models)}
    began = time.monotonic()
    command = [sys.executable, "-m", "tautau", *map(str, words)]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return time.monotonic() - began, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domain", default="shop")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--bundle", default="hard")
    args = parser.parse_args()
    levers = ("--bundle", args.bundle, "--client-facts", 19, "--evidence")
    kits = {
        "handbook": (),
        "text": (*levers, "text"),
        "text, with 2 million tokens of filler": (*levers, "text", "--filler", 2_000_000),
        "multimodal, first": (*levers, "multimodal"),
        "multimodal, cached": (*levers, "multimodal"),
    }
    with tempfile.TemporaryDirectory() as name:
        folder, least = Path(name), None
        print("| Kit | Files | Seconds | Times the handbook's |\n|---|--:|--:|--:|")
        for number, (label, flags) in enumerate(kits.items()):
            kit = folder / str(number)
            seconds, _ = tautau(folder, "kit", f"{args.domain}@1", kit, *flags)
            least, files = least or seconds, len(list((kit / "evidence").iterdir()))
            print(f"| {label} | {files} | {seconds:.1f} | {seconds / least:.1f} |", flush=True)
        print("\n| Read-back | Artifacts | Problems | Seconds |\n|---|--:|--:|--:|")
        problems = []
        for domain in (f"{args.domain}@{seed}" for seed in range(1, args.seeds + 1)):
            seconds, out = tautau(folder, "check", domain, *levers, "multimodal", "--json")
            found = json.loads(out)
            problems += found["problems"]
            cells = (domain, found["artifacts"], len(found["problems"]), f"{seconds:.0f}")
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
