"""Loading retail from the official data."""

from pathlib import Path

from tautau.domains.official.data import customer_guidelines, domain_folder
from tautau.domains.official.retail.records import Database
from tautau.domains.official.retail.samples import samples
from tautau.domains.official.retail.tools import tools
from tautau.domains.official.tasks import read_splits, read_tasks
from tautau.files import read_json, read_text, validate
from tautau.world.data import freeze
from tautau.world.domain import Domain


def load(data_dir: str | Path | None) -> Domain:
    folder = domain_folder("retail", data_dir)
    database = validate(Database, read_json(folder / "db.json"), folder / "db.json")
    return Domain(
        name="retail",
        company="an online retailer",
        policy=read_text(folder / "policy.md"),
        toolkits={"agent": tools},
        tables=freeze(database.model_dump()),
        all_tasks=read_tasks(folder / "tasks.json"),
        splits=read_splits(folder / "split_tasks.json"),
        samples=samples,
        customer_guidelines=customer_guidelines(folder),
    )
