"""`tautau retrieval`, and the flags that it shares with `tautau run`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tautau.cli import flags as o
from tautau.cli.printing import say, show, show_json, table
from tautau.cli.settings import json_object, listed

_KWARGS = "--retrieval-config-kwargs"
Kwargs = Annotated[str | None, o.flag("Knowledge", 'Such as {"top_k": 5}', metavar="JSON")]


class Knowledge:
    retrieval_config: Annotated[
        str | None,
        o.flag("Knowledge", "Such as bm25, hybrid or module:name. banking_knowledge: alltools."),
    ] = None
    retrieval_config_kwargs: Kwargs = None


def retrieval(
    domain: Annotated[str, Argument(help="banking_knowledge, or a business such as shop@7.")],
    retrieval_config: Annotated[
        list[str] | None, Option(help="Repeat it, or use commas. Default: those that need no key.")
    ] = None,
    retrieval_config_kwargs: Kwargs = None,
    queries: Annotated[
        Path | None, Option(help="JSON: task id to a list of queries. Default: each scenario.")
    ] = None,
    num_tasks: Annotated[int | None, Option(min=1, help="Only the first so many.")] = None,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
) -> None:
    """Measure retrievers' recall of the documents that tasks need. No chat model is called."""
    from tautau.domains.registry import load_domain
    from tautau.files import read_json, validate
    from tautau.knowledge.recall import compare

    names, options = listed(retrieval_config), json_object(retrieval_config_kwargs, _KWARGS)
    asked = validate(dict[str, list[str]], read_json(queries), queries) if queries else None
    found = compare(load_domain(domain, data_dir=data_dir), names, options, asked, num_tasks, say)
    if as_json:
        return show_json(found)
    rows = [["retriever", f"recall@{found['k']}", "any", "all", "median ms", "p95 ms", "set-up s"]]
    rows += (
        [
            row["retriever"],
            *(f"{row[share]:.3f}" for share in ("recall", "found_any", "found_all")),
            *(f"{row[time]:.1f}" for time in ("median_ms", "p95_ms", "setup_seconds")),
        ]
        for row in found["retrievers"]
    )
    size = f"{found['domain']}: {found['documents']} documents, {found['tasks']} tasks"
    return show([size, "", *table(rows)])


def chosen(domain: str, flags: o.Flags) -> dict[str, Any]:
    """The settings that `tautau run` gets from these flags, with tau2's default."""
    from tautau.domains.registry import KNOWLEDGE, pin
    from tautau.knowledge.configs import config_named, ignored

    config = flags["retrieval_config"]
    options = json_object(flags["retrieval_config_kwargs"], _KWARGS)
    if config is None and pin(domain) != KNOWLEDGE:
        return {"retrieval_config_kwargs": options}
    named = config_named("alltools" if config is None else config)
    if unused := ignored(named.name, options):
        say(f"Warning: {_KWARGS}: {', '.join(unused)} is ignored.")
    if named.embeds:
        say(f"Retrieval: {named.name}. The first run embeds the documents, and keeps the index.")
    return {"retrieval_config": named.name, "retrieval_config_kwargs": options}
