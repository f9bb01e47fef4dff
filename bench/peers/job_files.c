#include "bench/peers/job_files.h"

#include "base/files.h"
#include "base/save.h"
#include "base/utf8.h"
#include "bench/peers/t1.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

enum { ASCII_LIMIT = 0x80, ALPHABETS_LIMIT = 0x2000, FILE_LIMIT_BYTES = 1 << 30 };

// Frees the contents.
static bool save(const char *folder, const char *name, Buffer *contents, Error *error) {
  const bool saved = file_save_in(folder, name, contents, error);
  buffer_free(contents);
  return saved;
}

static uint32_t code_for(const Peer *peer, uint32_t character) {
  return peer->is_eight_bit ? t1_code(character) : character;
}

static void append_encoded(Buffer *file, const Peer *peer, const char *text, size_t length) {
  if (!peer->is_eight_bit) {
    buffer_append(file, text, length);
    return;
  }
  for (const char *at = text; at < text + length;) {
    const uint32_t code = t1_code(utf8_next(&at));
    buffer_append(file, &(uint8_t){code ? (uint8_t)code : '?'}, 1);
  }
}

static bool write_text(const char *folder, const Peer *peer, const Text *text, const char *ending,
                       Error *error) {
  Buffer file = {0};
  for (size_t index = 0; index < text->paragraph_count; index++) {
    append_encoded(&file, peer, text->paragraphs[index].bytes, text->paragraphs[index].length);
    buffer_append_text(&file, ending);
  }
  return save(folder, "text.txt", &file, error);
}

bool job_files_write_text(const char *folder, const Text *text, Error *error) {
  return write_text(folder, &(Peer){0}, text, "\n", error);
}

// The code of a letter's lower case; 0 for any other character, and for one that the peer lacks.
static uint32_t lower_case_code(const Peer *peer, uint32_t character) {
  const utf8proc_int32_t code_point = (utf8proc_int32_t)character;
  const bool is_letter = *utf8proc_category_string(code_point) == 'L';
  return is_letter && character < ALPHABETS_LIMIT && code_for(peer, character)
             ? code_for(peer, (uint32_t)utf8proc_tolower(code_point))
             : 0;
}

static bool write_letters(const char *folder, const Peer *peer, Error *error) {
  Buffer file = {0};
  for (uint32_t character = ASCII_LIMIT; character < ALPHABETS_LIMIT; character++)
    if (lower_case_code(peer, character))
      buffer_format(&file, "\\lccode%u=%u\n", code_for(peer, character),
                    lower_case_code(peer, character));
  return save(folder, "letters.tex", &file, error);
}

// TeX reads patterns as code, so only those of letters, digits and dots are handed on.
static bool is_plain_pattern(const Peer *peer, const char *pattern, size_t length) {
  for (const char *at = pattern; at < pattern + length;) {
    const uint32_t character = utf8_next(&at);
    const bool is_mark = character == '.' || (character >= '0' && character <= '9');
    if (!is_mark && !lower_case_code(peer, character)) return false;
  }
  return true;
}

static bool write_patterns(const char *folder, const Peer *peer, const Patterns *patterns,
                           Error *error) {
  static const char spaces[] = " \t\r\n";
  Buffer file = {0};
  for (const char *at = buffer_text(&patterns->source); *(at += strspn(at, spaces));) {
    const size_t length = strcspn(at, spaces);
    if (is_plain_pattern(peer, at, length)) {
      append_encoded(&file, peer, at, length);
      buffer_append_text(&file, "\n");
    }
    at += length;
  }
  return save(folder, "patterns.txt", &file, error);
}

