// Long work and its user: a progress bar on a terminal, and Ctrl-C.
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
// Wipes the bar.
void progress_end(Progress *progress);

// From now on a first Ctrl-C only sets interrupt_is_pending. A second one ends the program.
void interrupt_catch(void);
bool interrupt_is_pending(void);
