// Instructions that LLVM has no form for, as calls to functions that are named after them.
#include "ir/names.h"
#include "ir/opcodes.h"
#include "llvm/lift/lifter.h"

// Intrinsics for derivatives are not declared convergent, though they read the neighbours' values.
static bool is_derivative(const char *name) {
    return text_starts_with(name, "llvm.spv.dd") || text_starts_with(name, "llvm.spv.fwidth");
}

LLVMValueRef call_function(Lifter *lifter, LLVMValueRef function, LLVMValueRef *arguments, uint32_t count) {
    bool is_convergent =
        lifter->token && (ir_has_attribute(function, "convergent") || is_derivative(ir_name(function)));
    LLVMOperandBundleRef bundle =
        is_convergent ? LLVMCreateOperandBundle("convergencectrl", strlen("convergencectrl"), &lifter->token, 1) : NULL;
    LLVMValueRef call = LLVMBuildCallWithOperandBundles(lifter->builder, LLVMGlobalGetValueType(function), function,
                                                        arguments, count, &bundle, is_convergent, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    if (is_convergent && is_derivative(ir_name(function)))
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, ir_attribute(lifter->ir, "convergent", 0));
    return call;
}

LLVMValueRef call_llvm_intrinsic(Lifter *lifter, const char *name, LLVMTypeRef overload, LLVMValueRef *arguments,
                                 uint32_t count) {
    return call_function(lifter, ir_intrinsic(lifter->ir, name, &overload, overload != NULL), arguments, count);
}

static bool contains_any(const char *name, const char *const *parts) {
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts != NULL;
}

#define CONTAINS_ANY(name, ...) contains_any(name, (const char *const[]){__VA_ARGS__, NULL})

LLVMValueRef call_builtin(Lifter *lifter, const char *name, LLVMTypeRef result, LiftedArguments arguments,
                          bool is_pure) {
    LLVMValueRef *values = NEW_ARRAY(lifter->arena, LLVMValueRef, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        values[i] = arguments.items[i].value;
        is_pure &= LLVMGetTypeKind(LLVMTypeOf(values[i])) != LLVMPointerTypeKind;
    }
    LLVMValueRef function = ir_declare(lifter->ir, mangle(lifter, name, arguments), result, values, arguments.count);
    if (!LLVMGetFirstUse(function)) {
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        ir_add_attribute(lifter->ir, function, "nounwind");
        if (is_pure) {
            ir_add_attribute(lifter->ir, function, "memory"); // with the value 0, which is "none"
            ir_add_attribute(lifter->ir, function, "willreturn");
        }
        if (!strstr(name, "BuiltIn") &&
            CONTAINS_ANY(name, "Group", "Subgroup", "Barrier", "ImplicitLod", "QueryLod", "Fwidth", "Interlock"))
            ir_add_attribute(lifter->ir, function, "convergent");
    }
    return call_function(lifter, function, values, arguments.count);
}

static CallArgument argument_of(Lifter *lifter, Id id, bool is_unsigned) {
    const Instruction *definition = definition_of(lifter, id);
    if (definition->opcode == SpvOpFunction)
        return (CallArgument){.value = lifter->notes[id].value};
    const Instruction *type = definition_of(lifter, definition->type);
    Id element = type->opcode == SpvOpTypePointer ? type->operands[1] : type->result;
    return (CallArgument){value_of(lifter, id), type->result,
                          lifter->is_kernel ? is_unsigned : !is_signed(lifter, element), false};
}

static LiftedArguments arguments_of(Lifter *lifter, const Instruction *instruction, uint32_t first, uint32_t end,
                                    bool is_unsigned) {
    LiftedArguments arguments = {0};
    for (uint32_t i = first; i < end; i++) {
        uint32_t word = instruction->operands[i];
        ARRAY_PUSH(lifter->arena, arguments,
                   operand_is_id(lifter->module, instruction, i)
                       ? argument_of(lifter, word, is_unsigned)
                       : (CallArgument){.value = ir_number(lifter->ir, word)});
    }
    return arguments;
}

