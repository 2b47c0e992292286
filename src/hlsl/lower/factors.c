// The Process*TessFactors intrinsics, which fit raw tessellation factors to the hull shader's partitioning.
#include "hlsl/lower/stage_places.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "ir/direct3d/stage.h"

#include <spirv/unified1/GLSL.std.450.h>

// With odd spacing, an inside factor below this would leave no inside.
static const double least_odd_inside = 3;

typedef struct Fitter {
    Lowerer *lowerer;
    Type *type; // float: all works on scalars
    uint32_t spacing;
} Fitter;

typedef struct Factor {
    Id rounded, unrounded;
} Factor;

static uint32_t find_spacing(const Lowerer *lowerer, const char *name) {
    uint32_t spacing = 0;
    FOR_EACH_INSTRUCTION(instruction, lowerer->module->execution_modes) {
        uint32_t mode = instruction->operands[1];
        if ((mode < SpvExecutionModeSpacingEqual || mode > SpvExecutionModeSpacingFractionalOdd) &&
            mode != DIRECT3D_SPACING_POWER_OF_TWO)
            continue;
        if (spacing && spacing != mode)
            reject_unsupported(
                lowerer, "'%s' in a library whose hull shaders differ in [partitioning] [factors-partitioning]", name);
        spacing = mode;
    }
    if (!spacing)
        reject(lowerer, "'%s' is for hull shaders that have a [partitioning] [factors-outside-hull]", name);
    return spacing;
}

static Id number(const Fitter *fitter, double value) {
    return constant_splat(fitter->lowerer, fitter->type, value);
}

static Id apply(const Fitter *fitter, uint32_t instruction, const uint32_t *operands, uint32_t count) {
    return emit_glsl(fitter->lowerer, instruction, fitter->type, operands, count);
}

static Id within(const Fitter *fitter, Id value, double least, double most) {
    Id raised = apply(fitter, GLSLstd450NMax, OPERANDS(value, number(fitter, least)));
    return apply(fitter, GLSLstd450NMin, OPERANDS(raised, number(fitter, most)));
}

static Id up_to_power_of_two(const Fitter *fitter, Id value) {
    enum { MANTISSA = 0x7fffff };
    Lowerer *lowerer = fitter->lowerer;
    Type *word = scalar_type(lowerer, SCALAR_UINT);
    Id bits = lower_binary(lowerer, TOKEN_PLUS, word, emit(lowerer, SpvOpBitcast, word, OPERANDS(value)),
                           constant_uint(lowerer, MANTISSA));
    bits = emit(lowerer, SpvOpBitwiseAnd, word, OPERANDS(bits, constant_uint(lowerer, ~(uint32_t)MANTISSA)));
    return emit(lowerer, SpvOpBitcast, fitter->type, OPERANDS(bits));
}

static Factor fit(const Fitter *fitter, Id raw) {
    Id value = within(fitter, raw, fitter->spacing == SpvExecutionModeSpacingFractionalEven ? 2 : 1,
                      fitter->spacing == SpvExecutionModeSpacingFractionalOdd ? 63 : 64);
    if (fitter->spacing == SpvExecutionModeSpacingEqual)
        return (Factor){apply(fitter, GLSLstd450Ceil, OPERANDS(value)), value};
    return (Factor){fitter->spacing == DIRECT3D_SPACING_POWER_OF_TWO ? up_to_power_of_two(fitter, value) : value,
                    value};
}

// `instruction` gives the least or the most; 0 stands for the average.
static Id combine(const Fitter *fitter, uint32_t instruction, const Id *edges, uint32_t count) {
    Id result = edges[0];
    for (uint32_t i = 1; i < count; i++)
        result = instruction ? apply(fitter, instruction, OPERANDS(result, edges[i]))
                             : lower_binary(fitter->lowerer, TOKEN_PLUS, fitter->type, result, edges[i]);
    return instruction ? result
                       : lower_binary(fitter->lowerer, TOKEN_STAR, fitter->type, result, number(fitter, 1.0 / count));
}

// Replaces an inside factor below least_odd_inside with `other`, clamped between 1 and that bound.
static Factor unless_small(const Fitter *fitter, Factor factor, Id other) {
    Id is_small =
        lower_binary(fitter->lowerer, TOKEN_LESS, fitter->type, factor.unrounded, number(fitter, least_odd_inside));
    Id value = emit(fitter->lowerer, SpvOpSelect, fitter->type,
                    OPERANDS(is_small, within(fitter, other, 1, least_odd_inside), factor.unrounded));
    return (Factor){value, value};
}

static Factor inside_factor(const Fitter *fitter, uint32_t instruction, const Id *edges, uint32_t count, Id scale) {
    Factor factor = fit(fitter, lower_binary(fitter->lowerer, TOKEN_STAR, fitter->type,
                                             combine(fitter, instruction, edges, count), within(fitter, scale, 0, 1)));
    if (fitter->spacing != SpvExecutionModeSpacingFractionalOdd)
        return factor;
    return unless_small(fitter, factor, combine(fitter, instruction == GLSLstd450NMax ? instruction : 0, edges, count));
}

static void fit_patch(const Fitter *fitter, uint32_t instruction, Argument *arguments) {
    Lowerer *lowerer = fitter->lowerer;
    uint32_t count = arguments[0].type->leaf_count, axes = arguments[1].type->leaf_count;
    Id edges[4] = {0}, rounded[4];
    for (uint32_t i = 0; i < count; i++) {
        Id raw = extract_component(lowerer, arguments[0].value, arguments[0].type, i);
        rounded[i] = fit(fitter, raw).rounded;
        edges[i] = apply(fitter, GLSLstd450NMax, OPERANDS(raw, number(fitter, 1)));
    }
    Factor inside[2];
    for (uint32_t i = 0; i < 2; i++)
        inside[i] = i == axes ? inside[0]
                              : inside_factor(fitter, instruction, edges + (size_t)2 * i, count / axes,
                                              extract_component(lowerer, arguments[1].value, arguments[1].type, i));
    if (axes == 2 && fitter->spacing == SpvExecutionModeSpacingFractionalOdd) {
        Id greater = apply(fitter, GLSLstd450NMax, OPERANDS(inside[0].unrounded, inside[1].unrounded));
        for (uint32_t i = 0; i < 2; i++)
            inside[i] = unless_small(fitter, inside[i], greater);
    }
    arguments[2].value = from_components(lowerer, arguments[2].type, rounded);
    arguments[3].value = from_components(lowerer, arguments[3].type, (Id[]){inside[0].rounded, inside[1].rounded});
    arguments[4].value = from_components(lowerer, arguments[4].type, (Id[]){inside[0].unrounded, inside[1].unrounded});
}

void lower_tessellation_factors(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Argument *arguments = operation->arguments;
    require_portable(lowerer, operation->row->name);
    Fitter fitter = {lowerer, scalar_type(lowerer, SCALAR_FLOAT), find_spacing(lowerer, operation->row->name)};
    if (arguments[0].type->leaf_count > 1) {
        fit_patch(&fitter, operation->row->code, arguments);
        return;
    }
    for (uint32_t i = 0; i < 2; i++)
        arguments[2 + i].value = fit(&fitter, arguments[i].value).rounded;
}
