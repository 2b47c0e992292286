// What only mesh and amplification shaders have: the payload, the indices, and the two calls that must happen once.
//
// A payload lies in memory as DXC lays it out: a struct, with an array for each vector or matrix, and an i32 for a
// bool.
#include "dxil/stage/state.h"

static const Instruction *definition(const Stage *stage, Id id) {
    return definition_of(&stage->shader->lifter, id);
}

static bool is_struct(const Stage *stage, Id type) {
    return definition(stage, type)->opcode == SpvOpTypeStruct;
}

// Nested arrays, matrices and vectors are one flat array. Returns what that holds.
static Id flat_element(Stage *stage, Id type, uint32_t *count) {
    for (*count = 1; !is_struct(stage, type) && part_count(stage, type); type = definition(stage, type)->operands[0])
        *count *= part_count(stage, type);
    return type;
}

static LLVMTypeRef memory_type(Stage *stage, Id type) {
    uint32_t count;
    Id element = flat_element(stage, type, &count);
    if (element != type)
        return LLVMArrayType2(memory_type(stage, element), count);
    if (!is_struct(stage, type))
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
    if (type && is_struct(stage, type))
        return memory;
    return dx_struct(stage->shader, text_format(stage->ir->arena, "struct.payload.%u", type), &memory, 1);
}

static uint32_t size_of(const Stage *stage, LLVMTypeRef type) {
    return (uint32_t)MIN(LLVMABISizeOfType(LLVMGetModuleDataLayout(stage->ir->module), type), UINT32_MAX);
}

static Id pointee_of(const Stage *stage, Id variable) {
    return definition(stage, definition(stage, variable)->type)->operands[1];
}

