// The expandable commands, but for macros and conditions.
#include "engine/macro/variables.h"

enum { LUA_CALL_WORK = 400, MOST_DIGITS = 11 };

NEVER_INLINE void expand_after(Processor *processor) {
  const Token held = next_token(processor);
  const Token token = next_token(processor);
  const Meaning meaning = meaning_of(processor, token);
  if (meaning.command >= FIRST_EXPANDABLE)
    expand(processor, token, meaning);
  else
    push_back(processor, token);
  push_back(processor, held);
}

NEVER_INLINE void make_name(Processor *processor) {
  Buffer *const spelling = &processor->spelling;
  const size_t start = spelling->length;
  Cursor input = processor->top->cursor;
  Token token = 0;
  while ((token = next_unexpandable_from(processor, &input)) < END_OF_FILE_TOKEN) {
    put_character(spelling, token_character(token));
    if (UNLIKELY(spelling->length > NAMES_LIMIT_BYTES))
      fail_runaway(processor, NAMES_LIMIT_BYTES, "bytes of names");
  }
  return_cursor(processor, &input);
  if (command_of(processor, token) != COMMAND_ENDCSNAME)
    macro_fail(processor, "\\csname needs its \\endcsname before %s", describe(processor, token));
  require_memory(processor, !spelling->failed);
  const Token name = find_name(processor, buffer_text(spelling) + start, spelling->length - start);
  spelling->length = start;
  processor->engine->counters.csname_lookups++;
  if (command_of(processor, name) == COMMAND_UNDEFINED)
    set_meaning(processor, name, (Meaning){.command = COMMAND_RELAX}, false);
  push_back(processor, name);
}

NEVER_INLINE void insert_number(Processor *processor, int32_t number) {
  uint8_t reversed[MOST_DIGITS];
  uint32_t count = 0;
  for (uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number; rest || !count;
       rest /= 10)
    reversed[count++] = (uint8_t)('0' + rest % 10);
  if (number < 0) reversed[count++] = '-';
  pop_ended_lists(processor);
  TokenList list = {0};
  while (count) append_token(processor, &list, reversed[--count]);
  insert_list(processor, list);
}

NEVER_INLINE int32_t scan_value(Processor *processor) {
  const Token token = next_unexpandable(processor);
  if (!is_variable(command_of(processor, token)))
    macro_fail(processor, "\\the needs a register, not %s", describe(processor, token));
  return variable_value(processor, scan_variable(processor, token));
}

typedef struct {
  const char *code, *printed;
  size_t length;
} LuaCall;

static void call_lua(Engine *engine, void *argument) {
  LuaCall *const call = argument;
  call->printed =
      engine->hooks.run_code(engine->hooks.context, "[\\directlua]", call->code, &call->length);
}

NEVER_INLINE void run_lua(Processor *processor, size_t code_start) {
  Engine *const engine = processor->engine;
  LuaCall call = {.code = processor->spelling.bytes + code_start};
  call.length = processor->spelling.length - code_start;
  Error error;
  if (!engine_protect(engine, call_lua, &call, &error)) macro_fail(processor, "%s", error.message);
  engine_phase(engine, PHASE_EXPAND);
  processor->spelling.length = code_start;
  processor->has_counted = processor->style_is_stale = true;
  charge_work(processor, LUA_CALL_WORK);
  if (call.printed && call.length) open_printed(processor, call.printed, call.length);
}

NEVER_INLINE void direct_lua(Processor *processor) {
  if (!processor->engine->hooks.run_code)
    macro_fail(processor, "\\directlua needs Lua, which this configuration does not run");
  const size_t start = processor->spelling.length;
  show_expanded_text(processor, "directlua", true);
  run_lua(processor, start);
}

void expand_primitive(Processor *processor, Token token, Command command) {
  enter_expansion(processor);
  switch (command) {
  case COMMAND_EXPANDAFTER: expand_after(processor); break;
  case COMMAND_CSNAME: make_name(processor); break;
  case COMMAND_THE: insert_number(processor, scan_value(processor)); break;
  case COMMAND_NUMBER: insert_number(processor, scan_integer(processor)); break;
  case COMMAND_DIRECTLUA: direct_lua(processor); break;
  case COMMAND_IFNUM:
  case COMMAND_IFX: begin_condition(processor, command); break;
  case COMMAND_ELSE:
  case COMMAND_FI: end_branch(processor, token, command); break;
  default:
    macro_fail(processor,
               "undefined control sequence %s; tsbench profile runs any document in LuaTeX itself",
               describe(processor, token));
  }
  processor->expansion_depth--;
}
