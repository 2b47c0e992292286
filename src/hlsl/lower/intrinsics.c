// Evaluates an intrinsic's arguments, hands it to its group, and stores its outputs. Also those that are in no group.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/stage_places.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>

// Older SPIR-V headers lack NonSemantic.DebugBreak.
enum { DEBUG_BREAK_INSTRUCTION = 1 };
enum { MOST_COMPONENTWISE_ARGUMENTS = 3 };

uint32_t code_for(const Intrinsic *row, Scalar scalar) {
    return scalar_is_float(scalar) ? row->code : scalar_info[scalar].is_signed ? row->signed_code : row->unsigned_code;
}

static _Noreturn void reject_form(const Operation *operation) {
    if (operation->row->lowering == LOWER_ATOMIC && operation->row->detail == 64)
        reject_unsupported(operation->lowerer,
                           "64-bit atomic operations on a byte address buffer in Vulkan [byte-buffer-atomic-64]");
    reject_unsupported(operation->lowerer, "this form of '%s' has no counterpart in %s [intrinsic-for-other-target]",
                       operation->row->name, operation->lowerer->target->name);
}

void require_model(const Operation *operation, uint32_t minor) {
    if (!model_at_least(operation->lowerer->program, SHADER_MODEL_6(minor)))
        reject(operation->lowerer, "this form of '%s' needs shader model 6.%u [intrinsic-model]", operation->row->name,
               minor);
}

