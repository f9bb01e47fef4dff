// The inside of the checker in the real engine: what it knows of each node, and of the Lua code
// that is running. LuaTeX changes lists unseen, so each note of a write is checked against the node
// before it is believed.
#pragma once

#include "base/array.h"
#include "base/compiler.h"
#include "lua/inspect/callback_rules.h"
#include "lua/inspect/refusals.h"
#include "lua/inspect/wording.h"
#include "probe/lua53.h"
#include "probe/node_memory.h"
#include "probe/records.h"

#include <string.h>

// What Lua did to a node. Here a Site is an instruction; see code.c.
typedef struct {
  Site site;
  uint32_t moment; // an index into `moments`; 0 if nothing was done
} Touch;

// A link that Lua wrote. Serials count all such writes.
typedef struct {
  Touch touch;
  uint32_t serial;
  Node target, old;
  Node first; // what it named before the running code first changed it
} LinkWrite;

// Of a node that Lua has made, linked or changed.
typedef struct {
  LinkWrite next, prev;
  LinkWrite holder; // that last made it the head of a node's list
  Node placed_by, prev_when_placed;
  uint32_t born, inserted, placed, died; // serials
  // Who must free it or hand it to the engine: its maker, or else who last unlinked it.
  Touch debt;
  Touch unlinked;
  LinkWrite overwritten; // that last took a link away from it
  Touch touches[ASPECT_COUNT];
  bool is_makers_debt, comes_from_new, is_stale_link_reported, is_disc_content_reported;
  bool was_in_register;
  uint64_t refusals; // a bit for each that has been reported
} History;

typedef struct {
  uint32_t stamp;   // the last walk that met the node
  uint32_t history; // an index into `histories`, or 0
  Site freed;       // if Lua freed it, while it is held back
  bool is_excused;  // a dead node whose use is no news, or no fault of Lua's
} NodeMark;

enum { WORDS_BYTES = 100 };

// One call of a filter, or one run of other Lua code.
typedef struct {
  uint32_t filter, page;
  Place reading;
  bool is_loading;
  char words[WORDS_BYTES]; // the start of the filter's list
} Moment;

typedef struct {
  const CallbackRule *rule; // NULL unless it is a callback for nodes
  bool is_called_by_engine, defines_fonts;
  uint64_t calls;
} WatchedFilter;

// A node that is being linked while another, `before`, still leads to it.
typedef struct {
  Node node, before;
  Touch touch;
  Site first;
} Suspicion;

// Running Lua code: a filter, luatexbase's loop over a callback's filters, or anything else.
typedef struct {
  const WatchedFilter *watched; // NULL for anything else
  uint32_t filter;              // 0 unless it is one
  Node list, tail;              // its arguments
  bool starts_paragraph;
  bool is_at_end;  // of the job, in buildpage_filter
  bool has_row;    // of an alignment, in hpack_filter
  uint32_t moment; // 0 until it is needed
  uint32_t first_serial;
  uint64_t edits; // as it began
  size_t first_root, first_suspicion;
  // The engine's lists that it has asked for.
  uint64_t levels; // a bit for each of the nest's, counted round
  bool has_fetched_page;
} Activity;

typedef enum {
  ROOT_GIVEN,       // to the engine
  ROOT_IN_REGISTER, // a box that Lua has fetched or set
  ROOT_LENT,        // a filter's argument, of which the engine keeps only that node
} RootKind;

// A list outside the filter's own.
typedef struct {
  Node node;
  RootKind kind;
} Root;

enum { ACTIVITY_LIMIT = 256, LEVEL_BITS = 64, RELINKED_KEPT = 1024 };

typedef struct {
  lua_State *lua; // the main thread
  bool is_watching;
  double timeout_seconds;

  NodeMark *marks; // by node, halved: none is smaller than two words
  History *histories;
  uint32_t history_count;
  ARRAY(Moment) moments;
  uint32_t stamp, serial;
  uint64_t edits;

  Activity activities[ACTIVITY_LIMIT];
  size_t depth;
  ARRAY(Root) roots;
  ARRAY(Suspicion) suspicions;
  Node relinked[RELINKED_KEPT]; // a ring of those whose next link was last changed
  uint32_t relinked_count;
  Node judged;   // the list that the engine is taking over
  Node new_head; // that a filter last returned in place of its own
  Touch new_head_return;
  Touch last_edit, last_write; // the latter by node.write
} Checker;

