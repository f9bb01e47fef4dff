// From text to runs: a cell for each word or ideograph, with the glue after it.
#pragma once

#include "base/lanes.h"
#include "engine/passes/cells.h"
#include "engine/passes/words.h"

enum { RUN_CELLS = 120, SCAN_BYTES = 64, SCAN_BLOCKS = 16 };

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
  *writer->next++ = (Cell){number, 0, glue, store->words.items[number].flags & WORD_IRREGULAR};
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

// A bit for each space among the next SCAN_BYTES.
ALWAYS_INLINE uint64_t find_spaces(const char *at) {
  uint64_t spaces = 0;
#pragma GCC unroll 4
  for (size_t offset = 0; offset < SCAN_BYTES; offset += LANE_COUNT)
    spaces |= (uint64_t)lanes_bits(lanes_equal(lanes_load(at + offset), ' ')) << offset;
  return spaces;
}

// Takes the word from `start` to `stop`, and the space there unless `glue` is none.
NEVER_INLINE void add_token(RunWriter *writer, const char *start, const char *stop, uint8_t glue) {
  if (stop > start) make_room(writer);
  if (add_word_cell(writer, start, (size_t)(stop - start), glue)) return;
  writer->side = (Side){SIDE_NONE, japanese_rules};
  add_items(writer, start, stop + (glue != JOINT_NONE));
}

// Fills `starts` with the offset after each space in up to SCAN_BLOCKS, and returns their number.
// A block's first few are written whether they exist or not, as their number cannot be predicted.
ALWAYS_INLINE size_t find_word_starts(const char *text, size_t offset, size_t length,
                                      uint32_t *starts) {
  enum { USUAL_SPACES = 16 };
  const uint32_t *const first = starts;
  for (size_t block = 0; block < SCAN_BLOCKS && offset < length; block++, offset += SCAN_BYTES) {
    __builtin_prefetch(text + offset + (size_t)SCAN_BLOCKS * SCAN_BYTES);
    uint64_t spaces = find_spaces(text + offset);
    if (length - offset < SCAN_BYTES) spaces &= (UINT64_C(1) << (length - offset)) - 1;
    uint32_t *const end = starts + __builtin_popcountll(spaces);
    do {
#pragma GCC unroll 16
      for (size_t index = 0; index < USUAL_SPACES; index++, spaces &= spaces - 1)
        *starts++ = (uint32_t)offset + 1 + (uint32_t)__builtin_ctzll(spaces | UINT64_C(1) << 63);
    } while (UNLIKELY(spaces));
    starts = end;
  }
  return (size_t)(starts - first);
}

// A word, and the stored word that its first probe of the cache finds.
typedef struct {
  WordKey key;
  const Word *found;
} Probe;

// Probing for many words at once lets their cache misses overlap. An empty or long word gets a key
// that nothing matches.
ALWAYS_INLINE void probe_words(const WordStore *store, const char *text, const uint32_t *starts,
                               size_t count, Probe *probes) {
  const Word *const words = store->words.items;
  for (size_t index = 0; index < count; index++) {
    const size_t length = starts[index + 1] - 1 - starts[index];
    const WordKey key = LIKELY(length - 1 < sizeof key)
                            ? short_word_key(text + starts[index], length)
                            : (WordKey){0, 1};
    probes[index] = (Probe){key, &words[store->slots[home_slot(key)]]};
    __builtin_prefetch(probes[index].found);
  }
}

// Takes words with a space after each, and returns how many: all that the run has room for, or up
// to one that is no single word.
ALWAYS_INLINE size_t add_spaced_words(RunWriter *writer, const char *text, const uint32_t *starts,
                                      size_t count) {
  Engine *const engine = writer->builder->engine;
  WordStore *const store = writer->store;
  Cell *const cells = writer->next;
  if (!cells) return 0;
  if (count > (size_t)(writer->limit - cells)) count = (size_t)(writer->limit - cells);
  if (count > words_before_group(engine)) count = words_before_group(engine);
  Probe probes[RUN_CELLS];
  probe_words(store, text, starts, count, probes);
  const Word *const words = store->words.items; // a run's worth of new words cannot move them
  size_t index = 0;
  for (; index < count; index++) {
    const Word *word = probes[index].found;
    if (UNLIKELY(!keys_equal(word->key, probes[index].key))) {
      word = &words[find_word(engine, store, text + starts[index],
                              starts[index + 1] - 1 - starts[index])];
      if (word == words) break;
    }
    cells[index] = (Cell){(uint32_t)(word - words), 0, JOINT_SPACE, word->flags & WORD_IRREGULAR};
  }
  writer->next += index;
  engine->workspace->word_lookups += index;
  engine->workspace->words_since_group += (uint32_t)index;
  return index;
}

FOR_EACH_CPU NEVER_INLINE void add_spaced_text(RunWriter *writer, const char *text, size_t length) {
  uint32_t starts[1 + (SCAN_BLOCKS + 1) * SCAN_BYTES];
  starts[0] = 0;
  for (size_t offset = 0; offset < length; offset += (size_t)SCAN_BLOCKS * SCAN_BYTES) {
    const size_t count = find_word_starts(text, offset, length, starts + 1);
    for (size_t index = 0; index < count; index++) {
      index += add_spaced_words(writer, text, starts + index, count - index);
      if (index < count)
        add_token(writer, text + starts[index], text + starts[index + 1] - 1, JOINT_SPACE);
    }
    starts[0] = starts[count];
  }
  add_token(writer, text + starts[0], text + length, JOINT_NONE);
}

// Takes text that starts a token and ends one.
static inline void add_runs(Builder *builder, const char *at, const char *end, uint32_t flags) {
  Engine *const engine = builder->engine;
  RunWriter writer = {.builder = builder, .side = side_of_node(engine, builder->tail)};
  if (flags & PARAGRAPH_IS_JAPANESE)
    add_japanese_text(&writer, at, end);
  else if (flags & PARAGRAPH_HAS_CJK)
    add_items(&writer, at, end);
  else
    add_spaced_text(&writer, at, (size_t)(end - at));
  close_run(&writer);
  end_word(builder);
}
