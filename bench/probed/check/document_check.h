// `tsbench check` in the real engine.
#pragma once

#include "bench/plugins/selection.h"
#include "bench/probed/session.h"

typedef struct {
  const char *engine; // or NULL
  double timeout_seconds;
  const WordList *only;
} DocumentCheckOptions;

// Adds to `findings`, and describes the runs in a new result. That gets a "failure" if the target
// did not reach its end, and an "obstacle" if none of the code that was to be checked ran.
bool document_check(const Arguments *arguments, const DocumentCheckOptions *options,
                    Findings *findings, json_t *result, Error *error);
// What was covered, from the JSON alone, which may be a damaged file's.
void present_document_check(const json_t *result, Document *document);
