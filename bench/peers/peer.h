// The other engines. To add one, write its job in jobs/ and give it a row in peer.c.
#pragma once

#include <stdbool.h>

typedef enum { SETS_WESTERN = 1, SETS_CJK = 2, SETS_BOTH = SETS_WESTERN | SETS_CJK } PeerScripts;

typedef struct {
  const char *name; // for --peers
  const char *label;
  const char *program, *package;
  const char *tex_file, *tex_package; // what kpsewhich must find besides, or NULL
  PeerScripts scripts;
  bool is_eight_bit; // reads its text in the T1 encoding
  // These run in the job's folder. What `prepare` prints is kept there as prepared.txt.
  const char *const *prepare;
  const char *const *command;     // NULL for bare LuaTeX, whose job bench/luatex/ writes
  const char *const *pdf_command; // NULL: the same
  const char *differences;        // how its work differs from tsbench's
  const char *pdf_differences, *discarding_differences; // more, for that --backend; or NULL
} Peer;

// Ends in a row with no name.
extern const Peer peers[];
