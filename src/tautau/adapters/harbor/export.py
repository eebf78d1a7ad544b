"""Writing a task's folder. The builder's container gets the kit alone: the seed, the tasks and
tautau itself are in a second service, the desk, which also scores what is handed in."""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from importlib.metadata import requires
from pathlib import Path
from string import Template
from typing import Any

import tautau
import tautau_sdk
from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.official.data import domain_folder
from tautau.domains.registry import OFFICIAL, load_domain, own_folder, parts_of
from tautau.engagement.builders.calibration import ReferenceArguments, beliefs
from tautau.engagement.builders.carrying import write_agent
from tautau.engagement.builders.reference_agent import Reference
from tautau.engagement.building.live import without_traffic
from tautau.engagement.engagement import Engagement, resolve
from tautau.engagement.levers import Levers
from tautau.engagement.suites.definition import split, suite_with, suites
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.files import appearing
from tautau.models.keys import without_keys
from tautau.runs.store import require_free

VERSION = 1
ORDER = "order.json"
_TEMPLATES = Path(__file__).with_name("templates")
_FILES = {
    "instruction.md": "instruction.md",
    "task.toml": "task.toml",
    "environment/Dockerfile": "main.dockerfile",
    "environment/.dockerignore": "main.dockerignore",
    "environment/docker-compose.yaml": "compose.yaml",
    "environment/desk/Dockerfile": "desk.dockerfile",
    "tests/Dockerfile": "tests.dockerfile",
    "tests/test.sh": "test.sh",
}
_LEFT_OUT = shutil.ignore_patterns("__pycache__", ".*", "runs", "build", "*.egg-info")


def export(
    names: Sequence[str], folder: Path, levers: dict[str, Any], seconds: float, **flags: Any
) -> list[Path]:
    """A task for each engagement, or for each of a suite's. `flags` are fields of Settings."""
    tasks: dict[Path, Engagement] = {}
    for name in _expanded(names):
        engagement = resolve(name, **levers)[0]
        label = split(name)[0] if suite_with(name) else Path(parts_of(name)[0]).name
        if engagement.rounds > 1:  # the desk would wait for ever for the second round's builder
            raise InputError(f"{label} has several rounds, and Harbor runs its agent only once.")
        target = folder / re.sub(r"[^a-z0-9]+", "-", label.lower().removesuffix(".toml")).strip("-")
        if tasks.setdefault(target, engagement) is not engagement:
            raise InputError(f"Two tasks would be named {target.name}. Export them apart.")
        require_free(target)
    for target, engagement in tasks.items():
        try:
            with appearing(target) as partial:
                _write(partial, target.name, engagement, seconds, flags)
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror or error}") from error
    return list(tasks)


def _expanded(names: Sequence[str]) -> Iterator[str]:
    for name in names:
        bare, seed = split(name)
        members = suites()[bare].engagements if bare in suites() else ()
        yield from [f"{each}@{seed}".removesuffix("@") for each in members] or [name]


def _write(
    folder: Path, name: str, engagement: Engagement, seconds: float, flags: dict[str, Any]
) -> None:
    settings = without_traffic(Settings(domain=engagement.domain, **flags), engagement.live)
    domain = load_domain(engagement.domain, data_dir=settings.data_dir)
    models = settings.models(domain, settings.select(domain))
    if any(without_keys(model.settings) != model.settings for _, model in models):
        raise InputError("A task may hold no key. The desk reads them from the environment.")
    (levers := Levers(engagement, domain)).described()  # finds a lever that cannot be set
    routes = [entry.route(key) for key, entry in engagement.menu.models.items()]
    providers = {m.provider for m in (*routes, *(model for _, model in models)) if m.provider}
    variables = {f"{p.upper()}_{part}" for p in providers for part in ("API_KEY", "BASE_URL")}
    variables |= {
        entry.api_key_env for entry in engagement.menu.models.values() if entry.api_key_env
    }
    values = {
        "name": name,
        "version": tautau.__version__,
        "seconds": f"{seconds:.1f}",
        "customers": "model" if settings.customer else "scripted",
        "variables": json.dumps(sorted(v for v in variables if re.fullmatch(r"\w+", v))),
    }
    for place, template in _FILES.items():
        _put(folder / place, template, values)
    _seal(folder / "environment/desk", engagement, settings)
    if isinstance(domain, GeneratedDomain) and not settings.customer:
        (workspace := folder / "solution/workspace").mkdir(parents=True)
        known = beliefs("reference", levers, ReferenceArguments())
        write_agent(workspace, Reference, domain.business.rulebook_module, known)
        _put(folder / "solution/solve.sh", "solve.sh", {"withheld": levers.withheld or ""})


def _put(path: Path, template: str, values: dict[str, str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = Template((_TEMPLATES / template).read_text(encoding="utf-8")).safe_substitute(values)
    path.write_text(text, encoding="utf-8")
    if path.suffix == ".sh":
        path.chmod(0o755)


def _seal(desk: Path, engagement: Engagement, settings: Settings) -> None:
    """All that the desk needs, so that the task depends on no checkout and no release."""
    for package in (tautau, tautau_sdk):
        source, bytecode = Path(package.__path__[0]), shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, desk / "src" / package.__name__, ignore=bytecode)
    fields, stored = engagement.model_dump(mode="json"), settings.stored() | {"data_dir": None}
    kind, seed = parts_of(engagement.domain)
    if own := own_folder(kind):
        shutil.copytree(own, desk / "own" / own.name, ignore=_LEFT_OUT)
        fields["domain"] = f"./own/{own.name}@{seed}".removesuffix("@")
    if documents := engagement.documents:
        shutil.copytree(documents, desk / "documents", ignore=shutil.ignore_patterns(".*"))
        fields["evidence"] = "./documents"
    if kind in OFFICIAL:
        data = domain_folder(kind.partition("-")[0], settings.data_dir)
        shutil.copytree(data, desk / "data/tau2/domains" / data.name)
        if (guidelines := data.parent.parent / "user_simulator").is_dir():
            shutil.copytree(guidelines, desk / "data/tau2/user_simulator")
        stored["data_dir"] = "data"
    extras = {"litellm", *(("evidence", "speech") if engagement.evidence == "multimodal" else ())}
    (desk / "requirements.txt").write_text("".join(f"{line}\n" for line in _needed(extras)))
    order = {"version": VERSION, "engagement": fields, "settings": stored}
    (desk / ORDER).write_text(json.dumps(order, indent=1), encoding="utf-8")


def _needed(extras: set[str]) -> Iterator[str]:
    for line in requires("tautau") or ():
        wanted, _, marker = line.partition(";")
        extra = re.search(r"extra == ['\"](.+?)['\"]", marker)
        if (not extra or extra[1] in extras) and not wanted.startswith("tautau"):
            yield wanted.strip()
