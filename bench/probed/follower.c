#include "bench/probed/follower.h"

#include "bench/report/memory.h"

#include <fcntl.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 18 };

Follower *follower_open(const char *path, const char *mirror, const RunListener *listener) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return NULL;
  unlink(path);
  Follower *const follower = result_allocate(1, sizeof *follower);
  *follower = (Follower){.listener = listener, .file = file};
  trace_init(&follower->trace, mirror);
  follower->run = listener->begin(listener->context, &follower->trace);
  return follower;
}

static void take_whole_records(Follower *follower) {
  Buffer *const unread = &follower->unread;
  size_t at = 0;
  while (!follower->is_damaged && at + sizeof(RecordHead) <= unread->length) {
    const RecordHead *const head = (const void *)(unread->bytes + at);
    const size_t end = at + sizeof *head + record_padded(head->bytes);
    if (end > unread->length) break;
    follower->is_damaged = !trace_take(&follower->trace, head->kind, head + 1, head->bytes);
    if (!follower->is_damaged)
      follower->listener->take(follower->run, head->kind, head + 1, head->bytes);
    at = end;
  }
  memmove(unread->bytes, unread->bytes + at, unread->length - at);
  unread->length -= at;
}

void follower_read(Follower *follower) {
  follower->empty_reads++;
  while (!follower->is_damaged) {
    char *const room = buffer_room(&follower->unread, BLOCK_BYTES);
    result_require(room);
    const ssize_t length = read(follower->file, room, BLOCK_BYTES);
    if (length <= 0) break;
    follower->unread.length += (size_t)length;
    follower->empty_reads = 0;
    follower->offset += length;
    take_whole_records(follower);
  }
  // So a long run takes no more disk than a short one.
  const off_t done = follower->offset / BLOCK_BYTES * BLOCK_BYTES;
  if (done) fallocate(follower->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, done);
}

void follower_finish(Follower *follower) {
  follower->result = follower->listener->end(follower->run);
  trace_free(&follower->trace);
  buffer_free(&follower->unread);
  close(follower->file);
}
