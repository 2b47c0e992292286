#include "ir/opcodes.h"
#include "llvm/lift/lifter.h"

AddressSpace address_space_of(SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassFunction: return SPACE_FUNCTION;
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassCrossWorkgroup: return SPACE_GLOBAL;
    case SpvStorageClassUniformConstant: return SPACE_CONSTANT;
    case SpvStorageClassWorkgroup: return SPACE_WORKGROUP;
    case SpvStorageClassGeneric: return SPACE_GENERIC;
    case SpvStorageClassInput: return SPACE_INPUT;
    case SpvStorageClassOutput: return SPACE_OUTPUT;
    case SpvStorageClassPrivate: return SPACE_PRIVATE;
    case SpvStorageClassStorageBuffer: return SPACE_STORAGE_BUFFER;
    case SpvStorageClassUniform: return SPACE_UNIFORM;
    case SpvStorageClassPushConstant: return SPACE_PUSH_CONSTANT;
    default: return (AddressSpace)(SPACE_OTHER + storage);
    }
}

bool points_to_handles(const Lifter *lifter, const Instruction *pointer_type) {
    if (lifter->is_kernel || pointer_type->operands[0] != SpvStorageClassUniformConstant)
        return false;
    SpvOp opcode = definition_of(lifter, innermost_type(lifter, pointer_type->operands[1]))->opcode;
    return opcode == SpvOpTypeImage || opcode == SpvOpTypeSampler || opcode == SpvOpTypeSampledImage ||
           opcode == SpvOpTypeAccelerationStructureKHR;
}

static LLVMTypeRef image_type(Lifter *lifter, const char *name, const Instruction *image) {
    LLVMTypeRef texel = lift_type(lifter, image->operands[0]);
    unsigned numbers[7] = {0}, count = lifter->is_kernel ? 7 : 6;
    for (unsigned i = 0; i < count && i + 1 < image->operand_count; i++)
        numbers[i] = image->operands[i + 1];
    name = text_format(lifter->arena, "spirv.%s%s", is_signed(lifter, image->operands[0]) ? "Signed" : "", name);
    return LLVMTargetExtTypeInContext(lifter->ir->context, name, &texel, 1, numbers, count);
}

static LLVMTypeRef struct_type(Lifter *lifter, const Instruction *definition) {
    LLVMTypeRef *members = NEW_ARRAY(lifter->arena, LLVMTypeRef, definition->operand_count);
    for (uint32_t i = 0; i < definition->operand_count; i++)
        members[i] = lift_type(lifter, definition->operands[i]);
    const char *name = name_of(lifter, definition->result);
    LLVMTypeRef type = LLVMStructCreateNamed(lifter->ir->context, *name ? name : "structtype");
    LLVMStructSetBody(type, members, definition->operand_count,
                      decoration_of(lifter, definition->result, SpvDecorationCPacked) != NULL);
    return type;
}

static LLVMTypeRef function_type(Lifter *lifter, const Instruction *definition) {
    LLVMTypeRef *types = NEW_ARRAY(lifter->arena, LLVMTypeRef, definition->operand_count);
    for (uint32_t i = 0; i < definition->operand_count; i++)
        types[i] = lift_type(lifter, definition->operands[i]);
    return LLVMFunctionType(types[0], types + 1, definition->operand_count - 1u, false);
}

static LLVMTypeRef opaque_type(Lifter *lifter, const Instruction *definition) {
    const char *name = text_format(lifter->arena, "spirv.%s", opcode_name(definition->opcode) + strlen("OpType"));
    if (definition->opcode == SpvOpTypeAccelerationStructureKHR)
        name = "spirv.AccelerationStructureKHR";
    return LLVMTargetExtTypeInContext(lifter->ir->context, name, NULL, 0, definition->operands,
                                      definition->operand_count);
}

static LLVMTypeRef make_type(Lifter *lifter, const Instruction *definition) {
    LLVMContextRef context = lifter->ir->context;
    const uint32_t *operands = definition->operands;
    switch (definition->opcode) {
    case SpvOpTypeVoid: return LLVMVoidTypeInContext(context);
    case SpvOpTypeBool: return LLVMInt1TypeInContext(context);
    case SpvOpTypeInt: return LLVMIntTypeInContext(context, operands[0]);
    case SpvOpTypeFloat:
        return operands[0] == 16   ? LLVMHalfTypeInContext(context)
               : operands[0] == 32 ? LLVMFloatTypeInContext(context)
                                   : LLVMDoubleTypeInContext(context);
    case SpvOpTypeVector: return LLVMVectorType(lift_type(lifter, operands[0]), operands[1]);
    case SpvOpTypeMatrix: return LLVMArrayType2(lift_type(lifter, operands[0]), operands[1]);
    case SpvOpTypeArray: return LLVMArrayType2(lift_type(lifter, operands[0]), fixed_value(lifter, operands[1]));
    case SpvOpTypeRuntimeArray: return LLVMArrayType2(lift_type(lifter, operands[0]), 0);
    case SpvOpTypeStruct: return struct_type(lifter, definition);
    case SpvOpTypeOpaque: return LLVMStructCreateNamed(context, (const char *)operands);
    case SpvOpTypeFunction: return function_type(lifter, definition);
    case SpvOpTypePointer:
        return points_to_handles(lifter, definition) ? lift_type(lifter, operands[1])
                                                     : LLVMPointerTypeInContext(context, address_space_of(operands[0]));
    case SpvOpTypeImage: return image_type(lifter, "Image", definition);
    case SpvOpTypeSampledImage: return image_type(lifter, "SampledImage", definition_of(lifter, operands[0]));
    case SpvOpTypeSampler:
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
    case SpvOpTypePipe:
    case SpvOpTypePipeStorage:
    case SpvOpTypeNamedBarrier:
    case SpvOpTypeAccelerationStructureKHR:
    case SpvOpTypeRayQueryKHR: return opaque_type(lifter, definition);
    default:
        ir_fail(lifter->ir, KILN_SEVERITY_UNSUPPORTED, "lifting the type %s [cannot-lift]",
                opcode_name(definition->opcode));
        return lifter->ir->i32;
    }
}

LLVMTypeRef lift_type(Lifter *lifter, Id id) {
    if (!lifter->notes[id].type)
        lifter->notes[id].type = make_type(lifter, definition_of(lifter, id));
    return lifter->notes[id].type;
}
