// Which of two flags counts on one of DXC's or glslc's command lines. Among settings it is always the later one.
#pragma once

#include "compile/arguments.h"

// The settings of one list of flags, without those that another flag overrules, and with those that a flag implies.
Settings settings_in_effect(Arena *arena, Settings given);
