// Files that are part of the program.
#pragma once

// Defines `name` as the text of a file, with a NUL after it. The build must list the file among
// the object's dependencies.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared, not evaluated
#define EMBED_FILE(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");          \
  extern const char name[] __attribute__((visibility("hidden")))
// NOLINTEND(bugprone-macro-parentheses)
