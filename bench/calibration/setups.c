#include "bench/calibration/setups.h"

#include "bench/cli/like.h"

const Setup setups[SETUP_COUNT] = {
    [SETUP_PLAIN] = {0},
    [SETUP_IDLE_PLUGIN] = {.plugin = "calibration/idle.lua"},
    [SETUP_SHORT] = {.is_slow = true},
    [SETUP_ASSIGNMENTS] = {.attributes = 10, .attribute_changes = 10, .changes_count = true},
    {"hyphenation off", SETUP_IDLE_PLUGIN, .plugin = "calibration/no-hyphenation.lua"},
    {"ligatures and kerns off", SETUP_IDLE_PLUGIN,
     .plugin = "calibration/no-ligatures-or-kerns.lua"},
    {"links trusted", SETUP_IDLE_PLUGIN, .plugin = "calibration/trusted-links.lua"},
    {"ten attributes", SETUP_PLAIN, .attributes = 10},
    {"one of them changing", SETUP_ASSIGNMENTS, .attributes = 10, .attribute_changes = 10},
    {"empty callbacks", SETUP_IDLE_PLUGIN, .plugin = "callbacks/empty.lua"},
    {"a sorted free list", SETUP_PLAIN, .luatex_plugin = "calibration/sorted-free-lists.lua",
     .allocator = ALLOC_SORTED},
    {"passes in Lua, direct", SETUP_SHORT, .callbacks = CALLBACKS_ALL, .is_slow = true},
    {"passes in Lua, userdata", SETUP_SHORT, .callbacks = CALLBACKS_ALL, .lua_api = API_USERDATA,
     .is_slow = true},
};

Config setup_config(const Setup *setup, bool is_cjk) {
  Config config = config_like(LIKE_LUATEX);
  config.values[KNOB_ALLOC] = setup->allocator;
  config.values[KNOB_CALLBACKS] =
      is_cjk && setup->callbacks == CALLBACKS_NONE ? CALLBACKS_SPACING : setup->callbacks;
  config.values[KNOB_LUA_API] = setup->lua_api;
  config.values[KNOB_ATTRIBUTES] = setup->attributes;
  config.values[KNOB_ATTRIBUTE_CHANGES] = setup->changes_count ? 0 : setup->attribute_changes;
  return config;
}
