#include "nodes/survey.h"

static bool has_field(const Layout *layout, NodeKind kind, NodeField field) {
  const bool is_shared =
      field_schemas[field].kind == KIND_every && (kind != KIND_attribute || field <= AT_every_tag);
  return layout->fields[field].bytes && (is_shared || field_schemas[field].kind == kind);
}

// The kind's first field in the array from `offset` on; PADDING if there is none.
static uint32_t next_field(const Layout *layout, NodeKind kind, uint32_t array, uint32_t offset) {
  uint32_t first = PADDING;
  for (NodeField field = 0; field < NODE_FIELD_COUNT; field++) {
    const Location place = layout->fields[field];
    if (has_field(layout, kind, field) && place.array == array && place.offset >= offset &&
        (first == PADDING || place.offset < layout->fields[first].offset))
      first = field;
  }
  return first;
}

// 0 where its fields alone say how far it reaches.
static uint32_t part_end(const Layout *layout, const KindLayout *kind, uint32_t array) {
  if (array == MAIN_ARRAY) return layout->in_columns ? 0 : kind->words * (uint32_t)WORD_BYTES;
  for (uint32_t index = 0; index < kind->part_count; index++)
    if (kind->parts[index].array == array) return kind->parts[index].bytes;
  return 0;
}

uint32_t layout_survey(const Layout *layout, NodeKind kind, SurveyedMember members[MAX_SURVEYED]) {
  uint32_t count = 0;
  for (uint32_t array = 0, part = 0; array < layout->array_count; array++) {
    uint32_t offset = 0;
    for (uint32_t field = 0; field != PADDING;) {
      field = next_field(layout, kind, array, offset);
      const uint32_t start = field == PADDING ? part_end(layout, &layout->kinds[kind], array)
                                              : layout->fields[field].offset;
      if (start > offset)
        members[count++] = (SurveyedMember){PADDING, part, offset, start - offset};
      offset = start > offset ? start : offset;
      if (field == PADDING) break;
      members[count++] = (SurveyedMember){field, part, offset, layout->fields[field].bytes};
      offset += layout->fields[field].bytes;
    }
    part += offset || array == MAIN_ARRAY;
  }
  return count;
}
