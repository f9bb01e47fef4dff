// Paragraphs that one thread sets in a row, and all that the page builder is told of them.
//
// Nodes never leave the pool of the thread that made them. Everything here is a plain value, but
// for `lines`, which only that thread follows.
#pragma once

#include "engine/engine.h"

// A node of a paragraph's vertical list: a line, glue or a penalty.
typedef struct {
  uint8_t type, subtype;
  union {
    struct {
      scaled width, height, depth, shift;
    } line;
    GlueSpec glue;
    int32_t penalty;
  };
} VerticalItem;

typedef struct {
  uint32_t item_count;
  int32_t line_count, overfull_count;
  scaled prev_depth;
} SetParagraph;

typedef struct {
  size_t start, length; // in the parcel's `spelling`
  scaled_sum width;
} SpeltLine;

typedef struct Parcel {
  const Paragraph *texts;
  size_t text_count;
  uint64_t number; // its place in the text, from 0
  uint32_t thread;

  Node lines;
  ARRAY(SetParagraph) paragraphs; // fewer than the texts, after a failure
  ARRAY(VerticalItem) items;
  uint64_t line_count;

  // Each of these is filled only if the output or a meter asks for it.
  Page placed;              // every line on the baseline 0
  ARRAY(size_t) parts_ends; // by line, in `placed`
  Buffer spelling;
  ARRAY(SpeltLine) spelt;
  ARRAY(PhaseCosts) costs;  // by paragraph
  ARRAY(Counters) counters; // likewise

  struct Parcel *next_of_thread;
  struct Parcel *next_in_text; // the page builder's
} Parcel;

// Empties it, and keeps its memory.
void parcel_clear(Parcel *parcel);
// Frees it and those that follow in its thread.
void parcels_free(Parcel *parcel);
size_t parcels_bytes(const Parcel *parcel);

// An Output's `line`. Running out of memory fails the parcel's `spelling`.
void parcel_keep_spelling(void *parcel, const char *text, size_t length, scaled_sum width);
// Adds a line, by its number in the parcel, to the page. False when memory runs out.
bool parcel_place_line(const Parcel *parcel, size_t line, scaled_sum baseline, Page *page);
