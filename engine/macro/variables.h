// What \the shows and \advance changes.
#pragma once

#include "engine/macro/input.h"

typedef struct {
  Command kind;   // COMMAND_REGISTER, COMMAND_ATTRIBUTE or COMMAND_INTEGER
  uint32_t index; // of the register or attribute; an integer's token
} Variable;

// `token` is one for which is_variable holds; any register number is still to come.
ALWAYS_INLINE Variable scan_variable(Processor *processor, Token token) {
  const Meaning meaning = meaning_of(processor, token);
  if (meaning.command == COMMAND_REGISTER)
    return (Variable){COMMAND_REGISTER, (uint32_t)meaning.value};
  if (meaning.command == COMMAND_INTEGER) return (Variable){COMMAND_INTEGER, token};
  if (meaning.command == COMMAND_LANGUAGE) return (Variable){COMMAND_REGISTER, LANGUAGE_REGISTER};
  return (Variable){meaning.command == COMMAND_COUNT ? COMMAND_REGISTER : COMMAND_ATTRIBUTE,
                    scan_register_number(processor)};
}

ALWAYS_INLINE int32_t variable_value(const Processor *processor, Variable variable) {
  if (variable.kind == COMMAND_REGISTER) return *register_address(processor, variable.index);
  return variable.kind == COMMAND_INTEGER
             ? meaning_of(processor, variable.index).value
             : attributes_register(&processor->engine->pool, variable.index);
}
