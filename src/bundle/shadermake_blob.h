// ShaderMake's blobs, in which its FindPermutationInBlob looks a module up by its defines.
#pragma once

#include "project/job.h"

#define SHADERMAKE_BLOB_MAGIC "NVSP"

// A job that is alone and has no options is the whole blob, as it is in ShaderMake.
void append_to_blob(Buffer *blob, const Job *job, Bytes module, bool is_alone);
// Defines the blob under ShaderMake's name for it: g_blur_ps_spirv for blur_ps.spirv.h.
Bytes blob_as_header(Arena *arena, Bytes blob, const char *path, const Target *target);
