// An entry point takes no arguments: it reads the stage's inputs, calls the HLSL function and writes its outputs.
#include "hlsl/lower/debug_info.h"
#include "hlsl/stage/entry.h"

#include "spirv/direct3d_stage.h"

static const struct {
    const char *name; // in the [shader] attribute
    SpvExecutionModel model;
} stages[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = {"vertex", SpvExecutionModelVertex},
    [KILN_STAGE_HULL] = {"hull", SpvExecutionModelTessellationControl},
    [KILN_STAGE_DOMAIN] = {"domain", SpvExecutionModelTessellationEvaluation},
    [KILN_STAGE_GEOMETRY] = {"geometry", SpvExecutionModelGeometry},
    [KILN_STAGE_FRAGMENT] = {"pixel", SpvExecutionModelFragment},
    [KILN_STAGE_COMPUTE] = {"compute", SpvExecutionModelGLCompute},
    [KILN_STAGE_TASK] = {"amplification", SpvExecutionModelTaskEXT},
    [KILN_STAGE_MESH] = {"mesh", SpvExecutionModelMeshEXT},
    [KILN_STAGE_RAY_GENERATION] = {"raygeneration", SpvExecutionModelRayGenerationKHR},
    [KILN_STAGE_INTERSECTION] = {"intersection", SpvExecutionModelIntersectionKHR},
    [KILN_STAGE_ANY_HIT] = {"anyhit", SpvExecutionModelAnyHitKHR},
    [KILN_STAGE_CLOSEST_HIT] = {"closesthit", SpvExecutionModelClosestHitKHR},
    [KILN_STAGE_MISS] = {"miss", SpvExecutionModelMissKHR},
    [KILN_STAGE_CALLABLE] = {"callable", SpvExecutionModelCallableKHR},
};

// A parameter has stage variables to read and write around the call, or a place that the function uses itself.
typedef struct Connection {
    StageNode *input, *output;
    Place direct;
} Connection;

// An HLSL function that the entry point calls: the shader itself, or a hull shader's patch function.
typedef struct Callee {
    FunctionDecl *function;
    Port outputs;
    Connection *connections;
    StageNode *result;
    StageNode *input_patch, *output_patch;
    uint32_t stream_count;
} Callee;

static Connection connect_directly(const StageNode *node, Type *type) {
    return (Connection){.direct = {.kind = PLACE_STAGE, .type = type, .stage = node}};
}

static Connection connect_mesh_output(Entry *entry, const Declared *declared) {
    Lowerer *lowerer = entry->interface.lowerer;
    Type *type = declared->type;
    if (entry->interface.stage != KILN_STAGE_MESH || type->kind != TYPE_ARRAY || !type->length ||
        !(declared->modifiers & MODIFIER_OUT))
        reject(lowerer, "vertices, indices and primitives must be 'out' arrays of a mesh shader");
    bool is_vertices = declared->modifiers & MODIFIER_VERTICES;
    Port port = {.is_output = true, .rate = is_vertices ? RATE_VERTEX : RATE_PRIMITIVE, .vertex_count = type->length};
    add_mode(entry, OPERANDS(is_vertices ? SpvExecutionModeOutputVertices : SpvExecutionModeOutputPrimitivesEXT,
                             type->length));
    if (!(declared->modifiers & MODIFIER_INDICES))
        return connect_directly(declare_stage_variables(&entry->interface, declared, type->element, port), type);
    Type *corners = type->element;
    if (corners->kind > TYPE_VECTOR || corners->scalar != SCALAR_UINT || corners->leaf_count > 3)
        reject(lowerer, "a primitive's indices must be a uint2 or a uint3");
    return connect_directly(declare_built_in(&entry->interface,
                                             SpvBuiltInPrimitivePointIndicesEXT + corners->leaf_count - 1, corners,
                                             port),
                            type);
}

