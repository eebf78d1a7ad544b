import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.world.data import freeze, thaw
from tautau.world.records import Records

KEYS = st.sampled_from(["a", "b", "c/d"])
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.text("xy", max_size=1),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=5,
)
RECORDS = st.dictionaries(KEYS, VALUES)


@given(RECORDS, RECORDS)
def test_a_change_shows_in_its_own_environment_alone(before, after):
    shared = freeze({"t": {"k": before}})
    mine, other = Records(shared), Records(shared)
    record = mine.edit("t", "k")
    record.clear()
    record.update(thaw(after))
    assert mine.snapshot() == {"t": {"k": after}}
    assert other.snapshot() == {"t": {"k": before}}
    assert other.changes() == {}
    assert bool(mine.changes()) == (before != after)


@given(RECORDS, RECORDS, RECORDS)
def test_equal_changes_mean_equal_records(before, one, two):
    shared = freeze({"t": {"k": before}})
    first, second = Records(shared), Records(shared)
    first.put("t", "k", one)
    second.put("t", "k", two)
    assert (first.changes() == second.changes()) == (one == two)


def test_shared_records_cannot_be_changed_by_mistake():
    record = Records(freeze({"t": {"k": {"items": [{"n": 1}]}}})).get("t", "k")
    for change in (record.clear, record["items"].pop, lambda: record["items"][0].update(n=2)):
        with pytest.raises(TypeError, match="read-only"):
            change()


def test_changes_name_each_field_and_tell_2_from_2_point_0():
    records = Records(freeze({"t": {"k": {"n": 2, "log": [1], "gone": 0}}}))
    record = records.edit("t", "k")
    record.update(n=2.0, log=[1, {"x": 5}])
    del record["gone"]
    assert records.changes() == {
        "t/k/n": {"before": 2, "after": 2.0},
        "t/k/log/1/x": {"after": 5},
        "t/k/gone": {"before": 0},
    }


def test_each_snapshot_is_a_copy_of_its_own():
    records = Records(freeze({"orders": {"1": {"items": [1]}, "2": {"items": [2]}}}))
    records.edit("orders", "1")["items"].append(3)
    for _ in range(3):
        orders = records.snapshot()["orders"]
        assert list(orders.items()) == [("1", {"items": [1, 3]}), ("2", {"items": [2]})]
        for order in orders.values():
            order["items"].clear()
