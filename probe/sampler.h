// Takes a sample of the stacks at each tick of a timer, and notes the end of each page.
#pragma once

#include <stdbool.h>

// With a `watch`, which is called after each, samples say only where the run is.
bool sampler_start(void (*watch)(void));
// Takes a last sample, for the time since the one before.
void sampler_stop(void);
// Cheap to call often, and a page's time is the more exact for it.
void sampler_notice_pages(void);
void sampler_count_file(void);
