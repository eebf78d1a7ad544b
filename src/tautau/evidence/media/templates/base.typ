// The artifact, its look, and the parts that several templates share.
#let d = json(bytes(sys.inputs.data))
#let layout-no = d.look.layout
#let dark = rgb(d.look.dark)
#let accent = rgb(d.look.accent)
#let tint = rgb(d.look.tint)
#let sans = d.look.sans
#let muted = luma(95)
#let rule = 0.6pt + luma(200)

#let joined(..parts) = parts.pos().filter(part => part != "").join("  ·  ", default: "")
#let colon(label) = label.trim(":", at: end) + ":"

#let emblem(size, fill: accent, ink: white) = box(width: size, height: size, {
  if layout-no == 0 {
    place(rect(width: size, height: size, radius: size / 4, fill: fill))
    place(center + horizon, rotate(45deg, square(size: size * 0.4, fill: ink)))
  } else if layout-no == 1 {
    place(circle(radius: size / 2, fill: fill))
    place(center + horizon, dy: -size / 25, polygon.regular(size: size * 0.62, fill: ink))
  } else {
    place(center + horizon, polygon.regular(vertices: 6, size: size * 1.1, fill: fill))
    place(center + horizon, square(size: size * 0.34, radius: size / 16, fill: ink))
  }
})

#let brand(size, fill: dark, ..colours) = grid(
  columns: 2, column-gutter: size * 0.7, align: horizon,
  emblem(size * 1.5, ..colours),
  text(font: sans, size: size, weight: "bold", fill: fill, d.company),
)
