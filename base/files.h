// Whole files: reading one, replacing one, and finding the bundled ones.
#pragma once

#include "base/buffer.h"

#include <stdio.h>

// Appends the file, or standard input for "-". A file of more than `limit_bytes` is refused.
bool file_read(const char *path, size_t limit_bytes, Buffer *contents, Error *error);

// A file that takes its name only once it is complete, so a failed run leaves an older one whole.
typedef struct {
  FILE *stream;
  char *path, *draft_path; // no draft for standard output, a device or a pipe
} OutputFile;

// "-" is standard output. Opening early refuses an unwritable path before any work is done.
bool output_open(OutputFile *output, const char *path, Error *error);
bool output_commit(OutputFile *output, Error *error);
void output_discard(OutputFile *output); // does nothing to a zeroed or committed file

// Appends the folder of the bundled files, share/tsbench beside or above this program or module.
bool data_folder(Buffer *path, Error *error);
