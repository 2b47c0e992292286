// Follows SPIR-V's pointers to their variables, and sends each load and store to the part that has their storage class.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

Pointer pointer_step(Shader *shader, Pointer pointer, LLVMValueRef index) {
    Ir *ir = shader->ir;
    Step *steps = arena_allocate_raw(ir->arena, (pointer.depth + 1) * sizeof *steps);
    for (uint32_t i = 0; i < pointer.depth; i++)
        steps[i] = pointer.steps[i];
    steps[pointer.depth++] = (Step){pointer.type, LLVMBuildIntCast2(ir->builder, index, ir->i32, true, "")};
    pointer.steps = steps;
    if (pointer.storage == SpvStorageClassUniform && kind_of(shader, pointer.type) == SpvOpTypeVector &&
        is_strict(shader) && LLVMIsAConstantInt(index) &&
        LLVMConstIntGetZExtValue(index) >= definition_of(&shader->lifter, pointer.type)->operands[1])
        dxil_error(shader, "this index is outside a vector in a constant buffer [index-out-of-bounds]");
    bool is_member = is_struct(shader, pointer.type);
    pointer.type = part_type(&shader->lifter, pointer.type, is_member ? (uint32_t)LLVMConstIntGetZExtValue(index) : 0);
    return pointer;
}

bool is_pointer_id(const Shader *shader, Id id) {
    const Instruction *definition = definition_of(&shader->lifter, id);
    return definition && definition->type &&
           definition_of(&shader->lifter, definition->type)->opcode == SpvOpTypePointer;
}

static bool is_derived(const Instruction *pointer) {
    return pointer->opcode == SpvOpAccessChain || pointer->opcode == SpvOpInBoundsAccessChain ||
           pointer->opcode == SpvOpCopyObject;
}

const Instruction *root_of(const Shader *shader, Id pointer) {
    const Instruction *definition = definition_of(&shader->lifter, pointer);
    while (is_derived(definition))
        definition = definition_of(&shader->lifter, definition->operands[0]);
    return definition;
}

Pointer pointer_of(Shader *shader, Id id) {
    const Instruction *definition = definition_of(&shader->lifter, id);
    if (!is_derived(definition)) {
        static const Step no_steps[1];
        const Instruction *type = definition_of(&shader->lifter, definition->type);
        return (Pointer){
            .root = definition, .storage = type->operands[0], .type = type->operands[1], .steps = no_steps};
    }
    Pointer pointer = pointer_of(shader, definition->operands[0]);
    pointer.is_non_uniform |= (definition->flags & VALUE_NON_UNIFORM) != 0;
    for (uint32_t i = 1; i < definition->operand_count; i++) {
        pointer.is_non_uniform |=
            (definition_of(&shader->lifter, definition->operands[i])->flags & VALUE_NON_UNIFORM) != 0;
        pointer = pointer_step(shader, pointer, operand(shader, definition, i));
    }
    return pointer;
}

typedef struct Memory {
    LLVMValueRef (*load)(Shader *shader, Pointer pointer);
    void (*store)(Shader *shader, Pointer pointer, LLVMValueRef value);
} Memory;

static LLVMValueRef refuse_load(Shader *shader, Pointer pointer) {
    dxil_lacks(shader, pointer.storage == SpvStorageClassPhysicalStorageBuffer
                           ? "pointers to buffers"
                           : "pointers that are chosen at run time, nor memory of this kind");
    return LLVMGetPoison(lift_type(&shader->lifter, pointer.type));
}

static void refuse_store(Shader *shader, Pointer pointer, LLVMValueRef value) {
    (void)value;
    refuse_load(shader, pointer);
}

static Memory memory_of(const Shader *shader, Pointer pointer) {
    static const Memory ray_built_in = {load_ray_built_in, refuse_store}, none = {refuse_load, refuse_store};
    if (pointer.root->opcode != SpvOpVariable)
        return none;
    switch (pointer.storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassWorkgroup: return (Memory){load_local, store_local};
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return (Memory){load_resource, store_resource};
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return shader->routine->stage >= KILN_STAGE_RAY_GENERATION
                   ? ray_built_in
                   : (Memory){load_stage_variable, store_stage_variable};
    default: return none;
    }
}

