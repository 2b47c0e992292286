#include "cost/vulkan/stand_ins.h"

#include "base/stages.h"
#include "base/strings.h"
#include "reflect/defaults.h"
#include "spirv/binary.h"

// GLSL's arrays of control points have this length whatever the patch.
enum { MOST_PATCH_VERTICES = 32 };

typedef struct StandIn {
    Module *module;
    KilnStage stage;
    EntryPoint entry;
    Block *block;
    Id uint_type, float_type;
    Id seed;  // an integer that differs among invocations
    Id value; // an integer that depends on the seed, and on all that has been read
    const Reflection *measured;
    const EntryPoint *measured_entry;
    Defaults defaults; // of the measured module
} StandIn;

const ReflectedVariable *find_builtin(const ReflectedInterface *variables, SpvBuiltIn builtin) {
    FOR_EACH(const ReflectedVariable, variable, variables->builtins)
        if (variable->builtin == builtin)
            return variable;
    return NULL;
}

static Id variable_type(const Module *module, Id variable) {
    return module_definition(module, module_type_of(module, variable))->operands[1];
}

static bool has_decoration(const Module *module, Id id, SpvDecoration kind) {
    for (const Decoration *item = module_id(module, id)->decorations; item; item = item->next)
        if (item->kind == kind)
            return true;
    return false;
}

bool is_variable_marked(const Module *module, Id variable, SpvDecoration kind) {
    Id type = variable_type(module, variable);
    while (module_definition(module, type)->opcode == SpvOpTypeArray)
        type = module_definition(module, type)->operands[0];
    return has_decoration(module, variable, kind) || has_decoration(module, type, kind);
}

uint32_t input_vertex_count(const Reflection *reflection, const EntryPoint *entry) {
    static const uint32_t primitives[][2] = {{SpvExecutionModeInputPoints, 1},
                                             {SpvExecutionModeInputLines, 2},
                                             {SpvExecutionModeInputLinesAdjacency, 4},
                                             {SpvExecutionModeInputTrianglesAdjacency, 6}};
    const Module *module = reflection->module;
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (module_find_mode(module, entry->function, primitives[i][0]))
            return primitives[i][1];
    uint32_t count = reflection->entry.stage == KILN_STAGE_GEOMETRY ? 3 : MOST_PATCH_VERTICES;
    FOR_EACH(const ReflectedVariable, input, reflection->inputs.located)
        if (input->type.dimensions.count && !is_variable_marked(module, input->variable, SpvDecorationPatch))
            count = input->type.dimensions.items[0].length;
    const ReflectedVariable *position = find_builtin(&reflection->inputs, SpvBuiltInPosition);
    if (position && position->type.dimensions.count)
        count = position->type.dimensions.items[0].length;
    const uint32_t *outputs = module_find_mode(module, entry->function, SpvExecutionModeOutputVertices);
    return count == MOST_PATCH_VERTICES && outputs ? *outputs : count;
}

static Id emit(StandIn *own, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    Id result = type ? module_new_id(own->module) : 0;
    instruction_append(&own->block->code, instruction_create(own->module, opcode, type, result, operands, count));
    return result;
}

static Id constant(StandIn *own, uint32_t value) {
    return module_intern(own->module, SpvOpConstant, own->uint_type, OPERANDS(value));
}

static Id vector_of(StandIn *own, Id element, uint32_t count) {
    return module_intern(own->module, SpvOpTypeVector, 0, OPERANDS(element, count));
}

// A count of 0 gives the element itself.
static Id array_of(StandIn *own, Id element, uint32_t count) {
    return count ? module_intern(own->module, SpvOpTypeArray, 0, OPERANDS(element, constant(own, count))) : element;
}

static Id pointer_to(StandIn *own, SpvStorageClass storage, Id type) {
    return module_intern(own->module, SpvOpTypePointer, 0, OPERANDS(storage, type));
}

static void add_mode(StandIn *own, const uint32_t *operands, uint32_t count) {
    Instruction *mode = instruction_create(own->module, SpvOpExecutionMode, 0, 0, NULL, count + 1);
    mode->operands[0] = own->entry.function;
    memcpy(mode->operands + 1, operands, count * sizeof *operands);
    instruction_append(&own->module->execution_modes, mode);
}

