// What libFuzzer calls, and how a target reports a broken promise.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data,
                           size_t size); // NOLINT(readability-identifier-naming)

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : ((void)fprintf(stderr, "broken: %s\n", #condition), abort()))
