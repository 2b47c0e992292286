#include "ir/opcodes.h"
#include "reflect/reflector.h"

#include <stdlib.h>

KilnStage stage_of_model(SpvExecutionModel model) {
    switch (model) {
    case SpvExecutionModelVertex: return KILN_STAGE_VERTEX;
    case SpvExecutionModelTessellationControl: return KILN_STAGE_HULL;
    case SpvExecutionModelTessellationEvaluation: return KILN_STAGE_DOMAIN;
    case SpvExecutionModelGeometry: return KILN_STAGE_GEOMETRY;
    case SpvExecutionModelFragment: return KILN_STAGE_FRAGMENT;
    case SpvExecutionModelGLCompute: return KILN_STAGE_COMPUTE;
    case SpvExecutionModelTaskNV:
    case SpvExecutionModelTaskEXT: return KILN_STAGE_TASK;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT: return KILN_STAGE_MESH;
    case SpvExecutionModelRayGenerationKHR: return KILN_STAGE_RAY_GENERATION;
    case SpvExecutionModelIntersectionKHR: return KILN_STAGE_INTERSECTION;
    case SpvExecutionModelAnyHitKHR: return KILN_STAGE_ANY_HIT;
    case SpvExecutionModelClosestHitKHR: return KILN_STAGE_CLOSEST_HIT;
    case SpvExecutionModelMissKHR: return KILN_STAGE_MISS;
    case SpvExecutionModelCallableKHR: return KILN_STAGE_CALLABLE;
    default: return KILN_STAGE_UNKNOWN;
    }
}

typedef struct UseSearch {
    Arena *arena;
    const Module *module;
    bool *wanted; // the global variables and functions that no code has named yet
    bool *used;
    Words functions; // still to be searched
} UseSearch;

static void note_use(UseSearch *search, Id id) {
    search->wanted[id] = false;
    search->used[id] = true;
    if (module_definition(search->module, id)->opcode == SpvOpFunction)
        ARRAY_PUSH(search->arena, search->functions, id);
}

static void search_list(UseSearch *search, InstructionList code) {
    uint32_t bound = search->module->ids.count;
    for (const Instruction *instruction = code.first; instruction; instruction = instruction->next)
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            uint32_t word = instruction->operands[i];
            if (word < bound && search->wanted[word] && operand_is_id(search->module, instruction, i))
                note_use(search, word);
        }
}

// For each global variable, whether the entry point's code names it. With no entry point, whether any does.
static const bool *find_uses(Arena *arena, const Module *module, const EntryPoint *only) {
    UseSearch search = {
        arena, module, NEW_ARRAY(arena, bool, module->ids.count), NEW_ARRAY(arena, bool, module->ids.count), {0}};
    FOR_EACH_INSTRUCTION(global, module->globals)
        search.wanted[global->result] = global->opcode == SpvOpVariable;
    for (const Function *function = module->first_function; function; function = function->next)
        search.wanted[function->header->result] = true;
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        if (!only || entry == only)
            note_use(&search, entry->function);
    while (search.functions.count) {
        const Function *function = module_id(module, search.functions.items[--search.functions.count])->function;
        FOR_EACH_BLOCK(block, function)
            search_list(&search, block->code);
    }
    return search.used;
}

// A constant that is decorated as the workgroup's size overrules the execution mode.
static const Id *workgroup_constants(const Module *module, const EntryPoint *entry) {
    KilnStage stage = stage_of_model(entry->model);
    if (stage != KILN_STAGE_COMPUTE && stage != KILN_STAGE_TASK && stage != KILN_STAGE_MESH)
        return NULL;
    FOR_EACH_INSTRUCTION(global, module->globals)
        if ((global->opcode == SpvOpConstantComposite || global->opcode == SpvOpSpecConstantComposite) &&
            global->operand_count == 3 &&
            decoration_value(module, global->result, NO_MEMBER, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
            return global->operands;
    return NULL;
}

bool entry_workgroup_size(const Module *module, const EntryPoint *entry, uint32_t size[3], uint32_t constant_ids[3]) {
    const Id *constants = workgroup_constants(module, entry);
    const uint32_t *literals = NULL;
    Defaults defaults = defaults_create(module->arena, module);
    FOR_EACH_INSTRUCTION(mode, module->execution_modes) {
        if (mode->operands[0] == entry->function && mode->operands[1] == SpvExecutionModeLocalSize)
            literals = mode->operands + 2;
        if (mode->operands[0] == entry->function && mode->operands[1] == SpvExecutionModeLocalSizeId && !constants)
            constants = mode->operands + 2;
    }
    for (int axis = 0; axis < 3 && (constants || literals); axis++) {
        size[axis] = constants ? (uint32_t)default_value(&defaults, constants[axis]) : literals[axis];
        if (constants && constant_ids)
            constant_ids[axis] = decoration_value(module, constants[axis], NO_MEMBER, SpvDecorationSpecId);
    }
    return constants || literals;
}

static int compare_constants(const void *left, const void *right) {
    const ReflectedConstant *a = left, *b = right;
    return a->id == b->id ? strcmp(a->name, b->name) : a->id < b->id ? -1 : 1;
}

static void reflect_constants(Reflector *reflector) {
    const Module *module = reflector->module;
    Reflection *reflection = reflector->reflection;
    FOR_EACH_INSTRUCTION(global, module->globals) {
        if (global->opcode < SpvOpSpecConstantTrue || global->opcode > SpvOpSpecConstant)
            continue;
        ReflectedConstant constant = {name_or_empty(module_id(module, global->result)->name),
                                      decoration_value(module, global->result, NO_MEMBER, SpvDecorationSpecId),
                                      reflect_type(reflector, global->type),
                                      default_value(&reflector->defaults, global->result)};
        if (constant.id != REFLECTED_NONE)
            ARRAY_PUSH(reflector->arena, reflection->constants, constant);
    }
    if (reflection->constants.count)
        qsort(reflection->constants.items, reflection->constants.count, sizeof(ReflectedConstant), compare_constants);
}

const EntryPoint *find_entry_point(const Module *module, const char *name, KilnStage stage) {
    const EntryPoint *found = NULL;
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        if (name && text_equal(entry->name, name) && (!found || (stage && stage_of_model(entry->model) == stage)))
            found = entry;
    return found;
}

Reflection *reflect_entry_point(Arena *arena, const Module *module, const EntryPoint *named) {
    Reflection *reflection = NEW(arena, Reflection);
    *reflection = (Reflection){
        .module = module, .entry.name = "", .workgroup_constants = {REFLECTED_NONE, REFLECTED_NONE, REFLECTED_NONE}};
    Reflector reflector = {.arena = arena,
                           .module = module,
                           .reflection = reflection,
                           .defaults = defaults_create(arena, module),
                           .structs.arena = arena};
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        ARRAY_PUSH(arena, reflection->entry_points, (ReflectedEntry){entry->name, stage_of_model(entry->model)});
    if (module->entry_points.count) {
        const EntryPoint *described = named ? named : module->entry_points.items;
        reflection->entry = reflection->entry_points.items[described - module->entry_points.items];
        reflect_interface(&reflector, described);
        entry_workgroup_size(module, described, reflection->workgroup_size, reflection->workgroup_constants);
    }
    reflect_resources(&reflector, find_uses(arena, module, named));
    reflect_constants(&reflector);
    reflect_referents(&reflector);
    return reflection;
}

Reflection *reflect_module(Arena *arena, const Module *module, const char *entry) {
    return reflect_entry_point(arena, module, find_entry_point(module, entry, KILN_STAGE_UNKNOWN));
}
