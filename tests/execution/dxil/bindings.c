#include "bindings.h"

#include "handles.h"

// An unbounded array gets this many descriptors beyond the number of things that the test gives.
enum { UNBOUNDED_SPARE = 64 };

static void describe_descriptor(Machine *machine, Buffer *lines, const View *view, bool has_counter) {
    const TestFile *test = machine->test;
    const Data *data = view_data(machine, view), *given = data ? test_file_find(test, data->kind, data->name) : NULL;
    buffer_format(lines, "descriptor %u %u %u", view->kind, view->stride,
                  given ? (uint32_t)(given - test->data.items) + 1 : 0);
    if (has_counter)
        buffer_format(lines, " %s", machine_counter(machine, view->name, view->element)->data->name);
    buffer_append_char(lines, '\n');
}

static void describe_ranges(Machine *machine, Buffer *lines, const Program *program) {
    FOR_EACH(const Range, range, program->ranges) {
        uint32_t count = range->count == UINT32_MAX ? machine->test->data.count + UNBOUNDED_SPARE : range->count;
        buffer_format(lines, "range %u %u %u %u %u\n", program->stage, range->class, range->space, range->first,
                      range->count);
        for (uint32_t i = 0; i < count; i++)
            describe_descriptor(machine, lines, &(View){range->name, i, range->class, range->kind, range->stride, NULL},
                                range->has_counter);
    }
}

static void describe_heaps(Machine *machine, Buffer *lines) {
    FOR_EACH(const View *, item, machine->views) {
        const View *view = *item;
        if (!view->kind || !text_ends_with(view->name, "DescriptorHeap"))
            continue;
        buffer_format(lines, "range %u %u 0 %u 1\n", KILN_STAGE_UNKNOWN, view->class, view->element);
        describe_descriptor(machine, lines, view, view->class == CLASS_UAV && view->kind == KIND_STRUCTURED_BUFFER);
    }
}

static void describe_attributes(Machine *machine, Buffer *lines, Signature inputs) {
    bool is_glsl = text_ends_with(machine->test->path, ".glsl");
    uint32_t next_location = 0;
    FOR_EACH(const Element, element, inputs) {
        for (uint32_t row = 0; row < element->rows && element->semantic == SEMANTIC_ARBITRARY; row++) {
            uint32_t index = node_number(element->indices, row);
            buffer_format(lines, "attribute %s %u %u\n", element->name, index, is_glsl ? index : next_location++);
        }
    }
}

// Stages must agree in their registers. So the position comes first, unless the pixel shader has its input there.
static const char *covering_triangle(Arena *arena, Signature inputs) {
    const Element *input = signature_find(inputs, SEMANTIC_ARBITRARY);
    const char *position = "out float4 position : SV_Position", *outputs = position, *store = "";
    if (input) {
        const char *output =
            text_format(arena, "out float%u first : %s%u", input->columns, input->name, node_number(input->indices, 0));
        outputs = text_format(arena, "%s, %s", input->row ? position : output, input->row ? output : position);
        store = text_format(arena, "first = (float%u)float4(uv, 0, 0);", input->columns);
    }
    return text_format(arena,
                       "void main(uint id : SV_VertexID, %s) {"
                       "float2 uv = float2(id & 1, id >> 1) * 2; position = float4(uv * 2 - 1, 0, 1); %s }",
                       outputs, store);
}

Bindings describe_bindings(Machine *machine) {
    Bindings bindings = {0};
    Buffer lines = {.arena = machine->arena};
    FOR_EACH(const Program *, item, machine->programs) {
        const Program *program = *item;
        describe_ranges(machine, &lines, program);
        if (program->stage == KILN_STAGE_VERTEX)
            describe_attributes(machine, &lines, program->entries.items->inputs);
        if (program->stage == KILN_STAGE_FRAGMENT && item == machine->programs.items)
            bindings.covering_triangle = covering_triangle(machine->arena, program->entries.items->inputs);
    }
    describe_heaps(machine, &lines);
    bindings.lines = buffer_text(&lines);
    return bindings;
}
