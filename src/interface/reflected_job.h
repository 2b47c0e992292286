// A finished job, as the checks and the header writer see it.
#pragma once

#include "project/plan.h"

#include <kiln/reflection.h>

typedef struct ReflectedJob {
    const Job *job;
    const KilnReflection *reflection;
    Strings files;              // that it was compiled from
    Bytes output;               // only where its signatures are checked
    const SourceReader *reader; // of those files; NULL for the disk
} ReflectedJob;

typedef ARRAY(ReflectedJob) ReflectedJobs;

static inline bool is_for_direct3d(const ReflectedJob *job) {
    return first_target(job->job->group->target)->family == TARGET_DXIL;
}

// As the job's language spells it: "float3x4" or "mat4x3[2]".
const char *type_spelling(Arena *arena, const ReflectedJob *job, const KilnType *type);

// Reflection has no line numbers, and release builds have none at all. So this searches the job's files for the line
// that has `name` and the most of `hints` as words. If there is none, the place is the source as a whole.
KilnLocation find_declaration(Arena *arena, const ReflectedJob *job, const char *name, Strings hints);
bool job_mentions(Arena *arena, const ReflectedJob *job, const char *text);
