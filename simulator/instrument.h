// Adds the counting of instructions and the feeding of the caches to a block of the program.
#pragma once

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

IRSB *instrument_block(const IRSB *original, Bool follows_data);
