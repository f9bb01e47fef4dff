#include "engine/output/pdf/compressor.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

// ISA-L's levels: both look for repeats, but only the second makes codes for each stream.
enum { LEVEL_GIVEN_CODES = 0, LEVEL_OWN_CODES = 1 };

// The codes are learnt from pages 1, 4, 16 and so on.
enum { LESSON_SPACING = 4 };

struct Compressor {
  uint64_t pages, last_lesson;
  struct isal_huff_histogram histogram;
  struct isal_hufftables page_codes;
  struct isal_zstream stream;
};

Compressor *compressor_new(void) {
  return calloc(1, sizeof(Compressor));
}

static bool deflate(struct isal_zstream *stream, const void *bytes, size_t length,
                    Buffer *compressed) {
  // What does not shrink is stored, with a few bytes for each 64 KB.
  const size_t most_bytes = length + length / 1024 + ISAL_DEF_MAX_HDR_SIZE;
  buffer_clear(compressed);
  stream->next_out =
      most_bytes <= INT32_MAX ? (uint8_t *)buffer_room(compressed, most_bytes) : NULL;
  if (!stream->next_out) return false;
  stream->avail_out = (uint32_t)most_bytes;
  stream->next_in = (uint8_t *)bytes;
  stream->avail_in = (uint32_t)length;
  stream->gzip_flag = IGZIP_ZLIB;
  if (isal_deflate_stateless(stream) != COMP_OK) return false;
  compressed->length = stream->total_out;
  return true;
}

bool compress_alone(Compressor *compressor, const void *bytes, size_t length, Buffer *compressed) {
  isal_deflate_stateless_init(&compressor->stream);
  compressor->stream.level = LEVEL_OWN_CODES;
  return deflate(&compressor->stream, bytes, length, compressed);
}

bool compress_page(Compressor *compressor, const void *bytes, size_t length, Buffer *compressed) {
  if (length > INT32_MAX) return false;
  if (++compressor->pages >= compressor->last_lesson * LESSON_SPACING) {
    compressor->last_lesson = compressor->pages;
    isal_update_histogram((uint8_t *)bytes, (int)length, &compressor->histogram);
    if (isal_create_hufftables(&compressor->page_codes, &compressor->histogram)) return false;
  }
  isal_deflate_stateless_init(&compressor->stream);
  compressor->stream.level = LEVEL_GIVEN_CODES;
  compressor->stream.hufftables = &compressor->page_codes;
  return deflate(&compressor->stream, bytes, length, compressed);
}
