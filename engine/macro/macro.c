#include "engine/macro/macro.h"

#include "engine/macro/input.h"

#include <stdlib.h>

enum { NO_BREAK_SPACE = 0xA0, SOFT_HYPHEN = 0xAD, MESSAGE_WORK = 1024 };

static void message(Processor *processor) {
  const Output *const output = &processor->engine->output;
  show_expanded_text(processor, "message", false);
  charge_work(processor, MESSAGE_WORK);
  if (output->message)
    output->message(output->context, processor->spelling.bytes, processor->spelling.length);
  processor->spelling.length = 0;
}

static void end_document(Processor *processor, bool has_bye) {
  if (processor->groups.count)
    macro_fail_at(processor, processor->groups.items[processor->groups.count - 1].line,
                  "unbalanced group: this { is never closed");
  if (!has_bye && processor->conditions.count) fail_open_condition(processor);
  end_paragraph(processor);
}

// Does what one token says. Returns false at the end of the document.
ALWAYS_INLINE bool execute(Processor *processor, Token token) {
  const Meaning meaning = meaning_of(processor, token);
  if (meaning.command <= CATEGORY_LETTER) {
    add_character(processor, (uint32_t)meaning.value);
    return true;
  }
  if (meaning.command == COMMAND_MACRO) {
    processor->engine->counters.expansions++;
    call_macro_inline(processor, token, (uint32_t)meaning.value);
    return true;
  }
  switch (meaning.command) {
  case CATEGORY_SPACE:
    if (processor->list) add_character(processor, ' ');
    break;
  case COMMAND_TIE: add_character(processor, NO_BREAK_SPACE); break;
  case COMMAND_HYPHEN: add_character(processor, SOFT_HYPHEN); break;
  case CATEGORY_BEGIN_GROUP: begin_group(processor, false); break;
  case CATEGORY_END_GROUP:
    if (end_group(processor)) end_box(processor);
    break;
  case COMMAND_RELAX: break;
  case COMMAND_PAR: end_paragraph(processor); break;
  case COMMAND_HBOX: begin_box(processor); break;
  case COMMAND_HSKIP:
  case COMMAND_KERN:
  case COMMAND_PENALTY: add_spacing(processor, meaning.command); break;
  case COMMAND_MESSAGE: message(processor); break;
  case COMMAND_BYE:
  case CATEGORY_END_OF_FILE: end_document(processor, meaning.command == COMMAND_BYE); return false;
  case CATEGORY_MATH:
    macro_fail(processor, "%s belongs to formulas and tables, which are not modelled",
               describe(processor, token));
  case CATEGORY_PARAMETER:
  case COMMAND_ENDCSNAME: macro_fail(processor, "misplaced %s", describe(processor, token));
  default:
    if (meaning.command >= FIRST_EXPANDABLE)
      expand(processor, token, meaning);
    else
      assign(processor, token);
  }
  return true;
}

static void run_document(Engine *engine, void *argument) {
  Processor *const processor = argument;
  Error error;
  if (!token_store_open(&processor->store, &engine->options.tokens, INPUT_LEVEL_LIMIT, &error))
    pool_fail(&engine->pool, "%s", error.message);
  processor->top = processor->levels = malloc(INPUT_LEVEL_LIMIT * sizeof(Level));
  processor->arguments_end = processor->arguments =
      malloc((size_t)INPUT_LEVEL_LIMIT * MOST_PARAMETERS * sizeof(Argument));
  processor->register_levels = calloc(LANGUAGE_REGISTER + 1, sizeof *processor->register_levels);
  require_memory(processor,
                 processor->levels && processor->arguments && processor->register_levels);
  processor->last_level = processor->levels + INPUT_LEVEL_LIMIT - 1;
  *processor->top = (Level){.kind = LEVEL_TEXT};
  *processor->lexer = (Lexer){.at = processor->text->bytes, .ends_line = true};
  define_primitives(processor);

  do pop_ended_lists(processor);
  while (execute(processor, next_token(processor)));
}

static void close_processor(Processor *processor) {
  while (processor->lexer > processor->lexers) close_printed(processor);
  for (size_t index = 0; index < processor->lists.count; index++) {
    buffer_free(&processor->lists.items[index].text);
    free(processor->lists.items[index].inlines.items);
  }
  void *const blocks[] = {processor->levels,
                          processor->arguments,
                          processor->register_levels,
                          processor->macros.items,
                          processor->delimiter.items,
                          processor->borders.items,
                          processor->conditions.items,
                          processor->saved.items,
                          processor->groups.items,
                          processor->lists.items,
                          processor->names.meanings.items,
                          processor->names.entries.items};
  for (size_t index = 0; index < COUNT_OF(blocks); index++) free(blocks[index]);
  map_free(&processor->names.indices);
  buffer_free(&processor->names.spellings);
  buffer_free(&processor->spelling);
  token_store_close(&processor->store);
}

void macro_run_within(Engine *engine, const Text *text, int64_t work_limit) {
  engine_phase(engine, PHASE_EXPAND);
  Processor processor = {.engine = engine, .text = text, .line = 1, .work_limit = work_limit};
  processor.lexer = processor.lexers;
  Error error;
  const bool is_done = engine_protect(engine, run_document, &processor, &error);
  close_processor(&processor);
  if (!is_done) pool_fail(&engine->pool, "%s", error.message);
}

void macro_run(Engine *engine, const Text *text) {
  macro_run_within(engine, text, MACRO_WORK_LIMIT);
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// As \name or as \csname name.
static bool mentions(const Text *text, const char *name) {
  if (text->format != FORMAT_TEX) return false;
  for (const char *at = strpbrk(text->bytes, "\\%"); at; at = strpbrk(at, "\\%")) {
    if (*at++ == '%') {
      at = strchrnul(at, '\n');
      continue;
    }
    const char *const spelling = starts_with(at, "csname ") ? at + strlen("csname ") : at;
    if (starts_with(spelling, name)) return true;
    at += *at != '\0';
  }
  return false;
}

bool macro_needs_lua(const Text *text) {
  return mentions(text, "directlua");
}

bool macro_uses_attributes(const Text *text) {
  return mentions(text, "attribute");
}
