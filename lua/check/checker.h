// The inside of the checker: what it knows of each node, and of the filters that are running.
#pragma once

#include "lua/api/api.h"
#include "lua/check/check.h"
#include "lua/inspect/boxes.h"
#include "lua/inspect/callback_rules.h"
#include "lua/inspect/refusals.h"
#include "lua/inspect/ticker.h"
#include "lua/inspect/wording.h"

// A link that Lua wrote. Serials count all such writes; 0 stands for a link that the engine made.
typedef struct {
  uint64_t serial;
  Site site;
  Node old; // what the link named before
} LinkWrite;

// Where in the job something happened.
typedef struct {
  uint32_t filter; // an index into the report's filters, plus 1; 0 while a plugin loads
  uint32_t paragraph, page;
} Moment;

// A write to a node.
typedef struct {
  Site site;
  uint32_t filter; // as in Moment
} Touch;

// The history of a node that Lua has made, linked, changed or freed.
typedef struct {
  LinkWrite next, prev;
  LinkWrite holder;   // that last made it the head of another node's list
  LinkWrite unlinked; // that last overwrote a link to it
  uint64_t inserted;  // the serial of the last insert_before or insert_after with it
  Site made, freed;
  Moment moment;   // when it was made; else when it was unlinked
  uint64_t placed; // the serial of the last link to it
  Touch touches[ASPECT_COUNT];
  Touch cut;           // that last set its next link to none
  uint32_t touched_in; // the paragraph of the last touch
  uint64_t refusals;   // a bit for each Refusal that has been reported
  Node tails[2]; // of a disc's pre and post, as LuaTeX would have them, if the epoch is current
  uint32_t tails_epoch;
  bool comes_from_new; // or is a copy of such a node
  bool is_stale_link_reported;
} Trace;

typedef struct {
  uint32_t stamp; // the last walk that met the node
  uint32_t trace; // an index into `traces`, or 0
} NodeMark;

// One call of one filter.
typedef struct {
  const FilterCall *call;
  const CallbackRule *rule; // NULL for a callback that a plugin created
  uint32_t filter;          // as in Moment
  Node list;                // its argument
  Node tail;                // the list's last node, where LuaTeX remembers it
  uint32_t stamp;           // of that list's nodes, and of those that the filter makes
  uint64_t edits;           // as the call began

  bool touches_other_lists;
} Frame;

// What a filter was seen to do, for the notes.
typedef struct {
  uint64_t glyphs, glyphs_visited, disc_glyphs, disc_glyphs_visited;
} Habits;

// What an API function does with its arguments. From CALL_ITERATES on, it may look at a glyph.
typedef enum {
  CALL_UNKNOWN,
  CALL_OTHER,
  CALL_MAKES,
  CALL_RUNS_PASS,
  CALL_FREES_NODE,
  CALL_FREES_LIST,
  CALL_ITERATES,
  CALL_GETS_FIELD,
  CALL_SETS_FIELD,
  CALL_VISITS
} CallRole;