static StageNode *declare_primitive_input(Entry *entry, const Declared *declared) {
    static const struct {
        Modifier modifier;
        SpvExecutionMode mode;
        uint32_t vertex_count;
    } primitives[] = {{MODIFIER_POINT, SpvExecutionModeInputPoints, 1},
                      {MODIFIER_LINE, SpvExecutionModeInputLines, 2},
                      {MODIFIER_TRIANGLE, SpvExecutionModeTriangles, 3},
                      {MODIFIER_LINE_ADJACENCY, SpvExecutionModeInputLinesAdjacency, 4},
                      {MODIFIER_TRIANGLE_ADJACENCY, SpvExecutionModeInputTrianglesAdjacency, 6}};
    for (size_t i = 0; i < COUNT_OF(primitives) && entry->interface.stage == KILN_STAGE_GEOMETRY; i++) {
        if (!(declared->modifiers & primitives[i].modifier))
            continue;
        uint32_t count = primitives[i].vertex_count;
        if (declared->type->kind != TYPE_ARRAY || (declared->type->length != count && declared->type->leaf_count))
            reject(entry->interface.lowerer, "this primitive must be an array of %u vertices", count);
        add_mode(entry, OPERANDS(primitives[i].mode));
        return declare_stage_variables(&entry->interface, declared, declared->type->element,
                                       (Port){.vertex_count = declared->type->length});
    }
    return NULL;
}

static Connection connect_patch(Entry *entry, Callee *callee, const Declared *declared) {
    Type *type = declared->type;
    KilnStage stage = entry->interface.stage;
    bool is_own_output = stage == KILN_STAGE_HULL && type->object->flags & OBJECT_OUTPUT;
    StageNode **patch = is_own_output ? &callee->output_patch : &callee->input_patch;
    bool is_direct3d = entry->interface.lowerer->options->direct3d,
         is_primitive = is_direct3d && stage == KILN_STAGE_GEOMETRY && !(type->object->flags & OBJECT_OUTPUT);
    if ((stage != KILN_STAGE_HULL && stage != KILN_STAGE_DOMAIN && !is_primitive) || (is_own_output && !*patch))
        reject(entry->interface.lowerer, "this function cannot take an %s", type->object->name);
    // Direct3D matches the two functions' patches by their semantics.
    if (is_direct3d && *patch && (*patch)->type != type->element && (*patch)->vertex_count == type->length)
        *patch = declare_stage_variables(&entry->interface, declared, type->element,
                                         (Port){.is_output = is_own_output, .vertex_count = type->length});
    if (is_direct3d && !is_own_output)
        add_mode(entry, OPERANDS(DIRECT3D_INPUT_CONTROL_POINTS, type->length));
    if (!*patch)
        *patch =
            declare_stage_variables(&entry->interface, declared, type->element, (Port){.vertex_count = type->length});
    if ((*patch)->type != type->element || (*patch)->vertex_count != type->length)
        reject(entry->interface.lowerer, "this %s differs from the hull shader's", type->object->name);
    return (Connection){.input = *patch};
}

static Connection connect_stream(Entry *entry, Callee *callee, const Declared *declared) {
    Type *type = declared->type;
    if (entry->interface.stage != KILN_STAGE_GEOMETRY)
        reject(entry->interface.lowerer, "only a geometry shader has streams");
    add_mode(entry, OPERANDS(type->object->form));
    if (entry->interface.lowerer->options->direct3d)
        add_mode(entry, OPERANDS(DIRECT3D_STREAM, callee->stream_count));
    Port port = {.is_output = true, .stream = callee->stream_count++};
    return connect_directly(declare_stage_variables(&entry->interface, declared, type->element, port), type);
}

static Connection connect_payload(Entry *entry, Type *type) {
    Lowerer *lowerer = entry->interface.lowerer;
    KilnStage stage = entry->interface.stage;
    if (stage != KILN_STAGE_MESH && (lowerer->options->direct3d || stage != KILN_STAGE_TASK))
        reject(lowerer, "only a mesh shader takes a payload");
    if (lowerer->options->direct3d)
        describe_payload(lowerer, type);
    Place payload = shared_variable(lowerer, SpvStorageClassTaskPayloadWorkgroupEXT, type);
    entry->payload = payload.base;
    return (Connection){.direct = payload};
}

