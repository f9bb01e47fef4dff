#include "lua/api/matcher.h"

#include "lua/api/api.h"

#include <ctype.h>
#include <utf8proc.h>

enum { MAX_DEPTH = 200 };

int32_t read_wide_character(const char **at, const char *end) {
  int32_t character = 0;
  const utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*at, end - *at, &character);
  if (length < 1) return (uint8_t) * (*at)++;
  *at += length;
  return character;
}

static const char *previous_character(const char *start, const char *at) {
  do at--;
  while (at > start && (*at & 0xC0) == 0x80);
  return at;
}

// 1 or 0; -1 if the letter names no class.
static int is_of_class(int32_t character, int32_t letter) {
  const char *const category = utf8proc_category_string(character);
  const bool is_ascii = character < 0x80;
  switch (letter) {
  case 'a': return category[0] == 'L';
  case 'c': return !strcmp(category, "Cc");
  case 'd': return !strcmp(category, "Nd");
  case 'g': return category[0] != 'C' && category[0] != 'Z';
  case 'l': return !strcmp(category, "Ll");
  case 'p': return category[0] == 'P';
  case 's': return category[0] == 'Z' || (is_ascii && isspace(character));
  case 'u': return !strcmp(category, "Lu");
  case 'w': return category[0] == 'L' || !strcmp(category, "Nd");
  case 'x': return is_ascii && isxdigit(character);
  case 'z': return character == 0;
  default: return -1;
  }
}

// Reads what follows a %.
static bool fits_escape(const Matcher *matcher, const char **pattern, int32_t character) {
  if (*pattern == matcher->pattern_end)
    api_fail(matcher->lua, "malformed pattern (ends with '%%')");
  const int32_t letter = read_character(pattern, matcher->pattern_end);
  if (letter < 'A' || letter == '[' || letter == ']' || letter > 'z') return letter == character;
  const bool is_upper = letter >= 'A' && letter <= 'Z';
  const int fits = is_of_class(character, is_upper ? letter - 'A' + 'a' : letter);
  return fits < 0 ? letter == character : fits != is_upper;
}

// Reads what follows a [.
static bool fits_set(const Matcher *matcher, const char **pattern, int32_t character) {
  const char *const end = matcher->pattern_end;
  const char *at = *pattern;
  const bool is_negated = at < end && *at == '^';
  bool fits = false;
  at += is_negated;
  do {
    if (at == end) api_fail(matcher->lua, "malformed pattern (missing ']')");
    const int32_t first = read_character(&at, end);
    if (first == '%') {
      const char *escaped = at; // so that `at` can stay in a register
      fits |= fits_escape(matcher, &escaped, character);
      at = escaped;
    } else if (end - at > 1 && *at == '-' && at[1] != ']') {
      at++;
      fits |= (character <= read_character(&at, end)) & (character >= first);
    } else {
      fits |= character == first;
    }
  } while (at == end || *at != ']');
  *pattern = at + 1;
  return fits != is_negated;
}

// Reads one item of the pattern, and returns the text after a character that fits it, or NULL.
static const char *take_item(const Matcher *matcher, const char *at, const char **pattern) {
  const bool has_text = at < matcher->text_end;
  const int32_t character = has_text ? read_character(&at, matcher->text_end) : 0;
  const int32_t item = read_character(pattern, matcher->pattern_end);
  const bool fits = item == '%'   ? fits_escape(matcher, pattern, character)
                    : item == '[' ? fits_set(matcher, pattern, character)
                                  : item == '.' || item == character;
  return fits && has_text ? at : NULL;
}

static const char *take_again(const Matcher *matcher, const char *at, const char *item) {
  return take_item(matcher, at, &item);
}

static const char *match(Matcher *matcher, const char *at, const char *pattern);

static const char *repeat_longest(Matcher *matcher, const char *start, const char *item,
                                  const char *rest) {
  const char *at = start;
  for (const char *next = at; next; next = take_again(matcher, at, item)) at = next;
  for (;; at = previous_character(start, at)) {
    const char *const end = match(matcher, at, rest);
    if (end || at == start) return end;
  }
}

static const char *repeat_shortest(Matcher *matcher, const char *at, const char *item,
                                   const char *rest) {
  for (; at; at = take_again(matcher, at, item)) {
    const char *const end = match(matcher, at, rest);
    if (end) return end;
  }
  return NULL;
}

