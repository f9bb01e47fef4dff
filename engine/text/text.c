#include "engine/text/text.h"

#include "base/array.h"
#include "base/files.h"
#include "base/utf8.h"
#include "engine/japanese/rules.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

uint32_t text_paragraph_flags(const char *bytes, size_t length, bool text_has_cjk) {
  size_t cjk = 0, spaces = 0, others = 0;
  uint32_t flags = 0;
  for (const char *at = bytes; at < bytes + length;) {
    const uint32_t character = utf8_next(&at);
    const int bidi = character < 0x590 ? 0 : utf8proc_get_property((int32_t)character)->bidi_class;
    if (bidi == UTF8PROC_BIDI_CLASS_R || bidi == UTF8PROC_BIDI_CLASS_AL) flags |= PARAGRAPH_HAS_RTL;
    if (character == ' ')
      spaces++;
    else if (character >= 0x80 && japanese_is_cjk(character))
      cjk++;
    else if (character < 0x80 || !japanese_is_shared(character))
      others++;
  }
  if (cjk) flags |= PARAGRAPH_HAS_CJK;
  if (cjk > spaces || (text_has_cjk && !others && !cjk)) flags |= PARAGRAPH_IS_JAPANESE;
  return flags;
}

static bool split(Text *text, const char *name, Buffer *file, Error *error) {
  char *const padding = buffer_room(file, TEXT_PADDING);
  *text = (Text){.name = strdup(name), .format = FORMAT_PLAIN, .bytes = file->bytes, .length = file->length};
  if (!padding || !text->name) return error_out_of_memory(error);
  memset(padding, 0, TEXT_PADDING);
  ARRAY(Paragraph) paragraphs = {0};
  for (const char *at = text->bytes; at < padding;) {
    const char *const end = strchrnul(at, '\n');
    if (strncmp(at, "\u3000", 3) == 0) at += 3;
    const uint32_t length = (uint32_t)(end - at);
    const uint32_t flags = text_paragraph_flags(at, length, text->flags & PARAGRAPH_HAS_CJK);
    if (length && !ARRAY_PUSH(&paragraphs, (Paragraph){at, length, flags}))
      return error_out_of_memory(error);
    text->paragraphs = paragraphs.items;
    text->paragraph_count = paragraphs.count;
    text->flags |= flags;
    at = end + 1;
  }
  return paragraphs.count || error_set(error, "%s has no text", name);
}

bool text_read(Text *text, const char *path, const TextOptions *options, Error *error) {
  (void)options;
  Buffer file = {0};
  const bool is_read = file_read(path, 1 << 30, &file, error);
  *text = (Text){.bytes = file.bytes};
  return is_read && split(text, path, &file, error);
}

bool text_from_bytes(Text *text, const char *name, const char *bytes, size_t length,
                     const TextOptions *options, Error *error) {
  (void)options;
  Buffer file = {0};
  buffer_append(&file, bytes, length);
  return split(text, name, &file, error);
}

void text_free(Text *text) {
  free(text->name);
  free(text->bytes);
  free(text->paragraphs);
  *text = (Text){0};
}