extern Checker checker;

static inline Activity *current_activity(void) {
  return checker.depth ? &checker.activities[checker.depth - 1] : NULL;
}

static inline const CallbackRule *rule_of(const Activity *activity) {
  return activity && activity->watched ? activity->watched->rule : NULL;
}

static inline NodeMark *mark_of(Node node) {
  return &checker.marks[node / 2];
}

// All zeros for a node that Lua has not touched.
static inline const History *history_of(Node node) {
  const bool is_known = node_is_sealed(node) ||
                        (!node_is_allocated(node) && (!node_is_dead(node) || mark_of(node)->freed));
  return &checker.histories[is_known ? mark_of(node)->history : 0];
}

// start.c

// Ends the run if memory has run out.
void checker_require(bool has_memory);
// Ends the run after a mistake that it cannot survive.
_Noreturn void checker_stop(void);
// Whether nodes are being followed. The first call once the format is loaded starts that.
bool checker_wakes(lua_State *lua);
// Sets the thread's hook: for calls if there is coverage to count, and for the events in `mask`.
void checker_set_hook(lua_State *lua, int mask);

// code.c

// A Lua function, one for all the times that the same text is compiled.
typedef struct {
  uint32_t function; // its record; 0 until it is needed
  bool is_covered, is_in_tex, is_plumbing;
  uint32_t instructions;
  uint32_t *lines, *counts; // by instruction, if it is covered
} Code;

void code_start(const char *paths);
Code *code_of(const Prototype *prototype);
uint32_t code_function(const Prototype *prototype);
void each_code(void (*visit)(const Code *code));
Site site_at(const Prototype *prototype, const uint32_t *next_instruction);
// The line that is running in the innermost function outside the format's plumbing.
Site site_running(lua_State *lua);
Frame site_frame(Site site);
// NULL unless the call is of a Lua function.
const Prototype *prototype_of(const Call *call);

// report.c

typedef struct {
  char text[48];
} NodeName;
// Such as "glyph 'a'" or "kern".
NodeName node_name(Node node);
uint32_t moment_now(void);
Touch touch_now(lua_State *lua);
// Adds a finding about `node`, which may be none. A touch with no moment stands for now.
void report(FindingKind kind, Touch touch, Node node, const char *format, ...) PRINTF_LIKE(4);
// Gives the next finding one more line.
void report_relate(Site site, Relation relation);
// Once for each node. Without a touch, the write to the refusal's aspect is blamed, and nothing is
// said of a node that Lua has not touched.
void refuse(Refusal refusal, Node node);
void refuse_at(Refusal refusal, Node node, Touch touch);
// For a refusal of something that is no node.
void refuse_subject(Refusal refusal, const char *subject, Touch touch);
// Of the chunk that was last compiled.
void report_syntax_error(const char *message);
void report_loss(Touch debt, Site unlinked, Node example, LossCounts counts);

// history.c

History *history_edit(Node node);
void hold_freed_nodes(void);
// Whether `owner`, which may be any number, has the node next or as one of its lists.
bool links_to(Node owner, Node node);
void note_birth(Node node, Touch touch);
void note_copy(Node original, Node copy, Touch touch);
void note_unlinking(Node node, Touch touch);
void note_insertion(Node node, Touch touch);
void note_touch(Node node, Aspect aspect, Touch touch);
void note_holding(Node owner, Node list, Node old, Touch touch);
// The links of some nodes before a call, to see afterwards which it has changed.
enum { SNAPSHOT_LIMIT = 32 };
typedef struct {
  Node node, next, prev;
} NodeLinks;
typedef struct {
  size_t count;
  NodeLinks nodes[SNAPSHOT_LIMIT];
  const Sublists *layout; // these two of the first
  Node sublists[SUBLIST_LIMIT];
} Snapshot;
void snapshot_add(Snapshot *snapshot, Node node);
void snapshot_compare(const Snapshot *snapshot, lua_State *lua);

