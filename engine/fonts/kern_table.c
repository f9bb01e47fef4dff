#include "engine/fonts/kern_table.h"

#include "base/array.h"

#include <hb-aat.h>
#include <hb-ot.h>
#include <stdlib.h>
#include <string.h>

// OpenType's numbers. Nearly every field is of two bytes, so places in a table count those.
enum { FIELD_BYTES = 2, LOOKUP_LIST_AT = 4 };
enum { LOOKUP_TYPE_AT, LOOKUP_FLAGS_AT, SUBTABLE_COUNT_AT, SUBTABLES_AT };
enum { PAIR_ADJUSTMENT = 2, EXTENSION = 9, IGNORES_BASES = 2, IGNORES_LIGATURES = 4 };
enum { EXTENDED_TYPE_AT = 1, EXTENDED_OFFSET_AT };
enum { FORMAT_AT, COVERAGE_AT, FIRST_FORMAT_AT, SECOND_FORMAT_AT };
enum { BY_GLYPHS = 1, SET_COUNT_AT = 4, SETS_AT };
enum { BY_CLASSES = 2, FIRST_CLASSES_AT = 4, SECOND_CLASSES_AT, ROWS_AT, COLUMNS_AT, VALUES_AT };
enum { X_PLACEMENT = 1, X_ADVANCE = 4, PLAIN_VALUES = 0xF };
enum { RANGES = 2, RANGE_FIELDS = 3, NOT_FOUND = -1 };

// From some place in GPOS to its end.
typedef struct {
  const uint8_t *bytes;
  size_t length;
} Span;

typedef struct {
  Span span;
  uint32_t lookup;
} Subtable;

struct KernTable {
  hb_face_t *tables;
  hb_blob_t *gpos;
  ARRAY(Subtable) subtables; // in the order of their lookups
};

// Zeros stand for the fields past the end.
static uint32_t field(Span span, size_t index) {
  const size_t at = index * FIELD_BYTES;
  return span.bytes && at + FIELD_BYTES <= span.length
             ? (uint32_t)span.bytes[at] << 8 | span.bytes[at + 1]
             : 0;
}

static Span span_at(Span span, size_t offset) {
  return offset && offset < span.length ? (Span){span.bytes + offset, span.length - offset}
                                        : (Span){0};
}

static Span linked(Span span, size_t index) {
  return span_at(span, field(span, index));
}

// The list has its length at `at`, and then records of `size` fields, sorted. Returns the place of
// the one that has the glyph between its fields 0 and `last`, or 0.
static size_t find_record(Span span, size_t at, size_t size, size_t last, uint32_t glyph) {
  size_t count = field(span, at), place = at + 1;
  if (!count) return 0;
  for (; count > 1; count -= count / 2) {
    const size_t step = count / 2 * size;
    place += step & -(size_t)(field(span, place + step) <= glyph);
  }
  return field(span, place) <= glyph && glyph <= field(span, place + last) ? place : 0;
}

static int64_t coverage_index(Span coverage, uint32_t glyph) {
  const bool has_ranges = field(coverage, FORMAT_AT) == RANGES;
  const size_t place = find_record(coverage, 1, has_ranges ? RANGE_FIELDS : 1, has_ranges, glyph);
  if (!place) return NOT_FOUND;
  return has_ranges ? field(coverage, place + 2) + glyph - field(coverage, place)
                    : (int64_t)place - 2;
}

static uint32_t class_of(Span classes, uint32_t glyph) {
  if (field(classes, FORMAT_AT) == RANGES) {
    const size_t place = find_record(classes, 1, RANGE_FIELDS, 1, glyph);
    return place ? field(classes, place + 2) : 0;
  }
  const uint32_t index = glyph - field(classes, 1);
  return index < field(classes, 2) ? field(classes, 3 + (size_t)index) : 0;
}

// A value record has a field for each bit of its format.
static size_t value_fields(uint32_t format) {
  size_t count = 0;
  for (; format; format &= format - 1) count++;
  return count;
}

static int32_t value_of(Span span, size_t place, uint32_t format, uint32_t which) {
  return format & which ? (int16_t)field(span, place + value_fields(format & (which - 1))) : 0;
}

