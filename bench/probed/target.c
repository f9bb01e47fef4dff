#include "bench/probed/target.h"

#include "base/files.h"
#include "base/mirror.h"
#include "base/shell.h"
#include "base/strings.h"
#include "bench/luatex/job.h"
#include "bench/plugins/plugin_command.h"
#include "bench/probed/dialect.h"
#include "probe/records.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DOCUMENT_LIMIT_BYTES = 1 << 30 };

static bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// As TeX does, this takes "thesis" for thesis.tex.
static bool find_document(const char *operand, char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s", operand);
  if (is_among(path_suffix(path), " .tex .TEX .ltx .dtx .mkiv .mkvi .mkxl ")) return true;
  snprintf(path, PATH_MAX, "%s.tex", operand);
  return !is_file(operand) && is_file(path);
}

TargetKind target_kind(const Arguments *arguments, const char *engine) {
  char path[PATH_MAX];
  if (arguments->program) return TARGET_COMMAND;
  if (find_document(arguments->operands.items[0], path)) return TARGET_DOCUMENT;
  if (is_among(path_suffix(arguments->operands.items[0]), " .sty .cls ")) return TARGET_PACKAGE;
  return engine ? TARGET_PLUGIN : TARGET_MODEL;
}

static bool refuse_options(const Target *target, const Arguments *arguments, const char *engine,
                           Error *error) {
  if (target->kind == TARGET_COMMAND && engine)
    return error_set(error, "--engine does not go with -- COMMAND, which starts its own");
  if (target->kind == TARGET_COMMAND && arguments->shared[OPTION_SHELL_ESCAPE].given)
    return error_set(error, "--shell-escape does not go with -- COMMAND: give it to the command");
  if (target->kind != TARGET_PLUGIN && arguments->operands.count > 1)
    return error_set(error, "%s takes one %s, and no text with it", arguments->command->name,
                     target->kind == TARGET_PACKAGE ? "package" : "document");
  for (SharedOption shared = 0; shared < SHARED_OPTION_COUNT; shared++) {
    const bool is_for_plugins =
        shared_options[shared].group == TAKES_TEXT || shared == OPTION_PLUGIN;
    if (arguments->shared[shared].given &&
        (shared == OPTION_BUDGET || (is_for_plugins && target->kind != TARGET_PLUGIN)))
      return error_set(error, "--%s is for a plugin%s", shared_options[shared].name,
                       is_for_plugins ? "; a document has its own settings" : " in the model");
  }
  return true;
}

// Starts the command with the engine. A path is made absolute, but a link keeps its own name, from
// which the engine takes its format.
static bool add_engine(Target *target, const char *engine, Error *error) {
  const char *const refusal = dialect_refusal(basename(engine));
  if (refusal) return error_set(error, "%s %s", engine, refusal);
  if (strchr(engine, '/') ? access(engine, X_OK) != 0 : !program_find(engine, NULL))
    return error_set(error, "cannot find the engine %s; install TeX Live, or name it with --engine",
                     engine);
  char here[PATH_MAX];
  if (*engine != '/' && strchr(engine, '/') && getcwd(here, sizeof here))
    word_list_add(&target->command, "%s/%s", here, engine);
  else
    word_list_add(&target->command, "%s", engine);
  return true;
}

static bool add_document_command(Target *target, const Arguments *arguments, const char *engine,
                                 TexDialect dialect, const char *file, Error *error) {
  static const char *const engines[] = {
      [DIALECT_PLAIN] = "luatex", [DIALECT_LATEX] = "lualatex", [DIALECT_CONTEXT] = "context"};
  const bool allows_shell = arguments->shared[OPTION_SHELL_ESCAPE].given;
  if (!engine || (dialect == DIALECT_CONTEXT && !strcmp(engine, "luatex")))
    engine = engines[dialect];
  if (!add_engine(target, engine, error)) return false;
  WordList *const command = &target->command;
  const bool is_context = has_prefix(basename(engine), "context");
  if (is_context) {
    word_list_add(command, "--luatex");
    word_list_add(command, "--once");
    word_list_add(command, "--nonstopmode");
    if (!allows_shell) word_list_add(&target->environment, PROBE_NO_SHELL_VARIABLE "=1");
  } else {
    if (dialect == DIALECT_LATEX && !strcmp(basename(engine), "luahbtex")) {
      word_list_add(command, "--fmt=lualatex");
      word_list_add(command, "--progname=lualatex");
    }
    word_list_add(command, "--interaction=nonstopmode");
    word_list_add(command, "--halt-on-error");
    word_list_add(command, allows_shell ? "--shell-escape" : "--no-shell-escape");
  }
  word_list_add(command, "%s%s", strchr("-&\\*", *file) ? "./" : "", file);
  buffer_format(&target->auxiliary, "%s/%.*s.%s", buffer_text(&target->folder),
                path_stem_length(file), file, is_context ? "tuc" : "aux");
  return true;
}