static Id add_variable(StandIn *own, SpvStorageClass storage, Id type) {
    Id variable = module_add_global(own->module, SpvOpVariable, pointer_to(own, storage, type), OPERANDS(storage));
    ARRAY_PUSH(own->module->arena, own->entry.interface, variable);
    return variable;
}

static Id add_builtin(StandIn *own, SpvStorageClass storage, Id type, SpvBuiltIn builtin) {
    Id variable = add_variable(own, storage, type);
    module_decorate(own->module, variable, NO_MEMBER, SpvDecorationBuiltIn, OPERANDS(builtin));
    return variable;
}

static void mark(StandIn *own, Id variable, SpvDecoration kind) {
    module_decorate(own->module, variable, NO_MEMBER, kind, NULL, 0);
}

// Only those that say what matches what.
static void copy_decorations(StandIn *own, Id from, Id to) {
    for (const Decoration *item = module_id(own->measured->module, from)->decorations; item; item = item->next)
        if (item->kind == SpvDecorationLocation || item->kind == SpvDecorationComponent ||
            item->kind == SpvDecorationBlock || item->kind == SpvDecorationPatch ||
            item->kind == SpvDecorationPerPrimitiveEXT)
            module_decorate(own->module, to, item->member, item->kind, item->values, item->value_count);
}

static Id copy_type(StandIn *own, Id id) {
    const Instruction *type = module_definition(own->measured->module, id);
    if (type->opcode == SpvOpTypeArray)
        return array_of(own, copy_type(own, type->operands[0]),
                        (uint32_t)default_value(&own->defaults, type->operands[1]));
    if (type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeMatrix)
        return module_intern(own->module, type->opcode, 0,
                             OPERANDS(copy_type(own, type->operands[0]), type->operands[1]));
    if (type->opcode != SpvOpTypeStruct)
        return module_intern(own->module, type->opcode, 0, type->operands, type->operand_count);
    Id *members = NEW_ARRAY(own->module->arena, Id, type->operand_count);
    for (uint32_t i = 0; i < type->operand_count; i++)
        members[i] = copy_type(own, type->operands[i]);
    Id copy = module_add_global(own->module, SpvOpTypeStruct, 0, members, type->operand_count);
    copy_decorations(own, id, copy);
    return copy;
}

// Between a 32-bit scalar and one of the same kind and fewer bits.
static Id resize(StandIn *own, Id value, const Instruction *other, Id to) {
    SpvOp opcode = other->opcode == SpvOpTypeFloat ? SpvOpFConvert : other->operands[1] ? SpvOpSConvert : SpvOpUConvert;
    return other->operands[0] == 32 ? value : emit(own, opcode, to, OPERANDS(value));
}

static Id reinterpret(StandIn *own, Id value, Id type) {
    return module_type_of(own->module, value) == type ? value : emit(own, SpvOpBitcast, type, OPERANDS(value));
}

// Each step needs the one before, so a driver can move none into the other stage.
static Id next_value(StandIn *own) {
    return own->value = emit(own, SpvOpIMul, own->uint_type, OPERANDS(own->value, own->seed));
}

static void mix_in(StandIn *own, Id read) {
    own->value = emit(own, SpvOpBitwiseXor, own->uint_type, OPERANDS(next_value(own), read));
}

// A conversion would make the upper half of a 64-bit integer a constant, or drop it.
static void visit_halves(StandIn *own, Id pointer, Id type, SpvStorageClass storage) {
    Id pair = vector_of(own, own->uint_type, 2);
    if (storage == SpvStorageClassOutput) {
        Id low = next_value(own), high = next_value(own);
        Id halves = emit(own, SpvOpCompositeConstruct, pair, OPERANDS(low, high));
        emit(own, SpvOpStore, 0, OPERANDS(pointer, reinterpret(own, halves, type)));
        return;
    }
    Id halves = reinterpret(own, emit(own, SpvOpLoad, type, OPERANDS(pointer)), pair);
    for (uint32_t i = 0; i < 2; i++)
        mix_in(own, emit(own, SpvOpCompositeExtract, own->uint_type, OPERANDS(halves, i)));
}

