import csv
import io
from dataclasses import replace
from datetime import datetime
from email import message_from_bytes, policy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tautau.evidence.artifact import Artifact, Bullets, Paragraph, Person, Table, Turn
from tautau.evidence.genres import GENRES
from tautau.evidence.text import KINDS
from tautau.evidence.text.common import one_line

AT = datetime(2025, 3, 4, 9)
LEAD = Person("Tova Caskey", "Policy Manager", "tova@shop.example")
AGENT = Person("Gil Norrowin", "Agent", "gil@shop.example")
AWKWARD = [
    '=HYPERLINK("x","y")',
    "<script>alert(1)</script> & **bold** [link](x) ![i](y) `code` | pipe",
    "# not a heading\n\n- nor a list\r\nBcc: someone@shop.example",
    "> quoted --> 'twice' _and_ \\ ~~struck~~ &amp;",
]


def holding(kind, text):
    if GENRES[kind].voice in ("talk", "case"):
        blocks = (Turn(AGENT, AT, text), Turn(LEAD, AT, "Thanks."))
    else:
        blocks = (Paragraph(text), Table("Fees", ("Item", "Fee"), (("Row", text),)))
    return Artifact(kind, "Shop", "Notes", "OPS-1", LEAD, AT, blocks, (AGENT,))


@pytest.mark.parametrize("name", KINDS)
@settings(max_examples=25)
@given(text=st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=90).map(lambda t: f"x{t}"))
def test_any_text_comes_back_as_the_same_text(name, text):
    kind = KINDS[name]
    passages = [one_line(passage) for passage in kind.read(kind.render(holding(name, text)))]
    assert one_line(text) in passages
    if GENRES[name].voice not in ("talk", "case"):
        assert f"Row | Fee: {one_line(text)}" in passages


@pytest.mark.parametrize("text", AWKWARD)
def test_markup_stays_text_for_the_programs_that_open_the_files(text):
    def rendered(name):
        return KINDS[name].render(replace(holding(name, text), title=text, company=text))

    rows = csv.reader(io.StringIO(rendered("rate_csv").decode("utf-8-sig"), newline=""))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    assert b"<script" not in rendered("help_page")
    assert message_from_bytes(rendered("email_thread"), policy=policy.default)["Bcc"] is None
    memo = replace(holding("memo_md", text), blocks=(Paragraph(text), Bullets((text,))))
    source = KINDS["memo_md"].render(memo).decode()
    inline = [t for t in MarkdownIt().enable("strikethrough").parse(source) if t.type == "inline"]
    for token in inline[-2:]:
        assert [(child.type, child.content) for child in token.children] == [
            ("text", one_line(text))
        ]
