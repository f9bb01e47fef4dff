// A folder that reads as the whole file system does, and can be changed without changing that.
// MIRROR/a/b stands for /a/b. It starts as symbolic links, and a link gives way to a folder of
// links, or to a copy, just before something there is changed.
#pragma once

#include <stdbool.h>

typedef enum {
  MIRROR_ENTRY,   // the name is made, removed, moved or entered
  MIRROR_EDIT,    // the file is written to
  MIRROR_REPLACE, // likewise, but emptied first
} MirrorChange;

// Makes the folder `mirror`, and real folders in it down to `start`. Both paths are absolute and
// have no link in them. False, with errno, if it cannot.
bool mirror_make(const char *mirror, const char *start);
// Makes a change safe to do. `path` is relative to the open `folder`, or to the current one for
// AT_FDCWD. It does nothing for a path outside the mirror.
void mirror_prepare(const char *mirror, int folder, const char *path, MirrorChange change);
