from importlib.metadata import PackageNotFoundError

import pytest

from tautau.engagement.builders import readers
from tautau.engagement.builders.readers import readers_for
from tautau.evidence.artifact import Paragraph
from tautau.evidence.media import KINDS
from tautau.sandbox.base import Mount
from tautau.sandbox.choose import choose
from tests.evidence.media.samples import artifact
from tests.sandbox.support import each_seal, printed_by, use

OPENS = """
import importlib.util, docx, openpyxl, pptx, pypdfium2, PIL.Image
page = pypdfium2.PdfDocument("/evidence/memo_pdf.pdf")[0]
print("$7.50" in page.get_textpage().get_text_range(), page.render().to_pil().size)
print(docx.Document("/evidence/memo_docx.docx").paragraphs[-1].text)
print(len(pptx.Presentation("/evidence/slide_deck.pptx").slides))
print(openpyxl.load_workbook("/evidence/rate_sheet.xlsx").active["A1"].value)
print(PIL.Image.open("/evidence/flowchart.png").convert("L").width)
print([n for n in ("tautau", "rapidocr", "faster_whisper") if importlib.util.find_spec(n)])
"""


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit") / "evidence"
    folder.mkdir()
    for name in ("memo_pdf", "memo_docx", "slide_deck", "rate_sheet", "flowchart"):
        data = KINDS[name].render(artifact(name, Paragraph("A label is $7.50.")))
        (folder / f"{name}{KINDS[name].suffix}").write_bytes(data)
    return folder.parent


@pytest.fixture(autouse=True)
def cache(kit, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(kit / "cache"))


@pytest.mark.parametrize("seal", each_seal)
async def test_the_readers_open_each_format_under_seal(seal, kit, request, monkeypatch):
    for variable, value in use(seal, request.config).items():
        monkeypatch.setenv(variable, value)
    box, [mount] = choose(seal, []), readers_for(kit)
    mounts, env = [mount, Mount(kit / "evidence", "/evidence")], {"PYTHONPATH": mount.inside}
    printed = await printed_by(box, box.python, "-c", OPENS, mounts=mounts, env=env)
    lines = ["True (612, 792)", "A label is $7.50.", "2", "Returns and refunds", "1800", "[]"]
    assert printed.splitlines() == lines


def test_none_without_such_files_or_without_the_extra(kit, tmp_path, monkeypatch):
    def absent(name):
        raise PackageNotFoundError(name)

    (tmp_path / "evidence").mkdir()
    (tmp_path / "evidence/handbook.md").touch()
    assert readers_for(tmp_path) == []
    monkeypatch.setattr(readers, "distribution", absent)
    assert readers_for(kit) == []