static void visit_scalar(StandIn *own, Id pointer, const Instruction *type, SpvStorageClass storage) {
    Id word = type->opcode == SpvOpTypeFloat
                  ? own->float_type
                  : module_intern(own->module, SpvOpTypeInt, 0, OPERANDS(32, type->operands[1]));
    if (type->operands[0] == 64) {
        visit_halves(own, pointer, type->result, storage);
    } else if (storage == SpvStorageClassOutput) {
        emit(own, SpvOpStore, 0,
             OPERANDS(pointer, resize(own, reinterpret(own, next_value(own), word), type, type->result)));
    } else {
        Id read = resize(own, emit(own, SpvOpLoad, type->result, OPERANDS(pointer)), type, word);
        mix_in(own, reinterpret(own, read, own->uint_type));
    }
}

static void visit(StandIn *own, Id pointer);

static void visit_part(StandIn *own, Id pointer, Id index, uint32_t member) {
    const Instruction *pointer_type = module_definition(own->module, module_type_of(own->module, pointer));
    Id part = module_definition(own->module, pointer_type->operands[1])->operands[member];
    visit(own, emit(own, SpvOpAccessChain, pointer_to(own, pointer_type->operands[0], part), OPERANDS(pointer, index)));
}

// Writes each scalar of an output, or reads each of an input.
static void visit(StandIn *own, Id pointer) {
    const Instruction *pointer_type = module_definition(own->module, module_type_of(own->module, pointer));
    const Instruction *type = module_definition(own->module, pointer_type->operands[1]);
    if (type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat) {
        visit_scalar(own, pointer, type, pointer_type->operands[0]);
        return;
    }
    bool is_struct = type->opcode == SpvOpTypeStruct;
    uint32_t count = is_struct                        ? type->operand_count
                     : type->opcode == SpvOpTypeArray ? module_definition(own->module, type->operands[1])->operands[0]
                                                      : type->operands[1];
    for (uint32_t i = 0; i < count; i++)
        visit_part(own, pointer, constant(own, i), is_struct ? i : 0);
}

// Of an array of vertices, the seed chooses one, so a driver must keep all.
static void visit_variable(StandIn *own, Id variable, uint32_t vertex_count) {
    if (vertex_count)
        visit_part(own, variable, own->seed, 0);
    else
        visit(own, variable);
}

// The length of the array that the stand-in has around each vertex's value, or 0.
static uint32_t own_vertex_count(const StandIn *own, SpvStorageClass storage) {
    if (own->stage == KILN_STAGE_HULL)
        return input_vertex_count(own->measured, own->measured_entry);
    if (own->stage == KILN_STAGE_DOMAIN && storage == SpvStorageClassInput)
        return MOST_PATCH_VERTICES;
    return own->stage == KILN_STAGE_MESH ? 3 : 0;
}

static void match_located(StandIn *own, const ReflectedVariable *other, SpvStorageClass storage) {
    const Module *module = own->measured->module;
    uint32_t arrayed = storage == SpvStorageClassInput ? IN_HULL | IN_MESH : IN_HULL | IN_DOMAIN | IN_GEOMETRY;
    bool is_patch = is_variable_marked(module, other->variable, SpvDecorationPatch);
    Id type = variable_type(module, other->variable);
    if ((!is_patch && (arrayed >> own->measured->entry.stage & 1)) ||
        is_variable_marked(module, other->variable, SpvDecorationPerVertexKHR))
        type = module_definition(module, type)->operands[0];
    uint32_t count = is_patch ? 0 : own_vertex_count(own, storage);
    Id variable = add_variable(own, storage, array_of(own, copy_type(own, type), count));
    copy_decorations(own, other->variable, variable);
    if (own->stage == KILN_STAGE_FRAGMENT && (other->type.kind != REFLECTED_FLOAT || other->type.bits == 64))
        mark(own, variable, SpvDecorationFlat);
    visit_variable(own, variable, count);
}

