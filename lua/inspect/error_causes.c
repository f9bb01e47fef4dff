#include "lua/inspect/error_causes.h"

#include <string.h>

#define ONLY_HERE "the global tsbench is nil in LuaTeX: write `if tsbench then`"

// The first row whose words are in the message counts.
static const struct {
  const char *words;
  ErrorCause cause;
} causes[] = {
    {IN_LUA_53, {FINDING_NOT_IN_LUATEX, NULL}},
    {"nil value (global 'warn')", {FINDING_NOT_IN_LUATEX, "use texio.write_nl; warn is Lua 5.4's"}},
    {"nil value (field 'setcstacklimit')", {FINDING_NOT_IN_LUATEX, NULL}},
    {"nil value (field 'close')",
     {FINDING_NOT_IN_LUATEX, "if this is coroutine.close, do without: it is Lua 5.4's"}},
    {"nil value (global 'tsbench')", {FINDING_NOT_IN_LUATEX, ONLY_HERE}},

    {"supported by tsbench", {FINDING_LIMIT, NULL}},
    {" in tsbench", {FINDING_LIMIT, NULL}},
    {"tsbench's own hook", {FINDING_LIMIT, NULL}},
    {"lists are nested more than", {FINDING_LIMIT, NULL}},
    {"a paragraph may hold at most", {FINDING_LIMIT, NULL}},
    {"there can be no more than", {FINDING_LIMIT, NULL}},
    {"attempt to load a binary chunk", {FINDING_LIMIT, NULL}},
    {"there is no callback 'pre_shipout_filter'", {FINDING_LIMIT, NULL}},
    {"nil value (global 'ffi')", {FINDING_LIMIT, NULL}},
    {"nil value (global 'ltn12')", {FINDING_LIMIT, NULL}},
    {"nil value (global 'mime')", {FINDING_LIMIT, NULL}},
    {"nil value (global 'pdfscanner')", {FINDING_LIMIT, NULL}},
    {"nil value (global 'socket')", {FINDING_LIMIT, NULL}},
    {"module 'ffi' not found", {FINDING_LIMIT, NULL}},
    {"module 'luaharfbuzz' not found", {FINDING_LIMIT, NULL}},
    {"module 'socket", {FINDING_LIMIT, NULL}},
};

ErrorCause error_cause(const char *message) {
  for (size_t index = 0; index < COUNT_OF(causes); index++)
    if (strstr(message, causes[index].words)) return causes[index].cause;
  return (ErrorCause){FINDING_LUA_ERROR, NULL};
}

ErrorCause error_cause_in_luatex(const char *message, const char *code) {
  static const struct {
    const char *words, *code;
  } of_54[] = {{"near '<'", "<const>"},
               {"near '<'", "<close>"},
               {"UTF-8 value too large", ""},
               {"invalid option 'generational'", ""},
               {"invalid option 'incremental'", ""},
               {"invalid option '%p'", ""},
               {"interval is empty", "random(0)"},
               {"interval too large", ""},
               {"'randomseed'", "randomseed()"},
               {"'char' (value out of range)", "utf8.char"}};
  for (size_t index = 0; index < COUNT_OF(of_54); index++)
    if (strstr(message, of_54[index].words) && strstr(code, of_54[index].code))
      return (ErrorCause){FINDING_NOT_IN_LUATEX, NULL};
  const ErrorCause cause = error_cause(message);
  return cause.kind == FINDING_LIMIT ? (ErrorCause){FINDING_LUA_ERROR, NULL} : cause;
}
