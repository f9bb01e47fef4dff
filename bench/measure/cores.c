#include "bench/measure/cores.h"

#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 256 };

static void read_line(const char *path, char line[LINE_BYTES]) {
  FILE *const stream = fopen(path, "re");
  if (!stream || !fgets(line, LINE_BYTES, stream)) *line = '\0';
  if (stream) fclose(stream);
}

long system_number(const char *path) {
  char line[LINE_BYTES];
  read_line(path, line);
  return strtol(line, NULL, 10);
}

// The file holds a list such as "0-7,16-23". Returns -1 if it has no allowed core.
static int first_allowed(const char *path, const cpu_set_t *allowed) {
  char list[LINE_BYTES];
  read_line(path, list);
  for (char *at = list; *at >= '0' && *at <= '9'; at += *at == ',') {
    const size_t first = strtoul(at, &at, 10), last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
    for (size_t core = first; core <= last && core < CPU_SETSIZE; core++)
      if (CPU_ISSET(core, allowed)) return (int)core;
  }
  return -1;
}

// ARM's kernels rate each core. Intel's name the performance cores' unit, and may rate none.
static long speed_of(const char *list_path, int core) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cpu_capacity", core);
  return strstr(list_path, "/cpu_core/") ? LONG_MAX : system_number(path);
}

// ARM's drivers go by the core that an event is opened for; Intel's must be told the unit's type.
static uint32_t type_to_name(const char *list_path) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*stype", (int)(basename(list_path) - list_path), list_path);
  return strstr(list_path, "/cpu_") ? (uint32_t)system_number(path) : 0;
}

Core core_to_count_on(const cpu_set_t *allowed) {
  // Each kind of core has a counting unit of its own, and only those have this file.
  glob_t lists = {0};
  const bool is_hybrid =
      glob("/sys/bus/event_source/devices/*/cpus", 0, NULL, &lists) == 0 && lists.gl_pathc > 1;
  Core best = ANY_CORE;
  long best_speed = -1;
  for (size_t index = 0; is_hybrid && index < lists.gl_pathc; index++) {
    const char *const path = lists.gl_pathv[index];
    const int core = first_allowed(path, allowed);
    const long speed = core < 0 ? -1 : speed_of(path, core);
    if (speed <= best_speed) continue;
    best_speed = speed;
    best = (Core){core, type_to_name(path)};
  }
  globfree(&lists);
  return best;
}