static bool has_unsigned_operands(const char *name) {
    return (name[0] == 'U' && name[1] < 'a') || CONTAINS_ANY(name, "UTo", "UMin", "UMax");
}

// The result's type is part of the name wherever the operands do not tell it.
static const char *core_name(Lifter *lifter, const Instruction *instruction, const char *name) {
    Buffer text = {.arena = lifter->arena};
    // The translator leaves the prefix off this one.
    buffer_format(&text, "%s%s", lifter->is_kernel && instruction->opcode == SpvOpSampledImage ? "" : CALL_PREFIX,
                  name);
    if (!instruction->type)
        return text.data;
    bool is_unsigned =
        lifter->is_kernel ? name[0] == 'U' || text_ends_with(name, "ToU") : !is_signed(lifter, instruction->type);
    const char *result = opencl_type_name(lifter, instruction->type, is_unsigned);
    if (result && CONTAINS_ANY(name, "Convert", "Image", "Dot", "Clock", "Get"))
        buffer_format(&text, "_R%s", result);
    const Decoration *rounding = decoration_of(lifter, instruction->result, SpvDecorationFPRoundingMode);
    buffer_format(&text, "%s%s",
                  decoration_of(lifter, instruction->result, SpvDecorationSaturatedConversion) ? "_sat" : "",
                  rounding ? rounding_suffix(rounding->values[0]) : "");
    return text.data;
}

static LLVMTypeRef result_type(Lifter *lifter, const Instruction *instruction) {
    return instruction->type ? lift_type(lifter, instruction->type) : LLVMVoidTypeInContext(lifter->ir->context);
}

static LLVMValueRef lift_core(Lifter *lifter, const Instruction *instruction) {
    SpvOp opcode =
        instruction->opcode == SpvOpAtomicCompareExchangeWeak ? SpvOpAtomicCompareExchange : instruction->opcode;
    if (!opcode_info(opcode))
        return refuse(lifter, text_format(lifter->arena, "opcode %u", opcode));
    const char *name = opcode_name(opcode) + strlen("Op");
    bool is_pure = CONTAINS_ANY(name, "ImageSample", "Fetch", "Gather", "ImageQuery", "BitField", "Convert", "Dot",
                                "Extended", "Carry", "Borrow", "Quantize");
    LiftedArguments arguments =
        arguments_of(lifter, instruction, 0, instruction->operand_count, has_unsigned_operands(name));
    return with_precision(lifter, call_builtin(lifter, core_name(lifter, instruction, name),
                                               result_type(lifter, instruction), arguments, is_pure));
}

