#include "nodes/storage.h"

#include "base/array.h"
#include "base/embed.h"
#include "base/files.h"
#include "nodes/description.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_DESCRIPTION = 1 << 20 };

typedef struct {
  const char *name, *source, *text;
} KnownLayout;

#define AS_EMBEDDED(name) EMBED_FILE(layout_text_##name, LAYOUT_FOLDER "/" #name ".layout");
LAYOUTS(AS_EMBEDDED)

#define AS_BUILT_IN(name) {#name, #name, layout_text_##name},
static const KnownLayout built_in[] = {LAYOUTS(AS_BUILT_IN)};
static ARRAY(KnownLayout) loaded;

static const KnownLayout *known(LayoutId layout) {
  return layout < LAYOUT_COUNT ? &built_in[layout] : &loaded.items[layout - LAYOUT_COUNT];
}

const char *storage_layout_name(LayoutId layout) {
  return known(layout)->name;
}

const char *storage_layout_source(LayoutId layout) {
  return known(layout)->source;
}

const char *storage_layout_text(LayoutId layout) {
  return known(layout)->text;
}

// A name goes into reports, so it has to be UTF-8.
static char *name_for(const char *path) {
  char *const name = strdup(path);
  utf8proc_int32_t character = 0;
  for (char *at = name; at && *at;) {
    const utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)at, -1, &character);
    if (length < 0 || character < ' ') *at = '?';
    at += length < 0 ? 1 : length;
  }
  return name;
}

// Takes `text` if it succeeds.
static bool keep(const char *path, const char *text, Error *error) {
  char *const name = name_for(path);
  char *const source = realpath(path, NULL); // a pipe has none
  if (name && ARRAY_PUSH(&loaded, (KnownLayout){name, source ? source : name, text})) return true;
  free(name);
  free(source);
  return error_out_of_memory(error);
}

bool storage_load_layout(const char *path, LayoutId *layout, Error *error) {
  Buffer text = {0};
  Description description;
  *layout = (LayoutId)(LAYOUT_COUNT + loaded.count);
  if (file_read(path, LONGEST_DESCRIPTION, &text, error) &&
      description_parse(&description, path, buffer_text(&text), text.length, error) &&
      keep(path, text.bytes, error))
    return true;
  buffer_free(&text);
  return false;
}

// It cannot fail: each text has been parsed before, a built-in one by the build.
static void describe(LayoutId layout, Description *description) {
  const KnownLayout *const entry = known(layout);
  Error error;
  if (!description_parse(description, entry->name, entry->text, strlen(entry->text), &error)) {
    fprintf(stderr, "%s\n", error.message);
    abort();
  }
}

static Storage fill_in(const Description *description, Storage storage) {
  const uint8_t *const settings = description->settings;
  if (!storage.links)
    storage.links = description->lines[AT_every_prev] ? LINKS_DOUBLE : LINKS_SINGLE;
  if (!storage.link_width) storage.link_width = LINK_WIDTH_4 + settings[SETTING_LINK_BYTES];
  if (!storage.fields) storage.fields = FIELDS_ROWS + settings[SETTING_FIELDS];
  if (!storage.alignment) storage.alignment = ALIGN_8 + settings[SETTING_ALIGN];
  if (!storage.attribute_store)
    storage.attribute_store = ATTRIBUTES_LIST + settings[SETTING_ATTRIBUTE_STORE];
  return storage;
}

Storage storage_in_effect(const Storage *storage) {
  Description description;
  describe(storage->layout, &description);
  Storage effective = fill_in(&description, *storage);
  if (!effective.glyph_bytes && !description_holds_runs(&description))
    effective.glyph_bytes = description_glyph_bytes(&description, &effective);
  return effective;
}

bool storage_has_glyph_nodes(const Storage *storage) {
  return storage_in_effect(&(Storage){.layout = storage->layout}).glyph_bytes;
}

bool storage_has_back_links(const Storage *storage) {
  return storage_in_effect(storage).links == LINKS_DOUBLE;
}

static bool check(const Description *description, const Storage *storage, Error *error) {
  const char *const name = storage_layout_name(storage->layout);
  const uint32_t bytes = storage->glyph_bytes;
  if (description_holds_runs(description) && (storage->guarded || bytes))
    return error_set(error, "the %s layout has no node for each glyph, so it takes no %s", name,
                     bytes ? "--glyph-bytes" : "Lua");
  if (bytes % WORD_BYTES || bytes > MAX_NODE_BYTES)
    return error_set(error,
                     "nodes are made of words: --glyph-bytes takes a multiple of %d up to %d",
                     WORD_BYTES, MAX_NODE_BYTES);
  if (bytes && bytes < description_glyph_bytes(description, storage))
    return error_set(error, "a %s glyph with its links needs at least %u bytes", name,
                     description_glyph_bytes(description, storage));
  if (storage->fields == FIELDS_SPLIT && description->group_count == 1)
    return error_set(error, "%s puts no field in a group, so there is nothing to split off", name);
  if (storage->fields == FIELDS_COLUMNS && storage->allocator == ALLOC_MALLOC)
    return error_set(error, "a node in columns is no block that malloc could give");
  if (storage->fields == FIELDS_COLUMNS && storage->alignment != ALIGN_8)
    return error_set(error, "a node in columns has no start to align");
  return true;
}

bool storage_layout(const Storage *storage, Layout *layout, Error *error) {
  Description description;
  describe(storage->layout, &description);
  const Storage effective = fill_in(&description, *storage);
  if (!check(&description, &effective, error)) return false;
  description_place(&description, &effective, layout);
  return true;
}
