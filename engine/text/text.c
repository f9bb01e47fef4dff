#include "engine/text/text.h"

#include "base/files.h"
#include "base/large.h"
#include "engine/text/lines.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// More than file_read asks for beyond the file itself, so that it never moves the buffer.
enum { READ_SLACK_BYTES = 1 << 17 };

static TextFormat format_of(const char *name, TextFormat format) {
  if (format != FORMAT_AUTO) return format;
  const char *const extension = strrchr(name, '.');
  return extension && strcasecmp(extension, ".tex") == 0 ? FORMAT_TEX : FORMAT_PLAIN;
}

bool pad_text(Buffer *buffer, Error *error) {
  char *const padding = buffer_room(buffer, TEXT_PADDING);
  if (!padding) return error_out_of_memory(error);
  memset(padding, 0, TEXT_PADDING);
  return true;
}

// The text owns `contents` afterwards, also after a failure.
static bool take_bytes(Text *text, Buffer *contents, Error *error) {
  const bool is_padded = pad_text(contents, error);
  free(text->bytes);
  text->bytes = contents->bytes;
  text->length = contents->length;
  *contents = (Buffer){0};
  return is_padded;
}

static uint32_t flags_of_all(const Lines *lines) {
  uint32_t flags = 0;
  for (size_t index = 0; index < lines->count; index++) flags |= lines->items[index].flags;
  return flags;
}

// NFC lengthens a few characters, such as Hindi's letters with a nukta. A paragraph that no longer
// fits in its place moves to the text's overflow.
static bool compose_paragraphs(Text *text, Lines *paragraphs, Error *error) {
  Buffer overflow = {0};
  for (size_t index = 0; index < paragraphs->count; index++) {
    Paragraph *const paragraph = &paragraphs->items[index];
    if (!(paragraph->flags & LINE_MAY_COMPOSE)) continue;
    const size_t start = overflow.length;
    compose(paragraph->bytes, paragraph->length, &overflow);
    if (overflow.failed) break;
    const uint32_t length = (uint32_t)(overflow.length - start);
    if (length <= paragraph->length) {
      memcpy(line_bytes(paragraph), overflow.bytes + start, length);
      overflow.length = start;
    } else {
      paragraph->bytes = NULL;
    }
    paragraph->length = length;
    paragraph->flags |= LINE_IS_REWRITTEN;
  }
  const bool is_done = pad_text(&overflow, error);
  const char *moved = text->overflow = overflow.bytes;
  for (size_t index = 0; is_done && index < paragraphs->count; index++) {
    if (paragraphs->items[index].bytes) continue;
    paragraphs->items[index].bytes = moved;
    moved += paragraphs->items[index].length;
  }
  return is_done;
}

static bool finish_paragraphs(Text *text, Lines *paragraphs, Error *error) {
  const bool has_cjk = flags_of_all(paragraphs) & PARAGRAPH_HAS_CJK;
  for (size_t index = 0; index < paragraphs->count; index++) {
    Paragraph *const paragraph = &paragraphs->items[index];
    if (paragraph->length > PARAGRAPH_LIMIT_BYTES)
      return error_set(error, "%s: paragraph %zu is longer than the limit of %d MB", text->name,
                       index + 1, PARAGRAPH_LIMIT_BYTES >> 20);
    trim_paragraph(paragraph);
    text->flags |= paragraph->flags = settle_flags(paragraph, has_cjk);
  }
  return true;
}

static bool make_paragraphs(Text *text, Lines *lines, ParagraphRule rule, Error *error) {
  if (text->format == FORMAT_AOZORA) {
    strip_aozora(lines);
    if (rule == PARAGRAPHS_AUTO) rule = PARAGRAPHS_LINES;
  }
  text->dropped_controls += tidy_lines(lines);
  if (!lines->count) return error_set(error, "%s is empty: it has no text to typeset", text->name);
  text->rule = join_lines(lines, rule);
  if (!compose_paragraphs(text, lines, error) || !finish_paragraphs(text, lines, error))
    return false;
  text->paragraphs = lines->items;
  text->paragraph_count = lines->count;
  *lines = (Lines){0};
  return true;
}

