#include "nodes/attributes.h"

enum { ATTRIBUTE_GROUP = -1 };

static Attribute entry_at(const Pool *pool, Node entry) {
  return (Attribute){attribute_number(pool, entry), attribute_value(pool, entry)};
}

static void want(Pool *pool, Attribute attribute) {
  if (attribute.value != UNSET_ATTRIBUTE && !ARRAY_PUSH(&pool->attributes.wanted, attribute))
    pool_out_of_memory(pool);
}

// A set is kept as a header, which has its list and the count of its entries, and then those.
static bool is_wanted(const AttributeState *state, const Attribute *set) {
  return (size_t)set->value == state->wanted.count &&
         memcmp(set + 1, state->wanted.items, state->wanted.count * sizeof *set) == 0;
}

static Node add_wanted(Pool *pool, uint64_t key) {
  AttributeState *const state = &pool->attributes;
  const size_t count = state->wanted.count;
  if (!ARRAY_RESERVE(&state->sets, state->sets.count + 1 + count)) pool_out_of_memory(pool);
  const Node list = attribute_list_new(pool);
  Attribute *const set = state->sets.items + state->sets.count;
  set[0] = (Attribute){(int32_t)list, (int32_t)count};
  Node tail = list;
  for (size_t index = 0; index < count; index++)
    tail = attribute_insert(pool, tail, set[1 + index] = state->wanted.items[index]);
  if (!map_set(&state->interned, key, (uint32_t)state->sets.count + 1)) pool_out_of_memory(pool);
  state->sets.count += 1 + count;
  return list;
}

// The one list of the entries that are wanted.
static Node intern(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  if (!state->wanted.count) return NO_NODE;
  uint64_t key = hash_bytes(0, state->wanted.items, state->wanted.count * sizeof(Attribute));
  for (uint32_t place = 0; (place = map_get(&state->interned, key)); key++)
    if (is_wanted(state, &state->sets.items[place - 1]))
      return (Node)state->sets.items[place - 1].number;
  return add_wanted(pool, key);
}

Node attributes_intern_registers(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  state->wanted.count = 0;
  for (size_t index = 0; index < state->registers.count; index++)
    want(pool, (Attribute){(int32_t)index, state->registers.items[index].value});
  return intern(pool);
}

static Node intern_with(Pool *pool, Node list, Attribute attribute) {
  pool->attributes.wanted.count = 0;
  Node entry = list ? node_next(pool, list) : NO_NODE;
  for (; entry && attribute_number(pool, entry) < attribute.number; entry = node_next(pool, entry))
    want(pool, entry_at(pool, entry));
  want(pool, attribute);
  for (; entry; entry = node_next(pool, entry))
    if (attribute_number(pool, entry) != attribute.number) want(pool, entry_at(pool, entry));
  return intern(pool);
}

Node attributes_copy(Pool *pool, Node list) {
  if (pool->layout.interns_attributes) return list;
  const Node copy = attribute_list_new(pool);
  Node tail = copy;
  for (Node entry = list ? node_next(pool, list) : NO_NODE; entry; entry = node_next(pool, entry))
    tail = attribute_insert(pool, tail, entry_at(pool, entry));
  return copy;
}

void attributes_drop_cache(Pool *pool) {
  const Node list = pool->attributes.cached;
  pool->attributes.cached = NO_NODE;
  pool->attributes.stale = true;
  // LuaTeX's cache holds no reference, but a list that no node took must still go.
  if (!pool->layout.keeps_attribute_cache) attributes_retain(pool, list);
  attributes_release(pool, list);
}

int32_t attributes_register(const Pool *pool, uint32_t index) {
  const AttributeState *const state = &pool->attributes;
  return index < state->registers.count ? state->registers.items[index].value : UNSET_ATTRIBUTE;
}

static void save(Pool *pool, SavedAttribute saved) {
  if (!ARRAY_PUSH(&pool->attributes.saved, saved)) pool_out_of_memory(pool);
}

static void void_saved_lists(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  for (size_t index = 0; index < state->saved.count; index++) {
    SavedAttribute *const saved = &state->saved.items[index];
    attributes_release(pool, saved->cached);
    saved->cached = NO_NODE;
  }
}

void attributes_assign(Pool *pool, uint32_t index, int32_t value, bool global) {
  AttributeState *const state = &pool->attributes;
  while (state->registers.count <= index)
    if (!ARRAY_PUSH(&state->registers, (AttributeRegister){.value = UNSET_ATTRIBUTE}))
      pool_out_of_memory(pool);
  AttributeRegister *const target = &state->registers.items[index];
  if (!global && target->level != state->level)
    save(pool, (SavedAttribute){(int32_t)index, target->value, target->level, NO_NODE});
  if (global && pool->layout.keeps_attribute_cache) void_saved_lists(pool);
  if (!pool->layout.keeps_attribute_cache || target->value != value) attributes_drop_cache(pool);
  *target = (AttributeRegister){value, global ? 0 : state->level};
}

void attributes_begin_group(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  const Node kept = pool->layout.keeps_attribute_cache ? state->cached : NO_NODE;
  save(pool, (SavedAttribute){.index = ATTRIBUTE_GROUP, .cached = kept});
  attributes_retain(pool, kept);
  state->level++;
}

void attributes_end_group(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  SavedAttribute saved = state->saved.items[--state->saved.count];
  for (; saved.index != ATTRIBUTE_GROUP; saved = state->saved.items[--state->saved.count]) {
    AttributeRegister *const target = &state->registers.items[saved.index];
    if (target->level) *target = (AttributeRegister){saved.value, saved.level};
  }
  state->level--;
  attributes_drop_cache(pool);
  state->cached = saved.cached;
  state->stale = !saved.cached;
}

void node_set_attribute(Pool *pool, Node node, int32_t index, int32_t value) {
  Node list = node_attributes(pool, node);
  if (attributes_find(pool, list, index) == value) return;
  if (pool->layout.interns_attributes) {
    node_set_attributes(pool, node, intern_with(pool, list, (Attribute){index, value}));
    return;
  }
  const bool always_copies = pool->layout.keeps_attribute_cache;
  if (!list || always_copies || attribute_value(pool, list) > 1 ||
      list == pool->attributes.cached) {
    list = attributes_copy(pool, list);
    node_set_attributes(pool, node, list);
  }
  Node before = list;
  Node entry = node_next(pool, list);
  for (; entry && attribute_number(pool, entry) < index; entry = node_next(pool, entry))
    before = entry;
  if (!entry || attribute_number(pool, entry) != index) {
    attribute_insert(pool, before, (Attribute){index, value});
  } else if (always_copies && value == UNSET_ATTRIBUTE) {
    node_set_next(pool, before, node_next(pool, entry));
    attribute_entry_free(pool, entry);
  } else {
    attribute_set_value(pool, entry, value);
  }
}
