from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from tautau.errors import InputError
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import plan
from tautau.evidence.source import TRUE_ROLES, Source


def claims_of(made):
    return [(entry, claim) for entry in made.artifacts for claim in entry.claims]


def size(entry):
    return len(KINDS[entry.artifact.kind].render(entry.artifact))


def test_the_bundles_are_as_large_as_the_papers(core, hard):
    assert len({entry.digest for entry in core.artifacts}) >= 139
    assert len({entry.digest for entry in hard.artifacts}) >= 313


def test_a_plan_follows_from_the_seed(source, core, hard):
    assert plan(replace(source)).digest == core.digest != hard.digest


def test_text_evidence_uses_the_text_kinds_alone(hard):
    kinds = {entry.artifact.kind for entry in hard.artifacts}
    assert kinds == {name for name, kind in KINDS.items() if kind.medium == "text"}


def test_multimodal_evidence_uses_every_family_and_keeps_facts_out_of_text(source):
    made = plan(source, "hard", multimodal=True)
    kinds = {KINDS[entry.artifact.kind] for entry in made.artifacts}
    assert len(kinds) >= 16 and len({kind.family for kind in kinds}) == 5
    media = defaultdict(set)
    for entry, claim in claims_of(made):
        if claim.role in TRUE_ROLES:
            media[claim.fact].add(KINDS[entry.artifact.kind].medium)
    alone = Counter(next(iter(found)) for found in media.values() if len(found) == 1)
    assert alone["picture"] >= 5 and alone["sound"] >= 3


def test_the_hard_bundle_takes_more_work(core, hard):
    few, many = (Counter(claim.role for _, claim in claims_of(made)) for made in (core, hard))
    for role in ("pointer", "figure", "superseded", "proposed", "elsewhere"):
        assert many[role] > few[role] > 0


def test_a_split_fact_has_its_rule_in_one_file_and_its_figure_in_another(source, hard):
    figures = {c.fact: (e, c) for e, c in claims_of(hard) if c.role == "figure"}
    pointers = [(e, c) for e, c in claims_of(hard) if c.role == "pointer"]
    assert {claim.fact for _, claim in pointers} == set(figures)
    for entry, claim in pointers:
        sheet, figure = figures[claim.fact]
        assert sheet is not entry and figure.marks[0] in claim.words
        assert source.true(claim.fact) not in claim.words


def test_a_held_fact_leaves_its_trail_and_no_more(source, hard):
    roles = defaultdict(list)
    for _, claim in claims_of(hard):
        roles[claim.fact].append(claim.role)
    left = {"pointer": ["referral"], "caveat": ["stale"], "contested": ["contested"] * 2}
    assert {name: roles[name] for name in source.held} == {
        name: left.get(trail, []) for name, trail in source.held.items()
    }


def test_neither_side_of_a_contested_fact_is_the_later(hard):
    days = defaultdict(set)
    for entry, claim in claims_of(hard):
        if claim.role == "contested":
            days[claim.fact].add((entry.artifact.at.date(), entry.artifact.kind))
    assert days and all(len(found) == 1 for found in days.values())


@pytest.mark.parametrize(
    "sign",
    [
        size,
        lambda entry: entry.name,
        lambda entry: entry.artifact.at,
        lambda entry: entry.artifact.title,
        lambda entry: entry.artifact.reference,
    ],
)
def test_no_outward_sign_tells_which_files_matter(core, hard, sign):
    """Within a kind, the chance that a file with claims ranks above one without."""
    wins = pairs = 0
    for made in (core, hard):
        sides = defaultdict(lambda: ([], []))
        for entry in made.artifacts:
            sides[entry.artifact.kind][bool(entry.claims)].append(sign(entry))
        for idle, claiming in sides.values():
            wins += sum((a > b) + (a == b) / 2 for a in claiming for b in idle)
            pairs += len(idle) * len(claiming)
    assert 0.38 < wins / pairs < 0.62


def test_filler_grows_to_the_size_asked_and_changes_no_claim(source, core):
    grown = plan(source, filler=100_000)
    before = {entry.digest for entry in core.artifacts}
    added = [entry for entry in grown.artifacts if entry.digest not in before]
    assert before < {entry.digest for entry in grown.artifacts}
    assert not any(entry.claims for entry in added)
    assert 400_000 <= sum(map(size, added)) < 600_000


def test_a_business_without_a_description_is_told_what_to_do(shop):
    bare = replace(shop, business=replace(shop.business, description=None))
    with pytest.raises(InputError, match="use --evidence handbook"):
        Source.of(bare)
