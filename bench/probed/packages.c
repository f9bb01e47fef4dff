// A package is what the user asked for by name. So it takes in the files that it loads from its own
// folder of the TeX tree, as tikz does pgf's, and the helpers that stand beside a local .sty.
#include "bench/probed/packages.h"

#include "base/strings.h"
#include "bench/report/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// Folders of code that only runs on some package's behalf.
static const char PLUMBING[] = " l3kernel l3backend firstaid tex-ini-files luatexbase ctablestack "
                               "lualibs luacode ";
// ConTeXt's Lua files are named for their part of it. These parts are its libraries.
static const char CONTEXT_PLUMBING[] = " l util luat cldf trac data ";
static const char CONTEXT_BASE[] = "/tex/context/base/";
static const char AUXILIARY[] = " .aux .toc .lof .lot .out .bbl .ind .nav .snm .vrb .tuc ";

void packages_init(Trace *trace) {
  static const char *const names[] = {[PACKAGE_UNKNOWN] = "unknown",
                                      [PACKAGE_ENGINE] = "engine",
                                      [PACKAGE_KERNEL] = "format",
                                      [PACKAGE_DOCUMENT] = "document"};
  for (size_t index = 0; index < COUNT_OF(names); index++)
    result_require(ARRAY_PUSH(&trace->packages, names_add(&trace->names, names[index])));
}

void packages_name_kernel(Trace *trace) {
  const char *const format = basename(trace_text(trace, trace->format));
  if (strstr(format, "latex") || has_prefix(format, "cont-"))
    trace->packages.items[PACKAGE_KERNEL] =
        names_add(&trace->names, has_prefix(format, "cont-") ? "ConTeXt kernel" : "LaTeX kernel");
}

static PackageId package_named(Trace *trace, Name name) {
  if (!map_get(&trace->package_of_name, name))
    result_require(map_set(&trace->package_of_name, name, (PackageId)trace->packages.count) &&
                   ARRAY_PUSH(&trace->packages, name));
  return map_get(&trace->package_of_name, name);
}

static Name stem_of(Trace *trace, const char *path) {
  return names_format(&trace->names, "%.*s", path_stem_length(path), basename(path));
}

// In a TeX tree, files lie under tex/FORMAT/BUNDLE or scripts/BUNDLE.
static Name bundle_of(Trace *trace, const char *path) {
  const char *const tree = strstr(path, "texmf");
  const char *const tex = tree ? strstr(tree, "/tex/") : NULL;
  const char *const scripts = tree && !tex ? strstr(tree, "/scripts/") : NULL;
  const char *const slash = tex       ? strchr(tex + strlen("/tex/"), '/')
                            : scripts ? strchr(scripts + 1, '/')
                                      : NULL;
  if (!slash) return 0;
  const char *const end = strchr(slash + 1, '/');
  return end ? names_format(&trace->names, "%.*s", (int)(end - slash - 1), slash + 1)
             : stem_of(trace, path);
}

static PackageId context_package(Trace *trace, const char *path) {
  const char *const name = basename(path);
  const Name part = names_format(&trace->names, "%.*s", (int)strcspn(name, "-."), name);
  if (!strstr(name, ".l") || is_among(trace_text(trace, part), CONTEXT_PLUMBING))
    return PACKAGE_KERNEL;
  return package_named(trace, names_format(&trace->names, "ConTeXt %s", trace_text(trace, part)));
}

static PackageId installed_package(Trace *trace, const TracedFile *file) {
  const char *const path = trace_text(trace, file->path);
  const char *const bundle = trace_text(trace, file->bundle);
  const TracedFile *const parent = &trace->files.items[file->parent];
  const bool is_named = is_among(path_suffix(path), " .sty .cls ");
  if (strstr(path, CONTEXT_BASE)) return context_package(trace, path);
  if (is_among(bundle, PLUMBING)) return PACKAGE_KERNEL;
  if (!strcmp(bundle, "base") && !is_named && !has_suffix(path, ".clo")) return PACKAGE_KERNEL;
  // A class is only one of its bundle's users, unless the bundle is named for it, as beamer's is.
  const bool is_class = has_suffix(trace_text(trace, parent->path), ".cls") &&
                        trace->packages.items[parent->package] != file->bundle;
  if (parent->bundle == file->bundle && parent->package > PACKAGE_KERNEL && !(is_class && is_named))
    return parent->package;
  const PackageId first = map_get(&trace->package_of_bundle, file->bundle);
  if (!is_named) return first ? first : package_named(trace, file->bundle);
  // Nobody has heard of pgfcore, which beamer loads.
  const bool is_part = !parent->is_text && has_prefix(basename(path), bundle);
  const PackageId package = package_named(trace, is_part ? file->bundle : stem_of(trace, path));
  if (!first && has_suffix(path, ".sty"))
    result_require(map_set(&trace->package_of_bundle, file->bundle, package));
  return package;
}

