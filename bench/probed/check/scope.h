// Which of a run's files are the checked code, and what the user calls them.
#pragma once

#include "base/process.h"
#include "bench/probed/trace.h"

typedef struct {
  const WordList *only; // if there are any, they alone are the checked code
  WordList installed;   // else these are, with all that is in no TeX tree
  const char *scratch;  // the folder of tsbench's own job
  Names names;
  Map shown_of_path;
} Scope;

// A build tool, such as l3build, runs copies. A copy is shown as the file that it was made from.
const char *scope_file_name(Scope *scope, const Trace *trace, FileId file);
bool scope_has(Scope *scope, const Trace *trace, FileId file);
void scope_free(Scope *scope);
