// Follows SPIR-V's pointers to their variables, and sends each load and store to the part that has their storage class.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

Pointer pointer_step(Shader *shader, Pointer pointer, DxValue *index) {
    DxModule *dx = shader->dx;
    PointerStep *steps = arena_allocate_raw(dx->arena, (pointer.depth + 1) * sizeof *steps);
    for (uint32_t i = 0; i < pointer.depth; i++)
        steps[i] = pointer.steps[i];
    steps[pointer.depth++] = (PointerStep){pointer.type, dx_resize(dx, index, dx->i32, true)};
    pointer.steps = steps;
    if (pointer.storage == SpvStorageClassUniform && kind_of(shader, pointer.type) == SpvOpTypeVector &&
        is_strict(shader) && dx_is_number(index) && index->bits >= definition_of(shader, pointer.type)->operands[1])
        dxil_error(shader, "this index is outside a vector in a constant buffer [index-out-of-bounds]");
    bool is_member = is_struct(shader, pointer.type);
    pointer.type = part_type(shader, pointer.type, is_member ? (uint32_t)index->bits : 0);
    return pointer;
}

bool is_pointer_id(const Shader *shader, Id id) {
    const Instruction *definition = definition_of(shader, id);
    return definition && definition->type && definition_of(shader, definition->type)->opcode == SpvOpTypePointer;
}

static bool is_derived(const Instruction *pointer) {
    return pointer->opcode == SpvOpAccessChain || pointer->opcode == SpvOpInBoundsAccessChain ||
           pointer->opcode == SpvOpCopyObject;
}

const Instruction *root_of(const Shader *shader, Id pointer) {
    const Instruction *definition = definition_of(shader, pointer);
    while (is_derived(definition))
        definition = definition_of(shader, definition->operands[0]);
    return definition;
}

Pointer pointer_of(Shader *shader, Id id) {
    const Instruction *definition = definition_of(shader, id);
    if (!is_derived(definition)) {
        static const PointerStep no_steps[1];
        const Instruction *type = definition_of(shader, definition->type);
        return (Pointer){
            .root = definition, .storage = type->operands[0], .type = type->operands[1], .steps = no_steps};
    }
    Pointer pointer = pointer_of(shader, definition->operands[0]);
    pointer.is_non_uniform |= (definition->flags & VALUE_NON_UNIFORM) != 0;
    for (uint32_t i = 1; i < definition->operand_count; i++) {
        pointer.is_non_uniform |= (definition_of(shader, definition->operands[i])->flags & VALUE_NON_UNIFORM) != 0;
        pointer = pointer_step(shader, pointer, operand(shader, definition, i));
    }
    return pointer;
}

typedef struct Memory {
    DxValue *(*load)(Shader *shader, Pointer pointer);
    void (*store)(Shader *shader, Pointer pointer, DxValue *value);
} Memory;

static DxValue *refuse_load(Shader *shader, Pointer pointer) {
    dxil_lacks(shader, pointer.storage == SpvStorageClassPhysicalStorageBuffer
                           ? "pointers to buffers"
                           : "pointers that are chosen at run time, nor memory of this kind");
    return dx_undefined(type_for(shader, pointer.type));
}

static void refuse_store(Shader *shader, Pointer pointer, DxValue *value) {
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

DxValue *load_pointer(Shader *shader, Pointer pointer) {
    DxValue *value = pointer.storage == SpvStorageClassInput ? load_wave_built_in(shader, pointer) : NULL;
    return value ? value : memory_of(shader, pointer).load(shader, pointer);
}

void store_pointer(Shader *shader, Pointer pointer, DxValue *value) {
    memory_of(shader, pointer).store(shader, pointer, value);
}

bool count_copied_parts(Shader *shader, DxType *type) {
    enum { MOST_COPIED_PARTS = 500000 };
    if (type->kind != TYPE_VECTOR)
        shader->copied_parts += dx_part_count(type);
    if (shader->copied_parts > MOST_COPIED_PARTS)
        dxil_error(
            shader,
            "copying and clearing arrays and structs takes more than the limit of %d loads and stores [copy-limit]",
            MOST_COPIED_PARTS);
    return !has_failed(shader);
}

bool count_scalars(Shader *shader, DxType *type) {
    for (uint32_t i = 0; i < dx_part_count(type) && type->kind != TYPE_VECTOR && !has_failed(shader); i++)
        count_scalars(shader, dx_part_type(type, i));
    return count_copied_parts(shader, type);
}

DxValue *load_parts(Shader *shader, Pointer pointer) {
    DxType *type = type_for(shader, pointer.type);
    if (!count_copied_parts(shader, type))
        return dx_undefined(type);
    DxValue **parts = NEW_ARRAY(shader->dx->arena, DxValue *, dx_part_count(type));
    for (uint32_t i = 0; i < dx_part_count(type); i++) {
        parts[i] = load_pointer(shader, pointer_step(shader, pointer, dx_number(shader->dx, i)));
        if (has_failed(shader))
            return dx_undefined(type);
    }
    return dx_compose(type, parts);
}

void store_parts(Shader *shader, Pointer pointer, DxValue *value) {
    if (!count_copied_parts(shader, value->type))
        return;

    for (uint32_t i = 0; i < dx_part_count(value->type); i++)
        store_pointer(shader, pointer_step(shader, pointer, dx_number(shader->dx, i)),
                      dx_extract(shader->dx, value, i));
}

DxValue *translate_access(Shader *shader, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {

    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return dx_undefined(type_for(shader, instruction->type));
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
        DxValue *value = instruction->opcode == SpvOpStore ? operand(shader, instruction, 1)
                                                           : load_pointer(shader, pointer_of(shader, operands[1]));
        store_pointer(shader, pointer_of(shader, operands[0]), value);
        return nothing(shader);
    }
    default: return NULL;
    }
}
