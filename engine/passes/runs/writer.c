#include "engine/passes/runs/writer.h"

#include "base/utf8.h"
#include "engine/passes/glyphs/shaping.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/input/ends.h"
#include "engine/passes/input/source.h"
#include "engine/passes/runs/spaced_text.h"
#include "engine/passes/words/entries.h"

// Starts a segment with the nodes that the builder has made since the last one.
static inline void open_segment(Builder *builder, uint32_t first) {
  Engine *const engine = builder->engine;
  Pool *const pool = &engine->pool;
  PUSH_OR_FAIL(engine, &engine->workspace->cells.segments,
               (Segment){.nodes = node_cut_after(pool, engine->horizontal),
                         .first = first,
                         .attributes = attributes_retain(pool, builder->attributes)});
  builder->tail = builder->before_token = engine->horizontal;
  builder->had_glyph_before_token = true;
}

// A segment has one attribute list, so a word in a group gets one to itself.
NEVER_INLINE CellRoom renew_room(Builder *builder, CellRoom room, bool is_grouped) {
  Engine *const engine = builder->engine;
  CellParagraph *const paragraph = &engine->workspace->cells;
  const size_t count = (size_t)(room.next - paragraph->cells.items);
  const bool goes_on = room.limit == paragraph->cells.items + paragraph->cells.capacity &&
                       builder->tail == engine->horizontal && !builder->in_group && !is_grouped;
  end_word(builder);
  if (is_grouped) builder_set_group(builder, true);
  if (!goes_on) open_segment(builder, (uint32_t)count);
  RESERVE_OR_FAIL(engine, &paragraph->cells, count + 2);
  SizedCell *const cells = paragraph->cells.items;
  return (CellRoom){cells + count, cells + (is_grouped ? count + 1 : paragraph->cells.capacity)};
}

SizedCell *add_cell(CellWriter *writer) {
  const bool is_grouped = word_is_grouped(writer->builder->engine);
  if (UNLIKELY(writer->room.next == writer->room.limit || is_grouped))
    writer->room = renew_room(writer->builder, writer->room, is_grouped);
  return writer->room.next++;
}

bool add_word_cell(CellWriter *writer, const char *text, size_t length, uint8_t glue) {
  Engine *const engine = writer->builder->engine;
  WordStore *const store = engine->workspace->words;
  const uint32_t number = find_word(engine, store, text, length);
  if (number == NO_WORD) return false;
  cell_set_word(add_cell(writer), &store->words.items[number], number, glue);
  engine->workspace->word_lookups++;
  return true;
}

ALWAYS_INLINE void set_joint(Cell *cell, Joint joint) {
  cell->penalty = (int16_t)joint.penalty;
  cell->glue = joint.glue;
}

// Into the last cell if that has none yet; else as nodes, which end the segment.
ALWAYS_INLINE void add_joint(CellWriter *writer, Joint joint) {
  if (LIKELY(writer->side.kind >= SIDE_WESTERN)) {
    set_joint(&writer->room.next[-1].cell, joint);
    return;
  }
  Builder *const builder = writer->builder;
  writer->room.limit = writer->room.next;
  builder->tail = insert_joint(builder->engine, builder->tail, joint, builder->attributes);
  builder->before_token = builder->tail;
}

// For the widow: that of the joint before the next cell.
ALWAYS_INLINE uint32_t next_place(const CellWriter *writer) {
  return (uint32_t)(writer->room.next - writer->builder->engine->workspace->cells.cells.items) + 1;
}

// Spaces what comes next from what came last.
ALWAYS_INLINE void join_cell(CellWriter *writer, Side right) {
  widow_note(&writer->widow, writer->side, right, next_place(writer));
  if (sides_join(writer->side, right)) add_joint(writer, joint_between(writer->side, right));
}

ALWAYS_INLINE Side ideograph_side(const Character *metrics) {
  return (Side){SIDE_JAPANESE, &japanese_rules[metrics->slot]};
}

ALWAYS_INLINE void add_ideograph(CellWriter *writer, GlyphCode code, const Character *metrics) {
  const Side side = ideograph_side(metrics);
  join_cell(writer, side);
  cell_set_ideograph(add_cell(writer), code, metrics);
  writer->side = side;
}

// Takes the Western word at `start`, and returns its end.
static inline const char *add_western(CellWriter *writer, const char *start, const char *end) {
  const Builder *const builder = writer->builder;
  const char *const stop = find_token_end(builder, start, end);
  Side sides[2] = {{SIDE_WESTERN, japanese_rules}, {SIDE_WESTERN, japanese_rules}};
  const char *next = stop;
  Joint joint;
  if (writer->side.kind == SIDE_JAPANESE ||
      (stop < end && !separator_joint(utf8_next(&next), &joint)))
    find_sides(builder->engine, start, (size_t)(stop - start), sides);
  join_cell(writer, sides[0]);
  add_word_cell(writer, start, (size_t)(stop - start), JOINT_NONE);
  writer->side = sides[1];
  return stop;
}

// False unless the character is a mark that becomes part of the ideograph before it.
static inline bool attach_to_cell(CellWriter *writer, uint32_t character) {
  if (writer->side.kind != SIDE_JAPANESE) return false;
  const Engine *const engine = writer->builder->engine;
  SizedCell *const last = writer->room.next - 1;
  if (!attach_to_japanese(engine, &last->cell.word, character)) return false;
  cell_set_ideograph(last, last->cell.word, engine_character(engine, last->cell.word));
  return true;
}

