"""An engagement: a domain with its levers set."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tautau.domains.registry import BUSINESSES, OFFICIAL, pin
from tautau.engagement.menu import Menu, default_menu, read_menu
from tautau.errors import InputError
from tautau.files import read_toml, validate
from tautau.runs.store import FILE, Store


class Engagement(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    domain: str  # pinned
    evidence: Literal["handbook"] = "handbook"
    menu: Menu = Field(default_factory=default_menu)
    budget: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None  # mean credits


def resolve(name: str, **levers: Any) -> tuple[Engagement, str | None]:
    """The engagement that a domain's name, a TOML file or an earlier run stands for, with the data
    folder that such a run used. Levers that are not None override."""
    path, data_dir = Path(name), None
    is_domain = name.lower().partition("@")[0] in (*OFFICIAL, *BUSINESSES)
    fields: dict[str, Any]
    if not is_domain and (path / FILE).is_file():
        with Store.open(path) as store:
            settings = store.about("settings")
            fields = store.about("engagement") or {"domain": settings["domain"]}
        data_dir = settings["data_dir"]
    elif path.suffix.lower() == ".toml":
        fields = read_toml(path)
        if isinstance(fields.get("menu"), str):
            fields["menu"] = read_menu(path.parent / fields["menu"])
    elif not is_domain and (path.exists() or "/" in name):
        raise InputError(f"{name} is not an engagement: give a domain, a .toml file or a run.")
    else:
        fields = {"domain": name}
    if isinstance(levers.get("menu"), Path):
        levers["menu"] = read_menu(levers["menu"])
    fields |= {lever: value for lever, value in levers.items() if value is not None}
    engagement = validate(Engagement, fields, name)
    return engagement.model_copy(update={"domain": pin(engagement.domain)}), data_dir
