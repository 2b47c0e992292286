// The payload that an amplification shader hands to its mesh shaders.
//
// A payload lies in memory as DXC lays it out: a struct, with an array for each vector or matrix, and an i32 for a
// bool.
#include "dxil/stage/state.h"

static const Instruction *definition(const Stage *stage, Id id) {
    return definition_of(&stage->shader->lifter, id);
}

// Nested arrays, matrices and vectors are one flat array. Returns what that holds.
static Id flat_element(Stage *stage, Id type, uint32_t *count) {
    for (*count = 1; !is_struct(stage->shader, type) && part_count(stage, type);
         type = definition(stage, type)->operands[0])
        *count *= part_count(stage, type);
    return type;
}

static LLVMTypeRef memory_type(Stage *stage, Id type) {
    uint32_t count;
    Id element = flat_element(stage, type, &count);
    if (element != type)
        return LLVMArrayType2(memory_type(stage, element), count);
    if (!is_struct(stage->shader, type))
        return definition(stage, type)->opcode == SpvOpTypeBool ? stage->ir->i32
                                                                : lift_type(&stage->shader->lifter, type);
    const Instruction *record = definition(stage, type);
    LLVMTypeRef *members = NEW_ARRAY(stage->ir->arena, LLVMTypeRef, record->operand_count);
    for (uint32_t i = 0; i < record->operand_count; i++)
        members[i] = memory_type(stage, record->operands[i]);
    return dx_struct(stage->shader, text_format(stage->ir->arena, "struct.payload.%u", type), members,
                     record->operand_count);
}

// A `type` of 0 stands for no payload, in whose place Direct3D wants a word.
static LLVMTypeRef payload_type(Stage *stage, Id type) {
    LLVMTypeRef memory = type ? memory_type(stage, type) : stage->ir->i32;
    if (type && is_struct(stage->shader, type))
        return memory;
    return dx_struct(stage->shader, text_format(stage->ir->arena, "struct.payload.%u", type), &memory, 1);
}

static uint32_t size_of(const Stage *stage, LLVMTypeRef type) {
    return (uint32_t)MIN(LLVMABISizeOfType(LLVMGetModuleDataLayout(stage->ir->module), type), UINT32_MAX);
}

