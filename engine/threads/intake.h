// The parcels that the page builder has taken and whose pages are still alive.
//
// Its pages hold an empty box in place of each line. Lines reach the pages in order and once each,
// so counting them tells which line a box stands for.
#pragma once

#include "engine/state.h"
#include "engine/threads/parcel.h"

typedef struct Intake {
  Output output; // the caller's
  ThreadMarks marks;
  Parcel *oldest, *newest;
  uint64_t lines_retired;   // of the oldest
  uint64_t parcels_retired; // so many are done with, and their threads may free them
  const Parcel *placing;    // holds the next line to be placed
  size_t lines_placed;      // of that one
  Counters counters;        // for a census: of the paragraphs so far
} Intake;

// For a parcel with at least one line.
void intake_add(Intake *intake, Parcel *parcel);
// Tells the output and the meter about a paragraph, whose first line has that number in the parcel.
void intake_report(Intake *intake, const Parcel *parcel, size_t paragraph, size_t first_line);
// Adds the next line to the page. False when memory runs out.
bool intake_place_line(Intake *intake, scaled_sum baseline, Page *page);
// The oldest page, of so many lines, is freed.
void intake_retire(Intake *intake, uint32_t lines);
