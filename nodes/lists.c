#include "nodes/lists.h"

Node node_make(Pool *pool, NodeType type, uint16_t subtype, Node attributes) {
  switch (type) {
  case NODE_GLYPH: {
    const Node glyph = glyph_new_plain(pool, 0, subtype, (WordRules){0}, attributes);
    if (subtype > GLYPH_CHARACTER) glyph_writable_detail(pool, glyph)->subtype = subtype;
    return glyph;
  }
  case NODE_GLUE: return glue_new(pool, subtype, (GlueSpec){0}, attributes);
  case NODE_DISC: return disc_new(pool, subtype, 0, attributes);
  case NODE_RULE: {
    const Node rule = node_new(pool, type, subtype, attributes);
    *rule_of(pool, rule) =
        (Rule){.width = RUNNING_DIMENSION, .height = RUNNING_DIMENSION, .depth = RUNNING_DIMENSION};
    return rule;
  }
  default: return node_new(pool, type, subtype, attributes);
  }
}

void whatsit_need_type(const Pool *pool, Node whatsit) {
  const int32_t type = whatsit_of(pool, whatsit)->numbers[WHATSIT_USER_TYPE];
  if (type != USER_LIST && type != USER_NUMBER && type != USER_LUA && type != USER_NODES &&
      type != USER_STRING && type != USER_TOKENS)
    pool_fail(pool, "a user_defined whatsit's type must be 97, 100, 108, 110, 115 or 116, not %d",
              type);
}

// The copy still points at the original's sublists.
static Node copy_shell(Pool *pool, Node node) {
  const uint32_t words = node_words(pool, node);
  uint32_t record_words = 0;
  const Node record = node_record(pool, node, &record_words);
  const Node new_record = record ? pool_take(pool, record_words, false) : NO_NODE;
  const Node copy = pool_take(pool, words, pool->link_word);
  memcpy(node_fields(pool, copy), node_fields(pool, node),
         (size_t)(words - 1 - pool->link_word) * WORD_BYTES);
  node_start(pool, copy, node_head(pool, node)->tag, node_attributes(pool, node));
  pool->copied++;

  const NodeType type = node_type(pool, node);
  if (record) {
    memcpy(pool_address(pool, new_record), pool_address(pool, record),
           (size_t)record_words * WORD_BYTES);
    if (type == NODE_GLYPH)
      node_head(pool, copy)->tag += new_record - record;
    else
      *disc_record_link(pool, copy) = new_record;
  }
  if (type == NODE_WHATSIT) string_retain(pool, whatsit_of(pool, copy)->text);
  if (type == NODE_RUN) ++*run_of(pool, copy)->users;
  if (glue_shares_spec(pool, copy))
    shared_spec_of(pool, glue_of(pool, copy)->shared_spec)->references++;
  return copy;
}

static Node copy_list_at(Pool *pool, Node list, Node end, uint32_t depth);

static Node copy_node_at(Pool *pool, Node node, uint32_t depth) {
  const Node copy = copy_shell(pool, node);
  Node *links[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, copy, links);
  for (uint32_t index = 0; index < count; index++)
    if (*links[index]) *links[index] = copy_list_at(pool, *links[index], NO_NODE, depth + 1);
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
