import pytest

from tautau.speech.spelling import codes, sayable, written


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("**Order** #W12 is $5.50.", "Order W, one two is $5.50."),
        ("It is ORD-40.", "It is O, R, D, dash four zero."),
        ("Use jo_lee7@mail.com, then", "Use jo underscore lee seven, at mail dot com, then"),
        ("On the 2nd [pause] well-known", "On the 2nd , well-known"),
    ],
)
def test_sayable(text, said):
    assert sayable(text) == said


def test_a_code_that_is_said_again_is_spelt():
    assert sayable("jo.b@x.org", codes("It is jo.b@x.org.")) == "J, O, dot B, at x dot org"


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("It is four, one, one, six.", "It is 4116."),
        ("O, R, D dash one, two, three", "ORD-123"),
        ("Mail Jo dot Lee zero seven one at example dot com now", "Mail jo.lee071@example.com now"),
        ("j-o-n.l-e-e-12@example.com", "jon.lee12@example.com"),
        ("user underscore one", "user_1"),
        ("fifteen dollars and fifty cents", "$15.50"),
        ("I am at home. I think so", "I am at home. I think so"),
    ],
)
def test_written(said, text):
    assert written(said) == text
