// The driver: a paragraph's way from its text to the page.
#pragma once

#include "engine/passes/stage.h"

STAGE void paragraph(Engine *engine, const Source *source);
STAGE BrokenParagraph set_paragraph(Engine *engine, const Source *source);
STAGE void break_lines(Engine *engine, Node list, Parameters *parameters, BrokenParagraph *result);
STAGE Node hbox(Engine *engine, const Source *source, const char *group, scaled size,
                PackMode mode);
