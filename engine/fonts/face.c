#include "engine/fonts/face.h"

#include "base/array.h"
#include "base/hash.h"
#include "engine/fonts/face_pairs.h"
#include "engine/fonts/soundness.h"

#include <errno.h>
#include <hb-ot.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

static uint64_t hash_table(uint64_t hash, const Face *face, hb_tag_t tag) {
  hb_blob_t *const table = hb_face_reference_table(face->tables, tag);
  unsigned length = 0;
  const char *const bytes = hb_blob_get_data(table, &length);
  hash = hash_bytes(hash, bytes, length);
  hb_blob_destroy(table);
  return hash;
}

static bool has_table(const Face *face, hb_tag_t tag) {
  hb_blob_t *const table = hb_face_reference_table(face->tables, tag);
  const bool found = hb_blob_get_length(table) > 0;
  hb_blob_destroy(table);
  return found;
}

static void read_name(const Face *face, hb_ot_name_id_t id, char *name, unsigned capacity) {
  hb_ot_name_get_utf8(face->tables, id, HB_LANGUAGE_INVALID, &capacity, name);
}

static bool find_tables(Face *face, Error *error) {
  static const char *const needed[] = {"head", "hhea", "hmtx", "maxp", "cmap", "loca"};
  face->has_cff_outlines = has_table(face, HB_TAG('C', 'F', 'F', ' '));
  if (!face->has_cff_outlines && !has_table(face, HB_TAG('g', 'l', 'y', 'f')))
    return error_set(error,
                     is_web_font(face->path)
                         ? "%s is a WOFF font; give its .otf or .ttf form"
                         : "%s is not an OpenType font with TrueType or CFF outlines",
                     face->path);
  // CFF outlines need no `loca`.
  for (size_t index = 0; index < COUNT_OF(needed) - face->has_cff_outlines; index++)
    if (!has_table(face, hb_tag_from_string(needed[index], -1)))
      return error_set(error, "the font %s is damaged: it has no '%s' table", face->path,
                       needed[index]);
  face->glyph_count = hb_face_get_glyph_count(face->tables);
  return face->glyph_count || error_set(error, "the font %s has no glyphs", face->path);
}

static bool read_face(Face *face, Error *error) {
  struct stat status;
  if (stat(face->path, &status) != 0 || access(face->path, R_OK) != 0)
    return error_set(error, "cannot read the font %s: %s", face->path, strerror(errno));
  if (!S_ISREG(status.st_mode)) return error_set(error, "the font %s is not a file", face->path);
  hb_blob_t *const file = face->file = hb_blob_create_from_file_or_fail(face->path);
  // The file is there and may be read, so there was no room to map it.
  if (!file && status.st_size) return error_out_of_memory(error);
  const unsigned face_count = hb_face_count(file);
  face->tables = hb_face_create(file, face->index);
  if (face_count && face->index >= face_count)
    return error_set(error, "%s has no face %u: it holds %u", face->path, face->index, face_count);
  if (!face_check_tables(face, error) || !find_tables(face, error)) return false;

  face->units_per_em = hb_face_get_upem(face->tables);
  face->font = hb_font_create(face->tables);
  if (face->font == hb_font_get_empty()) return error_out_of_memory(error);
  read_name(face, HB_OT_NAME_ID_POSTSCRIPT_NAME, face->postscript_name,
            sizeof face->postscript_name);
  read_name(face, HB_OT_NAME_ID_FULL_NAME, face->full_name, sizeof face->full_name);
  // The head table holds the file's checksum.
  face->identity = hash_table(face->index, face, HB_TAG('h', 'e', 'a', 'd'));
  return true;
}

Face *face_open(const char *path, uint32_t index, Error *error) {
  Face *const face = calloc(1, sizeof *face);
  if (face) *face = (Face){.path = strdup(path), .index = index};
  if (face && face->path ? read_face(face, error) : error_out_of_memory(error)) return face;
  face_free(face);
  return NULL;
}

void face_free(Face *face) {
  if (!face) return;
  pair_source_free(face->pair_source);
  hb_set_destroy(face->characters);
  hb_font_destroy(face->font);
  hb_face_destroy(face->tables);
  hb_blob_destroy(face->file);
  free(face->path);
  free(face);
}

uint32_t face_glyph(const Face *face, uint32_t character) {
  hb_codepoint_t glyph = 0;
  const bool found = hb_font_get_nominal_glyph(face->font, character, &glyph);
  return found && glyph < face->glyph_count ? glyph : 0;
}

const hb_set_t *face_characters(Face *face) {
  if (!face->characters) hb_face_collect_unicodes(face->tables, face->characters = hb_set_create());
  return face->characters;
}

uint32_t face_character(Face *face, uint32_t glyph) {
  // Nearly every glyph asked for is one of the Latin ligatures.
  for (uint32_t character = 0xFB00; character <= 0xFB06; character++)
    if (face_glyph(face, character) == glyph) return character;
  for (hb_codepoint_t next = HB_SET_VALUE_INVALID; hb_set_next(face_characters(face), &next);)
    if (face_glyph(face, next) == glyph && utf8proc_category((int32_t)next) != UTF8PROC_CATEGORY_CO)
      return next;
  return 0;
}