// 0 for one that the stand-in does not pass. GLSL declares some that it does not use, and has no capability for them.
static Id builtin_type(StandIn *own, const ReflectedVariable *other) {
    const Module *module = own->measured->module;
    uint32_t length = other->type.dimensions.count ? ARRAY_LAST(other->type.dimensions).length : 0;
    switch (other->builtin) {
    case SpvBuiltInPointSize:
        return module_has_capability(module, SpvCapabilityTessellationPointSize) ||
                       module_has_capability(module, SpvCapabilityGeometryPointSize)
                   ? own->float_type
                   : 0;
    case SpvBuiltInClipDistance:
        return module_has_capability(module, SpvCapabilityClipDistance) ? array_of(own, own->float_type, length) : 0;
    case SpvBuiltInCullDistance:
        return module_has_capability(module, SpvCapabilityCullDistance) ? array_of(own, own->float_type, length) : 0;
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex: return own->uint_type;
    case SpvBuiltInPrimitiveId: return own->stage == KILN_STAGE_MESH ? own->uint_type : 0;
    default: return 0;
    }
}

static void pass_builtin(StandIn *own, SpvStorageClass storage, Id type, SpvBuiltIn builtin) {
    uint32_t count = own_vertex_count(own, storage);
    Id variable = add_builtin(own, storage, array_of(own, type, count), builtin);
    if (type == own->uint_type && own->stage == KILN_STAGE_MESH) {
        mark(own, variable, SpvDecorationPerPrimitiveEXT);
    } else if (type == own->uint_type) {
        module_require_capability(own->module, SpvCapabilityShaderViewportIndexLayerEXT);
        module_require_extension(own->module, "SPV_EXT_shader_viewport_index_layer");
    }
    visit_variable(own, variable, count);
}

// The rasteriser reads the built-in outputs of the stage before a fragment shader.
static void match(StandIn *own, const ReflectedInterface *others, SpvStorageClass storage) {
    FOR_EACH(const ReflectedVariable, other, others->located)
        match_located(own, other, storage);
    FOR_EACH(const ReflectedVariable, other, others->builtins) {
        Id type = own->stage == KILN_STAGE_FRAGMENT ? 0 : builtin_type(own, other);
        if (type)
            pass_builtin(own, storage, type, other->builtin);
        else if (own->stage == KILN_STAGE_DOMAIN && other->builtin == SpvBuiltInPosition)
            pass_builtin(own, storage, vector_of(own, own->float_type, 4), SpvBuiltInPosition);
    }
}

static void pass_tessellation_levels(StandIn *own, SpvStorageClass storage) {
    for (uint32_t count = 2; count <= 4; count += 2) {
        Id variable = add_builtin(own, storage, array_of(own, own->float_type, count),
                                  count == 2 ? SpvBuiltInTessLevelInner : SpvBuiltInTessLevelOuter);
        mark(own, variable, SpvDecorationPatch);
        visit(own, variable);
    }
}

// Either tessellation stage may have each of these modes, and one must. The first of a row is the usual one.
static void complete_tessellation_modes(StandIn *own) {
    static const SpvExecutionMode choices[][3] = {
        {SpvExecutionModeTriangles, SpvExecutionModeQuads, SpvExecutionModeIsolines},
        {SpvExecutionModeSpacingEqual, SpvExecutionModeSpacingFractionalEven, SpvExecutionModeSpacingFractionalOdd},
        {SpvExecutionModeVertexOrderCw, SpvExecutionModeVertexOrderCcw, SpvExecutionModeVertexOrderCcw}};
    for (size_t row = 0; row < COUNT_OF(choices); row++) {
        SpvExecutionMode chosen = choices[row][0];
        for (size_t i = 1; i < COUNT_OF(choices[row]); i++)
            if (module_find_mode(own->measured->module, own->measured_entry->function, choices[row][i]))
                chosen = choices[row][i];
        add_mode(own, OPERANDS(chosen));
    }
}

