#include "tests/support/random_layout.h"

#include "base/array.h"
#include "base/process.h"
#include "base/save.h"

#include <setjmp.h>

#include <cmocka.h>

#define PICK(random, ...)                                                                          \
  ((const char *const[]){                                                                          \
      __VA_ARGS__})[random_below(random, COUNT_OF(((const char *const[]){__VA_ARGS__})))]

static const char *random_group(Random *random) {
  return PICK(random, "", "", "", "hot", "cold", "cold", "warm", "rare");
}

static void write_field(Random *random, NodeField field, Buffer *text) {
  const FieldSchema *const schema = &field_schemas[field];
  if (random_below(random, 8) == 0)
    buffer_format(text, "pad %u %s\n", 1 + random_below(random, 12), random_group(random));
  if (!schema->bytes)
    buffer_format(text, "%s %s", schema->name, PICK(random, "link", "link", "8"));
  else
    buffer_format(text, "%s %u", schema->name, random_below(random, 5) ? schema->bytes : 8);
  buffer_format(text, " %s\n", field <= AT_every_tag ? "" : random_group(random));
}

static void write_node(Random *random, NodeKind kind, Buffer *text) {
  const bool is_inline = random_below(random, 2);
  uint32_t fields[NODE_FIELD_COUNT];
  uint32_t count = 0;
  for (NodeField field = 0; field < NODE_FIELD_COUNT; field++) {
    const FieldNeed need = field_schemas[field].need;
    if (field_schemas[field].kind == kind &&
        (need == NEED_ALWAYS ||
         (need == NEED_OPTIONAL ? random_below(random, 2) : is_inline == (need == NEED_INLINE))))
      fields[count++] = field;
  }
  if (count) random_shuffle(random, fields, count);
  buffer_format(text, "node %s", node_kind_names[kind]);
  if (kind != KIND_every && random_below(random, 8) == 0)
    buffer_format(text, " %u %s", 400 + 8 * random_below(random, 79), random_group(random));
  buffer_append_text(text, "\n");
  for (uint32_t index = 0; index < count; index++) write_field(random, fields[index], text);
}

LayoutId random_layout(Random *random, bool may_hold_runs) {
  Buffer text = {0};
  buffer_format(&text, "link-bytes %s\n", PICK(random, "4", "8"));
  buffer_format(&text, "%s\n",
                PICK(random, "fields columns", "fields split", "fields split\nalign 16", "align 8",
                     "align 32", "align 64"));
  buffer_format(&text, "attribute-store %s\n", PICK(random, "list", "interned"));
  buffer_format(&text, "attribute-cache %s\n", PICK(random, "dropped", "kept"));
  buffer_format(&text, "side-array %s\n", PICK(random, "no", "yes"));
  buffer_format(&text, "local-par %s\n", PICK(random, "no", "yes"));
  buffer_format(&text, "ligature-letters %s\n", PICK(random, "nested", "flat", "none"));
  const bool holds_runs = may_hold_runs && random_below(random, 4) == 0;
  for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++)
    if (kind != KIND_run || holds_runs) write_node(random, kind, &text);
  buffer_append_text(&text, "pad 1 cold\n"); // so that there is always something to split off

  Error error = {"out of memory"};
  Buffer path = {0};
  LayoutId layout = 0;
  char *const folder = scratch_folder_new(&error);
  if (folder) buffer_format(&path, "%s/random.layout", folder);
  if (!folder || !file_save_in(folder, "random.layout", &text, &error) ||
      !storage_load_layout(buffer_text(&path), &layout, &error))
    fail_msg("%s\n%s", error.message, buffer_text(&text));
  scratch_folder_free(folder);
  buffer_free(&path);
  buffer_free(&text);
  return layout;
}

void random_knobs(Random *random, Storage *storage, bool turns_all) {
  storage->links = random_below(random, LINKS_DOUBLE + 1);
  storage->allocator = random_below(random, ALLOC_COUNT);
  if (!turns_all) return;
  storage->link_width = random_below(random, LINK_WIDTH_8 + 1);
  storage->fields = random_below(random, FIELDS_COLUMNS + 1);
  storage->alignment = random_below(random, ALIGN_64 + 1);
  storage->attribute_store = random_below(random, ATTRIBUTES_INTERNED + 1);
}
