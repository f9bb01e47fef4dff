#include "bench/probed/session.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "bench/probed/follower.h"
#include "bench/probed/tex_message.h"
#include "bench/report/memory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  NAP_MICROSECONDS = 4000,
  READING_NS = NS_PER_SECOND / 10,
  GRACE_NS = NS_PER_SECOND, // for TeX to say where it was; it does not listen while Lua runs
  PRIVATE_MODE = 0700,
};

typedef struct {
  const Target *target;
  const RunListener *listener;
  const SessionOptions *options;
  Outcome *outcome;
  char records[PATH_MAX];
  Process process;
  ARRAY(Follower *) followers;
  Progress progress;
  uint64_t stopping_ns; // when it was asked to stop, or 0
} Session;

static bool add_settings(const Session *session, WordList *settings, Error *error) {
  const Target *const target = session->target;
  Buffer folder = {0};
  bool found = data_folder(&folder, error);
  buffer_append_text(&folder, "/../../lib/tsbench");
  char link[PATH_MAX];
  snprintf(link, sizeof link, "%s/lib", target->alias);
  if (found && symlink(buffer_text(&folder), link) != 0 && errno != EEXIST)
    found = error_set(error, "cannot write to %s: %s", target->scratch, strerror(errno));
  buffer_append_text(&folder, "/probe.so");
  if (found && access(buffer_text(&folder), R_OK) != 0)
    found = error_set(error, "cannot find the probe, %s", buffer_text(&folder));
  for (size_t index = 0; index < target->environment.words.count; index++)
    word_list_add(settings, "%s", target->environment.words.items[index]);
  const char *const others = getenv("LD_PRELOAD");
  word_list_add(settings, "LD_PRELOAD=%s%s%s/preload.so", others ? others : "", others ? ":" : "",
                link);
  word_list_add(settings, PROBE_LIBRARY_VARIABLE "=%s", buffer_text(&folder));
  word_list_add(settings, PROBE_RECORDS_VARIABLE "=%s", session->records);
  if (session->listener->setting) word_list_add(settings, "%s", session->listener->setting);
  buffer_free(&folder);
  return found && (!settings->failed || error_out_of_memory(error));
}

static bool start(Session *session, Error *error) {
  const Target *const target = session->target;
  snprintf(session->records, sizeof session->records, "%s/records", target->alias);
  if (mkdir(session->records, PRIVATE_MODE) != 0 && errno != EEXIST)
    return error_set(error, "cannot write to %s: %s", target->scratch, strerror(errno));
  WordList settings = {0};
  const bool has_settings = add_settings(session, &settings, error);
  const ProcessOptions options = {.argv = word_list_argv(&target->command),
                                  .environment = word_list_argv(&settings),
                                  .folder = target->folder.bytes,
                                  .is_interactive = target->kind == TARGET_COMMAND};
  const bool started = has_settings && process_start(&session->process, &options, error);
  word_list_free(&settings);
  return started;
}

static int is_records(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

static void find_new_runs(Session *session) {
  struct dirent **entries = NULL;
  const int count = scandir(session->records, &entries, is_records, alphasort);
  for (int index = 0; index < count; index++) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", session->records, entries[index]->d_name);
    Follower *const follower =
        follower_open(path, session->target->mirror.bytes, session->listener);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (follower) result_require(ARRAY_PUSH(&session->followers, follower));
    free(entries[index]);
  }
  free(entries);
}

// Until its first record is read its process is 0, which for kill means this program's own group.
static void signal_run(const Follower *follower, int signal) {
  if (follower->trace.process > 0) kill(follower->trace.process, signal);
}

static void stop(Session *session, const char *cause) {
  if (session->stopping_ns) return;
  session->stopping_ns = clock_ns();
  Buffer *const failure = &session->outcome->failure;
  buffer_clear(failure);
  buffer_append_text(failure, cause);
  const Follower *latest = NULL;
  for (size_t index = 0; index < session->followers.count; index++) {
    const Follower *const follower = session->followers.items[index];
    if (follower->result) continue;
    signal_run(follower, SIGINT);
    latest = follower;
  }
  if (latest) {
    buffer_append_text(failure, " ");
    trace_describe_position(&latest->trace, failure);
  }
  if (!latest || latest->trace.process != session->process.id) kill(session->process.id, SIGINT);
}

static bool is_started_by_command(const Session *session, const Trace *trace) {
  return trace->process && trace->process != session->process.id;
}

