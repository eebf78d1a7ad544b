// What handbooks and memos share. Fields and tables are real tables, so the PDF is tagged as such.
#import "base.typ": *

#let paper(body) = {
  let (year, month, day, hour, minute) = d.at
  set document(
    title: d.title, author: d.author.name,
    date: datetime(year: year, month: month, day: day, hour: hour, minute: minute, second: 0),
  )
  set text(font: d.look.body, size: 10.5pt, ligatures: false, hyphenate: false)
  set par(leading: 0.68em, spacing: 1.15em)
  set list(indent: 0.8em, spacing: 0.9em, marker: text(fill: accent)[•])
  set page(paper: "us-letter", margin: (x: 1in, y: 1in), footer: context {
    set text(font: sans, size: 8pt, fill: muted)
    line(length: 100%, stroke: rule)
    v(-4pt)
    joined(d.company, d.reference, d.status, "Internal use only")
    h(1fr)
    counter(page).display("1 / 1", both: true)
  })
  show heading: set text(font: sans, size: 13pt, fill: if layout-no == 1 { accent } else { dark })
  show heading: set block(above: 1.6em, below: 0.9em)
  body
}

#let labelled(pairs, ..style) = block(breakable: false, table(
  columns: (if pairs.all(pair => pair.at(0).len() < 28) { auto } else { 1.4fr }, 1fr),
  stroke: none, inset: (left: 6pt, right: 14pt, y: 5pt), ..style,
  ..pairs.map(((label, value)) => (text(font: sans, weight: "bold", fill: dark, colon(label)), value)).flatten(),
))

#let tabulated(it) = {
  set text(font: sans, size: if it.head.len() > 6 { 7.5pt } else { 9.5pt })
  if it.title != "" { block(sticky: true, below: 0.7em, par(text(weight: "bold", size: 10pt, it.title))) }
  let solid = layout-no != 2
  set table.cell(breakable: false)
  table(
    columns: it.shares.map(share => share * 1fr), inset: (x: 0.55em, y: 0.6em),
    stroke: if layout-no == 1 { rule } else { (x: none, y: rule) },
    fill: (_, y) => if y == 0 { if solid { dark } else { tint } } else if layout-no == 0 and calc.even(y) { tint },
    table.header(..it.head.map(text.with(weight: "bold", fill: if solid { white } else { dark }))),
    ..it.rows.flatten(),
  )
}

#let contents = for it in d.blocks {
  if it.type == "Heading" { heading(it.text) }
  if it.type == "Paragraph" { block(breakable: it.text.len() > 2500, par(it.text)) }
  if it.type == "Bullets" { list(..it.items.map(block.with(breakable: false))) }
  if it.type == "Fields" { for pairs in it.pairs.chunks(10) { labelled(pairs, stroke: (x: none, y: rule)) } }
  if it.type == "Table" { if it.head.len() > 8 { page(flipped: true, tabulated(it)) } else { tabulated(it) } }
}
