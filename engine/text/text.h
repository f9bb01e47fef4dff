// A file as its user saved it, turned into clean paragraphs.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { FORMAT_AUTO, FORMAT_PLAIN, FORMAT_AOZORA, FORMAT_TEX } TextFormat;
typedef enum { PARAGRAPHS_AUTO, PARAGRAPHS_LINES, PARAGRAPHS_BLANK_LINES } ParagraphRule;

typedef struct {
  TextFormat format;    // auto: TeX for a name that ends in .tex, else plain
  const char *encoding; // NULL: UTF-8, or Shift_JIS for Aozora Bunko's files
  ParagraphRule paragraphs;
} TextOptions;

// The builder reads ahead in blocks: this many bytes after any paragraph must be readable.
enum { TEXT_PADDING = 64 };

enum { TEXT_LIMIT_BYTES = 256 << 20, PARAGRAPH_LIMIT_BYTES = 8 << 20 };

enum {
  PARAGRAPH_HAS_CJK = 1,     // a character for which japanese_is_cjk holds
  PARAGRAPH_IS_JAPANESE = 2, // its quotes and dashes are Japanese too
  PARAGRAPH_HAS_RTL = 4,
  PARAGRAPH_STARTS_PAGE = 8,     // a form feed stood before it
  PARAGRAPH_HAS_UNSPACED = 16,   // a script that puts no spaces between its words, other than CJK
  PARAGRAPH_HAS_LOOSE_MARK = 32, // a combining mark at a place where a line could break
};

// Valid, composed UTF-8; not empty; no control characters; no space at either end or after a space.
typedef struct {
  const char *bytes;
  uint32_t length;
  uint32_t flags;
} Paragraph;

typedef struct {
  char *name;        // for messages
  TextFormat format; // never auto
  char *bytes;       // for TeX input the whole source, with LF line ends, and no paragraphs
  size_t length;
  Paragraph *paragraphs;
  size_t paragraph_count;
  uint32_t flags;          // those of all paragraphs together
  ParagraphRule rule;      // the one that was applied; auto for TeX input alone
  size_t dropped_controls; // control characters that mean nothing in print
  char *overflow;          // holds the paragraphs that composing made longer
} Text;

// `path` may be "-". The caller frees the text with text_free, also after a failure.
bool text_read(Text *text, const char *path, const TextOptions *options, Error *error);
bool text_from_bytes(Text *text, const char *name, const char *bytes, size_t length,
                     const TextOptions *options, Error *error);
void text_free(Text *text);

static inline bool is_variation_selector(uint32_t character) {
  return (character >= 0xFE00 && character <= 0xFE0F) ||
         (character >= 0xE0100 && character <= 0xE01EF);
}

// The script flags of one paragraph. `text_has_cjk` settles one that holds only punctuation.
uint32_t text_paragraph_flags(const char *bytes, size_t length, bool text_has_cjk);