static const char *open_capture(Matcher *matcher, const char *at, const char *pattern) {
  if (matcher->capture_count == MAX_CAPTURES) api_fail(matcher->lua, "too many captures");
  const bool is_position = pattern < matcher->pattern_end && *pattern == ')';
  matcher->captures[matcher->capture_count++] = (Capture){at, is_position ? at : NULL, is_position};
  const char *const end = match(matcher, at, pattern + is_position);
  matcher->capture_count -= !end;
  return end;
}

static const char *close_capture(Matcher *matcher, const char *at, const char *pattern) {
  uint32_t open = matcher->capture_count;
  while (open && matcher->captures[open - 1].end) open--;
  if (!open) api_fail(matcher->lua, "invalid pattern capture");
  matcher->captures[open - 1].end = at;
  const char *const end = match(matcher, at, pattern);
  if (!end) matcher->captures[open - 1].end = NULL;
  return end;
}

static const char *take_balanced(const Matcher *matcher, const char *at, const char **pattern) {
  int32_t marks[2];
  for (size_t index = 0; index < COUNT_OF(marks); index++) {
    if (*pattern == matcher->pattern_end) api_fail(matcher->lua, "malformed pattern ('%%b')");
    marks[index] = read_character(pattern, matcher->pattern_end);
  }
  if (at == matcher->text_end || read_character(&at, matcher->text_end) != marks[0]) return NULL;
  for (size_t open = 1; at < matcher->text_end;) {
    const int32_t character = read_character(&at, matcher->text_end);
    if (character == marks[1] && --open == 0) return at;
    open += character == marks[0] && character != marks[1];
  }
  return NULL;
}

static const char *take_frontier(const Matcher *matcher, const char *at, const char **pattern) {
  if (*pattern == matcher->pattern_end || *(*pattern)++ != '[')
    api_fail(matcher->lua, "missing '[' after '%%f' in pattern");
  const char *set = *pattern;
  const char *before = at > matcher->text ? previous_character(matcher->text, at) : NULL;
  const char *after = at;
  const bool was_in = fits_set(matcher, &set, before ? read_character(&before, at) : 0);
  const bool is_in = fits_set(
      matcher, pattern, at < matcher->text_end ? read_character(&after, matcher->text_end) : 0);
  return is_in && !was_in ? at : NULL;
}

static const char *take_captured(const Matcher *matcher, const char *at, uint32_t index) {
  if (index >= matcher->capture_count || !matcher->captures[index].end)
    api_fail(matcher->lua, "invalid capture index in pattern");
  const Capture *const capture = &matcher->captures[index];
  const ptrdiff_t length = capture->end - capture->start;
  return length <= matcher->text_end - at && !memcmp(at, capture->start, (size_t)length)
             ? at + length
             : NULL;
}

// The byte at `pattern`, or 0 at the end.
static char peek(const Matcher *matcher, const char *pattern) {
  return (char)(pattern < matcher->pattern_end ? *pattern : 0);
}

static const char *match_items(Matcher *matcher, const char *at, const char *pattern) {
  while (at && pattern < matcher->pattern_end) {
    const char *const item = pattern;
    if (*item == '(') return open_capture(matcher, at, item + 1);
    if (*item == ')') return close_capture(matcher, at, item + 1);
    if (*item == '$' && item + 1 == matcher->pattern_end)
      return at == matcher->text_end ? at : NULL;
    const int escaped = *item == '%' ? (uint8_t)peek(matcher, item + 1) : 0;
    if (escaped == 'b' || escaped == 'f' || isdigit(escaped)) {
      pattern += 2;
      at = escaped == 'b'   ? take_balanced(matcher, at, &pattern)
           : escaped == 'f' ? take_frontier(matcher, at, &pattern)
                            : take_captured(matcher, at, (uint32_t)(escaped - '1'));
      continue;
    }
    const char *const after = take_item(matcher, at, &pattern);
    switch (peek(matcher, pattern)) {
    case '*': return repeat_longest(matcher, at, item, pattern + 1);
    case '+': return after ? repeat_longest(matcher, after, item, pattern + 1) : NULL;
    case '-': return repeat_shortest(matcher, at, item, pattern + 1);
    case '?': {
      const char *const end = after ? match(matcher, after, pattern + 1) : NULL;
      if (end) return end;
      pattern++;
      break;
    }
    default: at = after;
    }
  }
  return at;
}

static const char *match(Matcher *matcher, const char *at, const char *pattern) {
  if (++matcher->depth > MAX_DEPTH) api_fail(matcher->lua, "pattern too complex");
  const char *const end = match_items(matcher, at, pattern);
  matcher->depth--;
  return end;
}

const char *matcher_try(Matcher *matcher, const char *at, const char *pattern) {
  matcher->depth = matcher->capture_count = 0;
  return match(matcher, at, pattern);
}
