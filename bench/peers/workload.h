// What every engine is asked to do: the whole text, and apart from that one short paragraph,
// whose time counts as start-up.
#pragma once

#include "bench/job/job.h"
#include "bench/peers/peer.h"

typedef enum { PART_WHOLE, PART_STARTUP, PART_COUNT } Part;

typedef struct {
  const Job *job;
  bool writes_pdf;
  bool is_cjk;                                // enough of it for a Japanese engine to be the peer
  size_t characters, beyond_t1, beyond_fonts; // the last: set in neither of the two fonts
  size_t longest_paragraph_bytes;
  const char *font_path, *cjk_font_path; // the fonts that set most of it; the second may be NULL
  Paragraph short_paragraph;
} Workload;

bool workload_open(Workload *workload, const Job *job, bool writes_pdf, Error *error);
// Borrows from the workload.
Text workload_text(Workload *workload, Part part);
// False, with the reason, if the peer cannot set the text.
bool workload_suits(const Workload *workload, const Peer *peer, Error *reason);
