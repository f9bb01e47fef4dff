// Reads one run's records while it writes them, so that little is left to do when it ends.
#pragma once

#include "bench/probed/session.h"

typedef struct {
  const RunListener *listener;
  void *run;
  Trace trace;
  int file;
  off_t offset;
  Buffer unread;
  uint64_t empty_reads; // in a row: a run that sleeps takes no samples
  bool is_damaged;
  json_t *result; // once it is finished; all else has then been ended
} Follower;

// Takes the file out of its folder. NULL if it cannot be opened; else the caller finishes and frees
// it.
Follower *follower_open(const char *path, const char *mirror, const RunListener *listener);
void follower_read(Follower *follower);
void follower_finish(Follower *follower);
