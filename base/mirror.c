#include "base/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PRIVATE_MODE = 0700, PERMISSION_BITS = 0777 };

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
  return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

// `original` is "" for the root. One that may be entered but not listed gives an empty folder.
static bool make_links(const char *path, const char *original) {
  if (mkdir(path, PRIVATE_MODE) != 0) return false;
  DIR *const listing = opendir(*original ? original : "/");
  for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
    char link[PATH_MAX], target[PATH_MAX];
    if (join(link, path, entry->d_name) && join(target, original, entry->d_name))
      (void)!symlink(target, link); // fails for "." and ".."
  }
  if (listing) closedir(listing);
  return true;
}

// The way is made by name, as a folder on it may not be listed.
bool mirror_make(const char *mirror, const char *start) {
  bool is_made = make_links(mirror, "");
  for (const char *end = start; is_made && *end && end[1];) {
    end = strchrnul(end + 1, '/');
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    is_made = snprintf(path, PATH_MAX, "%s%.*s", mirror, (int)(end - start), start) < PATH_MAX &&
              (unlink(path) == 0 || errno == ENOENT) && make_links(path, path + strlen(mirror));
  }
  return is_made;
}

static void copy_file(const char *path, const char *original, mode_t mode) {
  const int from = open(original, O_RDONLY | O_CLOEXEC);
  const int to =
      open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (mode & PERMISSION_BITS) | S_IWUSR);
  while (from >= 0 && to >= 0 && sendfile(to, from, NULL, INT_MAX) > 0) continue;
  if (from >= 0) close(from);
  if (to >= 0) close(to);
}

// A relative link is the program's own. It stays, but may lead to one of the mirror's.
static void prepare_linked_folder(const char *mirror, const char *path, const char *target) {
  char linked[PATH_MAX];
  if (snprintf(linked, PATH_MAX, "%.*s%s", (int)(basename(path) - path), path, target) < PATH_MAX)
    mirror_prepare(mirror, AT_FDCWD, linked, MIRROR_ENTRY);
}

static void replace_link(const char *mirror, const char *path, MirrorChange change) {
  char original[PATH_MAX];
  const ssize_t length = readlink(path, original, sizeof original - 1);
  if (length < 0) return;
  original[length] = '\0';
  struct stat status;
  if (stat(path, &status) != 0) status.st_mode = 0;
  // A device or a pipe holds nothing to protect.
  const bool is_file = S_ISREG(status.st_mode) || !status.st_mode;
  if (S_ISDIR(status.st_mode) && *original != '/') {
    prepare_linked_folder(mirror, path, original);
  } else if (S_ISDIR(status.st_mode)) {
    if (unlink(path) == 0) make_links(path, original);
  } else if (is_file && change != MIRROR_ENTRY && unlink(path) == 0) {
    if (change == MIRROR_EDIT && status.st_mode) copy_file(path, original, status.st_mode);
  }
}

static bool make_absolute(char absolute[PATH_MAX], int folder, const char *path) {
  if (*path == '/') return join(absolute, "", path + 1);
  char link[32], start[PATH_MAX];
  snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
  return realpath(folder == AT_FDCWD ? "." : link, start) && join(absolute, start, path);
}

void mirror_prepare(const char *mirror, int folder, const char *path, MirrorChange change) {
  char absolute[PATH_MAX];
  const size_t length = strlen(mirror);
  if (!path || !make_absolute(absolute, folder, path) || strncmp(absolute, mirror, length) != 0)
    return;
  // Each folder on the way becomes a real one, so ".." leads back as it is written.
  int depth = 0;
  for (char *end = absolute + length; *end == '/' && depth >= 0;) {
    const char *const name = end + 1;
    end = strchrnul(name, '/');
    const char separator = *end;
    *end = '\0';
    depth += !strcmp(name, "..") ? -1 : *name && strcmp(name, ".") != 0;
    replace_link(mirror, absolute, separator ? MIRROR_ENTRY : change);
    *end = separator;
  }
}
