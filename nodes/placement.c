// Turns a description into a layout: gives each field its array and its offset.
#include "nodes/description.h"

#include <string.h>

static uint32_t larger(uint32_t left, uint32_t right) {
  return left > right ? left : right;
}

static uint32_t value_bytes(Member member, uint32_t link_bytes) {
  const uint32_t bytes = member.field == PADDING ? 0 : field_schemas[member.field].bytes;
  return bytes || member.field == PADDING ? bytes : link_bytes;
}

static uint32_t member_bytes(Member member, uint32_t link_bytes) {
  return larger(member.bytes, value_bytes(member, link_bytes));
}

// As in a C struct, a field starts at a multiple of its width.
static uint32_t member_start(Member member, uint32_t offset, uint32_t link_bytes) {
  return member.field == PADDING ? offset : round_up(offset, member_bytes(member, link_bytes));
}

uint32_t members_end(const KindDescription *kind, uint32_t offset, uint32_t link_bytes) {
  for (const Member *member = kind->members; member < kind->members + kind->member_count; member++)
    offset = member_start(*member, offset, link_bytes) + member_bytes(*member, link_bytes);
  return offset;
}

KindDescription members_shared_by(const KindDescription *every, NodeKind kind) {
  KindDescription shared = *every;
  while (kind == KIND_attribute && shared.members[shared.member_count - 1].field > AT_every_tag)
    shared.member_count--;
  return shared;
}

static uint32_t link_bytes_of(const Storage *storage) {
  return storage->link_width == LINK_WIDTH_8 ? 8 : 4;
}

// A node that needs a link which its layout lacks gains both, as they share a word.
static KindDescription members_of_every(const Description *description, const Storage *storage) {
  KindDescription every = description->kinds[KIND_every];
  if ((storage->links == LINKS_DOUBLE && !description->lines[AT_every_prev]) ||
      (storage->attributes && !description->lines[AT_every_attr]))
    for (NodeField field = AT_every_prev; field <= AT_every_attr; field++)
      if (!description->lines[field])
        every.members[every.member_count++] = (Member){.field = (uint16_t)field};
  return every;
}

uint32_t description_glyph_bytes(const Description *description, const Storage *storage) {
  const KindDescription every = members_of_every(description, storage);
  const uint32_t link_bytes = link_bytes_of(storage);
  uint32_t end = members_end(&every, 0, link_bytes);
  if (!storage->glyph_bytes) end = members_end(&description->kinds[KIND_glyph], end, link_bytes);
  return round_up(end, WORD_BYTES);
}

// --glyph-bytes adds or takes padding at the end. Fields that then lack room go to a record.
static KindDescription resize_glyph(KindDescription glyph, uint32_t start, const Storage *storage) {
  Member padding = {.field = PADDING};
  while (glyph.member_count && glyph.members[glyph.member_count - 1].field == PADDING)
    padding.group = glyph.members[--glyph.member_count].group;
  if (members_end(&glyph, start, link_bytes_of(storage)) > storage->glyph_bytes)
    glyph.member_count = 0;
  const uint32_t end = round_up(members_end(&glyph, start, link_bytes_of(storage)), WORD_BYTES);
  padding.bytes = (uint16_t)(storage->glyph_bytes - end);
  if (padding.bytes) glyph.members[glyph.member_count++] = padding;
  return glyph;
}

// The members of one kind that lie side by side.
typedef struct {
  uint32_t key; // a group, or a column's field
  uint32_t array, end;
  uint32_t written_bytes; // how many of them its fields' values fill
} Stretch;

typedef struct {
  Stretch items[MAX_PARTS]; // the first is in the main array
  uint32_t count;
} Stretches;

static Stretch *stretch_for(Layout *layout, Stretches *stretches, Member member, FieldStyle style) {
  const uint32_t key = style == FIELDS_COLUMNS ? 1U + member.field
                       : style == FIELDS_SPLIT ? member.group
                                               : MAIN_GROUP;
  for (uint32_t index = 0; index < stretches->count; index++)
    if (stretches->items[index].key == key) return &stretches->items[index];
  stretches->items[stretches->count] = (Stretch){.key = key, .array = layout->array_count++};
  return &stretches->items[stretches->count++];
}

static Stretches place_members(Layout *layout, const KindDescription *kind, uint32_t start,
                               FieldStyle style) {
  Stretches stretches = {{{.end = start}}, 1};
  for (const Member *member = kind->members; member < kind->members + kind->member_count;
       member++) {
    Stretch *const stretch = stretch_for(layout, &stretches, *member, style);
    const uint32_t offset = member_start(*member, stretch->end, layout->link_bytes);
    const uint32_t bytes = member_bytes(*member, layout->link_bytes);
    stretch->end = offset + bytes;
    stretch->written_bytes += value_bytes(*member, layout->link_bytes);
    if (member->field != PADDING)
      layout->fields[member->field] =
          (Location){(uint16_t)stretch->array, (uint16_t)offset, (uint16_t)bytes};
  }
  return stretches;
}

