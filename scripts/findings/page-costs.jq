include "format";

# Profiles of documents: a page's time by package.
"| Document | Package | ms a page |", "|---|---|--:|",
(.[] | .subject as $name | .document.pages | length as $count
 | [.[].packages | to_entries[]] | group_by(.key) | map({key: .[0].key, ms: (map(.value) | add / 1e6 / $count)})
 | sort_by(-.ms)
 | (.[:4][], {key: "the others", ms: (.[4:] | map(.ms) | add // 0)}, {key: "**all**", ms: (map(.ms) | add)})
 | ["`\($name)`", .key, (.ms | fixed(1))] | row)
