import shutil
import subprocess
import sys

import pytest

import tautau
from tautau.domains.official.arithmetic import evaluate
from tautau.world.tools import Invalid


def test_it_conforms_to_the_original(shared):
    command = [sys.executable, shared / "conformance/check.py", "retail", "--ill-typed"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_data_saved_on_windows_loads_the_same(retail, data_dir, tmp_path):
    folder = tmp_path / "tau2/domains/retail"
    folder.mkdir(parents=True)
    for path in (data_dir / "tau2/domains/retail").iterdir():
        data = path.read_bytes().replace(b"\n", b"\r\n")
        (folder / path.name).write_bytes(b"\xef\xbb\xbf" + data)
    assert tautau.load_domain("retail", data_dir=tmp_path).digest == retail.digest


def test_missing_or_damaged_data_is_named(data_dir, tmp_path):
    with pytest.raises(tautau.InputError, match="TAU2_DATA_DIR"):
        tautau.load_domain("retail")
    with pytest.raises(tautau.InputError, match=f"Give {data_dir.resolve()} instead"):
        tautau.load_domain("retail", data_dir=data_dir / "tau2/domains")
    folder = tmp_path / "tau2/domains/retail"
    shutil.copytree(data_dir / "tau2/domains/retail", folder, copy_function=shutil.copyfile)
    (folder / "tasks.json").write_text('[{"id": "5", "user_scenario": {}}]')
    (folder / "split_tasks.json").unlink()
    with pytest.raises(tautau.InputError, match=r"tasks.json, task 5: user_scenario.instructions"):
        tautau.load_domain("retail", data_dir=tmp_path)


def test_the_samples_share_no_record_with_the_official_data(retail):
    for table, records in retail.samples().tables.items():
        assert records and not set(records) & set(retail.tables[table])


@pytest.mark.parametrize("expression", ["9**9**9", "(" * 900, "1" * 5000, "...", "()", "1/0"])
def test_arithmetic_refuses_what_has_no_value_or_no_end(expression):
    with pytest.raises(Invalid):
        evaluate(expression)
