// The callback protocol: when each of LuaTeX's callbacks is called, and what must be checked or
// found again after it. No other stage reads the hooks. With no plugin, all of this does nothing.
#pragma once

#include "engine/passes/lines/packing.h"

STAGE_INLINE bool plugins_listen(const Engine *engine);

// Whether one runs between the packing of two lines.
STAGE_INLINE bool plugins_watch_lines(const Engine *engine);

// Whether one has replaced hyphenation, ligaturing or kerning, or turned it off.
STAGE_INLINE bool plugin_takes_pass(const Engine *engine, Hook pass);

STAGE_INLINE bool plugin_spaces_japanese(const Engine *engine);
STAGE_INLINE bool plugin_made_directions(const Engine *engine);

// After a hook, which may have changed the list.
STAGE_INLINE void find_tail(const Engine *engine, VerticalList *list);

STAGE_INLINE void verify_source(Engine *engine, const Source *source);

// Returns whether the paragraph is to be indented.
STAGE_INLINE bool call_new_graf(Engine *engine);

STAGE_INLINE void call_insert_local_par(Engine *engine, Node local_par);

// LuaTeX runs its page builder at some places where only a plugin can tell that it did.
STAGE_INLINE void show_page_to_plugins(Engine *engine, const char *reason);

// One of the three separate passes over the list from `head` to `tail`, or the callback that stands
// in for it. Returns the new tail. HarfBuzz, where it sets everything, has done the last two.
STAGE_INLINE Node run_pass(Engine *engine, Hook pass,
                           Node (*built_in)(Engine *engine, Node before, Node end), Node head,
                           Node tail);

// Ends the horizontal list, and returns what hpack_filter makes of it.
STAGE_INLINE Node filter_hbox(Engine *engine, const char *group, scaled size, PackMode mode);

// Ends the horizontal list, and breaks it between LuaTeX's three filters. Those expect the lines to
// be placed already: see BrokenParagraph.
STAGE BrokenParagraph break_between_filters(Engine *engine);

// `list` is the line's, and has waited while plugins ran.
STAGE void call_before_line(Engine *engine, Node list, bool is_first);

STAGE_INLINE void call_hpack_quality(Engine *engine, Node box, const Fit *fit);

// Returns whether a plugin has dealt with the box and its interline glue.
STAGE_INLINE bool call_append_to_vlist(Engine *engine, VerticalList *list, Node box,
                                       const char *location);

STAGE_INLINE void call_after_line(Engine *engine, VerticalList *lines);
STAGE_INLINE void call_buildpage(Engine *engine, const char *reason);

// Returns what pre_output_filter makes of a page's list.
STAGE_INLINE Node filter_page(Engine *engine, Node list, const FilterArguments *arguments);

STAGE_INLINE void call_stop_run(Engine *engine);
