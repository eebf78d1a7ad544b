from dataclasses import replace

import pytest

import tautau
from tautau.engagement.client.knowledge import knowledge
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import plan
from tautau.evidence.readback import Reader, read_back
from tautau.evidence.render import write
from tautau.evidence.source import Source


def first(made, role, kind=None, is_figure=True):
    return next(
        (entry, claim)
        for entry in made.artifacts
        for claim in entry.claims
        if claim.role == role
        and kind in (None, entry.artifact.kind)
        and made.source.is_figure(claim.fact) == is_figure
    )


def faults(made, entry, old="", new="", added=None):
    """Of one file, with its passages edited."""
    kind = KINDS[entry.artifact.kind]
    passages = [text.replace(old, new) for text in kind.read(kind.render(entry.artifact))]
    return " ".join(Reader(made.source).faults(entry, passages + [added] * bool(added)))


def without(made, keep):
    entries = (replace(e, claims=tuple(filter(keep, e.claims))) for e in made.artifacts)
    return replace(made, artifacts=tuple(entries))


@pytest.mark.parametrize(
    ("seed", "bundle"),
    [(1, "hard"), (2, "hard"), (3, "core"), (4, "core"), (5, "core"), (6, "library")],
)
def test_text_evidence_reads_back(seed, bundle, tmp_path):
    domain = tautau.load_domain(f"shop@{seed}")
    made = plan(Source.of(domain, knowledge(domain, 19 * (seed % 2)).held), bundle)
    write(made, tmp_path / "evidence")
    assert read_back(made, tmp_path / "evidence") == []


@pytest.mark.long
def test_multimodal_evidence_reads_back(source, tmp_path):
    made = plan(source, multimodal=True)
    write(made, tmp_path / "evidence")
    assert read_back(made, tmp_path / "evidence") == []


@pytest.mark.parametrize("kinds", [("memo_pdf", "handbook_pdf"), ("picture",), ("sound",)])
def test_a_corrupt_number_is_caught_in_the_bytes(source, kinds, tmp_path):
    made = plan(source, multimodal=True)
    entry, claim = next(
        (entry, claim)
        for entry in made.artifacts
        for claim in entry.claims
        if claim.role == "current"
        and source.is_figure(claim.fact)
        and {entry.artifact.kind, KINDS[entry.artifact.kind].medium} & set(kinds)
    )
    wrong = source.wrong(claim.fact, "superseded")
    kind = KINDS[entry.artifact.kind]
    data = kind.render(swapped(entry.artifact, claim.shown, wrong))
    found = list(Reader(source).faults(entry, kind.read(data)))
    assert any(f"should give {claim.fact} as {claim.shown}" in fault for fault in found), found


def swapped(value, old, new):
    if isinstance(value, str):
        return value.replace(old, new)
    if isinstance(value, tuple):
        return tuple(swapped(each, old, new) for each in value)
    if hasattr(value, "__dataclass_fields__"):
        return replace(value, **{k: swapped(v, old, new) for k, v in vars(value).items()})
    return value


def test_every_changed_value_is_caught(hard):
    reader, source, tried = Reader(hard.source), hard.source, 0
    for entry in hard.artifacts:
        kind = KINDS[entry.artifact.kind]
        passages = kind.read(kind.render(entry.artifact))
        for claim in (claim for claim in entry.claims if claim.role in ("current", "figure")):
            wrong = claim.words.replace(claim.shown, source.wrong(claim.fact, "proposed"))
            changed = [text.replace(claim.words, wrong) for text in passages]
            assert changed != passages
            assert claim.fact in " ".join(reader.faults(entry, changed)), claim
            tried += 1
    assert tried == len(source.facts) - len(source.held)


def test_a_moved_decimal_point_is_caught(hard):
    entry, claim = next(
        (e, c) for e in hard.artifacts for c in e.claims if c.role == "current" and "$" in c.shown
    )
    assert "should give" in faults(hard, entry, claim.shown, claim.shown.replace(".", ""))


def test_a_value_without_its_subject_is_not_enough(hard):
    entry, claim = first(hard, "current", "email_thread")
    assert "does not say" in faults(hard, entry, claim.words, f"It is {claim.shown}.")


def test_a_claim_that_is_heard_as_one_sentence_with_its_greeting_is_no_stray(hard):
    entry, claim = first(hard, "current", "email_thread", is_figure=False)
    greeting = "Hello, another quick message from your manager, returning yesterday's call, "
    assert faults(hard, entry, claim.words, greeting + claim.words.lower()) == ""


def test_a_proposal_that_loses_its_rejection_is_caught(hard):
    entry, claim = first(hard, "proposed")
    assert "lacks the words" in faults(hard, entry, claim.marks[-1], "Agreed.")


@pytest.mark.parametrize(
    ("added", "fault"),
    [
        ("Gift wrap is $4.75.", "an amount that nothing supports, $4.75"),
        ("Allow thirty days for that.", "an amount that nothing supports, thirty day"),
        ("We take 3 percent.", "an amount that nothing supports, 3 %"),
        ("Agents must not discuss deliveries on Sundays.", "lays down a rule ('must')"),
        ("Exchanging a clearance purchase is allowed.", "exchange.clearance"),
    ],
)
def test_what_nothing_supports_is_caught(core, added, fault):
    idle = next(entry for entry in core.artifacts if not entry.claims)
    assert faults(core, idle) == ""
    assert fault in faults(core, idle, added=added)


def test_each_held_fact_is_caught_if_it_leaks(source, core):
    idle = next(entry for entry in core.artifacts if not entry.claims)
    for name in source.held:
        telling, true = source.tellings[name], source.true(name)
        for leak in (telling.says[0].replace("{}", true), f"The {telling.subject}: {true}."):
            assert "gives away" in faults(core, idle, added=leak), leak


def test_a_recited_statement_is_caught(source, core):
    idle = next(entry for entry in core.artifacts if not entry.claims)
    for name, fact in source.facts.items():
        recital = fact.statement(source.values[name]).upper()
        assert f"recites the statement of {name}" in faults(core, idle, added=recital)


def test_a_plan_that_does_not_add_up_is_caught(source, tmp_path):
    made = plan(source, "library")
    write(made, tmp_path / "evidence")
    _, claim = first(made, "current", is_figure=False)
    fewer = without(made, lambda each: each.fact != claim.fact)
    assert f"No file states {claim.fact}." in read_back(fewer, tmp_path / "evidence")
    holding = replace(made, source=replace(source, held={**source.held, claim.fact: "silent"}))
    assert f"gives away {claim.fact}" in " ".join(read_back(holding, tmp_path / "evidence"))


def test_a_missing_or_damaged_file_is_a_problem_and_no_crash(source, tmp_path):
    made = plan(source, "library")
    write(made, folder := tmp_path / "evidence")
    gone, damaged = made.artifacts[:2]
    (folder / gone.name).unlink()
    (folder / damaged.name).write_bytes(b"\xff\xfe\xfa")
    found = read_back(made, folder)
    assert [fault.split()[0] for fault in found] == [gone.name, damaged.name]
    assert all("cannot be read" in fault for fault in found)
