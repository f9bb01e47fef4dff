// The input stack: the file at the bottom, and above it macros, arguments and tokens pushed back.
#pragma once

#include "engine/macro/processor.h"

enum { LEVEL_WORK = 6 }; // what a level costs beside its tokens

// Pops the levels that have ended, enters arguments and reads text.
Token next_token_slowly(Processor *processor);

ALWAYS_INLINE bool has_plain_token(const Processor *processor, const Cursor *cursor) {
  return LIKELY(cursor_has_more(cursor)) &&
         LIKELY(token_category(*token_at(&processor->store, cursor->place)) != CATEGORY_ARGUMENT);
}

ALWAYS_INLINE Token next_token(Processor *processor) {
  Cursor *const cursor = &processor->top->cursor;
  return has_plain_token(processor, cursor) ? cursor_take(&processor->store, cursor)
                                            : next_token_slowly(processor);
}

// A tight loop reads through a copy of the top level's cursor, which stays in registers. It returns
// the copy before anything else reads input.
ALWAYS_INLINE void return_cursor(Processor *processor, const Cursor *cursor) {
  processor->top->cursor.place = cursor->place;
}

ALWAYS_INLINE Token next_token_from(Processor *processor, Cursor *cursor) {
  if (has_plain_token(processor, cursor)) return cursor_take(&processor->store, cursor);
  return_cursor(processor, cursor);
  const Token token = next_token_slowly(processor);
  *cursor = processor->top->cursor;
  return token;
}

ALWAYS_INLINE void expand(Processor *processor, Token token, Meaning meaning) {
  processor->engine->counters.expansions++;
  if (meaning.command == COMMAND_MACRO)
    call_macro(processor, token, (uint32_t)meaning.value);
  else
    expand_primitive(processor, token, meaning.command);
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

ALWAYS_INLINE Token next_unexpandable_from(Processor *processor, Cursor *cursor) {
  for (;;) {
    const Token token = next_token_from(processor, cursor);
    if (command_of(processor, token) < FIRST_EXPANDABLE) return token;
    return_cursor(processor, cursor);
    expand(processor, token, meaning_of(processor, token));
    *cursor = processor->top->cursor;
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
  while (!cursor_has_more(&processor->top->cursor) && processor->top->kind != LEVEL_TEXT)
    pop_list_level(processor);
}

ALWAYS_INLINE Level *push_level(Processor *processor, LevelKind kind, Cursor cursor,
                                uint32_t count) {
  if (UNLIKELY(processor->top == processor->last_level))
    fail_runaway(processor, INPUT_LEVEL_LIMIT, "input levels");
  charge_work(processor, count + LEVEL_WORK);
  processor->engine->counters.input_levels++;
  Level *const level = ++processor->top;
  level->cursor = cursor;
  level->kind = kind;
  return level;
}

// The stack takes the list, to be read next.
ALWAYS_INLINE void insert_list(Processor *processor, TokenList list) {
  push_level(processor, LEVEL_INSERTED, cursor_of(&processor->store, &list), list.count)->inserted =
      list;
}

ALWAYS_INLINE void enter_body(Processor *processor, uint32_t index) {
  Macro *const macro = &processor->macros.items[index];
  macro->references++;
  pop_ended_lists(processor);
  Level *const level = push_level(processor, LEVEL_MACRO,
                                  (Cursor){macro->body.first, macro->body_end}, macro->body.count);
  level->macro = index;
  level->arguments = processor->arguments_end;
}

// call_macro, for the main loop.
ALWAYS_INLINE void call_macro_inline(Processor *processor, Token name, uint32_t index) {
  const Macro *const macro = &processor->macros.items[index];
  processor->last_called = name;
  if (macro->pattern.count)
    call_with_arguments(processor, index);
  else if (macro->body.count)
    enter_body(processor, index);
}

void push_back(Processor *processor, Token token);

// Skips one optional space.
ALWAYS_INLINE void push_back_unless_space(Processor *processor, Token token) {
  if (command_of(processor, token) != CATEGORY_SPACE) push_back(processor, token);
}

ALWAYS_INLINE void scan_optional_equals(Processor *processor) {
  const Token token = next_after_spaces(processor);
  if (token != '=') push_back(processor, token);
}

// Reads the { that `command` needs.
void scan_left_brace(Processor *processor, const char *command);
