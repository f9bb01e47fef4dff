// The ways in which both the model and stock LuaTeX can be set up.
#pragma once

#include "bench/cli/knobs.h"

typedef struct {
  const char *factor; // its name; NULL for a setup that is only a baseline
  size_t baseline;    // the setup that it differs from by the factor alone
  // Plugins, by their path in the data folder: for both sides, or for LuaTeX alone.
  const char *plugin, *luatex_plugin;
  Allocator allocator;
  Callbacks callbacks;
  uint32_t lua_api, attributes, attribute_changes;
  bool changes_count; // LuaTeX makes the changes to a counter, and the model makes none
  bool is_slow;       // so it sets only the start of the text
} Setup;

enum { SETUP_PLAIN, SETUP_IDLE_PLUGIN, SETUP_SHORT, SETUP_ASSIGNMENTS, SETUP_COUNT = 13 };
extern const Setup setups[SETUP_COUNT];

// LuaTeX has no spacing of its own for CJK text, so there both sides always do it in Lua.
Config setup_config(const Setup *setup, bool is_cjk);
