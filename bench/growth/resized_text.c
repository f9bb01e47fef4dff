#include "bench/growth/resized_text.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "engine/japanese/rules.h"

// How far past its length a paragraph may go to finish a word.
enum { LONGEST_OVERRUN = 30 };

typedef struct {
  const Text *source;
  size_t paragraph;
  const char *at;
  uint32_t last;
} Reader;

static uint32_t next_character(Reader *reader) {
  const Paragraph *const paragraph = &reader->source->paragraphs[reader->paragraph];
  if (reader->at == paragraph->bytes + paragraph->length) {
    reader->paragraph = (reader->paragraph + 1) % reader->source->paragraph_count;
    reader->at = reader->source->paragraphs[reader->paragraph].bytes;
    if (!japanese_is_cjk(reader->last)) return reader->last = ' ';
  }
  return reader->last = utf8_next(&reader->at);
}

static void append_paragraph(Reader *reader, size_t characters, Buffer *bytes) {
  for (size_t count = 1; count <= characters + LONGEST_OVERRUN; count++) {
    const uint32_t character = next_character(reader);
    buffer_append_character(bytes, character);
    if (count >= characters && (character == ' ' || japanese_is_cjk(character))) break;
  }
  buffer_append_text(bytes, "\n");
}

bool text_resized(Text *text, const Text *source, size_t paragraphs, size_t paragraph_characters,
                  Error *error) {
  *text = (Text){0};
  Reader reader = {.source = source, .at = source->paragraphs[0].bytes};
  Buffer bytes = {0};
  for (size_t index = 0; index < paragraphs; index++)
    append_paragraph(&reader, paragraph_characters, &bytes);
  const TextOptions options = {.format = FORMAT_PLAIN, .paragraphs = PARAGRAPHS_LINES};
  const bool done = bytes.failed ? error_out_of_memory(error)
                                 : text_from_bytes(text, source->name, bytes.bytes, bytes.length,
                                                   &options, error);
  buffer_free(&bytes);
  return done;
}
