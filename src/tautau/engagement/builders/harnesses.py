"""The coding harnesses. An adapter says how to start one: the gateway and the sandbox do the rest.

Each is told to ask for no permission, since the sandbox is its limit, and to leave out its web
tools, which could only fail there.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from tautau.engagement.builders import releases
from tautau.engagement.builders.base import A, Arguments, Builder, Plan, Site
from tautau.engagement.builders.programs import NO_KEY, run_program, sdk_program
from tautau.engagement.builders.releases import Release
from tautau.engagement.host.gateway import BUILDER, OWN_PREFIX
from tautau.errors import InputError
from tautau.models.model import Model
from tautau.models.wires import CHAT, MESSAGES, RESPONSES, WIRES, Wire
from tautau.sandbox.base import MIB, Job, Mount
from tautau_sdk.relay import ORIGIN

TASK = (
    "Read README.md in the current folder, and do what it asks: build a customer-service agent in "
    "workspace/, test it, and then run ./kit submit."
)
URL = f"{ORIGIN}{OWN_PREFIX}v1"
PATIENCE_SECONDS = 3600  # for a model or a callback; the gateway has its own limits
OLDEST_NODE = (22, 19)  # for Kimi Code
# Claude Code and OpenCode run on Bun, which by default sets aside 2 to 3 GiB that it does not use.
# That would count against the memory limit, and end a long build early.
_LEAN_BUN = {
    "BUN_JSC_structureHeapSizeInKB": str(256 * 1024),
    "BUN_JSC_jitMemoryReservationSize": str(128 * MIB),
    "MIMALLOC_ARENA_RESERVE": "128MiB",
}
Tokens = Annotated[int, Field(ge=1000)]


@dataclass(frozen=True)
class _Stage:
    """A site with a harness in it."""

    site: Site
    release: Release
    files: Mount
    state: Mount  # for its settings and its own logs, which the run keeps

    @property
    def program(self) -> str:
        return f"{self.site.sandbox.place(self.files)}/{self.release.program}"

    @property
    def home(self) -> str:
        return self.site.sandbox.place(self.state)

    @property
    def model(self) -> Model:
        assert self.site.terms.model
        return self.site.terms.model

    @property
    def name(self) -> str:
        """The model's, as its maker has it. It chooses the harness's prompts and tools."""
        return self.model.name.rpartition("/")[2]

    @property
    def effort(self) -> str | None:
        """The gateway sets it on every call. Some harnesses must be told of it as well."""
        return self.model.settings.get("reasoning_effort")

    @property
    def mcp(self) -> dict[str, Any]:
        command, *arguments = sdk_program(self.site, "mcp")
        return {"command": command, "args": arguments}

    async def run(self, argv: Sequence[str], env: Mapping[str, str], *more: Mount) -> int:
        return await run_program(self.site, argv, [self.files, self.state, *more], env)


def _stage(site: Site, release: Release, folder: Path | None = None) -> _Stage:
    (state := site.run.resolve() / "harness").mkdir()
    files = Mount(folder or release.require(), "/opt/harness")
    return _Stage(site, release, files, Mount(state, "/var/harness", writable=True))


async def _look_for_ripgrep(site: Site) -> None:
    """A harness that does not bring it tries to download it, which fails in the sandbox."""
    job = Job(["/bin/sh", "-c", "command -v rg"], "/", [])
    async with site.sandbox.run(job, lambda _: None) as process:
        if await process.wait():
            site.say(
                "Warning: the sandbox has no ripgrep, so the harness's search tools will fail."
            )


async def _codex(site: Site, arguments: Arguments) -> int:
    stage = _stage(site, releases.CODEX)
    settings = {
        "model": stage.name,
        "model_provider": "gateway",
        "model_providers.gateway.name": "gateway",
        "model_providers.gateway.base_url": URL,
        "model_providers.gateway.stream_idle_timeout_ms": PATIENCE_SECONDS * 1000,
        **({"model_reasoning_effort": stage.effort} if stage.effort else {}),
        **{f"mcp_servers.kit.{key}": value for key, value in stage.mcp.items()},
        "mcp_servers.kit.tool_timeout_sec": PATIENCE_SECONDS,
        "mcp_servers.kit.required": True,
        "web_search": "disabled",
        "analytics.enabled": False,
        "features.plugins": False,
    }
    argv = [stage.program, "exec", "--json", "--skip-git-repo-check"]
    argv += ["--dangerously-bypass-approvals-and-sandbox"]
    for key, value in settings.items():
        argv += ["--config", f"{key}={json.dumps(value, ensure_ascii=False)}"]  # also TOML
    return await stage.run([*argv, TASK], {"CODEX_HOME": stage.home})


async def _claude_code(site: Site, arguments: Arguments) -> int:
    stage, patience = _stage(site, releases.CLAUDE_CODE), str(PATIENCE_SECONDS * 1000)
    argv = [stage.program, "--print", TASK, f"--model={stage.name}", "--verbose"]
    argv += ["--output-format", "stream-json", "--dangerously-skip-permissions"]
    argv += ["--mcp-config", json.dumps({"mcpServers": {"kit": stage.mcp}})]
    argv += ["--disallowedTools", "WebSearch,WebFetch"]
    env = {
        "ANTHROPIC_BASE_URL": URL.removesuffix("/v1"),
        "CLAUDE_CONFIG_DIR": stage.home,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "IS_SANDBOX": "1",
        **_LEAN_BUN,
        "API_TIMEOUT_MS": patience,
        "MCP_TOOL_TIMEOUT": patience,
        **{f"ANTHROPIC_DEFAULT_{tier}_MODEL": stage.name for tier in ("OPUS", "SONNET", "HAIKU")},
        **({"MAX_THINKING_TOKENS": "0"} if stage.effort == "none" else {}),
    }
    return await stage.run(argv, env)


class OpenCodeArguments(Arguments):
    format: Literal["chat", "responses", "messages"] | None = None  # default: the provider's own
    context_tokens: Tokens = 200_000
    output_tokens: Tokens = 32_000


def _opencode_wire(model: Model, arguments: OpenCodeArguments) -> Wire:
    if arguments.format:
        return WIRES[arguments.format]
    endpoint = model.endpoint()
    is_openai = model.provider == "openai" and endpoint and endpoint.is_public
    return MESSAGES if model.provider == "anthropic" else RESPONSES if is_openai else CHAT


async def _opencode(site: Site, arguments: OpenCodeArguments) -> int:
    await _look_for_ripgrep(site)
    stage = _stage(site, releases.OPENCODE)
    packages = {CHAT: "openai-compatible", RESPONSES: "openai", MESSAGES: "anthropic"}
    model = {
        "limit": {"context": arguments.context_tokens, "output": arguments.output_tokens},
        "modalities": {"input": ["text", "image", "pdf"], "output": ["text"]},
    }
    provider = {
        "npm": f"@ai-sdk/{packages[_opencode_wire(stage.model, arguments)]}",
        "options": {"baseURL": URL, "apiKey": NO_KEY, "timeout": False},
        "models": {stage.name: model},
    }
    server = {"type": "local", "command": sdk_program(site, "mcp")}
    settings = {
        "model": f"gateway/{stage.name}",
        "enabled_providers": ["gateway"],
        "provider": {"gateway": provider},
        "mcp": {"kit": {**server, "timeout": PATIENCE_SECONDS * 1000}},
        "permission": {"webfetch": "deny", "websearch": "deny"},
    }
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
        "XDG_DATA_HOME": stage.home,
        **_LEAN_BUN,
        **{f"OPENCODE_DISABLE_{feature}": "1" for feature in off},
    }
    argv = [stage.program, "run", "--pure", "--auto", "--format", "json", "--title", "Build", TASK]
    return await stage.run(argv, env)


class KimiArguments(Arguments):
    context_tokens: Tokens = 262_144


def _node() -> Path:
    """Kimi Code alone is a script. It runs on the host's Node.js."""
    needed = f"kimi-code needs Linux, with Node.js {'.'.join(map(str, OLDEST_NODE))} or later"
    if sys.platform != "linux" or not (found := shutil.which("node")):
        raise InputError(f"{needed} on PATH.")
    ask = [found, "--print", "process.version + ' ' + process.execPath"]  # `found` may be a shim
    said = subprocess.run(ask, capture_output=True, text=True).stdout
    version, _, path = said.strip().partition(" ")
    if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_NODE:
        raise InputError(f"{needed} on PATH, and {found} is {version or 'broken'}.")
    return Path(path)


