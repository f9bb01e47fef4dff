// The text reader. The first byte chooses its options.
#include "engine/text/text.h"
#include "base/array.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <utf8proc.h>

static void check_paragraph(const Paragraph *paragraph) {
  const uint8_t *const bytes = (const uint8_t *)paragraph->bytes;
  REQUIRE(paragraph->length > 0);
  int32_t before = ' ';
  for (ptrdiff_t at = 0; at < paragraph->length;) {
    int32_t character = 0;
    const ptrdiff_t length = utf8proc_iterate(bytes + at, paragraph->length - at, &character);
    REQUIRE(length > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC);
    REQUIRE(character != ' ' || before != ' ');
    before = character;
    at += length;
  }
  REQUIRE(before != ' ');
  const uint32_t scripts = PARAGRAPH_HAS_CJK | PARAGRAPH_HAS_RTL;
  REQUIRE((paragraph->flags & scripts) ==
          (text_paragraph_flags(paragraph->bytes, paragraph->length, false) & scripts));
  (void)*(const volatile uint8_t *)(bytes + paragraph->length + TEXT_PADDING - 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const encodings[] = {NULL, NULL, "UTF-8", "UTF-8", "UTF-16", "CP1258"};
  if (size == 0) return 0;
  const TextOptions options = {.format = (TextFormat)(data[0] % 4),
                               .paragraphs = (ParagraphRule)(data[0] / 4 % 3),
                               .encoding = encodings[data[0] / 12 % COUNT_OF(encodings)]};
  Text text;
  Error error;
  if (text_from_bytes(&text, "fuzz", (const char *)data + 1, size - 1, &options, &error)) {
    for (size_t index = 0; index < text.paragraph_count; index++)
      check_paragraph(&text.paragraphs[index]);
    REQUIRE(text.format == FORMAT_TEX ? strlen(text.bytes) == text.length
                                      : text.paragraph_count > 0);
  }
  text_free(&text);
  return 0;
}