void measure_payload(Stage *stage) {
    FOR_EACH(const Id, id, stage->entry->interface) {
        if (definition(stage, *id)->operands[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
            stage->properties.payload_size = size_of(stage, payload_type(stage, pointee_of(stage->shader, *id)));
    }
}

// A mesh shader asks for it once, at its start.
static LLVMValueRef payload_of(Stage *stage, Id variable) {
    Ir *ir = stage->ir;
    LLVMValueRef *payload = &stage->payloads[variable];
    if (*payload)
        return *payload;
    LLVMTypeRef type = payload_type(stage, variable ? pointee_of(stage->shader, variable) : 0);
    if (stage->kind != KILN_STAGE_MESH) {
        *payload = LLVMAddGlobalInAddressSpace(ir->module, type, "payload", SPACE_WORKGROUP);
        LLVMSetInitializer(*payload, LLVMGetUndef(type));
        return *payload;
    }
    LLVMBasicBlockRef block = LLVMGetInsertBlock(ir->builder),
                      entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
    LLVMPositionBuilder(ir->builder, entry, LLVMGetBasicBlockTerminator(entry));
    *payload = dx_call(stage->shader, DX_GET_MESH_PAYLOAD, type, NULL, 0);
    LLVMPositionBuilderAtEnd(ir->builder, block);
    return *payload;
}

// The index into a flat array, from the steps that go into it.
static LLVMValueRef flat_index(Stage *stage, const Step *steps, uint32_t count, bool is_by_columns) {
    Ir *ir = stage->ir;
    LLVMValueRef index = ir_number(ir, 0);
    for (uint32_t i = 0; i < count; i++) {
        const Step *step = &steps[is_by_columns && i + 2 >= count ? 2 * count - 3 - i : i];
        index = LLVMBuildAdd(ir->builder,
                             LLVMBuildMul(ir->builder, index, ir_number(ir, part_count(stage, step->whole)), ""),
                             step->index, "");
    }
    return index;
}

static LLVMValueRef address_in(Stage *stage, LLVMValueRef payload, Id type, const Step *steps, uint32_t depth) {
    Ir *ir = stage->ir;
    Values indices = {0};
    for (uint32_t i = is_struct(stage->shader, type); i < 2; i++)
        ARRAY_PUSH(ir->arena, indices, ir_number(ir, 0));
    bool is_by_columns = false;
    for (uint32_t i = 0, end; i < depth; i = end) {
        end = i + 1;
        if (is_struct(stage->shader, steps[i].whole)) {
            is_by_columns = own_decoration(stage, steps[i].whole, (uint32_t)LLVMConstIntGetZExtValue(steps[i].index),
                                           DIRECT3D_BY_COLUMNS);
            ARRAY_PUSH(ir->arena, indices, steps[i].index);
            continue;
        }
        while (end < depth && !is_struct(stage->shader, steps[end].whole))
            end++;
        ARRAY_PUSH(ir->arena, indices, flat_index(stage, steps + i, end - i, is_by_columns));
    }
    return LLVMBuildInBoundsGEP2(ir->builder, payload_type(stage, type), payload, indices.items, indices.count, "");
}

LLVMValueRef payload_address(Shader *shader, Pointer pointer) {
    Stage *stage = shader->stage_state;
    Id variable = pointer.root->result;
    return address_in(stage, payload_of(stage, variable), pointee_of(stage->shader, variable), pointer.steps,
                      pointer.depth);
}

static bool has_parts(Stage *stage, Id type) {
    return is_struct(stage->shader, type) || part_count(stage, type);
}

LLVMValueRef load_payload(Stage *stage, Pointer pointer) {
    if (has_parts(stage, pointer.type))
        return load_parts(stage->shader, pointer);
    LLVMBuilderRef builder = stage->ir->builder;
    LLVMValueRef value =
        LLVMBuildLoad2(builder, memory_type(stage, pointer.type), payload_address(stage->shader, pointer), "");
    return definition(stage, pointer.type)->opcode == SpvOpTypeBool ? LLVMBuildIsNotNull(builder, value, "") : value;
}

static void store_into(Stage *stage, LLVMValueRef payload, Id type, Pointer pointer, LLVMValueRef value) {
    Ir *ir = stage->ir;
    if (!count_copied_parts(stage->shader, LLVMTypeOf(value)))
        return;
    Parts parts = parts_of(ir, value);
    for (uint32_t i = 0; i < part_count(stage, pointer.type); i++)
        store_into(stage, payload, type, pointer_step(stage->shader, pointer, ir_number(ir, i)), part_at(parts, i));
    if (!has_parts(stage, pointer.type))
        LLVMBuildStore(ir->builder, LLVMBuildZExtOrBitCast(ir->builder, value, memory_type(stage, pointer.type), ""),
                       address_in(stage, payload, type, pointer.steps, pointer.depth));
}

void store_payload(Stage *stage, Pointer pointer, LLVMValueRef value) {
    Id variable = pointer.root->result;
    if (stage->kind == KILN_STAGE_MESH)
        dxil_error(stage->shader, "a mesh shader cannot change its payload [stage-variable-access]");
    else
        store_into(stage, payload_of(stage, variable), pointee_of(stage->shader, variable), pointer, value);
}

LLVMValueRef dispatch_mesh(Stage *stage, const LLVMValueRef *counts, Id given) {
    bool is_value = given && (definition(stage, given)->opcode != SpvOpVariable);
    Id type = is_value ? definition(stage, given)->type : given ? pointee_of(stage->shader, given) : 0;
    LLVMTypeRef memory = payload_type(stage, type);
    LLVMValueRef payload = is_value ? stage_local(stage, memory) : payload_of(stage, given);
    if (is_value)
        store_into(stage, payload, type, (Pointer){.type = type, .steps = &(Step){0}},
                   value_of(&stage->shader->lifter, given));
    stage->properties.payload_size = size_of(stage, memory);
    if (stage->properties.payload_size < sizeof(uint32_t))
        return dxil_error(stage->shader, "a payload must have at least 4 bytes [empty-payload]");
    return dx_call(stage->shader, DX_DISPATCH_MESH, memory, VALUES(counts[0], counts[1], counts[2], payload));
}
