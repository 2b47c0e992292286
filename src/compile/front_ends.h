// The first half of a job: from its source, in any language, to a module that is not checked yet.
#pragma once

#include "compile/compilation.h"

// Whether Kiln's preprocessor can tell what the job reads.
bool is_preprocessed_language(KilnLanguage language);

// Runs Kiln's preprocessor ahead of compilation_run, to learn what the job depends on.
void compilation_preprocess(Compilation *compilation, bool directives_only);
// Follows the directives alone, in place of compilation_run, and reports what is wrong with them.
void compilation_scan(Compilation *compilation);

// Preprocesses and checks HLSL, in place of compilation_run. After errors the program has what could be read of it, or
// is NULL. With `wants_mentions` it lasts only until the session's next job.
const struct Program *compilation_check(Compilation *compilation);

// Sets the compilation's output instead, where that is not made from a module.
Translation compilation_translate(Compilation *compilation, const SpirvTools *tools);
