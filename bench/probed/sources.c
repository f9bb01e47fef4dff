#include "bench/probed/sources.h"

#include "base/files.h"
#include "bench/report/memory.h"

#include <sys/stat.h>

enum { SOURCE_LIMIT_BYTES = 1 << 26, LONGEST_LINE_BYTES = 200 };

static void read_source(Trace *trace, TracedFile *file) {
  file->is_read = true;
  // The mirror also has the files that the run has made.
  const char *const path =
      trace_text(trace, names_format(&trace->names, "%s%s", trace->mirror ? trace->mirror : "",
                                     trace_text(trace, file->path)));
  struct stat status;
  Error ignored;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      !file_read(path, SOURCE_LIMIT_BYTES, &file->contents, &ignored))
    return;
  for (const char *at = file->contents.bytes; *at; at += *at != '\0') {
    result_require(ARRAY_PUSH(&file->line_starts, (uint32_t)(at - file->contents.bytes)));
    at += strcspn(at, "\r\n");
    at += at[0] == '\r' && at[1] == '\n';
  }
}

const char *source_from_line(Trace *trace, FileId file, uint32_t line) {
  TracedFile *const source = &trace->files.items[file];
  if (file && !source->is_read) read_source(trace, source);
  return line && line <= source->line_starts.count
             ? source->contents.bytes + source->line_starts.items[line - 1]
             : "";
}

Name source_line(Trace *trace, FileId file, uint32_t line) {
  const char *text = source_from_line(trace, file, line);
  text += strspn(text, " \t");
  size_t length = 0;
  while (text[length] && !strchr("\r\n", text[length]) &&
         (length < LONGEST_LINE_BYTES || (text[length] & 0xC0) == 0x80))
    length++;
  while (length && strchr(" \t", text[length - 1])) length--;
  return names_format(&trace->names, "%.*s", (int)length, text);
}
