#include "nodes/attributes.h"

enum { ATTRIBUTE_GROUP = -1 };

ALWAYS_INLINE Node entry_new(Pool *pool, NodeType type, Attribute attribute, Node next) {
  const KindLayout *const kind = type_layout(pool, NODE_ATTRIBUTE);
  const Node entry = pool_take(pool, kind->words, BLOCK_RECORD);
  if (UNLIKELY(kind->bytes != 2 * WORD_BYTES)) node_clear(pool, entry, NODE_ATTRIBUTE); // padding
  node_set_tag(pool, entry, tag_of(type, 0));
  node_set_next(pool, entry, next);
  attribute_set_number(pool, entry, attribute.number);
  attribute_set_value(pool, entry, attribute.value);
  node_note_birth(pool, entry);
  return entry;
}

static Attribute entry_at(const Pool *pool, Node entry) {
  return (Attribute){attribute_number(pool, entry), attribute_value(pool, entry)};
}

ALWAYS_INLINE void entry_free(Pool *pool, Node entry) {
  node_release(pool, entry, type_layout(pool, NODE_ATTRIBUTE)->words, BLOCK_RECORD);
}

static Node list_new(Pool *pool) {
  pool->attributes.lists_built++;
  return entry_new(pool, NODE_ATTRIBUTE_LIST, (Attribute){0}, NO_NODE);
}

static Node insert_entry(Pool *pool, Node before, Attribute attribute) {
  const Node entry = entry_new(pool, NODE_ATTRIBUTE, attribute, node_next(pool, before));
  node_set_next(pool, before, entry);
  return entry;
}

static void want(Pool *pool, Attribute attribute) {
  if (attribute.value != UNSET_ATTRIBUTE && !ARRAY_PUSH(&pool->attributes.wanted, attribute))
    pool_out_of_memory(pool);
}

static bool is_wanted(const Pool *pool, Node list) {
  const AttributeState *const state = &pool->attributes;
  for (size_t index = 0; index < state->wanted.count; index++) {
    list = node_next(pool, list);
    if (!list || attribute_number(pool, list) != state->wanted.items[index].number ||
        attribute_value(pool, list) != state->wanted.items[index].value)
      return false;
  }
  return !node_next(pool, list);
}

// The one list of the entries that were wanted since the last call.
static Node intern(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  const size_t count = state->wanted.count;
  if (!count) return NO_NODE;
  uint64_t key = hash_bytes(0, state->wanted.items, count * sizeof(Attribute));
  Node list = map_get(&state->interned, key);
  while (list && !is_wanted(pool, list)) list = map_get(&state->interned, ++key);
  state->wanted.count = 0;
  if (list) return list;
  Node tail = list = list_new(pool);
  for (size_t index = 0; index < count; index++)
    tail = insert_entry(pool, tail, state->wanted.items[index]);
  state->interned_nodes += 1 + count;
  if (!map_set(&state->interned, key, list)) pool_out_of_memory(pool);
  return list;
}

static Node intern_with(Pool *pool, Node list, Attribute attribute) {
  Node entry = list ? node_next(pool, list) : NO_NODE;
  for (; entry && attribute_number(pool, entry) < attribute.number; entry = node_next(pool, entry))
    want(pool, entry_at(pool, entry));
  want(pool, attribute);
  for (; entry; entry = node_next(pool, entry))
    if (attribute_number(pool, entry) != attribute.number) want(pool, entry_at(pool, entry));
  return intern(pool);
}

void attributes_free(Pool *pool, Node list) {
  if (list == pool->attributes.cached) {
    pool->attributes.cached = NO_NODE;
    pool->attributes.stale = true;
  }
  while (list) {
    const Node next = node_next(pool, list);
    entry_free(pool, list);
    list = next;
  }
}

Node attributes_copy(Pool *pool, Node list) {
  if (pool->layout.interns_attributes) return list;
  const Node copy = list_new(pool);
  Node tail = copy;
  for (Node entry = list ? node_next(pool, list) : NO_NODE; entry; entry = node_next(pool, entry))
    tail = insert_entry(pool, tail, entry_at(pool, entry));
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

static Node list_of_registers(Pool *pool) {
  const AttributeState *const state = &pool->attributes;
  Node list = NO_NODE;
  Node tail = NO_NODE;
  for (size_t index = 0; index < state->registers.count; index++) {
    const Attribute attribute = {(int32_t)index, state->registers.items[index].value};
    if (pool->layout.interns_attributes) {
      want(pool, attribute);
    } else if (attribute.value != UNSET_ATTRIBUTE) {
      if (!list) tail = list = list_new(pool);
      tail = insert_entry(pool, tail, attribute);
    }
  }
  return pool->layout.interns_attributes ? intern(pool) : list;
}

void attributes_rebuild(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  const Node list = pool_has_attributes(pool) ? list_of_registers(pool) : NO_NODE;
  state->cached = pool->layout.keeps_attribute_cache ? attributes_retain(pool, list) : list;
  state->stale = false;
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
    insert_entry(pool, before, (Attribute){index, value});
  } else if (always_copies && value == UNSET_ATTRIBUTE) {
    node_set_next(pool, before, node_next(pool, entry));
    entry_free(pool, entry);
  } else {
    attribute_set_value(pool, entry, value);
  }
}
