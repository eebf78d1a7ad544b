import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.speech.numbers import figures, spell


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("$7.50", "seven dollars and fifty cents"),
        ("$1", "one dollar"),
        ("$0.05", "five cents"),
        ("$1,250", "one thousand two hundred fifty dollars"),
        ("It is 13%, or 2.75%.", "It is thirteen percent, or two point seven five percent."),
        ("14 days, 40 days", "fourteen days, forty days"),
        ("2,000,015 points", "two million fifteen points"),
        ("the one that took 1 day", "the one that took one day"),
    ],
)
def test_both_ways(written, spoken):
    assert spell(written) == spoken
    assert figures(spoken) == written


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("$65.00.", "sixty-five dollars."),
        ("order W40712", "order W four zero seven one two"),
        ("the 21st, 12th or 30th", "the twenty-first, twelfth or thirtieth"),
        ("9" * 5000, " ".join(["nine"] * 5000)),
    ],
    ids=range(4),
)
def test_saying(written, spoken):
    assert spell(written) == spoken


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("$7 and 50 cents", "$7.50"),
        ("15 per cent of 12.50 dollars", "15% of $12.50"),
        ("A hundred and Twenty Five dollars", "$125"),
        ("between five and ten days", "between 5 and 10 days"),
        ("someone often sent a tent", "someone often sent a tent"),
        ("that one day", "that 1 day"),
    ],
)
def test_hearing(heard, written):
    assert figures(heard) == written


@given(st.integers(0, 10**9), st.integers(1, 99))
def test_every_amount_comes_back(whole, part):
    for text in (f"${whole:,}.{part:02}", f"{whole:,}.{part}%", f"{whole + 1:,} days"):
        assert figures(spell(f"It is {text} now.")) == f"It is {text} now."


@given(st.text())
def test_no_digit_is_left_to_the_synthesiser(text):
    assert not set(spell(text)) & set("0123456789")
    figures(text)