static void finish(Session *session, Follower *follower) {
  const Trace *const trace = &follower->trace;
  Buffer *const failure = &session->outcome->failure;
  session->outcome->caches_built += trace->caches_built;
  if (trace->signal && !failure->length) {
    buffer_format(failure, "LuaTeX crashed (%s) ", strsignal(trace->signal));
    trace_describe_position(trace, failure);
  } else if (follower->is_damaged && !failure->length) {
    buffer_append_text(failure, "the probe's records are damaged");
  }
  if (is_started_by_command(session, trace)) leftover_forget((Leftover){.program = trace->process});
  follower_finish(follower);
}

static double stalled_seconds(const Follower *follower) {
  return (double)(follower->trace.stalled_ns + follower->empty_reads * READING_NS) / NS_PER_SECOND;
}

static void follow(Session *session, bool is_last) {
  find_new_runs(session);
  for (size_t index = 0; index < session->followers.count; index++) {
    Follower *const follower = session->followers.items[index];
    if (follower->result) continue;
    const Trace *const trace = &follower->trace;
    const bool is_gone = is_last || (trace->process && kill(trace->process, 0) != 0);
    const bool was_known = trace->process;
    follower_read(follower);
    // A command that is killed leaves its LuaTeX running.
    if (!was_known && is_started_by_command(session, trace))
      leftover_list((Leftover){.program = trace->process});
    char text[128];
    if (is_gone || trace->has_ended) {
      finish(session, follower);
    } else if (session->stopping_ns && clock_ns() - session->stopping_ns > GRACE_NS) {
      signal_run(follower, SIGKILL);
    } else if (stalled_seconds(follower) > session->options->stall_seconds) {
      snprintf(text, sizeof text,
               "stopped after %g s at one place (if it is only slow, raise --timeout)",
               session->options->stall_seconds);
      stop(session, text);
    } else {
      snprintf(text, sizeof text, "page %zu", trace->pages.count + 1);
      progress_say(&session->progress, trace->sample.stage == STAGE_BODY ? text : "preamble");
    }
  }
}

static void watch(Session *session) {
  // A command's own output shows how far it is.
  if (session->target->kind != TARGET_COMMAND)
    progress_start(&session->progress, session->options->title);
  for (uint64_t read_ns = 0; !process_has_ended(&session->process); usleep(NAP_MICROSECONDS)) {
    if (clock_ns() - read_ns < READING_NS) continue;
    read_ns = clock_ns();
    follow(session, false);
    if (interrupt_is_pending()) stop(session, "interrupted");
    if (session->stopping_ns && clock_ns() - session->stopping_ns > 2 * (uint64_t)GRACE_NS)
      kill(session->process.id, SIGKILL);
  }
  follow(session, true);
  progress_end(&session->progress);
}

static void explain_status(const Session *session) {
  const Process *const process = &session->process;
  Buffer *const failure = &session->outcome->failure;
  if (!failure->length && interrupt_is_pending()) buffer_append_text(failure, "interrupted");
  if (!failure->length && process->status)
    buffer_format(failure, "%s ended with status %d",
                  basename(session->target->command.words.items[0]), process->status);
  if (failure->length || !session->followers.count)
    tex_message_append(process, !session->stopping_ns, failure);
  result_require(!failure->failed);
}

bool session_run(const Target *target, const RunListener *listener, const SessionOptions *options,
                 Outcome *outcome, Error *error) {
  Session session = {target, listener, options, .outcome = outcome};
  *outcome = (Outcome){.runs = json_array()};
  interrupt_catch();
  bool ran = start(&session, error);
  if (ran) watch(&session);
  ran = ran && process_wait(&session.process, error);
  if (ran) explain_status(&session);
  for (size_t index = 0; index < session.followers.count; index++) {
    json_array_append_new(outcome->runs, session.followers.items[index]->result);
    free(session.followers.items[index]);
  }
  free(session.followers.items);
  process_free(&session.process);
  if (!ran || json_array_size(outcome->runs)) return ran;
  return error_set(
      error,
      "%s started no LuaTeX; pdfTeX, XeTeX and LuaMetaTeX cannot be probed, and latexmk "
      "or make start nothing for a file that is up to date%s%s",
      target->command.words.items[0], outcome->failure.length ? "\n" : "",
      buffer_text(&outcome->failure));
}

void outcome_free(Outcome *outcome) {
  json_decref(outcome->runs);
  buffer_free(&outcome->failure);
  *outcome = (Outcome){0};
}
