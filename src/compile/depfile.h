// Dependencies, as Make and Ninja read them.
#pragma once

#include "preprocess/includes.h"

Bytes make_rule(Arena *arena, const char *target, Strings prerequisites);
// A Makefile rule for the files that the job read.
Bytes depfile_text(Arena *arena, const char *target, const Inputs *inputs);
