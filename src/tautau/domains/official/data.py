"""Finding the official data on the user's machine. tautau ships none of it."""

import os
from pathlib import Path

from tautau.domains.official.pins import SOURCE, kept_folder
from tautau.errors import InputError
from tautau.files import read_text


def data_root(data_dir: str | Path | None) -> Path:
    """`--data-dir`, or else TAU2_DATA_DIR, or else what `tautau data fetch` has kept."""
    given = data_dir or os.environ.get("TAU2_DATA_DIR")
    return Path(given).expanduser() if given else kept_folder() / "data"


def domain_folder(name: str, data_dir: str | Path | None) -> Path:
    root = data_root(data_dir)
    folder = root / "tau2" / "domains" / name
    if folder.is_dir():
        return folder
    if root == kept_folder() / "data":
        raise InputError(
            f"{name} runs on its authors' data, which tautau does not ship. Run "
            f"`tautau data fetch`, or give the data folder of a checkout of {SOURCE} as "
            "--data-dir or TAU2_DATA_DIR."
        )
    origin = "--data-dir" if data_dir else "TAU2_DATA_DIR"
    nearby = (root / "data", *root.resolve().parents[:3])
    right = next((place for place in nearby if (place / "tau2/domains" / name).is_dir()), None)
    remedy = f"Give {right} instead." if right else "It must be the folder that holds tau2/domains."
    raise InputError(f"{origin} is {root}, but {folder} does not exist. {remedy}")


def customer_guidelines(folder: Path, with_tools: bool = False) -> str | None:
    """The authors' instructions to a model customer, if their data includes them."""
    name = f"simulation_guidelines{'_tools' if with_tools else ''}.md"
    path = folder.parent.parent / "user_simulator" / name
    return read_text(path) if path.is_file() else None
