"""Commands for the coding harnesses."""

from typing import Annotated

from typer import Argument, Typer

app = Typer(help="Install the coding harnesses that `build` can run.", no_args_is_help=True)


@app.command()
def install(
    names: Annotated[list[str], Argument(metavar="NAME...", help="See `tautau harness list`.")],
) -> None:
    """Install a harness, at its pinned version, into your cache."""
    from tautau.engagement.builders.releases import release_named

    for release in [release_named(name) for name in names]:
        if not release.is_installed:
            print(f"Installing {release.name} with {release.installer}.", flush=True)
            release.install()
        print(f"{release.name} {release.version} is in {release.folder}")


@app.command("list")
def list_() -> None:
    """List the harnesses, their pinned versions, and where each is installed."""
    from tautau.cli.printing import show, table
    from tautau.engagement.builders.releases import RELEASES

    rows = [
        (release.name, release.version, str(release.folder) if release.is_installed else "no")
        for release in RELEASES.values()
    ]
    show(table([("Harness", "Version", "In the cache"), *rows]))
