// Finds the mistakes that plugins make with nodes.
#pragma once

#include "lua/inspect/findings.h"
#include "lua/inspect/plugin_run.h"

enum { DEFAULT_TIMEOUT_SECONDS = 5 };

typedef struct {
  Buffer callback, description;
  Site site; // of its function
  uint64_t calls;
} FilterSummary;

typedef struct {
  Findings findings;
  ARRAY(FilterSummary) filters; // in the order in which they first ran
  uint32_t paragraphs, pages;   // that were checked
  bool is_complete;             // no mistake cut the run short
} CheckReport;

typedef struct {
  double timeout_seconds; // for one call of one filter
  const Output *output;   // may be NULL
  // Called, if not NULL, once the plugins are loaded and when the text is done.
  bool (*loaded)(void *context, Script *script, Error *error);
  bool (*finished)(void *context, Script *script, Error *error);
  void *context;
  bool adds_boxes;             // before the text, so that hpack_filter and vpack_filter run
  bool goes_on_after_mistakes; // with a fresh engine, from the next paragraph
} CheckOptions;

// The job's storage must be the default one. False only if the check could not be made. The
// caller ends the report with check_report_free, also after a failure.
bool check_plugins(const PluginJob *job, const CheckOptions *options, CheckReport *report,
                   Error *error);
void check_report_free(CheckReport *report);
