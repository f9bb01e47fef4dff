// What the checker and the profiler find, one finding for each kind and line. A zeroed list is
// empty.
#pragma once

#include "base/buffer.h"
#include "lua/inspect/losses.h"
#include "lua/inspect/sites.h"

typedef enum {
  FINDING_STALE_LINK,
  FINDING_DOUBLE_FREE,
  FINDING_USE_AFTER_FREE,
  FINDING_LEAK,
  FINDING_CYCLE,
  FINDING_LINKED_TWICE,
  FINDING_BAD_RETURN,
  FINDING_BAD_DISC_CONTENT,
  FINDING_SHARED_ATTRIBUTE_WRITE,
  FINDING_BAD_PARAGRAPH,
  FINDING_MISPLACED_NODE,
  FINDING_BAD_FIELD,
  FINDING_UNBALANCED,
  FINDING_NOT_IN_LUATEX,
  FINDING_NODE_AS_KEY,
  FINDING_LUA_ERROR,
  FINDING_TIMEOUT,
  FINDING_CRASH,
  FINDING_FORCED_GC,
  FINDING_COMPILE_IN_CALLBACK,
  FINDING_SUPERLINEAR,
  // These two are no mistakes.
  FINDING_LIMIT, // of tsbench's own
  FINDING_NOTE,  // each is kept apart, unless it has a fix
  FINDING_KIND_COUNT
} FindingKind;

enum { RELATED_LIMIT = 4 };

typedef struct {
  Site site;
  const char *role; // a literal, such as "made here"
} RelatedSite;

typedef struct {
  FindingKind kind;
  Site site;
  const char *fix; // a literal, or NULL
  uint64_t count;
  // The rest describes the first occurrence, and is empty or 0 where it is not known.
  Buffer message, callback, filter, words, package;
  uint32_t paragraph, page; // from 1
  Site reading;             // the document's line, in the real engine
  bool ends_run;
  RelatedSite related[RELATED_LIMIT];
  uint64_t nodes; // that a leak loses
  double cost_ns;
} Finding;

typedef struct {
  Sites sites;
  ARRAY(Finding) all;
  bool failed; // memory ran out
} Findings;

// Counts one more occurrence. Returns the finding for the caller to describe if it is the first,
// else NULL. It stays valid until the next call.
Finding *findings_add(Findings *findings, FindingKind kind, Site site);
// With a fix in place of the kind's own, unless it is NULL. Each fix makes a finding of its own.
Finding *findings_add_with_fix(Findings *findings, FindingKind kind, Site site, const char *fix);
Finding *findings_find(const Findings *findings, FindingKind kind, Site site);
// The message of a forced-gc or a compile-in-callback.
void finding_describe_calls(Finding *finding, uint64_t calls);
// The message of a leak. `first` names the first node.
void finding_describe_loss(Finding *finding, LossCounts counts, const char *first);
// Does nothing for NO_SITE.
void finding_relate(Finding *finding, Site site, const char *role);

void findings_remove(Findings *findings, size_t index);
size_t findings_count_mistakes(const Findings *findings);
// False if memory ran out at any point.
bool findings_are_whole(const Findings *findings, Error *error);
void findings_free(Findings *findings);

const char *finding_kind_name(FindingKind kind);
// NULL if the kind has no fix of its own.
const char *finding_kind_fix(FindingKind kind);
// Appends the finding as a compiler would print it. `file` stands in for a site that is not known.
void finding_format(const Findings *findings, const Finding *finding, const char *file,
                    Buffer *text);
