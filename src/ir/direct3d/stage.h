// What the HLSL front end tells src/dxil/stage beyond SPIR-V. No variable of an entry point's parameters is a built-in
// there: its semantic, in its HlslFacts, says what it is.
#pragma once

#include "ir/direct3d/extensions.h"

// Decorations.
enum {
    // Of a stage variable, with the values below. Variables with one number are rows of one signature element.
    DIRECT3D_ELEMENT = DIRECT3D_STAGE_FACTS,
    DIRECT3D_BY_COLUMNS, // of a matrix in a payload
    DIRECT3D_PHASE,      // of a bool input that tells a hull shader's patch function from its other one
    DIRECT3D_BUILT_IN,   // for reflection alone: the SpvBuiltIn that a stage variable would be for Vulkan
};

enum { ELEMENT_NUMBER, ELEMENT_FLAGS, ELEMENT_MATRIX_ROWS, ELEMENT_MATRIX_COLUMNS };

typedef enum ElementFlag {
    ELEMENT_PER_VERTEX = 1,        // its outermost array is over vertices or primitives
    ELEMENT_BY_COLUMNS = 2,        // each column of its matrices takes a row
    ELEMENT_OF_PATCH_FUNCTION = 4, // an input of the patch function, or that function's view of the output patch
} ElementFlag;

// Execution modes.
enum {
    DIRECT3D_WAVE_SIZE = DIRECT3D_STAGE_FACTS + 0x10, // the least, the most, the preferred; 0 if not given
    DIRECT3D_MAX_TESSELLATION,                        // a float
    DIRECT3D_SPACING_POWER_OF_TWO,
    DIRECT3D_OUTPUT_LINES,
    DIRECT3D_INPUT_CONTROL_POINTS, // the number of control points
    DIRECT3D_STREAM,               // the stream's number
    DIRECT3D_SHARED_LIMIT,         // in bytes
    DIRECT3D_PACK_OPTIMIZED,
    DIRECT3D_ENTRY_POINT, // its variables follow this file's conventions, and not Vulkan's
};
