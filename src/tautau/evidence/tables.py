"""Facts as the cells of tables."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from tautau.evidence.artifact import Table
from tautau.evidence.pen import Pen, capital, prose
from tautau.evidence.source import Claim, Source

ROWS, COLUMNS = 8, 6  # of one sheet


def cell_words(row: str, column: str, value: str) -> str:
    return f"{row} | {column}: {value}"


def parts(source: Source, names: Sequence[str]) -> Iterator[list[str]]:
    """The facts of each sheet: a large table is spread over several."""
    places: dict[str, tuple[dict[str, int], dict[str, int]]] = defaultdict(lambda: ({}, {}))
    sheets: dict[tuple[str, int, int], list[str]] = defaultdict(list)
    for name in names:
        title, row, column = _cell(source, name)
        rows, columns = places[title]
        down, across = rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns))
        sheets[title, down // ROWS, across // COLUMNS].append(name)
    yield from sheets.values()


def sheet(
    source: Source, names: Sequence[str], is_old: Callable[[str], bool], mark: str
) -> tuple[Table, list[Claim]]:
    """`mark` is what shows the old cells to be old."""
    claims, values = [], {}
    for name in names:
        title, row, column = _cell(source, name)
        old = is_old(name)
        shown = values[row, column] = source.wrong(name, "superseded") if old else source.true(name)
        words, marks = cell_words(row, column, shown), (title, mark) if old else (title,)
        claims.append(Claim(name, "superseded" if old else "current", words, shown, marks))
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*values, strict=True))
    body = tuple((row, *(values.get((row, column), "") for column in columns)) for row in rows)
    return Table(title, ("Item", *columns), body), claims


def schedules(source: Source, lines: Mapping[str, str]) -> Iterator[tuple[Table, list[Claim]]]:
    """The figures of split facts, under their lines' numbers and with no word of their subjects."""
    ordered = sorted(lines, key=lines.__getitem__)
    for start in range(0, len(ordered), ROWS):
        rows = {name: (lines[name], source.true(name)) for name in ordered[start : start + ROWS]}
        claims = [
            Claim(name, "figure", cell_words(line, "Figure", shown), shown, (line,))
            for name, (line, shown) in rows.items()
        ]
        yield Table("Schedule of figures", ("Line", "Figure"), tuple(rows.values())), claims


def idle_table(pen: Pen, like: Table) -> Table:
    """Filler of the same shape."""
    measures = pen.shuffled(prose()["lines"]["measure"])[: len(like.head) - 1]
    first = 1 + pen.below(40)
    rows = tuple(
        (f"Week {first + n}", *(str(8 + pen.below(900)) for _ in measures))
        for n in range(len(like.rows))
    )
    return Table(pen.line("table_title"), ("Period", *measures), rows)


def _cell(source: Source, name: str) -> tuple[str, str, str]:
    cell = source.tellings[name].cell
    assert cell is not None
    return cell[0], capital(cell[1]), cell[2]
