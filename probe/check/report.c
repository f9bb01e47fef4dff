// Says where a finding is: the line, the filter, the page, the document's line and the words
// around.
#include "base/buffer.h"
#include "base/map.h"
#include "probe/check/checker.h"
#include "probe/lua_stack.h"
#include "probe/luatex.h"
#include "probe/stream.h"
#include "probe/tex_stack.h"

#include <stdio.h>

enum { SEARCHED_NODES = 1 << 16, OPENING_NODES = 120, DEEPEST_SPELLING = 200 };

static struct {
  Map numbers; // of the findings so far, by kind and site
  struct {
    Site site;
    Relation relation;
  } related;
  Buffer text;
} reports;

NodeName node_name(Node node) {
  NodeName name = {"node"};
  if (!node_is_in_memory(node)) return name;
  buffer_clear(&reports.text);
  describe_node(node_kind_name(node),
                node_type(node) == NODE_GLYPH ? (uint32_t)node_scalar(node, SCALAR_CHARACTER) : 0,
                &reports.text);
  snprintf(name.text, sizeof name.text, "%s", buffer_text(&reports.text));
  return name;
}

// The lists may be corrupt.
static void spell(Speller *speller, Node list, bool is_read, uint32_t depth) {
  for (Node node = list; depth < DEEPEST_SPELLING && speller_meets(speller, node);
       node = node_next(node)) {
    if (!node_is_sound(node)) return;
    const NodeType type = node_type(node);
    const Sublists *const sublists = node_sublists(node);
    if (is_read && type == NODE_GLYPH && !node_half(node, sublists->places[0]))
      speller_add(speller, (uint32_t)node_scalar(node, SCALAR_CHARACTER));
    if (is_read && type == NODE_GLUE && node_scalar(node, SCALAR_GLUE_WIDTH) > 0)
      speller_add(speller, ' ');
    for (uint32_t index = 0; index < sublists->count; index++)
      spell(speller, (Node)node_half(node, sublists->places[index]),
            is_read && (type != NODE_DISC || index + 1 == sublists->count), depth + 1);
  }
}

static bool spell_around(Node list, Node node, uint32_t steps) {
  Speller speller = {.wanted = node, .steps_left = steps};
  spell(&speller, list, true, 0);
  buffer_clear(&reports.text);
  return speller_write(&speller, &reports.text);
}

static Node running_list(void) {
  size_t depth = checker.depth;
  while (depth && !checker.activities[depth - 1].list) depth--;
  return depth ? checker.activities[depth - 1].list : NO_NODE;
}

// A module makes its templates once, whenever it is loaded.
static bool is_loading_file(void) {
  for (const Call *call = ((const Thread *)checker.lua)->call; call->previous;
       call = call->previous) {
    const Prototype *const prototype = prototype_of(call);
    if (prototype && !prototype->first_line && !code_of(prototype)->is_in_tex) return true;
  }
  return false;
}

static uint32_t add_moment(uint32_t filter, bool is_for_nodes) {
  Moment moment = {filter, .is_loading = !is_for_nodes && is_loading_file()};
  Place macro;
  samples_hold();
  tex_stack_places(&macro, &moment.reading);
  moment.page = tex_stage() == STAGE_BODY || is_for_nodes ? luatex_pages() + 1 : 0;
  const Node list = running_list();
  if (list && spell_around(list, list, OPENING_NODES)) {
    const char *const words = buffer_text(&reports.text) + strlen(HERE);
    snprintf(moment.words, sizeof moment.words, "%s", words);
  }
  checker_require(ARRAY_PUSH(&checker.moments, moment));
  samples_release();
  return (uint32_t)checker.moments.count - 1;
}

uint32_t moment_now(void) {
  Activity *const activity = current_activity();
  if (!activity) return add_moment(0, false);
  if (!activity->moment) activity->moment = add_moment(activity->filter, rule_of(activity));
  return activity->moment;
}

Touch touch_now(lua_State *lua) {
  activity_needed();
  return checker.last_edit = (Touch){site_running(lua), moment_now()};
}

void report_relate(Site site, Relation relation) {
  reports.related.site = site;
  reports.related.relation = relation;
}

static TextId words_near(Node node, const Moment *moment) {
  const Node list = checker.judged ? checker.judged : running_list();
  // A node that is out of its list still has its old neighbour.
  const bool is_found = node_is_in_memory(node) && node_type(node) <= NODE_GLYPH &&
                        (spell_around(list, node, SEARCHED_NODES) ||
                         spell_around(list, node_prev(node), SEARCHED_NODES));
  return stream_text(is_found ? buffer_text(&reports.text) : moment->words);
}

