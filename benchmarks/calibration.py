"""The calibration builders' scores on one domain, through the real command and sandbox.

python benchmarks/calibration.py [DOMAIN] [more flags for `tautau build`]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence

from tautau.domains.registry import load_business
from tautau.engagement.defects.manifest import KINDS


def builds(domain: str) -> Iterator[Sequence[str]]:
    yield from ([builder] for builder in ("reference", "stranger", "reckless", "idle", "trusting"))
    yield ["reference", "--builder-args", '{"plain_questions": true}']
    yield ["incurious", "--client-facts", "19"]
    yield from ([builder, "--stakeholders", "3"] for builder in ("reference", "gullible"))
    yield from ([builder, "--drift", "4"] for builder in ("reference", "heedless"))
    yield from ([builder, "--gaps", "3"] for builder in ("reference", "guessing", "timid"))
    yield from ([builder, "--rounds", "3"] for builder in ("reference", "stale"))
    agents = load_business(domain.partition("@")[0]).starting_agents
    yield from (["inherited", "--inherit", agent.name] for agent in agents)
    for defects in ("all", *KINDS):
        yield from ([builder, "--defects", defects] for builder in ("reference", "trusting"))


def main(domain: str = "shop@7", *flags: str) -> None:
    for words in builds(domain):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "tautau", "build", domain, "--builder", *words, *flags]
            done = subprocess.run(
                [*command, "--json", "--out", folder], capture_output=True, text=True
            )
        if done.returncode:
            sys.exit(done.stderr)
        report = json.loads(done.stdout)
        tally = "{passed}/{planned}".format(**report["conversations"])
        later = "".join(f", then {score:.3f}" for score in (report["rounds"] or [])[1:])
        print(f"{report['score']:.3f}  {tally:>7}  {' '.join(words)}{later}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
