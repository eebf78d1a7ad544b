"""Draws one file of each kind of evidence, from a kit, on one sheet.

    tautau kit shop@7 KIT --evidence multimodal
    python benchmarks/gallery.py KIT [docs/images/gallery.jpg]

Office files and web pages are opened by LibreOffice and Chromium, which must be on the PATH.
"""

import argparse
import os
import subprocess
import textwrap
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import font_roboto
import numpy as np
import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

import tautau
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import plan
from tautau.evidence.source import Source
from tautau.speech.audio import RATE, decode

COLUMNS, GAP, CAPTION = 5, 18, 30
TILE = (380, 285)
CANVAS = (760, 570)  # text and sound are drawn at twice the size
FAMILIES = ("documents", "conversations", "exports", "visuals", "recordings")


@cache
def font(size: int, name: str = "Roboto") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_roboto.font_files[name], size)


def chosen(kit: Path) -> dict[str, Path]:
    """Of each kind, the file that makes the most claims."""
    entries = plan(Source.of(tautau.load_domain("shop@7")), multimodal=True).artifacts
    fullest = {e.artifact.kind: e.name for e in sorted(entries, key=lambda e: len(e.claims))}
    order = sorted(KINDS, key=lambda name: FAMILIES.index(KINDS[name].family))
    return {name: kit / "evidence" / fullest[name] for name in order}


def shown(file: Path, scratch: Path) -> Image.Image:
    match file.suffix:
        case ".png" | ".jpg":
            return Image.open(file)
        case ".pdf":
            return pypdfium2.PdfDocument(file)[0].render(2).to_pil()
        case ".docx" | ".pptx" | ".xlsx":
            return office(file, scratch)
        case ".html":
            return browsed(file, scratch)
        case ".mp4":
            with av.open(file) as video:
                return with_sound(next(video.decode(video=0)).to_image(), file)
        case ".mp3":
            [heard] = KINDS["voicemail"].read(file.read_bytes())
            return with_sound(typed(f"“{heard}”", 26), file)
    return typed(file.read_text(encoding="utf-8-sig"), 19)


def office(file: Path, scratch: Path) -> Image.Image:
    profile = f"-env:UserInstallation={(scratch / 'office').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", scratch, file)
    pages = pypdfium2.PdfDocument(scratch / f"{file.stem}.pdf")
    page = pages[0].render(2).to_pil()
    if file.suffix == ".xlsx":
        return ImageOps.expand(page.crop(ImageChops.invert(page).getbbox()), 30, "white")
    if file.suffix == ".pptx":  # the cover, behind the first slide
        deck = Image.new("RGB", CANVAS, "#d5d9df")
        deck.paste(page.resize((560, 315)), (20, 20))
        deck.paste(pages[1].render(1).to_pil().resize((560, 315)), (180, 235))
        return deck
    return page


def browsed(file: Path, scratch: Path) -> Image.Image:
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--window-size=900,820"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    picture = scratch / "page.png"
    flags += [f"--user-data-dir={scratch / 'browser'}", f"--screenshot={picture}"]
    run("chromium", *flags, file.resolve().as_uri())
    return Image.open(picture)


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def typed(text: str, size: int) -> Image.Image:
    page = Image.new("RGB", CANVAS, "white")
    width = round(CANVAS[0] / size * 1.95)
    lines = [textwrap.fill(line, width) for line in text.splitlines()[:40]]
    ImageDraw.Draw(page).multiline_text((24, 22), "\n".join(lines), "#222", font(size), spacing=7)
    return page


def with_sound(picture: Image.Image, file: Path) -> Image.Image:
    page, samples = fitted(picture, CANVAS), decode(file.read_bytes())
    draw, middle = ImageDraw.Draw(page), CANVAS[1] - 55
    draw.rectangle((0, middle - 55, *CANVAS), "#1d2530")
    draw.polygon([(26, middle - 18), (26, middle + 18), (56, middle)], "white")
    for number, part in enumerate(np.array_split(np.abs(samples), 96)):
        x, height = 80 + 6 * number, 1 + 50 * float(part.max())
        draw.line((x, middle - height, x, middle + height), "#6cb8ff", 3)
    length = "{}:{:02}".format(*divmod(len(samples) // RATE, 60))
    draw.text((CANVAS[0] - 24, middle), length, "white", font(24), "rm")
    return page


def fitted(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Its full width, from the top."""
    page = Image.new("RGB", size, "white")
    height = round(picture.height * size[0] / picture.width)
    page.paste(picture.convert("RGB").resize((size[0], height), Image.Resampling.LANCZOS))
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kit", type=Path)
    parser.add_argument("out", type=Path, nargs="?", default=Path("docs/images/gallery.jpg"))
    options = parser.parse_args()
    files = chosen(options.kit)
    if absent := [file for file in files.values() if not file.is_file()]:
        parser.error(f"{absent[0]} is missing: is this shop@7's multimodal kit?")
    across, down = TILE[0] + GAP, TILE[1] + CAPTION + GAP
    rows = -(-len(files) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * across + GAP, rows * down + GAP), "#e9ebef")
    draw = ImageDraw.Draw(sheet)
    with TemporaryDirectory() as scratch:
        for number, (name, file) in enumerate(files.items()):
            x, y = GAP + number % COLUMNS * across, GAP + number // COLUMNS * down
            draw.text((x, y), name, "#1d2530", font(19, "RobotoMedium"))
            draw.text((x + TILE[0], y + 3), file.suffix, "#5d6775", font(16), "ra")
            sheet.paste(fitted(shown(file, Path(scratch)), TILE), (x, y + CAPTION))
    options.out.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(options.out, quality=76, optimize=True)
    print(f"{options.out}: {len(files)} kinds, {options.out.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
