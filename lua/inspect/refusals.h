// What LuaTeX 1.15 refuses, or warns of, in the lists that callbacks hand it. The tests here take
// plain numbers, LuaTeX's own, and know nothing of how nodes are stored.
#pragma once

#include "lua/inspect/findings.h"
#include "nodes/types.h"

typedef enum {
  ACCEPTED,
  // The line breaker
  REFUSED_NO_LOCAL_PAR,
  REFUSED_LAST_GLYPH,
  REFUSED_NO_FINAL_GLUE,
  REFUSED_IN_PARAGRAPH,
  REFUSED_LONE_FIRST_DISC,
  REFUSED_STALE_DISC_TAIL,
  REFUSED_SHRINK_IN_PARAGRAPH,
  // The passes before it
  REFUSED_TAIL_REMOVED,
  REFUSED_TAIL_PASSED,
  REFUSED_GHOST,
  // The packers and the page builder
  REFUSED_IN_VBOX,
  REFUSED_IN_ROW,
  REFUSED_ON_PAGE,
  REFUSED_SHRINK_ON_PAGE,
  REFUSED_HUGE_ON_PAGE,
  REFUSED_PAGE_TAIL_REMOVED,
  REFUSED_OPEN_TAIL_FREED,
  REFUSED_MARK_CLASS,
  REFUSED_ENDLESS_PAGES,
  // Fonts
  REFUSED_UNKNOWN_FONT,
  REFUSED_NULL_FONT,
  REFUSED_MISSING_CHARACTER,
  // Freeing
  REFUSED_USER_TYPE,
  REFUSED_USER_VALUE,
  REFUSED_WHATSIT_CHANGE,
  // The PDF back end
  REFUSED_HUGE_PAGE,
  REFUSED_NO_DIRECTION,
  REFUSED_RULE_RESOURCE,
  REFUSED_LITERAL_MODE,
  REFUSED_MATRIX,
  REFUSED_OPEN_SAVE,
  REFUSED_LONE_RESTORE,
  REFUSED_MOVED_RESTORE,
  REFUSED_NEGATIVE_STACK,
  REFUSED_UNKNOWN_STACK,
  REFUSED_EMPTY_STACK,
  REFUSAL_COUNT
} Refusal;

// What about a node is wrong, which tells the write that is to blame.
typedef enum {
  ASPECT_BIRTH,
  ASPECT_PLACE,
  ASPECT_SUBTYPE,
  ASPECT_FONT,
  ASPECT_CHARACTER,
  ASPECT_SHRINK,
  ASPECT_SIZE,
  ASPECT_SETTING, // of a whatsit or a mark
  ASPECT_DIRECTION,
  ASPECT_COUNT
} Aspect;

Aspect refusal_aspect(Refusal refusal);
FindingKind refusal_kind(Refusal refusal);
// Counts one more occurrence, as findings_add does, and words the first. `subject` names the node.
Finding *refusal_add(Findings *findings, Refusal refusal, Site site, const char *subject);

// Who reads a list.
typedef enum { READER_LINE_BREAKER, READER_PAGE_BUILDER, READER_VLIST_OUT } Reader;

Refusal refusal_of_type(Reader reader, NodeType type);
Refusal refusal_of_glue(Reader reader, const GlueSpec *spec);
// Of a box or a rule in the main vertical list.
Refusal refusal_of_extent(scaled height, scaled depth);
Refusal refusal_of_rule(uint32_t subtype);
Refusal refusal_of_literal(int32_t mode, bool has_data);
Refusal refusal_of_matrix(const char *data, size_t length);
Refusal refusal_of_mark(int32_t mark_class);
// Before the built-in kerning.
Refusal refusal_of_glyph_subtype(uint32_t subtype);
Refusal refusal_of_user_type(int32_t type);
// For a user_defined whatsit that has a value.
Refusal refusal_of_user_type_change(int32_t old_type, int32_t new_type);
Refusal refusal_of_whatsit_change(uint32_t old_subtype, uint32_t new_subtype);
