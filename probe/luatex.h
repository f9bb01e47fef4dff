// LuaTeX's memory, through the variables that it exports. Only luatex.c knows how they are laid
// out. Whoever reads while the engine is interrupted does so under a guard.
#pragma once

#include "probe/records.h"

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

typedef int32_t TokenPointer;    // a place in token memory; 0 ends a list
typedef int32_t ControlSequence; // a place in the hash table

// Finds the variables. False in a LuaTeX that only runs a Lua script.
bool luatex_find(void);
lua_State *luatex_lua(void);
// Each is NULL while it is not known.
const char *luatex_banner(void);
const char *luatex_format(void);
// The latest, in memory of its own.
const char *luatex_lua_error(void);
void luatex_forbid_shell_escape(void);

uint32_t luatex_pages(void);
// These two give NOT_COUNTED if they cannot tell.
uint64_t luatex_callbacks(void);
uint64_t luatex_live_nodes(void);
bool luatex_page_has_begun(void);

// Whether the format is loaded and commands are being run.
bool luatex_is_running(void);
// Checks all that the functions below assume; without that, none of them may be called. Call it
// when luatex_is_running and the engine is not interrupted.
bool luatex_understands_tex(void);

typedef enum { LEVEL_FILE, LEVEL_MACRO, LEVEL_OUTPUT, LEVEL_TOKENS, LEVEL_OTHER } LevelKind;

// One level of TeX's input stack. LEVEL_OTHER is the terminal, or text from \scantokens or Lua.
typedef struct {
  LevelKind kind;
  bool is_inserted;     // by the engine, as \everypar is, and not called for by the level below
  bool is_put_back;     // a token that was looked at, and is still to be read
  int32_t start, next;  // tokens, or bytes of the line; a macro starts with its count of users
  ControlSequence name; // of a macro
  int32_t arguments;    // of a macro: where they start on their own stack
  uint32_t file;        // of a file: how many are open, up to this one
} Level;

enum { OPEN_FILE_LIMIT = 512 };

uint32_t luatex_level_count(void);
Level luatex_level(uint32_t index);
uint32_t luatex_open_files(void);
// NULL for what is no file on disk.
const char *luatex_file_path(uint32_t file);
uint32_t luatex_file_line(uint32_t file);
// The line of a LEVEL_FILE, as far as it has been read.
const char *luatex_line_text(const Level *level);
// Copies the end of what has been read of its file, which takes in all of that line. Returns the
// length; 0 if Lua reads the file. Call it under a guard.
size_t luatex_read_back(const Level *level, char *text, size_t most);

typedef enum {
  TOKEN_CONTROL,
  TOKEN_BEGIN,
  TOKEN_END,
  TOKEN_PARAMETER, // before a macro's body
  TOKEN_BODY,      // which starts here
  TOKEN_ARGUMENT,  // in it
  TOKEN_CHARACTER,
} TokenKind;

typedef struct {
  TokenKind kind;
  int32_t value; // the control sequence, the character or the argument's number
  TokenPointer next;
} Token;

Token luatex_token(TokenPointer pointer);
TokenPointer luatex_argument(const Level *macro, int32_t number);

// 0 if TeX has never seen the name.
ControlSequence luatex_lookup(const char *name, size_t length);
// Without its backslash. NULL if it has no name.
const char *luatex_name(ControlSequence name, size_t *length);
const char *luatex_job(size_t *length);
// 0 if it is no macro now.
TokenPointer luatex_macro(ControlSequence name);
bool luatex_is_relax(ControlSequence name);

// From now on the engine calls `replacement` for each command that may define a macro, and that
// must call luatex_assign.
void luatex_watch_definitions(void (*replacement)(void));
// Whether the command is one such as \global, so that the name does not come next.
bool luatex_is_at_prefix(void);
// Runs the command. Returns the control sequence if it defined a macro, and else 0.
ControlSequence luatex_assign(void);
