"""How often a figure in a picture or recording is read back wrongly, and what each kind costs.

    python benchmarks/legibility.py [KIND ...] [--artifacts N] [--first STYLE]

Each artifact holds the statements of a few of the shop's facts, at a seed and style of its own.
A recording is heard as it is made, so the cost of hearing it falls under rendering.
"""

import argparse
import time
from collections import Counter
from datetime import datetime
from random import Random

import tautau
from tautau.evidence import media
from tautau.evidence.artifact import Artifact, Block, Fields, Paragraph, Person, Step, Table, Turn
from tautau.evidence.source import Source
from tautau.evidence.wording import amounts

AT = datetime(2025, 3, 4, 9, 30)
PEOPLE = Person("Dana Whitfield", "Team lead", ""), Person("Omar Reyes", "Agent", "")
LABELS = ("Standard", "Opened items", "Gold members", "Furniture", "Gift orders", "Jewelry")
KINDS = [name for name, kind in media.KINDS.items() if kind.medium != "office"]


def statements(seed: int) -> list[str]:
    source = Source.of(tautau.load_domain(f"shop@{seed}"))
    every = (fact.statement(source.values[name]) for name, fact in source.facts.items())
    said = list(filter(amounts, every))
    return Random(seed).sample(said, len(said))


def blocks(kind: str, said: list[str]) -> list[Block]:
    if kind == "flowchart":
        return [Step(text, "Does it apply?" * (n % 2)) for n, text in enumerate(said[:6])]
    if media.KINDS[kind].medium == "sound":
        voices = 2 if kind == "call_recording" else 1
        short = [text for text in said if len(text.split()) <= 14][:5]
        return [Turn(PEOPLE[n % voices], AT, text) for n, text in enumerate(short)]
    values = [min(amounts(text)).replace(" %", "%").replace("day", "days") for text in said[4:22]]
    rows = tuple(zip(LABELS, values[:6], values[6:12], strict=True))
    return [
        *map(Paragraph, said[:4]),
        Fields(tuple(zip(LABELS, values[12:], strict=True))),
        Table("Terms", ("Case", "In store", "Online"), rows),
    ]


def texts(block: Block) -> list[str]:
    """What should come back, each within one passage."""
    if isinstance(block, Fields):
        return [f"{label}: {value}" for label, value in block.pairs]
    if isinstance(block, Table):
        pairs = ((row, column) for row in block.rows for column in (1, 2))
        return [f"{row[0]} | {block.head[column]}: {row[column]}" for row, column in pairs]
    return [block.text]


def measure(name: str, styles: range) -> Counter[str]:
    kind, total = media.KINDS[name], Counter[str]()
    for style in styles:
        given = blocks(name, statements(style))
        artifact = Artifact(
            name,
            "Harbor & Pine",
            "Fees",
            "OPS-2217",
            PEOPLE[0],
            AT,
            tuple(given),
            (),
            "Filed",
            style,
        )
        began = time.process_time()
        data = kind.render(artifact)
        rendered = time.process_time()
        passages = kind.read(data)
        total.update(render=rendered - began, read=time.process_time() - rendered)
        wanted = [text for block in given for text in texts(block)]
        for text in wanted:
            label = "" if text.endswith(".") else "".join(text.rpartition(": ")[0].split())
            near = [passage for passage in passages if label in "".join(passage.split())]
            missed = amounts(text) - amounts(" ; ".join(near))
            total.update(figures=len(amounts(text)), missed=len(missed))
            if missed:
                print(f"  style {style}: missed {text!r} in {passages}", flush=True)
        for stray in amounts(" ; ".join(passages)) - amounts(" ; ".join(wanted)):
            total.update(invented=1)
            print(f"  style {style}: invented {stray}", flush=True)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", default=KINDS)
    parser.add_argument("--artifacts", type=int, default=12)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    media.require(reading=True)
    for name in options.kinds:
        total = measure(name, range(options.first, options.first + options.artifacts))
        print(
            f"{name}: {total['figures']} figures, {total['missed']} missed, "
            f"{total['invented']} invented; CPU seconds each: "
            f"{total['render'] / options.artifacts:.1f} to render, "
            f"{total['read'] / options.artifacts:.1f} to read",
            flush=True,
        )


if __name__ == "__main__":
    main()
