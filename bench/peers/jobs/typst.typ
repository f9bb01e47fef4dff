#let settings = json("settings.json")
#let points(count) = count * 1in / 72.27
#set page(
  width: points(settings.hsize_pt + 144), height: points(668 + 144), margin: points(72))
// Each line's box is one em tall, whatever the font.
// prepared.txt lists the families in fonts/.
#set text(
  font: read("prepared.txt").trim().split("\n"), size: points(settings.size_pt),
  lang: settings.language, top-edge: 0.8em, bottom-edge: -0.2em)
#let gap = points(14 - settings.size_pt)
#set par(justify: true, first-line-indent: points(10), leading: gap, spacing: gap)
#for paragraph in read("text.txt").trim().split("\n\n") { par(paragraph) }