async def _kimi_code(site: Site, arguments: KimiArguments) -> int:
    await _look_for_ripgrep(site)
    stage, node = _stage(site, releases.KIMI_CODE), _node()
    mounts = [Mount(node, "/opt/node/bin/node")]
    if any((libraries := node.parent.parent / "lib").glob("libnode.so*")):
        mounts.append(Mount(libraries, "/opt/node/lib"))
    (stage.state.host / "mcp.json").write_text(json.dumps({"mcpServers": {"kit": stage.mcp}}))
    env = {
        "KIMI_CODE_HOME": stage.home,
        "KIMI_MODEL_NAME": stage.name,
        "KIMI_MODEL_BASE_URL": URL,
        "KIMI_MODEL_API_KEY": NO_KEY,
        "KIMI_MODEL_MAX_CONTEXT_SIZE": str(arguments.context_tokens),
        "KIMI_MCP_TOOL_TIMEOUT_MS": str(PATIENCE_SECONDS * 1000),
        "KIMI_DISABLE_TELEMETRY": "1",
        "KIMI_CODE_NO_AUTO_UPDATE": "1",
    }
    argv = [site.sandbox.place(mounts[0]), stage.program, "--output-format", "stream-json"]
    return await stage.run([*argv, "--prompt", TASK], env, *mounts)


