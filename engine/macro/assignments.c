// The commands that \global may stand before.
#include "engine/macro/variables.h"

Token scan_name(Processor *processor) {
  Token token = next_token(processor);
  while (token == SPACE_TOKEN) token = next_token(processor);
  if (!token_is_name(token) || token == FROZEN_RELAX_TOKEN)
    macro_fail(processor, "a control sequence is missing before %s", describe(processor, token));
  return token;
}

static void let(Processor *processor, bool global) {
  const Token name = scan_name(processor);
  Token token = next_token(processor);
  while (command_of(processor, token) == CATEGORY_SPACE) token = next_token(processor);
  if (token == '=') {
    token = next_token(processor);
    if (command_of(processor, token) == CATEGORY_SPACE) token = next_token(processor);
  }
  if (token == END_OF_FILE_TOKEN) macro_fail(processor, "the file ends inside a \\let");
  const Meaning meaning = meaning_of(processor, token);
  if (meaning.command == COMMAND_MACRO) processor->macros.items[meaning.value].references++;
  set_meaning(processor, name, meaning, global);
}

// \countdef and \integerdef. The name is \relax meanwhile, so that it ends its own number.
static void define_number(Processor *processor, Command kind, bool global) {
  const Token name = scan_name(processor);
  set_meaning(processor, name, (Meaning){.command = COMMAND_RELAX}, global);
  scan_optional_equals(processor);
  const int32_t value =
      kind == COMMAND_REGISTER ? (int32_t)scan_register_number(processor) : scan_integer(processor);
  set_meaning(processor, name, (Meaning){.command = (uint8_t)kind, .value = value}, global);
  processor->has_counted = true;
}

ALWAYS_INLINE void set_variable(Processor *processor, Variable variable, int32_t value,
                                bool global) {
  if (variable.kind == COMMAND_REGISTER)
    set_register(processor, variable.index, value, global);
  else if (variable.kind == COMMAND_ATTRIBUTE)
    set_attribute(processor, variable.index, value, global);
  else
    set_meaning(processor, variable.index, (Meaning){.command = COMMAND_INTEGER, .value = value},
                global);
  processor->has_counted = true;
}

static void assign_variable(Processor *processor, Token token, bool global) {
  const Variable variable = scan_variable(processor, token);
  scan_optional_equals(processor);
  set_variable(processor, variable, scan_integer(processor), global);
}

// The sum wraps round, as in TeX.
static void advance(Processor *processor, bool takes_keyword, bool global) {
  const Token token = next_unexpandable(processor);
  if (!is_variable(command_of(processor, token)))
    macro_fail(processor, "\\advance needs a register, not %s", describe(processor, token));
  const Variable variable = scan_variable(processor, token);
  if (takes_keyword) (void)scan_keyword(processor, "by");
  const uint32_t step = (uint32_t)scan_integer(processor);
  set_variable(processor, variable, (int32_t)((uint32_t)variable_value(processor, variable) + step),
               global);
}

static Token skip_prefixes(Processor *processor) {
  for (;;) {
    const Token token = next_after_spaces(processor);
    const Command command = command_of(processor, token);
    if (command > FIRST_ASSIGNMENT) return token;
    if (command != COMMAND_GLOBAL && command != COMMAND_RELAX)
      macro_fail(processor, "\\global needs an assignment, not %s", describe(processor, token));
  }
}

void assign(Processor *processor, Token token) {
  const bool global = command_of(processor, token) == COMMAND_GLOBAL;
  if (global) token = skip_prefixes(processor);
  switch (command_of(processor, token)) {
  case COMMAND_DEF: define_macro(processor, false, global); break;
  case COMMAND_GDEF: define_macro(processor, false, true); break;
  case COMMAND_EDEF: define_macro(processor, true, global); break;
  case COMMAND_LET: let(processor, global); break;
  case COMMAND_COUNTDEF: define_number(processor, COMMAND_REGISTER, global); break;
  case COMMAND_INTEGERDEF: define_number(processor, COMMAND_INTEGER, global); break;
  case COMMAND_ADVANCE: advance(processor, true, global); break;
  case COMMAND_ADVANCEBY: advance(processor, false, global); break;
  default: assign_variable(processor, token, global); break;
  }
}
