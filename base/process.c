#include "base/process.h"

#include "base/interrupt.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, SIGNAL_STATUS = 128 };

void word_list_add(WordList *list, const char *format, ...) {
  char *word = NULL;
  va_list arguments;
  va_start(arguments, format);
  if (ARRAY_RESERVE(&list->words, list->words.count + 2) &&
      vasprintf(&word, format, arguments) >= 0) {
    list->words.items[list->words.count++] = word;
    list->words.items[list->words.count] = NULL;
  } else {
    list->failed = true;
  }
  va_end(arguments);
}

void word_list_free(WordList *list) {
  for (size_t index = 0; index < list->words.count; index++) free(list->words.items[index]);
  free(list->words.items);
  *list = (WordList){0};
}

static bool is_set_in(const char *const *settings, const char *setting) {
  const size_t length = strcspn(setting, "=") + 1;
  for (; settings && *settings; settings++)
    if (strncmp(*settings, setting, length) == 0) return true;
  return false;
}

static WordList merge_environment(const char *const *settings) {
  WordList merged = {0};
  for (char **setting = environ; *setting; setting++)
    if (!is_set_in(settings, *setting)) word_list_add(&merged, "%s", *setting);
  for (; settings && *settings; settings++) word_list_add(&merged, "%s", *settings);
  return merged;
}

// Files in memory stand in for pipes, so that neither side ever waits for the other.
static int open_streams(Process *process, const ProcessOptions *options) {
  for (int stream = 0; stream < STREAM_COUNT; stream++)
    if ((process->streams[stream] = memfd_create("tsbench", MFD_CLOEXEC)) < 0) return errno;
  for (size_t done = 0; done < options->input_length;) {
    const ssize_t written = pwrite(process->streams[STDIN_FILENO], options->input + done,
                                   options->input_length - done, (off_t)done);
    if (written < 0) return errno;
    done += (size_t)written;
  }
  return 0;
}

static int spawn(Process *process, const ProcessOptions *options) {
  posix_spawn_file_actions_t actions;
  int failure = posix_spawn_file_actions_init(&actions);
  if (failure) return failure;
  WordList environment = merge_environment(options->environment);
  if (environment.failed) failure = ENOMEM;
  if (!failure && options->is_interactive)
    failure = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  for (int stream = 0; stream < STREAM_COUNT && !failure && !options->is_interactive; stream++)
    failure = posix_spawn_file_actions_adddup2(&actions, process->streams[stream], stream);
  if (!failure && options->folder)
    failure = posix_spawn_file_actions_addchdir_np(&actions, options->folder);
  if (!failure)
    failure = posix_spawnp(&process->id, options->argv[0], &actions, NULL,
                           (char *const *)options->argv, environment.words.items);
  word_list_free(&environment);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

bool process_start(Process *process, const ProcessOptions *options, Error *error) {
  *process = (Process){0};
  if (!options->argv) return error_out_of_memory(error);
  int failure = open_streams(process, options);
  if (!failure) failure = spawn(process, options);
  if (!failure) {
    leftover_list((Leftover){.program = process->id});
    return true;
  }
  process->id = 0;
  return error_set(error, "cannot run %s: %s", options->argv[0], strerror(failure));
}

bool process_has_ended(const Process *process) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static bool read_stream(int file, Buffer *contents) {
  struct stat status;
  if (fstat(file, &status) != 0) return false;
  const size_t length = (size_t)status.st_size;
  char *const room = buffer_room(contents, length);
  const ssize_t got = room ? pread(file, room, length, 0) : -1;
  if (got < 0) return false;
  room[got] = '\0';
  contents->length += (size_t)got;
  return true;
}

static bool reap(Process *process) {
  int status = 0;
  const bool ended = TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0)) >= 0;
  leftover_forget((Leftover){.program = process->id});
  process->id = 0;
  process->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
  return ended;
}

bool process_wait(Process *process, Error *error) {
  return (reap(process) && read_stream(process->streams[STDOUT_FILENO], &process->output) &&
          read_stream(process->streams[STDERR_FILENO], &process->errors)) ||
         error_set(error, "cannot read a program's output: %s", strerror(errno));
}

bool process_run(Process *process, const ProcessOptions *options, Error *error) {
  return process_start(process, options, error) && process_wait(process, error);
}

void process_free(Process *process) {
  if (process->id > 0 && kill(process->id, SIGKILL) == 0) reap(process);
  for (int stream = 0; stream < STREAM_COUNT; stream++)
    if (process->streams[stream] > 0) close(process->streams[stream]);
  buffer_free(&process->output);
  buffer_free(&process->errors);
  *process = (Process){0};
}

bool program_find(const char *name, Buffer *path) {
  Buffer candidate = {0};
  bool found = false;
  for (const char *folder = getenv("PATH"); folder && *folder && !found;) {
    const int length = (int)strcspn(folder, ":");
    buffer_clear(&candidate);
    buffer_format(&candidate, "%.*s/%s", length ? length : 1, length ? folder : ".", name);
    struct stat status;
    found = !candidate.failed && stat(candidate.bytes, &status) == 0 && S_ISREG(status.st_mode) &&
            access(candidate.bytes, X_OK) == 0;
    folder += length + (folder[length] == ':');
  }
  if (found && path) buffer_append_text(path, candidate.bytes);
  buffer_free(&candidate);
  return found;
}

char *program_own_path(Error *error) {
  char *const path = realpath("/proc/self/exe", NULL);
  if (!path) error_set(error, "cannot find this program's own file: %s", strerror(errno));
  return path;
}

size_t usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

char *scratch_folder_new(Error *error) {
  const char *parent = getenv("TMPDIR");
  if (!parent || parent[0] != '/') parent = "/tmp";
  char *folder = NULL;
  if (asprintf(&folder, "%s/tsbench-XXXXXX", parent) < 0) {
    error_out_of_memory(error);
    return NULL;
  }
  if (mkdtemp(folder)) {
    leftover_list((Leftover){.path = folder});
    return folder;
  }
  error_set(error, "cannot make a folder in %s: %s", parent, strerror(errno));
  free(folder);
  return NULL;
}

void scratch_folder_free(char *folder) {
  if (!folder) return;
  remove_tree(folder);
  leftover_forget((Leftover){.path = folder});
  free(folder);
}
