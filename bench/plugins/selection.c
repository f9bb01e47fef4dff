#include "bench/plugins/selection.h"

#include "base/files.h"
#include "base/strings.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { SUPPRESSIONS_LIMIT_BYTES = 1 << 24 };

bool selection_add_only(Selection *selection, const char *path, bool may_appear, Error *error) {
  char real[PATH_MAX];
  if (strchr(path, '\n')) return error_set(error, "--only cannot take a path with a line break");
  if (realpath(path, real)) {
    word_list_add(&selection->only, "%s", real);
  } else if (may_appear && errno == ENOENT && *path && getcwd(real, sizeof real)) {
    while (has_prefix(path, "./")) path += strlen("./");
    word_list_add(&selection->only, "%s%s%.*s", *path == '/' ? "" : real, *path == '/' ? "" : "/",
                  (int)strlen(path) - has_suffix(path, "/"), path);
  } else {
    return error_set(error, "--only %s: %s", path, strerror(errno));
  }
  return !selection->only.failed || error_out_of_memory(error);
}

bool paths_include(const WordList *paths, const char *file) {
  char real[PATH_MAX];
  if (realpath(file, real)) file = real;
  for (size_t index = 0; index < paths->words.count; index++) {
    const char *const path = paths->words.items[index];
    if (has_prefix(file, path) && (strchr("/", file[strlen(path)]) || has_suffix(path, "/")))
      return true;
  }
  return false;
}

// A row is FILE[:LINE]: KIND, which is how a finding starts. The rest of that may follow.
static bool parse_row(char *row, Suppression *suppression) {
  char *const gap = strstr(row, ": ");
  if (!gap || gap == row) return false;
  *gap = '\0';
  char *const kind = gap + 1 + strspn(gap + 1, " ");
  kind[strcspn(kind, ": \t")] = '\0';
  while (suppression->kind < FINDING_KIND_COUNT &&
         strcmp(kind, finding_kind_name(suppression->kind)) != 0)
    suppression->kind++;
  char *const colon = strrchr(row, ':');
  if (colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")]) {
    suppression->line = (int)strtol(colon + 1, NULL, 10);
    *colon = '\0';
  }
  suppression->pattern = row + (has_prefix(row, "./") ? strlen("./") : 0);
  return suppression->kind < FINDING_KIND_COUNT || !strcmp(kind, "*");
}

static bool add_row(Selection *selection, char *row, int number, Error *error) {
  row += strspn(row, " \t");
  row[strcspn(row, "\r")] = '\0';
  if (!*row || *row == '#') return true;
  Suppression suppression = {.row = number};
  if (!parse_row(row, &suppression))
    return error_set(error,
                     "%s:%d: a suppression is FILE: KIND or FILE:LINE: KIND, as a finding starts; "
                     "the kind is one such as leak or stale-link, or *",
                     selection->suppression_path, number);
  suppression.pattern = strdup(suppression.pattern);
  if (suppression.pattern && ARRAY_PUSH(&selection->suppressions, suppression)) return true;
  free(suppression.pattern);
  return error_out_of_memory(error);
}

bool selection_read_suppressions(Selection *selection, const char *path, Error *error) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  selection->suppression_path = path;
  Buffer contents = {0};
  bool done = file_read(path, SUPPRESSIONS_LIMIT_BYTES, &contents, error) &&
              (strlen(buffer_text(&contents)) == contents.length ||
               error_set(error, "%s is not in UTF-8", path));
  char *rest = contents.bytes;
  if (rest && has_prefix(rest, byte_order_mark)) rest += strlen(byte_order_mark);
  for (int number = 1; done && rest; number++)
    done = add_row(selection, strsep(&rest, "\n"), number, error);
  buffer_free(&contents);
  return done;
}

// A pattern may name any number of a path's last parts, since TeX trees lie in different places.
static bool matches_path(const char *pattern, const char *path) {
  for (const char *at = path; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL)
    if (!strcmp(pattern, at) || !fnmatch(pattern, at, 0)) return true;
  return false;
}

static bool is_suppressed(Selection *selection, const Findings *findings, const Finding *finding) {
  const SourceLine line =
      finding->site ? *sites_line(&findings->sites, finding->site) : (SourceLine){0};
  bool is_met = false;
  for (size_t index = 0; index < selection->suppressions.count; index++) {
    Suppression *const suppression = &selection->suppressions.items[index];
    if ((suppression->kind == FINDING_KIND_COUNT || suppression->kind == finding->kind) &&
        (!suppression->line || suppression->line == line.line) &&
        (matches_path(suppression->pattern, line.file) ||
         !strcmp(suppression->pattern, buffer_text(&finding->package))))
      is_met = suppression->is_used = true;
  }
  return is_met;
}

// Another package may be the one that trips over a node that the author's has freed or unlinked.
static bool is_outside(const Selection *selection, const Findings *findings,
                       const Finding *finding) {
  if (!selection->only.words.count || !finding->site) return false;
  bool is_inside =
      paths_include(&selection->only, sites_line(&findings->sites, finding->site)->file);
  for (size_t index = 0; index < RELATED_LIMIT && finding->related[index].site; index++)
    is_inside |= strcmp(finding->related[index].role, "made here") != 0 &&
                 paths_include(&selection->only,
                               sites_line(&findings->sites, finding->related[index].site)->file);
  return !is_inside;
}

void selection_apply(Selection *selection, Findings *findings, bool is_complete) {
  for (size_t index = findings->all.count; index-- > 0;) {
    const Finding *const finding = &findings->all.items[index];
    const bool is_known = is_suppressed(selection, findings, finding);
    const bool is_foreign = is_outside(selection, findings, finding);
    if (finding->ends_run || finding->kind == FINDING_LIMIT || !(is_known || is_foreign)) continue;
    if (finding->kind != FINDING_NOTE)
      ++*(is_foreign ? &selection->outside : &selection->suppressed);
    findings_remove(findings, index);
  }
  for (size_t index = 0; is_complete && index < selection->suppressions.count; index++) {
    const Suppression *const suppression = &selection->suppressions.items[index];
    if (suppression->is_used) continue;
    const Site site = sites_add(&findings->sites, selection->suppression_path, suppression->row);
    Finding *const note = findings_add(findings, FINDING_NOTE, site);
    if (note) buffer_append_text(&note->message, "this suppression met no finding");
  }
}

void selection_free(Selection *selection) {
  word_list_free(&selection->only);
  for (size_t index = 0; index < selection->suppressions.count; index++)
    free(selection->suppressions.items[index].pattern);
  free(selection->suppressions.items);
}
