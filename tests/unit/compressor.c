#include "engine/output/pdf/compressor.h"

#include "base/array.h"
#include "base/hash.h"

#include <libdeflate.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { LONGEST = 200000 };

static void assert_inflates_to(const Buffer *compressed, const char *bytes, size_t length) {
  static char inflated[LONGEST];
  struct libdeflate_decompressor *const other = libdeflate_alloc_decompressor();
  assert_int_equal(libdeflate_zlib_decompress(other, compressed->bytes, compressed->length,
                                              inflated, length, NULL),
                   LIBDEFLATE_SUCCESS);
  assert_memory_equal(inflated, bytes, length);
  libdeflate_free_decompressor(other);
}

// The codes are learnt from an empty page, and from others that are unlike those that follow.
static void any_stream_comes_back_whatever_the_codes_were_learnt_from(void **state) {
  (void)state;
  static const size_t lengths[] = {0, 1, 7, 300, 6000, 65535, 65536, LONGEST};
  static const uint64_t masks[] = {0x03, 0xFF, 0x00, 0xF0};
  static char bytes[LONGEST];
  Compressor *const compressor = compressor_new();
  Buffer compressed = {0};
  for (size_t mask = 0; mask < COUNT_OF(masks); mask++) {
    for (size_t index = 0; index < LONGEST; index++)
      bytes[index] = (char)(hash_mix(hash_mix(mask, index), 0) & masks[mask]);
    for (const size_t *length = lengths; length < lengths + COUNT_OF(lengths); length++) {
      assert_true(compress_page(compressor, bytes, *length, &compressed));
      assert_inflates_to(&compressed, bytes, *length);
      assert_true(compress_alone(compressor, bytes, *length, &compressed));
      assert_inflates_to(&compressed, bytes, *length);
    }
  }
  buffer_free(&compressed);
  free(compressor);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_stream_comes_back_whatever_the_codes_were_learnt_from),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