// Spaces and blank lines are the tokeniser's business.
static bool make_source(Text *text, const Lines *lines, Error *error) {
  static const char mark[] = "\uFEFF";
  if (!lines->count) return error_set(error, "%s is empty: it has no text to typeset", text->name);
  const uint32_t flags = flags_of_all(lines);
  text->flags = flags & (PARAGRAPH_HAS_CJK | PARAGRAPH_HAS_RTL);
  if (flags & LINE_MAY_COMPOSE) {
    Buffer composed = {0};
    compose(text->bytes, text->length, &composed);
    if (!take_bytes(text, &composed, error)) return false;
  }
  const char *at = text->bytes + (strncmp(text->bytes, mark, strlen(mark)) ? 0 : strlen(mark));
  if (at == text->bytes && !strchr(at, '\r')) return true;
  char *kept = text->bytes;
  for (; *at; at++)
    if (*at != '\r' || at[1] != '\n') *kept++ = (char)(*at == '\r' ? '\n' : *at);
  memset(kept, 0, TEXT_PADDING);
  text->length = (size_t)(kept - text->bytes);
  return true;
}

static bool find_lines(Text *text, Lines *lines, Error *error) {
  if (!scan_lines(text, lines, error)) return false;
  if (!(flags_of_all(lines) & LINE_HAS_UNASSIGNED)) return true;
  text->dropped_controls = drop_unassigned(text);
  lines->count = 0;
  return scan_lines(text, lines, error);
}

static bool digest(Text *text, const char *name, Buffer *contents, const TextOptions *options,
                   Error *error) {
  text->name = strdup(name);
  if (!text->name || contents->failed) return error_out_of_memory(error);
  text->format = format_of(name, options->format);
  const char *const marked = marked_wide_encoding(contents);
  const char *encoding = options->encoding;
  if (!encoding && text->format == FORMAT_AOZORA) encoding = "CP932";
  Lines lines = {0};
  bool is_done = (!encoding || strcasecmp(encoding, "UTF-8") == 0 ||
                  decode_file(contents, encoding, name, error)) &&
                 take_bytes(text, contents, error) && find_lines(text, &lines, error);
  if (is_done)
    is_done = text->format == FORMAT_TEX
                  ? make_source(text, &lines, error)
                  : make_paragraphs(text, &lines, options->paragraphs, error);
  else if (marked && !(encoding && strcasestr(encoding, marked + strlen("UTF-"))))
    error_set(error, "%s starts with the byte-order mark of %s; give --encoding %s", name, marked,
              marked);
  free(lines.items);
  return is_done;
}

static Buffer buffer_for_file(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || status.st_size > TEXT_LIMIT_BYTES) return (Buffer){0};
  const size_t capacity = (size_t)status.st_size + READ_SLACK_BYTES;
  char *const bytes = large_allocate(capacity);
  return (Buffer){.bytes = bytes, .capacity = bytes ? capacity : 0};
}

bool text_read(Text *text, const char *path, const TextOptions *options, Error *error) {
  *text = (Text){0};
  const bool is_standard = strcmp(path, "-") == 0;
  Buffer contents = buffer_for_file(is_standard ? "/dev/stdin" : path);
  const bool is_done =
      file_read(path, TEXT_LIMIT_BYTES, &contents, error) &&
      digest(text, is_standard ? "standard input" : path, &contents, options, error);
  buffer_free(&contents);
  return is_done;
}

bool text_from_bytes(Text *text, const char *name, const char *bytes, size_t length,
                     const TextOptions *options, Error *error) {
  *text = (Text){0};
  if (length > TEXT_LIMIT_BYTES)
    return error_set(error, "%s is larger than the limit of %d MB", name, TEXT_LIMIT_BYTES >> 20);
  Buffer contents = {0};
  buffer_append(&contents, bytes, length);
  const bool is_done = digest(text, name, &contents, options, error);
  buffer_free(&contents);
  return is_done;
}

void text_free(Text *text) {
  free(text->name);
  free(text->bytes);
  free(text->paragraphs);
  free(text->overflow);
  *text = (Text){0};
}
