// Between the small library that every program of a command gets, and the probe that it loads into
// those that are LuaTeX.
#pragma once

#include <signal.h>
#include <stdbool.h>

// Unused by LuaTeX, and ignored by a program that it turns into.
#define SAMPLE_SIGNAL SIGURG

typedef void OpenListener(const char *path, bool writes);
// Called once, when the Lua state is made and has run nothing of the user's. Returns what is to be
// told of each file that is opened from then on; NULL if there is nothing to probe.
typedef OpenListener *ProbeEntry(void);
#define PROBE_ENTRY_NAME "probe_start"
