// \ifnum, \ifx, \else and \fi.
#include "engine/macro/input.h"

static bool compare_numbers(Processor *processor) {
  const int32_t left = scan_integer(processor);
  const Token relation = next_after_spaces(processor);
  if (relation != '<' && relation != '=' && relation != '>')
    macro_fail(processor, "\\ifnum needs <, = or >, not %s", describe(processor, relation));
  const int32_t right = scan_integer(processor);
  if (relation == '=') return left == right;
  return relation == '<' ? left < right : left > right;
}

static bool lists_equal(Processor *processor, const TokenList *one, const TokenList *other) {
  if (one->count != other->count) return false;
  charge_work(processor, one->count);
  for (Cursor left = cursor_of(&processor->store, one), right = cursor_of(&processor->store, other);
       cursor_has_more(&left);)
    if (cursor_take(&processor->store, &left) != cursor_take(&processor->store, &right))
      return false;
  return true;
}

static bool compare_meanings(Processor *processor) {
  const Meaning left = meaning_of(processor, next_token(processor));
  const Meaning right = meaning_of(processor, next_token(processor));
  if (left.command != right.command) return false;
  if (left.value == right.value || left.command != COMMAND_MACRO) return left.value == right.value;
  const Macro *const one = &processor->macros.items[left.value];
  const Macro *const other = &processor->macros.items[right.value];
  return lists_equal(processor, &one->pattern, &other->pattern) &&
         lists_equal(processor, &one->body, &other->body);
}

static Condition *innermost(const Processor *processor) {
  return &processor->conditions.items[processor->conditions.count - 1];
}

void fail_open_condition(Processor *processor) {
  macro_fail_at(processor, innermost(processor)->line, "this condition has no \\fi");
}

// Returns the \else or \fi that ends the branch.
static Command skip_branch(Processor *processor) {
  Cursor input = processor->top->cursor;
  for (uint32_t depth = 0;;) {
    const Token token = next_token_from(processor, &input);
    if (UNLIKELY(token == END_OF_FILE_TOKEN)) fail_open_condition(processor);
    const Command command = command_of(processor, token);
    if (command < COMMAND_IFNUM || command > COMMAND_FI) continue;
    if (command >= COMMAND_ELSE && !depth) {
      return_cursor(processor, &input);
      return command;
    }
    depth += command < COMMAND_ELSE;
    depth -= command == COMMAND_FI;
  }
}

void begin_condition(Processor *processor, Command command) {
  const size_t own = processor->conditions.count;
  if (own == CONDITION_LIMIT) fail_runaway(processor, CONDITION_LIMIT, "open conditions");
  require_memory(processor,
                 ARRAY_PUSH(&processor->conditions, (Condition){AWAITS_OUTCOME, processor->line}));
  if (command == COMMAND_IFNUM ? compare_numbers(processor) : compare_meanings(processor)) {
    processor->conditions.items[own].state = AWAITS_ELSE_OR_FI;
    return;
  }
  // The test may have opened conditions of its own, whose ends come first.
  while (processor->conditions.count > own) {
    if (skip_branch(processor) == COMMAND_FI) {
      processor->conditions.count--;
    } else if (processor->conditions.count == own + 1) {
      innermost(processor)->state = AWAITS_FI;
      return;
    }
  }
}

void end_branch(Processor *processor, Token token, Command command) {
  if (!processor->conditions.count ||
      (command == COMMAND_ELSE && innermost(processor)->state == AWAITS_FI))
    macro_fail(processor, "extra %s", describe(processor, token));
  if (innermost(processor)->state == AWAITS_OUTCOME) {
    // A \relax ends the number that is being read.
    push_back(processor, token);
    push_back(processor, FROZEN_RELAX_TOKEN);
    return;
  }
  while (command != COMMAND_FI) command = skip_branch(processor);
  processor->conditions.count--;
}
