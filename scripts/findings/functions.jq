include "format";

# Profiles of documents: their costliest Lua functions.
"| Document | Function | At | Own time in the whole run |", "|---|---|---|--:|",
(.[] | .subject as $name | [.document.functions[] | select(.name | startswith("(") | not)][:6][]
 | ["`\($name)`", "`\(.name)`", .at, (.self_ns / 1e6 | fixed(0) + " ms")] | row)
