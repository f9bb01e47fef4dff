#include "base/files.h"

#include "base/interrupt.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BLOCK_BYTES = 1 << 16, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

static bool refuse_size(const char *path, size_t limit_bytes, Error *error) {
  return error_set(error, "%s is larger than the limit of %zu MB", path, limit_bytes >> 20);
}

static bool read_all(int file, const char *path, size_t limit_bytes, Buffer *contents,
                     Error *error) {
  struct stat status;
  const size_t expected =
      fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
  if (expected > limit_bytes) return refuse_size(path, limit_bytes, error);
  if (!buffer_room(contents, expected + READ_BLOCK_BYTES)) return error_out_of_memory(error);
  for (size_t total = 0; total <= limit_bytes;) {
    const size_t wanted = total < expected ? expected - total : READ_BLOCK_BYTES;
    char *const room = buffer_room(contents, wanted);
    if (!room) return error_out_of_memory(error);
    const ssize_t got = read(file, room, wanted);
    if (got < 0) return error_set(error, "cannot read %s: %s", path, strerror(errno));
    room[got] = '\0';
    if (got == 0) return true;
    contents->length += (size_t)got;
    total += (size_t)got;
  }
  return refuse_size(path, limit_bytes, error);
}

bool file_read(const char *path, size_t limit_bytes, Buffer *contents, Error *error) {
  if (strcmp(path, "-") == 0)
    return read_all(STDIN_FILENO, "standard input", limit_bytes, contents, error);
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return error_set(error, "cannot read %s: %s", path, strerror(errno));
  const bool done = read_all(file, path, limit_bytes, contents, error);
  close(file);
  return done;
}

static bool refuse_output(OutputFile *output, const char *path, Error *error) {
  error_set(error, "cannot write %s: %s", path, strerror(errno));
  output_discard(output);
  return false;
}

static FILE *open_draft(OutputFile *output, mode_t mode) {
  char *draft_path = NULL;
  if (asprintf(&draft_path, "%s.XXXXXX", output->path) < 0) return NULL;
  const int file = mkostemp(draft_path, O_CLOEXEC);
  if (file < 0) {
    free(draft_path);
    return NULL;
  }
  output->draft_path = draft_path;
  leftover_list((Leftover){.path = draft_path});
  (void)fchmod(file, mode);
  FILE *const stream = fdopen(file, "wb");
  if (!stream) close(file);
  return stream;
}

static mode_t new_file_mode(void) {
  const mode_t mask = umask(0);
  umask(mask);
  return NEW_FILE_MODE & ~mask;
}

bool output_open(OutputFile *output, const char *path, Error *error) {
  *output = (OutputFile){0};
  const bool is_standard = strcmp(path, "-") == 0;
  struct stat status;
  const bool exists = !is_standard && stat(path, &status) == 0;
  const bool replaces = exists && S_ISREG(status.st_mode);
  // A symbolic link keeps pointing at the new file.
  output->path = replaces ? realpath(path, NULL) : strdup(is_standard ? "standard output" : path);
  if (!output->path || (exists && access(path, W_OK) != 0))
    return refuse_output(output, path, error);
  if (is_standard)
    output->stream = stdout;
  else if (exists && !replaces)
    output->stream = fopen(path, "wbe");
  else
    output->stream =
        open_draft(output, exists ? status.st_mode & PERMISSION_BITS : new_file_mode());
  return output->stream || refuse_output(output, path, error);
}

static void forget_draft(OutputFile *output) {
  if (output->draft_path) leftover_forget((Leftover){.path = output->draft_path});
  free(output->draft_path);
  output->draft_path = NULL;
}

bool output_commit(OutputFile *output, Error *error) {
  FILE *const stream = output->stream;
  output->stream = NULL;
  const bool written = fflush(stream) == 0 && !ferror(stream);
  const bool closed = stream == stdout || fclose(stream) == 0;
  if (!written || !closed || (output->draft_path && rename(output->draft_path, output->path) != 0))
    return refuse_output(output, output->path, error);
  forget_draft(output);
  output_discard(output);
  return true;
}

void output_discard(OutputFile *output) {
  if (output->stream && output->stream != stdout) (void)fclose(output->stream);
  if (output->draft_path) unlink(output->draft_path);
  forget_draft(output);
  free(output->path);
  *output = (OutputFile){0};
}

// The file that this code was loaded from: the program itself, or the Lua module.
static char *own_file(void) {
  static const char anchor = 0;
  Dl_info info;
  void *found = NULL;
  const struct link_map *const map =
      dladdr1(&anchor, &info, &found, RTLD_DL_LINKMAP) ? found : NULL;
  return realpath(map && map->l_name[0] ? map->l_name : "/proc/self/exe", NULL);
}

bool data_folder(Buffer *path, Error *error) {
  char *const file = own_file();
  const size_t start = path->length;
  bool found = false;
  for (char *folder = file; folder && !found && strcmp(folder, "/") != 0;) {
    folder = dirname(folder);
    path->length = start;
    buffer_format(path, "%s/share/tsbench", folder);
    found = !path->failed && access(path->bytes + start, X_OK) == 0;
  }
  free(file);
  if (path->failed) return error_out_of_memory(error);
  return found || error_set(error, "cannot find the bundled files, share/tsbench");
}
