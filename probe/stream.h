// Writes records. Nothing here allocates, so a signal handler may call it; other code first holds
// the samples back.
#pragma once

#include "probe/records.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

// Makes this run's file in `folder`.
bool stream_open(const char *folder);
void stream_flush(void);

// A record whose body is the two parts. The second may be empty.
void stream_write(RecordKind kind, const void *body, size_t bytes, const void *rest,
                  size_t rest_bytes);
#define STREAM_WRITE(kind, ...) stream_write(kind, &(__VA_ARGS__), sizeof(__VA_ARGS__), NULL, 0)

TextId stream_bytes(const char *bytes, size_t length);
TextId stream_text(const char *text); // 0 for NULL
// Says what the probe leaves out, and why.
void stream_omit(const char *sentence);

// While this is above 0 no sample is taken, and the next one stands for that time too.
extern volatile sig_atomic_t samples_held;

static inline void samples_hold(void) {
  samples_held++;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void samples_release(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  samples_held--;
}

// Zeroed memory that costs nothing until it is touched, and is never freed. NULL if there is none.
void *sparse_table(size_t bytes);
