#include "engine/macro/input.h"

Token next_token_slowly(Processor *processor) {
  for (;;) {
    Level *const level = processor->top;
    Token token = 0;
    if (level->cursor.remaining) {
      token = cursor_take(&processor->store, &level->cursor);
      if (token_category(token) != CATEGORY_ARGUMENT) return token;
      push_level(processor, LEVEL_ARGUMENT, level->arguments[token_character(token)].text);
    } else if (level->kind != LEVEL_TEXT) {
      pop_list_level(processor);
    } else if (LIKELY(read_token(processor, &token))) {
      return token;
    } else if (level == processor->levels) {
      return END_OF_FILE_TOKEN;
    } else {
      close_printed(processor);
      processor->top--;
    }
  }
}

void push_back(Processor *processor, Token token) {
  pop_ended_lists(processor);
  TokenList list = {0};
  append_token(processor, &list, token);
  insert_list(processor, list);
  processor->engine->counters.push_backs++;
}

void scan_left_brace(Processor *processor, const char *command) {
  Token token = next_after_spaces(processor);
  while (command_of(processor, token) == COMMAND_RELAX) token = next_after_spaces(processor);
  if (command_of(processor, token) != CATEGORY_BEGIN_GROUP)
    macro_fail(processor, "\\%s needs a {, not %s", command, describe(processor, token));
}
