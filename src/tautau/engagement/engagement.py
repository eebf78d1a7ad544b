"""An engagement: a domain with its levers set."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    field_validator,
    model_serializer,
)

from tautau.domains.registry import BUSINESSES, OFFICIAL, is_own, parts_of, pin
from tautau.engagement.defects.manifest import KINDS, Kind
from tautau.engagement.menu import Menu, default_menu, read_menu
from tautau.engagement.suites.definition import split, suite_with, suites
from tautau.errors import InputError, unknown
from tautau.files import ANY_CASE, read_toml, validate
from tautau.runs.store import FILE, Store

EVIDENCE = ("handbook", "text", "multimodal")
MOST_FILLER = 20_000_000
EVIDENCE_LEVERS = ("bundle", "filler", "evidence_llm", "describe_media")  # idle with a handbook
MOST_ROUNDS = 20
_LATER_LEVERS = ("stakeholders", "drift", "gaps", "rounds")


class Engagement(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    domain: str  # pinned
    evidence: str = "handbook"  # one of EVIDENCE, or the absolute path of a folder of documents
    bundle: Annotated[Literal["core", "hard", "library"], ANY_CASE] = "core"
    filler: Annotated[int, Field(ge=0, le=MOST_FILLER)] = 0  # tokens
    evidence_llm: str | None = None
    describe_media: bool = False
    client_facts: Annotated[int, Field(ge=0)] = 0
    defects: tuple[Kind, ...] = ()
    withhold: bool = False
    inherit: str | None = None
    menu: Menu = Field(default_factory=default_menu)
    budget: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None  # mean credits
    live: Annotated[int, Field(ge=0)] = 0
    phrasing: bool = False
    stakeholders: Literal[0, 2, 3, 4] = 0
    drift: Annotated[int, Field(ge=0)] = 0
    gaps: Annotated[int, Field(ge=0)] = 0
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] = 1

    @property
    def is_revised(self) -> bool:
        """Whether it is scored on another policy, or other customers, than its domain's own."""
        return bool(self.drift or self.gaps or self.rounds > 1)

    @model_serializer(mode="wrap")
    def _as_before(self, dump: Any) -> Any:
        """One that sets none of the later levers is stored as it was before there were any."""
        usual = type(self).model_fields
        return {
            k: v for k, v in dump(self).items() if k not in _LATER_LEVERS or v != usual[k].default
        }

    @property
    def documents(self) -> Path | None:
        return None if self.evidence in EVIDENCE else Path(self.evidence)

    @field_validator("evidence")
    @classmethod
    def _kind_or_folder(cls, given: str) -> str:
        """A run names its folder absolutely, and opens even when that is gone."""
        if (word := given.strip().lower()) in EVIDENCE:
            return word
        if not (
            given.strip() and (os.path.isabs(given) or os.path.isdir(os.path.expanduser(given)))
        ):
            raise ValueError(f"{given!r} is no folder, nor 'handbook', 'text' or 'multimodal'")
        return str(Path(given).expanduser().resolve())

    @field_validator("defects", mode="before")
    @classmethod
    def _named(cls, given: Any) -> Any:
        """Takes "all", "none" and "a,b" as well as a list."""
        names = given.split(",") if isinstance(given, str) else given
        if not isinstance(names, list | tuple):
            return given
        wanted = {str(name).strip().lower().replace("_", "-") for name in names} - {"", "none"}
        for name in sorted(wanted - {"all", *KINDS}):
            raise ValueError(str(unknown("defect", name, ("all", *KINDS))))
        return [kind for kind in KINDS if kind in wanted or "all" in wanted]


class Earlier(NamedTuple):
    """What an earlier run passes on besides its engagement."""

    data_dir: str | None = None
    operation_enabled: bool = False
    round: int = 1


def resolve(name: str, **levers: Any) -> tuple[Engagement, Earlier]:
    """The engagement that a name from a suite, a domain, a TOML file or an earlier run stands for.
    Levers that are not None override."""
    path, earlier = Path(name), Earlier()
    is_domain = name.lower().partition("@")[0] in (*OFFICIAL, *BUSINESSES)
    is_domain = is_domain or (not os.path.isfile(path / FILE) and is_own(name))
    fields: dict[str, Any]
    bare, seed = split(name)
    if suite := suite_with(name):
        if (path / FILE).is_file():  # as inside a suite's folder, whose seed may be another
            raise InputError(
                f"{name} is both a run here and a suite's engagement. Write ./{name} for the one, "
                f"or {bare}@{seed or suite.seed} for the other."
            )
        fields = suite.fields(bare, seed)
    elif bare in suites():
        example = next(iter(suites()[bare].engagements))
        raise InputError(f"Only `tautau build` takes a whole suite. Name one of it, as {example}.")
    elif not is_domain and (path / FILE).is_file():
        with Store.open(path) as store:
            settings = store.about("settings")
            fields = store.about("engagement") or {"domain": settings["domain"]}
            number = (store.about("edition") or {}).get("round", 1)
            earlier = Earlier(settings["data_dir"], bool(store.about("operation_enabled")), number)
    elif path.suffix.lower() == ".toml":
        fields = read_toml(path)
        for key in ("domain", "evidence"):  # a folder is found from the file's own
            if isinstance(value := fields.get(key), str) and _is_beside(path, value):
                fields[key] = str(path.parent.absolute() / value.strip())
        if isinstance(fields.get("menu"), str):
            fields["menu"] = read_menu(path.parent / fields["menu"])
    elif not is_domain and (path.exists() or "/" in name):
        raise InputError(f"{name} is not an engagement: give a domain, a .toml file or a run.")
    elif re.fullmatch(r"[a-z]+-\d+", bare):
        raise unknown("engagement", bare, (n for s in suites().values() for n in s.engagements))
    else:
        fields = {"domain": name}
    if isinstance(levers.get("menu"), Path):
        levers["menu"] = read_menu(levers["menu"])
    fields |= {lever: value for lever, value in levers.items() if value is not None}
    engagement = validate(Engagement, fields, name)
    for lever in (lever for lever in EVIDENCE_LEVERS if levers.get(lever)):
        if engagement.evidence == "handbook" or engagement.documents:
            raise InputError(f"--{lever.replace('_', '-')} needs --evidence text or multimodal.")
    return engagement.model_copy(update={"domain": pin(engagement.domain)}), earlier


def _is_beside(file: Path, name: str) -> bool:
    folder = parts_of(name)[0]
    is_ours = folder.lower() in (*EVIDENCE, *OFFICIAL, *BUSINESSES)
    return bool(folder) and not is_ours and os.path.isdir(file.parent / folder)