void measure_payload(Stage *stage) {
    FOR_EACH(const Id, id, stage->entry->interface) {
        if (definition(stage, *id)->operands[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
            stage->properties.payload_size = size_of(stage, payload_type(stage, pointee_of(stage, *id)));
    }
}

// A mesh shader asks for it once, at its start.
static LLVMValueRef payload_of(Stage *stage, Id variable) {
    Ir *ir = stage->ir;
    LLVMValueRef *payload = &stage->payloads[variable];
    if (*payload)
        return *payload;
    LLVMTypeRef type = payload_type(stage, variable ? pointee_of(stage, variable) : 0);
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
    for (uint32_t i = is_struct(stage, type); i < 2; i++)
        ARRAY_PUSH(ir->arena, indices, ir_number(ir, 0));
    bool is_by_columns = false;
    for (uint32_t i = 0, end; i < depth; i = end) {
        end = i + 1;
        if (is_struct(stage, steps[i].whole)) {
            is_by_columns = own_decoration(stage, steps[i].whole, (uint32_t)LLVMConstIntGetZExtValue(steps[i].index),
                                           DIRECT3D_BY_COLUMNS);
            ARRAY_PUSH(ir->arena, indices, steps[i].index);
            continue;
        }
        while (end < depth && !is_struct(stage, steps[end].whole))
            end++;
        ARRAY_PUSH(ir->arena, indices, flat_index(stage, steps + i, end - i, is_by_columns));
    }
    return LLVMBuildInBoundsGEP2(ir->builder, payload_type(stage, type), payload, indices.items, indices.count, "");
}

LLVMValueRef payload_address(Shader *shader, Pointer pointer) {
    Stage *stage = shader->stage_state;
    Id variable = pointer.root->result;
    return address_in(stage, payload_of(stage, variable), pointee_of(stage, variable), pointer.steps, pointer.depth);
}

static bool has_parts(Stage *stage, Id type) {
    return is_struct(stage, type) || part_count(stage, type);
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
        dxil_error(stage->shader, "a mesh shader cannot change its payload");
    else
        store_into(stage, payload_of(stage, variable), pointee_of(stage, variable), pointer, value);
}

bool holds_indices(const Stage *stage, Id variable) {
    const Decoration *built_in = own_decoration(stage, variable, NO_MEMBER, SpvDecorationBuiltIn);
    return built_in && built_in->values[0] >= SpvBuiltInPrimitivePointIndicesEXT &&
           built_in->values[0] <= SpvBuiltInPrimitiveTriangleIndicesEXT;
}

void store_indices(Stage *stage, Pointer pointer, LLVMValueRef value) {
    Ir *ir = stage->ir;
    uint32_t count = ir_part_count(LLVMTypeOf(value));
    if (pointer.depth > 1)
        dxil_error(stage->shader, "for Direct3D a primitive's indices must be written all at once");
    else if (count != stage->properties.output_topology + 1)
        dxil_error(stage->shader, "a primitive of this topology has %u indices", stage->properties.output_topology + 1);
    else
        dx_call(stage->shader, DX_EMIT_INDICES, NULL,
                VALUES(pointer.steps[0].index, ir_extract(ir, value, 0), ir_extract(ir, value, 1),
                       count > 2 ? ir_extract(ir, value, 2) : NULL));
}

// `given` is a payload's variable, its value, or 0.
static LLVMValueRef dispatch(Stage *stage, const LLVMValueRef *counts, Id given) {
    bool is_value = given && (definition(stage, given)->opcode != SpvOpVariable);
    Id type = is_value ? definition(stage, given)->type : given ? pointee_of(stage, given) : 0;
    LLVMTypeRef memory = payload_type(stage, type);
    LLVMValueRef payload = is_value ? stage_local(stage, memory) : payload_of(stage, given);
    if (is_value)
        store_into(stage, payload, type, (Pointer){.type = type, .steps = &(Step){0}},
                   value_of(&stage->shader->lifter, given));
    stage->properties.payload_size = size_of(stage, memory);
    if (stage->properties.payload_size < sizeof(uint32_t))
        return dxil_error(stage->shader, "a payload must have at least 4 bytes");
    return dx_call(stage->shader, DX_DISPATCH_MESH, memory, VALUES(counts[0], counts[1], counts[2], payload));
}

// Vulkan's instruction ends the shader, and may stand in several places. They meet at the function's exit.
static LLVMValueRef end_with_dispatch(Stage *stage, const Instruction *instruction) {
    Ir *ir = stage->ir;
    LLVMTypeRef type = LLVMArrayType2(ir->i32, 3);
    LLVMValueRef counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = operand(stage->shader, instruction, i);
    if (!stage->group_counts)
        stage->group_counts = stage_local(stage, type);
    if (instruction->operand_count > 3)
        stage->dispatched = instruction->operands[3];
    LLVMBuildStore(ir->builder, ir_compose(ir, type, counts), stage->group_counts);
    return LLVMBuildRetVoid(ir->builder);
}

void dispatch_at_exit(Stage *stage) {
    Ir *ir = stage->ir;
    LLVMTypeRef type = LLVMArrayType2(ir->i32, 3);
    LLVMValueRef all = stage->group_counts ? LLVMBuildLoad2(ir->builder, type, stage->group_counts, "")
                                           : LLVMConstNull(type),
                 counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = ir_extract(ir, all, i);
    dispatch(stage, counts, stage->dispatched);
}

LLVMValueRef lift_mesh_instruction(Shader *shader, const Instruction *instruction) {
    Stage *stage = shader->stage_state;
    if (instruction->opcode == SpvOpEmitMeshTasksEXT)
        return end_with_dispatch(stage, instruction);
    if (instruction->opcode == SpvOpExtInst &&
        (instruction->operands[1] != DX_DISPATCH_MESH ||
         !text_equal(instruction_set_of(&shader->lifter, instruction), DIRECT3D_SET)))
        return NULL;
    stage->last_mesh_call = instruction;
    if (instruction->opcode == SpvOpSetMeshOutputsEXT)
        return dx_call(shader, DX_SET_MESH_OUTPUT_COUNTS, NULL,
                       VALUES(operand(shader, instruction, 0), operand(shader, instruction, 1)));
    LLVMValueRef counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = operand(shader, instruction, 2 + i);
    return dispatch(stage, counts, instruction->operands[5]);
}

// The call, if there is exactly one.
static LLVMValueRef only_call(Stage *stage, DxOperation operation, const char *name) {
    Values instructions = ir_instructions(stage->ir, stage->function);
    LLVMValueRef found = NULL;
    FOR_EACH(LLVMValueRef, instruction, instructions) {
        if (dx_operation_of(*instruction) != operation)
            continue;
        if (found)
            stage_error(stage, stage->last_mesh_call, "for Direct3D a shader can have only one call to %s", name);
        found = *instruction;
    }
    return found;
}

void check_mesh_calls(Stage *stage) {
    bool is_mesh = stage->kind == KILN_STAGE_MESH;
    if (!is_mesh && stage->kind != KILN_STAGE_TASK)
        return;
    const char *name = !is_mesh ? "DispatchMesh" : stage->is_from_hlsl ? "SetMeshOutputCounts" : "SetMeshOutputsEXT";
    Flow flow = flow_of(stage->ir->arena, stage->function);
    Values early = instructions_before(stage->ir->arena, &flow,
                                       only_call(stage, is_mesh ? DX_SET_MESH_OUTPUT_COUNTS : DX_DISPATCH_MESH, name));
    FOR_EACH(LLVMValueRef, instruction, early) {
        DxOperation operation = dx_operation_of(*instruction);
        if (is_mesh ? is_output_store(operation) || operation == DX_EMIT_INDICES
                    : LLVMIsAReturnInst(*instruction) != NULL)
            stage_error(stage, stage->last_mesh_call, "%s must be called on every path %s", name,
                        is_mesh ? "that writes an output, and before it does" : "through the shader");
    }
}
