// Where a plugin may step in: LuaTeX's callbacks, in LuaTeX's order.
//
// A hook that fails does not return: it calls pool_fail. A list that it hands back, or leaves
// behind, must be sound: live nodes, each linked once, nested at most MAX_NESTING deep.
//
// A plugin can reach any node, so across a hook the engine may trust only the top level of the
// lists that hang from its heads (see Engine), and no pointer into them but the tails that it
// stores. Any other list goes through `verify` before it is used again.
#pragma once

#include "nodes/types.h"

#include <stddef.h>

// X(enumerator, LuaTeX's name)
#define HOOKS(X)                                                                                   \
  X(HOOK_HYPHENATE, "hyphenate")                                                                   \
  X(HOOK_LIGATURING, "ligaturing")                                                                 \
  X(HOOK_KERNING, "kerning")                                                                       \
  X(HOOK_NEW_GRAF, "new_graf")                                                                     \
  X(HOOK_INSERT_LOCAL_PAR, "insert_local_par")                                                     \
  X(HOOK_PRE_LINEBREAK, "pre_linebreak_filter")                                                    \
  X(HOOK_LINEBREAK, "linebreak_filter")                                                            \
  X(HOOK_HPACK_QUALITY, "hpack_quality")                                                           \
  X(HOOK_APPEND_TO_VLIST, "append_to_vlist_filter")                                                \
  X(HOOK_CONTRIBUTE, "contribute_filter")                                                          \
  X(HOOK_POST_LINEBREAK, "post_linebreak_filter")                                                  \
  X(HOOK_BUILDPAGE, "buildpage_filter")                                                            \
  X(HOOK_PRE_OUTPUT, "pre_output_filter")                                                          \
  X(HOOK_HPACK, "hpack_filter")                                                                    \
  X(HOOK_VPACK, "vpack_filter")                                                                    \
  X(HOOK_STOP_RUN, "stop_run")

#define AS_HOOK(enumerator, name) enumerator,
typedef enum { HOOKS(AS_HOOK) HOOK_COUNT } Hook;

typedef enum { PACK_EXACTLY, PACK_ADDITIONAL } PackMode;

// The arguments after the head; each filter reads those that LuaTeX gives it.
typedef struct {
  const char *group;
  scaled size, max_depth;
  PackMode mode;
  Node attributes;
} FilterArguments;

typedef struct {
  const char *incident; // "overfull", "underfull", "loose" or "tight"
  int32_t detail;       // the excess, or the badness
} PackQuality;

typedef struct {
  void *context;
  uint32_t active;   // a bit for each Hook that is to be called; it may change during a run
  uint32_t disabled; // a bit for each of the first three that is not to run at all
  // The plugins set Japanese spacing themselves, so the engine leaves it out.
  bool replace_japanese_spacing;
  bool trusts_links;   // node.fix_node_lists(false)
  bool has_directions; // a plugin has made a dir node

  // hyphenate, ligaturing and kerning: `head` is a temp node.
  void (*pass)(void *context, Hook hook, Node head, Node tail);
  // pre_linebreak, post_linebreak, pre_output, hpack and vpack. Returns the list to go on with.
  Node (*filter)(void *context, Hook hook, Node list, const FilterArguments *arguments);
  // Returns the lines as a vertical list, or none to have `list` broken as usual.
  Node (*linebreak)(void *context, Node list);
  // Returns a node to end the box with, or none.
  Node (*hpack_quality)(void *context, Node box, PackQuality quality);
  // Returns what to append in place of the box and its interline glue, and may set *prev_depth.
  Node (*append_to_vlist)(void *context, Node box, const char *location, scaled *prev_depth);
  // Returns whether the paragraph is to be indented.
  bool (*new_graf)(void *context);
  void (*insert_local_par)(void *context, Node local_par);
  // buildpage and contribute, with their reasons, and stop_run, with none.
  void (*notify)(void *context, Hook hook, const char *reason);
  // Fails unless the engine's lists and `list` are sound. NULL until a plugin relinks or frees.
  void (*verify)(void *context, Node list);
  // \directlua. Returns what the code printed (see engine/macro/printed.h), valid until the next
  // call. *length is that of the code, and then of the result.
  const char *(*run_code)(void *context, const char *name, const char *code, size_t *length);
} Hooks;