// False if the subtable leaves the pair to the next.
static bool add_kern(Span subtable, uint32_t left, uint32_t right, int32_t *kern) {
  const int64_t index = coverage_index(linked(subtable, COVERAGE_AT), left);
  if (index == NOT_FOUND) return false;
  const uint32_t first = field(subtable, FIRST_FORMAT_AT),
                 second = field(subtable, SECOND_FORMAT_AT);
  const size_t size = value_fields(first) + value_fields(second);
  Span values = subtable;
  size_t place = 0;
  if (field(subtable, FORMAT_AT) == BY_GLYPHS) {
    if (index >= field(subtable, SET_COUNT_AT)) return false;
    values = linked(subtable, SETS_AT + (size_t)index);
    place = find_record(values, 0, 1 + size, 0, right);
    if (!place++) return false;
  } else {
    const size_t row = class_of(linked(subtable, FIRST_CLASSES_AT), left);
    const size_t column = class_of(linked(subtable, SECOND_CLASSES_AT), right);
    if (row >= field(subtable, ROWS_AT) || column >= field(subtable, COLUMNS_AT)) return false;
    place = VALUES_AT + (row * field(subtable, COLUMNS_AT) + column) * size;
  }
  *kern += value_of(values, place, first, X_ADVANCE) +
           value_of(values, place + value_fields(first), second, X_PLACEMENT);
  return true;
}

static bool add_lookup(KernTable *table, Span lookup, uint32_t number) {
  if (field(lookup, LOOKUP_FLAGS_AT) & (IGNORES_BASES | IGNORES_LIGATURES)) return false;
  for (size_t index = 0; index < field(lookup, SUBTABLE_COUNT_AT); index++) {
    Span span = linked(lookup, SUBTABLES_AT + index);
    uint32_t type = field(lookup, LOOKUP_TYPE_AT);
    if (type == EXTENSION) {
      type = field(span, EXTENDED_TYPE_AT);
      span = span_at(span,
                     field(span, EXTENDED_OFFSET_AT) << 16 | field(span, EXTENDED_OFFSET_AT + 1));
    }
    const uint32_t format = field(span, FORMAT_AT);
    if (type != PAIR_ADJUSTMENT || (format != BY_GLYPHS && format != BY_CLASSES) ||
        (field(span, FIRST_FORMAT_AT) | field(span, SECOND_FORMAT_AT)) > PLAIN_VALUES ||
        !ARRAY_PUSH(&table->subtables, (Subtable){span, number}))
      return false;
  }
  return true;
}

static bool add_lookups(KernTable *table, hb_shape_plan_t *plan) {
  unsigned length = 0;
  const uint8_t *const bytes = (const uint8_t *)hb_blob_get_data(table->gpos, &length);
  const Span list = linked((Span){bytes, length}, LOOKUP_LIST_AT);
  hb_set_t *const lookups = hb_set_create();
  hb_ot_shape_plan_collect_lookups(plan, HB_OT_TAG_GSUB, lookups);
  bool is_plain = hb_set_is_empty(lookups);
  hb_ot_shape_plan_collect_lookups(plan, HB_OT_TAG_GPOS, lookups);
  for (hb_codepoint_t next = HB_SET_VALUE_INVALID; is_plain && hb_set_next(lookups, &next);)
    is_plain = add_lookup(table, linked(list, 1 + (size_t)next), next);
  is_plain = is_plain && hb_set_allocation_successful(lookups);
  hb_set_destroy(lookups);
  // With no lookups, HarfBuzz turns to the older `kern` table.
  return is_plain && table->subtables.count;
}

KernTable *kern_table_new(const Face *face, hb_shape_plan_t *plan) {
  hb_face_t *const tables = face->tables;
  if (plan == hb_shape_plan_get_empty() || strcmp(hb_shape_plan_get_shaper(plan), "ot") != 0 ||
      hb_aat_layout_has_substitution(tables) || hb_aat_layout_has_positioning(tables) ||
      hb_aat_layout_has_tracking(tables))
    return NULL;
  KernTable *const table = malloc(sizeof *table);
  if (!table) return NULL;
  *table = (KernTable){.tables = tables, .gpos = hb_face_reference_table(tables, HB_OT_TAG_GPOS)};
  if (add_lookups(table, plan)) return table;
  kern_table_free(table);
  return NULL;
}

void kern_table_free(KernTable *table) {
  if (!table) return;
  hb_blob_destroy(table->gpos);
  free(table->subtables.items);
  free(table);
}

// A lookup may pass over a mark.
static bool is_mark(const KernTable *table, uint32_t glyph) {
  return hb_ot_layout_get_glyph_class(table->tables, glyph) == HB_OT_LAYOUT_GLYPH_CLASS_MARK;
}

bool kern_table_find(const KernTable *table, uint32_t left, uint32_t right, int32_t *kern) {
  if (is_mark(table, left) || is_mark(table, right)) return false;
  *kern = 0;
  uint32_t done = UINT32_MAX; // each lookup applies once
  for (size_t index = 0; index < table->subtables.count; index++) {
    const Subtable *const subtable = &table->subtables.items[index];
    if (subtable->lookup != done && add_kern(subtable->span, left, right, kern))
      done = subtable->lookup;
  }
  return true;
}
