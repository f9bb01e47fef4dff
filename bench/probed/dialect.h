// Which TeX a document is written for, and which engines can be probed.
#pragma once

typedef enum { DIALECT_PLAIN, DIALECT_LATEX, DIALECT_CONTEXT } TexDialect;

TexDialect dialect_of(const char *source);
// For a program's name: the rest of a sentence that says why it cannot be probed, or NULL.
const char *dialect_refusal(const char *program);
