// Fills runs: a cell for each word or ideograph, with the glue after it.
#pragma once

#include "engine/passes/runs/cells.h"
#include "engine/passes/runs/words.h"

enum { RUN_CELLS = 120 };

// The run being filled. It is the builder's tail.
typedef struct {
  Builder *builder;
  WordStore *store;
  Run *run;
  Node before_run;
  Cell *next, *limit;
  Side side; // of the last cell or node, while no joint follows it
} RunWriter;

// It would keep the glue after it from being discarded.
NEVER_INLINE void drop_empty_run(Builder *builder, Node before) {
  node_free(&builder->engine->pool, node_remove_after(&builder->engine->pool, before));
  builder->tail = builder->before_token = before;
}

ALWAYS_INLINE void close_run(RunWriter *writer) {
  if (!writer->run) return;
  writer->run->end = (uint32_t)(writer->next - writer->run->cells);
  if (UNLIKELY(!writer->run->end)) drop_empty_run(writer->builder, writer->before_run);
  writer->run = NULL;
  writer->next = writer->limit = NULL;
}

NEVER_INLINE Run *append_run(Builder *builder, uint32_t capacity) {
  Engine *const engine = builder->engine;
  Workspace *const workspace = engine->workspace;
  if (!workspace->words || word_store_is_full(workspace->words)) workspace_renew_words(engine);
  builder_append(builder,
                 run_new(&engine->pool, capacity, &workspace->words->users, builder->attributes));
  builder->before_token = builder->tail;
  builder->had_glyph_before_token = true;
  return run_of(&engine->pool, builder->tail);
}

ALWAYS_INLINE void open_run(RunWriter *writer, uint32_t capacity) {
  close_run(writer);
  writer->before_run = writer->builder->tail;
  writer->run = append_run(writer->builder, capacity);
  writer->store = run_store(writer->run);
  writer->next = writer->run->cells;
  writer->limit = writer->next + capacity;
}

// A run has one attribute list, so a word in a group gets a run to itself.
NEVER_INLINE uint32_t regroup(Builder *builder, bool grouped) {
  const uint32_t period = builder->engine->options.attribute_changes;
  end_word(builder);
  if (!grouped) return period && period <= RUN_CELLS ? period - 1 : RUN_CELLS;
  builder_set_group(builder, true);
  return 1;
}

ALWAYS_INLINE void make_room(RunWriter *writer) {
  const bool grouped = word_is_grouped(writer->builder->engine);
  if (UNLIKELY(writer->next == writer->limit || grouped))
    open_run(writer, regroup(writer->builder, grouped));
}

// Needs room. False, with nothing added, for a text that is really several words.
ALWAYS_INLINE bool add_word_cell(RunWriter *writer, const char *text, size_t length, uint8_t glue) {
  WordStore *const store = writer->store;
  const uint32_t number = find_word(writer->builder->engine, store, text, length);
  if (number == NO_WORD) return false;
  *writer->next++ = (Cell){number, 0, glue, cell_flags(&store->words.items[number])};
  writer->builder->engine->workspace->word_lookups++;
  return true;
}

// Into the last cell if that has none yet; else as nodes.
ALWAYS_INLINE void add_joint(RunWriter *writer, Joint joint) {
  if (LIKELY(writer->side.kind >= SIDE_WESTERN)) {
    writer->next[-1].penalty = (int16_t)joint.penalty;
    writer->next[-1].glue = joint.glue;
    return;
  }
  Builder *const builder = writer->builder;
  close_run(writer);
  builder->tail = insert_joint(builder->engine, builder->tail, joint, builder->attributes);
  builder->before_token = builder->tail;
}

// Spaces what comes next from what came last.
ALWAYS_INLINE void join_cell(RunWriter *writer, Side right) {
  Builder *const builder = writer->builder;
  widow_note(&builder->widow, writer->side, right, builder->tail,
             writer->run ? (uint32_t)(writer->next - writer->run->cells) - 1 : 0);
  if (sides_join(writer->side, right)) add_joint(writer, joint_between(writer->side, right));
}

