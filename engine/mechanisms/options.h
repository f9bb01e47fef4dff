// Jobs that the real engines do in a slower way than the model. The first value of each is the
// fast way. docs/like.md says which engine has which.
#pragma once

typedef enum { INPUT_BATCHES, INPUT_TOKENS } InputStyle;
typedef enum { NODES_BATCHED, NODES_SINGLY } NodeHandling;
typedef enum { FONTS_FLAT, FONTS_TFM, FONTS_SPARSE } FontLookup;
typedef enum { CODES_FLAT, CODES_SPARSE } CodeLookup;
typedef enum { HYPHENATOR_TABLE, HYPHENATOR_LISTS } HyphenatorStyle;
typedef enum { WORD_BUFFER_REUSED, WORD_BUFFER_CLEARED } WordBuffer;
typedef enum { LINK_REPAIR_OFF, LINK_REPAIR_ON } LinkRepair;
typedef enum { BREAKER_ARRAY, BREAKER_LIST } BreakerStyle;
typedef enum { DIRECTION_WALK_NEEDED, DIRECTION_WALK_ALWAYS } DirectionWalk;

// Left to the passes, only fused ones wait until the first breaking pass has failed.
typedef enum { HYPHENATE_AS_PASSES, HYPHENATE_ALWAYS, HYPHENATE_NEEDED } HyphenationTime;

typedef struct {
  InputStyle input;
  NodeHandling nodes;
  FontLookup font_lookup;
  CodeLookup code_lookup;
  HyphenationTime hyphenate;
  HyphenatorStyle hyphenator;
  WordBuffer word_buffer;
  LinkRepair link_repair;
  BreakerStyle breaker;
  DirectionWalk direction_walk;
} Mechanisms;
