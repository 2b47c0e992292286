// The payload that an amplification shader hands to its mesh shaders.
//
// A payload lies in memory as DXC lays it out: a struct, with an array for each vector or matrix, and an i32 for a
// bool.
#include "dxil/stage/state.h"

static const Instruction *definition(const Stage *stage, Id id) {
    return definition_of(stage->shader, id);
}

// Nested arrays, matrices and vectors are one flat array. Returns what that holds.
static Id flat_element(Stage *stage, Id type, uint32_t *count) {
    for (*count = 1; !is_struct(stage->shader, type) && part_count(stage, type);
         type = definition(stage, type)->operands[0])
        *count *= part_count(stage, type);
    return type;
}

static DxType *memory_type(Stage *stage, Id type) {
    uint32_t count;
    Id element = flat_element(stage, type, &count);
    if (element != type)
        return dx_array_type(memory_type(stage, element), count);
    if (!is_struct(stage->shader, type))
        return definition(stage, type)->opcode == SpvOpTypeBool ? stage->dx->i32 : type_for(stage->shader, type);
    const Instruction *record = definition(stage, type);
    DxType **members = NEW_ARRAY(stage->dx->arena, DxType *, record->operand_count);
    for (uint32_t i = 0; i < record->operand_count; i++)
        members[i] = memory_type(stage, record->operands[i]);
    return dx_struct_type(stage->shader->dx, text_format(stage->dx->arena, "struct.payload.%u", type), members,
                          record->operand_count);
}

// A `type` of 0 stands for no payload, in whose place Direct3D wants a word.
static DxType *payload_type(Stage *stage, Id type) {
    DxType *memory = type ? memory_type(stage, type) : stage->dx->i32;
    if (type && is_struct(stage->shader, type))
        return memory;
    return dx_struct_type(stage->shader->dx, text_format(stage->dx->arena, "struct.payload.%u", type), &memory, 1);
}

void measure_payload(Stage *stage) {
    FOR_EACH(const Id, id, stage->entry->interface) {
        if (definition(stage, *id)->operands[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
            stage->properties.payload_size = dx_extent(payload_type(stage, pointee_of(stage->shader, *id))).size;
    }
}

// A mesh shader asks for it once, at its start.
static DxValue *payload_of(Stage *stage, Id variable) {
    DxModule *dx = stage->dx;
    DxValue **payload = &stage->payloads[variable];
    if (*payload)
        return *payload;
    DxType *type = payload_type(stage, variable ? pointee_of(stage->shader, variable) : 0);
    if (stage->kind != KILN_STAGE_MESH) {
        *payload = dx_add_variable(type, "payload", GROUP_MEMORY);
        (*payload)->global->initializer = dx_undefined(type);
        return *payload;
    }
    DxPosition position = dx_move_to_entry(dx);
    *payload = dx_call(stage->shader, DX_GET_MESH_PAYLOAD, type, NULL, 0);
    dx->position = position;
    return *payload;
}

// The index into a flat array, from the steps that go into it.
static DxValue *flat_index(Stage *stage, const PointerStep *steps, uint32_t count, bool is_by_columns) {
    DxModule *dx = stage->dx;
    DxValue *index = dx_number(dx, 0);
    for (uint32_t i = 0; i < count; i++) {
        const PointerStep *step = &steps[is_by_columns && i + 2 >= count ? 2 * count - 3 - i : i];
        index = dx_binary(dx, OP_ADD, dx_binary(dx, OP_MUL, index, dx_number(dx, part_count(stage, step->whole))),
                          step->index);
    }
    return index;
}

static DxValue *address_in(Stage *stage, DxValue *payload, Id type, const PointerStep *steps, uint32_t depth) {
    DxModule *dx = stage->dx;
    DxValues indices = {0};
    ARRAY_PUSH(dx->arena, indices, payload);
    for (uint32_t i = is_struct(stage->shader, type); i < 2; i++)
        ARRAY_PUSH(dx->arena, indices, dx_number(dx, 0));
    bool is_by_columns = false;
    for (uint32_t i = 0, end; i < depth; i = end) {
        end = i + 1;
        if (is_struct(stage->shader, steps[i].whole)) {
            is_by_columns = own_decoration(stage, steps[i].whole, (uint32_t)steps[i].index->bits, DIRECT3D_BY_COLUMNS);
            ARRAY_PUSH(dx->arena, indices, steps[i].index);
            continue;
        }
        while (end < depth && !is_struct(stage->shader, steps[end].whole))
            end++;
        ARRAY_PUSH(dx->arena, indices, flat_index(stage, steps + i, end - i, is_by_columns));
    }
    return dx_address(dx, indices.items, indices.count, true);
}

DxValue *payload_address(Shader *shader, Pointer pointer) {
    Stage *stage = shader->stage_state;
    Id variable = pointer.root->result;
    return address_in(stage, payload_of(stage, variable), pointee_of(stage->shader, variable), pointer.steps,
                      pointer.depth);
}

static bool has_parts(Stage *stage, Id type) {
    return is_struct(stage->shader, type) || part_count(stage, type);
}

DxValue *load_payload(Stage *stage, Pointer pointer) {
    if (has_parts(stage, pointer.type))
        return load_parts(stage->shader, pointer);
    DxModule *dx = stage->dx;
    DxValue *value = dx_load(dx, payload_address(stage->shader, pointer));
    return definition(stage, pointer.type)->opcode == SpvOpTypeBool ? dx_is_nonzero(dx, value) : value;
}

static void store_into(Stage *stage, DxValue *payload, Id type, Pointer pointer, DxValue *value) {
    DxModule *dx = stage->dx;
    if (!count_copied_parts(stage->shader, value->type))
        return;

    for (uint32_t i = 0; i < part_count(stage, pointer.type); i++)
        store_into(stage, payload, type, pointer_step(stage->shader, pointer, dx_number(dx, i)),
                   dx_extract(dx, value, i));
    if (!has_parts(stage, pointer.type))
        dx_store(dx, dx_cast(dx, OP_ZEXT, value, memory_type(stage, pointer.type)),
                 address_in(stage, payload, type, pointer.steps, pointer.depth));
}

void store_payload(Stage *stage, Pointer pointer, DxValue *value) {
    Id variable = pointer.root->result;
    if (stage->kind == KILN_STAGE_MESH)
        dxil_error(stage->shader, "a mesh shader cannot change its payload [stage-variable-access]");
    else
        store_into(stage, payload_of(stage, variable), pointee_of(stage->shader, variable), pointer, value);
}

DxValue *dispatch_mesh(Stage *stage, DxValue *const *counts, Id given) {
    bool is_value = given && (definition(stage, given)->opcode != SpvOpVariable);
    Id type = is_value ? definition(stage, given)->type : given ? pointee_of(stage->shader, given) : 0;
    DxType *memory = payload_type(stage, type);
    DxValue *payload = is_value ? dx_alloca(stage->dx, memory, IS_ZEROED) : payload_of(stage, given);
    if (is_value)
        store_into(stage, payload, type, (Pointer){.type = type, .steps = &(PointerStep){0}},
                   value_for(stage->shader, given));
    stage->properties.payload_size = dx_extent(memory).size;
    if (stage->properties.payload_size < sizeof(uint32_t))
        return dxil_error(stage->shader, "a payload must have at least 4 bytes [empty-payload]");
    return dx_call(stage->shader, DX_DISPATCH_MESH, memory, LIST(counts[0], counts[1], counts[2], payload));
}
