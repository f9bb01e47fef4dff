// TeX's optional keywords. Looking for one that is absent reads a token, which must be put back.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/tex_rig.h"

// A statement that is its own label.
#define SHOWN(text)                                                                                \
  { text, text " " }

static const StatementPanel panels[] = {
    {"Assigning to a register by its number",
     "assignment",
     "",
     {SHOWN("\\count1=7"), SHOWN("\\count1 7")}},
    {"Assigning to a register by its name",
     "assignment",
     "",
     {SHOWN("\\total=7"), SHOWN("\\total 7")}},
    {"Advancing a register",
     "statement",
     "",
     {SHOWN("\\advance\\total by 7"), SHOWN("\\advance\\total by7"), SHOWN("\\advance\\total 7"),
      SHOWN("\\advanceby\\total 7")}},
    {"Reading a number, after \\advanceby\\total",
     "statement",
     "\\countdef\\register=2 \\register=1000 \\integerdef\\constant=1000 ",
     {{"a \\countdef register", "\\advanceby\\total\\register"},
      {"an \\integerdef constant", "\\advanceby\\total\\constant"},
      {"\\count2", "\\advanceby\\total\\count2 "},
      {"four digits", "\\advanceby\\total 1000 "}}},
};

bool experiment_keywords(const Lab *lab) {
  for (size_t index = 0; index < COUNT_OF(panels); index++)
    if (!tex_compare_statements(lab, &panels[index])) return false;
  return true;
}
