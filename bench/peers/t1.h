// The Cork encoding, T1, in which pdfTeX reads its text and patterns.
#pragma once

#include <stdint.h>

// 0 for a character that T1 lacks.
uint32_t t1_code(uint32_t character);
