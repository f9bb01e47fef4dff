// One run of one configuration, from a fresh engine and Lua state to the finished PDF.
#pragma once

#include "bench/job/job.h"

typedef struct {
  const Job *job;
  const Config *config;
  const Text *text; // NULL for the job's
  bool speaks;      // lets plugins and \message print
  Marks marks;
  Output output;    // sees each page before the back end does; only `page` gets the context
  FILE *pdf_stream; // without one, the PDF back end does its work and keeps no bytes
  // Called with the marks' context on either side of the timed region; may be NULL.
  void (*begin)(void *context, const Typesetter *typesetter);
  void (*end)(void *context, const Typesetter *typesetter);

  // What trial_run finds:
  uint64_t setup_ns, ns, finish_ns, pdf_bytes;
} Trial;

bool trial_run(Trial *trial, Error *error);
