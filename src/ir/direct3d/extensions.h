// What a module on its way to DXIL says beyond SPIR-V. Such a module is not valid, and only src/dxil reads it.
#pragma once

#include "ir/direct3d/operations.h"

typedef enum DxOperation {
#define ROW(name, number, ...) DX_##name = (number),
    DIRECT3D_OPERATIONS(ROW)
#undef ROW
        DX_OPERATION_COUNT
} DxOperation;

// An operation that SPIR-V has no instruction for is an OpExtInst, and works lane by lane. One whose operands alone
// decide its result is in GLSL.std.450, as DIRECT3D_PURE plus its number, so that the passes may merge and remove it.
// Any other has its own number, in the set DIRECT3D_SET.
enum { DIRECT3D_PURE = 0x1000 };
#define DIRECT3D_SET "Kiln.Direct3D"
// The type of a hit object, which is a value here, unlike SPIR-V's own. No shader has another use for this type.
#define DIRECT3D_HIT_OBJECT_TYPE SpvOpTypeEvent

// Containers are laid out for version 1.VALIDATOR_MINOR of the validator, unless the shader model needs a later one or
// the job names another. The oldest that a job may name is 1.OLDEST_VALIDATOR_MINOR.
enum { VALIDATOR_MINOR = 8, OLDEST_VALIDATOR_MINOR = 5 };
// The last shader model 6.N that DXIL is written for, and the last that is no preview.
enum { NEWEST_DXIL_MINOR = 10, NEWEST_RELEASED_MINOR = 9 };
// The N of lib_6_x, a library that is not signed and is only for DXC's linker.
enum { LINKER_MODEL_MINOR = 15 };

// Where the numbers of Kiln's own decorations and execution modes start.
enum {
    DIRECT3D_FACTS = 0x4B490000, // HlslFacts
    DIRECT3D_STAGE_FACTS = DIRECT3D_FACTS + 0x100,
    DIRECT3D_RESOURCE_FACTS = DIRECT3D_FACTS + 0x200,
    DIRECT3D_LIBRARY_FACTS = DIRECT3D_FACTS + 0x300,
};
