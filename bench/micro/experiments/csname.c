// A direct call is one token, whatever its name. \csname spells the name out and hashes it.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/tex_rig.h"

#define SHORT_NAME "step"
#define LONG_NAME "thisisthelonginternalnameofapackagemacro"
#define CYRILLIC_NAME "шаги"
#define JAPANESE_NAME "一歩前進"

#define BY_NAME(name) "\\csname " name "\\endcsname"
#define DEFINE(name) "\\expandafter\\def" BY_NAME(name) "{\\advanceby\\total\\one}"

static const StatementPanel panel = {"Calling a macro directly and through \\csname",
                                     "call",
                                     DEFINE(SHORT_NAME) DEFINE(LONG_NAME) DEFINE(CYRILLIC_NAME)
                                         DEFINE(JAPANESE_NAME),
                                     {{"direct, 4 letters", "\\" SHORT_NAME},
                                      {"direct, 40 letters", "\\" LONG_NAME},
                                      {"\\csname, 4 letters", BY_NAME(SHORT_NAME)},
                                      {"\\csname, 40 letters", BY_NAME(LONG_NAME)},
                                      {"\\csname, 4 Cyrillic letters", BY_NAME(CYRILLIC_NAME)},
                                      {"\\csname, 4 kanji", BY_NAME(JAPANESE_NAME)}}};

bool experiment_csname(const Lab *lab) {
  return tex_compare_statements(lab, &panel);
}
