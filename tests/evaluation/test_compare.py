import pytest

from tautau.world.tasks import Task
from tests.diagnosing import scored


def passing(names, of=50):
    return {str(task): [float(task in names)] for task in range(of)}


@pytest.mark.parametrize("lost", [0, 7])
def test_25_and_28_of_50_have_no_winner(cli, lost):
    """User report 22, whether three tasks flip or a third of them."""
    scored(cli.folder / "a", passing(range(25)))
    scored(cli.folder / "b", passing(range(lost, 28 + lost)))
    found = cli.json("compare", "a", "b")
    assert found["runs"][0]["interval"] == pytest.approx([0.37, 0.63], abs=0.005)
    assert found["difference"] == pytest.approx(0.06)
    assert found["interval"][0] < 0 < found["interval"][1] and found["winner"] is None
    assert len(found["flips"]) == 3 + 2 * lost
    assert "within the noise" in cli("compare", "a", "b").out


def test_pairing_finds_a_difference_that_two_intervals_would_hide(cli):
    scored(cli.folder / "a", passing(range(22)))
    scored(cli.folder / "b", passing(range(31)))
    found = cli.json("compare", "a", "b")
    assert found["runs"][1]["interval"][0] < found["runs"][0]["interval"][1]
    assert (found["winner"], cli.json("compare", "b", "a")["winner"]) == ("second", "first")


def test_with_several_trials_flipping_and_unsteady_tasks_are_listed(cli):
    scored(cli.folder / "a", {"x": [1, 1], "y": [1, 0], "z": [0, 0], "lost": [1, 1]})
    scored(cli.folder / "b", {"x": [0, 0], "y": [0, 1], "z": [0, 1], "lost": [None, None]})
    found = cli.json("compare", "a", "b")
    assert [flip["task"] for flip in found["flips"]] == ["x", "z"]
    assert (found["unsteady"], found["unpaired"], found["paired"]) == (["y", "z"], ["lost"], 3)
    assert "x 2/2 -> 0/2" in " ".join(cli("compare", "a", "b").out.split())


def test_unequal_digests_are_refused_unless_told_and_then_changed_tasks_are_left_out(cli):
    scored(cli.folder / "a", {"x": [1], "y": [1]})
    edited = [Task("x", "Errand x"), Task("y", "Another errand")]
    scored(
        cli.folder / "b", {"x": [1], "y": [0]}, edited, domain={"name": "airline", "digest": "e"}
    )
    assert "digests differ" in cli.error("compare", "a", "b")
    found = cli.json("compare", "a", "b", "--allow-different")
    assert (found["paired"], found["changed"], found["difference"]) == (1, ["y"], 0)


def test_the_two_kinds_of_customer_are_not_compared(cli):
    scored(cli.folder / "a", {"x": [1]})
    scored(cli.folder / "b", {"x": [1]}, customers="scripted")
    assert "scripted" in cli.error("compare", "a", "b")


def test_a_penalty_counts_in_the_difference(cli):
    scored(cli.folder / "a", passing(range(40)))
    scored(cli.folder / "b", passing(range(40)), penalty=0.3)
    found = cli.json("compare", "a", "b")
    assert (found["difference"], found["winner"]) == (pytest.approx(-0.3), "first")
