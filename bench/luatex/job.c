#include "bench/luatex/job.h"

#include "base/files.h"
#include "base/utf8.h"
#include "bench/luatex/fonts.h"
#include "engine/fonts/shaping/shaper.h"
#include "engine/fonts/word_fonts.h"
#include "engine/text/break_marker.h"

#include <errno.h>
#include <fcntl.h>
#include <hb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A clean text holds no control characters, so they are free to be its markup: see job.tex.
#define CONTINUED "\001\n"
#define SET_FONT "\002%u;"
#define NEW_PAGE "\003"
#define SET_ATTRIBUTE "\020%u=%d\021"
#define SET_COUNT "\022%u=%d\021"

// TeX reads a file's name as tokens, so it is not told the folder's. It finds these in its output
// folder.
#define JOB_FILE "tsbench-job.tex"
#define TEXT_FILE "tsbench-text.tex"

enum { SOFT_HYPHEN = 0xAD, LONGEST_ROW_BYTES = 4000, FILE_LIMIT_BYTES = 1 << 30 };

static const struct {
  uint32_t character;
  const char *markup;
} marked_up[] = {{' ', " "},          {0xA0, "\004"},
                 {0x200B, "\005"},    {SOFT_HYPHEN, "\006"},
                 {0xFFFD, "\007"},    {WORD_BREAK_MARKER, "\016"},
                 {TIE_MARKER, "\017"}};

static const char *markup_of(uint32_t character) {
  for (size_t index = 0; index < COUNT_OF(marked_up); index++)
    if (character == marked_up[index].character) return marked_up[index].markup;
  return NULL;
}

// A paragraph's characters with their fonts and break markers, as the builder has them.
typedef struct {
  BreakMarker marker;
  ARRAY(FontChoice) choices;
  uint32_t spaces; // since an attribute last changed, in earlier paragraphs too
  bool has_changed_attribute;
} Spelling;

// A Japanese character and its selector or sound mark are one glyph before any callback runs.
static bool attach_mark(Spelling *spelling, uint32_t mark) {
  if (!spelling->choices.count || !character_is_mark(mark)) return false;
  FontChoice *const base = &spelling->choices.items[spelling->choices.count - 1];
  const uint32_t joined =
      base->font->is_japanese ? font_attach_mark(base->font, base->character, mark) : 0;
  if (joined) base->character = joined;
  return joined;
}

static bool spell(const LuatexJob *job, Font *main_font, const Paragraph *paragraph,
                  Spelling *spelling, Error *error) {
  const char *at = paragraph->bytes, *end = at + paragraph->length;
  if (!break_marker_read(&spelling->marker, paragraph, error) ||
      !break_marker_apply(&spelling->marker, &at, &end, error))
    return false;
  for (spelling->choices.count = 0; at < end;) {
    const uint32_t character = utf8_next(&at);
    if (attach_mark(spelling, character)) continue;
    Font *const font = markup_of(character) && character != 0xFFFD
                           ? main_font
                           : font_set_choose(job->fonts, main_font, character,
                                             paragraph->flags & PARAGRAPH_IS_JAPANESE);
    if (!ARRAY_PUSH(&spelling->choices, (FontChoice){character, font}))
      return error_out_of_memory(error);
  }
  font_unify_words(spelling->choices.items, spelling->choices.count);
  return true;
}

static void write_change(const LuatexJob *job, int value, Buffer *tex) {
  buffer_format(tex, job->changes_count ? SET_COUNT : SET_ATTRIBUTE, job->attributes / 2, value);
}

// Before each space, and at the end of a paragraph.
static void restore_attribute(const LuatexJob *job, Spelling *spelling, Buffer *tex) {
  if (spelling->has_changed_attribute) write_change(job, (int)job->attributes / 2, tex);
  spelling->has_changed_attribute = false;
}

// After each space.
static void change_attribute(const LuatexJob *job, Spelling *spelling, Buffer *tex) {
  if (!job->attribute_changes || ++spelling->spaces < job->attribute_changes) return;
  write_change(job, -1, tex);
  spelling->spaces = 0;
  spelling->has_changed_attribute = true;
}

