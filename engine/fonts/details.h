// The inside of fonts and font sets, for this folder, the shaper and the PDF writer.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "engine/fonts/face.h"
#include "engine/fonts/font_set.h"

#include <pthread.h>
#include <sched.h>

// What few characters have.
typedef struct {
  uint32_t *spelling; // NULL for a character that stands for itself
  uint32_t spelling_length;
  scaled x_offset, y_offset;
} CharacterExtras;

struct FontDetails {
  FontSet *set;
  Face *face; // NULL for the null font and for one defined without a file
  char *name;
  bool is_defined; // by a plugin
  Font *replaced;  // the font that had its id before
  double sp_per_unit;
  uint32_t slots_used, made_count;
  ARRAY(CharacterExtras) extras;
  Map extras_numbers; // by character, from 1
  Map made;           // characters, by the hash of all that they hold
  Map pairs;          // those that no slots cover; in a defined font, all
  Map ligatures;      // by pair
};

// An entry of `fallback_ids`: the id, and what font_set_is_stray has found.
enum { FALLBACK_ID_MASK = 0x3FFF, FALLBACK_IS_USUAL = 0x4000, FALLBACK_IS_STRAY = 0x8000 };

struct FontSetDetails {
  pthread_mutex_t lock; // recursive; over all that the set and its fonts learn
  Face *faces;
  struct Finder *finder;
  _Atomic(Font *) japanese;        // NULL until it is needed
  _Atomic(uint16_t) *fallback_ids; // by character; 0 until it is chosen
  Map usual_fonts;                 // ids, by script: see font_set_is_stray
  hb_set_t *missing;
  uint32_t reserved_ids; // up to this one, font_set_next_id gives none
  bool failed;
  Error error;
};

// Reading a character takes far less time than sleeping and being woken.
static inline pthread_mutex_t *font_set_lock(const FontSet *set) {
  enum { TRIES_BEFORE_SLEEP = 100 };
  pthread_mutex_t *const lock = &set->details->lock;
  for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++, sched_yield())
    if (pthread_mutex_trylock(lock) == 0) return lock;
  pthread_mutex_lock(lock);
  return lock;
}

static inline void font_set_unlock(pthread_mutex_t *const *lock) {
  pthread_mutex_unlock(*lock);
}

#define LOCK_THIS_BLOCK(set)                                                                       \
  pthread_mutex_t *const held_lock __attribute__((cleanup(font_set_unlock), unused)) =             \
      font_set_lock(set)

// A font with no characters yet, entered in the set under `id`. NULL when memory runs out.
Font *font_new(FontSet *set, uint32_t id, const char *name, Face *face, scaled size);
void font_free(Font *font);
void font_read_parameters(Font *font);

// Font units, rounded as LuaTeX rounds what luaotfload hands it.
scaled font_scale(const Font *font, double units);

// Where a character is kept. Both give NULL, and fail the set, when memory runs out.
Character *font_character_record(Font *font, uint32_t character);
CharacterExtras *font_extras(Font *font, uint32_t character);

bool font_has_page(const Font *font, uint32_t character);
void font_set_spelling(Font *font, uint32_t character, const uint32_t *text, uint32_t length);
uint8_t font_take_slot(Font *font);

// The flags that a character has in any font that holds it.
uint8_t character_kind(uint32_t character);
bool character_is_of_complex_script(uint32_t character);
// A font sets Greek text if it has this letter, which no formula needs.
enum { GREEK_TEXT_LETTER = 0x3AC };
bool character_is_greek(uint32_t character);
bool character_is_right_to_left(uint32_t character);

// A glyph with its text and place, as shaping gives it.
typedef struct {
  uint32_t glyph;
  scaled advance, x_offset, y_offset;
  const uint32_t *text;
  uint32_t text_length;
} MadeGlyph;

// Equal glyphs give the same character. `is_ligature` ones take part in the pair tables.
uint32_t font_make_character(Font *font, const MadeGlyph *made, bool is_ligature);

// The set's one face for that file.
Face *font_set_face(FontSet *set, const char *path, uint32_t index, Error *error);
// The first failure is kept for font_set_check.
void font_set_fail(FontSet *set, const Error *error);
void font_set_out_of_memory(FontSet *set);

// Whether text may take the character from this font.
static inline bool font_sets(Font *font, uint32_t character) {
  return (font_character(font, character)->flags & (CHARACTER_EXISTS | CHARACTER_SYMBOL)) ==
         CHARACTER_EXISTS;
}

static inline uint64_t pair_key(uint32_t left, uint32_t right) {
  return (uint64_t)left << 32 | right;
}

static inline Pair pair_make(scaled kern, bool ligates) {
  enum { LARGEST_KERN = INT32_MAX / PAIR_KERN_UNIT };
  if (kern > LARGEST_KERN) kern = LARGEST_KERN;
  if (kern < -LARGEST_KERN) kern = -LARGEST_KERN;
  return kern * PAIR_KERN_UNIT + PAIR_KNOWN + (ligates ? PAIR_LIGATES : 0);
}
