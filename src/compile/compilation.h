// What the steps of a job share: its thread's session, its options and its results so far.
#pragma once

#include "compile/disk.h"
#include "compile/options.h"
#include "container/container.h"
#include "container/dxc_interfaces.h"
#include "preprocess/preprocess.h"
#include "spirv/tools.h"
#include "llvm/client.h"

// An outside DXC's library. Only a worker may load it, since a crash there fails just one job.
typedef struct LoadedDxc {
    bool may_load;
    Stamp checked_program;
    bool is_dxc_program;
    Stamp library; // 0 until one has been tried
    DxcCreateFunction *create;
} LoadedDxc;

// What one thread keeps from job to job.
typedef struct Session {
    SourceReader reader;
    SourceCache *sources;
    HlslCheckpoints *checkpoints; // NULL until an HLSL job has run
    GlslCompiler glsl;
    LlvmConnection *llvm;
    LoadedDxc dxc;
    Arena memory;
    Map results; // see session_result
    bool has_removed_abandoned_folders;
} Session;

void session_start(Session *session, SourceReader reader);
void session_end(Session *session);
// A cache for steps that jobs often repeat: the value is a Bytes, or NULL. Keys of different steps differ in size.
// The entry lasts until the next call.
MapEntry *session_result(Session *session, Bytes key);
void session_keep_result(Session *session, MapEntry *entry, Bytes result);

// One job. Its results, from `diagnostics` on, last until the next job of the session.
typedef struct Compilation {
    Arena *arena;
    Session *session;
    const CompileOptions *options;
    Bytes content; // if `data` is not NULL it stands for the source file's bytes
    bool wants_reflection;
    bool wants_mentions;       // the preprocessor's outline, and from compilation_check what each name stands for
    const bool *needed_values; // may be NULL; see GlslJob

    Diagnostics diagnostics;
    Preprocessed preprocessed; // once `sources` in it is set
    Inputs inputs;             // what the compiler really read and tried
    Bytes output, reflection;
    RootSignatureSource root_signature; // from the entry point's attribute
    Container container;                // of DXIL, with the parts that `output` is stripped of
    bool module_was_known;              // an equal module had been validated and optimised before
    bool confirms_needed_values;        // see GlslResult
} Compilation;

Compilation compilation_create(Arena *arena, Session *session, const CompileOptions *options);

// What a front end gives.
typedef struct Translation {
    Bytes binary;   // `data` is NULL after errors, and for a module that goes straight to DXIL
    Module *module; // if the front end has more to tell reflection than the binary does
    BlockRules rules;
    Bytes reflection_parts; // that DXC gave beside a container
} Translation;

// An error in the source as a whole.
PRINTF_LIKE(2) void compilation_fail(Compilation *compilation, const char *format, ...);
// For work of Kiln's own, in which a few lines of source can ask for any amount of memory. At the limit it is left
// unfinished, and the job fails.
void compilation_limit_memory(Compilation *compilation, void (*work)(void *), void *context);
