#include "engine/fonts/turns.h"

static _Thread_local FontTurns followed;

void font_turns_follow(FontTurns turns) {
  followed = turns;
}

void font_turns_await(void) {
  if (followed.await) followed.await(followed.context);
}
