#include "engine/variants.h"

#include "base/embed.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Defines built_variants, compiler_words and COMPILES_VARIANTS.
#include "variants.inc"
// Defines SOURCE_HASH, which tells this build's variants from those of any other.
#include "variant_hash.inc"

// engine/passes/variant.c after the preprocessor, so that it needs no headers where it is compiled.
EMBED_FILE(variant_source, VARIANT_SOURCE_PATH);

enum { LARGEST_VARIANT_BYTES = 1 << 28 };

extern const Variant variant_generic;

const Passes *generic_passes(void) {
  return &variant_generic.passes;
}

static bool is_for(const Variant *variant, const Layout *layout) {
  return memcmp(variant->layout, layout, sizeof *layout) == 0;
}

static bool find_cache(Buffer *folder, Error *error) {
  const char *const cache = getenv("XDG_CACHE_HOME");
  const char *const home = getenv("HOME");
  if (cache && *cache == '/')
    buffer_format(folder, "%s/tsbench/variants/", cache);
  else if (home && *home == '/')
    buffer_format(folder, "%s/.cache/tsbench/variants/", home);
  else
    return error_set(error, "a variant must be compiled, and there is no cache to keep it in: set "
                            "HOME or XDG_CACHE_HOME");
  return true;
}

// Makes the folders on the way to `path`, and an empty file with a name of its own for its XXXXXX.
static bool make_draft(char *path, Error *error) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    (void)mkdir(path, 0700); // what goes wrong here shows below
    *slash = '/';
  }
  const int file = mkstemp(path);
  if (file >= 0) return close(file), true;
  return error_set(error, "cannot keep a variant in %.*s: %s; XDG_CACHE_HOME names another place",
                   (int)(strrchr(path, '/') - path), path, strerror(errno));
}

// The build's own compiler, or the times could not be compared with those of the standard variants.
static bool run_compiler(const Layout *layout, const char *output, Error *error) {
  Buffer source = {0};
  layout_append_definition(layout, &source);
  buffer_append_text(&source, variant_source);
  WordList words = {0};
  for (size_t index = 0; index < COUNT_OF(compiler_words); index++)
    word_list_add(&words, "%s", compiler_words[index]);
  word_list_add(&words, "-o%s", output);
  words.failed |= source.failed;
  Process process;
  const ProcessOptions options = {word_list_argv(&words), .input = source.bytes,
                                  .input_length = source.length};
  const bool done = process_run(&process, &options, error) &&
                    (!process.status || error_set(error, "%s could not compile a variant: %.600s",
                                                  compiler_words[0], buffer_text(&process.errors)));
  process_free(&process);
  word_list_free(&words);
  buffer_free(&source);
  return done;
}

// The loader trusts a file, and crashes on one that is cut short. So each ends in a hash of the
// rest.
static bool seal(const char *path, Error *error) {
  Buffer contents = {0};
  OutputFile output;
  bool done =
      file_read(path, LARGEST_VARIANT_BYTES, &contents, error) && output_open(&output, path, error);
  if (done) {
    const uint64_t hash = hash_bytes(SOURCE_HASH, contents.bytes, contents.length);
    (void)fwrite(contents.bytes, 1, contents.length, output.stream);
    (void)fwrite(&hash, sizeof hash, 1, output.stream);
    done = output_commit(&output, error);
  }
  buffer_free(&contents);
  return done;
}

static bool is_sealed(const char *path, Error *error) {
  Buffer contents = {0};
  if (!file_read(path, LARGEST_VARIANT_BYTES, &contents, error))
    return buffer_free(&contents), false;
  const size_t length = contents.length > sizeof(uint64_t) ? contents.length - sizeof(uint64_t) : 0;
  const uint64_t hash = hash_bytes(SOURCE_HASH, contents.bytes, length);
  const bool is_whole = length && memcmp(contents.bytes + length, &hash, sizeof hash) == 0;
  buffer_free(&contents);
  return is_whole || error_set(error, "%s is damaged", path);
}

// The file takes its name only once it is whole, so any number of runs may compile it at once.
static bool compile(const Layout *layout, const char *path, void (*compiling)(void), Error *error) {
  if (!program_find(compiler_words[0], NULL))
    return error_set(error,
                     "this layout with these knobs has to be compiled, and the C compiler %s is "
                     "not installed",
                     compiler_words[0]);
  Buffer draft = {0};
  buffer_format(&draft, "%s.XXXXXX", path);
  bool done = draft.failed ? error_out_of_memory(error) : make_draft(draft.bytes, error);
  if (done) {
    const Leftover leftover = {.path = draft.bytes};
    leftover_list(leftover);
    if (compiling) compiling();
    done = run_compiler(layout, draft.bytes, error) && seal(draft.bytes, error) &&
           (rename(draft.bytes, path) == 0 ||
            error_set(error, "cannot write %s: %s", path, strerror(errno)));
    if (!done) unlink(draft.bytes);
    leftover_forget(leftover);
  }
  buffer_free(&draft);
  return done;
}

static const Passes *load(const Layout *layout, const char *path, Error *error) {
  // Each engine asks, but only the first has to read the file.
  void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
  if (!library && !is_sealed(path, error)) return NULL;
  if (!library) library = dlopen(path, RTLD_NOW);
  if (!library) {
    error_set(error, "cannot load a variant: %s", dlerror());
    return NULL;
  }
  const Variant *const variant = dlsym(library, "variant_compiled");
  if (variant && is_for(variant, layout)) return &variant->passes;
  dlclose(library);
  error_set(error, "%s is not the variant that its name says", path);
  return NULL;
}

static const Passes *cached_passes(const Layout *layout, void (*compiling)(void), Error *error) {
  Buffer path = {0};
  if (!find_cache(&path, error)) return NULL;
  buffer_format(&path, "%016" PRIx64 ".so", hash_bytes(SOURCE_HASH, layout, sizeof *layout));
  const Passes *passes = NULL;
  if (path.failed)
    error_out_of_memory(error);
  else if (!(passes = load(layout, path.bytes, error)) &&
           compile(layout, path.bytes, compiling, error))
    passes = load(layout, path.bytes, error);
  buffer_free(&path);
  return passes;
}

const Passes *variant_passes(const Layout *layout, void (*compiling)(void), Error *error) {
  const char *const wish = getenv("TSBENCH_VARIANTS");
  const bool has_wish = wish && *wish;
  if (has_wish && strcmp(wish, "compiled") == 0) return cached_passes(layout, compiling, error);
  if (has_wish && strcmp(wish, "generic") != 0) {
    error_set(error, "TSBENCH_VARIANTS takes generic or compiled, not '%s'", wish);
    return NULL;
  }
  for (const Variant *const *variant = built_variants; *variant; variant++)
    if (is_for(*variant, layout)) return &(*variant)->passes;
  return has_wish || !COMPILES_VARIANTS ? generic_passes()
                                        : cached_passes(layout, compiling, error);
}
