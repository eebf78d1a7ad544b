"""Commands for setting up: new and doctor."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from tautau.cli import flags as o
from tautau.cli.printing import show, show_json, table


def new(
    kind: Annotated[
        str, Argument(metavar="domain|business", help="Written, or drawn from a seed.")
    ],
    folder: Annotated[Path, Argument(metavar="NAME", help="The folder to make.")],
) -> None:
    """Start a domain or a business of your own."""
    from tautau.domains.own.scaffold import create

    files = create(kind, folder)
    name = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    if kind.lower() == "domain":
        steps = [
            f"check {name}",
            f"run --domain {name} --agent {folder.resolve().name}.agent:Agent",
        ]
    else:
        steps = [f"check {name}@1", f"build {name}@1 --builder reference --evidence text"]
    show([f"Wrote {folder}: {', '.join(files)}. Next:", *(f"  tautau {step}" for step in steps)])


def doctor(data_dir: o.DataDir = None, as_json: o.AsJson = False) -> None:
    """Check the sandbox, data, keys and extras. Exits with 1 if something is set up wrongly."""
    from tautau.adapters.doctor import examine

    found = list(examine(data_dir))
    ok = all(finding.status != "broken" for finding in found)
    if as_json:
        show_json({"ok": ok, "checks": list(map(asdict, found))})
    else:
        show(table([(each.status, each.subject, each.detail) for each in found]))
    raise Exit(0 if ok else 1)
