#include "base/progress.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_COLUMNS = 24, REDRAW_NS = NS_PER_SECOND / 8 };

#define WIPE_LINE "\r\033[K"

void progress_start(Progress *progress, const char *title) {
  const uint64_t now_ns = clock_ns();
  *progress = (Progress){isatty(STDERR_FILENO) ? title : NULL, now_ns, now_ns};
}

static bool is_due(Progress *progress) {
  if (!progress->title || clock_ns() - progress->drawn_ns < REDRAW_NS) return false;
  progress->drawn_ns = clock_ns();
  return true;
}

void progress_say(Progress *progress, const char *state) {
  if (is_due(progress))
    fprintf(stderr, WIPE_LINE "%s: %s, %.0f s", progress->title, state,
            (double)(progress->drawn_ns - progress->start_ns) / NS_PER_SECOND);
}

void progress_update(Progress *progress, double share) {
  if (!is_due(progress)) return;
  share = fmin(fmax(share, 0), 1);
  char bar[BAR_COLUMNS + 1] = {0}, left[32] = "";
  for (int column = 0; column < BAR_COLUMNS; column++)
    bar[column] = column < share * BAR_COLUMNS ? '#' : '.';
  const double seconds = (double)(progress->drawn_ns - progress->start_ns) / NS_PER_SECOND;
  if (share > 0) snprintf(left, sizeof left, "%.0f s left", ceil(seconds * (1 - share) / share));
  fprintf(stderr, WIPE_LINE "%s [%s] %s", progress->title, bar, left);
}

void progress_end(Progress *progress) {
  if (progress->title && progress->drawn_ns != progress->start_ns) fputs(WIPE_LINE, stderr);
}
