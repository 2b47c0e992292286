// Connects the parameters of an entry point's function to the stage, and calls the function with them.
#include "hlsl/stage/entry.h"

#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"
#include "ir/direct3d/stage.h"

static Connection connect_directly(const StageNode *node, Type *type) {
    return (Connection){.direct = {.kind = PLACE_STAGE, .type = type, .stage = node}};
}

static Connection connect_mesh_output(Entry *entry, const Declared *declared) {
    Lowerer *lowerer = entry->interface.lowerer;
    Type *type = declared->type;
    bool is_vertices = declared->modifiers & MODIFIER_VERTICES;
    Port port = {.is_output = true, .rate = is_vertices ? RATE_VERTEX : RATE_PRIMITIVE, .vertex_count = type->length};
    add_mode(entry, OPERANDS(is_vertices ? SpvExecutionModeOutputVertices : SpvExecutionModeOutputPrimitivesEXT,
                             type->length));
    if (!(declared->modifiers & MODIFIER_INDICES))
        return connect_directly(declare_stage_variables(&entry->interface, declared, type->element, port), type);
    Type *corners = type->element;
    uint32_t count = mesh_corner_count(entry);
    if (count == 1 && lowerer->target->has_direct3d_stages)
        reject(lowerer, "for Direct3D, a mesh's topology must be \"line\" or \"triangle\" [mesh-indices]");
    if (corners->kind > TYPE_VECTOR || corners->scalar != SCALAR_UINT || corners->leaf_count != count)
        reject(lowerer, "the indices of this topology must be a '%s' [mesh-indices]",
               type_name(lowerer->arena, type_components(lowerer->types, SCALAR_UINT, count)));
    SpvBuiltIn built_in = SpvBuiltInPrimitivePointIndicesEXT + corners->leaf_count - 1;
    return connect_directly(uses_nv_meshes(lowerer) ? declare_nv_indices(&entry->interface, corners, type->length)
                                                    : declare_built_in(&entry->interface, built_in, corners, port),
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
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (!(declared->modifiers & primitives[i].modifier))
            continue;
        uint32_t count = primitives[i].vertex_count;
        if (declared->type->kind != TYPE_ARRAY || type_is_unsized(declared->type) ||
            (declared->type->length != count &&
             (declared->type->leaf_count || entry->interface.lowerer->target->has_direct3d_stages)))
            reject(entry->interface.lowerer, "this primitive must be an array of %u vertices [geometry-primitive]",
                   count);
        add_mode(entry, OPERANDS(primitives[i].mode));
        return declare_stage_variables(&entry->interface, declared, declared->type->element,
                                       (Port){.vertex_count = declared->type->length});
    }
    return NULL;
}

static Connection connect_patch(Entry *entry, Callee *callee, const Declared *declared) {
    Type *type = declared->type;
    uint32_t length = patch_length(entry->interface.lowerer, type);
    KilnStage stage = entry->interface.stage;
    bool is_own_output = stage == KILN_STAGE_HULL && type->object->flags & OBJECT_OUTPUT;
    StageNode **patch = is_own_output ? &callee->output_patch : &callee->input_patch;
    bool is_direct3d = entry->interface.lowerer->target->has_direct3d_stages,
         is_primitive = is_direct3d && stage == KILN_STAGE_GEOMETRY && !(type->object->flags & OBJECT_OUTPUT);
    // DXIL's patch function, like its domain shader, reads only what the hull shader's signatures have.
    bool must_exist =
        is_own_output || (is_direct3d && entry->interface.is_in_patch_function && type->element->leaf_count);
    if ((stage != KILN_STAGE_HULL && stage != KILN_STAGE_DOMAIN && !is_primitive) || (must_exist && !*patch))
        reject(entry->interface.lowerer, "this function cannot take an %s [misplaced-patch]", type->object->name);
    // Direct3D matches the two functions' patches by their semantics.
    if (is_direct3d && *patch && (*patch)->type != type->element && (*patch)->vertex_count == length)
        *patch = declare_stage_variables(&entry->interface, declared, type->element,
                                         (Port){.is_output = is_own_output, .vertex_count = length});
    if (is_direct3d && !is_own_output)
        add_mode(entry, OPERANDS(DIRECT3D_INPUT_CONTROL_POINTS, length));
    if (!*patch)
        *patch = declare_stage_variables(&entry->interface, declared, type->element, (Port){.vertex_count = length});
    if ((*patch)->type != type->element || (*patch)->vertex_count != length)
        reject(entry->interface.lowerer, "this %s differs from the hull shader's [patch-mismatch]", type->object->name);
    return (Connection){.input = *patch};
}

