// C arrays and ShaderMake's blobs, made from the outputs of their jobs.
#pragma once

#include "pipeline/finish/results.h"

// Changes with all that the file is made from.
Hash engine_form_inputs(const Workspace *workspace, const Artifact *artifact);
// `data` is NULL after errors.
Bytes make_engine_form(Arena *arena, Results *results, const Artifact *artifact);
