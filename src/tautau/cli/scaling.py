"""The flags that pace a run and spread it out, and the command that joins its shards."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tautau.cli import suites
from tautau.cli.looking import conclude
from tautau.cli.options import AsJson, flag
from tautau.errors import InputError

ProviderLimit = Annotated[
    str | None,
    flag("Limits", "Requests at once, or a minute.", metavar="openai=40,gemini=500/min"),
]
MaxCost = Annotated[
    float | None, flag("Limits", "Start no more conversations once it has cost so many dollars.")
]
ReplyCache = Annotated[
    Path | None, flag("Models", "Keep each trial's replies there, and reuse them.", metavar="DIR")
]
Offline = Annotated[
    bool | None, flag("Models", "Take every reply from that cache.", "--offline/--no-offline")
]
Workers = Annotated[
    int, flag("Scale", "Worker processes, each with --max-concurrency conversations.", metavar="N")
]
Ray = Annotated[str | None, flag("Scale", "Put the workers on this cluster.", metavar="ADDRESS")]
Shard = Annotated[str | None, flag("Scale", "Do one share, for `tautau merge`.", metavar="I/N")]


def refuse_private_shard(name: str, shard: str | None) -> None:
    if shard and name.lower().replace(" ", "").endswith("@private"):
        raise InputError(
            f"--shard: each shard of {name} would draw a secret of its own. Give them all the same "
            f"one, as {name}-SECRET with 32 hex digits."
        )


def merge(
    shards: Annotated[list[Path], Argument(metavar="SHARD...", help="Each one's folder.")],
    out: Annotated[Path | None, Option(help="Default: a new folder under runs/.")] = None,
    as_json: AsJson = False,
) -> None:
    """Join the shards of a run, or of a suite."""
    from tautau.engagement.suites import merging
    from tautau.evaluation.merge import merge
    from tautau.evaluation.run import new_folder
    from tautau.runs.store import holds_suite

    folder = new_folder(out, "merged")
    if any(map(holds_suite, shards)):
        merging.merge(shards, folder)
        suites.conclude(folder, as_json)
    merge(shards, folder)
    conclude(folder, as_json)