class MiniArguments(Arguments):
    step_limit: Annotated[int, Field(ge=0)] = 0  # no limit
    command_timeout: Annotated[int, Field(gt=0)] = 600


def _mini_packages() -> Path:
    """Failing the cache, those beside tautau. The sandbox hides tautau's own folder among them."""
    spec = find_spec("minisweagent")
    if releases.MINI.is_installed or spec is None or spec.origin is None:
        return releases.MINI.require()
    return Path(spec.origin).parent.parent


async def _mini(site: Site, arguments: MiniArguments) -> int:
    stage = _stage(site, releases.MINI, _mini_packages())
    # By sys.path and not PYTHONPATH, so that its commands see only what a submission will have.
    start = (
        f"import sys; sys.path.append({site.sandbox.place(stage.files)!r}); "
        "from minisweagent.run.mini import app; app()"
    )
    argv = [site.sandbox.python, "-I", "-S", "-c", start, "--task", TASK]
    argv += ["--model", f"openai/{BUILDER}", "--agent-class", "default", "--cost-limit", "0"]
    argv += ["--config", "mini.yaml", "--config", f"agent.step_limit={arguments.step_limit}"]
    argv += ["--config", f"environment.timeout={arguments.command_timeout}"]
    argv += ["--output", f"{stage.home}/trajectory.json"]
    env = {
        "MSWEA_CONFIGURED": "true",
        "MSWEA_SILENT_STARTUP": "1",
        "MSWEA_COST_TRACKING": "ignore_errors",  # the gateway keeps the accounts
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }
    return await stage.run(argv, env)


def _harness(
    release: Release,
    title: str,
    arguments: type[A],
    build: Callable[[Site, A], Awaitable[int]],
    wire: Callable[[Model, A], Wire],
    needs: Sequence[Callable[[], object]] = (),
) -> Builder[A]:
    def check(plan: Plan, given: A) -> None:
        for find in needs or [release.require]:
            find()

    about = f"{title} {release.version}, driven by --builder-llm"
    return Builder(
        release.name, about, arguments, build, check, wire, harness_version=release.version
    )


BUILDERS = (
    _harness(releases.CODEX, "Codex", Arguments, _codex, lambda *_: RESPONSES),
    _harness(releases.CLAUDE_CODE, "Claude Code", Arguments, _claude_code, lambda *_: MESSAGES),
    _harness(releases.OPENCODE, "OpenCode", OpenCodeArguments, _opencode, _opencode_wire),
    _harness(
        releases.KIMI_CODE,
        "Kimi Code",
        KimiArguments,
        _kimi_code,
        lambda *_: CHAT,
        [releases.KIMI_CODE.require, _node],
    ),
    _harness(
        releases.MINI, "mini-swe-agent", MiniArguments, _mini, lambda *_: CHAT, [_mini_packages]
    ),
)
