#include "bench/probed/check/scope.h"

#include "base/files.h"
#include "base/strings.h"
#include "bench/plugins/selection.h"
#include "bench/report/memory.h"

#include <fts.h>
#include <limits.h>
#include <unistd.h>

enum { SOURCE_LIMIT_BYTES = 1 << 26, DEEPEST_FOLDER = 6 };

static const char BUILD_FOLDER[] = "/build/";

static bool are_equal(const char *first, const char *second) {
  Buffer contents[2] = {0};
  Error ignored;
  const bool is_equal =
      file_read(first, SOURCE_LIMIT_BYTES, &contents[0], &ignored) &&
      file_read(second, SOURCE_LIMIT_BYTES, &contents[1], &ignored) &&
      contents[0].length == contents[1].length &&
      !memcmp(buffer_text(&contents[0]), buffer_text(&contents[1]), contents->length);
  buffer_free(&contents[0]);
  buffer_free(&contents[1]);
  return is_equal;
}

static int compare_entries(const FTSENT **first, const FTSENT **second) {
  return strcmp((*first)->fts_name, (*second)->fts_name);
}

// A file of the same name and contents, at or below `root` and in no build folder.
static Name find_original(Scope *scope, const char *root, const char *copy) {
  FTS *const tree =
      fts_open((char *const[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, compare_entries);
  Name found = 0;
  for (FTSENT *entry = NULL; tree && !found && (entry = fts_read(tree));) {
    if (entry->fts_info == FTS_D && entry->fts_level &&
        (entry->fts_name[0] == '.' || !strcmp(entry->fts_name, "build") ||
         entry->fts_level == DEEPEST_FOLDER))
      fts_set(tree, entry, FTS_SKIP);
    if (entry->fts_info == FTS_F && !strcmp(basename(entry->fts_path), basename(copy)) &&
        are_equal(entry->fts_path, copy))
      found = names_add(&scope->names, entry->fts_path);
  }
  if (tree) fts_close(tree);
  return found;
}

static Name original_of(Scope *scope, const char *path) {
  char here[PATH_MAX] = "";
  const bool is_below =
      getcwd(here, sizeof here) && has_prefix(path, here) && path[strlen(here)] == '/';
  const bool is_built = strstr(path + (is_below ? strlen(here) : 0), BUILD_FOLDER);
  Name found = 0;
  if (is_built || !paths_include(scope->only, path))
    for (size_t index = 0; !found && index < scope->only->words.count; index++)
      found = find_original(scope, scope->only->words.items[index], path);
  if (is_built && (!found || !strcmp(names_text(&scope->names, found), path)))
    found = find_original(scope, here, path);
  if (found) path = names_text(&scope->names, found);
  const bool is_here = has_prefix(path, here) && path[strlen(here)] == '/';
  return names_add(&scope->names, path + (is_here ? strlen(here) + 1 : 0));
}

const char *scope_file_name(Scope *scope, const Trace *trace, FileId file) {
  const TracedFile *const traced = &trace->files.items[file];
  if (traced->bundle || trace->mirror) return trace_text(trace, traced->shown);
  const Name path = names_add(&scope->names, trace_text(trace, traced->path));
  if (!map_get(&scope->shown_of_path, path))
    result_require(
        map_set(&scope->shown_of_path, path, original_of(scope, names_text(&scope->names, path))));
  return names_text(&scope->names, map_get(&scope->shown_of_path, path));
}

bool scope_has(Scope *scope, const Trace *trace, FileId file) {
  if (!file) return false;
  const TracedFile *const traced = &trace->files.items[file];
  const char *const name = scope_file_name(scope, trace, file);
  const char *const path = trace_text(trace, traced->path);
  if (strstr(path, "/share/tsbench/") || has_prefix(path, scope->scratch)) return false;
  if (scope->only->words.count) return paths_include(scope->only, name);
  return traced->bundle ? paths_include(&scope->installed, name)
                        : traced->package != PACKAGE_KERNEL;
}

void scope_free(Scope *scope) {
  word_list_free(&scope->installed);
  names_free(&scope->names);
  map_free(&scope->shown_of_path);
}
