#import "paper.typ": *
#show: paper
#set heading(numbering: if layout-no != 1 { "1." })
#set page(header: context if here().page() > 1 {
  set text(font: sans, size: 8pt, fill: muted)
  d.title + h(1fr) + d.day
})

#let name(size, fill) = par(leading: 0.45em, text(font: sans, size: size, weight: "bold", fill: fill, d.title))

#if layout-no == 0 {
  block(width: 100%, fill: dark, inset: (top: 0pt, bottom: 26pt), outset: (x: 1in, top: 1in), {
    brand(12pt, fill: white)
    v(14pt)
    name(26pt, white)
  })
  labelled(d.control, stroke: (x: none, y: rule))
} else if layout-no == 1 {
  align(right, brand(12pt))
  v(16pt)
  name(24pt, dark)
  line(length: 100%, stroke: 2pt + accent)
  labelled(d.control, fill: tint)
} else {
  brand(11pt)
  v(20pt)
  block(stroke: (left: 4pt + accent), inset: (left: 14pt, y: 6pt), name(23pt, dark))
  labelled(d.control, stroke: rule, fill: (x, _) => if x == 0 { tint })
}
#v(8pt)
#contents
