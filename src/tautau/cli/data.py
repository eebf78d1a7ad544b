"""Commands for the official data."""

from typing import Annotated

import typer

from tautau.cli import flags as o
from tautau.cli.printing import show, table

app = typer.Typer(help="Get and check the official domains' data.", no_args_is_help=True)


@app.command()
def fetch(
    source: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="PATH_OR_GIT_URL", help="A checkout, its data folder or a mirror."
        ),
    ] = None,
) -> None:
    """Bring the data at the pinned commit into your cache, checked by hash."""
    from tautau.domains.official.fetch import fetch
    from tautau.domains.official.pins import COMMIT, kept_folder

    lacking = fetch(source)
    data = [name for name in lacking if name.startswith("data/")]
    if data:
        show([f"Kept in {kept_folder()}, but the source lacks:", *(f"  {name}" for name in data)])
        show(["Fetch again from another source to add them."])
        raise typer.Exit(1)
    show([f"The official data at {COMMIT[:7]} is in {kept_folder()}."])
    if any(name.startswith("src/") for name in lacking):
        show(["The source had no src/ folder, so runs use tautau's wording of prompts and tools."])


@app.command()
def check(data_dir: o.DataDir = None) -> None:
    """Compare the data in use with the pinned commit's."""
    from tautau.domains.official.data import data_root, domain_folder
    from tautau.domains.official.fetch import differences
    from tautau.domains.official.wording import wording_of

    root = data_root(data_dir)
    if not (root / "tau2" / "domains").is_dir():
        domain_folder("retail", data_dir)  # raises, with the remedy
    found = differences(root)
    rows = [("Data", str(root)), ("Wording", wording_of("retail", data_dir).source)]
    show(table([*rows, *((state.capitalize(), name) for name, state in found.items())]))
    show(["FAILED" if found else "OK"])
    raise typer.Exit(1 if found else 0)
