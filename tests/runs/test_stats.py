import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.runs.stats import mean_interval, pass_hat_k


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


def test_intervals_cover_the_truth_when_trials_are_dependent():
    draw, covered = random.Random(1), 0
    for _ in range(2000):
        tasks = [draw.betavariate(0.6, 0.4) for _ in range(60)]
        low, high = mean_interval([[draw.random() < p for _ in range(4)] for p in tasks])
        covered += low <= 0.6 <= high
    assert 0.93 <= covered / 2000 <= 0.97
