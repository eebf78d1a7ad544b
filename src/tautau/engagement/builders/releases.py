"""The pinned release of each harness, and its place in the user's cache."""

import platform
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tautau.errors import InputError, TautauError, unknown
from tautau.files import cache_folder

# npm's name and Rust's for each processor. A sandbox is always Linux, whatever the host is.
_X64, _ARM64 = ("x64", "x86_64"), ("arm64", "aarch64")
_CPUS = {"x86_64": _X64, "amd64": _X64, "aarch64": _ARM64, "arm64": _ARM64}
QUOTED = 1500  # characters of an installer's output


@dataclass(frozen=True)
class Release:
    name: str
    version: str
    installer: Literal["npm", "pip"]
    package: str
    entry: str  # the file to run, within the folder

    @property
    def folder(self) -> Path:
        # Python's compiled packages are made for one version of it.
        made_for = sys.implementation.cache_tag if self.installer == "pip" else "linux"
        return (
            cache_folder() / f"harnesses/{self.name}-{self.version}-{made_for}-{platform.machine()}"
        )

    @property
    def program(self) -> str:
        return self._filled(self.entry)

    @property
    def is_installed(self) -> bool:
        return (self.folder / self.program).is_file()

    def require(self) -> Path:
        if not self.is_installed:
            raise InputError(
                f"{self.name} {self.version} is not installed. Run `tautau harness install "
                f"{self.name}`."
            )
        return self.folder

    def install(self) -> None:
        """The folder appears whole or not at all."""
        if self.installer == "npm" and not shutil.which("npm"):
            raise InputError(f"{self.name} comes from npm, which is not on PATH. Install Node.js.")
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=self.folder.parent) as scratch:
                (partial := Path(scratch, "release")).mkdir()
                done = subprocess.run(self._command(partial), capture_output=True, text=True)
                if done.returncode or not (partial / self.program).is_file():
                    said = (done.stdout + done.stderr).strip()[-QUOTED:]
                    raise TautauError(f"{self.installer} did not install {self.name}:\n{said}")
                if not self.is_installed:  # another process may have been quicker
                    shutil.rmtree(self.folder, ignore_errors=True)
                    partial.rename(self.folder)
        except OSError as error:
            raise InputError(f"{self.folder}: cannot install there: {error.strerror}") from error

    def _command(self, target: Path) -> list[str]:
        package = self._filled(self.package)
        if self.installer == "pip":
            return [sys.executable, "-m", "pip", "install", "--target", str(target), package]
        # No script of the package's runs outside the sandbox. --force admits Linux's on macOS.
        flags = ["--ignore-scripts", "--omit=optional", "--no-audit", "--no-fund", "--force"]
        return ["npm", "install", "--prefix", str(target), *flags, f"harness@npm:{package}"]

    def _filled(self, template: str) -> str:
        machine = platform.machine().lower()
        cpu, arch = _CPUS.get(machine, (machine, machine))
        any_cpu = "x64-baseline" if cpu == "x64" else cpu  # a build that needs no AVX2
        return template.format(version=self.version, cpu=cpu, arch=arch, any_cpu=any_cpu)


# The first three are the versions that τ^τ-Bench runs.
CODEX = Release(
    "codex",
    "0.144.6",
    "npm",
    "@openai/codex@{version}-linux-{cpu}",
    "node_modules/harness/vendor/{arch}-unknown-linux-musl/bin/codex",
)
CLAUDE_CODE = Release(
    "claude-code",
    "2.1.219",
    "npm",
    "@anthropic-ai/claude-code-linux-{cpu}@{version}",
    "node_modules/harness/claude",
)
OPENCODE = Release(
    "opencode",
    "1.18.23",
    "npm",
    "opencode-linux-{any_cpu}@{version}",
    "node_modules/harness/bin/opencode",
)
KIMI_CODE = Release(
    "kimi-code",
    "2.1.0",
    "npm",
    "@moonshot-ai/kimi-code@{version}",
    "node_modules/harness/dist/main.mjs",
)
MINI = Release(
    "mini-swe-agent", "2.4.6", "pip", "mini-swe-agent=={version}", "minisweagent/__init__.py"
)
RELEASES = {each.name: each for each in (CODEX, CLAUDE_CODE, OPENCODE, KIMI_CODE, MINI)}


def release_named(name: str) -> Release:
    if name.lower() not in RELEASES:
        raise unknown("harness", name, RELEASES)
    return RELEASES[name.lower()]
