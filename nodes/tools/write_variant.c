// For the build: write_variant NAME FILE. It writes the header that compiles a file for one variant
// of a built-in layout. NAME is as luatex_1_freelist: the layout, 1 for back links, the allocator;
// then _attributes if nodes must have them.
#include "base/array.h"
#include "base/save.h"
#include "nodes/storage.h"

#include <stdio.h>
#include <string.h>

static bool find_storage(const char *wanted, Storage *storage) {
  static const char *const allocators[] = {"freelist",  "arena",  "malloc",
                                           "scattered", "sorted", "firstfit"};
  for (LayoutId layout = 0; layout < LAYOUT_COUNT; layout++)
    for (unsigned way = 0; way < 4 * COUNT_OF(allocators); way++) {
      *storage = (Storage){layout, LINKS_SINGLE + way % 2, .allocator = way / 4,
                           .attributes = way / 2 % 2};
      char name[64];
      snprintf(name, sizeof name, "%s_%u_%s%s", storage_layout_name(layout), way % 2,
               allocators[storage->allocator], storage->attributes ? "_attributes" : "");
      if (strcmp(name, wanted) == 0) return true;
    }
  return false;
}

int main(int count, char **words) {
  Storage storage;
  Layout layout;
  Error error = {"there is no such variant"};
  Buffer header = {0};
  bool done =
      count == 3 && find_storage(words[1], &storage) && storage_layout(&storage, &layout, &error);
  if (done) {
    layout_append_definition(&layout, &header);
    buffer_append_text(&header, "#define VARIANT_LAYOUT VARIANT_NUMBERS\n");
    done = file_save_in(".", words[2], &header, &error);
  }
  buffer_free(&header);
  if (!done) fprintf(stderr, "%s: %s\n", count > 1 ? words[1] : words[0], error.message);
  return !done;
}
