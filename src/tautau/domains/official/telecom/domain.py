"""Loading telecom and telecom-workflow, which differ only in their manual."""

from pathlib import Path

from tautau.domains.official.data import domain_folder
from tautau.domains.official.domain import read_domain, read_policy
from tautau.domains.official.telecom.environment import Telecom
from tautau.domains.official.telecom.phone_backstage import user_tools
from tautau.domains.official.telecom.samples import samples
from tautau.domains.official.telecom.tools import tools
from tautau.world.domain import Domain, Meaning

# Each read of the agent's is of an account, or of one of its parts.
MEANING = Meaning(
    lookups=frozenset(tool.name for tool in tools if tool.name.startswith("get_")),
    unordered=frozenset({"line_items"}),
)


def load(name: str, data_dir: str | Path | None, solo: bool) -> Domain:
    folder, suffix = domain_folder("telecom", data_dir), "_solo" if solo else ""
    manual = "tech_support_manual" if name == "telecom" else f"tech_support_workflow{suffix}"
    parts = {"main_policy": f"main_policy{suffix}", "tech_support_policy": manual}
    texts = {tag: read_policy(folder / f"{file}.md") for tag, file in parts.items()}
    return read_domain(
        folder,
        Telecom,
        {"agent": "db.toml", "user": "user_db.toml"},
        name=name,
        company="a mobile carrier",
        policy="\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in texts.items()),
        toolkits={"agent": tools, "user": user_tools},
        samples=samples,
        solo=solo,
        meaning=MEANING,
    )
