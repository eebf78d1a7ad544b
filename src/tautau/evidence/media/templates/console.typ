#import "screen.typ": *
#show: browser.with(("admin.", "ops.", "desk.").at(layout-no) + d.host + "/settings/" + d.slug)

#let pages = (
  ("Dashboard", "Customers", "Cases", "Reports", "Settings", "Audit log"),
  ("Home", "Queues", "Macros", "Teams", "Business rules", "Exports"),
  ("Overview", "Inbox", "Accounts", "Insights", "Configuration", "Users"),
).at(layout-no)
#let night = layout-no == 0
#let ink = if night { white } else { dark }

#let side = pad(x: 14pt, y: 22pt, {
  pad(left: 8pt, bottom: 26pt, brand(14pt, fill: ink))
  for (index, name) in pages.enumerate() {
    let here = index == 4
    block(width: 100%, inset: 13pt, radius: 6pt, fill: if here { accent },
      text(size: 14pt, weight: if here { "bold" } else { "regular" }, fill: if here { white } else { ink }, name))
  }
})
#let button(name, fill, ink) = box(fill: fill, stroke: 1pt + luma(200), radius: 6pt, inset: (x: 20pt, y: 12pt), text(size: 14pt, weight: "bold", fill: ink, name))
#let input(entry) = block(width: 100%, stroke: 1pt + luma(190), radius: if layout-no == 2 { 0pt } else { 5pt }, inset: (x: 12pt, y: 11pt), strut(11pt, entry))

#let main = {
  block(width: 100%, fill: if layout-no == 2 { dark } else { white }, stroke: (bottom: 1pt + luma(222)), inset: (x: 32pt, y: 10pt), grid(
    columns: (1fr, auto, auto), column-gutter: 12pt, align: horizon,
    search("Search", 320pt),
    text(size: 13pt, fill: if layout-no == 2 { white } else { muted }, d.author.name),
    circle(radius: 14pt, fill: gradient.linear(accent, tint, angle: 60deg)),
  ))
  pad(x: 32pt, y: 28pt, {
    grid(columns: (1fr, auto), column-gutter: 40pt, text(size: 25pt, weight: "bold", d.title), pill(d.status))
    v(20pt)
    text(size: 13pt, fill: muted, joined(d.reference, "Last saved " + d.day + " by " + d.author.name))
    v(24pt)
    block(width: 100%, fill: white, radius: 8pt, stroke: 1pt + luma(222), inset: 28pt, contents(value: input))
    v(20pt)
    align(right, button("Cancel", white, luma(60)) + h(16pt) + button("Save changes", accent, white))
  })
}

#grid(
  columns: (230pt, 1fr), fill: (x, _) => if x == 1 { rgb("f8f9fb") } else { (dark, tint, white).at(layout-no) },
  grid.vline(x: 1, stroke: 1pt + luma(222)), side, strut(700pt, main),
)