// A document in another folder may still count on what stands in the current one.
static void search_here_too(Target *target) {
  static const char *const variables[] = {"TEXINPUTS", "LUAINPUTS"};
  char here[PATH_MAX];
  if (!getcwd(here, sizeof here) || strpbrk(here, ":;${},")) return;
  for (size_t index = 0; index < COUNT_OF(variables); index++) {
    const char *const given = getenv(variables[index]);
    word_list_add(&target->environment, "%s=.:%s:%s", variables[index], here, given ? given : "");
  }
}

// The document runs in its own folder, as a mirror shows it.
static bool enter_mirror(Target *target, const char *path, Error *error) {
  char folder[PATH_MAX], real[PATH_MAX], here[PATH_MAX];
  snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
  if (realpath(target->scratch, real)) buffer_format(&target->mirror, "%s/mirror", real);
  if (!target->mirror.length || !realpath(folder, real) || !mirror_make(target->mirror.bytes, real))
    return error_set(error, "cannot make a scratch copy of %s: %s", folder, strerror(errno));
  buffer_format(&target->folder, "%s%s", target->mirror.bytes, real);
  word_list_add(&target->environment, PROBE_MIRROR_VARIABLE "=%s", target->mirror.bytes);
  word_list_add(&target->environment, "PWD=%s", buffer_text(&target->folder));
  unsetenv("TEXMF_OUTPUT_DIRECTORY"); // an empty one would be the root
  if (getcwd(here, sizeof here) && strcmp(here, real) != 0) search_here_too(target);
  return true;
}

static bool open_document(Target *target, const Arguments *arguments, const char *engine,
                          Error *error) {
  char path[PATH_MAX];
  find_document(arguments->operands.items[0], path);
  buffer_append_text(&target->name, path);
  Buffer contents = {0};
  const bool opened =
      file_read(path, DOCUMENT_LIMIT_BYTES, &contents, error) &&
      enter_mirror(target, path, error) &&
      add_document_command(target, arguments, engine, dialect_of(buffer_text(&contents)),
                           basename(path), error);
  buffer_free(&contents);
  return opened;
}

// A bare name may be that of an installed package.
static bool find_package(const char *name, Buffer *path, Error *error) {
  if (is_file(name)) {
    buffer_append_text(path, name);
    return true;
  }
  Process search = {0};
  const ProcessOptions options = {
      .argv = (const char *const[]){"kpsewhich", "--progname=lualatex", "--", name, NULL}};
  if (!strchr(name, '/') && process_run(&search, &options, error) && !search.status)
    buffer_append(path, buffer_text(&search.output), strcspn(buffer_text(&search.output), "\n"));
  process_free(&search);
  return path->length || error_set(error, "cannot find the package %s", name);
}

static bool open_package(Target *target, const Arguments *arguments, const char *engine,
                         Error *error) {
  const char *const name = arguments->operands.items[0];
  buffer_append_text(&target->name, name);
  word_list_add(&target->environment, "TSBENCH_PACKAGE=%s", basename(name));
  Buffer document = {0};
  bool opened = find_package(name, &target->package, error) && data_folder(&document, error);
  buffer_append_text(&document, "/check/tsbench-package.tex");
  opened =
      opened && enter_mirror(target, name, error) &&
      add_document_command(target, arguments, engine, DIALECT_LATEX, buffer_text(&document), error);
  buffer_clear(&target->auxiliary);
  buffer_free(&document);
  return opened;
}