// What DXC lets pass for Vulkan only.
static void check_for_direct3d(Lowerer *lowerer, const FunctionDecl *function, uint32_t index) {
    enum {
        PRIMITIVES =
            MODIFIER_POINT | MODIFIER_LINE | MODIFIER_TRIANGLE | MODIFIER_LINE_ADJACENCY | MODIFIER_TRIANGLE_ADJACENCY,
        ONLY_ONCE = MODIFIER_VERTICES | MODIFIER_INDICES | MODIFIER_PRIMITIVES | MODIFIER_PAYLOAD,
        PER_PRIMITIVE = MODIFIER_INDICES | MODIFIER_PRIMITIVES,
    };
    const Declared *own = &function->parameters.items[index]->declared;
    if (type_is_object(own->type, OBJECT_STREAM) && !(own->modifiers & MODIFIER_IN && own->modifiers & MODIFIER_OUT))
        reject(lowerer, "a stream must be an 'inout' parameter");
    for (uint32_t i = 0; i < index; i++) {
        const Declared *other = &function->parameters.items[i]->declared;
        if (own->modifiers & other->modifiers & ONLY_ONCE)
            reject(lowerer, "a mesh shader can have only one parameter of this kind");
        if (own->modifiers & PRIMITIVES && other->modifiers & PRIMITIVES & ~own->modifiers)
            reject(lowerer, "an earlier parameter names another primitive");
        if (own->modifiers & PER_PRIMITIVE && other->modifiers & PER_PRIMITIVE &&
            own->type->length != other->type->length)
            reject(lowerer, "the arrays of indices and of primitives must have the same length");
    }
}

static Connection connect_parameter(Entry *entry, Callee *callee, const Declared *declared, uint32_t index) {
    Interface *interface = &entry->interface;
    Type *type = declared->type;
    interface->lowerer->location = declared->location;
    if (is_ray_stage(interface->stage))
        return (Connection){.direct = ray_parameter_place(entry, declared, index)};
    if (interface->lowerer->options->direct3d)
        check_for_direct3d(interface->lowerer, callee->function, index);
    if (declared->modifiers & (MODIFIER_VERTICES | MODIFIER_INDICES | MODIFIER_PRIMITIVES))
        return connect_mesh_output(entry, declared);
    if (declared->modifiers & MODIFIER_PAYLOAD)
        return connect_payload(entry, type);
    if (type_is_object(type, OBJECT_PATCH))
        return connect_patch(entry, callee, declared);
    if (type_is_object(type, OBJECT_STREAM))
        return connect_stream(entry, callee, declared);
    Connection connection = {.input = declare_primitive_input(entry, declared)};
    if (!connection.input && declared->modifiers & MODIFIER_IN)
        connection.input = declare_stage_variables(
            interface, declared, type,
            (Port){.rate = interface->stage == KILN_STAGE_DOMAIN ? RATE_PATCH : callee->outputs.rate});
    if (declared->modifiers & MODIFIER_OUT)
        connection.output = declare_stage_variables(interface, declared, type, callee->outputs);
    return connection;
}

static void connect(Entry *entry, Callee *callee) {
    const FunctionDecl *function = callee->function;
    if (function->declared.type->kind != TYPE_VOID) {
        entry->interface.lowerer->location = function->declared.location;
        if (is_ray_stage(entry->interface.stage))
            reject(entry->interface.lowerer, "a ray tracing shader returns nothing");
        callee->result =
            declare_stage_variables(&entry->interface, &function->declared, function->declared.type, callee->outputs);
    }
    callee->connections = NEW_ARRAY(entry->interface.lowerer->arena, Connection, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        callee->connections[i] = connect_parameter(entry, callee, &function->parameters.items[i]->declared, i);
}

// DXIL can index its inputs, so those with arrays need no copy.
static Place input_place(Lowerer *lowerer, const StageNode *input, const Variable *parameter) {
    Type *type = parameter->declared.type;
    if (lowerer->options->direct3d && !parameter->is_written && (input->vertex_count || type->has_arrays))
        return stage_place(lowerer, input, type);
    return value_place(stage_read(lowerer, input, 0), type);
}

// `vertex` is the control point that a hull shader writes, or 0.
static void call(Lowerer *lowerer, const Callee *callee, Id vertex) {
    const Variables *parameters = &callee->function->parameters;
    Place *arguments = NEW_ARRAY(lowerer->arena, Place, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Connection *connection = &callee->connections[i];
        const Variable *parameter = parameters->items[i];
        Type *type = parameter->declared.type;
        arguments[i] = connection->input ? input_place(lowerer, connection->input, parameter) : connection->direct;
        if (connection->output)
            arguments[i] = connection->input ? in_memory(lowerer, arguments[i]) : new_local(lowerer, type, NULL);
        else if (parameter->is_written && !(parameter->declared.modifiers & MODIFIER_OUT))
            arguments[i] = value_place(load(lowerer, arguments[i]), type);
    }
    Id result = emit_call(lowerer, callee->function, arguments);
    if (callee->result)
        stage_write(lowerer, callee->result, vertex, result);
    for (uint32_t i = 0; i < parameters->count; i++) {
        if (callee->connections[i].output)
            stage_write(lowerer, callee->connections[i].output, vertex, load(lowerer, arguments[i]));
    }
}

// Of several patch functions with one name, the last counts.
static FunctionDecl *find_function(Lowerer *lowerer, const char *name, bool is_patch_function) {
    FunctionDecl *found = NULL;
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        if (!function->body || !text_equal(function->declared.name->text, name) || (found && function->is_in_namespace))
            continue;
        if (found && !found->is_in_namespace && !is_patch_function) {
            lowerer->location = function->declared.location;
            reject(lowerer, "the entry point '%s' is overloaded, so it is not clear which is meant", name);
        }
        found = function;
    }
    if (!found)
        reject(lowerer, "the %s '%s' is not defined", is_patch_function ? "patch function" : "entry point", name);
    return found;
}

