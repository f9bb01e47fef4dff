#include "engine/text/word_finder.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

// ICU's headers turn each of these names into that of the version they belong to.
#define ICU_FUNCTIONS(X)                                                                           \
  X(ubrk_open)                                                                                     \
  X(ubrk_setUText)                                                                                 \
  X(ubrk_next)                                                                                     \
  X(ubrk_close)                                                                                    \
  X(utext_openUTF8)                                                                                \
  X(utext_close)                                                                                   \
  X(u_hasBinaryProperty)                                                                           \
  X(u_errorName)

#define QUOTED(name) #name
#define AS_MEMBER(function) __typeof__(function) *(function);
#define LOADS(function) &&(finder->function = dlsym(library, QUOTED(function)))

struct WordFinder {
  ICU_FUNCTIONS(AS_MEMBER)
  UBreakIterator *iterator;
  UText *text;
  size_t length;
};

static bool check_status(const WordFinder *finder, UErrorCode status, Error *error) {
  if (status == U_MEMORY_ALLOCATION_ERROR) return error_out_of_memory(error);
  return U_SUCCESS(status) ||
         error_set(error, "ICU cannot find line breaks: %s", finder->u_errorName(status));
}

// The library stays loaded, and so keeps its dictionaries for the next run.
static bool open_iterator(WordFinder *finder, Error *error) {
  void *const library = dlopen("libicuuc.so." U_ICU_VERSION_SHORT, RTLD_LAZY);
  if (!(library ICU_FUNCTIONS(LOADS)))
    return error_set(error, "this text's line breaks need ICU (Debian's package is libicu%s): %s",
                     U_ICU_VERSION_SHORT, dlerror());
  UErrorCode status = U_ZERO_ERROR;
  finder->iterator = finder->ubrk_open(UBRK_LINE, "", NULL, 0, &status);
  return check_status(finder, status, error);
}

WordFinder *word_finder_new(Error *error) {
  WordFinder *const finder = calloc(1, sizeof *finder);
  if (finder ? open_iterator(finder, error) : error_out_of_memory(error)) return finder;
  word_finder_free(finder);
  return NULL;
}

void word_finder_free(WordFinder *finder) {
  if (!finder) return;
  if (finder->iterator) finder->ubrk_close(finder->iterator);
  if (finder->text) finder->utext_close(finder->text);
  free(finder);
}

bool word_finder_start(WordFinder *finder, const char *bytes, size_t length, Error *error) {
  UErrorCode status = U_ZERO_ERROR;
  finder->length = length;
  finder->text = finder->utext_openUTF8(finder->text, bytes, (int64_t)length, &status);
  finder->ubrk_setUText(finder->iterator, finder->text, &status);
  return check_status(finder, status, error);
}

size_t word_finder_next(WordFinder *finder) {
  const int32_t offset = finder->ubrk_next(finder->iterator);
  return offset == UBRK_DONE ? finder->length : (size_t)offset;
}

bool word_finder_is_prefix(const WordFinder *finder, uint32_t character) {
  return finder->u_hasBinaryProperty((UChar32)character, UCHAR_LOGICAL_ORDER_EXCEPTION);
}
