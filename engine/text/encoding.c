#include "engine/text/encoding.h"

#include "base/array.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <string.h>

const char *marked_wide_encoding(const Buffer *contents) {
  // The little-endian mark of UTF-32 starts with that of UTF-16.
  static const struct {
    const char *encoding, *mark;
    size_t length;
  } marks[] = {{"UTF-32", "\xFF\xFE\0\0", 4},
               {"UTF-32", "\0\0\xFE\xFF", 4},
               {"UTF-16", "\xFF\xFE", 2},
               {"UTF-16", "\xFE\xFF", 2}};
  for (size_t index = 0; index < COUNT_OF(marks); index++)
    if (contents->length >= marks[index].length &&
        memcmp(contents->bytes, marks[index].mark, marks[index].length) == 0)
      return marks[index].encoding;
  return NULL;
}

size_t line_number(const char *start, const char *at) {
  size_t number = 1;
  for (; start < at; start++)
    number += *start == '\n' || (*start == '\r' && (start + 1 == at || start[1] != '\n'));
  return number;
}

// False at bytes that do not fit, with what came before them in `decoded`.
static bool convert(iconv_t converter, const Buffer *contents, Buffer *decoded) {
  char *input = contents->bytes;
  for (size_t input_left = contents->length;;) {
    const size_t room = input_left + input_left / 2 + MB_LEN_MAX;
    size_t room_left = room;
    char *output = buffer_room(decoded, room);
    if (!output) return false;
    // The call without input gives up a character that the converter was holding back.
    const bool is_done = iconv(converter, &input, &input_left, &output, &room_left) != SIZE_MAX &&
                         iconv(converter, NULL, NULL, &output, &room_left) != SIZE_MAX;
    decoded->length += room - room_left;
    *output = '\0';
    if (is_done || errno != E2BIG) return is_done;
  }
}

bool decode_file(Buffer *contents, const char *encoding, const char *name, Error *error) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return error_set(error, "unknown encoding '%s'; `iconv --list` names the known ones", encoding);
  Buffer decoded = {0};
  const bool is_done = convert(converter, contents, &decoded);
  iconv_close(converter);
  buffer_free(contents);
  *contents = decoded;
  if (decoded.failed) return error_out_of_memory(error);
  static const char swapped_mark[] = "\xEF\xBF\xBE"; // U+FFFE
  if (strncmp(buffer_text(&decoded), swapped_mark, strlen(swapped_mark)) == 0)
    return error_set(error,
                     "%s starts with the mark of the other byte order than %s; give "
                     "--encoding UTF-16",
                     name, encoding);
  return is_done ||
         error_set(error, "%s: line %zu is not valid %s; name its encoding with --encoding", name,
                   line_number(decoded.bytes, decoded.bytes + decoded.length), encoding);
}
