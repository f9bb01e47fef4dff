// Says where a finding is: the line, the filter, the paragraph and page, and the words around it.
#include "base/utf8.h"
#include "lua/check/checker.h"

enum { SEARCHED_NODES = 1 << 18 };

Moment checker_moment(const Checker *checker) {
  const Engine *const engine = checker->script->engine;
  const Frame *const frame = checker_frame(checker);
  if (checker->is_loading) return (Moment){0};
  // Pages are built once a paragraph is done.
  const bool is_output = frame && frame->rule && !strcmp(frame->rule->name, "pre_output_filter");
  const uint32_t started =
      checker->boxed.current ? checker->boxed.current : engine->paragraphs_done + !is_output;
  const size_t count = checker->job->text->paragraph_count;
  const uint32_t paragraph = checker->first_paragraph + (started ? started : 1);
  return (Moment){frame ? frame->filter : checker->last_filter,
                  count && paragraph > count ? (uint32_t)count : paragraph,
                  checker->first_page + page_builder_pages_done(engine->page_builder) + 1};
}

Site checker_site(Checker *checker) {
  const uint64_t call = checker->script->engine->counters.lua_calls;
  if (call != checker->site_call) {
    const Frame *const frame = checker_frame(checker);
    checker->site_call = call;
    checker->site = sites_running(&checker->report->findings.sites, checker->script->running);
    if (!checker->site && frame) checker->site = checker_filter_site(checker, frame->filter);
  }
  return checker->site;
}

static const char *whatsit_name(uint32_t subtype) {
  static const char *const names[] = {[WHATSIT_SPECIAL] = "special",
                                      [WHATSIT_USER_DEFINED] = "user_defined whatsit",
                                      [WHATSIT_PDF_LITERAL] = "pdf_literal",
                                      [WHATSIT_PDF_COLOUR_STACK] = "pdf_colorstack",
                                      [WHATSIT_PDF_SET_MATRIX] = "pdf_setmatrix",
                                      [WHATSIT_PDF_SAVE] = "pdf_save",
                                      [WHATSIT_PDF_RESTORE] = "pdf_restore"};
  return subtype < COUNT_OF(names) ? names[subtype] : NULL;
}

NodeName node_name(const Checker *checker, Node node) {
  const Pool *const pool = checker->pool;
  lua_State *const lua = checker->script->running;
  NodeName name = {"node"};
  if (!lua_checkstack(lua, 2)) return name;
  Buffer text = {0};
  const char *const whatsit =
      node_type(pool, node) == NODE_WHATSIT ? whatsit_name(node_subtype(pool, node)) : NULL;
  describe_node(whatsit ? whatsit : api_type_name(lua, node_type(pool, node)),
                node_is_glyph(pool, node) ? glyph_character(pool, node) : 0, &text);
  if (!whatsit) lua_pop(lua, 1);
  snprintf(name.text, sizeof name.text, "%s", buffer_text(&text));
  buffer_free(&text);
  return name;
}

// The lists may be corrupt.
static void spell(Speller *speller, const Pool *pool, Node list, bool is_read, uint32_t depth) {
  for (Node node = list; depth < MAX_NESTING && speller_meets(speller, node);
       node = node_next(pool, node)) {
    if (!is_list_node(pool, node)) return;
    const NodeType type = node_type(pool, node);
    if (is_read && type == NODE_GLYPH && !glyph_components(pool, node))
      speller_add(speller, glyph_character(pool, node));
    if (is_read && type == NODE_GLUE && glue_amount(pool, node).width > 0)
      speller_add(speller, ' ');
    Node lists[MAX_SUBLISTS];
    const uint32_t count = node_sublists(pool, node, lists);
    for (uint32_t index = 0; index < count; index++)
      spell(speller, pool, lists[index], is_read && (type != NODE_DISC || index == DISC_REPLACE),
            depth + 1);
  }
}

static bool describe_surroundings(const Checker *checker, Node list, Node node, Buffer *words) {
  Speller speller = {.wanted = node, .steps_left = SEARCHED_NODES};
  spell(&speller, checker->pool, list, true, 0);
  return speller_write(&speller, words);
}

static void describe_paragraph(const Checker *checker, uint32_t number, Buffer *words) {
  const Text *const text = checker->job->text;
  if (!number || number > text->paragraph_count) return;
  const Paragraph *const paragraph = &text->paragraphs[number - 1];
  const char *end = paragraph->bytes;
  for (int count = 0; count < 2 * CONTEXT_CHARACTERS && end < paragraph->bytes + paragraph->length;
       count++)
    utf8_next(&end);
  buffer_append(words, paragraph->bytes, (size_t)(end - paragraph->bytes));
}

void checker_place(const Checker *checker, Finding *finding, Moment moment) {
  if (!moment.filter) return;
  const FilterSummary *const filter = &checker->report->filters.items[moment.filter - 1];
  buffer_append_text(&finding->callback, buffer_text(&filter->callback));
  buffer_append_text(&finding->filter, buffer_text(&filter->description));
  finding->paragraph = moment.paragraph;
  finding->page = moment.page;
  if (!finding->words.length) describe_paragraph(checker, moment.paragraph, &finding->words);
}

void checker_describe(Checker *checker, Finding *finding, Node node, Moment moment) {
  const Frame *const frame = checker_frame(checker);
  const Node list = checker->judged ? checker->judged : frame ? frame->list : NO_NODE;
  if (node) {
    // A node that is out of its list still has its old neighbour.
    const bool has_prev = !type_is_attribute(node_type(checker->pool, node));
    if (!describe_surroundings(checker, list, node, &finding->words) && has_prev)
      describe_surroundings(checker, list, node_prev(checker->pool, node), &finding->words);
    const Trace *const trace = trace_of(checker, node);
    if (trace->made != finding->site) finding_relate(finding, trace->made, "made here");
    if (trace->freed != finding->site) finding_relate(finding, trace->freed, "freed here");
  }
  checker_place(checker, finding, moment);
}

Finding *checker_report(Checker *checker, FindingKind kind, Site site, Node node,
                        const char *format, ...) {
  const Moment moment = checker_moment(checker);
  Finding *const finding = findings_add(&checker->report->findings, kind,
                                        site ? site : checker_filter_site(checker, moment.filter));
  if (!finding) return NULL;
  Error message;
  va_list arguments;
  va_start(arguments, format);
  error_set_list(&message, format, arguments);
  va_end(arguments);
  buffer_append_text(&finding->message, message.message);
  checker_describe(checker, finding, node, moment);
  return finding;
}