static bool write_paragraph(const LuatexJob *job, const Paragraph *paragraph, Spelling *spelling,
                            FontUse *use, Buffer *tex, Error *error) {
  FontSet *const fonts = job->fonts;
  Font *const main_font = fonts->fonts[job->chosen_font ? job->chosen_font : MAIN_FONT];
  if (!spell(job, main_font, paragraph, spelling, error)) return false;
  const Font *current = main_font;
  size_t row_start = tex->length;
  uint32_t before = 0;
  if (paragraph->flags & PARAGRAPH_STARTS_PAGE) buffer_append_text(tex, NEW_PAGE);
  for (size_t index = 0; index < spelling->choices.count; index++) {
    const uint32_t character = spelling->choices.items[index].character;
    const Font *const font = spelling->choices.items[index].font;
    const char *const markup = markup_of(character);
    // LuaTeX's line buffer is small, and it skips a space that starts a row.
    if (tex->length - row_start > LONGEST_ROW_BYTES && character != ' ') {
      buffer_append_text(tex, CONTINUED);
      row_start = tex->length;
    }
    if (font != current) {
      buffer_format(tex, SET_FONT, font == main_font ? MAIN_FONT : font->id);
      before = 0;
    }
    current = font;
    if (character == ' ') restore_attribute(job, spelling, tex);
    if (markup)
      buffer_append_text(tex, markup);
    else
      buffer_append_character(tex, character);
    if (character == ' ') change_attribute(job, spelling, tex);
    if (character == SOFT_HYPHEN) continue;
    font_use_note(use, font == main_font ? fonts->fonts[MAIN_FONT] : font, before, character);
    before = character;
  }
  restore_attribute(job, spelling, tex);
  if (current != main_font) buffer_format(tex, SET_FONT, MAIN_FONT);
  buffer_append_text(tex, "\n");
  return true;
}

// TeX input is read as it stands, all in the main font.
static bool write_text(const LuatexJob *job, FontUse *use, Buffer *tex, Error *error) {
  const Text *const text = job->text;
  Spelling spelling = {0};
  for (uint32_t attribute = 0; attribute < job->attributes; attribute++)
    buffer_format(tex, SET_ATTRIBUTE, attribute, (int)attribute);
  bool written = true;
  for (size_t index = 0; written && index < text->paragraph_count; index++)
    written = write_paragraph(job, &text->paragraphs[index], &spelling, use, tex, error);
  break_marker_free(&spelling.marker);
  free(spelling.choices.items);
  if (text->format != FORMAT_TEX) return written;
  buffer_append(tex, text->bytes, text->length);
  uint32_t before = 0;
  for (const char *at = text->bytes; at < text->bytes + text->length;) {
    const uint32_t character = utf8_next(&at);
    font_use_note(use, job->fonts->fonts[MAIN_FONT], before, character);
    before = character;
  }
  return true;
}

// tsbench hyphenates before no combining mark, so LuaTeX gets a pattern for each one in the text.
static void forbid_breaks_before_marks(const LuatexJob *job, const Buffer *tex, Buffer *patterns) {
  hb_set_t *const marks = hb_set_create();
  for (const char *at = buffer_text(tex); *at;) {
    const uint32_t character = utf8_next(&at);
    if (font_character(job->fonts->fonts[MAIN_FONT], character)->flags & CHARACTER_MARK)
      hb_set_add(marks, character);
  }
  for (hb_codepoint_t mark = HB_SET_VALUE_INVALID; hb_set_next(marks, &mark);) {
    buffer_append_text(patterns, " 8");
    buffer_append_character(patterns, mark);
  }
  patterns->failed |= !hb_set_allocation_successful(marks);
  hb_set_destroy(marks);
}

static void write_patterns(const LuatexJob *job, const Buffer *tex, Buffer *lua) {
  const Patterns *const patterns = job->patterns;
  Buffer source = {0};
  buffer_append_text(&source, buffer_text(&patterns->source));
  forbid_breaks_before_marks(job, tex, &source);
  Buffer exceptions = {0};
  exceptions_list(&patterns->exceptions, &exceptions);
  buffer_format(lua, "left_minimum=%u,right_minimum=%u,patterns=", patterns_left_minimum(patterns),
                patterns_right_minimum(patterns));
  lua_source_string(lua, buffer_text(&source));
  buffer_append_text(lua, "exceptions=");
  lua_source_string(lua, buffer_text(&exceptions));
  lua->failed |= exceptions.failed || source.failed;
  buffer_free(&source);
  buffer_free(&exceptions);
}

static void write_settings(const LuatexJob *job, const char *data, const Buffer *tex, FontUse *use,
                           Buffer *lua) {
  static const char *const callbacks[] = {"none", "empty", "spacing", "all"};
  static const char *const styles[] = {"direct", "userdata", "bulk"};
  buffer_format(lua,
                "return {hsize=%d,is_tex=%s,callbacks='%s',style='%s',data_folder=", job->hsize,
                job->text->format == FORMAT_TEX ? "true" : "false",
                callbacks[job->script.callbacks], styles[job->script.api]);
  lua_source_string(lua, data);
  if (job->patterns) write_patterns(job, tex, lua);
  buffer_append_text(lua, "plugins={");
  for (size_t index = 0; index < job->script.plugin_count; index++)
    lua_source_string(lua, job->script.plugins[index]);
  buffer_append_text(lua, "},fonts=");
  font_use_write(use, job->fonts, lua);
  buffer_append_text(lua, "}\n");
}

static bool save_as(const char *path, const Buffer *contents, Error *error) {
  OutputFile file = {0};
  if (contents->failed) return error_out_of_memory(error);
  if (!output_open(&file, path, error)) return false;
  fwrite(buffer_text(contents), 1, contents->length, file.stream);
  return output_commit(&file, error);
}

