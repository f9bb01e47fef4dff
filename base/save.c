#include "base/save.h"

#include "base/files.h"

bool file_save_in(const char *folder, const char *name, const Buffer *contents, Error *error) {
  Buffer path = {0};
  OutputFile file = {0};
  buffer_format(&path, "%s/%s", folder, name);
  const bool opened = path.failed || contents->failed ? error_out_of_memory(error)
                                                      : output_open(&file, path.bytes, error);
  buffer_free(&path);
  if (opened) fwrite(buffer_text(contents), 1, contents->length, file.stream);
  return opened && output_commit(&file, error);
}