// Its type, or 0 if the entry point has none.
static Id task_payload(const Module *module, const EntryPoint *entry) {
    FOR_EACH(const Id, id, entry->interface)
        if (module_definition(module, *id)->operands[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
            return variable_type(module, *id);
    return 0;
}

static void write_primitives(StandIn *own) {
    add_mode(own, OPERANDS(SpvExecutionModeLocalSize, 3, 1, 1));
    add_mode(own, OPERANDS(SpvExecutionModeOutputTrianglesEXT));
    add_mode(own, OPERANDS(SpvExecutionModeOutputVertices, 3));
    add_mode(own, OPERANDS(SpvExecutionModeOutputPrimitivesEXT, 3));
    emit(own, SpvOpSetMeshOutputsEXT, 0, OPERANDS(constant(own, 3), constant(own, 3)));
    Id type = vector_of(own, own->uint_type, 3);
    Id indices = add_builtin(own, SpvStorageClassOutput, array_of(own, type, 3), SpvBuiltInPrimitiveTriangleIndicesEXT);
    Id own_indices =
        emit(own, SpvOpAccessChain, pointer_to(own, SpvStorageClassOutput, type), OPERANDS(indices, own->seed));
    Id corners =
        emit(own, SpvOpCompositeConstruct, type, OPERANDS(constant(own, 0), constant(own, 1), constant(own, 2)));
    emit(own, SpvOpStore, 0, OPERANDS(own_indices, corners));
}

static void write_colour(StandIn *own) {
    Id colour = add_variable(own, SpvStorageClassOutput, own->float_type);
    module_decorate(own->module, colour, NO_MEMBER, SpvDecorationLocation, OPERANDS(0));
    add_mode(own, OPERANDS(SpvExecutionModeOriginUpperLeft));
    visit(own, colour);
}

static void begin(StandIn *own) {
    static const struct {
        SpvExecutionModel model;
        SpvBuiltIn seed;
    } stages[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = {SpvExecutionModelVertex, SpvBuiltInVertexIndex},
        [KILN_STAGE_HULL] = {SpvExecutionModelTessellationControl, SpvBuiltInInvocationId},
        [KILN_STAGE_DOMAIN] = {SpvExecutionModelTessellationEvaluation, SpvBuiltInPrimitiveId},
        [KILN_STAGE_FRAGMENT] = {SpvExecutionModelFragment, SpvBuiltInFragCoord},
        [KILN_STAGE_TASK] = {SpvExecutionModelTaskEXT, SpvBuiltInLocalInvocationIndex},
        [KILN_STAGE_MESH] = {SpvExecutionModelMeshEXT, SpvBuiltInLocalInvocationIndex},
    };
    Module *module = own->module;
    Id no_type = module_intern(module, SpvOpTypeVoid, 0, NULL, 0);
    own->uint_type = module_intern(module, SpvOpTypeInt, 0, OPERANDS(32, 0));
    own->float_type = module_intern(module, SpvOpTypeFloat, 0, OPERANDS(32));
    own->entry = (EntryPoint){stages[own->stage].model, module_new_id(module), .name = "main"};
    Id signature = module_intern(module, SpvOpTypeFunction, 0, OPERANDS(no_type));
    own->block = block_create(module, module_new_id(module));
    function_append_block(module_add_function(module, own->entry.function, no_type, signature, 0), own->block);
    Id type = own->stage == KILN_STAGE_FRAGMENT ? vector_of(own, own->float_type, 4) : own->uint_type;
    Id seed =
        emit(own, SpvOpLoad, type, OPERANDS(add_builtin(own, SpvStorageClassInput, type, stages[own->stage].seed)));
    if (own->stage == KILN_STAGE_FRAGMENT)
        seed = emit(own, SpvOpCompositeExtract, own->float_type, OPERANDS(seed, 0));
    own->seed = own->value = reinterpret(own, seed, own->uint_type);
}

static void finish(StandIn *own) {
    Id payload = task_payload(own->measured->module, own->measured_entry);
    if (payload && own->stage != KILN_STAGE_FRAGMENT)
        payload = add_variable(own, SpvStorageClassTaskPayloadWorkgroupEXT, copy_type(own, payload));
    if (own->stage == KILN_STAGE_TASK) {
        add_mode(own, OPERANDS(SpvExecutionModeLocalSize, 1, 1, 1));
        Id one = constant(own, 1);
        emit(own, SpvOpEmitMeshTasksEXT, 0, OPERANDS(one, one, one, payload));
    } else {
        if (own->stage == KILN_STAGE_FRAGMENT)
            write_colour(own);
        else
            pass_builtin(own, SpvStorageClassOutput, vector_of(own, own->float_type, 4), SpvBuiltInPosition);
        emit(own, SpvOpReturn, 0, NULL, 0);
    }
    ARRAY_PUSH(own->module->arena, own->module->entry_points, own->entry);
}

// The measured module's capabilities cover its types and its stage, and the device is known to have them.
static Module *create_module(Arena *arena, const Module *measured) {
    Module *module = module_create(arena, MAX(measured->version, (uint32_t)SPIRV_1_4));
    FOR_EACH(const uint32_t, capability, measured->capabilities)
        if (*capability != SpvCapabilityVulkanMemoryModel && *capability != SpvCapabilityVulkanMemoryModelDeviceScope)
            module_require_capability(module, *capability);
    strings_append(arena, &module->extensions, measured->extensions);
    return module;
}

typedef enum StandInRole { FEEDS, CONSUMES, FILLS } StandInRole;

static StageCode make_stand_in(Arena *arena, const Reflection *measured, const EntryPoint *entry, KilnStage stage,
                               StandInRole role) {
    StandIn own = {create_module(arena, measured->module), stage, .measured = measured, .measured_entry = entry,
                   .defaults = defaults_create(arena, measured->module)};
    begin(&own);
    if (stage == KILN_STAGE_MESH)
        write_primitives(&own);
    if (stage == KILN_STAGE_HULL)
        add_mode(&own, OPERANDS(SpvExecutionModeOutputVertices, input_vertex_count(measured, entry)));
    if (stage == KILN_STAGE_HULL || stage == KILN_STAGE_DOMAIN) {
        complete_tessellation_modes(&own);
        if (role == FEEDS)
            pass_tessellation_levels(&own, SpvStorageClassOutput);
    }
    if (role != FILLS)
        match(&own, role == FEEDS ? &measured->inputs : &measured->outputs,
              role == FEEDS ? SpvStorageClassOutput : SpvStorageClassInput);
    finish(&own);
    return (StageCode){stage, module_write(own.module, (WriteOptions){0}), own.entry.name};
}

// Only a mesh shader can give a fragment shader values for each primitive.
static bool needs_mesh_before(const Reflection *measured) {
    FOR_EACH(const ReflectedVariable, input, measured->inputs.located)
        if (is_variable_marked(measured->module, input->variable, SpvDecorationPerPrimitiveEXT))
            return true;
    return false;
}

StageCodes make_stand_ins(Arena *arena, const Reflection *measured, const EntryPoint *entry) {
    static const struct {
        KilnStage measured, stand_in;
        StandInRole role;
    } partners[] = {
        {KILN_STAGE_VERTEX, KILN_STAGE_FRAGMENT, CONSUMES},   {KILN_STAGE_HULL, KILN_STAGE_VERTEX, FEEDS},
        {KILN_STAGE_HULL, KILN_STAGE_DOMAIN, CONSUMES},       {KILN_STAGE_HULL, KILN_STAGE_FRAGMENT, FILLS},
        {KILN_STAGE_DOMAIN, KILN_STAGE_VERTEX, FILLS},        {KILN_STAGE_DOMAIN, KILN_STAGE_HULL, FEEDS},
        {KILN_STAGE_DOMAIN, KILN_STAGE_FRAGMENT, CONSUMES},   {KILN_STAGE_GEOMETRY, KILN_STAGE_VERTEX, FEEDS},
        {KILN_STAGE_GEOMETRY, KILN_STAGE_FRAGMENT, CONSUMES}, {KILN_STAGE_TASK, KILN_STAGE_MESH, FILLS},
        {KILN_STAGE_TASK, KILN_STAGE_FRAGMENT, FILLS},        {KILN_STAGE_MESH, KILN_STAGE_FRAGMENT, CONSUMES},
    };
    StageCodes codes = {0};
    KilnStage stage = measured->entry.stage;
    if (stage == KILN_STAGE_FRAGMENT)
        ARRAY_PUSH(arena, codes,
                   make_stand_in(arena, measured, entry,
                                 needs_mesh_before(measured) ? KILN_STAGE_MESH : KILN_STAGE_VERTEX, FEEDS));
    if (stage == KILN_STAGE_MESH && task_payload(measured->module, entry))
        ARRAY_PUSH(arena, codes, make_stand_in(arena, measured, entry, KILN_STAGE_TASK, FILLS));
    for (size_t i = 0; i < COUNT_OF(partners); i++)
        if (partners[i].measured == stage)
            ARRAY_PUSH(arena, codes, make_stand_in(arena, measured, entry, partners[i].stand_in, partners[i].role));
    return codes;
}
