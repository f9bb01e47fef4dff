// `tsbench profile` in the real engine.
#pragma once

#include "base/files.h"
#include "bench/export/chart.h"
#include "bench/probed/session.h"

typedef struct {
  const char *engine; // or NULL
  double stall_seconds;
  uint32_t top;
  bool has_page_rows;
} DocumentProfileOptions;

// Fills a new result. If the target did not reach its end, the result has a "failure", and the
// profile so far.
bool document_profile(const Arguments *arguments, const DocumentProfileOptions *options,
                      json_t *result, Error *error);

// All of these work from the JSON alone, which may be a damaged file's.
// A result has one document for each LuaTeX that ran, in step with its "runs". NULL past the last.
const json_t *result_document(const json_t *result, size_t index);
void present_documents(const json_t *result, Document *document);
void charts_of_documents(const json_t *result, Charts *charts);
// Opens --folded, if `path` is not NULL.
bool folded_open(const Arguments *arguments, const char *path, OutputFile *folded, Error *error);
// Does nothing unless it is open.
bool documents_save_folded(const json_t *result, OutputFile *folded, Error *error);
