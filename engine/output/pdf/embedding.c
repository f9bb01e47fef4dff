// Writes a subset as a composite font: its outlines, widths, encoding and ToUnicode map.
#include "engine/fonts/details.h"
#include "engine/output/pdf/subsets.h"

#include <ctype.h>
#include <freetype/freetype.h>
#include <freetype/ftcid.h>
#include <freetype/tttables.h>
#include <hb-subset.h>
#include <stdlib.h>

enum { TAG_LETTERS = 6, ENTRIES_PER_BLOCK = 100, LONGEST_TEXT = 128 };

#define IDENTITY_SYSTEM "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"

typedef struct {
  const Subset *subset;
  PdfFile *file;
  char name[TAG_LETTERS + 1 + sizeof((Face *)NULL)->postscript_name];
  hb_subset_plan_t *plan;
  hb_face_t *outlines;
  hb_blob_t *outline_file;
  FT_Library library;
  FT_Face reader; // of `outline_file`
} Embedding;

// The tag, six capitals that tell subsets apart, and then the font's name.
static void name_subset(Embedding *embedding) {
  const Subset *const subset = embedding->subset;
  uint64_t hash = hash_bytes(subset->face->identity + subset->number, subset->glyphs.items,
                             subset->glyphs.count * sizeof *subset->glyphs.items);
  char *at = embedding->name;
  for (; at < embedding->name + TAG_LETTERS; hash /= 26) *at++ = (char)('A' + hash % 26);
  *at++ = '+';
  for (const char *letter = subset->face->postscript_name; *letter; letter++)
    if (*letter == '-' || (*letter > 0 && isalnum(*letter))) *at++ = *letter;
  *at = '\0';
}

static hb_subset_plan_t *plan_subset(const Subset *subset) {
  static const char unused_tables[][5] = {"GSUB", "GPOS", "GDEF", "BASE", "MATH", "STAT", "VORG",
                                          "vhea", "vmtx", "COLR", "CPAL", "gvar", "fvar", "HVAR"};
  hb_subset_input_t *const input = hb_subset_input_create_or_fail();
  if (!input) return NULL;
  for (size_t index = 0; index < subset->glyphs.count; index++)
    hb_set_add(hb_subset_input_glyph_set(input), subset->glyphs.items[index].glyph);
  for (size_t index = 0; index < COUNT_OF(unused_tables); index++)
    hb_set_add(hb_subset_input_set(input, HB_SUBSET_SETS_DROP_TABLE_TAG),
               hb_tag_from_string(unused_tables[index], -1));
  // Glyphs keep their numbers, so that pages can know their CIDs. A CFF font as large as this is
  // CID-keyed and keeps its CIDs anyway, and listing its unused glyphs would be costly.
  enum { LARGE_FONT = 8000 };
  const Face *const face = subset->face;
  unsigned flags =
      face->has_cff_outlines ? HB_SUBSET_FLAGS_DESUBROUTINIZE : HB_SUBSET_FLAGS_NO_HINTING;
  if (!face->has_cff_outlines || face->glyph_count < LARGE_FONT)
    flags |= HB_SUBSET_FLAGS_RETAIN_GIDS;
  hb_subset_input_set_flags(input, flags);
  hb_subset_plan_t *const plan = hb_subset_plan_create_or_fail(subset->face->tables, input);
  hb_subset_input_destroy(input);
  return plan;
}

static bool cut_outlines(Embedding *embedding) {
  embedding->plan = plan_subset(embedding->subset);
  hb_face_t *const built = embedding->plan ? hb_subset_plan_execute_or_fail(embedding->plan) : NULL;
  if (!built) return false;
  embedding->outline_file = hb_face_reference_blob(built);
  embedding->outlines = hb_face_create(embedding->outline_file, 0);
  hb_face_destroy(built);
  unsigned length = 0;
  const char *const bytes = hb_blob_get_data(embedding->outline_file, &length);
  return !FT_Init_FreeType(&embedding->library) &&
         !FT_New_Memory_Face(embedding->library, (const FT_Byte *)bytes, length, 0,
                             &embedding->reader);
}

