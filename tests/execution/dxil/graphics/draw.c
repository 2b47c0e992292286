// The start of a draw: vertex inputs, the vertex shader, and the assembly of primitives.
#include "graphics.h"

#include "dxil/texels.h"

void send_primitive(Machine *machine, uint32_t stage, const Primitive *primitive) {
    if (stage == machine->programs.count || machine_has_stopped(machine))
        return;
    switch (machine->programs.items[stage]->stage) {
    case KILN_STAGE_HULL: run_tessellation(machine, stage, primitive); break;
    case KILN_STAGE_GEOMETRY: run_geometry(machine, stage, primitive); break;
    case KILN_STAGE_FRAGMENT: run_pixels(machine, stage, primitive); break;
    default: machine_fail(machine, "the stages are out of order");
    }
}

static Texel fetch_attribute(Machine *machine, uint32_t location, uint32_t index) {
    const Data *data = test_file_find(machine->test, DATA_ATTRIBUTE, text_format(machine->arena, "%u", location));
    if (!data || !data->format) {
        machine_fail(machine, "the test gives no attribute %u with a format", location);
        return (Texel){0};
    }
    const Storage *storage = machine_storage(machine, data);
    size_t offset = (size_t)index * data->format->size;
    return texel_read(data->format, offset + data->format->size <= storage->size ? storage->bytes + offset : NULL);
}

// HLSL's inputs take locations in their order. Those of GLSL have theirs as the index of their semantic.
static Vertex *fetch_vertex(Machine *machine, Signature inputs, uint32_t index, uint32_t instance) {
    Vertex *vertex = vertex_create(&machine->scratch, inputs);
    bool is_glsl = text_ends_with(machine->test->path, ".glsl");
    uint32_t next_location = 0;
    FOR_EACH(const Element, element, inputs) {
        for (uint32_t row = 0; row < element->rows; row++) {
            Texel texel = {{element->semantic == SEMANTIC_VERTEX_ID ? index : instance}};
            if (element->semantic == SEMANTIC_ARBITRARY)
                texel = fetch_attribute(machine, is_glsl ? node_number(element->indices, row) : next_location++, index);
            for (uint32_t column = 0; column < element->columns; column++)
                *vertex_component(vertex, element, row, column) = (Scalar){texel.channels[column], 0};
        }
    }
    return vertex;
}

static Threads shade_vertices(Machine *machine, uint32_t instance) {
    const Program *program = machine->programs.items[0];
    Threads threads = {0};
    for (uint32_t i = 0; i < machine->test->vertex_count; i++) {
        Primitive *input = NEW(&machine->scratch, Primitive);
        input->vertices[input->count++] = fetch_vertex(machine, program->entries.items->inputs, i, instance);
        ARRAY_PUSH(&machine->scratch, threads, invocation_create(machine, program, (Invocation){.input = input}));
    }
    run_threads(machine, threads, program->entries.items->function, machine->wave_size);
    return threads;
}

static uint32_t primitive_size(const TestFile *test) {
    switch (test->topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST: return 1;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST: return 2;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY: return 4;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY: return 6;
    case VK_PRIMITIVE_TOPOLOGY_PATCH_LIST: return MIN(MAX(test->patch_size, 1u), (uint32_t)MOST_CONTROL_POINTS);
    default: return 3;
    }
}

// Every other triangle of a strip has its last two corners exchanged, to keep the winding.
static void assemble(Machine *machine, Threads threads) {
    bool is_strip = machine->test->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    Primitive primitive = {.count = primitive_size(machine->test)};
    for (uint32_t first = 0; first + primitive.count <= threads.count; first += is_strip ? 1 : primitive.count) {
        for (uint32_t i = 0; i < primitive.count; i++)
            primitive.vertices[i] = threads.items[first + (is_strip && first % 2 && i ? 3 - i : i)]->invocation->output;
        send_primitive(machine, 1, &primitive);
        primitive.id++;
    }
}

void draw_vertices(Machine *machine) {
    for (uint32_t instance = 0; instance < machine->test->instance_count; instance++) {
        assemble(machine, shade_vertices(machine, instance));
        arena_reset(&machine->scratch);
    }
}

static void set_reals(Vertex *vertex, const Element *element, const double values[4]) {
    for (uint32_t i = 0; element && i < element->columns; i++)
        *vertex_component(vertex, element, 0, i) = (Scalar){bits_from_real(values[i], 32), 0};
}

// The vertices have the pixel shader's own signature, and its first input runs from 0 to 1 over the target.
void draw_covering_triangle(Machine *machine) {
    Signature inputs = machine->programs.items[0]->entries.items->inputs, outputs = {0};
    const Element *first = signature_find(inputs, SEMANTIC_ARBITRARY);
    Element position = {.name = "", .semantic = SEMANTIC_POSITION, .row = SIGNATURE_ROWS - 1, .rows = 1, .columns = 4};
    ARRAY_PUSH(machine->arena, outputs, position);
    if (first)
        ARRAY_PUSH(machine->arena, outputs, *first);
    Primitive triangle = {.count = 3};
    for (uint32_t i = 0; i < triangle.count; i++) {
        Vertex *vertex = vertex_create(machine->arena, outputs);
        double u = 2 * (i & 1), v = i & 2;
        set_reals(vertex, &position, (double[]){2 * u - 1, 2 * v - 1, 0, 1});
        set_reals(vertex, first, (double[]){u, v, 0, 0});
        triangle.vertices[i] = vertex;
    }
    send_primitive(machine, 0, &triangle);
}