static void write_finding(FindingRecord *record, Touch touch, Node node, const char *text) {
  const uint32_t when = touch.moment ? touch.moment : moment_now();
  const Moment *const moment = &checker.moments.items[when];
  Site related[RELATION_COUNT] = {0};
  if (node_is_in_memory(node)) {
    related[RELATION_MADE] = history_of(node)->touches[ASPECT_BIRTH].site;
    related[RELATION_FREED] = node_is_dead(node) ? mark_of(node)->freed : NO_SITE;
  }
  if (reports.related.site) related[reports.related.relation] = reports.related.site;
  for (Relation relation = 0; relation < RELATION_COUNT; relation++)
    record->related[relation] = site_frame(related[relation]);
  record->site = site_frame(touch.site);
  record->text = stream_text(text);
  record->words = words_near(node, moment);
  record->filter = moment->filter;
  record->page = moment->page;
  record->reading = moment->reading;
  STREAM_WRITE(RECORD_FINDING, *record);
  stream_flush();
}

// Counts one more occurrence, unless it is the first.
static bool is_repeated(FindingKind kind, Refusal refusal, Touch touch) {
  const uint32_t filter = touch.site ? 0 : checker.moments.items[touch.moment].filter;
  const uint64_t key = hash_mix(hash_mix(hash_mix(kind, refusal), filter << 8), touch.site) + kind;
  const RepeatRecord repeat = {map_get(&reports.numbers, key)};
  if (repeat.finding)
    STREAM_WRITE(RECORD_REPEAT, repeat);
  else
    checker_require(map_set(&reports.numbers, key, (uint32_t)reports.numbers.count + 1));
  return repeat.finding;
}

static void add_finding(FindingKind kind, Refusal refusal, Touch touch, Node node,
                        const char *text) {
  samples_hold();
  if (!touch.moment) touch.moment = moment_now();
  if (!is_repeated(kind, refusal, touch))
    write_finding(&(FindingRecord){.kind = kind, .refusal = refusal}, touch, node, text);
  reports.related.site = NO_SITE;
  samples_release();
}

void report(FindingKind kind, Touch touch, Node node, const char *format, ...) {
  char text[LONGEST_TEXT_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  add_finding(kind, ACCEPTED, touch, node, text);
}

void refuse_subject(Refusal refusal, const char *subject, Touch touch) {
  add_finding(FINDING_NOTE, refusal, touch, NO_NODE, subject);
}

void refuse_at(Refusal refusal, Node node, Touch touch) {
  if (!refusal || !touch.moment || history_of(node)->refusals >> refusal & 1) return;
  history_edit(node)->refusals |= UINT64_C(1) << refusal;
  add_finding(FINDING_NOTE, refusal, touch, node, node_name(node).text);
}

void refuse(Refusal refusal, Node node) {
  if (LIKELY(!refusal)) return;
  const Touch *const touches = history_of(node)->touches;
  const Aspect aspect = refusal_aspect(refusal);
  Touch touch = touches[aspect];
  if (!touch.moment && aspect == ASPECT_CHARACTER) touch = touches[ASPECT_FONT];
  // What is wrong with the field of a copy may have come from the engine.
  if (!touch.moment && (history_of(node)->comes_from_new || aspect == ASPECT_PLACE))
    touch = touches[ASPECT_BIRTH];
  refuse_at(refusal, node, touch);
}

void report_syntax_error(const char *message) {
  samples_hold();
  const PrototypeNotes *const chunk = lua_latest_notes();
  const FindingRecord record = {.site = {FRAME_MACRO, .place = chunk->macro},
                                .kind = FINDING_LUA_ERROR,
                                .text = stream_text(message),
                                .reading = chunk->reading};
  // It takes a number, as each finding does.
  checker_require(map_set(&reports.numbers, hash_mix(record.text, UINT64_MAX),
                          (uint32_t)reports.numbers.count + 1));
  STREAM_WRITE(RECORD_FINDING, record);
  samples_release();
}

void report_loss(Touch debt, Site unlinked, Node example, LossCounts counts) {
  report_relate(unlinked, RELATION_UNLINKED);
  write_finding(&(FindingRecord){.kind = FINDING_LEAK, .loss = counts}, debt, NO_NODE,
                node_name(example).text);
}
