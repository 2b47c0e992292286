// SPIRV-Tools: the assembler, the disassembler, the validator and the optimiser.
#pragma once

#include "base/diagnostics.h"

typedef enum BlockRules { BLOCK_RULES_STRICT, BLOCK_RULES_RELAXED, BLOCK_RULES_SCALAR } BlockRules;

// One job's use of the tools. Failures are reported against `path`.
typedef struct SpirvTools {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *path;
    int environment; // a spv_target_env, set by spirv_choose_environment
} SpirvTools;

typedef struct OptimizerOptions {
    bool for_size;
    bool preserve_bindings;
    const char *passes; // spirv-opt's flags with commas between; NULL for its usual ones
} OptimizerOptions;

// `name` is as in "vulkan1.1" or "spv1.4". A `spirv_version` other than 0 widens it to take that version.
bool spirv_choose_environment(SpirvTools *tools, const char *name, uint32_t spirv_version);

// `data` is NULL in the result of a call that failed.
Bytes spirv_assemble(const SpirvTools *tools, Bytes text);
Bytes spirv_disassemble(const SpirvTools *tools, Bytes binary);

typedef struct SpirvFlaw {
    const char *message; // NULL if the module is valid
    size_t instruction;  // counted from 1
} SpirvFlaw;

SpirvFlaw spirv_find_flaw(const SpirvTools *tools, Bytes binary, BlockRules rules);
// The module must be valid.
Bytes spirv_optimize(const SpirvTools *tools, Bytes binary, OptimizerOptions options);
// Rewrites coherent and volatile variables, and barriers, in the terms of the Vulkan memory model.
Bytes spirv_use_vulkan_memory_model(const SpirvTools *tools, Bytes binary);

// Whether they are older than those in Kiln's packages.
bool spirv_tools_are_old(void);
// Follows an error of theirs with a note, if a newer version may be the mend.
void spirv_note_if_too_old(const SpirvTools *tools, const char *message);