// A CID-keyed CFF font names its glyphs by CID; in any other, the CID is the glyph's new index.
static uint32_t cid_of(const Embedding *embedding, uint32_t glyph) {
  const uint32_t index =
      hb_map_get(hb_subset_plan_old_to_new_glyph_mapping(embedding->plan), glyph);
  FT_UInt cid = 0;
  return FT_Get_CID_From_Glyph_Index(embedding->reader, index, &cid) ? index : cid;
}

static ObjectNumber write_outlines(const Embedding *embedding) {
  const bool is_cff = embedding->subset->face->has_cff_outlines;
  hb_blob_t *const blob =
      is_cff ? hb_face_reference_table(embedding->outlines, HB_TAG('C', 'F', 'F', ' '))
             : hb_blob_reference(embedding->outline_file);
  unsigned length = 0;
  const char *const bytes = hb_blob_get_data(blob, &length);
  char entries[32] = "/Subtype/CIDFontType0C";
  if (!is_cff) snprintf(entries, sizeof entries, "/Length1 %u", length);
  const ObjectNumber number = pdf_stream(embedding->file, entries, bytes, length);
  hb_blob_destroy(blob);
  return number;
}

static ObjectNumber write_descriptor(const Embedding *embedding) {
  enum { SYMBOLIC = 4, USUAL_STEM = 80 };
  FT_Face reader = embedding->reader;
  const long em = embedding->subset->face->units_per_em;
  const TT_Postscript *const post = FT_Get_Sfnt_Table(reader, FT_SFNT_POST);
  const TT_OS2 *const os2 = FT_Get_Sfnt_Table(reader, FT_SFNT_OS2);
  const long cap_height = os2 && os2->sCapHeight ? os2->sCapHeight : reader->ascender;
  const ObjectNumber outlines = write_outlines(embedding);
  const ObjectNumber number = pdf_reserve(embedding->file);
  pdf_dictionary(embedding->file, number,
                 "/Type/FontDescriptor/FontName/%s/Flags %d/FontBBox[%ld %ld %ld %ld]"
                 "/ItalicAngle %ld/Ascent %ld/Descent %ld/CapHeight %ld/StemV %d/FontFile%d %u 0 R",
                 embedding->name, SYMBOLIC, reader->bbox.xMin * 1000 / em,
                 reader->bbox.yMin * 1000 / em, reader->bbox.xMax * 1000 / em,
                 reader->bbox.yMax * 1000 / em, post ? post->italicAngle / 65536 : 0,
                 reader->ascender * 1000L / em, reader->descender * 1000L / em,
                 cap_height * 1000 / em, USUAL_STEM,
                 embedding->subset->face->has_cff_outlines ? 3 : 2, outlines);
  return number;
}

static ObjectNumber write_descendant(const Embedding *embedding) {
  enum { DEFAULT_WIDTH = 1000 };
  const Face *const face = embedding->subset->face;
  const hb_map_t *const kept = hb_subset_plan_old_to_new_glyph_mapping(embedding->plan);
  Buffer widths = {0};
  for (uint32_t glyph = 0; glyph < face->glyph_count; glyph++) {
    if (hb_map_has(kept, glyph) && subset_width(face, glyph) != DEFAULT_WIDTH)
      buffer_format(&widths, "%u[%d]", cid_of(embedding, glyph), subset_width(face, glyph));
  }
  embedding->file->out_of_memory |= widths.failed;
  const ObjectNumber descriptor = write_descriptor(embedding);
  const ObjectNumber number = pdf_reserve(embedding->file);
  pdf_dictionary(embedding->file, number,
                 "/Type/Font/Subtype/%s/BaseFont/%s" IDENTITY_SYSTEM "/FontDescriptor %u 0 R/W[%s]",
                 face->has_cff_outlines ? "CIDFontType0" : "CIDFontType2/CIDToGIDMap/Identity",
                 embedding->name, descriptor, buffer_text(&widths));
  buffer_free(&widths);
  return number;
}

static void append_cid(const Embedding *embedding, const CodedGlyph *coded, Buffer *map) {
  buffer_format(map, "%u\n", cid_of(embedding, coded->glyph));
}

