// The inputs and outputs of stages, and the dx.op calls that reach them.
#include "graphics.h"

Vertex *vertex_create(Arena *arena, Signature signature) {
    Vertex *vertex = NEW(arena, Vertex);
    vertex->signature = signature;
    for (uint32_t i = 0; i < SIGNATURE_ROWS * 4; i++)
        vertex->registers[i / 4][i % 4].undefined = UINT32_MAX;
    return vertex;
}

Scalar *vertex_component(Vertex *vertex, const Element *element, uint32_t row, uint32_t column) {
    return &vertex->registers[element->row + row][element->column + column];
}

const Scalar *vertex_system_value(const Vertex *vertex, Semantic semantic) {
    const Element *element = vertex ? signature_find(vertex->signature, semantic) : NULL;
    return element ? &vertex->registers[element->row][element->column] : NULL;
}

Thread *invocation_create(Machine *machine, const Program *program, Invocation invocation) {
    Thread *thread = thread_create(machine, program);
    if (!invocation.output)
        invocation.output = vertex_create(&machine->scratch, program->entries.items->outputs);
    thread->invocation = arena_copy(&machine->scratch, &invocation, sizeof invocation);
    return thread;
}

// NULL if the first three arguments lead outside of the signature.
static const Element *addressed_element(Step *step, Signature signature) {
    const Element *element = argument(step, 0) < signature.count ? &signature.items[argument(step, 0)] : NULL;
    return element && argument(step, 1) < element->rows && argument(step, 2) < element->columns ? element : NULL;
}

const Scalar *linked_component(Step *step, Signature signature, const Vertex *vertex) {
    const Element *wanted = addressed_element(step, signature);
    if (!wanted || !vertex)
        return NULL;
    uint32_t wanted_row = word_argument(step, 1), column = word_argument(step, 2);
    FOR_EACH(const Element, given, vertex->signature) {
        for (uint32_t row = 0; row < given->rows && !given->stream && text_equal(given->name, wanted->name); row++) {
            if (node_number(given->indices, row) != node_number(wanted->indices, wanted_row) ||
                column >= given->columns)
                continue;
            if (!step->thread->invocation->input->is_from_mesh &&
                (given->row + row != wanted->row + wanted_row || given->column != wanted->column))
                step_fail(step, "the stages have '%s' in different registers", wanted->name);
            return &vertex->registers[given->row + row][given->column + column];
        }
    }
    return NULL;
}

void load_linked(Step *step, Signature signature, const Vertex *vertex) {
    const Scalar *found = linked_component(step, signature, vertex);
    if (!found && vertex && addressed_element(step, signature))
        step_fail(step, "the previous stage does not put out '%s'", addressed_element(step, signature)->name);
    step->is_undefined |= !found || found->undefined;
    set_result(step, found ? found->bits : 0);
}

void store_to_vertex(Step *step, Vertex *vertex) {
    enum { VALUE = 3 };
    const Element *element = addressed_element(step, vertex->signature);
    if (element && !step->is_undefined)
        *vertex_component(vertex, element, word_argument(step, 1), word_argument(step, 2)) = *operand(step, VALUE);
    else if (!step->thread->is_helper)
        step_fail(step, "a store is outside of its signature");
}

static const Vertex *indexed_vertex(Step *step, const Primitive *primitive) {
    enum { VERTEX = 3 };
    uint64_t index = primitive->count == 1 ? argument_or(step, VERTEX, 0) : argument(step, VERTEX);
    return index < primitive->count ? primitive->vertices[index] : NULL;
}

// Vertex inputs come in 32 bits, whatever the shader's type.
static void load_attribute(Step *step, Signature inputs, const Vertex *vertex) {
    Operand type = step->instruction->result;
    const Scalar *found = linked_component(step, inputs, vertex);
    load_linked(step, inputs, vertex);
    if (found && type.is_real && type.width != 32)
        set_real_result(step, real_from_bits(found->bits, 32));
}

bool execute_stage_operation(Step *step) {
    const Invocation *invocation = step->thread->invocation;
    const Entry *entry = step->thread->program->entries.items;
    switch (step->instruction->operation) {
    case OP_LOAD_INPUT:
        (step->thread->program->stage == KILN_STAGE_VERTEX ? load_attribute : load_linked)(
            step, entry->inputs, indexed_vertex(step, invocation->input));
        break;
    case OP_LOAD_OUTPUT_CONTROL_POINT:
        load_linked(step, entry->outputs, indexed_vertex(step, invocation->patch));
        break;
    case OP_LOAD_PATCH_CONSTANT:
        load_linked(step, entry->shared, (invocation->patch ? invocation->patch : invocation->input)->shared);
        break;
    case OP_STORE_OUTPUT:
    case OP_STORE_PATCH_CONSTANT: store_to_vertex(step, invocation->output); break;
    case OP_DOMAIN_LOCATION: set_real_result(step, invocation->location[argument(step, 0) % 3]); break;
    case OP_OUTPUT_CONTROL_POINT_ID:
    case OP_GS_INSTANCE_ID: set_result(step, invocation->index); break;
    case OP_PRIMITIVE_ID: set_result(step, invocation->input->id); break;
    case OP_VIEW_ID:
    case OP_START_VERTEX_LOCATION:
    case OP_START_INSTANCE_LOCATION: set_result(step, 0); break;
    default: return false;
    }
    return true;
}
