"""Loading retail from the official data."""

from pathlib import Path

from tautau.domains.official.data import domain_folder
from tautau.domains.official.domain import OfficialEnvironment, read_domain, read_policy
from tautau.domains.official.retail.records import Database
from tautau.domains.official.retail.samples import samples
from tautau.domains.official.retail.tools import tools
from tautau.world.domain import Domain, Meaning

MEANING = Meaning(
    lookups=frozenset(
        {
            "find_user_id_by_email",
            "find_user_id_by_name_zip",
            "get_user_details",
            "get_order_details",
        }
    ),
    unordered=frozenset({"items", "payment_history"}),
)


class Retail(OfficialEnvironment):
    forms = {"agent": Database}


def load(name: str, data_dir: str | Path | None, solo: bool) -> Domain:
    folder = domain_folder(name, data_dir)
    return read_domain(
        folder,
        Retail,
        {"agent": "db.json"},
        name=name,
        company="an online retailer",
        policy=read_policy(folder / "policy.md"),
        toolkits={"agent": tools},
        samples=samples,
        meaning=MEANING,
    )
