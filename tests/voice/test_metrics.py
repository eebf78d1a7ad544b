import pytest

from tautau.formats.ticks import from_ticks, ticks_of
from tautau.voice.metrics import interaction, overall
from tautau.world.messages import Message
from tautau.world.timeline import Span, Timeline
from tautau.world.transcript import Transcript

KINDS = {"#": "speech", "b": "backchannel", "t": "vocal_tic", "n": "non_directed"}


def drawn(user, agent, within=""):
    """A character for each tick of 0.2 s."""
    spans = []
    for by, row in ("user", user), ("agent", agent), ("user", within):
        for n, mark in enumerate(row):
            if mark in KINDS and row[n - 1 : n] == mark:
                spans[-1].end += 1
            elif mark in KINDS:
                spans.append(Span(by, KINDS[mark], n, n + 1))
    return Timeline(1, 0.2, len(user), spans)


# Answers after 2 and 5 ticks, and one turn that has to be repeated. The last needs no answer.
ANSWERS = drawn(
    ".###.......##......###..........##..",
    "......###..................###......",
)
# Gives way after 3 ticks; talks on for 12; and then breaks into the customer's turn twice.
OVERLAPS = drawn(
    "...######.......###...............##########....",
    ".#####.....#################........##..##......",
)
# Talks through one backchannel, and stops 2 ticks into another. Answers a cough, lets an aside
# pass, talks through a cough (uncounted), and stops for an aside.
SIGNALS = drawn(
    "..bb.......bb....tt.........nn..............tt........nn....",
    ".############........####..................#############....",
)


def test_answers():
    found = interaction([ANSWERS])
    assert found["response_rate"] == pytest.approx(2 / 3)
    assert found["response_latency_mean"] == pytest.approx((0.4 + 1.0) / 2)
    assert (found["agent_interruption_rate"], found["yield_rate"]) == (0, None)


def test_overlaps():
    found = interaction([OVERLAPS])
    assert (found["yield_rate"], found["yield_latency_mean"]) == (0.5, pytest.approx(0.6))
    assert found["counts"]["response_total"] == 1 and found["agent_interruption_rate"] == 2


def test_selectivity():
    found = interaction([SIGNALS])
    names = ("backchannel", "vocal_tic", "non_directed")
    assert [found[f"selectivity_{name}"] for name in names] == [0.5, 0, 0.5]
    assert [found["counts"][f"{name}_total"] for name in names] == [2, 1, 2]
    assert found["response_rate"] is found["yield_rate"] is None


def test_a_turn_with_a_cough_in_it_counts_as_a_tic():
    found = interaction([drawn("...#####.....", ".####........", ".....t.......")])
    assert (found["selectivity_vocal_tic"], found["yield_rate"]) == (0, None)


def test_calls_are_pooled_and_domains_weigh_alike():
    assert interaction([ANSWERS, OVERLAPS])["response_rate"] == 3 / 4
    both = overall([interaction([ANSWERS]), interaction([OVERLAPS])])
    assert both["response_rate"] == pytest.approx((2 / 3 + 1) / 2) and both["yield_rate"] == 0.5
    assert both["counts"]["response_total"] == 4


@pytest.mark.parametrize("timeline", [ANSWERS, OVERLAPS, SIGNALS])
def test_they_survive_export_as_ticks(timeline):
    ticks = ticks_of(Transcript("t", 0, [Message("agent", "Hi")], "user_stop", timeline=timeline))
    assert interaction([from_ticks(ticks, 0.2, "ticks")[0]]) == interaction([timeline])
