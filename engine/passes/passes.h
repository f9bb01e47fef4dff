// The operations on lists, compiled once for each storage variant. All fail through pool_fail,
// and all need sound lists (see engine/hooks.h).
#pragma once

#include "engine/engine.h"
#include "engine/hooks.h"
#include "engine/parameters.h"
#include "nodes/fields.h"

typedef enum {
  INLINE_NODE,       // the list takes the node
  INLINE_ATTRIBUTES, // a list, or none; the builder takes over one reference
  INLINE_FONT,
  INLINE_RULES,
} InlineKind;

// Something other than a character, just before the byte at `offset`.
typedef struct {
  uint32_t offset;
  InlineKind kind;
  union {
    Node node;
    uint32_t font;
    WordRules rules;
  };
} Inline;

// What a paragraph or a box is made from. It starts with the engine's current font, rules and
// attributes. Here the text may be empty and have spaces anywhere; U+00AD stands for \-.
typedef struct {
  Paragraph text;
  const Inline *inlines; // in order
  size_t inline_count;
  bool lasts; // it is a paragraph of a Text, and stays as it is until the last page is done
} Source;

typedef struct {
  scaled_sum width;
  scaled height, depth;
} Dimensions;

typedef struct {
  Node lines, last;  // with the glue and penalties between them
  scaled prev_depth; // after them; for break_lines also, on entry, that of the list which they join
  int32_t line_count, overfull_count, looseness;
  int64_t demerits;
  // They have their interline glue before them, and the main vertical list's \prevdepth and
  // \prevgraf are set, as filters expect.
  bool is_placed;
} BrokenParagraph;

struct Parcel;

typedef struct {
  // From text to lines. Unless a plugin listens, it neither reads nor changes the main vertical
  // list or the page builder.
  BrokenParagraph (*set_paragraph)(Engine *engine, const Source *source);

  // The main vertical list.
  void (*paragraph)(Engine *engine, const Source *source);
  // Appends a box with its interline glue, or any other node as it is.
  void (*contribute)(Engine *engine, Node node);
  void (*finish)(Engine *engine);

  // With threads: see pages/handover.h.
  Node (*set_for_parcel)(Engine *engine, Node last);
  void (*contribute_parcel)(Engine *engine, const struct Parcel *parcel);
  void (*free_list)(Engine *engine, Node list);

  // \hbox: hyphenated, ligatured, kerned, filtered and packed.
  Node (*hbox)(Engine *engine, const Source *source, const char *group, scaled size, PackMode mode);

  // The built-in passes over the nodes after `before`, up to and with `last` (none: all of them).
  // Each returns the node that then stands last in that range.
  Node (*hyphenate)(Engine *engine, Node before, Node last);
  Node (*ligature)(Engine *engine, Node before, Node last);
  Node (*kern)(Engine *engine, Node before, Node last);

  // Takes a list that ends with its \parfillskip.
  void (*break_lines)(Engine *engine, Node list, Parameters *parameters, BrokenParagraph *result);
  // Neither calls a filter. `badness` may be NULL.
  Node (*hpack)(Engine *engine, Node list, scaled size, PackMode mode, int32_t *badness);
  Node (*vpack)(Engine *engine, Node list, scaled size, PackMode mode, scaled max_depth,
                int32_t *badness);
  // Up to, but without, `end`. Glue stretches or shrinks by `setting`, which may be all zeros.
  Dimensions (*measure)(Engine *engine, Node list, Node end, GlueSetting setting);
} Passes;