Id emit_with_arguments(const Operation *operation, SpvOp opcode, const uint32_t *leading, uint32_t leading_count,
                       uint32_t first) {
    Lowerer *lowerer = operation->lowerer;
    uint32_t count = leading_count + operation->count - first, *operands = NEW_ARRAY(lowerer->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = i < leading_count ? leading[i] : operation->arguments[first + i - leading_count].value;
    if (operation->type->kind != TYPE_VOID || opcode == SpvOpExtInst)
        return emit(lowerer, opcode, operation->type, operands, count);
    emit_effect(lowerer, opcode, operands, count);
    return 0;
}

Id read_built_in(Lowerer *lowerer, SpvBuiltIn built_in, Type *type) {
    if (type->kind == TYPE_MATRIX && type->rows == 3) { // Vulkan has only the 4x3 form
        Type *transposed = type_numeric(lowerer->types, type->scalar, TYPE_MATRIX, type->columns, type->rows);
        return transpose_value(lowerer, read_built_in(lowerer, built_in, transposed), transposed);
    }
    return emit(lowerer, SpvOpLoad, type, OPERANDS(built_in_variable(lowerer, built_in, SpvStorageClassInput, type)));
}

// The terminator gets a block of its own, since the expression goes on after it.
void emit_exit(Lowerer *lowerer, SpvOp opcode, const uint32_t *operands, uint32_t count) {
    Label merge = begin_if(lowerer, constant_bits(lowerer, scalar_type(lowerer, SCALAR_BOOL), true));
    emit_terminator(lowerer, opcode, operands, count);
    end_if(lowerer, &merge);
}

static void lower_clip(Lowerer *lowerer, const Argument *argument) {
    Id is_negative =
        lower_binary(lowerer, TOKEN_LESS, argument->type, argument->value, constant_null(lowerer, argument->type));
    Label merge =
        begin_if(lowerer, reduce_bools(lowerer, is_negative, retyped(lowerer, argument->type, SCALAR_BOOL), false));
    lower_discard(lowerer);
    end_if(lowerer, &merge);
}

static void lower_execution_mode(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    uint32_t *operands = NEW_ARRAY(lowerer->arena, uint32_t, operation->count);
    for (uint32_t i = 0; i < operation->count; i++) {
        operands[i] = operation->arguments[i].value;
        if ((!i || operation->row->code == SpvOpExecutionMode) && !constant_value(lowerer, operands[i], &operands[i]))
            reject(lowerer, "an execution mode and its operands must be constants [execution-mode-operand]");
    }
    require_execution_mode(lowerer, operation->row->code, operands, operation->count);
}

static Id emit_non_semantic(const Operation *operation, const char *set, uint32_t instruction) {
    Module *module = operation->lowerer->module;
    module_require_extension(module, "SPV_KHR_non_semantic_info");
    return emit_with_arguments(operation, SpvOpExtInst, OPERANDS(module_import(module, set), instruction), 0);
}

static Id lower_other(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Intrinsic *row = operation->row;
    const Argument *first = operation->arguments;
    switch (row->lowering) {
    case LOWER_BUILT_IN: return read_built_in(lowerer, row->code, operation->type);
    case LOWER_INSTRUCTION:
        if (row->code == SpvOpIsHelperInvocationEXT && !lowerer->target->has_helper_lanes_anywhere &&
            !may_be_pixel_shader(lowerer))
            return constant_null(lowerer, operation->type);
        return emit_with_arguments(operation, row->code, NULL, 0, 0);
    case LOWER_TERMINATOR:
        if (uses_nv_rays(lowerer))
            emit_effect(lowerer, row->code == SpvOpTerminateRayKHR ? SpvOpTerminateRayNV : SpvOpIgnoreIntersectionNV,
                        NULL, 0);
        else
            emit_exit(lowerer, row->code, NULL, 0);
        return 0;
    case LOWER_CLIP: lower_clip(lowerer, first); return 0;
    case LOWER_NON_UNIFORM: {
        Id copy = emit_with_arguments(operation, SpvOpCopyObject, NULL, 0, 0);
        mark_value(lowerer, copy, VALUE_NON_UNIFORM);
        return copy;
    }
    case LOWER_INTERPOLATE: return lower_interpolation(operation);
    case LOWER_PRINT: return emit_non_semantic(operation, "NonSemantic.DebugPrintf", NonSemanticDebugPrintfDebugPrintf);
    case LOWER_DEBUG_BREAK: return emit_non_semantic(operation, "NonSemantic.DebugBreak", DEBUG_BREAK_INSTRUCTION);
    case LOWER_EMIT_VERTEX: stream_append(lowerer, &first->place, first[1].value); return 0;
    case LOWER_END_PRIMITIVE: stream_restart(lowerer, &first->place); return 0;
    case LOWER_DISPATCH_MESH: lower_mesh_dispatch(operation); return 0;
    case LOWER_TESSELLATION_FACTORS: lower_tessellation_factors(operation); return 0;
    case LOWER_EXECUTION_MODE: lower_execution_mode(operation); return 0;
    case LOWER_POINTER_CAST: return emit_with_arguments(operation, SpvOpBitcast, NULL, 0, 0);
    default: reject_form(operation);
    }
}

static Id lower_operation(const Operation *operation) {
    Lowering lowering = operation->row->lowering;
    Id direct = operation->lowerer->target->has_dxil_operations ? lower_for_direct3d(operation) : 0;
    if (direct)
        return direct;
    if (lowering < LOWER_ADD_UINT64)
        return lower_math(operation);
    if (lowering < LOWER_WAVE)
        return lower_packing(operation);
    if (lowering < LOWER_ATOMIC)
        return lower_wave(operation);
    if (lowering < LOWER_SAMPLE)
        return lower_synchronization(operation);
    if (lowering < LOWER_BUFFER_SIZE)
        return lower_image(operation);
    if (lowering < LOWER_TRACE_RAY)
        return lower_buffer(operation);
    return lowering < LOWER_BUILT_IN ? lower_ray(operation) : lower_other(operation);
}

static Id lower_row_by_row(const Operation *operation) {
    const IntrinsicParameter *parameters = operation->parameters;
    Lowerer *lowerer = operation->lowerer;
    Argument arguments[MOST_COMPONENTWISE_ARGUMENTS];
    Id results[4], outputs[MOST_COMPONENTWISE_ARGUMENTS][4];
    Operation part = *operation;
    part.arguments = arguments;
    part.type = operation->type->kind == TYPE_MATRIX ? row_type(lowerer, operation->type) : operation->type;
    uint32_t rows = operation->arguments[0].type->rows;
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < operation->count; i++) {
            arguments[i] = operation->arguments[i];
            if (parameters[i].is_componentwise)
                arguments[i].type = row_type(lowerer, arguments[i].type);
            if (parameters[i].is_componentwise && !parameters[i].is_output)
                arguments[i].value = emit_extract(lowerer, arguments[i].type, arguments[i].value, row);
        }
        results[row] = lower_operation(&part);
        for (uint32_t i = 0; i < operation->count; i++)
            outputs[i][row] = arguments[i].value;
    }
    for (uint32_t i = 0; i < operation->count; i++) {
        if (parameters[i].is_output)
            operation->arguments[i].value = emit_construct(lowerer, parameters[i].type, outputs[i], rows);
    }
    return operation->type->kind == TYPE_MATRIX ? emit_construct(lowerer, operation->type, results, rows) : 0;
}