static bool save(const char *folder, const char *name, const Buffer *contents, Error *error) {
  Buffer path = {0};
  buffer_format(&path, "%s/%s", folder, name);
  const bool saved =
      path.failed ? error_out_of_memory(error) : save_as(path.bytes, contents, error);
  buffer_free(&path);
  return saved;
}

bool luatex_job_copy_file(const char *path, const char *copy, Error *error) {
  Buffer contents = {0};
  const bool copied =
      file_read(path, FILE_LIMIT_BYTES, &contents, error) && save_as(copy, &contents, error);
  buffer_free(&contents);
  return copied;
}

static bool copy_job_file(const char *data, const char *folder, Error *error) {
  Buffer path = {0}, copy = {0};
  buffer_format(&path, "%s/luatex/job.tex", data);
  buffer_format(&copy, "%s/" JOB_FILE, folder);
  const bool copied = path.failed || copy.failed
                          ? error_out_of_memory(error)
                          : luatex_job_copy_file(path.bytes, copy.bytes, error);
  buffer_free(&path);
  buffer_free(&copy);
  return copied;
}

bool luatex_job_write(const LuatexJob *job, const char *folder, Error *error) {
  Buffer data = {0}, text = {0}, settings = {0};
  FontUse use = {0};
  bool written = data_folder(&data, error) && write_text(job, &use, &text, error);
  if (written) {
    write_settings(job, data.bytes, &text, &use, &settings);
    written = font_set_check(job->fonts, error) && save(folder, TEXT_FILE, &text, error) &&
              save(folder, "settings.lua", &settings, error) &&
              copy_job_file(data.bytes, folder, error);
  }
  font_use_free(&use);
  buffer_free(&data);
  buffer_free(&text);
  buffer_free(&settings);
  return written;
}

static const char *job_name(const LuatexJob *job) {
  const char *const name = job->script.job_name;
  // LuaTeX refuses a quote, and writes no log that would be hidden.
  return name && *name && *name != '.' && !strchr(name, '"') ? name : "texput";
}

void luatex_job_arguments(const LuatexJob *job, const char *folder, WordList *words) {
  // The model has Lua's debug library, which newer LuaTeXs hide. Older ones pass over the option.
  word_list_add(words, "--luadebug");
  if (job->ships_pages) word_list_add(words, "--draftmode");
  word_list_add(words, "--halt-on-error");
  if (job->script.shell_escape) word_list_add(words, "--shell-escape");
  word_list_add(words, "--jobname=%s", job_name(job));
  word_list_add(words, "--output-directory=%s", folder);
  word_list_add(words, JOB_FILE);
}

void luatex_job_command(const LuatexJob *job, const char *folder, WordList *words) {
  word_list_add(words, "luatex");
  word_list_add(words, "--interaction=batchmode");
  luatex_job_arguments(job, folder, words);
}

static bool report_failure(const LuatexJob *job, const char *folder, const Process *process,
                           Error *error) {
  Buffer path = {0}, log = {0};
  buffer_format(&path, "%s/%s.log", folder, job_name(job));
  file_read(buffer_text(&path), FILE_LIMIT_BYTES, &log, error);
  // The first of these is the cause, and what follows is its consequence.
  static const char *const starts[] = {"): error: ", "\n! "};
  const char *message = NULL;
  for (size_t index = 0; index < COUNT_OF(starts); index++) {
    const char *const found = strstr(buffer_text(&log), starts[index]);
    if (found && (!message || found < message)) message = found + strlen(starts[index]);
  }
  if (!message) message = buffer_text(&process->errors);
  error_set(error, "LuaTeX ended with status %d: %.*s", process->status,
            (int)strcspn(message, "\n"), message);
  buffer_free(&path);
  buffer_free(&log);
  return false;
}

bool luatex_job_run(const LuatexJob *job, const char *folder, const char *setting, Error *error) {
  // LuaTeX inherits the folder, under a name that has no $ for kpathsea to expand.
  const int inherited = open(folder, O_PATH | O_DIRECTORY);
  if (inherited < 0) return error_set(error, "cannot open %s: %s", folder, strerror(errno));
  char alias[32];
  snprintf(alias, sizeof alias, "/dev/fd/%d", inherited);
  WordList command = {0}, environment = {0};
  luatex_job_command(job, alias, &command);
  word_list_add(&environment, "max_print_line=%zu", sizeof error->message);
  word_list_add(&environment, "TEXMFOUTPUT=%s", alias);
  word_list_add(&environment, LUATEX_JOB_SETTING);
  if (setting) word_list_add(&environment, "%s", setting);
  const ProcessOptions options = {.argv = environment.failed ? NULL : word_list_argv(&command),
                                  .environment = word_list_argv(&environment)};
  Process process = {0};
  const bool ran = process_run(&process, &options, error) &&
                   (process.status == 0 || report_failure(job, folder, &process, error));
  process_free(&process);
  close(inherited);
  word_list_free(&command);
  word_list_free(&environment);
  return ran;
}