// calls.c

bool calls_start(lua_State *lua);
// The node, of either API, that a value names; else none. It need not be in memory.
Node node_at(lua_State *lua, int index);
bool is_userdata_node(lua_State *lua, int index);
// If the engine is ending the run from inside the node library, reports that call.
void calls_report_fatal(lua_State *lua, const Call *call);

// printing.c

// Call it before the libraries are changed.
void printing_start(lua_State *lua);
// In the arguments of tex.sprint or one of its kin.
void printing_replace_nodes(lua_State *lua);
// If token.new is asked for a node's token, pushes one in its place.
bool printing_make_token(lua_State *lua);

// uses.c

// These come before the call.
void check_use(lua_State *lua, Node node);
// False if the call must be left out.
bool check_freeing(lua_State *lua, Node node, bool is_whole_list);
void check_attribute_write(lua_State *lua, Node entry);
void report_freed_in_list(Node node, Touch link);

// activities.c

void activities_start(void);
// Whether a function is registered for one of the callbacks for nodes.
bool engine_has_callback(const char *name);
// The running activity. If there is none, one begins, which ends as Lua returns to the engine.
Activity *activity_needed(void);
void activity_add_root(Node node, RootKind kind);
// For the return of the outermost function, or an error there.
void activities_settle(lua_State *lua);

// returns.c

// Checks what a filter has returned and the lists that it leaves, and mends the former if it can.
void returns_check(lua_State *lua, Activity *activity, Touch returned);

// lists.c

// Checks a list that a filter hands on, which may be none, and all else that the activity has
// fetched. Leaves checker.stamp on their nodes.
void lists_check(lua_State *lua, const Activity *activity, Node list);
// The list must be no ring.
bool list_has(Node list, Node node);
// Whether there is a list that Lua or the engine may be going round in.
bool lists_have_ring(void);
// Stops the run if `list` is one; or, with none, if there is one.
void lists_check_for_rings(Node list);
// The write that links a node to the one before it, or makes it a head; zeros if it is not Lua's.
LinkWrite arriving_write(Node node, Node before);
bool is_recent(LinkWrite write);
void report_linked_twice(Node node, Touch second, Site first);

// roots.c

// Calls `visit` for each list that the engine keeps, until it returns true.
bool each_engine_list(lua_State *lua, bool has_top_of_nest, bool (*visit)(void *context, Node list),
                      void *context);
void roots_check_suspicions(lua_State *lua, const Activity *activity);
// Of a box that Lua has fetched from a register or put in one. It searches a few times for a site.
bool is_in_register(lua_State *lua, Node box, Site site);

// readers.c and back_end.c

// After the last filter of a callback. `result` is none if that is no node.
void readers_judge(lua_State *lua, const Activity *activity, Node result);
void report_disc_content(Node node, uint32_t part, Touch touch);
void readers_judge_paragraph(lua_State *lua, Node list);
// Blames the write that took the node out of its list, unless that still has it.
bool check_kept(Refusal refusal, Node list, Node tail);
void back_end_judge(Node box, uint32_t number);

// failures.c

void failures_start(lua_State *lua);
// A message handler.
int failures_on_error(lua_State *lua);
// Raises an error again that has ended a filter.
void failures_rethrow(lua_State *lua);
void failures_report_unhandled(lua_State *lua);
void failures_notice_syntax_error(void);
void failures_restart_clock(void);
void failures_on_tick(void);
// False unless the hook has been set to find a loop.
bool failures_on_hook(lua_State *lua);
void failures_on_crash(int signal);

// coverage.c

// Returns the events that the running function needs from now on.
int coverage_on_hook(lua_State *lua, int event);
void coverage_report(void);

// leaks.c

void leaks_find(lua_State *lua);
const WatchedFilter *watched_filter(uint32_t filter);
