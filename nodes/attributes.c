#include "nodes/attributes.h"

enum { ATTRIBUTE_GROUP = -1 };

static Node entry_new(Pool *pool, NodeType type, Attribute attribute) {
  const Node entry = pool_take(pool, ATTRIBUTE_WORDS, false);
  *node_head(pool, entry) = (NodeHead){NO_NODE, tag_of(type, 0)};
  *attribute_of(pool, entry) = attribute;
  node_note_birth(pool, entry);
  return entry;
}

static Node list_new(Pool *pool) {
  pool->attributes.lists_built++;
  return entry_new(pool, NODE_ATTRIBUTE_LIST, (Attribute){0});
}

static Node insert_entry(Pool *pool, Node before, Attribute attribute) {
  const Node entry = entry_new(pool, NODE_ATTRIBUTE, attribute);
  node_set_next(pool, entry, node_next(pool, before));
  node_set_next(pool, before, entry);
  return entry;
}

void attributes_free(Pool *pool, Node list) {
  if (list == pool->attributes.cached) {
    pool->attributes.cached = NO_NODE;
    pool->attributes.stale = true;
  }
  while (list) {
    const Node next = node_next(pool, list);
    node_release(pool, list, ATTRIBUTE_WORDS, false);
    list = next;
  }
}

Node attributes_copy(Pool *pool, Node list) {
  const Node copy = list_new(pool);
  Node tail = copy;
  for (Node entry = list ? node_next(pool, list) : NO_NODE; entry; entry = node_next(pool, entry))
    tail = insert_entry(pool, tail, *attribute_of(pool, entry));
  return copy;
}

void attributes_drop_cache(Pool *pool) {
  const Node list = pool->attributes.cached;
  pool->attributes.cached = NO_NODE;
  pool->attributes.stale = true;
  // LuaTeX's cache holds no reference, but a list that no node took must still go.
  if (!pool->layout->keeps_attribute_cache) attributes_retain(pool, list);
  attributes_release(pool, list);
}

void attributes_rebuild(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  Node list = NO_NODE;
  Node tail = NO_NODE;
  for (size_t index = 0; pool->link_word && index < state->registers.count; index++) {
    const int32_t value = state->registers.items[index].value;
    if (value == UNSET_ATTRIBUTE) continue;
    if (!list) tail = list = list_new(pool);
    tail = insert_entry(pool, tail, (Attribute){(int32_t)index, value});
  }
  state->cached = pool->layout->keeps_attribute_cache ? attributes_retain(pool, list) : list;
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
  if (global && pool->layout->keeps_attribute_cache) void_saved_lists(pool);
  if (!pool->layout->keeps_attribute_cache || target->value != value) attributes_drop_cache(pool);
  *target = (AttributeRegister){value, global ? 0 : state->level};
}

void attributes_begin_group(Pool *pool) {
  AttributeState *const state = &pool->attributes;
  const Node kept = pool->layout->keeps_attribute_cache ? state->cached : NO_NODE;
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
  const bool always_copies = pool->layout->keeps_attribute_cache;
  if (!list || always_copies || attribute_of(pool, list)->value > 1 ||
      list == pool->attributes.cached) {
    list = attributes_copy(pool, list);
    node_set_attributes(pool, node, list);
  }
  Node before = list;
  Node entry = node_next(pool, list);
  for (; entry && attribute_of(pool, entry)->index < index; entry = node_next(pool, entry))
    before = entry;
  if (!entry || attribute_of(pool, entry)->index != index) {
    insert_entry(pool, before, (Attribute){index, value});
  } else if (always_copies && value == UNSET_ATTRIBUTE) {
    node_set_next(pool, before, node_next(pool, entry));
    node_release(pool, entry, ATTRIBUTE_WORDS, false);
  } else {
    attribute_of(pool, entry)->value = value;
  }
}
