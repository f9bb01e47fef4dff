// Gathers characters and nodes into paragraphs and boxes, and hands each to the passes.
#include "engine/macro/input.h"

enum {
  STYLE_INLINES = 3,    // kept free at the start of each list, for its first style
  NODE_COST_BYTES = 16, // what a node counts towards the limit on a paragraph
  BOXED_COST_BYTES = 8, // and a byte in a box, whose nodes are already made
  BOX_DEPTH_LIMIT = MAX_NESTING - 16,
  LIST_WORK = 1024,
  BYTE_WORK = 16,
};

static Style current_style(Engine *engine) {
  return (Style){attributes_current(&engine->pool), engine->font, engine_word_rules(engine)};
}

// Writes what changes one style into another, and returns how many inlines that takes.
static uint32_t change_style(Pool *pool, const Style *from, const Style *to, uint32_t offset,
                             Inline *inlines) {
  uint32_t count = 0;
  if (from->attributes != to->attributes)
    inlines[count++] =
        (Inline){offset, INLINE_ATTRIBUTES, .node = attributes_retain(pool, to->attributes)};
  if (from->font != to->font) inlines[count++] = (Inline){offset, INLINE_FONT, .font = to->font};
  if (!rules_equal(from->rules, to->rules))
    inlines[count++] = (Inline){offset, INLINE_RULES, .rules = to->rules};
  return count;
}

static void open_list(Processor *processor, bool is_box) {
  if (processor->list_depth == BOX_DEPTH_LIMIT)
    fail_runaway(processor, BOX_DEPTH_LIMIT, "nested boxes");
  if (processor->list_depth == processor->lists.count)
    require_memory(processor, ARRAY_PUSH(&processor->lists, (OpenList){0}));
  OpenList *const list = processor->list = &processor->lists.items[processor->list_depth++];
  require_memory(processor, ARRAY_RESERVE(&list->inlines, STYLE_INLINES));
  list->inlines.count = STYLE_INLINES;
  list->text.length = 0;
  list->is_box = is_box;
  list->first_style = list->style = current_style(processor->engine);
  attributes_retain(&processor->engine->pool, list->first_style.attributes);
  processor->style_is_stale = false;
}

ALWAYS_INLINE void check_length(Processor *processor) {
  if (UNLIKELY(++processor->gathered_bytes > PARAGRAPH_LIMIT_BYTES))
    fail_runaway(processor, PARAGRAPH_LIMIT_BYTES, "characters in a paragraph");
}

static Inline *room_for_inlines(Processor *processor, size_t count) {
  OpenList *const list = processor->list;
  require_memory(processor, ARRAY_RESERVE(&list->inlines, list->inlines.count + count));
  return list->inlines.items + list->inlines.count;
}

static void count_inlines(Processor *processor, size_t count) {
  processor->list->inlines.count += count;
  processor->gathered_bytes += count * NODE_COST_BYTES;
}

static void refresh_style(Processor *processor) {
  OpenList *const list = processor->list;
  const Style style = current_style(processor->engine);
  Inline *const room = room_for_inlines(processor, STYLE_INLINES);
  count_inlines(processor, change_style(&processor->engine->pool, &list->style, &style,
                                        (uint32_t)list->text.length, room));
  list->style = style;
  processor->style_is_stale = false;
}

// The source is valid until the next list opens.
static Source close_list(Processor *processor) {
  Pool *const pool = &processor->engine->pool;
  OpenList *const list = processor->list;
  processor->list = --processor->list_depth ? list - 1 : NULL;
  processor->style_is_stale = true;
  processor->gathered_bytes += list->text.length * BOXED_COST_BYTES;
  if (!processor->list) processor->gathered_bytes = 0;
  charge_work(processor, LIST_WORK + (list->text.length + list->inlines.count) * BYTE_WORK);

  // The passes start in the style that is current now, at the list's end.
  const Style style = current_style(processor->engine);
  Inline changes[STYLE_INLINES];
  const uint32_t count = change_style(pool, &style, &list->first_style, 0, changes);
  attributes_release(pool, list->first_style.attributes);
  const size_t first = STYLE_INLINES - count;
  memcpy(list->inlines.items + first, changes, count * sizeof *changes);

  char *const padding = buffer_room(&list->text, TEXT_PADDING);
  require_memory(processor, padding != NULL);
  memset(padding, 0, TEXT_PADDING);
  const uint32_t flags = text_paragraph_flags(list->text.bytes, list->text.length,
                                              processor->text->flags & PARAGRAPH_HAS_CJK);
  return (Source){{list->text.bytes, (uint32_t)list->text.length, flags},
                  list->inlines.items + first,
                  list->inlines.count - first,
                  false};
}

void add_character(Processor *processor, uint32_t character) {
  if (UNLIKELY(!processor->list)) open_list(processor, false);
  if (UNLIKELY(processor->style_is_stale)) refresh_style(processor);
  check_length(processor);
  put_character(&processor->list->text, character);
}

// Between paragraphs, it goes to the page.
static void add_node(Processor *processor, Node node) {
  Engine *const engine = processor->engine;
  if (processor->list) {
    *room_for_inlines(processor, 1) =
        (Inline){(uint32_t)processor->list->text.length, INLINE_NODE, .node = node};
    count_inlines(processor, 1);
    check_length(processor);
  } else {
    charge_work(processor, LIST_WORK);
    engine->passes->contribute(engine, node);
  }
  engine_phase(engine, PHASE_EXPAND);
}

void add_spacing(Processor *processor, Command command) {
  Pool *const pool = &processor->engine->pool;
  if (command == COMMAND_HSKIP) {
    if (!processor->list) open_list(processor, false);
    const GlueSpec glue = scan_glue(processor);
    if (glue.shrink && glue.shrink_order && !processor->list->is_box)
      macro_fail(processor, "glue in a paragraph may not shrink infinitely");
    add_node(processor, glue_new(pool, GLUE_USER, glue, attributes_current(pool)));
  } else if (command == COMMAND_KERN) {
    const scaled width = scan_dimension(processor);
    add_node(processor, kern_new(pool, KERN_USER, width, attributes_current(pool)));
  } else {
    const int32_t penalty = scan_integer(processor);
    add_node(processor, penalty_new(pool, PENALTY_USER, penalty, attributes_current(pool)));
  }
}

void begin_box(Processor *processor) {
  const bool is_exact = scan_keyword(processor, "to");
  const scaled size = is_exact || scan_keyword(processor, "spread") ? scan_dimension(processor) : 0;
  scan_left_brace(processor, "hbox");
  begin_group(processor, true);
  open_list(processor, true);
  processor->list->size = size;
  processor->list->mode = is_exact ? PACK_EXACTLY : PACK_ADDITIONAL;
}

void end_box(Processor *processor) {
  Engine *const engine = processor->engine;
  const OpenList *const list = processor->list;
  const Source source = close_list(processor);
  const char *const group = processor->list ? "hbox" : "adjusted_hbox";
  add_node(processor, engine->passes->hbox(engine, &source, group, list->size, list->mode));
}

void end_paragraph(Processor *processor) {
  if (!processor->list || processor->list->is_box) return;
  Engine *const engine = processor->engine;
  const Source source = close_list(processor);
  engine->passes->paragraph(engine, &source);
  engine_phase(engine, PHASE_EXPAND);
}