LLVMValueRef load_pointer(Shader *shader, Pointer pointer) {
    LLVMValueRef value = pointer.storage == SpvStorageClassInput ? load_wave_built_in(shader, pointer) : NULL;
    return value ? value : memory_of(shader, pointer).load(shader, pointer);
}

void store_pointer(Shader *shader, Pointer pointer, LLVMValueRef value) {
    memory_of(shader, pointer).store(shader, pointer, value);
}

bool count_copied_parts(Shader *shader, LLVMTypeRef type) {
    enum { MOST_COPIED_PARTS = 500000 };
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        shader->copied_parts += ir_part_count(type);
    if (shader->copied_parts > MOST_COPIED_PARTS)
        dxil_error(
            shader,
            "copying and clearing arrays and structs takes more than the limit of %d loads and stores [copy-limit]",
            MOST_COPIED_PARTS);
    return !has_failed(shader);
}

Parts parts_of(Ir *ir, LLVMValueRef whole) {
    Parts parts = {ir, whole, NEW_ARRAY(ir->arena, LLVMValueRef, ir_part_count(LLVMTypeOf(whole)))};
    for (; LLVMIsAInsertValueInst(whole) && LLVMGetNumIndices(whole) == 1; whole = LLVMGetOperand(whole, 0))
        if (!parts.inserted[LLVMGetIndices(whole)[0]])
            parts.inserted[LLVMGetIndices(whole)[0]] = LLVMGetOperand(whole, 1);
    return parts;
}

LLVMValueRef part_at(Parts parts, uint32_t index) {
    return parts.inserted[index] ? parts.inserted[index] : ir_extract(parts.ir, parts.whole, index);
}

LLVMValueRef load_parts(Shader *shader, Pointer pointer) {
    LLVMTypeRef type = lift_type(&shader->lifter, pointer.type);
    if (!count_copied_parts(shader, type))
        return LLVMGetPoison(type);
    LLVMValueRef *parts = NEW_ARRAY(shader->ir->arena, LLVMValueRef, ir_part_count(type));
    for (uint32_t i = 0; i < ir_part_count(type); i++) {
        parts[i] = load_pointer(shader, pointer_step(shader, pointer, ir_number(shader->ir, i)));
        if (has_failed(shader))
            return LLVMGetPoison(type);
    }
    return ir_compose(shader->ir, type, parts);
}

void store_parts(Shader *shader, Pointer pointer, LLVMValueRef value) {
    if (!count_copied_parts(shader, LLVMTypeOf(value)))
        return;
    Parts parts = parts_of(shader->ir, value);
    for (uint32_t i = 0; i < ir_part_count(LLVMTypeOf(value)); i++)
        store_pointer(shader, pointer_step(shader, pointer, ir_number(shader->ir, i)), part_at(parts, i));
}

LLVMValueRef lift_access(Shader *shader, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpVariable: start_local(shader, instruction); return nothing(shader);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return nothing(shader);
    case SpvOpCopyObject: return is_pointer_id(shader, instruction->result) ? nothing(shader) : NULL;
    case SpvOpBitcast:
    case SpvOpConvertUToPtr:
    case SpvOpConvertPtrToU:
        return is_pointer_id(shader, instruction->result) || is_pointer_id(shader, operands[0])
                   ? dxil_lacks(shader, "pointers to buffers")
                   : NULL;
    case SpvOpLoad: {
        Pointer pointer = pointer_of(shader, operands[0]);
        pointer.is_non_uniform |= (instruction->flags & VALUE_NON_UNIFORM) != 0;
        return load_pointer(shader, pointer);
    }
    case SpvOpStore:
    case SpvOpCopyMemory: {
        LLVMValueRef value = instruction->opcode == SpvOpStore ? operand(shader, instruction, 1)
                                                               : load_pointer(shader, pointer_of(shader, operands[1]));
        store_pointer(shader, pointer_of(shader, operands[0]), value);
        return nothing(shader);
    }
    default: return NULL;
    }
}
