// A stage's inputs and outputs.
#include "ir/direct3d/stage.h"
#include "reflect/reflector.h"

#include <stdlib.h>

// A UserSemantic decoration has the index in its text, as in "TEXCOORD2".
static void split_semantic(Arena *arena, const char *text, ReflectedVariable *variable) {
    size_t length = strlen(text);
    while (length && text[length - 1] >= '0' && text[length - 1] <= '9')
        length--;
    variable->semantic = text_from_bytes(arena, (Bytes){text, length});
    variable->semantic_index = (uint32_t)strtoull(text + length, NULL, 10);
}

static void apply_decorations(Reflector *reflector, Id id, uint32_t member, ReflectedVariable *variable) {
    for (const Decoration *item = module_id(reflector->module, id)->decorations; item; item = item->next) {
        if (item->member != member)
            continue;
        switch ((uint32_t)item->kind) {
        case SpvDecorationLocation: variable->location = item->values[0]; break;
        case SpvDecorationComponent: variable->component = item->values[0]; break;
        case SpvDecorationIndex: variable->index = item->values[0]; break;
        case DIRECT3D_BUILT_IN:
        case SpvDecorationBuiltIn: variable->builtin = item->values[0]; break;
        case SpvDecorationFlat: variable->flat = true; break;
        case SpvDecorationNoPerspective: variable->no_perspective = true; break;
        case SpvDecorationCentroid: variable->centroid = true; break;
        case SpvDecorationSample: variable->sample = true; break;
        case SpvDecorationPatch: variable->patch = true; break;
        case SpvDecorationPerPrimitiveEXT: variable->per_primitive = true; break;
        case SpvDecorationUserSemantic: split_semantic(reflector->arena, (const char *)item->values, variable); break;
        default: break;
        }
    }
}

// Members with no location of their own follow the one before.
static void locate_members(Arena *arena, ReflectedVariable *variable) {
    ReflectedStruct *block = arena_copy(arena, variable->type.structure, sizeof *block);
    block->members.items = arena_copy(arena, block->members.items, block->members.count * sizeof(ReflectedMember));
    uint32_t next = variable->location;
    FOR_EACH(ReflectedMember, member, block->members) {
        if (member->location == REFLECTED_NONE)
            member->location = next;
        next = member->location + location_count(&member->type);
        variable->location = MIN(variable->location, member->location);
    }
    variable->type.structure = block;
    if (!*variable->name)
        variable->name = block->name;
}

// A block of built-ins, such as gl_PerVertex, is listed member by member.
static bool add_builtin_members(Reflector *reflector, ReflectedInterface *interface, const ReflectedVariable *block,
                                Id structure) {
    uint32_t count_before = interface->builtins.count;
    for (uint32_t i = 0; i < block->type.structure->members.count; i++) {
        ReflectedVariable member = *block;
        member.name = block->type.structure->members.items[i].name;
        member.type = block->type.structure->members.items[i].type;
        apply_decorations(reflector, structure, i, &member);
        if (member.builtin != REFLECTED_NONE)
            ARRAY_PUSH(reflector->arena, interface->builtins, member);
    }
    return interface->builtins.count != count_before;
}

static void add_variable(Reflector *reflector, ReflectedInterface *interface, const Instruction *definition) {
    const Module *module = reflector->module;
    const IdInfo *info = module_id(module, definition->result);
    ReflectedVariable variable = {.name =
                                      name_or_empty(info->facts && info->facts->name ? info->facts->name : info->name),
                                  .type = reflect_type(reflector, pointee_of(module, definition->result)),
                                  .location = REFLECTED_NONE,
                                  .builtin = REFLECTED_NONE,
                                  .variable = definition->result};
    apply_decorations(reflector, definition->result, NO_MEMBER, &variable);
    if (info->facts && info->facts->semantic) {
        variable.semantic = info->facts->semantic;
        variable.semantic_index = info->facts->semantic_index;
    }
    if (variable.type.structure) {
        if (add_builtin_members(reflector, interface, &variable,
                                without_arrays(module, pointee_of(module, definition->result))->result))
            return;
        locate_members(reflector->arena, &variable);
    }
    ReflectedVariables *list = variable.builtin == REFLECTED_NONE ? &interface->located : &interface->builtins;
    ARRAY_PUSH(reflector->arena, *list, variable);
}

static int compare_variables(const void *left, const void *right) {
    const ReflectedVariable *a = left, *b = right;
    const uint32_t keys[][2] = {
        {a->builtin, b->builtin}, {a->location, b->location}, {a->component, b->component}, {a->index, b->index}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(a->name, b->name);
}

void sort_variables(ReflectedVariables *variables) {
    if (variables->count)
        qsort(variables->items, variables->count, sizeof *variables->items, compare_variables);
}

void reflect_interface(Reflector *reflector, const EntryPoint *entry) {
    Reflection *reflection = reflector->reflection;
    FOR_EACH(const Id, id, entry->interface) {
        const Instruction *variable = module_definition(reflector->module, *id);
        if (variable->opcode == SpvOpVariable && variable->operands[0] == SpvStorageClassInput)
            add_variable(reflector, &reflection->inputs, variable);
        else if (variable->opcode == SpvOpVariable && variable->operands[0] == SpvStorageClassOutput)
            add_variable(reflector, &reflection->outputs, variable);
    }
    sort_variables(&reflection->inputs.located);
    sort_variables(&reflection->inputs.builtins);
    sort_variables(&reflection->outputs.located);
    sort_variables(&reflection->outputs.builtins);
}
