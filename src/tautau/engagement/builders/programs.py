"""Builders that are programs, run in the sandbox: any command, and mini-swe-agent."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tautau.engagement.builders.base import Arguments, Builder, Plan, Site
from tautau.engagement.gateway import BUILDER
from tautau.errors import InputError
from tautau.sandbox.base import MIB, Job, Mount
from tautau_sdk.callbacks import ADDRESS_FILE

LOG = "builder.log"
LONGEST_LOG = 64 * MIB
TASK = (
    "Read README.md in the current folder, and do what it asks: build a customer-service agent in "
    "workspace/, test it, and then run ./kit submit."
)


async def run_program(
    site: Site, argv: Sequence[str], mounts: Sequence[Mount], env: Mapping[str, str]
) -> int:
    """Run a program in the kit, of which only the workspace is writable. So the workspace's own
    entry cannot be swapped for a link that the host would follow."""
    sandbox = site.sandbox
    kit = Mount(site.kit.resolve(), "/kit")
    workspace = Mount(site.workspace.resolve(), "/kit/workspace", writable=True)
    address = site.host.address(sandbox)
    (site.kit / ADDRESS_FILE).write_text(address)
    relay = f"{sandbox.place(kit)}/sdk/tautau_sdk/relay.py"
    author = {"NAME": "builder", "EMAIL": "builder@example.invalid"}
    job = Job(
        argv=[site.sandbox.python, "-I", "-S", relay, address, *argv],
        cwd=sandbox.place(kit),
        mounts=[kit, workspace, site.host.mount, *mounts],
        env={
            "PYTHONPATH": f"{sandbox.place(kit)}/sdk",
            "OPENAI_API_KEY": "none-needed",
            "TAUTAU_MODEL": BUILDER,
            **{f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in author.items()},
            **env,
        },
        memory=4096 * MIB,
        scratch=2048 * MIB,
        processes=1024,
        counts_reserved_memory=False,
    )
    with (site.run / LOG).open("wb", buffering=0) as log:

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


class MiniArguments(Arguments):
    step_limit: Annotated[int, Field(ge=0)] = 0  # no limit
    command_timeout: Annotated[int, Field(gt=0)] = 600


def _mini_packages() -> Path:
    spec = find_spec("minisweagent")
    if spec is None or spec.origin is None:
        raise InputError(
            "mini-swe-agent is not installed: in the checkout, run pip install '.[mini-swe-agent]'."
        )
    return Path(spec.origin).parent.parent


def _check_mini(plan: Plan, arguments: MiniArguments) -> None:
    _mini_packages()


async def _mini(site: Site, arguments: MiniArguments) -> int:
    # These are the packages beside tautau; the sandbox hides tautau's own folder among them.
    packages = Mount(_mini_packages(), "/opt/harness")
    (site.run / "harness").mkdir()
    kept = Mount((site.run / "harness").resolve(), "/var/harness", writable=True)
    # By sys.path and not PYTHONPATH, so that its commands see only what a submission will have.
    start = (
        f"import sys; sys.path.append({site.sandbox.place(packages)!r}); "
        "from minisweagent.run.mini import app; app()"
    )
    argv = [
        site.sandbox.python,
        "-I",
        "-S",
        "-c",
        start,
        "--task",
        TASK,
        "--model",
        f"openai/{BUILDER}",
    ]
    argv += ["--agent-class", "default", "--cost-limit", "0", "--config", "mini.yaml"]
    argv += ["--config", f"agent.step_limit={arguments.step_limit}"]
    argv += ["--config", f"environment.timeout={arguments.command_timeout}"]
    argv += ["--output", f"{site.sandbox.place(kept)}/trajectory.json"]
    env = {
        "MSWEA_CONFIGURED": "true",
        "MSWEA_SILENT_STARTUP": "1",
        "MSWEA_COST_TRACKING": "ignore_errors",  # the gateway keeps the accounts
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }
    return await run_program(site, argv, [packages, kept], env)


BUILDERS = (
    Builder(
        "mini-swe-agent",
        "the mini-swe-agent harness, driven by --builder-llm",
        MiniArguments,
        _mini,
        _check_mini,
        needs_model=True,
    ),
    Builder(
        "command", "any program, run in the sandbox", CommandArguments, _command, _check_command
    ),
)