// Widens the stretch's array until nodes of this kind cannot overlap in it.
static void add_part(Layout *layout, KindLayout *kind, const Stretch *stretch, bool is_cleared) {
  const uint32_t handles = layout->allocator == ALLOC_MALLOC ? 1 : kind->words;
  const uint32_t stride = round_up(stretch->end, handles) / handles;
  uint16_t *const known = &layout->strides[stretch->array];
  *known = (uint16_t)larger(*known, layout->in_columns ? stride : round_up(stride, 2));
  kind->bytes += (uint16_t)stretch->end;
  if (is_cleared)
    kind->parts[kind->part_count++] =
        (Location){(uint16_t)stretch->array, 0, (uint16_t)stretch->end};
}

static uint32_t field_end(const Layout *layout, NodeField field) {
  const Location place = layout->fields[field];
  return place.array == MAIN_ARRAY ? place.offset + place.bytes : 0;
}

static void place_kind(Layout *layout, NodeKind kind, const KindDescription *members,
                       const Stretches *shared, FieldStyle style) {
  const Stretch *const head = &shared->items[0];
  const bool is_entry = kind == KIND_attribute;
  const uint32_t start =
      is_entry ? larger(field_end(layout, AT_every_next), field_end(layout, AT_every_tag))
               : head->end;
  const uint32_t written_bytes = is_entry ? layout->link_bytes + 4U : head->written_bytes;
  const Stretches own = place_members(layout, members, start, style);
  KindLayout *const placed = &layout->kinds[kind];
  placed->own_word = written_bytes == start ? (uint16_t)(start / WORD_BYTES) : 0;
  placed->end_word = (uint16_t)(round_up(own.items[0].end, WORD_BYTES) / WORD_BYTES);
  placed->words = (uint16_t)round_up(larger(placed->end_word, 1), layout->align_words);
  placed->bytes = layout->in_columns ? 0 : placed->words * WORD_BYTES;
  for (const Stretch *stretch = head + 1; stretch < head + shared->count; stretch++)
    if (!is_entry || stretch->array == layout->fields[AT_every_next].array ||
        stretch->array == layout->fields[AT_every_tag].array)
      add_part(layout, placed, stretch, stretch->written_bytes < stretch->end);
  for (uint32_t index = 1; index < own.count; index++)
    add_part(layout, placed, &own.items[index], true);
}

void description_place(const Description *description, const Storage *storage, Layout *layout) {
  const uint8_t *const settings = description->settings;
  const bool orders_lists =
      storage->allocator == ALLOC_SCATTERED || storage->allocator == ALLOC_SORTED;
  *layout = (Layout){.link_bytes = (uint16_t)link_bytes_of(storage),
                     .allocator = orders_lists ? ALLOC_FREELIST : (uint16_t)storage->allocator,
                     .align_words = (uint16_t)(1U << (storage->alignment - ALIGN_8)),
                     .in_columns = storage->fields == FIELDS_COLUMNS,
                     .double_links = storage->links == LINKS_DOUBLE,
                     .has_side_array = settings[SETTING_SIDE_ARRAY],
                     .has_local_par = settings[SETTING_LOCAL_PAR],
                     .holds_runs = description_holds_runs(description),
                     .components = settings[SETTING_LIGATURE_LETTERS],
                     .keeps_attribute_cache = settings[SETTING_ATTRIBUTE_CACHE],
                     .array_count = 1,
                     .strides = {WORD_BYTES}};
  const KindDescription every = members_of_every(description, storage);
  const Stretches shared = place_members(layout, &every, 0, storage->fields);
  layout->fewest_words =
      (uint16_t)(round_up(larger(field_end(layout, AT_every_next), 1), WORD_BYTES) / WORD_BYTES);
  layout->interns_attributes =
      layout->fields[AT_every_attr].bytes && storage->attribute_store == ATTRIBUTES_INTERNED;
  for (NodeKind kind = KIND_every + 1; kind < NODE_KIND_COUNT; kind++) {
    KindDescription members = description->kinds[kind];
    if (kind == KIND_glyph && storage->glyph_bytes)
      members = resize_glyph(members, members_end(&every, 0, layout->link_bytes), storage);
    if (members.line) place_kind(layout, kind, &members, &shared, storage->fields);
  }
}

void layout_append_definition(const Layout *layout, Buffer *source) {
  uint16_t numbers[sizeof *layout / sizeof(uint16_t)];
  memcpy(numbers, layout, sizeof numbers);
  buffer_append_text(source, "#define VARIANT_NUMBERS {");
  for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++)
    buffer_format(source, "%u,", numbers[index]);
  buffer_append_text(source, "}\n");
}