typedef struct {
  const PluginJob *job;
  const CheckOptions *options;
  CheckReport *report;
  uint32_t first_paragraph, first_page; // where this run began in the text, from 0
  BoxedText boxed;
  Script *script;
  Pool *pool;
  Passes passes; // the engine's, some behind functions of the checker's
  const Passes *engine_passes;
  Node (*engine_filter)(void *context, Hook hook, Node list, const FilterArguments *arguments);

  ARRAY(NodeMark) marks; // by node_number
  ARRAY(Trace) traces;
  ARRAY(uint32_t) unused_traces;
  ARRAY(Node) quarantine; // a ring of freed nodes whose words are not to be reused yet
  size_t oldest_quarantined;
  uint32_t stamp;
  uint64_t serial;

  ARRAY(Frame) frames;
  ARRAY(Node) own_nodes;
  size_t attribute_search; // where the last search of own_nodes ended
  uint32_t last_filter;
  bool is_loading;
  const char *loading_path;
  bool is_stopped; // by a mistake that has been reported

  Site site; // the running line, as of API call number `site_call`
  uint64_t site_call;
  Site returned; // the line of the last return, while returns are watched
  uint32_t returns_left;

  ARRAY(Habits) habits; // as the report's filters
  ARRAY(Node) visited;  // the glyphs that the outermost filter has looked at
  uint32_t observed_calls_left;
  uint32_t passes_done; // a bit for each Hook
  struct {
    uint8_t role, aspect; // a CallRole, and the Aspect that it sets or ASPECT_COUNT
  } slots[LIBRARY_COUNT * LIBRARY_SLOTS];
  bool is_making; // in node.new

  Node judged; // the list that the engine is taking over
  uint32_t tails_epoch;
  Node page_tail;              // as LuaTeX would have it; none once Lua has assigned the page
  ARRAY(Node) saves, restores; // on this page: those still open, and all
  ARRAY(uint64_t) colour_depths;
  int32_t last_colour_stack;

  Ticker ticker;
  uint64_t deadline_ns;
  uint64_t node_limit; // of live nodes, for this call
  bool has_timed_out, has_run_away;
  struct {
    uint32_t lines_seen;
    int depth;
    Site site;
  } loop; // the search for the loop that has run out of time
} Checker;

static inline Checker *checker_of(lua_State *lua) {
  return script_of(lua)->watcher->context;
}

// The engine uses the checker's table of passes to the last, even for finalisers.
static inline Checker *checker_of_engine(const Engine *engine) {
  return (Checker *)((uintptr_t)engine->passes - offsetof(Checker, passes)); // NOLINT(*-int-to-ptr)
}

// The live list node, of either API, that a value names; else none.
static inline Node any_node_at(lua_State *lua, int index) {
  const uint64_t handle = api_handle((Api){lua, !is_userdata_node(lua, index)}, index);
  return is_list_node(pool_of(lua), handle) ? (Node)handle : NO_NODE;
}

static inline Frame *checker_frame(const Checker *checker) {
  return checker->frames.count ? &checker->frames.items[checker->frames.count - 1] : NULL;
}

static inline Site checker_filter_site(const Checker *checker, uint32_t filter) {
  return filter ? checker->report->filters.items[filter - 1].site : NO_SITE;
}

// traces.c

// Makes room for a mark for every node that exists. False when memory has run out.
bool marks_reserve(Checker *checker);
// After marks_reserve.
static inline NodeMark *mark_of(const Checker *checker, Node node) {
  return &checker->marks.items[node_number(checker->pool, node)];
}
// All zeros for a node that Lua has not touched. Valid until trace_edit is next called.
const Trace *trace_of(const Checker *checker, Node node);
Trace *trace_edit(Checker *checker, Node node);
// Keeps a node's words, and its history, for as long as is affordable.
void quarantine_add(Checker *checker, Node node);
void traces_free(Checker *checker);

// describe.c

Moment checker_moment(const Checker *checker);
// The line that made the API call under way.
Site checker_site(Checker *checker);
// Adds a finding about `node`, which may be none, at this moment. Returns it if it is new.
Finding *checker_report(Checker *checker, FindingKind kind, Site site, Node node,
                        const char *format, ...) PRINTF_LIKE(5);
// Adds the words around `node`, which may be none, its history and the moment.
void checker_describe(Checker *checker, Finding *finding, Node node, Moment moment);
void checker_place(const Checker *checker, Finding *finding, Moment moment);
// Such as "glyph 'a'" or "kern".
typedef struct {
  char text[32];
} NodeName;
NodeName node_name(const Checker *checker, Node node);

// events.c

void watch_nodes(Watcher *watcher);
// `names` has a space on either side of each.
bool is_among(const char *name, const char *names);
static inline bool frame_is_for(const Frame *frame, const char *callbacks) {
  return frame && frame->rule && is_among(frame->rule->name, callbacks);
}
// For an entry or the head of an attribute list. Returns whether other nodes share the list.
bool report_if_shared(Checker *checker, Node entry);

