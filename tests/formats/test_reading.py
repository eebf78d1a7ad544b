"""`tautau report` on the original benchmarks' results files."""

import gzip
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.errors import InputError
from tautau.evaluation.report import report
from tautau.formats.reading import open_run
from tautau.world.messages import Call, Message
from tautau.world.tau2 import from_tau2, to_tau2

TAU1 = "tau1_gpt-4o-airline.json.gz"


@pytest.fixture
def results(shared):
    return shared / "conformance/results"


def figures(path):
    with open_run(path) as store:
        return report(store)


def document(*simulations, tasks=("a",), trials=2):
    """Each simulation is (task, trial, reward), with None for an outage."""
    return {
        "info": {
            "num_trials": trials,
            "user_info": {"implementation": "user_simulator", "llm": "u"},
            "agent_info": {"implementation": "llm_agent", "llm": "m"},
            "environment_info": {"domain_name": "retail"},
        },
        "tasks": [{"id": name, "user_scenario": {"instructions": "Call."}} for name in tasks],
        "simulations": [
            {
                "id": f"s{number}",
                "task_id": task,
                "trial": trial,
                "termination_reason": "infrastructure_error" if reward is None else "user_stop",
                "reward_info": None if reward is None else {"reward": reward},
            }
            for number, (task, trial, reward) in enumerate(simulations)
        ],
    }


def test_the_first_papers_figures(cli, results):
    shown = cli("report", results / TAU1).out
    for k, chance in enumerate(("0.420", "0.273", "0.220", "0.200"), 1):
        assert [f"pass^{k}", chance] in [line.split()[:2] for line in shown.splitlines()]
    assert "-> get_user_details" in cli("report", results / TAU1, "--show", "failed").out


@pytest.mark.parametrize("name", ["airline_json", "telecom_dir"])
@pytest.mark.parametrize("inside", ["", "results.json"])
def test_both_layouts_give_the_originals_metrics(results, name, inside):
    theirs = json.loads((results / "metrics.json").read_text())[name]
    ours = figures(results / name / inside)
    assert ours["pass_hat_k"] == pytest.approx(theirs["pass_hat_ks"])
    writes, counts = ours["gold_actions"]["write"], ours["conversations"]
    found = {
        "avg_reward": ours["score"],
        "avg_agent_cost": ours["mean_agent_cost"],
        "total_simulations": counts["graded"],
        "db_match_count": ours["parts"]["DB"]["passed"],
        "db_mismatch_count": ours["parts"]["DB"]["failed"],
        "total_write_actions": writes["expected"],
        "correct_write_actions": writes["made"],
        "termination_user_stop": counts["ended"]["user_stop"],
    }
    assert found == pytest.approx({key: theirs[key] for key in found})
    assert ours["strict_score"] is None


def test_outages_stay_in_the_count(cli):
    outages = [(name, 0, None) for name in "bcd"]
    cli.write("r.json", json.dumps(document(("a", 0, 1), *outages, tasks="abcd", trials=1)))
    shown = cli("report", "r.json", status=1).out
    assert "on 1 of 4 graded" in shown and "0.25 if the ungraded all fail" in shown


def test_half_rewards_are_no_successes_and_a_gap_is_named(cli):
    halves = cli.write("halves.json", json.dumps(document(("a", 0, 0.5), ("a", 1, 0.5))))
    assert figures(halves)["pass_hat_k"] == {"1": 0, "2": 0}
    cli.write("gap.json", json.dumps(document(("a", 0, 1), ("a", 2, 1), trials=3)))
    assert "task a, trial 1" in cli("report", "gap.json", status=1).out


WHOLE = json.dumps(document(("a", 0, 1), ("a", 1, 0)))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (document(("a", 0, 1), ("a", 0, 0)), "task a, trial 0 is there twice, as s0 and as s1"),
        (document(("a", 0, 1), ("z", 0, 0)), "s1 is of the task 'z'"),
        (document(("a", 0, 2)), "simulation 1: reward_info.reward"),
        (document(("a", 0, float("nan"))), "simulation 1: reward_info.reward"),
        (document(("a", 10**12, 1)), "simulation 1: trial"),
        (document(tasks="aa"), "more than one task has the id 'a'"),
        (document(tasks=["\ud800"]), "is not printable"),
        ({"hello": 1}, "is not a results file"),
        ([], "holds no results"),
        ([{"task_id": 1}], "result 1: reward: Field required"),
        (gzip.compress(WHOLE.encode())[:-20], "truncated"),
        (b"", "truncated"),
    ],
)
def test_a_bad_file_is_named_precisely(tmp_path, content, said):
    path = tmp_path / "r.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(InputError, match=r"r\.json") as caught:
        figures(path)
    assert said in str(caught.value)


def test_a_file_cut_anywhere_is_called_truncated(tmp_path):
    for length in range(len(WHOLE)):
        (tmp_path / "r.json").write_text(WHOLE[:length])
        with pytest.raises(InputError, match=r"column \d+.*truncated"):
            figures(tmp_path / "r.json")


def test_a_bom_and_crlf_read_the_same(tmp_path):
    text = json.dumps(json.loads(WHOLE), indent=1).replace("\n", "\r\n")
    (tmp_path / "r.json").write_bytes(text.encode("utf-8-sig"))
    assert figures(tmp_path / "r.json")["score"] == 0.5


def test_a_folder_must_agree_with_its_index(results, tmp_path):
    folder = shutil.copytree(results / "telecom_dir", tmp_path / "t", copy_function=shutil.copyfile)
    (folder / "simulations").chmod(0o700)
    first = next((folder / "simulations").iterdir())
    stray = shutil.copy(first, first.with_stem("stray"))
    with pytest.raises(InputError, match=r"stray\.json is not in the index"):
        figures(folder)
    first.unlink(), stray.unlink()
    with pytest.raises(InputError, match=f"lists the simulation {first.stem}"):
        figures(folder)


def test_an_address_in_a_file_is_never_called(tmp_path):
    given = document(("a", 0, 1))
    given["info"]["user_info"]["llm_args"] = {"api_base": "http://127.0.0.1:1/v1"}
    (tmp_path / "r.json").write_text(json.dumps(given))
    with open_run(tmp_path / "r.json") as store:
        assert "127.0.0.1" not in json.dumps(store.about("settings"))


sides, words = st.sampled_from(["agent", "user"]), st.text(max_size=8)
calls = st.builds(Call, words, words, st.dictionaries(words, st.integers(), max_size=2))
broken = st.builds(Call, words, words, st.just({}), words)
messages = st.builds(Message, sides, words, st.lists(calls | broken, max_size=2).map(tuple))
answers = st.builds(Message, sides, words, answers=words, is_error=st.booleans())


@given(st.lists(messages | answers, max_size=5))
def test_messages_survive_the_round_trip(talk):
    assert from_tau2(json.loads(json.dumps(to_tau2(talk)))) == talk
