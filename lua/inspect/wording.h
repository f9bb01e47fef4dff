// What the checkers of the model and of the real engine both say. Refusals are in refusals.c.
#pragma once

#include "base/buffer.h"

// Formats. Where the first argument is a string, it names the node.
#define SAYS_USED "this %s is used after %s"
#define FREED_BY_LUA "it was freed"
#define FREED_BY_ENGINE "the engine freed it"
#define SAYS_FREED_IN_LIST "this %s is freed while it is still in a list"
#define SAYS_FREED_IN_REGISTER "this %s is freed while a box register still has it"
#define SAYS_DEAD_IN_LIST "this %s is in a list, but the engine has freed it"
#define SAYS_DOUBLE_FREE "this %s %s"
#define FREED_AS_LINKED_TWICE "is linked twice in what is being freed"
#define FREED_ALREADY "was already freed"
#define FREED_ALREADY_BY_ENGINE "was already freed, by the engine"
#define SAYS_LINKED_TWICE "this %s is linked here while it still stands in another place"
#define SAYS_CYCLE "this link leads back to the %s before it, so the list has no end"
#define SAYS_STALE "after this, the prev link of the %s %s"
#define STALE_NIL "is nil, though a node stands before it"
#define STALE_FREED "names a freed node"
#define STALE_OTHER "does not name the node before it"
#define SAYS_DISC_CONTENT "this puts a %s node in the %s list of a discretionary"
#define SAYS_SHARED "this changes the attributes of all %d nodes that share the list"
#define SAYS_SHARED_WITH_NEW "this changes the attribute list that new nodes will share"
#define SAYS_NO_NODE "this links the number %u, which is no node"
#define SAYS_RUNAWAY "this loop keeps making nodes, and would not end in %g s"
#define SAYS_STILL_RUNNING "the callback is still running here after %g s"
#define SAYS_CODE_STILL_RUNNING "this code is still running after %g s"
#define SAYS_NODE_AS_KEY "; a table here has nodes as keys, but each fetch of a node is a new key"
#define SAYS_CRASH "LuaTeX crashes here (%s)"
#define SAYS_LAST_EDIT "this was the last line to change a node before LuaTeX crashed"
#define SAYS_NEVER_RAN "%s \"%s\" never ran: %s"
#define NOTHING_CALLED_IT "nothing in this run called it"

// What a filter returns, and why that is wrong.
#define SAYS_RETURN "the filter returns %s, %s"
#define NOT_A_LIST "not a node list"
#define RETURNED_ATTRIBUTE "an attribute node"
#define RETURNED_NUMBER "a number made into a node"
#define RETURNED_CHARACTERS "characters", "where a vertical list of boxes belongs"
#define RETURNED_NO_LINE "a list without a line", "which LuaTeX cannot append"
#define RETURNED_NO_BOOLEAN "no boolean", "of which LuaTeX warns"
#define RETURNED_NO_LOCAL_PAR                                                                      \
  "a paragraph that does not start with its local_par", "which is fatal in LuaTeX's line breaker"

#define HERE "<HERE>"

const char *disc_part_name(uint32_t part);
// Appends such as "glyph 'a'" or "kern". `character` is 0 unless it is a glyph.
void describe_node(const char *kind, uint32_t character, Buffer *text);

enum { CONTEXT_CHARACTERS = 24 };

// Keeps the characters on either side of one node, while lists that may be corrupt are read.
typedef struct {
  uint32_t wanted, steps_left;
  uint32_t characters[2 * CONTEXT_CHARACTERS]; // a ring
  size_t count, place;
  bool is_found;
} Speller;

// Call it for each node, before its characters. False at the end of a list, or of the search.
bool speller_meets(Speller *speller, uint32_t node);
void speller_add(Speller *speller, uint32_t character);
// Appends the characters, with HERE at the node. False if there is nothing to show.
bool speller_write(const Speller *speller, Buffer *words);
