// What \directlua's code prints for TeX to read, as Hooks.run_code returns it: a row of pieces,
// each one of these bytes, then its text, then a NUL.
#pragma once

enum {
  PRINTED_LINE = 'l',          // tex.print
  PRINTED_PART = 'p',          // tex.sprint
  PRINTED_VERBATIM_LINE = 'w', // tex.write, and tex.print with catcode table -2
  PRINTED_VERBATIM_PART = 'v', // tex.sprint with catcode table -2
};