static bool has_built_in(const Interface *interface, SpvBuiltIn built_in) {
    FOR_EACH(StageNode *const, leaf, interface->leaves) {
        if ((*leaf)->built_in == built_in)
            return true;
    }
    return false;
}

// Vulkan has one stage for both of a hull shader's functions: the first invocation runs the second, after the others.
static void call_in_turn(Lowerer *lowerer, const Callee *shader, const Callee *patch, Id invocation) {
    call(lowerer, shader, invocation);
    emit_barrier(lowerer, SpvScopeInvocation, 0, true);
    Label merge = begin_if(lowerer, lower_binary(lowerer, TOKEN_EQUAL, scalar_type(lowerer, SCALAR_UINT), invocation,
                                                 constant_uint(lowerer, 0)));
    call(lowerer, patch, 0);
    end_if(lowerer, &merge);
}

// For Direct3D the entry point is lifted once for each of the two.
static void call_by_phase(Lowerer *lowerer, const Callee *shader, const Callee *patch, Id invocation) {
    Id phase = is_patch_phase(lowerer);
    Label merge = begin_if(lowerer, phase);
    call(lowerer, patch, 0);
    end_if(lowerer, &merge);
    merge = begin_if(lowerer, lower_unary(lowerer, TOKEN_NOT, scalar_type(lowerer, SCALAR_BOOL), phase));
    call(lowerer, shader, invocation);
    end_if(lowerer, &merge);
}

static void call_hull_shader(Entry *entry, Callee *shader) {
    Lowerer *lowerer = entry->interface.lowerer;
    shader->outputs.vertex_count = attribute_number(require_attribute(entry, "outputcontrolpoints"), 0);
    Callee patch = {.function =
                        find_function(lowerer, attribute_text(require_attribute(entry, "patchconstantfunc"), 0), true),
                    .outputs = {.is_output = true, .rate = RATE_PATCH}};
    if (!shader->outputs.vertex_count)
        reject_unsupported(lowerer, "a hull shader with no output control points");
    connect(entry, shader);
    if (!lowerer->options->direct3d && !has_built_in(&entry->interface, SpvBuiltInInvocationId))
        require_portable(lowerer, "a hull shader that does not take SV_OutputControlPointID");
    patch.input_patch = shader->input_patch;
    patch.output_patch = shader->result;
    entry->interface.is_in_patch_function = true;
    connect(entry, &patch);
    finish_interface(&entry->interface);
    Id invocation = read_built_in(lowerer, SpvBuiltInInvocationId, scalar_type(lowerer, SCALAR_UINT));
    (lowerer->options->direct3d ? call_by_phase : call_in_turn)(lowerer, shader, &patch, invocation);
}

// Declaring such an input makes the shader run for each sample, whether it is read or not.
static bool sets_shading_rate(const Module *module, const StageNode *leaf) {
    return leaf->built_in == SpvBuiltInSampleId || leaf->built_in == SpvBuiltInShadingRateKHR ||
           module_find_decoration(module, leaf->variable, NO_MEMBER, SpvDecorationSample);
}

