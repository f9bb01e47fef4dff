include "format";

# Profiles of documents, each named by its last TeX file.
"| Document | Pages | Whole run | Before the pages | Loading fonts | Pages/s, whole run | Pages/s, pages alone |",
"|---|--:|--:|--:|--:|--:|--:|",
(.[] | (.subject | match("[a-z-]+\\.tex$").string) as $file
 | (if .subject | contains("cold-cache") then ", cold cache" else "" end) as $cache
 | .document | (.pages | length) as $pages
 | def seconds: . / 1e9 | fixed(2) + " s";
   ["`\($file)`\($cache)", "\($pages)", (.ns | seconds), (.before_pages_ns | seconds),
    (if .format | test("cont") then "" else [.fonts[].ns] | add | seconds end),
    (1e9 * $pages / .ns | fixed(1)), (1e9 * $pages / ([.pages[].ns] | add) | fixed(1))] | row)
