#import "screen.typ": *
#show: browser.with(("www." + d.host + "/help/", "help." + d.host + "/articles/", "support." + d.host + "/faq/").at(layout-no) + d.slug)

#let night = layout-no == 1
#let links(names, fill) = stack(dir: ltr, spacing: 44pt, ..names.map(text.with(size: 14pt, fill: fill)))

#block(width: 100%, fill: if night { dark }, stroke: (bottom: 1pt + luma(222)), inset: (x: 40pt, y: 18pt), grid(
  columns: (1fr, auto), align: horizon,
  brand(19pt, fill: if night { white } else { dark }),
  links(("About us", "Help", "Contact", "Sign in"), if night { white } else { luma(50) }),
))
#if layout-no != 2 {
  block(width: 100%, inset: 26pt, fill: if night { gradient.linear(dark, accent) } else { tint },
    align(center, box(align(left, search("How can we help?", 520pt)))))
}
#let topics = pad(left: 40pt, top: 48pt, stack(spacing: 24pt,
  text(size: 14pt, weight: "bold", "Help topics"),
  ..("Getting started", "Your account", "Payments", "Our policies", "Contact us").map(text.with(size: 14pt, fill: accent)),
))
#grid(columns: (250pt, 760pt), if layout-no != 1 { topics }, strut(if layout-no == 2 { 580pt } else { 500pt }, pad(y: 44pt, {
  text(size: 30pt, weight: "bold", fill: dark, d.title)
  v(22pt)
  text(size: 13pt, fill: muted, joined("Updated " + d.day + " by " + d.author.name, d.status, d.reference))
  v(32pt)
  text(font: d.look.body, size: 17pt, contents(value: pad.with(y: 11pt)))
  v(40pt)
  line(length: 100%, stroke: 1pt + luma(222))
  v(22pt)
  text(size: 14pt, fill: muted, "Was this page helpful? ") + text(size: 14pt, fill: accent, underline("Tell us"))
})))
#block(width: 100%, fill: if layout-no == 2 { dark } else { luma(244) }, inset: (x: 40pt, y: 22pt), {
  let ink = if layout-no == 2 { white } else { muted }
  grid(columns: (1fr, auto), text(size: 14pt, fill: ink, d.company), links(("Privacy", "Terms", "Accessibility"), ink))
})
