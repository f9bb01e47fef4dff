// A progress bar for long work, on a terminal only.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *title; // NULL where standard error is no terminal
  uint64_t start_ns, drawn_ns;
} Progress;

void progress_start(Progress *progress, const char *title);
// `share` runs from 0 to 1. Cheap to call often.
void progress_update(Progress *progress, double share);
// In place of a bar, for work of unknown length.
void progress_say(Progress *progress, const char *state);
// Wipes the bar.
void progress_end(Progress *progress);
