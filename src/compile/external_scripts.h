// What a script that stands in front of an outside compiler spells out.
#pragma once

#include "base/strings.h"

// The words that may name a program, a file or a folder, with a shell's variables replaced where their values are
// known. There are none if the file is no script.
Strings script_words(Arena *arena, const char *path);

// The same for a command that a shell is given.
Strings shell_words(Arena *arena, const char *command);

bool is_script(const char *path);

// The files that a name such as "tools.compile" may stand for.
Strings python_module_paths(Arena *arena, const char *module);
