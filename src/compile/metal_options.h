// The parsers of Metal's options.
#pragma once

#include "compile/arguments.h"

OptionParser parse_slot_rules, parse_argument_sets;