static LLVMValueRef call_printf(Lifter *lifter, LiftedArguments arguments) {
    LLVMValueRef *values = NEW_ARRAY(lifter->arena, LLVMValueRef, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        values[i] = arguments.items[i].value;
    LLVMTypeRef format = LLVMTypeOf(values[0]), type = LLVMFunctionType(lifter->ir->i32, &format, 1, true);
    LLVMValueRef function = LLVMGetOrInsertFunction(lifter->ir->module, "printf", strlen("printf"), type);
    LLVMValueRef call = LLVMBuildCall2(lifter->builder, type, function, values, arguments.count, "");
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

// In OpenCL C, vloadn is vload4 and vstore_halfn_r is vstore_half4_rte: the last operand, a literal, goes into the
// name.
static LLVMValueRef lift_vector_access(Lifter *lifter, const Instruction *instruction, const char *name) {
    bool loads = text_starts_with(name, "vload"), rounds = text_ends_with(name, "_r");
    size_t length = strlen(name) - (rounds ? strlen("_r") : 0);
    bool has_count = name[length - 1] == 'n';
    LiftedArguments arguments =
        arguments_of(lifter, instruction, 2, instruction->operand_count - (rounds || (loads && has_count)), false);
    arguments.items[!loads].is_unsigned = true;
    arguments.items[1].points_to_const = loads;
    uint32_t count = ir_part_count(loads ? result_type(lifter, instruction) : LLVMTypeOf(arguments.items[0].value));
    name = text_format(lifter->arena, "%.*s%.0u%s", (int)length - has_count, name, count,
                       rounds ? rounding_suffix(instruction->operands[instruction->operand_count - 1]) : "");
    return call_builtin(lifter, name, result_type(lifter, instruction), arguments, false);
}

// OpenCL C tells s_max, u_max and fmax_common apart by their operands.
static LLVMValueRef lift_opencl(Lifter *lifter, const Instruction *instruction, const char *name) {
    if (text_starts_with(name, "vload") || text_starts_with(name, "vstore"))
        return lift_vector_access(lifter, instruction, name);
    bool is_unsigned = text_starts_with(name, "u_") || text_equal(name, "nan");
    LiftedArguments arguments = arguments_of(lifter, instruction, 2, instruction->operand_count, is_unsigned);
    if (text_equal(name, "printf"))
        return call_printf(lifter, arguments);
    if (CONTAINS_ANY(name, "upsample", "shuffle", "prefetch"))
        ARRAY_LAST(arguments).is_unsigned = true;
    arguments.items[0].points_to_const = text_equal(name, "prefetch");
    if (text_starts_with(name, "s_") || text_starts_with(name, "u_"))
        name += 2;
    else if (text_equal(name, "fclamp") || text_ends_with(name, "_common"))
        name = text_from_bytes(lifter->arena, (Bytes){name + 1, strcspn(name + 1, "_")});
    return with_precision(lifter, call_builtin(lifter, name, result_type(lifter, instruction), arguments, true));
}

const char *instruction_set_of(const Lifter *lifter, const Instruction *extended) {
    return (const char *)definition_of(lifter, extended->operands[0])->operands;
}

static LLVMValueRef lift_debug_printf(Lifter *lifter, const Instruction *instruction) {
    CallArgument format = {
        .value = LLVMBuildGlobalString(
            lifter->builder, (const char *)definition_of(lifter, instruction->operands[2])->operands, "format")};
    LiftedArguments arguments = {0};
    ARRAY_PUSH(lifter->arena, arguments, format);
    for (uint32_t i = 3; i < instruction->operand_count; i++)
        ARRAY_PUSH(lifter->arena, arguments, argument_of(lifter, instruction->operands[i], false));
    return call_builtin(lifter, CALL_PREFIX "DebugPrintf", result_type(lifter, instruction), arguments, false);
}

static LLVMValueRef lift_extended(Lifter *lifter, const Instruction *instruction) {
    const char *set = instruction_set_of(lifter, instruction);
    uint32_t number = instruction->operands[1];
    if (text_equal(set, "OpenCL.std") && opencl_instruction_name(number))
        return lift_opencl(lifter, instruction, opencl_instruction_name(number));
    if (text_equal(set, "GLSL.std.450") && glsl_instruction_name(number)) {
        const char *name = text_format(lifter->arena, CALL_PREFIX GLSL_CALL_PREFIX "%s", glsl_instruction_name(number));
        LiftedArguments arguments = arguments_of(lifter, instruction, 2, instruction->operand_count, false);
        return with_precision(lifter, call_builtin(lifter, name, result_type(lifter, instruction), arguments, true));
    }
    if (text_equal(set, "NonSemantic.DebugPrintf"))
        return lift_debug_printf(lifter, instruction);
    if (is_only_information(set))
        return NULL;
    return refuse(lifter, text_format(lifter->arena, "the instruction set %s", set));
}

LLVMValueRef lift_as_call(Lifter *lifter, const Instruction *instruction) {
    return instruction->opcode == SpvOpExtInst ? lift_extended(lifter, instruction) : lift_core(lifter, instruction);
}
