#include "nodes/lists.h"

Node node_make(Pool *pool, NodeType type, uint16_t subtype, Node attributes) {
  switch (type) {
  case NODE_GLYPH: {
    const Node glyph = glyph_new_plain(pool, 0, subtype, (WordRules){0}, attributes);
    if (subtype > GLYPH_CHARACTER) glyph_set_subtype(pool, glyph, subtype);
    return glyph;
  }
  case NODE_GLUE: return glue_new(pool, subtype, (GlueSpec){0}, attributes);
  case NODE_DISC: return disc_new(pool, subtype, 0, attributes);
  case NODE_RULE: {
    const Node rule = node_new(pool, type, subtype, attributes);
    rule_set_width(pool, rule, RUNNING_DIMENSION);
    rule_set_height(pool, rule, RUNNING_DIMENSION);
    rule_set_depth(pool, rule, RUNNING_DIMENSION);
    return rule;
  }
  default: return node_new(pool, type, subtype, attributes);
  }
}

void whatsit_need_type(const Pool *pool, Node whatsit) {
  const int32_t type = whatsit_user_type(pool, whatsit);
  if (type != USER_LIST && type != USER_NUMBER && type != USER_LUA && type != USER_NODES &&
      type != USER_STRING && type != USER_TOKENS)
    pool_fail(pool, "a user_defined whatsit's type must be 97, 100, 108, 110, 115 or 116, not %d",
              type);
}

void node_set_sublist(Pool *pool, Node node, uint32_t index, Node list) {
  switch (node_type(pool, node)) {
  case NODE_GLYPH: glyph_set_components(pool, node, list); break;
  case NODE_GLUE: glue_set_leader(pool, node, list); break;
  case NODE_WHATSIT: whatsit_set_list(pool, node, list); break;
  case NODE_DISC: disc_set_list(pool, node, index, list); break;
  default: box_set_list(pool, node, list);
  }
}

void node_clear_parts(const Pool *pool, Node node, const KindLayout *kind) {
  for (const Location *part = kind->parts; part < kind->parts + kind->part_count; part++)
    clear_part(pool, node, part);
}

void node_copy_parts(const Pool *pool, Node copy, Node node, const KindLayout *kind) {
  for (const Location *part = kind->parts; part < kind->parts + kind->part_count; part++)
    memcpy(place_address(pool, copy, part), place_address(pool, node, part), part->bytes);
}

// The copy still points at the original's sublists.
static Node copy_alone(Pool *pool, Node node) {
  uint32_t record_words = 0;
  const Node record = node_record(pool, node, &record_words);
  const Node new_record = record ? record_take(pool, record_words) : NO_NODE;
  const Node copy = node_copy_shell(pool, node, node_attributes(pool, node));
  const NodeType type = node_type(pool, node);
  if (record) {
    memcpy(pool_address(pool, new_record), pool_address(pool, record),
           (size_t)record_words * WORD_BYTES);
    if (type == NODE_GLYPH)
      node_set_tag(pool, copy, node_tag(pool, copy) - record + new_record);
    else
      field_set_link(pool, copy, AT_disc_record, new_record);
  }
  if (type == NODE_WHATSIT) string_retain(pool, whatsit_text(pool, copy));
  if (type == NODE_RUN) ++*run_of(pool, copy)->users;
  if (glue_shares_spec(pool, copy))
    shared_spec_of(pool, glue_shared_spec(pool, copy))->references++;
  return copy;
}

static Node copy_list_at(Pool *pool, Node list, Node end, uint32_t depth);

static Node copy_node_at(Pool *pool, Node node, uint32_t depth) {
  const Node copy = copy_alone(pool, node);
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, copy, lists);
  for (uint32_t index = 0; index < count; index++)
    if (lists[index])
      node_set_sublist(pool, copy, index, copy_list_at(pool, lists[index], NO_NODE, depth + 1));
  if (pool->observer.copied) pool->observer.copied(pool->observer.context, node, copy);
  return copy;
}

static Node copy_list_at(Pool *pool, Node list, Node end, uint32_t depth) {
  if (depth > MAX_NESTING) pool_fail(pool, "lists are nested more than %d deep", MAX_NESTING);
  Node head = NO_NODE;
  Node tail = NO_NODE;
  for (Node node = list; node && node != end; node = node_next(pool, node)) {
    const Node copy = copy_node_at(pool, node, depth);
    if (tail)
      node_couple(pool, tail, copy);
    else
      head = copy;
    tail = copy;
  }
  return head;
}

Node node_copy(Pool *pool, Node node) {
  return copy_node_at(pool, node, 0);
}

Node list_copy(Pool *pool, Node list, Node end) {
  return copy_list_at(pool, list, end, 0);
}
