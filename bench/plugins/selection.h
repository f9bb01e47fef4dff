// Which findings are wanted: those in the files of --only, less those in a suppression file.
#pragma once

#include "base/process.h"
#include "lua/inspect/findings.h"

typedef struct {
  char *pattern;
  int line;         // 0 for any
  FindingKind kind; // FINDING_KIND_COUNT for any
  int row;          // in the suppression file
  bool is_used;
} Suppression;

typedef struct {
  WordList only; // absolute
  const char *suppression_path;
  ARRAY(Suppression) suppressions;
  size_t outside, suppressed; // findings that have been taken out
} Selection;

// `may_appear` allows a path that does not exist yet.
bool selection_add_only(Selection *selection, const char *path, bool may_appear, Error *error);
bool selection_read_suppressions(Selection *selection, const char *path, Error *error);
// Whether a file is one of `paths`, which are absolute, or lies below one.
bool paths_include(const WordList *paths, const char *file);
// Takes out what is not wanted, except what ended the run. After a run that is complete, it adds a
// note for each suppression that met nothing.
void selection_apply(Selection *selection, Findings *findings, bool is_complete);
void selection_free(Selection *selection);
