include "format";

# The results of `books` with one thread and with two: the quotient of their median times.
def gain: [.engines[:2][].typesetting.ns] | if all then .[0] / .[1] | fixed(2) + "×" else "too short" end;
"| Book | `luatex`, separate | `runs`, fused |", "|---|--:|--:|",
(group_by(.book)[] | ["`\(.[0].book)`", (.[] | gain)] | row)