ALWAYS_INLINE void add_ideograph(RunWriter *writer, GlyphCode code, uint8_t rule) {
  const Side side = {SIDE_JAPANESE, &japanese_rules[rule]};
  join_cell(writer, side);
  make_room(writer);
  *writer->next++ = (Cell){.word = code, .flags = CELL_IDEOGRAPH};
  writer->side = side;
}

// The sides of a word are those of its first and last nodes, so it is set as nodes to see them.
NEVER_INLINE void find_sides(Engine *engine, const char *text, size_t length, Side sides[2]) {
  Pool *const pool = &engine->pool;
  const Node head = spell_in_scratch(engine, text, length);
  hyphenate_range(engine, head, NO_NODE, TYPED_HYPHENS_ONLY, true);
  const Node last = set_glyphs(engine, head, NO_NODE);
  sides[0] = side_of_node(engine, node_next(pool, head));
  sides[1] = side_of_node(engine, last);
  list_free(pool, node_cut_after(pool, head));
}

static inline bool is_japanese_at(const Builder *builder, const char *at, const char *end) {
  return at < end && engine_font(builder->engine, read_glyph(builder, &at))->is_japanese;
}

// Takes the Western word at `start`, and returns its end.
static inline const char *add_western(RunWriter *writer, const char *start, const char *end) {
  const Builder *const builder = writer->builder;
  const char *at = start;
  bool touches_japanese = writer->side.kind == SIDE_JAPANESE;
  for (Joint joint; at < end;) {
    const char *next = at;
    const uint32_t character = utf8_next(&next);
    if (separator_joint(character, &joint)) break;
    if (character > SOFT_HYPHEN && is_japanese_at(builder, at, end)) {
      touches_japanese = true;
      break;
    }
    at = next;
  }
  Side sides[2] = {{SIDE_WESTERN, japanese_rules}, {SIDE_WESTERN, japanese_rules}};
  if (touches_japanese) find_sides(builder->engine, start, (size_t)(at - start), sides);
  join_cell(writer, sides[0]);
  make_room(writer);
  add_word_cell(writer, start, (size_t)(at - start), JOINT_NONE);
  writer->side = sides[1];
  return at;
}

// Takes a separator, a Japanese character or a Western word.
NEVER_INLINE const char *add_item(RunWriter *writer, const char *at, const char *end) {
  const Builder *const builder = writer->builder;
  const char *next = at;
  const uint32_t character = utf8_next(&next);
  Joint joint;
  if (separator_joint(character, &joint)) {
    add_joint(writer, joint);
    writer->side.kind = SIDE_NONE;
    return next;
  }
  if (writer->side.kind == SIDE_JAPANESE &&
      attach_to_japanese(builder->engine, &writer->next[-1].word, character))
    return next;
  if (character <= SOFT_HYPHEN || !is_japanese_at(builder, at, end))
    return add_western(writer, at, end);
  const GlyphCode code = read_glyph(builder, &at);
  add_ideograph(writer, code, engine_character(builder->engine, code)->slot);
  return at;
}

FOR_EACH_CPU NEVER_INLINE void add_japanese_text(RunWriter *shared, const char *at,
                                                 const char *end) {
  Font *const font = font_set_japanese(shared->builder->engine->fonts);
  while (at < end) {
    RunWriter writer = *shared; // a copy can stay in registers
    while (at < end) {
      const char *next = at;
      const uint32_t character = utf8_next(&next);
      const Character *const metrics = font_character(font, character);
      if (UNLIKELY(!(metrics->flags & CHARACTER_PLAIN))) break;
      add_ideograph(&writer, code_of(font->id, character), metrics->slot);
      at = next;
    }
    *shared = writer;
    if (at < end) at = add_item(shared, at, end);
  }
}

NEVER_INLINE void add_items(RunWriter *writer, const char *at, const char *end) {
  while (at < end) at = add_item(writer, at, end);
}
