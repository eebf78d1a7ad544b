"""Running a builder that is a program in the sandbox, and the builder that is any command."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tautau.engagement.builders.base import Arguments, Builder, Plan, Site
from tautau.engagement.builders.readers import readers_for
from tautau.engagement.host.gateway import BUILDER, PREFIX
from tautau.errors import InputError
from tautau.sandbox.base import MIB, Job, Mount
from tautau_sdk.callbacks import ADDRESS_FILE
from tautau_sdk.relay import ORIGIN

LOG = "builder.log"
LONGEST_LOG = 64 * MIB
NO_KEY = "none-needed"  # clients insist on one


def _kit(site: Site) -> Mount:
    return Mount(site.kit.resolve(), "/kit")


def sdk_program(site: Site, name: str) -> list[str]:
    """The command that runs one of the kit's programs in the sandbox."""
    path = f"{site.sandbox.place(_kit(site))}/sdk/tautau_sdk/{name}.py"
    return [site.sandbox.python, "-I", "-S", path]


async def run_program(
    site: Site, argv: Sequence[str], mounts: Sequence[Mount], env: Mapping[str, str]
) -> int:
    """Run a program in the kit, of which only the workspace is writable. So the workspace's own
    entry cannot be swapped for a link that the host would follow."""
    sandbox, kit = site.sandbox, _kit(site)
    workspace = Mount(site.workspace.resolve(), "/kit/workspace", writable=True)
    address = site.host.address(sandbox)
    (site.kit / ADDRESS_FILE).write_text(address)
    readers = readers_for(site.kit)
    author = {"NAME": "builder", "EMAIL": "builder@example.invalid"}
    job = Job(
        argv=[*sdk_program(site, "relay"), address, *argv],
        cwd=sandbox.place(kit),
        mounts=[kit, workspace, site.host.mount, *readers, *mounts],
        env={
            "PYTHONPATH": ":".join([f"{sandbox.place(kit)}/sdk", *map(sandbox.place, readers)]),
            "TAUTAU_API_URL": ORIGIN,
            "OPENAI_BASE_URL": f"{ORIGIN}{PREFIX}v1",
            "ANTHROPIC_BASE_URL": f"{ORIGIN}{PREFIX}".removesuffix("/"),
            "OPENAI_API_KEY": NO_KEY,
            "ANTHROPIC_API_KEY": NO_KEY,
            "TAUTAU_MODEL": BUILDER,
            **{f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in author.items()},
            **env,
        },
        memory=site.terms.memory,
        cpus=site.terms.cpus,
        scratch=2048 * MIB,
        processes=1024,
        counts_reserved_memory=False,
    )
    with (site.run / LOG).open("ab", buffering=0) as log:

        def keep(data: bytes) -> None:
            log.write(data[: max(0, LONGEST_LOG - log.tell())])

        async with sandbox.run(job, keep) as process:
            return await process.wait()


class CommandArguments(Arguments):
    command: Annotated[str, Field(min_length=1)] | Annotated[list[str], Field(min_length=1)]
    mounts: list[Path] = []  # shown read-only, each at its own absolute path


def _check_command(plan: Plan, arguments: CommandArguments) -> None:
    for path in arguments.mounts:
        if not path.exists():
            raise InputError(f"--builder-args: the mount {path} does not exist.")
        shown = path.resolve()
        for secret in (hidden.resolve() for hidden in plan.hidden):
            if secret.is_relative_to(shown) or shown.is_relative_to(secret):
                raise InputError(
                    f"--builder-args: the mount {path} would show the builder {secret}."
                )


async def _command(site: Site, arguments: CommandArguments) -> int:
    command = arguments.command
    argv = ["/bin/sh", "-c", command] if isinstance(command, str) else command
    mounts = [Mount(path.resolve(), str(path.absolute())) for path in arguments.mounts]
    return await run_program(site, argv, mounts, {})


BUILDERS = (
    Builder(
        "command", "any program, run in the sandbox", CommandArguments, _command, _check_command
    ),
)
