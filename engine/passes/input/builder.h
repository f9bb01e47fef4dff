// From text to a list with a node for each character. Under fused passes, it also makes
// ligatures, kerns and Japanese spacing as the characters arrive.
#pragma once

#include "engine/passes/glyphs/spacing.h"

typedef struct Builder Builder;

// Takes whole tokens that are in the main font and have the default rules.
typedef void TokenReader(Builder *builder, const Source *source, const char *at, const char *end);

struct Builder {
  Engine *engine;
  TokenReader *read_tokens; // through the word cache; NULL without one
  Node tail;
  Node attributes; // the builder holds a reference
  Font *font;
  WordRules rules;
  bool japanese_text;
  bool fused;
  bool sets_tokens;     // each as it ends, so that no pass need walk the list
  bool spaces_japanese; // as the characters arrive
  bool in_group;        // that changes an attribute for one word
  Widow widow;

  // The token is the nodes since the last glue or Japanese character.
  Node before_token;
  bool token_needs_reset; // kerns alone do not set it
  bool token_has_stray;   // see font_set_is_stray
  bool had_glyph_before_token;
};

STAGE_INLINE Node builder_glyph(const Builder *builder, GlyphCode code);
STAGE_INLINE void builder_append(Builder *builder, Node node);
STAGE_INLINE void builder_take_attributes(Builder *builder, Node retained);

// --attribute-changes: how many words come before the next that sits in a group.
STAGE_INLINE size_t words_before_group(const Engine *engine);

// Whether the word that starts now is one that sits in a group.
STAGE_INLINE bool word_is_grouped(Engine *engine);

STAGE void builder_set_group(Builder *builder, bool in_group);
STAGE_INLINE void start_word(Builder *builder);
STAGE_INLINE void end_word(Builder *builder);
STAGE_INLINE bool holds_character(const Pool *pool, Node list);
STAGE_INLINE void end_token(Builder *builder);
STAGE_INLINE void add_glue(Builder *builder, Joint joint);

// For a character that parts words: the penalty and glue that it stands for.
STAGE_INLINE bool separator_joint(uint32_t character, Joint *joint);

// Reads a character that is no separator or soft hyphen, and finds its font.
STAGE_INLINE GlyphCode read_glyph(const Builder *builder, const char **at);

// Takes one character of any kind.
STAGE const char *add_character(Builder *builder, const char *at, const char *end);

// Takes characters while they are plain ones of the current font, and leaves their token to be set.
STAGE_INLINE const char *add_plain_characters(Builder *builder, const char *at, const char *end);

STAGE_INLINE void add_inline(Builder *builder, const Inline *item);
STAGE_INLINE bool is_japanese_at(const Builder *builder, const char *at);

// The first separator or Japanese character from `at`, or else `end`.
STAGE_INLINE const char *find_token_end(const Builder *builder, const char *at, const char *end);

// Whether nearly every token of the source ends at a space.
STAGE_INLINE bool is_spaced(const Source *source);
