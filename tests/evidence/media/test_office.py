import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tautau.evidence.artifact import Bullets, Fields, Heading, Paragraph, Step, Table, Turn
from tautau.evidence.media import KINDS
from tests.evidence.media.samples import AT, BLOCKS, BULLETS, CELLS, LONG, OMAR, artifact

OFFICE = [name for name, kind in KINDS.items() if kind.medium == "office"]
MARKUP = '=SUM(A1) #panic("x") $x^2$ *b* _i_ <w:p>&amp; @ref // \\n `c` ]'


def round_trip(name, *blocks, **options):
    return KINDS[name].read(KINDS[name].render(artifact(name, *blocks, **options)))


@pytest.mark.parametrize("style", range(3))
@pytest.mark.parametrize("name", OFFICE)
def test_every_block_comes_back_as_a_passage(name, style):
    others = Turn(OMAR, AT, "Is it $15?"), Step("Hand it over.", "Is it packed?")
    passages = round_trip(name, *BLOCKS, *others, style=style)
    fields = ["Rerouting fee: $9.00", "Window for an exchange: 49 days"]
    spoken = ["Omar Reyes: Is it $15?", "Is it packed? Yes: Hand it over."]
    for passage in (LONG, *BULLETS.items, *fields, *CELLS, *spoken):
        assert passage in passages
    for shown in ("Harbor & Pine", "Returns and refunds", "March 4, 2025", "Whitfield", "Approved"):
        assert shown in " ".join(passages)


@pytest.mark.parametrize("name", OFFICE)
def test_a_table_of_many_pages_keeps_each_cell_with_its_row_and_column(name):
    head = ("Product", *(f"Fee for a late payment of kind {c}" for c in "ABCDEFGHIJK"))
    rows = tuple(
        (f"Card {r}", *(f"${r},{c:03}.50" if (r + c) % 4 else "" for c in range(11)))
        for r in range(1, 41)
    )
    wanted = [f"{r[0]} | {h}: {v}" for r in rows for h, v in zip(head, r, strict=True) if "$" in v]
    assert [p for p in round_trip(name, Table("Fees", head, rows)) if "$" in p] == wanted


@pytest.mark.parametrize("name", OFFICE)
def test_paragraphs_and_bullets_stay_whole_over_many_pages(name):
    texts = [f"Rule {n} is non-negotiable. {LONG}" for n in range(40)]
    passages = round_trip(name, *map(Paragraph, texts[:20]), Bullets(tuple(texts[20:])))
    assert [passage for passage in passages if "$" in passage] == texts


@pytest.mark.parametrize("name", OFFICE)
def test_markup_and_control_characters_stay_text(name):
    table = Table(MARKUP, ("a", "b"), (("row", MARKUP), ("short",)))
    blocks = Heading(MARKUP), Paragraph("x\x00\x1b\r\ny\ud800"), Fields((("f", MARKUP),)), table
    passages = round_trip(name, *blocks, Bullets(()), Table("", (), ()), title=MARKUP)
    assert {MARKUP, "x y", f"f: {MARKUP}", f"row | b: {MARKUP}", "short"} <= set(passages)


@settings(max_examples=15)
@given(
    st.lists(st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=1), max_size=9)
)
def test_any_printable_text_survives_a_pdf(words):
    text = " ".join(["Note", *(word[:30] for word in words)])
    passages = round_trip("memo_pdf", Paragraph(text))
    assert text.replace(" ", "") in [passage.replace(" ", "") for passage in passages]


def test_a_sheet_holds_no_formula():
    table = Table("=1", ("=A1", "b"), (("=cmd|x", "#REF!"),))
    data = KINDS["rate_sheet"].render(artifact("rate_sheet", table, Paragraph("=2"), title="=3"))
    cells = [cell for row in openpyxl.load_workbook(BytesIO(data)).active for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}


@pytest.mark.parametrize("name", OFFICE)
def test_bytes_are_the_same_from_any_thread_and_tell_nothing_of_their_making(name):
    with ThreadPoolExecutor(3) as pool:
        [data] = set(pool.map(KINDS[name].render, [artifact(name, *BLOCKS)] * 3))
    if data.startswith(b"PK"):
        with ZipFile(BytesIO(data)) as parts:
            assert {part.date_time[0] for part in parts.infolist()} == {1980}
            data = parts.read("docProps/core.xml")
    assert b"Dana Whitfield" in data
    assert not re.search(rf"(?i)tautau|python|openpyxl|{date.today()}".encode(), data)
