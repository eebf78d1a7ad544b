"""`tautau retrieval`, and the flags that it shares with `tautau run`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tautau.cli import options as o
from tautau.cli.printing import inert, show, show_json, table

Config = Annotated[
    str | None,
    o.flag("Knowledge", "Such as bm25, hybrid or module:name. banking_knowledge: alltools."),
]
Kwargs = Annotated[str | None, o.flag("Knowledge", 'Such as {"top_k": 5}', metavar="JSON")]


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

    names = [name for given in retrieval_config or () for name in given.split(",")]
    asked = validate(dict[str, list[str]], read_json(queries), queries) if queries else None
    loaded, options = load_domain(domain, data_dir=data_dir), options_in(retrieval_config_kwargs)
    found = compare(loaded, names, options, asked, num_tasks, _say)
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


def chosen(domain: str, config: str | None, kwargs: str | None) -> dict[str, Any]:
    """The settings that `tautau run` gets from these flags, with tau2's default."""
    from tautau.domains.registry import KNOWLEDGE, pin
    from tautau.knowledge.configs import config_named, ignored

    options = options_in(kwargs)
    if config is None and pin(domain) != KNOWLEDGE:
        return {"retrieval_config_kwargs": options}
    named = config_named("alltools" if config is None else config)
    if unused := ignored(named.name, options):
        _say(f"Warning: --retrieval-config-kwargs: {', '.join(unused)} is ignored.")
    if named.embeds:
        _say(f"Retrieval: {named.name}. The first run embeds the documents, and keeps the index.")
    return {"retrieval_config": named.name, "retrieval_config_kwargs": options}


def _say(text: str) -> None:
    print(inert(text), file=sys.stderr)


def options_in(text: str | None) -> dict[str, Any]:
    from tautau.files import parse_json, validate

    flag = "--retrieval-config-kwargs"
    return validate(dict[str, Any], parse_json(text or "{}", flag), flag)