static bool is_place(const IntrinsicParameter *parameter) {
    return parameter->is_output || (parameter->is_reference && !type_is_resource(parameter->type));
}

static void evaluate_argument(const Operation *operation, uint32_t index) {
    const IntrinsicParameter *parameter = &operation->parameters[index];
    const Expr *operand = operation->call->operands[index];
    Argument *argument = &operation->arguments[index];
    bool is_object = parameter->is_reference && operation->row->lowering != LOWER_COUNTER;
    argument->type = parameter->type;
    argument->value = is_place(parameter) ? 0 : (is_object ? lower_resource : lower_value)(operation->lowerer, operand);
    if (is_place(parameter))
        argument->place = lower_place(operation->lowerer, operand);
}

// Whether the argument's place is found before the other arguments are evaluated. An atomic's destination is not.
static bool is_found_first(const IntrinsicParameter *parameter) {
    return parameter->is_output || (parameter->is_reference && parameter->word != 'S');
}

// For Direct3D, DXC finds the object and the places of out arguments first, and then goes from right to left. The order
// shows only if an argument has effects.
static void evaluate_arguments(const Operation *operation) {
    bool goes_back = false;
    for (uint32_t i = 0; i < operation->count && operation->lowerer->target->evaluates_as_clang; i++)
        goes_back |= operation->call->operands[i]->has_effects;
    for (uint32_t i = 0; i < operation->count; i++) {
        if (!goes_back || is_found_first(&operation->parameters[i]))
            evaluate_argument(operation, i);
    }
    for (uint32_t i = operation->count; goes_back && i--;) {
        if (!is_found_first(&operation->parameters[i]))
            evaluate_argument(operation, i);
    }
}

Id lower_intrinsic(Lowerer *lowerer, const Expr *expr) {
    const IntrinsicParameter *parameters = expr->intrinsic->parameters;
    uint32_t count = expr->operand_count;
    Operation operation = {lowerer, expr->intrinsic->row, parameters, expr->type, NULL, count, expr};
    Argument *arguments = operation.arguments = arena_allocate_raw(lowerer->arena, count * sizeof(Argument));
    evaluate_arguments(&operation);
    lowerer->location = expr->location;
    if (operation.row->only == lowerer->target->lacked_intrinsics)
        reject_form(&operation);
    require_model(&operation, operation.row->model);
    bool has_rows = count && parameters[0].is_componentwise && type_is_full_matrix(parameters[0].type) &&
                    (expr->type->kind == TYPE_MATRIX || expr->type->kind == TYPE_VOID);
    Id result = has_rows ? lower_row_by_row(&operation) : lower_operation(&operation);
    for (uint32_t i = 0; i < count; i++) {
        if (parameters[i].is_output)
            store(lowerer, arguments[i].place,
                  convert_value(lowerer, arguments[i].value, arguments[i].type, arguments[i].place.type));
    }
    return result;
}
