// Where one run's time went. Every sample is billed to one package, and to one cause within it.
#pragma once

#include "bench/probed/profile/flames.h"
#include "bench/probed/profile/tally.h"
#include "lua/inspect/findings.h"

typedef enum { COST_LOADING, COST_LUA, COST_MACROS, COST_ENGINE, COST_KIND_COUNT } CostKind;

typedef struct {
  uint64_t ns[COST_KIND_COUNT];
  TallyEntry with_callees;
} PackageCost;

// A sample, or the part of one that fell on one page.
typedef struct {
  uint64_t ns;
  uint32_t page;         // from 1; 0 before the first, and one more than the last after it
  uint32_t cause, place; // indices in those tallies
  uint32_t package : 31, is_lua : 1;
} Charge;

// Calls from one line that collect or compile.
typedef struct {
  FindingKind kind;
  Subject line;
  uint32_t filter;
  uint64_t calls, repeats;
} WastefulCalls;

typedef struct {
  Trace *trace;
  Native native;
  Flames flames;
  ARRAY(PackageCost) packages; // by PackageId
  Tally phases, filters, functions, lines, macros, api, fonts;
  Tally causes; // the function, macro, file or phase that was billed
  Tally places; // the document's lines
  ARRAY(Charge) charges;
  ARRAY(WastefulCalls) wasteful_calls;
  Map compiled, calls_by_line;
  uint64_t ns, samples, format_ns, lua_ns, collector_ns, clock_ns;
  uint32_t pages_ended;
} Account;

// These three are a RunListener's. The result is the JSON's "document".
void *account_begin(void *context, Trace *trace);
void account_take(void *run, RecordKind kind, const void *body, size_t bytes);
json_t *account_end(void *run);

// What the files of this folder share:
void account_bill_sample(Account *account);
json_t *account_json(Account *account);
void account_note_call(Account *account, FindingKind kind, uint64_t code_hash);
void account_find_waste(Account *account, Findings *findings);
// Such as "shape (shaper.lua:12)" or "\slow".
Name cause_label(Account *account, uint32_t cause);
// The innermost Lua frame of a package, or else the innermost of all; NULL if there is none.
const Frame *responsible_lua_frame(const Trace *trace);
Subject line_subject(const Trace *trace, const Frame *lua_frame);
