// A layout as its text file describes it. docs/layouts.md has the format.
#pragma once

#include "nodes/storage.h"

typedef enum {
  SETTING_LINK_BYTES,
  SETTING_FIELDS,
  SETTING_ALIGN,
  SETTING_ATTRIBUTE_STORE,
  SETTING_ATTRIBUTE_CACHE,
  SETTING_SIDE_ARRAY,
  SETTING_LOCAL_PAR,
  SETTING_LIGATURE_LETTERS,
  SETTING_COUNT
} LayoutSetting;

enum { PADDING = NODE_FIELD_COUNT, MAIN_GROUP = 0, MAX_GROUPS = 4, MAX_MEMBERS = 32 };

typedef struct {
  uint16_t field; // a NodeField, or PADDING
  uint16_t bytes; // 0 for a link of the layout's width
  uint16_t group;
} Member;

typedef struct {
  uint32_t line; // 0 if it is not described
  uint32_t member_count;
  // What its stated size has beyond its fields is one more member, so as to grow with them.
  Member members[MAX_MEMBERS + 2]; // and `every` may gain two links
} KindDescription;

typedef struct {
  uint8_t settings[SETTING_COUNT]; // the index of each one's value
  uint32_t group_count;
  uint32_t lines[NODE_FIELD_COUNT]; // 0 for a field that is not listed
  KindDescription kinds[NODE_KIND_COUNT];
} Description;

// `text` ends in a NUL. The message of an error starts with `name` and the line.
bool description_parse(Description *description, const char *name, const char *text, size_t length,
                       Error *error);

static inline bool description_holds_runs(const Description *description) {
  return description->kinds[KIND_run].line;
}

static inline uint32_t round_up(uint32_t number, uint32_t step) {
  return (number + step - 1) / step * step;
}

// The members of `every` that a kind has: attribute entries stop after `next` and `tag`.
KindDescription members_shared_by(const KindDescription *every, NodeKind kind);
// Where the members end, in a row that has come to `offset`.
uint32_t members_end(const KindDescription *kind, uint32_t offset, uint32_t link_bytes);

// For the next two, `storage` leaves no choice to the layout, but perhaps `glyph_bytes`.
// The size of a glyph with all its fields together; given `glyph_bytes`, the least that it can be.
uint32_t description_glyph_bytes(const Description *description, const Storage *storage);
void description_place(const Description *description, const Storage *storage, Layout *layout);
