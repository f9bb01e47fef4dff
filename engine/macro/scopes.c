// Groups, and the save stack that undoes local assignments at their end.
#include "engine/macro/processor.h"

static uint16_t level_for(const Processor *processor, bool global) {
  return global ? 0 : (uint16_t)processor->groups.count;
}

static void check_room(Processor *processor, size_t saved_count) {
  if (UNLIKELY(saved_count >= SAVE_LIMIT)) fail_runaway(processor, SAVE_LIMIT, "saved values");
}

static void save(Processor *processor, Saved saved) {
  check_room(processor, processor->saved.count);
  require_memory(processor, ARRAY_PUSH(&processor->saved, saved));
}

ALWAYS_INLINE void drop_meaning(Processor *processor, Meaning meaning) {
  if (meaning.command == COMMAND_MACRO) release_macro(processor, (uint32_t)meaning.value);
}

void set_meaning(Processor *processor, Token name, Meaning meaning, bool global) {
  Meaning *const current = &processor->names.meanings.items[name - FIRST_NAME];
  meaning.level = level_for(processor, global);
  if (meaning.level && meaning.level != current->level)
    save(processor, (Saved){*current, name - FIRST_NAME, true});
  else
    drop_meaning(processor, *current);
  *current = meaning;
}

void set_register(Processor *processor, uint32_t index, int32_t value, bool global) {
  int32_t *const current = register_address(processor, index);
  uint16_t *const level = &processor->register_levels[index];
  const uint16_t new_level = level_for(processor, global);
  if (new_level && new_level != *level)
    save(processor, (Saved){{.level = *level, .value = *current}, index, false});
  processor->style_is_stale |= index == LANGUAGE_REGISTER;
  *level = new_level;
  *current = value;
}

void set_attribute(Processor *processor, uint32_t index, int32_t value, bool global) {
  Pool *const pool = &processor->engine->pool;
  check_room(processor, pool->attributes.saved.count);
  attributes_assign(pool, index, value, global);
  processor->style_is_stale = true;
}

void begin_group(Processor *processor, bool is_box) {
  if (processor->groups.count == GROUP_LIMIT) fail_runaway(processor, GROUP_LIMIT, "open groups");
  const Group group = {processor->saved.count, processor->line, is_box};
  require_memory(processor, ARRAY_PUSH(&processor->groups, group));
  attributes_begin_group(&processor->engine->pool);
}

// What was set globally in the meantime stays.
static void restore(Processor *processor, const Saved *saved) {
  if (saved->is_name) {
    Meaning *const current = &processor->names.meanings.items[saved->index];
    drop_meaning(processor, current->level ? *current : saved->before);
    if (current->level) *current = saved->before;
  } else if (processor->register_levels[saved->index]) {
    processor->register_levels[saved->index] = saved->before.level;
    *register_address(processor, saved->index) = saved->before.value;
  }
}

bool end_group(Processor *processor) {
  if (!processor->groups.count) macro_fail(processor, "unbalanced group: this } closes no {");
  Engine *const engine = processor->engine;
  const Group group = processor->groups.items[--processor->groups.count];
  // The attributes' own stack also holds a mark for the group.
  const size_t saved_count = processor->saved.count + engine->pool.attributes.saved.count - 1;
  while (processor->saved.count > group.saved_count)
    restore(processor, &processor->saved.items[--processor->saved.count]);
  attributes_end_group(&engine->pool);
  engine->counters.restores +=
      saved_count - group.saved_count - engine->pool.attributes.saved.count;
  processor->style_is_stale = true;
  return group.is_box;
}
