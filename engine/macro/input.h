// The input stack: the file at the bottom, and above it macros, arguments and tokens pushed back.
#pragma once

#include "engine/macro/processor.h"

enum { LEVEL_WORK = 6 }; // what a level costs beside its tokens

// Pops the levels that have ended, enters arguments and reads text.
Token next_token_slowly(Processor *processor);

ALWAYS_INLINE Token next_token(Processor *processor) {
  Cursor *const cursor = &processor->top->cursor;
  if (LIKELY(cursor->remaining) &&
      LIKELY(token_category(*token_at(&processor->store, cursor->place)) != CATEGORY_ARGUMENT))
    return cursor_take(&processor->store, cursor);
  return next_token_slowly(processor);
}

ALWAYS_INLINE Token next_unexpandable(Processor *processor) {
  for (;;) {
    const Token token = next_token(processor);
    if (!token_is_name(token)) return token;
    const Meaning meaning = meaning_of(processor, token);
    if (meaning.command < FIRST_EXPANDABLE) return token;
    expand(processor, token, meaning);
  }
}

ALWAYS_INLINE Token next_after_spaces(Processor *processor) {
  for (;;) {
    const Token token = next_unexpandable(processor);
    if (command_of(processor, token) != CATEGORY_SPACE) return token;
  }
}

// Returns the first token after any signs and spaces.
ALWAYS_INLINE Token scan_signs(Processor *processor, bool *is_negative) {
  for (;;) {
    const Token token = next_after_spaces(processor);
    if (token != '-' && token != '+') return token;
    *is_negative ^= token == '-';
  }
}

ALWAYS_INLINE void pop_list_level(Processor *processor) {
  const Level *const level = processor->top--;
  if (level->kind == LEVEL_INSERTED) {
    token_list_free(&processor->store, &level->inserted);
  } else if (level->kind == LEVEL_MACRO) {
    release_macro(processor, level->macro);
    while (processor->arguments_end > level->arguments)
      token_list_free(&processor->store, &(--processor->arguments_end)->list);
  }
}

// Before a push, so that a macro which ends by calling itself does not grow the stack.
ALWAYS_INLINE void pop_ended_lists(Processor *processor) {
  while (!processor->top->cursor.remaining && processor->top->kind != LEVEL_TEXT)
    pop_list_level(processor);
}

ALWAYS_INLINE Level *push_level(Processor *processor, LevelKind kind, Cursor cursor) {
  if (UNLIKELY(processor->top + 1 == processor->levels + INPUT_LEVEL_LIMIT))
    fail_runaway(processor, INPUT_LEVEL_LIMIT, "input levels");
  charge_work(processor, cursor.remaining + LEVEL_WORK);
  processor->engine->counters.input_levels++;
  Level *const level = ++processor->top;
  level->cursor = cursor;
  level->kind = kind;
  return level;
}

// The stack takes the list, to be read next.
ALWAYS_INLINE void insert_list(Processor *processor, TokenList list) {
  push_level(processor, LEVEL_INSERTED, cursor_of(&list))->inserted = list;
}

void push_back(Processor *processor, Token token);

// Skips one optional space.
ALWAYS_INLINE void push_back_unless_space(Processor *processor, Token token) {
  if (command_of(processor, token) != CATEGORY_SPACE) push_back(processor, token);
}

// Reads the { that `command` needs.
void scan_left_brace(Processor *processor, const char *command);
