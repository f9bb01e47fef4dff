#include "probe/stream.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, PRIVATE_MODE = 0600 };

volatile sig_atomic_t samples_held;

static struct {
  int file; // -1 after a failed write, since a reader could not find its way past a hole
  size_t length;
  TextId texts;
  char block[BLOCK_BYTES];
} stream = {.file = -1};

bool stream_open(const char *folder) {
  char path[PATH_MAX];
  // The names sort in the order in which the runs started.
  snprintf(path, sizeof path, "%s/%020" PRIu64 "-%d", folder, clock_ns(), (int)getpid());
  stream.file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
  return stream.file >= 0;
}

void stream_flush(void) {
  const int engines_errno = errno;
  for (size_t done = 0; stream.file >= 0 && done < stream.length;) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(write(stream.file, stream.block + done, stream.length - done));
    if (written < 0) stream.file = -1;
    done += (size_t)written;
  }
  stream.length = 0;
  errno = engines_errno;
}

void stream_write(RecordKind kind, const void *body, size_t bytes, const void *rest,
                  size_t rest_bytes) {
  const RecordHead head = {kind, (uint32_t)(bytes + rest_bytes)};
  const size_t padded = record_padded(head.bytes);
  if (stream.length + sizeof head + padded > sizeof stream.block) stream_flush();
  char *const start = stream.block + stream.length;
  memcpy(start, &head, sizeof head);
  memcpy(start + sizeof head, body, bytes);
  if (rest_bytes) memcpy(start + sizeof head + bytes, rest, rest_bytes);
  // Last, so that a fault in reading the engine's memory leaves no half of a record.
  stream.length += sizeof head + padded;
}

TextId stream_bytes(const char *bytes, size_t length) {
  stream_write(RECORD_TEXT, bytes, length < LONGEST_TEXT_BYTES ? length : LONGEST_TEXT_BYTES, "",
               1);
  return ++stream.texts;
}

TextId stream_text(const char *text) {
  return text ? stream_bytes(text, strlen(text)) : 0;
}

void stream_omit(const char *sentence) {
  const TextRecord omission = {stream_text(sentence)};
  STREAM_WRITE(RECORD_OMISSION, omission);
}

void *sparse_table(size_t bytes) {
  void *const table =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return table == MAP_FAILED ? NULL : table;
}