static bool open_command(Target *target, const char *const *program, Error *error) {
  const char *const refusal = dialect_refusal(basename(program[0]));
  if (refusal) return error_set(error, "%s %s", program[0], refusal);
  for (; *program; program++) {
    word_list_add(&target->command, "%s", *program);
    shell_append_word(&target->name, *program);
  }
  return true;
}

static bool add_job(Target *target, const LuatexJob *job, Error *error) {
  word_list_add(&target->command, "--interaction=nonstopmode");
  luatex_job_arguments(job, target->alias, &target->command);
  word_list_add(&target->environment, "TEXMFOUTPUT=%s", target->alias);
  return luatex_job_write(job, target->scratch, error);
}

static bool open_plugin(Target *target, const Arguments *arguments, const char *engine,
                        const char *default_text, Error *error) {
  if (strstr(basename(engine), "latex") || has_prefix(basename(engine), "context"))
    return error_set(error, "a bare plugin runs in plain LuaTeX: use --engine luatex, or load it "
                            "from a document");
  buffer_append_text(&target->name, arguments->operands.items[0]);
  PluginCommand plugin;
  bool opened = plugin_command_open(&plugin, arguments, default_text, error) &&
                add_engine(target, engine, error);
  if (opened) {
    const Job *const job = &plugin.job;
    LuatexJob luatex = {.text = &job->text,
                        .fonts = job->fonts,
                        .patterns = job->patterns,
                        .hsize = plugin.plugin_job.engine.hsize,
                        .script = plugin.plugin_job.script,
                        .ships_pages = true};
    if (job->text.flags & PARAGRAPH_HAS_CJK) luatex.script.callbacks = CALLBACKS_SPACING;
    opened = add_job(target, &luatex, error);
  }
  plugin_command_close(&plugin);
  return opened;
}

static bool open_scratch(Target *target, Error *error) {
  if (!(target->scratch = scratch_folder_new(error))) return false;
  target->alias_descriptor = open(target->scratch, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (target->alias_descriptor < 0)
    return error_set(error, "cannot open %s: %s", target->scratch, strerror(errno));
  snprintf(target->alias, sizeof target->alias, "/proc/%d/fd/%d", (int)getpid(),
           target->alias_descriptor);
  // TeX's messages are then not folded.
  if (target->kind != TARGET_COMMAND) word_list_add(&target->environment, "max_print_line=10000");
  return true;
}

bool target_open_job(Target *target, const LuatexJob *job, Error *error) {
  *target = (Target){.kind = TARGET_PLUGIN, .alias_descriptor = -1};
  return open_scratch(target, error) && add_engine(target, "luatex", error) &&
         add_job(target, job, error);
}

bool target_open(Target *target, const Arguments *arguments, const char *engine,
                 const char *default_text, Error *error) {
  *target = (Target){.kind = target_kind(arguments, engine), .alias_descriptor = -1};
  if (!refuse_options(target, arguments, engine, error) || !open_scratch(target, error))
    return false;
  const bool opened =
      target->kind == TARGET_COMMAND    ? open_command(target, arguments->program, error)
      : target->kind == TARGET_DOCUMENT ? open_document(target, arguments, engine, error)
      : target->kind == TARGET_PACKAGE
          ? open_package(target, arguments, engine, error)
          : open_plugin(target, arguments, engine, default_text, error);
  return opened && (!(target->command.failed || target->environment.failed || target->name.failed ||
                      target->folder.failed || target->auxiliary.failed) ||
                    error_out_of_memory(error));
}

void target_close(Target *target) {
  if (target->scratch && target->alias_descriptor >= 0) close(target->alias_descriptor);
  scratch_folder_free(target->scratch);
  word_list_free(&target->command);
  word_list_free(&target->environment);
  buffer_free(&target->name);
  buffer_free(&target->package);
  buffer_free(&target->folder);
  buffer_free(&target->mirror);
  buffer_free(&target->auxiliary);
}
