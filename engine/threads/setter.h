// What one thread needs to set parcels: an engine of its own, and the parcels that it has made.
#pragma once

#include "engine/state.h"
#include "engine/threads/parcel.h"

typedef struct {
  Engine *engine;
  uint32_t thread;
  Parcel *oldest, *newest; // those whose lines are alive
  Parcel *spare;
  void (*hand_over)(void *context, PhaseCosts *costs); // see ThreadMarks
  Counters handed; // for a census: the engine's, after the last paragraph
  Error error;
} Setter;

// Which paragraphs to set next, and how many parcels of the text may be freed by now.
typedef struct {
  const Paragraph *texts;
  size_t text_count;
  uint64_t number, parcels_retired;
} Assignment;

// All but the last of these run on the setter's thread.
void setter_start(Setter *setter, const Output *output, const ThreadMarks *marks);
// False with the setter's error, and it is then of no more use. *parcel has the paragraphs that
// were set, or is NULL.
bool setter_set(Setter *setter, Assignment assignment, Parcel **parcel);
// Frees all its lines, but not the parcels, which the page builder may still need.
bool setter_finish(Setter *setter);
void setter_free(Setter *setter);
