// The geometry stage. Only its first stream is drawn.
#include "graphics.h"

enum { STATE_MOST_VERTICES = 1, STATE_TOPOLOGY = 3, STATE_INSTANCES };

typedef struct Strip {
    uint32_t next_stage, room; // for more vertices
    uint32_t primitive_size;
    ARRAY(const Vertex *) vertices;
} Strip;

void run_geometry(Machine *machine, uint32_t stage, const Primitive *primitive) {
    enum { POINT_LIST = 1, LINE_STRIP = 3 };
    const Program *program = machine->programs.items[stage];
    LLVMValueRef state = entry_property(program->entries.items, PROPERTY_GEOMETRY);
    uint32_t topology = node_number(state, STATE_TOPOLOGY);
    for (uint32_t instance = 0; instance < node_number(state, STATE_INSTANCES); instance++) {
        Strip strip = {.next_stage = stage + 1,
                       .room = node_number(state, STATE_MOST_VERTICES),
                       .primitive_size = topology == POINT_LIST   ? 1
                                         : topology == LINE_STRIP ? 2
                                                                  : 3};
        Invocation invocation = {.input = primitive, .index = instance, .strip = &strip};
        run_thread(machine, invocation_create(machine, program, invocation), program->entries.items->function);
    }
}

static void send_last_primitive(Machine *machine, const Strip *strip, uint32_t id) {
    Primitive primitive = {.count = strip->primitive_size, .id = id};
    uint32_t first = strip->vertices.count - primitive.count;
    for (uint32_t i = 0; i < primitive.count; i++)
        primitive.vertices[i] = strip->vertices.items[first + (primitive.count == 3 && first % 2 && i ? 3 - i : i)];
    send_primitive(machine, strip->next_stage, &primitive);
}

// The outputs are undefined afterwards.
static void emit_vertex(Step *step) {
    Arena *arena = &step->machine->scratch;
    Invocation *invocation = step->thread->invocation;
    Strip *strip = invocation->strip;
    const Vertex *vertex = invocation->output;
    invocation->output = vertex_create(arena, vertex->signature);
    if (!strip->room)
        return;
    strip->room--;
    if (argument(step, 0))
        return;
    ARRAY_PUSH(arena, strip->vertices, vertex);
    if (strip->vertices.count >= strip->primitive_size)
        send_last_primitive(step->machine, strip, invocation->input->id);
}

bool execute_geometry_operation(Step *step) {
    uint32_t code = step->instruction->operation;
    if (code != OP_EMIT_STREAM && code != OP_CUT_STREAM && code != OP_EMIT_THEN_CUT_STREAM)
        return false;
    if (code != OP_CUT_STREAM)
        emit_vertex(step);
    if (code != OP_EMIT_STREAM && !argument(step, 0))
        step->thread->invocation->strip->vertices.count = 0;
    return true;
}
