// SPV_NV_mesh_shader has built-ins where its successor has instructions, one array for all of the indices, and stage
// variables for the members of the payload.
#include "hlsl/stage/entry.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"
#include "ir/code.h"

bool uses_nv_meshes(const Lowerer *lowerer) {
    return lowerer->target->has_vk_attributes && !asks_for_extension(lowerer, "SPV_EXT_mesh_shader") &&
           (lowerer->module->version < SPIRV_1_4 || asks_for_extension(lowerer, "SPV_NV_mesh_shader"));
}

StageNode *declare_nv_indices(Interface *interface, Type *corners, uint32_t count) {
    Lowerer *lowerer = interface->lowerer;
    Type *all = type_array(lowerer->types, scalar_type(lowerer, SCALAR_UINT), count * corners->leaf_count);
    StageNode *leaf = declare_built_in(interface, SpvBuiltInPrimitiveIndicesNV, all, (Port){.is_output = true});
    leaf->type = corners;
    leaf->vertex_count = count;
    leaf->is_spread = leaf->is_flattened = true;
    return leaf;
}

static void transfer_leaf(Lowerer *lowerer, Place place, uint32_t offset, SpvStorageClass class, const char *name) {
    Storage storage = {.class = class, .layout = LAYOUT_STAGE};
    Id type = stored_type(lowerer, place.type, storage),
       *variable = shared_id(lowerer, "task", OPERANDS(class, offset, type));
    if (!*variable) {
        const char *prefix = class == SpvStorageClassOutput ? "out" : "in";
        *variable = add_variable(lowerer, class, type, text_format(lowerer->arena, "%s.var.%s", prefix, name), 0);
        decorate_once(lowerer, *variable, NO_MEMBER, SpvDecorationPerTaskNV);
        module_decorate(lowerer->module, *variable, NO_MEMBER, SpvDecorationOffset, OPERANDS(offset));
    }
    Place shared = memory_place(*variable, place.type, storage);
    bool is_sent = class == SpvStorageClassOutput;
    store(lowerer, is_sent ? shared : place, load(lowerer, is_sent ? place : shared));
}

// Copies the payload to the stage's outputs, or from its inputs.
static void transfer(Lowerer *lowerer, Place place, uint32_t offset, SpvStorageClass class, const char *name) {
    if (place.type->kind != TYPE_STRUCT) {
        transfer_leaf(lowerer, place, offset, class, name);
        return;
    }
    MemberCursor cursor = start_members(place.type, LAYOUT_RELAXED_STD430);
    FOR_EACH(Field *const, entry, place.type->record->fields) {
        const Field *field = *entry;
        if (field->bit_offset)
            continue;
        place_member(&cursor, field);
        Place member = place_member_of(lowerer, place, field);
        transfer(lowerer, field->bit_width ? whole_of(member) : member, offset + cursor.offset, class,
                 field->declared.name ? field->declared.name->text : name);
    }
}

Place read_nv_payload(Lowerer *lowerer, Type *type) {
    Place copy = new_local(lowerer, type, NULL);
    transfer(lowerer, copy, 0, SpvStorageClassInput, "payload");
    return value_place(load(lowerer, copy), type);
}

static Id count_variable(Lowerer *lowerer, SpvBuiltIn built_in) {
    return built_in_variable(lowerer, built_in, SpvStorageClassOutput, scalar_type(lowerer, SCALAR_UINT));
}

static Place payload_place(const Lowerer *lowerer, Id pointer) {
    for (Variable *const *variable = lowerer->program->globals.items;; variable++) {
        const Place *place = known_place(lowerer, *variable);
        if (lowerer->variables[(*variable)->number].is_task_payload && place && place->base == pointer)
            return *place;
    }
}

// OpEmitMeshTasksEXT ends a block of its own. Its replacement branches to the next block, so the shader goes on.
static void replace_dispatch(Lowerer *lowerer, Block *block, Instruction *dispatch) {
    Type *number = scalar_type(lowerer, SCALAR_UINT);
    const uint32_t *operands = dispatch->operands;
    instruction_remove(&block->code, dispatch);
    lowerer->block = block;
    lowerer->line = dispatch->line;
    transfer(lowerer, payload_place(lowerer, operands[3]), 0, SpvStorageClassOutput, "payload");
    Id count = lower_binary(lowerer, TOKEN_STAR, number, operands[0],
                            lower_binary(lowerer, TOKEN_STAR, number, operands[1], operands[2]));
    emit_effect(lowerer, SpvOpStore, OPERANDS(count_variable(lowerer, SpvBuiltInTaskCountNV), count));
    emit_branch(lowerer, &(Label){block->next->label, true});
}

static void make_payload_shared(Instruction *global) {
    if ((global->opcode == SpvOpTypePointer || global->opcode == SpvOpVariable) &&
        global->operands[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
        global->operands[0] = SpvStorageClassWorkgroup;
}

void use_nv_mesh_built_ins(Lowerer *lowerer) {
    FOR_EACH_CODE(instruction, lowerer->module) {
        if (instruction->opcode == SpvOpEmitMeshTasksEXT) {
            replace_dispatch(lowerer, block, instruction);
        } else if (instruction->opcode == SpvOpSetMeshOutputsEXT) {
            instruction->opcode = SpvOpStore;
            instruction->operands[0] = count_variable(lowerer, SpvBuiltInPrimitiveCountNV);
        }
    }
}

void use_nv_mesh_models(Module *module) {
    FOR_EACH_INSTRUCTION(global, module->globals)
        make_payload_shared(global);
    FOR_EACH(EntryPoint, entry, module->entry_points) {
        if (entry->model == SpvExecutionModelTaskEXT || entry->model == SpvExecutionModelMeshEXT)
            entry->model = entry->model == SpvExecutionModelTaskEXT ? SpvExecutionModelTaskNV : SpvExecutionModelMeshNV;
    }
}
