include "format";

# The results of `peers` that scripts/findings/books has labelled with a book and a job.
def milliseconds: if .typesetting then .typesetting.ns / 1e6 | fixed(1) else "" end;
"| Against | Page | Book | Pages | tsbench, ms | Peer, ms | Faster by | 95% interval |",
"|---|---|---|--:|--:|--:|--:|--:|",
(sort_by(.engines[-1].name, .job != "400pt", .job, -.engines[0].pages)[]
 | [.engines[-1].label, .job, "`\(.book)`", "\(.engines[0].pages)", (.engines[] | milliseconds),
    (.comparisons[0].typesetting | if . then ratio else "too short | " end)]
 | row)
