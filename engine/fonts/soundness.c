#include "engine/fonts/soundness.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

// The sizes and offsets of OpenType's table directory.
enum { WORD = 4, HEADER_BYTES = 12, TABLE_COUNT_AT = 4 };
enum { RECORD_BYTES = 16, CHECKSUM_AT = 4, OFFSET_AT = 8, LENGTH_AT = 12 };

typedef struct {
  const char *bytes;
  size_t length;
} Bytes;

bool is_web_font(const char *path) {
  char start[WORD] = {0};
  FILE *const file = fopen(path, "rb");
  if (!file) return false;
  const bool is_read = fread(start, sizeof start, 1, file) == 1;
  fclose(file);
  return is_read && memcmp(start, "wOF", 3) == 0;
}

// Zeros stand for the bytes past the end.
static uint32_t word_at(Bytes file, size_t offset) {
  uint32_t word = 0;
  if (offset + WORD <= file.length)
    memcpy(&word, file.bytes + offset, WORD);
  else if (offset < file.length)
    memcpy(&word, file.bytes + offset, file.length - offset);
  return be32toh(word);
}

static uint32_t checksum_of(Bytes table) {
  uint32_t sum = 0;
  size_t offset = 0;
  for (uint32_t word = 0; offset + WORD <= table.length; offset += WORD) {
    memcpy(&word, table.bytes + offset, WORD);
    sum += be32toh(word);
  }
  return sum + word_at(table, offset);
}

// Tools that compute no checksums write 0. That of `head` leaves out the one of the whole file.
static bool matches(const char *tag, Bytes table, uint32_t checksum) {
  enum { FILE_CHECKSUM_AT = 8 };
  const uint32_t sum = checksum_of(table);
  return !checksum || sum == checksum ||
         (memcmp(tag, "head", WORD) == 0 && sum - word_at(table, FILE_CHECKSUM_AT) == checksum);
}

static bool is_among(const char *tag, const char *tags) {
  while (*tags && memcmp(tags, tag, WORD) != 0) tags += WORD;
  return *tags;
}

static bool check_directory(const Face *face, Bytes file, const char *summed, Error *error) {
  const bool is_collection = word_at(file, 0) == HB_TAG('t', 't', 'c', 'f');
  const size_t start = is_collection ? word_at(file, HEADER_BYTES + (size_t)WORD * face->index) : 0;
  const size_t first = start + HEADER_BYTES;
  const size_t end = first + (size_t)RECORD_BYTES * (word_at(file, start + TABLE_COUNT_AT) >> 16);
  size_t needed = end;
  for (size_t at = first; at < end; at += RECORD_BYTES) {
    const size_t table_end = (size_t)word_at(file, at + OFFSET_AT) + word_at(file, at + LENGTH_AT);
    if (table_end > needed) needed = table_end;
  }
  if (needed > file.length)
    return error_set(error, "the font %s is cut short or damaged: it has %zu bytes, and needs %zu",
                     face->path, file.length, needed);
  for (size_t at = first; at < end; at += RECORD_BYTES) {
    const char *const tag = file.bytes + at;
    const Bytes table = {file.bytes + word_at(file, at + OFFSET_AT), word_at(file, at + LENGTH_AT)};
    if (is_among(tag, summed) && !matches(tag, table, word_at(file, at + CHECKSUM_AT)))
      return error_set(error, "the font %s is damaged: its '%.4s' table fails its checksum",
                       face->path, tag);
  }
  return true;
}

// What is no OpenType file at all is the caller's to refuse.
static bool check_file(const Face *face, const char *summed, Error *error) {
  unsigned length = 0;
  const char *const bytes = hb_blob_get_data(face->file, &length);
  const bool is_open_type = length >= WORD && (is_among(bytes, "OTTOtruettcf") ||
                                               word_at((Bytes){bytes, length}, 0) == 0x10000);
  return !is_open_type || check_directory(face, (Bytes){bytes, length}, summed, error);
}

bool face_check_tables(const Face *face, Error *error) {
  return check_file(face, "headhheahmtxmaxpcmaplocakernGDEFGPOSGSUB", error);
}

bool face_check_outlines(const Face *face, Error *error) {
  return check_file(face, "glyfCFF ", error);
}
