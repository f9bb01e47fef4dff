#!/bin/bash
# Exports are drawn from a saved result alone, and a user's names stay text in all of them.
source tests/harness.sh
need_tools gnuplot jq pdftotext python3
hostile="=1+1,'\"<script>&amp;|*_\`touch pwned\`@x %s\\"$'\n'"system 'touch pwned' 日本"
head -12 "$(dirname "$TSBENCH")/share/tsbench/corpora/english.txt" >"$work/$hostile"
sources=$PWD/bench
cd "$work"
echo 'return' >"<b>'plugin'.lua"

exports=(--csv out.csv --markdown out.md --html out.html --chart out.svg)
expect_status 0 "$TSBENCH" --rounds 6 --cache off --plugin "<b>'plugin'.lua" --json result.json \
  "${exports[@]}" "$hostile"
mkdir first
mv out out.* first
expect_status 0 "$TSBENCH" report result.json "${exports[@]}"
for file in out out.md; do expect_same "first/$file" "$file"; done

# Labels are hostile only in a file that someone has edited.
jq --arg name "$hostile" '.runs[0].label = $name | .runs[1].phases["]]>"] = 1' result.json >edited.json
expect_status 0 "$TSBENCH" report edited.json "${exports[@]}"
[ ! -e pwned ] || fail "a name was run as a command"
python3 - "$hostile" <<'END'
import csv, html.parser, json, re, sys, xml.etree.ElementTree as xml
name, run = sys.argv[1], json.load(open("edited.json"))["runs"][0]
shown = name.replace("\n", " ")

rows = list(csv.reader(open("out.csv", newline="")))
assert len({len(row) for row in rows}) == 1 and "'" + name in rows[1], rows
assert any(re.fullmatch(r"[\d.]+", cell) and abs(float(cell) / run["pages_per_second"] - 1) < 1e-6
           for cell in rows[1]), rows

# A long name is shortened in the middle.
assert shown[:18] in "".join(xml.parse("out.svg").getroot().itertext())

class Page(html.parser.HTMLParser):
    tags, text = set(), ""
    def handle_starttag(self, tag, attributes): self.tags.add(tag)
    def handle_data(self, data): self.text += data
page = Page()
page.feed(open("out.html").read())
assert {"svg", "table"} <= page.tags and not page.tags & {"script", "b", "link", "img"}, page.tags
assert shown in page.text and "--rounds 6" in page.text

markdown = open("out.md").read()
assert shown in re.sub(r"\\(.)", r"\1", markdown) and not re.search(r"[<`]", re.sub(r"\\.", "", markdown))
END

expect_status 0 "$TSBENCH" report result.json --chart out.png
expect_match 'PNG' <(head -c 4 out.png | tail -c 3)
expect_status 0 "$TSBENCH" report result.json --chart out.PDF
expect_match '日本' <(pdftotext out.PDF -)

# --chart picks the chart that fits.
quick=(--rounds 1 --cache off --chart - "$hostile")
expect_chart() {
  expect_status 0 "$TSBENCH" "${@:2}"
  expect_match "$1" "$work/out"
  expect_match '^<\?xml' <(head -1 "$work/out")
}
expect_chart 'Time by phase' --layout all "${quick[@]}"
expect_chart 'against --keep-pages' --keep-pages 1,4,16 --layout tex,luatex "${quick[@]}"
expect_chart 'page by page' --pages --layout tex "${quick[@]}"
expect_chart 'back links' explain --rounds 1 --chart - "$hostile"
cat >slow.lua <<'END'
luatexbase.add_to_callback("pre_linebreak_filter", function() return true end, "idle")
END
expect_chart 'pre_linebreak_filter: idle' profile slow.lua --rounds 1 --chart - "$hostile"
expect_chart 'as the paragraph grows' report --chart - <(jq -n '{format: 1, command: "scale",
  texts: [{name: "t"}],
  series: [{name: "paragraph", fits: [{phase: "total"}], points: [{characters: 9, ns: 5}]}]}')
expect_chart 'old and new' compare result.json result.json --chart -

# A failure leaves an older file whole.
cp out.png kept.png
jq -n '{format: 1, command: "peers", texts: [{name: "t"}], comparisons: [3, [], {peer: 1}],
  engines: [{label: "e", whole: {ns: 1}, startup: "soon", differences: [2]}]}' >odd.json
expect_refusal 'no figures to chart' report odd.json --chart out.png --html odd.html
expect_same kept.png out.png
expect_match '</html>' odd.html
expect_refusal 'svg, .png or .pdf' report result.json --chart out.gif
expect_refusal 'cannot write' report result.json --html nowhere/out.html
expect_refusal 'damaged JSON' report <(head -c 100 result.json)
expect_refusal 'newer' report <(jq '.format = 2' result.json)

expect_status 2 env PATH= "$TSBENCH" report result.json --chart out.svg
expect_match 'gnuplot-nox' "$work/err"
expect_status 0 env PATH= "$TSBENCH" report result.json --html -
expect_match 'charts need gnuplot' "$work/out"

# A key that the code reads by a literal name is one that the docs know, or it could not be missing.
while read -r key; do
  grep -qF "\"$key\"" "$(dirname "$TSBENCH")/generated/result-keys.inc" || fail "no page documents the key $key"
done < <(grep -rhoP 'json_(figure|text)_at\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*, "\K\w+(?="\))' "$sources")
