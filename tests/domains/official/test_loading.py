import json
import shutil

import pytest

import tautau
from tests.official import official


@pytest.fixture
def copied(data_dir, tmp_path):
    def copy(name):
        folder = tmp_path / "tau2/domains" / name
        folder.mkdir(parents=True)
        for path in (data_dir / "tau2/domains" / name).glob("*.*"):
            shutil.copyfile(path, folder / path.name)
        return folder

    return copy


@pytest.mark.parametrize("name", ["mock", "telecom"])
def test_data_saved_on_windows_loads_the_same_in_any_locale(name, copied, tmp_path, cli):
    for path in copied(name).iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    cli.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert cli.json("check", name, "--data-dir", tmp_path)["digest"] == official(name).digest


def test_a_data_folder_at_the_wrong_level_is_named(data_dir):
    with pytest.raises(tautau.InputError, match=f"Give {data_dir.resolve()} instead"):
        tautau.load_domain("telecom-workflow", data_dir=data_dir / "tau2/domains")


def first_task(**fields):
    return lambda text: json.dumps([json.loads(text)[0] | fields, *json.loads(text)[1:]])


STEP = {"env_type": "user", "func_name": "add_notifcation", "arguments": {}}


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("db.json", lambda text: text[:60], r"db\.json, line 5, column \d+: not valid JSON"),
        ("db.json", lambda text: text.replace("pending", "lost"), r"tasks\.task_1\.status: Input"),
        ("user_db.json", None, r"user_db\.json: No such file"),
        ("policy.md", lambda text: "\n", r"policy\.md: the file is empty"),
        ("split_tasks.json", None, r"split_tasks\.json: No such file"),
        ("split_tasks.json", lambda text: "{}", "no split named 'base'"),
        ("split_tasks.json", lambda text: '{"base": ["x"]}', "'base' names the task 'x'"),
        ("tasks.json", lambda text: "[]", "holds no task"),
        ("tasks.json", lambda text: "{}", r"tasks\.json: top level: Input should be a valid list"),
        ("tasks.json", first_task(id=5), "task number 1: id"),
        ("tasks.json", first_task(id="update_task_1"), "more than one task has the id"),
        ("tasks.json", first_task(user_scenario={}), "task create_task_1: user_scenario.instr"),
        ("tasks.json", first_task(user_tools=["x"]), "Unknown function of the user 'x'"),
        (
            "tasks.json",
            first_task(initial_state={"initialization_actions": [STEP]}),
            r"tasks\.json, task create_task_1: .* Did you mean 'add_notification'",
        ),
        (
            "tasks.json",
            first_task(initial_state={"message_history": [{"role": "robot"}]}),
            "task create_task_1: initial_state.message_history: .*role",
        ),
    ],
)
def test_damage_is_named(copied, tmp_path, file, damage, message):
    path = copied("mock") / file
    path.write_text(damage(path.read_text())) if damage else path.unlink()
    with pytest.raises(tautau.InputError, match=message):
        tautau.load_domain("mock", data_dir=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"P1001"', "P1001", r"db\.toml: not valid TOML: .*line 2"),
        ("imei", "imie", r"db\.toml: devices\.0\.imie: .* Did you mean 'imei'"),
    ],
)
def test_damaged_toml_is_named(copied, tmp_path, old, new, message):
    path = copied("telecom") / "db.toml"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(tautau.InputError, match=message):
        tautau.load_domain("telecom", data_dir=tmp_path)