static void add_entry_point(const Entry *entry, const char *name) {
    Lowerer *lowerer = entry->interface.lowerer;
    EntryPoint point = {.model = stages[entry->interface.stage].model, .function = entry->id, .name = name};
    Map listed = {.arena = lowerer->arena};
    FOR_EACH(StageNode *const, leaf, entry->interface.leaves) {
        MapEntry *seen = map_entry(&listed, (Bytes){(const char *)&(*leaf)->variable, sizeof(Id)});
        if (!seen->value && ((*leaf)->is_output || lowerer->options->preserve_interface || lowerer->options->direct3d ||
                             sets_shading_rate(lowerer->module, *leaf)))
            ARRAY_PUSH(lowerer->arena, point.interface, (*leaf)->variable);
        seen->value = *leaf;
    }
    if (entry->payload && lowerer->options->direct3d)
        ARRAY_PUSH(lowerer->arena, point.interface, entry->payload);
    module_id(lowerer->module, entry->id)->name = name;
    ARRAY_PUSH(lowerer->arena, lowerer->module->entry_points, point);
}

void lower_entry_point(Lowerer *lowerer, FunctionDecl *function, KilnStage stage, const char *name, Id initializer) {
    Entry entry = {
        .interface = {.lowerer = lowerer, .stage = stage}, .function = function, .id = module_new_id(lowerer->module)};
    Type *nothing = &lowerer->types->void_type;
    debug_enter_function(lowerer, function);
    debug_note_entry(lowerer, function, entry.id);
    move_to(lowerer, function->declared.location);
    if (stage >= KILN_STAGE_TASK && lowerer->module->version < SPIRV_1_4 && !lowerer->options->direct3d &&
        !(is_ray_stage(stage) && uses_nv_rays(lowerer))) {
        if (!is_ray_stage(stage))
            reject_unsupported(lowerer,
                               "SPV_NV_mesh_shader; choose Vulkan 1.2 or later as the target, for SPV_EXT_mesh_shader");
        reject(lowerer, "ray tracing needs Vulkan 1.2 or later as its target, or SPIR-V 1.4");
    }
    begin_function(lowerer, entry.id, lower_type(lowerer, nothing), NULL, 0, NULL);
    if (lowerer->options->direct3d)
        lowerer->function->header->line = lowerer->line;
    emit(lowerer, SpvOpFunctionCall, nothing, OPERANDS(initializer));
    apply_requirements(lowerer, function->declared.attributes);
    Callee shader = {.function = function, .outputs.is_output = true};
    if (stage == KILN_STAGE_HULL) {
        call_hull_shader(&entry, &shader);
    } else {
        connect(&entry, &shader);
        finish_interface(&entry.interface);
        call(lowerer, &shader, 0);
    }
    end_function(lowerer);
    add_stage_modes(&entry);
    add_entry_point(&entry, name);
    if (lowerer->options->direct3d && is_ray_stage(stage))
        link_ray_entry(&entry);
}

const char *shader_attribute_name(KilnStage stage) {
    return stages[stage].name;
}

KilnStage stage_named(Lowerer *lowerer, const Attribute *attribute) {
    const char *name = attribute_text(attribute, 0);
    for (KilnStage stage = 0; stage < KILN_STAGE_COUNT; stage++) {
        if (stages[stage].name && text_equal(stages[stage].name, name))
            return stage;
    }
    lowerer->location = attribute->location;
    if (text_equal(name, "node"))
        reject_unsupported(lowerer, "work graphs");
    reject(lowerer, "\"%s\" is not a shader stage", name);
}

void lower_entry_points(Lowerer *lowerer, Id initializer) {
    const HlslJob *job = lowerer->program->job;
    if (job->stage == KILN_STAGE_LIBRARY) {
        lower_library(lowerer, initializer);
        return;
    }
    FunctionDecl *function = find_function(lowerer, job->entry, false);
    const Attribute *attribute = find_attribute(function->declared.attributes, "shader");
    lowerer->location = function->declared.location;
    if (!job->stage && !attribute)
        reject(lowerer, "the stage of '%s' is not known: name it, or give the function a [shader] attribute",
               job->entry);
    lowerer->stage = job->stage ? job->stage : stage_named(lowerer, attribute);
    const Attribute *root = find_attribute(function->declared.attributes, "rootsignature");
    if (root && job->root_signature)
        *job->root_signature = (RootSignatureSource){attribute_text(root, 0), root->location};
    const char *name = lowerer->options->entry_point_name;
    lower_entry_point(lowerer, function, lowerer->stage, name ? name : job->entry, initializer);
}