static void place_local_file(Trace *trace, TracedFile *file) {
  const char *const path = trace_text(trace, file->path), *const suffix = path_suffix(path);
  const TracedFile *const parent = &trace->files.items[file->parent];
  const bool is_named = is_among(suffix, " .sty .cls "), is_lua = !strcmp(suffix, ".lua");
  const bool is_own_job = has_prefix(basename(path), "tsbench-") && !strcmp(suffix, ".tex");
  if (is_own_job || strstr(path, "/share/tsbench/luatex/") ||
      strstr(path, "/share/tsbench/library/") || strstr(path, "luatex-cache/")) {
    file->is_text = is_own_job;
    file->package = PACKAGE_KERNEL;
  } else if (!is_named && !is_lua &&
             ((!trace->main_file && parent->bundle) || !file->parent ||
              is_among(suffix, AUXILIARY))) {
    file->is_text = true;
    file->package = PACKAGE_DOCUMENT;
  } else if (!is_named && file->parent && !parent->bundle && !parent->is_text) {
    file->package = parent->package;
  } else {
    file->is_text = !is_named && !is_lua;
    file->package = package_named(trace, stem_of(trace, path));
  }
}

// Drops each "./" and each name before a "../", as far as the text shows them.
static void tidy_path(char *path) {
  char *end = path;
  for (const char *at = path; *at;) {
    const size_t length = 1 + strcspn(at + 1, "/");
    if (length == 3 && has_prefix(at, "/..")) {
      while (end > path && *--end != '/') continue;
    } else if (length > 2 || (length == 2 && at[1] != '.')) {
      memmove(end, at, length);
      end += length;
    }
    at += length;
  }
  *end = '\0';
}

static void locate(Trace *trace, Name name, TracedFile *file) {
  const char *const given = trace_text(trace, name);
  Buffer path = {0};
  buffer_format(&path, "%s/%s", *given == '/' ? "" : trace_text(trace, trace->folder), given);
  result_require(!path.failed);
  tidy_path(path.bytes);
  const bool is_mirrored = trace->mirror && has_prefix(path.bytes, trace->mirror);
  const char *const real = path.bytes + (is_mirrored ? strlen(trace->mirror) : 0);
  file->shown = file->path = names_add(&trace->names, real);
  if (*given == '/') file->bundle = bundle_of(trace, real);
  char here[PATH_MAX];
  if (getcwd(here, sizeof here) && has_prefix(real, here) && real[strlen(here)] == '/')
    file->shown = names_add(&trace->names, real + strlen(here) + 1);
  buffer_free(&path);
}

FileId packages_add_file(Trace *trace, Name name, FileId parent) {
  FileId id = name ? map_get(&trace->file_of_name, name) : 0;
  if (id || !name) return id;
  TracedFile file = {.parent = parent};
  locate(trace, name, &file);
  if (!(id = map_get(&trace->file_of_name, file.path))) {
    // ConTeXt starts from a file of its own, which reads the user's.
    const char *const path = trace_text(trace, file.path);
    file.is_text = !parent && strstr(path, CONTEXT_BASE) && !has_suffix(path, ".lua");
    if (file.bundle && (parent || trace->main_file || file.is_text || has_suffix(path, ".lua")))
      file.package = installed_package(trace, &file);
    else
      place_local_file(trace, &file);
    id = (FileId)trace->files.count;
    result_require(ARRAY_PUSH(&trace->files, file) && map_set(&trace->file_of_name, file.path, id));
  }
  if (!trace->main_file && file.package == PACKAGE_DOCUMENT) {
    trace->main_file = id;
    trace->packages.items[PACKAGE_DOCUMENT] = names_add(&trace->names, trace_file_name(trace, id));
  }
  const char *const path = trace_text(trace, name);
  if (is_among(path_suffix(path), " .sty .cls ")) {
    const Name label =
        names_format(&trace->names, "[%.*s]", path_stem_length(path), basename(path));
    result_require(map_set(&trace->file_of_name, label, id)); // see Place
  }
  result_require(map_set(&trace->file_of_name, name, id));
  return id;
}
