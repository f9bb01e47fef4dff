#include "engine/macro/input.h"

NEVER_INLINE Token next_from_text(Processor *processor) {
  Token token = 0;
  if (LIKELY(read_token(processor, &token))) return token;
  if (processor->top == processor->levels) return END_OF_FILE_TOKEN;
  close_printed(processor);
  processor->top--;
  return next_token_slowly(processor);
}

// An argument of one token needs no level.
NEVER_INLINE Token next_from_argument(Processor *processor, const Argument *argument) {
  Cursor text = argument->text;
  const Token token = cursor_take(&processor->store, &text);
  if (cursor_has_more(&text)) push_level(processor, LEVEL_BORROWED, text, argument->list.count);
  return token;
}

Token next_token_slowly(Processor *processor) {
  for (;;) {
    Level *const level = processor->top;
    if (cursor_has_more(&level->cursor)) {
      const Token token = cursor_take(&processor->store, &level->cursor);
      if (token_category(token) != CATEGORY_ARGUMENT) return token;
      const Argument *const argument = &level->arguments[token_character(token)];
      if (cursor_has_more(&argument->text)) return next_from_argument(processor, argument);
    } else if (level->kind != LEVEL_TEXT) {
      pop_list_level(processor);
    } else {
      return next_from_text(processor);
    }
  }
}

// Each level has a loose token of its own for this.
void push_back(Processor *processor, Token token) {
  pop_ended_lists(processor);
  const TokenStore *const store = &processor->store;
  const Place place = (Place)(processor->top + 1 - processor->levels) * store->token_bytes;
  push_level(processor, LEVEL_BORROWED, cursor_of_one(store, place), 1);
  processor->engine->counters.push_backs++;
  token_write(store, place, token);
}

void scan_left_brace(Processor *processor, const char *command) {
  Token token = next_after_spaces(processor);
  while (command_of(processor, token) == COMMAND_RELAX) token = next_after_spaces(processor);
  if (command_of(processor, token) != CATEGORY_BEGIN_GROUP)
    macro_fail(processor, "\\%s needs a {, not %s", command, describe(processor, token));
}
