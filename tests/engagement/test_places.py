import pytest

from tautau.engagement.places import outermost


@pytest.mark.parametrize(
    ("mark", "run"),
    [
        ("run.db", "."),
        ("run.db", "round-2/control"),
        ("suite.json", "shop-01/round-3"),
        ("study.json", "build-2"),
        ("study.json", "no-defects/build-2/round-2/control"),
    ],
)
def test_all_the_runs_that_may_share_a_seed_are_under_one_folder(tmp_path, mark, run):
    top = tmp_path.resolve() / "top"
    (top / run).mkdir(parents=True)
    (top / mark).touch()
    (top / run.partition("round-")[0] / "run.db").touch()
    assert outermost(top / run) == top
