import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.runs.stats import difference, mean_interval, pass_hat_k, spread_of, student
from tests.runs import simulation


def test_single_trials_get_wilsons_interval():
    assert mean_interval([[1]] * 25 + [[0]] * 25) == pytest.approx((0.3664, 0.6336), abs=1e-4)


def test_repeats_that_always_agree_add_no_certainty():
    once, four_times = [[1]] * 25 + [[0]] * 25, [[1] * 4] * 25 + [[0] * 4] * 25
    assert mean_interval(four_times) == pytest.approx(mean_interval(once))


def test_pass_hat_k_counts_whole_successes_only():
    rewards = [[1, 1, 1, 0], [1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5]]
    chances = [pass_hat_k(rewards, k)[0] for k in (1, 2, 3, 4)]
    assert chances == pytest.approx([(3 / 4 + 1 / 4) / 3, 3 / 6 / 3, 1 / 4 / 3, 0])


@given(st.lists(st.lists(st.sampled_from([0, 1]), min_size=2, max_size=4), min_size=1))
def test_an_interval_holds_its_estimate(rewards):
    for k in (1, 2):
        chance, (low, high) = pass_hat_k(rewards, k)
        assert 0 <= low <= chance <= high <= 1


@pytest.mark.parametrize("name", simulation.INTERVALS)
def test_intervals_cover_the_truth_when_trials_are_dependent(name):
    assert 0.93 <= simulation.coverage(simulation.INTERVALS[name], 40, 3, 0.6, 1500) <= 0.97


def test_students_t_matches_the_tables():
    known = {1: 12.706, 2: 4.303, 5: 2.571, 20: 2.086, 21: 2.080, 120: 1.980}
    assert {freedom: student(freedom) for freedom in known} == pytest.approx(known, abs=2e-3)


TRIALS = st.lists(st.sampled_from([0, 1]), min_size=1, max_size=3)


@given(st.lists(st.tuples(TRIALS, TRIALS), min_size=1))
def test_a_difference_turns_round_with_its_runs_and_is_never_certain(pairs):
    first, second = zip(*pairs, strict=True)
    (change, (low, high)), (back, ends) = difference(first, second), difference(second, first)
    assert -1 <= low <= change <= high <= 1 and low < high
    assert (back, *ends) == pytest.approx((-change, -high, -low))


def test_variance_is_split_between_builds_and_conversations():
    draw, splits = random.Random(3), []
    for _ in range(150):
        skills = [draw.gauss(0.5, 0.1) for _ in range(4)]
        builds = [[[draw.random() < p for _ in range(2)] for _ in range(50)] for p in skills]
        splits.append(spread_of(builds))
    assert fmean(split.builds for split in splits) == pytest.approx(0.1**2, rel=0.2)
    assert fmean(split.conversations for split in splits) == pytest.approx(0.24 / 100, rel=0.15)


def test_builds_that_are_all_alike_have_no_variance_and_an_interval_for_their_tasks():
    build = [[1.0]] * 25 + [[0.0]] * 25
    split = spread_of([build] * 3)
    assert (split.builds, split.conversations, split.exact) == (0, 0, False)
    assert split.interval == pytest.approx(mean_interval(build), abs=0.01)
