"""A help-centre page, saved as HTML."""

from html import escape
from html.parser import HTMLParser

from tautau.evidence.artifact import Artifact, Block, Bullets, Heading, Paragraph, Table
from tautau.evidence.text.common import cells, dated, one_line

_LOOKS = (
    ("#14532d", "Georgia, serif"),
    ("#1e3a8a", "Helvetica, Arial, sans-serif"),
    ("#7c2d12", "Verdana, sans-serif"),
    ("#3b0764", "system-ui, sans-serif"),
)
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} - {company} Help</title>
<style>
body {{ margin: 0; font: 16px/1.55 {font}; color: #222; background: #f6f6f4 }}
header {{ background: {color}; color: #fff; padding: 1rem 2rem; font-size: 1.2rem }}
nav, footer {{ color: #666; font-size: .85rem; padding: 1rem 2rem }}
main {{ max-width: 42rem; margin: 0 2rem; padding: .5rem 2rem 1.5rem; background: #fff }}
h2 {{ color: {color}; font-size: 1.15rem }}
td, th {{ border-bottom: 1px solid #ddd; padding: .3rem .8rem; text-align: left }}
</style>
</head>
<body>
<header>{company} Help Center</header>
<nav>Home &rsaquo; Help &rsaquo; {title}</nav>
<main>
<h1>{title}</h1>
{body}
</main>
<footer>Article {reference}. Last updated {date}. {status}</footer>
</body>
</html>
"""
_PASSAGES = {"header", "footer", "h1", "h2", "p", "li", "td", "th"}


def render(artifact: Artifact) -> bytes:
    color, font = _LOOKS[artifact.style % len(_LOOKS)]
    words = {n: _text(getattr(artifact, n)) for n in ("title", "company", "reference", "status")}
    body = "\n".join(map(_block, artifact.blocks))
    return _PAGE.format(color=color, font=font, date=dated(artifact), body=body, **words).encode()


def _text(text: str) -> str:
    return escape(one_line(text), quote=False)


def _each(tag: str, texts: tuple[str, ...]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return _each("h2", (text,))
        case Paragraph(text):
            return _each("p", (text,))
        case Bullets(items):
            return f"<ul>{_each('li', items)}</ul>"
        case Table(title, head, rows):
            body = "".join(f"\n<tr>{_each('td', row)}</tr>" for row in rows)
            return f"{_each('h2', (title,))}\n<table><tr>{_each('th', head)}</tr>{body}</table>"
    raise TypeError(f"A page cannot hold a {type(block).__name__}.")


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.passages: list[str] = []
        self._text = ""
        self._rows: list[list[str]] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _PASSAGES:
            self._text = ""
        elif tag == "tr":
            self._rows.append([])

    def handle_data(self, data: str) -> None:
        self._text += data

    def handle_endtag(self, tag: str) -> None:
        if tag in _PASSAGES:
            (self._rows[-1] if tag in ("td", "th") else self.passages).append(self._text)
        elif tag == "table":
            self.passages += cells(self._rows[0], self._rows[1:])
            self._rows = []


def read(data: bytes) -> list[str]:
    reader = _Reader()
    reader.feed(data.decode())
    return reader.passages
