#include "bench/peers/entrant.h"

#include "base/save.h"
#include "bench/cli/settings.h"
#include "bench/luatex/job.h"
#include "bench/peers/job_files.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TEX_LINE_BYTES = 200000 }; // TeX Live's own buf_size

// Appends what a program prints. False if it could not run, or failed.
static bool ask(const char *const *argv, const char *folder, Buffer *answer) {
  Process process = {0};
  Error ignored;
  const bool done =
      process_run(&process, &(ProcessOptions){.argv = argv, .folder = folder}, &ignored) &&
      process.status == 0;
  buffer_append(answer, buffer_text(&process.output), process.output.length);
  process_free(&process);
  return done;
}

static bool check_installed(const Peer *peer, Error *error) {
  if (!program_find(peer->program, NULL))
    return error_set(error, "%s is not installed (package %s)", peer->program, peer->package);
  Buffer path = {0};
  const bool found =
      !peer->tex_file || ask((const char *const[]){"kpsewhich", peer->tex_file, NULL}, NULL, &path);
  buffer_free(&path);
  return found ||
         error_set(error, "%s is not installed (package %s)", peer->tex_file, peer->tex_package);
}

// The first line of --version that has a digit in it.
static void find_version(const Peer *peer, const char *folder, Buffer *version) {
  Buffer answer = {0};
  ask((const char *const[]){peer->program, "--version", NULL}, folder, &answer);
  for (char *rest = answer.bytes; rest && !version->length;) {
    const char *const line = strsep(&rest, "\n");
    if (strpbrk(line, "0123456789")) buffer_append_text(version, line);
  }
  buffer_free(&answer);
}

static bool write_tsbench(Launch *launch, const Config *config, const Workload *workload,
                          const Text *text, Error *error) {
  char *const program = program_own_path(error);
  if (!program) return false;
  WordList *const words = &launch->command;
  word_list_add(words, "%s", program);
  free(program);
  word_list_add(words, "typeset");
  config_add_words(config, words);
  job_add_words(workload->job, true, words);
  // It reads the same clean text as the peers. The later of two options holds.
  word_list_add(words, "--encoding=UTF-8");
  word_list_add(words, "--format=plain");
  word_list_add(words, "--paragraphs=lines");
  if (workload->writes_pdf) word_list_add(words, "--output=%s/text.pdf", launch->folder);
  word_list_add(words, "%s/text.txt", launch->folder);
  return job_files_write_text(launch->folder, text, error);
}

static bool write_bare_luatex(Launch *launch, const Config *config, const Workload *workload,
                              const Text *text, Error *error) {
  const Job *const job = workload->job;
  LuatexJob luatex = {.text = text,
                      .fonts = job->fonts,
                      .patterns = job->patterns,
                      .hsize = job_engine_options(job, config).hsize,
                      .script = job_script_options(job, config)};
  WordList plugins = {0};
  for (size_t index = 0; index < luatex.script.plugin_count; index++)
    word_list_add(&plugins, "%s", luatex.script.plugins[index]);
  word_list_add(&plugins, "%s/count-pages.lua", launch->folder);
  luatex.script.plugins = word_list_argv(&plugins);
  luatex.script.plugin_count = plugins.words.count;
  luatex_job_command(&luatex, launch->folder, &launch->command);
  word_list_add(&launch->environment, "TEXMFOUTPUT=%s", launch->folder);
  word_list_add(&launch->environment, LUATEX_JOB_SETTING);
  // Its own runner reads a plugin's error out of the log, so it goes first on a short text.
  const bool done =
      (!plugins.failed || error_out_of_memory(error)) && job_files_copy(launch->folder, error) &&
      luatex_job_write(&luatex, launch->folder, error) &&
      (text->paragraph_count > 1 || luatex_job_run(&luatex, launch->folder, NULL, error));
  word_list_free(&plugins);
  return done;
}

static bool write_peer(Launch *launch, const Peer *peer, const Workload *workload, const Text *text,
                       Error *error) {
  launch->runs_in_folder = true;
  const bool has_pdf_command = workload->writes_pdf && peer->pdf_command;
  for (const char *const *word = has_pdf_command ? peer->pdf_command : peer->command; *word; word++)
    word_list_add(&launch->command, "%s", *word);
  word_list_add(&launch->environment, "buf_size=%zu",
                TEX_LINE_BYTES + workload->longest_paragraph_bytes);
  if (!job_files_write(launch->folder, workload, peer, text, error)) return false;
  if (!peer->prepare) return true;
  Buffer printed = {0};
  ask(peer->prepare, launch->folder, &printed); // a failure shows when the job is tried
  const bool saved = file_save_in(launch->folder, "prepared.txt", &printed, error);
  buffer_free(&printed);
  return saved;
}

// `tsbench typeset` ends with "...: 12 paragraphs, 1,234 pages".
static double pages_in_summary(const char *output) {
  const char *count = NULL;
  for (const char *at = output; (at = strstr(at, " paragraph")); at++) count = at;
  double pages = 0;
  for (; count && *count && strncmp(count, " page", strlen(" page")) != 0; count++)
    if (isdigit((unsigned char)*count)) pages = 10 * pages + (*count - '0');
  return pages > 0 ? pages : NAN;
}

static bool prepare_part(Entrant *entrant, Workload *workload, Part part, Error *error) {
  Launch *const launch = &entrant->launches[part];
  const Peer *const peer = entrant->peer;
  const Text text = workload_text(workload, part);
  if (!launch_open(launch, error)) return false;
  const bool written = !peer ? write_tsbench(launch, &entrant->config, workload, &text, error)
                       : peer->command
                           ? write_peer(launch, peer, workload, &text, error)
                           : write_bare_luatex(launch, &entrant->config, workload, &text, error);
  Buffer output = {0};
  const bool ran = written && launch_try(launch, &output, error);
  entrant->pages =
      peer ? job_files_count_pages(launch->folder) : pages_in_summary(buffer_text(&output));
  buffer_free(&output);
  return ran;
}

bool entrant_prepare(Entrant *entrant, Workload *workload, Error *error) {
  const Peer *const peer = entrant->peer;
  if (peer && !(workload_suits(workload, peer, error) && check_installed(peer, error)))
    return false;
  if (!prepare_part(entrant, workload, PART_STARTUP, error) ||
      !prepare_part(entrant, workload, PART_WHOLE, error))
    return false;
  if (peer)
    find_version(peer, entrant->launches[PART_STARTUP].folder, &entrant->version);
  else
    buffer_append_text(&entrant->version, "tsbench " TSBENCH_VERSION);
  return true;
}

void entrant_free(Entrant *entrant) {
  buffer_free(&entrant->label);
  buffer_free(&entrant->version);
  for (Part part = 0; part < PART_COUNT; part++) launch_close(&entrant->launches[part]);
}
