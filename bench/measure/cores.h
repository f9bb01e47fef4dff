// Which core to count on, where the processor has several kinds.
#pragma once

#include <sched.h>
#include <stdint.h>

typedef struct {
  int number;        // as perf_event_open takes it
  uint32_t pmu_type; // that a generic event must name to count there, or 0
} Core;

#define ANY_CORE ((Core){-1, 0})

// The fastest of the allowed cores, or ANY_CORE if all are of one kind.
Core core_to_count_on(const cpu_set_t *allowed);

// The number that a file of /proc or /sys starts with, or 0.
long system_number(const char *path);
