// Integers and keywords. As in TeX, a scanner reads one token too many and pushes it
// back, which is what an optional keyword costs.
#include "engine/macro/variables.h"

enum { OCTAL = 8, DECIMAL = 10, HEXADECIMAL = 16, NO_DIGIT = 99 };

ALWAYS_INLINE bool spells(Token token, char letter) {
  return !token_is_name(token) && (token_character(token) | ('a' - 'A')) == (uint32_t)letter;
}

bool scan_keyword(Processor *processor, const char *keyword) {
  Token token = next_after_spaces(processor);
  TokenList matched = {0};
  for (; spells(token, *keyword); token = next_unexpandable(processor)) {
    if (!*++keyword) {
      token_list_free(&processor->store, &matched);
      return true;
    }
    append_token(processor, &matched, token);
  }
  push_back(processor, token);
  if (matched.count) {
    insert_list(processor, matched);
    processor->engine->counters.push_backs++;
  }
  return false;
}

uint32_t scan_register_number(Processor *processor) {
  enter_expansion(processor);
  const int32_t index = scan_integer(processor);
  processor->expansion_depth--;
  _Static_assert((int)COUNT_REGISTERS == (int)ATTRIBUTE_LIMIT, "one check serves both");
  if (index < 0 || index >= COUNT_REGISTERS)
    macro_fail(processor, "register %d is not between 0 and %d", index, COUNT_REGISTERS - 1);
  return (uint32_t)index;
}

ALWAYS_INLINE uint32_t digit_value(Token token, uint32_t radix) {
  if (token - '0' < DECIMAL) return token - '0';
  const uint32_t letter = token_character(token) - 'A';
  return radix == HEXADECIMAL && token < SPACE_TOKEN && letter < HEXADECIMAL - DECIMAL
             ? DECIMAL + letter
             : NO_DIGIT;
}

// Leaves the token after the digits in *token.
ALWAYS_INLINE int32_t read_digits(Processor *processor, Token *token, uint32_t radix) {
  if (digit_value(*token, radix) >= radix)
    macro_fail(processor, "a number is missing before %s", describe(processor, *token));
  int64_t number = 0;
  Cursor input = processor->top->cursor;
  for (uint32_t digit = 0; (digit = digit_value(*token, radix)) < radix;) {
    number = number * radix + digit;
    if (number > INT32_MAX) macro_fail(processor, "a number is larger than %d", INT32_MAX);
    *token = next_unexpandable_from(processor, &input);
  }
  return_cursor(processor, &input);
  return (int32_t)number;
}

int32_t scan_decimal_digits(Processor *processor, Token *token) {
  return read_digits(processor, token, DECIMAL);
}

// After a backquote.
static int32_t read_character_code(Processor *processor) {
  const Token token = next_token(processor);
  uint32_t character = token_character(token);
  if (token == END_OF_FILE_TOKEN ||
      (token_is_name(token) && !name_is_character(processor, token, &character)))
    macro_fail(processor, "` needs one character, not %s", describe(processor, token));
  return (int32_t)character;
}

ALWAYS_INLINE int32_t read_unsigned(Processor *processor, Token token) {
  int32_t number = 0;
  if (token_is_name(token) && is_variable(command_of(processor, token)))
    return variable_value(processor, scan_variable(processor, token));
  if (token == '`') {
    number = read_character_code(processor);
    token = next_unexpandable(processor);
  } else if (token == '\'' || token == '"') {
    const uint32_t radix = token == '"' ? HEXADECIMAL : OCTAL;
    token = next_unexpandable(processor);
    number = read_digits(processor, &token, radix);
  } else {
    number = read_digits(processor, &token, DECIMAL);
  }
  push_back_unless_space(processor, token);
  return number;
}

int32_t scan_unsigned(Processor *processor, Token first) {
  return read_unsigned(processor, first);
}

int32_t scan_integer(Processor *processor) {
  bool is_negative = false;
  const int32_t number = read_unsigned(processor, scan_signs(processor, &is_negative));
  return is_negative ? (int32_t) - (uint32_t)number : number;
}
