#include "bench/peers/workload.h"

#include "base/utf8.h"
#include "bench/peers/t1.h"
#include "engine/fonts/definition.h"
#include "engine/japanese/rules.h"

// A short paragraph is long enough to need the fonts and the patterns.
enum { SHORT_FEWEST_BYTES = 200, SHORT_MOST_BYTES = 600 };
static const double CJK_SHARE = 0.1, TOLERATED_SHARE = 0.02;

// A text's characters by the font that sets them; the second row counts the CJK ones.
typedef size_t FontCensus[2][FONT_LIMIT];

static void survey(Workload *workload, const Paragraph *paragraph, FontCensus census) {
  FontSet *const fonts = workload->job->fonts;
  for (const char *at = paragraph->bytes; at < paragraph->bytes + paragraph->length;) {
    const uint32_t character = utf8_next(&at);
    if (character == ' ') continue;
    const Font *const font = font_set_choose(fonts, fonts->fonts[MAIN_FONT], character,
                                             paragraph->flags & PARAGRAPH_IS_JAPANESE);
    census[font->is_japanese || japanese_is_cjk(character)][font->id]++;
    workload->characters++;
    workload->beyond_t1 += !t1_code(character);
  }
  if (paragraph->length > workload->longest_paragraph_bytes)
    workload->longest_paragraph_bytes = paragraph->length;
}

static uint32_t commonest_font(const size_t *counts) {
  uint32_t best = MAIN_FONT;
  for (uint32_t id = MAIN_FONT; id < FONT_LIMIT; id++)
    if (counts[id] > counts[best]) best = id;
  return best;
}

static Paragraph choose_short_paragraph(const Text *text, bool is_cjk) {
  Paragraph chosen = text->paragraphs[0];
  for (size_t index = 0; index < text->paragraph_count; index++) {
    const Paragraph *const paragraph = &text->paragraphs[index];
    if (paragraph->length < SHORT_FEWEST_BYTES) continue;
    if (is_cjk != !!(paragraph->flags & PARAGRAPH_HAS_CJK)) continue;
    chosen = *paragraph;
    break;
  }
  const char *at = chosen.bytes, *end = at;
  while (at < chosen.bytes + chosen.length && at < chosen.bytes + SHORT_MOST_BYTES)
    if (utf8_next(&at) != ' ') end = at;
  chosen.length = (uint32_t)(end - chosen.bytes);
  chosen.flags &= ~(uint32_t)PARAGRAPH_STARTS_PAGE;
  return chosen;
}

bool workload_open(Workload *workload, const Job *job, bool writes_pdf, Error *error) {
  const Text *const text = &job->text;
  *workload = (Workload){.job = job, .writes_pdf = writes_pdf};
  if (text->format == FORMAT_TEX)
    return error_set(error, "peers takes a plain text, and %s is TeX input", text->name);
  FontCensus census = {{0}};
  for (size_t index = 0; index < text->paragraph_count; index++)
    survey(workload, &text->paragraphs[index], census);
  const uint32_t font = commonest_font(census[false]), cjk_font = commonest_font(census[true]);
  const size_t cjk_count = census[true][cjk_font];
  workload->is_cjk = (double)cjk_count > CJK_SHARE * (double)workload->characters;
  workload->font_path = font_describe(job->fonts->fonts[font]).path;
  if (workload->is_cjk) workload->cjk_font_path = font_describe(job->fonts->fonts[cjk_font]).path;
  workload->beyond_fonts =
      workload->characters - census[false][font] - (workload->is_cjk ? cjk_count : 0);
  workload->short_paragraph = choose_short_paragraph(text, workload->is_cjk);
  return font_set_check(job->fonts, error);
}

Text workload_text(Workload *workload, Part part) {
  Text text = workload->job->text;
  if (part == PART_STARTUP) {
    text.paragraphs = &workload->short_paragraph;
    text.paragraph_count = 1;
  }
  return text;
}

bool workload_suits(const Workload *workload, const Peer *peer, Error *reason) {
  if (!(peer->scripts & (workload->is_cjk ? SETS_CJK : SETS_WESTERN)))
    return error_set(reason, "its job is for %s text", workload->is_cjk ? "Western" : "CJK");
  const double lost = (double)workload->beyond_t1 / (double)workload->characters;
  return !peer->is_eight_bit || lost <= TOLERATED_SHARE ||
         error_set(reason, "its font lacks %.0f%% of the text's characters", 100 * lost);
}
