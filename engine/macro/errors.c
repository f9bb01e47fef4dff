#include "engine/macro/processor.h"

enum { LONGEST_DESCRIPTION_BYTES = 200, REVIEW_LIMIT = 32, UNCOUNTED_REVIEW_LIMIT = 8 };

__attribute__((format(printf, 3, 0))) static noreturn void
fail_with(Processor *processor, uint32_t line, const char *format, va_list arguments) {
  Error cause;
  error_set_list(&cause, format, arguments);
  pool_fail(&processor->engine->pool, "%s:%u: %s", processor->text->name, line, cause.message);
}

void macro_fail(Processor *processor, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_with(processor, processor->line, format, arguments);
}

void macro_fail_at(Processor *processor, uint32_t line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_with(processor, line, format, arguments);
}

const char *describe(Processor *processor, Token token) {
  if (token == END_OF_FILE_TOKEN) return "the end of the file";
  if (token == SPACE_TOKEN) return "a space";
  Buffer *const shown = &processor->spelling;
  buffer_clear(shown);
  show_token(processor, token, shown);
  require_memory(processor, !shown->failed);
  size_t length = shown->length;
  if (length > LONGEST_DESCRIPTION_BYTES) length = LONGEST_DESCRIPTION_BYTES;
  while (length < shown->length && (shown->bytes[length] & 0xC0) == 0x80) length--;
  if (shown->bytes[length - 1] == ' ' || token_category(token) == CATEGORY_PARAMETER) length--;
  shown->bytes[length] = '\0';
  return shown->bytes;
}

// Names the macro that was called last.
static noreturn void fail_in_macro(Processor *processor, const char *cause) {
  if (!processor->last_called) macro_fail(processor, "%s", cause);
  macro_fail(processor, "runaway recursion near %s: %s",
             describe(processor, processor->last_called), cause);
}

void fail_runaway(Processor *processor, long limit, const char *of_what) {
  Error cause;
  error_set(&cause, "past the limit of %ld %s", limit, of_what);
  fail_in_macro(processor, cause.message);
}

void fail_out_of_tokens(Processor *processor) {
  const long room = processor->store.limit_bytes / processor->store.token_bytes;
  fail_runaway(processor, room < TOKEN_LIMIT ? room : TOKEN_LIMIT, "tokens");
}

// A loop that calls itself last uses no memory, so only its work gives it away. One that counts
// may be about to end, and gets longer.
void review_progress(Processor *processor) {
  const char *const position = processor->lexers[0].at;
  const bool has_moved = position != processor->reviewed_position;
  processor->reviews = has_moved ? 0 : processor->reviews + 1;
  processor->uncounted_reviews =
      has_moved || processor->has_counted ? 0 : processor->uncounted_reviews + 1;
  if (processor->uncounted_reviews == UNCOUNTED_REVIEW_LIMIT)
    fail_in_macro(processor, "it loops without changing a number");
  if (processor->reviews == REVIEW_LIMIT)
    fail_in_macro(processor, "past the limit of work at one place in the file");
  processor->reviewed_position = position;
  processor->has_counted = false;
  processor->work_left = processor->work_limit / REVIEW_LIMIT;
}
