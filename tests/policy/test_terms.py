import pytest

from tautau.policy.terms import Thesaurus, words

THESAURUS = Thesaurus(
    ["return, send ... back", "gift card, voucher", "coupon, voucher", "gift, present"], "it to"
)


@pytest.mark.parametrize(
    "forms",
    [
        "cancel cancels cancelled canceled cancelling cancellation cancellable",
        "charge charges charged charging",
        "delivery deliveries",
        "pay pays paid",
        "personalised personalized personalization",
        "café CAFE cafe's",
    ],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(words(forms))) == 1


@pytest.mark.parametrize("pair", ["state statement", "depart department", "use used", "fee feed"])
def test_different_words_stay_apart(pair):
    assert len(set(words(pair))) == 2


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("sent the red lamp back", {"return", "red", "lamp"}),
        ("send it, back", {"send", "back"}),
        ("gift cards", {"gift card"}),
        ("a voucher", {"gift card", "coupon"}),
        ("30 presents", {"gift"}),
    ],
)
def test_phrases_become_terms(text, terms):
    assert THESAURUS.terms(text) == terms
