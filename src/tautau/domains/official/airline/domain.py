"""Loading airline from the official data."""

from pathlib import Path

from tautau.domains.official.airline.records import Database
from tautau.domains.official.airline.samples import samples
from tautau.domains.official.airline.tools import NEW_CERTIFICATES, NEW_RESERVATIONS, tools
from tautau.domains.official.data import domain_folder
from tautau.domains.official.domain import OfficialEnvironment, read_domain, read_policy
from tautau.world.domain import Domain, Meaning

MEANING = Meaning(
    lookups=frozenset({"get_user_details", "get_reservation_details"}),
    unordered=frozenset({"payment_history", "passengers", "reservations"}),
    minted=(NEW_RESERVATIONS, NEW_CERTIFICATES),
)


class Airline(OfficialEnvironment):
    forms = {"agent": Database}


def load(name: str, data_dir: str | Path | None, solo: bool) -> Domain:
    folder = domain_folder(name, data_dir)
    return read_domain(
        folder,
        Airline,
        {"agent": "db.json"},
        name=name,
        company="an airline",
        policy=read_policy(folder / "policy.md"),
        toolkits={"agent": tools},
        samples=samples,
        meaning=MEANING,
    )
