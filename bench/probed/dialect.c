#include "bench/probed/dialect.h"

#include "base/array.h"
#include "base/strings.h"

TexDialect dialect_of(const char *source) {
  static const struct {
    const char *command;
    TexDialect dialect;
  } signs[] = {{"\\documentclass", DIALECT_LATEX},  {"\\begin{document}", DIALECT_LATEX},
               {"\\starttext", DIALECT_CONTEXT},    {"\\startdocument", DIALECT_CONTEXT},
               {"\\startproduct", DIALECT_CONTEXT}, {"\\startcomponent", DIALECT_CONTEXT},
               {"\\startTEXpage", DIALECT_CONTEXT}, {"\\startMPpage", DIALECT_CONTEXT}};
  for (const char *at = source; *(at += strcspn(at, "\\%"));) {
    for (size_t index = 0; index < COUNT_OF(signs); index++)
      if (has_prefix(at, signs[index].command)) return signs[index].dialect;
    if (has_prefix(at, "\\def\\")) at += strlen("\\def"); // a text's own macro of such a name
    at += *at == '%' ? strcspn(at, "\r\n") : 1 + (at[1] != '\0');
  }
  return DIALECT_PLAIN;
}

const char *dialect_refusal(const char *program) {
  if (is_among(program, " pdftex pdflatex pdflatex-dev latex etex pdfetex "))
    return "is pdfTeX, which cannot be probed; only LuaTeX can. Try lualatex or luatex";
  if (is_among(program, " xetex xelatex xelatex-dev "))
    return "is XeTeX, which cannot be probed; only LuaTeX can. Try lualatex or luatex";
  if (is_among(program, " luametatex "))
    return "is LuaMetaTeX, which cannot be probed; only LuaTeX can. Try context --luatex";
  if (is_among(program, " tex ptex eptex uptex euptex platex uplatex "))
    return "is not LuaTeX, and only that can be probed. Try lualatex or luatex";
  return NULL;
}