// lists.c

// Stamps a filter's argument as its own.
void lists_claim(Checker *checker, Frame *frame);
// These return false after a mistake that the run cannot survive.
// A list that a filter hands on, which may be none, and whatever else the filter has touched.
bool lists_check(Checker *checker, const Frame *frame, Node list, DiscRule discs);
// A list that a filter may be halfway through changing.
bool lists_check_unfinished(Checker *checker, Node list, DiscRule discs);
// Lists that the running filter has made, and the page's, in which it may be going round.
bool lists_check_for_rings(Checker *checker);
void report_freed_in_list(Checker *checker, Node node);

// returns.c

// NULL for a callback that the model does not call.
const CallbackRule *callback_rule(const char *name);
// Checks what the filter has returned, and the lists that it leaves. Sets the list that goes on.
bool returns_check(Checker *checker, lua_State *lua, const Frame *frame, Node *kept);

// writes.c

// ASPECT_COUNT for any other function of the node library.
Aspect aspect_of_setter(const char *name);
void writes_touch(Checker *checker, Node node, Aspect aspect);
void writes_on_setter(Checker *checker, lua_State *lua, Aspect aspect);
void writes_on_setfield(Checker *checker, lua_State *lua);
// Reports a refusal, if it is one, once for each node and at the write that is to blame.
void checker_refuse(Checker *checker, Refusal refusal, Node node);
// The two halves of that.
bool checker_first_refuses(Checker *checker, Refusal refusal, Node node);
void checker_refuse_at(Checker *checker, Refusal refusal, Node node, Touch touch);

// tails.c

// For the outermost filter. `list` is sound.
void tails_on_entering(Checker *checker, Frame *frame);
void tails_on_leaving(Checker *checker, const Frame *frame, Node list);
void tails_on_assigning(Checker *checker, Node disc, DiscPart part, Node list);
// After a call in which LuaTeX would find the ends of discretionaries' lists again.
void tails_forget(Checker *checker);
// The node after which node.write would put `list`, whose end takes its place; none if the running
// filter's list is not LuaTeX's current one.
Node tails_write(Checker *checker, Node list);
// The same for node.last_node: the node to take, whose prev takes its place.
Node tails_take(Checker *checker);
// Blames the write that made a node the last of its list.
void refuse_last_node(Checker *checker, Refusal refusal, Node last);

// readers.c, back_end.c and rare_nodes.c

void watch_readers(Watcher *watcher);
void readers_open(Checker *checker);
void back_end_judge(Checker *checker, Node list);
void rare_nodes_open(Checker *checker);

// dialect.c

void dialect_open(Checker *checker, lua_State *lua);
void dialect_compile(void *context, lua_State *lua, const char *path);

// coverage.c

void coverage_on_registering(void *context, lua_State *lua, const FilterCall *call);
// Returns the filter's index, plus 1.
uint32_t coverage_count_call(Checker *checker, lua_State *lua, const FilterCall *call);
void coverage_add_notes(CheckReport *report);

// failures.c

void watch_failures(Watcher *watcher);
// The clock runs, and returns are watched, while the outermost filter or a plugin's chunk does.
void clock_start(Checker *checker, lua_State *lua, double seconds);
void clock_stop(Checker *checker, lua_State *lua);
// An endless loop that makes nodes would use up the memory before the time.
void clock_note_birth(Checker *checker);
void on_lua_hook(lua_State *lua, lua_Debug *event);

// leaks.c

bool leaks_find(Checker *checker, Error *error);

// notes.c

void notes_on_call(Checker *checker, lua_State *lua, CallRole role);
// `list` is sound.
void notes_on_leaving(Checker *checker, const Frame *frame, Node list);
void notes_add(Checker *checker);
