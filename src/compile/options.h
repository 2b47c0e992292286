// Everything that decides what a job gives, apart from the content of files.
#pragma once

#include "base/stages.h"
#include "compile/arguments.h"
#include "compile/targets.h"
#include "cross/cross.h"
#include "glsl/glsl.h"
#include "hlsl/hlsl.h"

#include <kiln/options.h>

enum { DEFINE_LIMIT = 8192 };

typedef enum Emit {
    EMIT_BINARY, // what the target runs
    EMIT_SPIRV,
    EMIT_SPIRV_TEXT,
    EMIT_PREPROCESSED,
    EMIT_LLVM,
    EMIT_DXIL,
    EMIT_DXIL_BITCODE,
} Emit;

typedef enum Warnings { WARNINGS_SHOWN, WARNINGS_HIDDEN, WARNINGS_AS_ERRORS } Warnings;

typedef enum DebugVariables {
    DEBUG_VARIABLES_AUTO, // where the source is embedded
    DEBUG_VARIABLES_OFF,
    DEBUG_VARIABLES_ON,
    DEBUG_VARIABLES_WITH_SOURCE
} DebugVariables;

// For DXIL.
typedef struct ContainerOptions {
    bool is_root_signature; // the job gives nothing else
    const char *root_signature_define;
    bool strip_debug, strip_reflection, strip_root_signature;
    bool keep_reflection;     // in the code too
    uint32_t validator_minor; // 0 unless a version 1.N is named
    bool hash_source, has_private_pdb;
    bool all_resources_bound, resources_may_alias;
    const char *debug_name;
} ContainerOptions;

typedef struct CompileOptions {
    const char *source;
    KilnLanguage language;
    KilnStage stage;
    const char *entry;
    const Target *target;
    Targets next_targets;   // the user's own, each of which takes the output of the one before
    uint32_t spirv_version; // 0 for the target's own
    Emit emit;
    Strings defines; // each name is there once
    Strings include_folders;
    Strings forced_includes;
    const char *binding_table, *binding_table_define;
    bool legacy_macro_expansion, ignore_line_directives, searches_as_glslc;
    KilnOptimize optimize;
    KilnDebugInfo debug_info;
    Warnings warnings;
    Strings error_warnings; // the names of those that are errors whatever `warnings` says
    Strings plain_warnings; // and of those that `warnings` does not make errors
    bool validate;
    const char *compiler;         // NULL for Kiln's own
    const char *optimizer_passes; // spirv-opt's flags with commas between, in place of its usual passes
    DebugVariables debug_variables;
    Strings compiler_flags;           // passed to it as they are
    const char *tessellation_partner; // from the source's folder
    uint32_t patch_size;              // 0: as many control points come in as go out
    HlslOptions hlsl;
    GlslOptions glsl;
    ContainerOptions container;
    CrossOptions cross;
    Settings settings; // those that gave all of the above
} CompileOptions;

// The one table of compile options: manifest keys, and the flags of `kiln compile`, DXC and glslc.
extern const Option compile_options[];

// The key must be in the table.
Setting compile_setting(const char *key, const char *value);

// Whether each setting of the option adds to the earlier ones.
bool option_is_list(const Option *option);

// Starts from the defaults. Returns NULL, or a message.
const char *compile_options_from(Arena *arena, const char *source, Settings settings, CompileOptions *options);

static inline KilnStage chosen_stage(const CompileOptions *options) {
    return options->stage ? options->stage : stage_from_path(options->source);
}

static inline uint32_t chosen_spirv_version(const CompileOptions *options) {
    return options->spirv_version ? options->spirv_version : options->target->spirv_version;
}

// Whether Kiln's own front end compiles it.
static inline bool is_own_hlsl(const CompileOptions *options) {
    return options->language == KILN_LANGUAGE_HLSL && !options->compiler;
}

static inline bool runs_other_programs(const CompileOptions *options) {
    return options->compiler || options->next_targets.count;
}

// Whether the source is a module already.
static inline bool is_given_module(const CompileOptions *options) {
    return !options->compiler &&
           (options->language == KILN_LANGUAGE_SPIRV || options->language == KILN_LANGUAGE_SPIRV_TEXT);
}

static inline bool is_dxil(const CompileOptions *options) {
    return options->emit >= EMIT_DXIL || options->target->family == TARGET_DXIL;
}

static inline bool keeps_lines(const CompileOptions *options) {
    return options->debug_info == KILN_DEBUG_LINES || options->debug_info == KILN_DEBUG_SOURCE ||
           options->debug_variables >= DEBUG_VARIABLES_ON;
}

// The length of the macro's name in "NAME", "NAME=VALUE" or "NAME(a)=VALUE".
static inline size_t define_name_length(const char *define) {
    return strcspn(define, "=(");
}