const char *add_item(CellWriter *writer, const char *at, const char *end) {
  const Builder *const builder = writer->builder;
  const char *next = at;
  const uint32_t character = utf8_next(&next);
  Joint joint;
  if (separator_joint(character, &joint)) {
    add_joint(writer, joint);
    writer->side.kind = SIDE_NONE;
    return next;
  }
  if (attach_to_cell(writer, character)) return next;
  if (!is_japanese_at(builder, at)) return add_western(writer, at, end);
  const GlyphCode code = read_glyph(builder, &at);
  add_ideograph(writer, code, engine_character(builder->engine, code));
  return at;
}

enum { IDEOGRAPHS_AT_ONCE = 128 };

// Looks up plain characters of the font from *cursor on, and returns how many. In a loop of its
// own, many cache misses overlap.
ALWAYS_INLINE size_t find_ideographs(Font *font, const char **cursor, const char *end, size_t most,
                                     uint32_t *characters, const Character **found) {
  const char *at = *cursor;
  size_t count = 0;
  for (const char *after = at; count < most && at < end; count++, at = after) {
    characters[count] = utf8_next(&after);
    found[count] = font_character(font, characters[count]);
    if (UNLIKELY(!(found[count]->flags & CHARACTER_PLAIN))) break;
  }
  *cursor = at;
  return count;
}

// After an ideograph: takes some of those that follow, and returns their end.
ALWAYS_INLINE const char *add_ideographs(CellWriter *writer, const char *at, const char *end) {
  Engine *const engine = writer->builder->engine;
  Font *const font = font_set_japanese(engine->fonts);
  const GlyphCode font_code = code_of(font->id, 0);
  SizedCell *next = writer->room.next;
  size_t room = (size_t)(writer->room.limit - next);
  if (room > words_before_group(engine)) room = words_before_group(engine);
  if (room > IDEOGRAPHS_AT_ONCE) room = IDEOGRAPHS_AT_ONCE;
  uint32_t characters[IDEOGRAPHS_AT_ONCE];
  const Character *found[IDEOGRAPHS_AT_ONCE];
  const size_t count = find_ideographs(font, &at, end, room, characters, found);
  Side left = {SIDE_JAPANESE, writer->side.rule};
  Widow widow = writer->widow;
  const uint32_t place = next_place(writer);
  for (size_t index = 0; index < count; index++) {
    const Side right = ideograph_side(found[index]);
    widow_note(&widow, left, right, place + (uint32_t)index);
    set_joint(&next[-1].cell, joint_between(left, right));
    cell_set_ideograph(next++, font_code | characters[index], found[index]);
    left = right;
  }
  engine->workspace->words_since_group += (uint32_t)count;
  writer->room.next = next;
  writer->side = left;
  writer->widow = widow;
  return at;
}

FOR_EACH_CPU NEVER_INLINE void add_japanese_text(CellWriter *writer, const char *at,
                                                 const char *end) {
  while (at < end) {
    at = add_item(writer, at, end);
    if (writer->side.kind == SIDE_JAPANESE) at = add_ideographs(writer, at, end);
  }
}

// The builder's TokenReader. A paragraph with Japanese in it comes in one piece.
static void read_cells(Builder *builder, const Source *source, const char *at, const char *end) {
  Engine *const engine = builder->engine;
  CellParagraph *const paragraph = &engine->workspace->cells;
  const Node before = builder->tail;
  RESERVE_OR_FAIL(engine, &paragraph->cells, paragraph->cells.count + 1);
  SizedCell *const next = paragraph->cells.items + paragraph->cells.count;
  const bool follows_indent = node_is(&engine->pool, before, NODE_HLIST, BOX_INDENT);
  CellWriter writer = {.builder = builder,
                       .room = {next, next},
                       .side = {follows_indent ? SIDE_START : SIDE_NONE, japanese_rules}};
  if (is_spaced(source))
    add_spaced_text(&writer, source, at, (size_t)(end - at));
  else if (source->text.flags & PARAGRAPH_IS_JAPANESE)
    add_japanese_text(&writer, at, end);
  else
    while (at < end) at = add_item(&writer, at, end);
  end_word(builder);
  paragraph->cells.count = (size_t)(writer.room.next - paragraph->cells.items);

  const uint32_t place = widow_place(&writer.widow);
  if (place == 1) add_widow_penalty(&engine->pool, before);
  if (place <= 1) return;
  Cell *const cell = &paragraph->cells.items[place - 2].cell;
  cell->penalty = (int16_t)(cell->penalty + japanese_widow_penalty);
}

void write_cells(Engine *engine, Node head, const Source *source) {
  CellParagraph *const paragraph = &engine->workspace->cells;
  paragraph->cells.count = paragraph->segments.count = 0;
  paragraph->has_text_cells = false;
  Builder builder = start_builder(engine, head, source, read_cells);
  const Node tail = build_list(&builder, source);
  if (tail == head && paragraph->cells.count)
    paragraph->cells.items[paragraph->cells.count - 1].cell.glue = JOINT_NONE;
  paragraph->all_written += paragraph->cells.count;
  end_paragraph(engine, head, tail);
  open_segment(&builder, (uint32_t)paragraph->cells.count);
}
