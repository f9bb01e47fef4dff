#include "engine/language/state_lists.h"

#include "base/array.h"
#include "engine/language/automaton.h"

#include <stdlib.h>
#include <string.h>

enum { ROOT = 0, WORD_EDGE = '.' };

typedef struct {
  uint32_t letter, state;
} Transition;

typedef struct {
  // Of all patterns that end here, one before each of the state's letters and one after.
  char *digits;
  Transition *transitions;
  uint32_t transition_count : 24, letter_count : 8;
  uint32_t fallback; // the state of the longest proper suffix
} State;

struct StateLists {
  ARRAY(State) states;
};

// ROOT when there is no such transition.
static uint32_t follow(const State *state, uint32_t letter) {
  for (uint32_t index = 0; index < state->transition_count; index++)
    if (state->transitions[index].letter == letter) return state->transitions[index].state;
  return ROOT;
}

static uint32_t advance(const State *states, uint32_t state, uint32_t letter) {
  for (;; state = states[state].fallback) {
    const uint32_t next = follow(&states[state], letter);
    if (next != ROOT || state == ROOT) return next;
  }
}

// ROOT when memory runs out.
static uint32_t child_of(StateLists *lists, uint32_t parent, uint32_t letter) {
  const uint32_t known = follow(&lists->states.items[parent], letter);
  if (known != ROOT) return known;
  const uint32_t child = (uint32_t)lists->states.count;
  const uint8_t letter_count = (uint8_t)(lists->states.items[parent].letter_count + 1);
  if (!ARRAY_PUSH(&lists->states, (State){.letter_count = letter_count})) return ROOT;
  State *const state = &lists->states.items[parent];
  Transition *const grown =
      reallocarray(state->transitions, state->transition_count + 1U, sizeof *grown);
  if (!grown) return ROOT;
  grown[state->transition_count++] = (Transition){letter, child};
  state->transitions = grown;
  return child;
}

static bool set_digits(State *state, const char *digits) {
  free(state->digits);
  return (state->digits = strdup(digits)) != NULL;
}

static bool add_pattern(void *context, const uint32_t *letters, const uint8_t *digits,
                        uint32_t count) {
  StateLists *const lists = context;
  uint32_t state = ROOT;
  for (uint32_t index = 0; index < count; index++)
    if ((state = child_of(lists, state, letters[index])) == ROOT) return false;
  char text[LONGEST_PATTERN + 2];
  for (uint32_t index = 0; index <= count; index++) text[index] = (char)('0' + digits[index]);
  text[count + 1] = '\0';
  return set_digits(&lists->states.items[state], text);
}

// Raises the digits before `end` to those of the string, which ends there too.
static void raise_digits(char *end, const char *digits) {
  for (char *at = end - strlen(digits); *digits; at++, digits++)
    if (*at < *digits) *at = *digits;
}

static bool inherit_digits(State *state, const State *suffix) {
  if (!suffix->digits) return true;
  char text[LONGEST_PATTERN + 2] = {0};
  char *const end = text + state->letter_count + 1;
  memset(text, '0', (size_t)(end - text));
  raise_digits(end, suffix->digits);
  if (state->digits) raise_digits(end, state->digits);
  return set_digits(state, text);
}

// Breadth first, so that a state's suffix is complete before it.
static bool link_fallbacks(const StateLists *lists) {
  State *const states = lists->states.items;
  uint32_t *const queue = calloc(lists->states.count, sizeof *queue);
  bool done = queue;
  for (size_t next = 0, end = 1; done && next < end; next++) {
    const State *const parent = &states[queue[next]];
    for (uint32_t index = 0; done && index < parent->transition_count; index++) {
      const Transition way = parent->transitions[index];
      State *const child = &states[queue[end++] = way.state];
      child->fallback = next ? advance(states, parent->fallback, way.letter) : ROOT;
      done = inherit_digits(child, &states[child->fallback]);
    }
  }
  free(queue);
  return done;
}

StateLists *state_lists_compile(const char *source) {
  StateLists *const lists = calloc(1, sizeof *lists);
  if (lists && ARRAY_PUSH(&lists->states, (State){0}) && each_pattern(source, add_pattern, lists) &&
      link_fallbacks(lists))
    return lists;
  state_lists_free(lists);
  return NULL;
}

void state_lists_free(StateLists *lists) {
  if (!lists) return;
  for (size_t index = 0; index < lists->states.count; index++) {
    free(lists->states.items[index].digits);
    free(lists->states.items[index].transitions);
  }
  free(lists->states.items);
  free(lists);
}

bool state_lists_score(const StateLists *lists, const uint32_t *letters, uint32_t length,
                       uint8_t *scores) {
  // A digit before and after each letter and each edge.
  char *const digits = malloc(length + 3);
  if (!digits) return false;
  memset(digits, '0', length + 3);
  const State *const states = lists->states.items;
  uint32_t state = ROOT;
  for (uint32_t index = 0; index < length + 2; index++) {
    state = advance(states, state, index && index <= length ? letters[index - 1] : WORD_EDGE);
    if (states[state].digits) raise_digits(digits + index + 2, states[state].digits);
  }
  for (uint32_t index = 0; index <= length; index++)
    scores[index] = (uint8_t)(digits[index + 1] - '0');
  free(digits);
  return true;
}
