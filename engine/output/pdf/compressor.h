// Flate for a PDF's streams.
#pragma once

#include "base/buffer.h"

typedef struct Compressor Compressor;

// Ended by free. NULL when memory runs out.
Compressor *compressor_new(void);

// Each replaces the contents of `compressed`, and is false when memory runs out.
bool compress_alone(Compressor *compressor, const void *bytes, size_t length, Buffer *compressed);
// Pages resemble each other, so they share Huffman codes, which halves the time.
bool compress_page(Compressor *compressor, const void *bytes, size_t length, Buffer *compressed);