static Connection connect_stream(Entry *entry, Callee *callee, const Declared *declared) {
    Type *type = declared->type;
    if (entry->interface.stage != KILN_STAGE_GEOMETRY)
        reject(entry->interface.lowerer, "only a geometry shader has streams [misplaced-stream]");
    add_mode(entry, OPERANDS(type->object->form));
    if (entry->interface.lowerer->target->has_direct3d_stages)
        add_mode(entry, OPERANDS(DIRECT3D_STREAM, callee->stream_count));
    Port port = {.is_output = true, .is_stream = true, .stream = callee->stream_count++};
    return connect_directly(declare_stage_variables(&entry->interface, declared, type->element, port), type);
}

static Connection connect_payload(Entry *entry, Type *type) {
    Lowerer *lowerer = entry->interface.lowerer;
    KilnStage stage = entry->interface.stage;
    if (stage != KILN_STAGE_MESH && (lowerer->target->has_direct3d_stages || stage != KILN_STAGE_TASK))
        reject(lowerer, "only a mesh shader takes a payload [misplaced-payload]");
    if (uses_nv_meshes(lowerer) && stage == KILN_STAGE_MESH)
        return (Connection){.direct = read_nv_payload(lowerer, type)};
    if (lowerer->target->describes_types)
        describe_payload(lowerer, type);
    Place payload = shared_variable(lowerer, SpvStorageClassTaskPayloadWorkgroupEXT, type);
    entry->payload = payload.base;
    return (Connection){.direct = payload};
}

static void reject_long_vectors(const Lowerer *lowerer, const Type *type) {
    if (type->has_long_vectors)
        reject(lowerer, "a stage cannot take or give a vector of more than four components [stage-variable-type]");
}

static Connection connect_parameter(Entry *entry, Callee *callee, const Declared *declared, uint32_t index) {
    Interface *interface = &entry->interface;
    Type *type = declared->type;
    interface->lowerer->location = declared->location;
    reject_long_vectors(interface->lowerer, type);
    if (is_ray_stage(interface->stage))
        return (Connection){.direct = ray_parameter_place(entry, declared, index)};
    check_entry_parameter(entry, callee->function, index);
    if (declared->modifiers & (MODIFIER_VERTICES | MODIFIER_INDICES | MODIFIER_PRIMITIVES))
        return connect_mesh_output(entry, declared);
    if (declared->modifiers & MODIFIER_PAYLOAD)
        return connect_payload(entry, type);
    if (type_is_object(type, OBJECT_PATCH))
        return connect_patch(entry, callee, declared);
    if (type_is_object(type, OBJECT_STREAM))
        return connect_stream(entry, callee, declared);
    Connection connection = {.input = declare_primitive_input(entry, declared)};
    if (interface->is_in_patch_function && declared->modifiers & MODIFIER_IN && type->kind == TYPE_STRUCT)
        require_portable(interface->lowerer, "a struct as the input of a patch function");
    if (!connection.input && declared->modifiers & MODIFIER_IN)
        connection.input = declare_stage_variables(
            interface, declared, type,
            (Port){.rate = interface->stage == KILN_STAGE_DOMAIN ? RATE_PATCH : callee->outputs.rate});
    if (declared->modifiers & MODIFIER_OUT)
        connection.output = declare_stage_variables(interface, declared, type, callee->outputs);
    return connection;
}

void connect_callee(Entry *entry, Callee *callee) {
    const FunctionDecl *function = callee->function;
    if (is_ray_stage(entry->interface.stage))
        check_ray_signature(entry);
    if (function->declared.type->kind != TYPE_VOID) {
        entry->interface.lowerer->location = function->declared.location;
        reject_long_vectors(entry->interface.lowerer, function->declared.type);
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
    if (lowerer->target->indexes_inputs && !parameter->is_written && (input->vertex_count || type->has_arrays))
        return stage_place(lowerer, input, type);
    return value_place(stage_read(lowerer, input, 0), type);
}

void call_callee(Lowerer *lowerer, Callee *callee, Id vertex) {
    const Variables *parameters = &callee->function->parameters;
    Place *arguments = callee->arguments = NEW_ARRAY(lowerer->arena, Place, parameters->count);
    if (lowerer->target->has_signatures) // declaring the stage variables has moved the line
        move_to(lowerer, callee->function->declared.location);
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
    callee->returned = emit_call(lowerer, callee->function, arguments);
    if (callee->result)
        stage_write(lowerer, callee->result, vertex, callee->returned);
    for (uint32_t i = 0; i < parameters->count; i++) {
        if (callee->connections[i].output)
            stage_write(lowerer, callee->connections[i].output, vertex, load(lowerer, arguments[i]));
    }
}
