from io import BytesIO

import pytest
from PIL import Image

from tautau.evidence.artifact import Paragraph, Step, Table, Turn
from tautau.evidence.media import KINDS
from tests.evidence.media.samples import (
    AT,
    BLOCKS,
    BULLETS,
    CELLS,
    FIELDS,
    LONG,
    OMAR,
    TABLE,
    artifact,
)

MARKUP = '=SUM(A1) #panic("x") *bold* <b>'
QUESTION = "Is the price paid over $800.00, before any coupon is taken off?"
CASES = {
    "flowchart": (
        (Step(MARKUP), Step(LONG, QUESTION), Step("Allow 14 days.")),
        [MARKUP, f"{QUESTION} Yes: {LONG}", "Allow 14 days."],
    ),
    "tool_screenshot": (
        (TABLE, FIELDS),
        [*CELLS, "Rerouting fee: $9.00", "Window for an exchange: 49 days"],
    ),
    "page_screenshot": ((Paragraph(LONG), BULLETS), [LONG, *BULLETS.items]),
    "scanned_form": (
        (FIELDS, Paragraph(LONG)),
        ["Rerouting fee: $9.00", "Window for an exchange: 49 days", LONG],
    ),
}


def squeezed(text):
    return text.replace(" ", "").lower()


@pytest.mark.parametrize(("style", "name"), list(enumerate(CASES)))
def test_passages_come_back_from_the_pixels_in_order(name, style):
    blocks, wanted = CASES[name]
    data = KINDS[name].render(artifact(name, *blocks, style=style))
    passages, wanted = map(squeezed, KINDS[name].read(data)), list(map(squeezed, wanted))
    passages = list(passages)
    assert [passage for passage in passages if passage in wanted] == wanted
    for shown in ("Harbor & Pine", "Returns and refunds", "March 4, 2025", "Whitfield", "Approved"):
        assert squeezed(shown) in "".join(passages)


@pytest.mark.parametrize("style", range(3))
@pytest.mark.parametrize("name", CASES)
def test_any_block_is_drawn_alike_each_time_with_no_text_in_the_file(name, style):
    odd = Turn(OMAR, AT, MARKUP + "\x00"), Step("Refuse.", "Is it used?"), Table("", (), ())
    given = artifact(name, *BLOCKS, *odd, style=style, title=MARKUP)
    data = KINDS[name].render(given)
    assert data == KINDS[name].render(given)
    image = Image.open(BytesIO(data))
    assert Image.registered_extensions()[KINDS[name].suffix] == image.format
    assert not [key for key in image.info if not key.startswith(("jfif", "dpi"))]
    assert b"supervisor" not in data