// As UTF-16. Readers lay the letters of a glyph out from the left and then reverse right-to-left
// text as a whole, so those of such a ligature go in reversed.
static void append_text(const Embedding *embedding, const CodedGlyph *coded, Buffer *map) {
  const uint32_t *const letters = embedding->subset->letters.items + coded->first_letter;
  const uint32_t count = coded->letter_count < LONGEST_TEXT ? coded->letter_count : LONGEST_TEXT;
  const bool reversed = character_is_right_to_left(letters[0]);
  buffer_append_text(map, "<");
  for (uint32_t index = 0; index < count; index++) {
    const uint32_t letter = letters[reversed ? count - 1 - index : index];
    if (letter < 0x10000)
      buffer_format(map, "%04X", letter);
    else
      buffer_format(map, "%04X%04X", 0xD7C0 + (letter >> 10), 0xDC00 + (letter & 0x3FF));
  }
  buffer_append_text(map, ">\n");
}

typedef struct {
  const char *name, *block;
  int type;
  bool needs_text;
  void (*append_value)(const Embedding *embedding, const CodedGlyph *coded, Buffer *map);
} MapKind;

static const MapKind encoding_map = {"Codes", "cidchar", 1, false, append_cid};
static const MapKind unicode_map = {"Text", "bfchar", 2, true, append_text};

static void append_entries(const Embedding *embedding, const MapKind *kind, Buffer *map) {
  const Subset *const subset = embedding->subset;
  Buffer block = {0};
  for (size_t index = 0; index < subset->glyphs.count;) {
    uint32_t count = 0;
    for (; index < subset->glyphs.count && count < ENTRIES_PER_BLOCK; index++) {
      const CodedGlyph *const coded = &subset->glyphs.items[index];
      if (kind->needs_text && !coded->letter_count) continue;
      buffer_format(&block, "<%02X> ", coded->code);
      kind->append_value(embedding, coded, &block);
      count++;
    }
    if (count)
      buffer_format(map, "%u begin%s\n%send%s\n", count, kind->block, buffer_text(&block),
                    kind->block);
    map->failed |= block.failed;
    buffer_clear(&block);
  }
  buffer_free(&block);
}

static ObjectNumber write_map(const Embedding *embedding, const MapKind *kind) {
  Buffer name = {0}, map = {0}, entries = {0};
  buffer_format(&name, "/CMapName/%.*s-%s", TAG_LETTERS, embedding->name, kind->name);
  buffer_format(&map,
                "/CIDInit/ProcSet findresource begin 12 dict begin begincmap\n" IDENTITY_SYSTEM
                " def\n%s def/CMapType %d def\n"
                "2 begincodespacerange\n<00> <7F>\n<8000> <FFFF>\nendcodespacerange\n",
                buffer_text(&name), kind->type);
  append_entries(embedding, kind, &map);
  buffer_append_text(&map, "endcmap CMapName currentdict/CMap defineresource pop end end\n");
  buffer_format(&entries, "/Type/CMap%s" IDENTITY_SYSTEM, buffer_text(&name));
  map.failed |= name.failed || entries.failed;
  const ObjectNumber number = pdf_buffer_stream(embedding->file, buffer_text(&entries), &map);
  buffer_free(&name);
  buffer_free(&map);
  buffer_free(&entries);
  return number;
}

bool subset_embed(const Subset *subset, PdfFile *file, ObjectNumber number, Error *error) {
  Embedding embedding = {.subset = subset, .file = file};
  name_subset(&embedding);
  const bool cut = cut_outlines(&embedding);
  if (cut) {
    const ObjectNumber descendant = write_descendant(&embedding);
    const ObjectNumber encoding = write_map(&embedding, &encoding_map);
    const ObjectNumber unicode = write_map(&embedding, &unicode_map);
    pdf_dictionary(file, number,
                   "/Type/Font/Subtype/Type0/BaseFont/%s/DescendantFonts[%u 0 R]"
                   "/Encoding %u 0 R/ToUnicode %u 0 R",
                   embedding.name, descendant, encoding, unicode);
  }
  FT_Done_FreeType(embedding.library);
  hb_face_destroy(embedding.outlines);
  hb_blob_destroy(embedding.outline_file);
  hb_subset_plan_destroy(embedding.plan);
  return cut || error_set(error, "cannot embed the font %s: it is damaged, or memory ran out",
                          subset->face->path);
}
