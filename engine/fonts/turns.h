// Which fallback font a character gets, and under which id, depends on what was asked before it.
// So threads that share a text make each such first choice in the text's order.
#pragma once

typedef struct {
  void (*await)(void *context); // returns once all earlier text is set; may be NULL
  void *context;
} FontTurns;

// For the calling thread, from now on.
void font_turns_follow(FontTurns turns);
// Before a first choice. The caller must not hold the set's lock.
void font_turns_await(void);
