// The task and mesh stages.
#include "graphics.h"

enum { STATE_MOST_VERTICES = 1, STATE_MOST_PRIMITIVES, STATE_TOPOLOGY };

typedef struct MeshPrimitive {
    Vertex *shared;
    uint32_t indices[3];
} MeshPrimitive;

// What a group puts out.
typedef struct Meshlet {
    uint32_t groups[3]; // that a task shader starts
    Memory payload;
    ARRAY(Vertex *) vertices;
    ARRAY(MeshPrimitive) primitives;
} Meshlet;

static LLVMValueRef mesh_state(const Program *program) {
    return entry_property(program->entries.items, PROPERTY_MESH);
}

static uint32_t corner_count(const Program *program) {
    enum { LINES = 1 };
    return node_number(mesh_state(program), STATE_TOPOLOGY) == LINES ? 2 : 3;
}

static void send_meshlet(Machine *machine, uint32_t stage, const Meshlet *meshlet) {
    Primitive primitive = {.count = corner_count(machine->programs.items[stage]), .is_from_mesh = true};
    FOR_EACH(const MeshPrimitive, made, meshlet->primitives) {
        const Scalar *is_culled = vertex_system_value(made->shared, SEMANTIC_CULL_PRIMITIVE);
        for (uint32_t i = 0; i < primitive.count; i++) {
            if (made->indices[i] < meshlet->vertices.count)
                primitive.vertices[i] = meshlet->vertices.items[made->indices[i]];
            else
                machine_fail(machine, "primitive %u has an index that is undefined or too great", primitive.id);
        }
        primitive.shared = made->shared;
        if (!is_culled || !is_culled->bits)
            send_primitive(machine, stage + 1, &primitive);
        primitive.id++;
    }
}

static void run_groups(Machine *machine, uint32_t stage, const uint32_t counts[3], Memory payload) {
    if (stage == machine->programs.count || !counts[0] || !counts[1] || !counts[2])
        return;
    const Program *program = machine->programs.items[stage];
    Group group = {.payload = payload};
    do {
        Meshlet *meshlet = group.meshlet = NEW(&machine->scratch, Meshlet);
        run_group(machine, program, &group);
        if (program->stage == KILN_STAGE_TASK)
            run_groups(machine, stage + 1, meshlet->groups, meshlet->payload);
        else
            send_meshlet(machine, stage, meshlet);
    } while (next_in_grid(group.id, counts) && !machine_has_stopped(machine));
}

void draw_meshes(Machine *machine) {
    run_groups(machine, 0, machine->test->groups, (Memory){0});
}

static void set_counts(Step *step, Meshlet *meshlet) {
    Arena *arena = &step->machine->scratch;
    const Program *program = step->thread->program;
    if (argument(step, 0) > node_number(mesh_state(program), STATE_MOST_VERTICES) ||
        argument(step, 1) > node_number(mesh_state(program), STATE_MOST_PRIMITIVES) || step->is_undefined) {
        step_fail(step, "a count is undefined or too great");
        return;
    }
    while (meshlet->vertices.count < argument(step, 0))
        ARRAY_PUSH(arena, meshlet->vertices, vertex_create(arena, program->entries.items->outputs));
    while (meshlet->primitives.count < argument(step, 1))
        ARRAY_PUSH(arena, meshlet->primitives,
                   (MeshPrimitive){vertex_create(arena, program->entries.items->shared), {UINT32_MAX}});
}

static bool is_within(Step *step, uint32_t index, uint32_t count) {
    bool is_inside = argument(step, index) < count && !step->is_undefined;
    if (!is_inside)
        step_fail(step, "an output is written past the count that was set");
    return is_inside;
}

static void emit_indices(Step *step, Meshlet *meshlet) {
    for (uint32_t i = 0; i < corner_count(step->thread->program) && is_within(step, 0, meshlet->primitives.count); i++)
        meshlet->primitives.items[argument(step, 0)].indices[i] = (uint32_t)argument_or(step, 1 + i, UINT32_MAX);
}

static void dispatch_meshes(Step *step, Meshlet *meshlet) {
    enum { PAYLOAD = 3 };
    for (uint32_t axis = 0; axis < 3; axis++)
        meshlet->groups[axis] = word_argument(step, axis);
    if (step_may_write(step))
        meshlet->payload = pointed_memory(step, *operand(step, PAYLOAD));
}

bool execute_mesh_operation(Step *step) {
    enum { INDEX = 4 };
    Meshlet *meshlet = step->thread->group ? step->thread->group->meshlet : NULL;
    switch (meshlet ? step->instruction->operation : 0) {
    case OP_SET_MESH_OUTPUT_COUNTS: set_counts(step, meshlet); break;
    case OP_EMIT_INDICES: emit_indices(step, meshlet); break;
    case OP_GET_MESH_PAYLOAD: set_result(step, (uint64_t)VARIABLE_PAYLOAD << 32); break;
    case OP_STORE_VERTEX_OUTPUT:
        if (is_within(step, INDEX, meshlet->vertices.count))
            store_to_vertex(step, meshlet->vertices.items[argument(step, INDEX)]);
        break;
    case OP_STORE_PRIMITIVE_OUTPUT:
        if (is_within(step, INDEX, meshlet->primitives.count))
            store_to_vertex(step, meshlet->primitives.items[argument(step, INDEX)].shared);
        break;
    case OP_DISPATCH_MESH: dispatch_meshes(step, meshlet); break;
    default: return false;
    }
    return true;
}
