// Linking, unlinking and counting nodes.
#include "lua/api/fields.h"

static int api_setnext(Api api) {
  const Node node = api_optional_list_node(api, 1);
  if (node) api_set_next(api.lua, node, api_optional_list_node(api, 2));
  return 0;
}

static int api_setprev(Api api) {
  const Node node = api_optional_list_node(api, 1);
  if (node) api_set_prev(api.lua, node, api_optional_list_node(api, 2));
  return 0;
}

static int api_setboth(Api api) {
  const Node node = api_optional_list_node(api, 1);
  if (!node) return 0;
  api_set_prev(api.lua, node, api_optional_list_node(api, 2));
  api_set_next(api.lua, node, api_optional_list_node(api, 3));
  return 0;
}

// Links each argument to the next. A nil ends the list there, unless a node follows.
static int api_setlink(Api api) {
  lua_State *const lua = api.lua;
  const int count = lua_gettop(lua);
  Node head = NO_NODE;
  Node tail = NO_NODE;
  for (int index = 1; index <= count; index++) {
    const Node node = api_optional_list_node(api, index);
    if (!node) {
      if (tail) api_set_next(lua, tail, NO_NODE);
    } else if (node != tail) {
      if (tail)
        api_couple(lua, tail, node);
      else if (index > 1)
        api_set_prev(lua, node, NO_NODE);
      tail = node;
      if (!head) head = node;
    }
  }
  return api_push_node(api, head);
}

static int api_setsplit(Api api) {
  lua_State *const lua = api.lua;
  const Node left = api_optional_list_node(api, 1);
  const Node right = api_optional_list_node(api, 2);
  if (!left || !right) return 0;
  const Node after = api_follow(lua, node_next(pool_of(lua), left));
  if (after && left != right) {
    api_set_next(lua, api_find_before(lua, left, right), NO_NODE);
    api_set_prev(lua, after, NO_NODE);
  }
  api_set_next(lua, left, NO_NODE);
  api_set_prev(lua, right, NO_NODE);
  return 0;
}

ALWAYS_INLINE int return_pair(Api api, Node first, Node second) {
  api_push_node(api, first);
  return 1 + api_push_node(api, second);
}

ALWAYS_INLINE int insert(Api api, bool after) {
  lua_State *const lua = api.lua;
  const Node head = api_optional_list_node(api, 1);
  Node current = api_optional_list_node(api, 2);
  const Node node = api_optional_list_node(api, 3);
  if (!node) return return_pair(api, head, current);
  WATCH(lua, inserting, lua, head, current, node);
  if (!head) {
    api_set_next(lua, node, NO_NODE);
    api_set_prev(lua, node, NO_NODE);
    return return_pair(api, node, node);
  }
  if (!current) current = api_find_tail(lua, head);
  if (after) {
    api_couple(lua, node, api_follow(lua, node_next(pool_of(lua), current)));
    api_couple(lua, current, node);
    return return_pair(api, head, node);
  }
  if (current != head) api_couple(lua, api_find_before(lua, head, current), node);
  api_couple(lua, node, current);
  return return_pair(api, current == head ? node : head, node);
}

ALWAYS_INLINE int api_insert_before(Api api) {
  return insert(api, false);
}

ALWAYS_INLINE int api_insert_after(Api api) {
  return insert(api, true);
}

// The node keeps its own links, so that a traversal can go on from it.
ALWAYS_INLINE int api_remove(Api api) {
  lua_State *const lua = api.lua;
  const Pool *const pool = pool_of(lua);
  const Node head = api_optional_list_node(api, 1);
  const Node current = api_optional_list_node(api, 2);
  if (!head || !current) return return_pair(api, head, NO_NODE);
  const Node next = api_follow(lua, node_next(pool, current));
  if (current != head) {
    api_couple(lua, api_find_before(lua, head, current), next);
    return return_pair(api, head, next);
  }
  const Node prev = pool_has_back_links(pool) ? node_prev(pool, head) : NO_NODE;
  if (is_list_node(pool, prev) && node_next(pool, prev) == head)
    api_couple(lua, prev, next);
  else if (next)
    api_set_prev(lua, next, NO_NODE);
  return return_pair(api, next, next);
}

static int api_tail(Api api) {
  return api_push_node(api, api_find_tail(api.lua, api_optional_list_node(api, 1)));
}

static int api_slide(Api api) {
  const Pool *const pool = pool_of(api.lua);
  Node last = NO_NODE;
  API_WALK(api.lua, node, api_optional_list_node(api, 1), NO_NODE) {
    if (last && pool_has_back_links(pool) && node_prev(pool, node) != last)
      api_set_prev(api.lua, node, last);
    last = node;
  }
  return api_push_node(api, last);
}

static int api_length(Api api) {
  const Node end = api_optional_node(api, 2);
  lua_Integer count = 0;
  API_WALK(api.lua, node, api_optional_list_node(api, 1), end) count++;
  return api_return_integer(api, count);
}

static int api_count(Api api) {
  const int32_t type = api_type(api.lua, 1);
  const Node end = api_optional_node(api, 3);
  lua_Integer count = 0;
  API_WALK(api.lua, node, api_optional_list_node(api, 2), end) {
    count += (int32_t)node_type(pool_of(api.lua), node) == type;
  }
  return api_return_integer(api, count);
}

static int api_end_of_math(Api api) {
  API_WALK(api.lua, node, api_optional_list_node(api, 1), NO_NODE) {
    if (node_is(pool_of(api.lua), node, NODE_MATH, MATH_END)) return api_push_node(api, node);
  }
  return 0;
}

// Puts each disc's replacement text in its place. Returns the head and the number of discs.
static int api_flatten_discretionaries(Api api) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  Node head = api_optional_list_node(api, 1);
  api_find_tail(lua, head); // refuses a cycle
  Node before = NO_NODE;
  lua_Integer count = 0;
  uint64_t steps = 0;
  for (Node node = head; node; node = before ? api_step(lua, before, &steps) : head) {
    if (node_type(pool, node) != NODE_DISC) {
      before = node;
      continue;
    }
    Node rest = api_follow(lua, node_next(pool, node));
    const Node replace = api_follow(lua, disc_list(pool, node, DISC_REPLACE));
    if (replace) api_couple(lua, api_find_tail(lua, replace), rest);
    rest = replace ? replace : rest;
    field_set_list(lua, node, FIELD_replace, NO_NODE);
    if (before)
      api_couple(lua, before, rest);
    else if ((head = rest))
      api_set_prev(lua, head, NO_NODE);
    node_free(pool, node);
    api_follow(lua, before);
    api_follow(lua, head);
    count++;
  }
  api_push_node(api, head);
  return 1 + api_return_integer(api, count);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  DIRECT(setnext) DIRECT(setprev) DIRECT(setboth) DIRECT(setlink) DIRECT(setsplit)                 \
  BOTH(insert_before) BOTH(insert_after) BOTH(remove) BOTH(tail) BOTH(slide) BOTH(length)          \
  BOTH(count) BOTH(end_of_math) BOTH(flatten_discretionaries)
// clang-format on
DEFINE_LIBRARY(node_lists, FUNCTIONS)
