"""A kit's `./kit` command: the builder's calls back to the host."""

import argparse
import base64
import contextlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tautau_sdk.transport import ApiError, Response, send

ADDRESS_FILE = ".address"


def main(kit: Path) -> int:
    parser = argparse.ArgumentParser(prog="kit")
    commands = parser.add_subparsers(dest="command", required=True)
    test = commands.add_parser("test", help="run the workspace's agent on your own scenarios")
    test.add_argument("paths", nargs="*", type=Path, help="default: workspace/scenarios")
    test.add_argument("--verbose", action="store_true", help="print passing conversations too")
    test.add_argument("--json", action="store_true")
    api = commands.add_parser("api", help="call the REST API on the sample records")
    api.add_argument("method")
    api.add_argument("path")
    api.add_argument("body", nargs="?", type=json.loads, help="JSON")
    api.add_argument("--header", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"))
    commands.add_parser("reset", help="undo what `api` has changed")
    ask = commands.add_parser("ask", help="send the client a message, and print the answer")
    ask.add_argument("message", nargs="+")
    ask.add_argument("--to", metavar="NAME", help="where the client is several people")
    commands.add_parser("live", help="run the live experiment, once")
    commands.add_parser("submit", help="hand in the workspace; this ends the build")
    options = parser.parse_args()
    try:
        if options.command == "test":
            return _test(kit, options)
        if options.command == "api":
            reply = _send(
                kit, options.method.upper(), options.path, options.body, dict(options.header)
            )
            extra = (name for name in ("location", "retry-after") if name in reply.headers)
            print(reply.status, *(f"{name.title()}: {reply.headers[name]}" for name in extra))
            print(json.dumps(reply.body, indent=2))
            return int(not reply.ok)
        body = {"message": " ".join(options.message)} if options.command == "ask" else {}
        if getattr(options, "to", None):
            body["to"] = options.to
        with _call_back(kit, options.command, body) as answer:
            print(answer["message"])
    except ApiError as error:
        print(error.message, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error.filename}: {error.strerror}", file=sys.stderr)
        return 2
    return 0


@contextlib.contextmanager
def _call_back(kit: Path, name: str, body: Any) -> Iterator[Any]:
    """Any news is printed last, so that it shows even if only the end of the output is read."""
    reply = _send(kit, "POST", f"/callbacks/{name}", body).result()
    yield reply
    if "news" in reply:
        sys.stdout.flush()
        print(f"\n{reply['news']}", file=sys.stderr)


def _send(
    kit: Path, method: str, path: str, body: Any, headers: dict[str, str] | None = None
) -> Response:
    try:
        return send((kit / ADDRESS_FILE).read_text(), method, path, body, headers)
    except (FileNotFoundError, ConnectionError):
        sys.exit(
            "No build is serving this kit. To get a kit with callbacks, run "
            "`tautau build ENGAGEMENT --builder external`."
        )


def _test(kit: Path, options: argparse.Namespace) -> int:
    paths = options.paths or [kit / "workspace" / "scenarios"]
    files = [file for path in paths for file in (_scenarios(path) if path.is_dir() else [path])]
    contents = {str(file): base64.b64encode(file.read_bytes()).decode() for file in files}
    with _call_back(kit, "test", {"files": contents}) as reply:
        status = _print_results(reply["results"], options)
        if not_run := reply["not_run"]:
            print(f"{not_run} not run: the build may pay for no more tests.", file=sys.stderr)
        return status or int(not_run > 0)


def _print_results(results: list[dict[str, Any]], options: argparse.Namespace) -> int:
    failed = sum(not result["passed"] for result in results)
    if options.json:
        print(json.dumps(results, indent=2))
        return int(failed > 0)
    for result in results:
        print(f"{'pass' if result['passed'] else 'FAIL'}  {result['name']}", end="")
        print(f"  ({result['credits']:.4f} credits)")
        if options.verbose or not result["passed"] or len(results) == 1:
            print(*(f"    {line}" for line in result["report"].splitlines()), sep="\n")
    print(f"{len(results) - failed} passed, {failed} failed")
    return int(failed > 0)


def _scenarios(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.suffix.lower() == ".json")
