// Finds the mistakes that plugins make with nodes.
#pragma once

#include "lua/inspect/findings.h"
#include "lua/inspect/plugin_run.h"

enum { DEFAULT_TIMEOUT_SECONDS = 5 };

typedef struct {
  Buffer callback, description;
  Site site; // of its function
  uint64_t calls;
  bool is_own; // of the plugin that is loaded last
} FilterSummary;

typedef ARRAY(FilterSummary) Filters;

typedef struct {
  Findings findings;
  Filters filters;            // in the order in which they first ran
  Filters registered;         // with no calls if they never ran
  uint32_t paragraphs, pages; // that were checked
  bool is_complete;           // no mistake cut the run short
} CheckReport;

typedef struct {
  double timeout_seconds; // for one call of one filter
  // Called, if not NULL, once the plugins are loaded and when the text is done.
  bool (*loaded)(void *context, Script *script, Error *error);
  bool (*finished)(void *context, Script *script, Error *error);
  void *context;
  bool adds_boxes;             // before the text, so that hpack_filter and vpack_filter run
  bool adds_rare_nodes;        // to awkward.txt, which has words for them
  bool keeps_tsbench_global;   // which LuaTeX lacks
  bool goes_on_after_mistakes; // with a fresh engine, from the next paragraph
} CheckOptions;

// The job's storage must be the default one. False only if the check could not be made. The
// caller ends the report with check_report_free, also after a failure.
bool check_plugins(const PluginJob *job, const CheckOptions *options, CheckReport *report,
                   Error *error);
void check_report_free(CheckReport *report);

typedef enum {
  VERDICT_PASSED,
  VERDICT_FAILED,
  VERDICT_BEYOND_MODEL,
  VERDICT_NOTHING_RAN,
  VERDICT_STOPPED, // the real engine ended early, with no finding
} Verdict;

Verdict check_verdict(const CheckReport *report);
// Why the plugin has neither passed nor failed; else NULL.
const char *verdict_obstacle(Verdict verdict);