static bool write_settings(const char *folder, const Workload *workload, Error *error) {
  const JobSettings *const settings = &workload->job->settings;
  const Patterns *const patterns = workload->job->patterns;
  const uint32_t hsize = (uint32_t)settings->hsize, size = (uint32_t)settings->fonts.size;
  Buffer file = {0};
  buffer_format(&file,
                "\\def\\pagemeasure{%usp}\\def\\bodysize{%usp}\\def\\leftminimum{%u }"
                "\\def\\rightminimum{%u }\\def\\shippages{%d }\\def\\japanese{%d }\n",
                hsize, size, patterns_left_minimum(patterns), patterns_right_minimum(patterns),
                workload->writes_pdf, workload->is_cjk);
  if (!save(folder, "settings.tex", &file, error)) return false;
  const char *const language = settings->language ? settings->language
                               : workload->is_cjk ? "ja"
                                                  : "en";
  buffer_format(&file, "{\"hsize_pt\": %.4f, \"size_pt\": %.4f, \"language\": \"%.*s\"}\n",
                (double)hsize / POINT, (double)size / POINT,
                (int)strspn(language, "abcdefghijklmnopqrstuvwxyz"), language);
  return save(folder, "settings.json", &file, error);
}

static bool link_file(const char *target, const char *folder, const char *name, Error *error) {
  Buffer path = {0};
  buffer_format(&path, "%s/%s", folder, name);
  char *const real_target = realpath(target, NULL);
  const bool linked =
      (real_target && symlink(real_target, buffer_text(&path)) == 0) ||
      error_set(error, "cannot link %s into %s: %s", target, folder, strerror(errno));
  free(real_target);
  buffer_free(&path);
  return linked;
}

static bool copy_file(const char *source, const char *folder, const char *name, Error *error) {
  Buffer contents = {0};
  const bool copied = file_read(source, FILE_LIMIT_BYTES, &contents, error) &&
                      file_save_in(folder, name, &contents, error);
  buffer_free(&contents);
  return copied;
}

bool job_files_copy(const char *folder, Error *error) {
  Buffer path = {0};
  bool copied = data_folder(&path, error);
  buffer_append_text(&path, "/peers/");
  DIR *const jobs = copied ? opendir(buffer_text(&path)) : NULL;
  if (copied && !jobs)
    copied = error_set(error, "cannot read %s: %s", buffer_text(&path), strerror(errno));
  const size_t folder_length = path.length;
  for (const struct dirent *entry = NULL; jobs && copied && (entry = readdir(jobs));) {
    if (entry->d_name[0] == '.') continue;
    path.length = folder_length;
    buffer_append_text(&path, entry->d_name);
    copied = copy_file(buffer_text(&path), folder, entry->d_name, error);
  }
  if (jobs) closedir(jobs);
  buffer_free(&path);
  return copied;
}

static bool link_fonts(const char *folder, const Workload *workload, Error *error) {
  Buffer path = {0};
  buffer_format(&path, "%s/fonts", folder);
  mkdir(buffer_text(&path), S_IRWXU); // a failure shows in the links
  buffer_free(&path);
  return link_file(workload->font_path, folder, "fonts/tsbench-body.otf", error) &&
         (!workload->cjk_font_path ||
          link_file(workload->cjk_font_path, folder, "fonts/tsbench-cjk.ttf", error));
}

bool job_files_write(const char *folder, const Workload *workload, const Peer *peer,
                     const Text *text, Error *error) {
  return job_files_copy(folder, error) && link_fonts(folder, workload, error) &&
         write_settings(folder, workload, error) && write_letters(folder, peer, error) &&
         write_patterns(folder, peer, workload->job->patterns, error) &&
         write_text(folder, peer, text, "\n\n", error);
}

// The number that follows `key` in a file.
static double read_number(const char *folder, const char *name, const char *key) {
  Buffer path = {0}, contents = {0};
  Error ignored;
  buffer_format(&path, "%s/%s", folder, name);
  const char *const found = file_read(buffer_text(&path), FILE_LIMIT_BYTES, &contents, &ignored)
                                ? memmem(contents.bytes, contents.length, key, strlen(key))
                                : NULL;
  const double number = found ? strtod(found + strlen(key), NULL) : 0;
  buffer_free(&path);
  buffer_free(&contents);
  return number > 0 ? number : NAN;
}

double job_files_count_pages(const char *folder) {
  const double pages = read_number(folder, "pages.txt", "");
  return isnan(pages) ? read_number(folder, "typst.pdf", "/Count ") : pages;
}
