// What \directlua's code prints for TeX to read, as Hooks.run_code returns it: a row of pieces,
// each one of these bytes, then its text, then a NUL.
#pragma once

enum {
  PRINTED_LINE = 'l',     // tex.print
  PRINTED_PART = 'p',     // tex.sprint
  PRINTED_VERBATIM = 'v', // tex.write, and either of those with catcode table -2
};
