// What screenshots share: a browser's frame, and a page's content. One point is one CSS pixel.
#import "base.typ": *

#let strut(height, body) = grid(columns: (0pt, 1fr), box(height: height), body)
#let pill(it, fill: tint, ink: dark) = if it != "" {
  box(fill: fill, radius: 11pt, inset: (x: 11pt, y: 6pt), text(size: 13pt, weight: "bold", fill: ink, it))
}
#let magnifier = box(width: 14pt, height: 12pt, {
  place(circle(radius: 4.5pt, stroke: 1.3pt + luma(140)))
  place(line(start: (8pt, 8pt), end: (12pt, 12pt), stroke: 1.3pt + luma(140)))
})
#let search(hint, width) = box(width: width, fill: white, stroke: 1pt + luma(210), radius: 6pt, inset: 9pt,
  grid(columns: 2, column-gutter: 10pt, align: horizon, magnifier, text(size: 13pt, fill: luma(130), hint)))

#let browser(address, body) = {
  set page(width: 1200pt, height: auto, margin: 0pt)
  set text(font: sans, size: 16pt, fill: luma(28), ligatures: false, top-edge: 0.7em)
  set par(leading: 7.5pt * 1.5, spacing: 0pt)
  set block(spacing: 0pt)
  let night = calc.rem(d.at.at(2), 3) == 0
  block(width: 100%, fill: if night { rgb("35363a") } else { rgb("e4e6ea") }, inset: (x: 16pt, y: 8pt), grid(
    columns: (110pt, 70pt, 1fr, 150pt), align: horizon,
    stack(dir: ltr, spacing: 8pt, ..("ff5f57", "febc2e", "28c840").map(c => circle(radius: 6pt, fill: rgb(c)))),
    stack(dir: ltr, spacing: 22pt, ..((7pt, 0pt), (0pt, 7pt)).map(((a, b)) =>
      curve(stroke: 1.6pt + luma(140), curve.move((a, 0pt)), curve.line((b, 6pt)), curve.line((a, 12pt))))),
    block(width: 100%, radius: 15pt, inset: (x: 18pt, y: 10pt), fill: if night { rgb("202124") } else { white },
      text(size: 13pt, fill: if night { luma(215) } else { luma(70) }, address)),
    align(right, stack(spacing: 2.5pt, ..(circle(radius: 1.5pt, fill: luma(140)),) * 3)),
  ))
  body
}

// The reader relies on three things: labels end in a colon, a table's head is shaded, and the lines
// of one passage stand closer than two passages do.
#let contents(ruled: 1pt + luma(222), shade: luma(232), value: it => it) = stack(spacing: 24pt, ..d.blocks.map(it => {
  if it.type == "Heading" { pad(top: 8pt, text(font: sans, size: 20pt, weight: "bold", fill: dark, it.text)) }
  if it.type == "Paragraph" { par(it.text) }
  if it.type == "Bullets" {
    grid(columns: (26pt, 1fr), row-gutter: 22pt, ..it.items.map(item =>
      (pad(left: 4pt, top: 4pt, circle(radius: 2.5pt, fill: accent)), item)).flatten())
  }
  if it.type == "Fields" {
    let long = calc.max(..it.pairs.map(pair => pair.at(0).len())) > 32
    grid(columns: (if long { 1fr } else { 0.55fr }, 1fr), column-gutter: 40pt, row-gutter: 10pt, ..it.pairs.map(((label, entry)) =>
      (pad(y: 11pt, text(weight: "semibold", fill: luma(60), colon(label))), value(entry))).flatten())
  }
  if it.type == "Table" {
    if it.title != "" { block(below: 16pt, text(weight: "bold", it.title)) }
    table(
      columns: it.shares.map(share => share * 1fr), inset: (left: 14pt, right: 22pt, y: 13pt),
      stroke: (x: none, y: ruled), fill: (_, y) => if y == 0 { shade },
      ..it.head.map(text.with(weight: "bold")), ..it.rows.flatten(),
    )
  }
}))
