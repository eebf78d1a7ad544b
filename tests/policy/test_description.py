import pytest

from tautau.errors import InputError
from tautau.policy.description import read_description
from tautau.policy.facts import Section, days, either

WORKPLACE = """
[workplace]
trade = "florist"
teams = ["Care", "Finance"]
elsewhere = ["the market stall"]
projects = ["the new van"]
routine = [["Are tulips in?", "They are."]]
"""
SECTION = Section("Flowers")
FRESH = SECTION.row("fresh.sweet_pea", days(2, 9), "Sweet peas last {}.")
VASE = SECTION.fact("vase", either("A vase is included.", "There is no vase."))


def described(folder, facts):
    (folder / "a.toml").write_text("\ufeff" + (WORKPLACE + facts).replace("\n", "\r\n"), newline="")
    return read_description(folder)


def test_a_pattern_describes_a_family_of_facts(tmp_path):
    entry = """[facts."fresh.{flower}"]
subject = "life of a {flower}"
says = ["A {flower} keeps for {}."]
cell = ["Vase life", "{flower}", "Keeps for"]"""
    description = described(tmp_path, entry)
    telling = description.telling(FRESH)
    assert (telling.says, telling.cell[1]) == (("A sweet pea keeps for {}.",), "sweet pea")
    assert description.faults({FRESH.id: FRESH}) == []


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('says = ["It is {}."]', "needs exactly these options: false, true"),
        ('says = ["It is {}."]\noptions = {true = "free", false = "not free"}', "within another's"),
        ('says = ["It is so."]\noptions = {true = "in", false = "out"}', "needs one {}"),
        ('says = ["A vase is {}."]\noptions = {true = "included", false = "extra"}', "recites"),
    ],
)
def test_a_fault_names_the_fact_and_the_cause(tmp_path, entry, fault):
    description = described(tmp_path, f'[facts.vase]\nsubject = "vase"\n{entry}')
    [found] = description.faults({VASE.id: VASE})
    assert "vase" in found and fault in found


def test_an_undescribed_fact_and_a_misspelt_key_are_named(tmp_path):
    assert "describes vase" in described(tmp_path, "").faults({VASE.id: VASE})[0]
    (other := tmp_path / "other").mkdir()
    with pytest.raises(InputError, match=r"a\.toml: .*facts\.vase\.say"):
        described(other, '[facts.vase]\nsubject = "vase"\nsay = ["{}"]')
