// The pixel stage. Each quad is a wave of its own, in which the pixels that are not covered are helpers.
#include "raster.h"

#include "dxil/texels.h"

static const Scalar *primitive_value(const Primitive *primitive, Semantic semantic) {
    const Scalar *shared = vertex_system_value(primitive->shared, semantic);
    return shared ? shared : vertex_system_value(primitive->vertices[0], semantic);
}

static uint8_t *pixel_in(Machine *machine, const Data *target, const Invocation *invocation) {
    const Scalar *layer = primitive_value(invocation->input, SEMANTIC_LAYER);
    TexelAddress address = {.position = {(int64_t)invocation->location[0], (int64_t)invocation->location[1]},
                            .layer = layer && layer->bits < target->layers ? (uint32_t)layer->bits : 0};
    return texel_at(machine_storage(machine, target), address);
}

static void write_channels(Machine *machine, const Data *target, const Invocation *invocation, const Scalar *values,
                           uint32_t count) {
    uint8_t *bytes = pixel_in(machine, target, invocation);
    Texel texel = texel_read(target->format, bytes);
    for (uint32_t i = 0; i < MIN(count, target->format->channels); i++) {
        if (values[i].undefined)
            machine_fail(machine, "an undefined value is written to '%s'", target->name);
        texel.channels[i] = (uint32_t)values[i].bits;
    }
    texel_write(target->format, bytes, texel);
}

static void write_color(Machine *machine, const Data *target, uint32_t index, const Invocation *invocation) {
    FOR_EACH(const Element, element, invocation->output->signature) {
        for (uint32_t row = 0; row < element->rows && element->semantic == SEMANTIC_TARGET; row++) {
            if (node_number(element->indices, row) == index)
                write_channels(machine, target, invocation, vertex_component(invocation->output, element, row, 0),
                               element->columns);
        }
    }
}

static void write_depth(Machine *machine, const Data *target, const Invocation *invocation) {
    Scalar depth = {bits_from_real(raster_position(invocation->raster, invocation->location, 2), 32), 0};
    for (Semantic semantic = SEMANTIC_DEPTH; semantic <= SEMANTIC_DEPTH_GREATER_EQUAL; semantic++) {
        if (vertex_system_value(invocation->output, semantic))
            depth = *vertex_system_value(invocation->output, semantic);
    }
    write_channels(machine, target, invocation, &depth, 1);
}

static void write_targets(Machine *machine, const Invocation *invocation) {
    const Scalar *coverage = vertex_system_value(invocation->output, SEMANTIC_COVERAGE);
    if (coverage && !(coverage->bits & 1))
        return;
    uint32_t index = 0;
    FOR_EACH(const Data, target, machine->test->data) {
        if (target->kind == DATA_TARGET && target->format->format == VK_FORMAT_D32_SFLOAT)
            write_depth(machine, target, invocation);
        else if (target->kind == DATA_TARGET)
            write_color(machine, target, index++, invocation);
    }
}

static void shade_quad(Machine *machine, const Program *program, const Raster *raster, VkExtent3D extent,
                       const uint32_t quad[2]) {
    Threads threads = {0};
    bool is_seen = false;
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t x = 2 * quad[0] + corner % 2, y = 2 * quad[1] + corner / 2;
        Invocation invocation = {.input = raster->primitive, .location = {x + 0.5, y + 0.5}, .raster = raster};
        Thread *thread = invocation_create(machine, program, invocation);
        thread->is_helper = x >= extent.width || y >= extent.height || !raster_covers(raster, invocation.location);
        is_seen |= !thread->is_helper;
        ARRAY_PUSH(&machine->scratch, threads, thread);
    }
    if (is_seen)
        run_threads(machine, threads, program->entries.items->function, machine->wave_size);
    FOR_EACH(Thread *, thread, threads) {
        if (!(*thread)->is_helper)
            write_targets(machine, (*thread)->invocation);
    }
}

void run_pixels(Machine *machine, uint32_t stage, const Primitive *primitive) {
    VkExtent3D extent = {1, 1, 1};
    FOR_EACH(const Data, data, machine->test->data)
        extent = data->kind == DATA_TARGET ? data->extent : extent;
    Raster raster;
    if (!raster_start(&raster, machine, primitive, extent))
        return;
    uint32_t quad[3] = {0}, quads[3] = {(extent.width + 1) / 2, (extent.height + 1) / 2, 1};
    do
        shade_quad(machine, machine->programs.items[stage], &raster, extent, quad);
    while (next_in_grid(quad, quads));
}

// Returns false for what the previous stage gives.
static bool load_system_value(Step *step, const Element *element, const double position[2]) {
    const Raster *raster = step->thread->invocation->raster;
    uint32_t column = word_argument(step, 2) % 4;
    const Scalar *given = primitive_value(raster->primitive, element->semantic);
    double weights[4] = {0};
    switch (element->semantic) {
    case SEMANTIC_POSITION:
        set_real_result(step, column < 2 ? position[column] : raster_position(raster, position, column));
        return true;
    case SEMANTIC_IS_FRONT_FACE:
        set_result(step, given ? given->bits : raster_is_front_facing(raster) ? UINT32_MAX : 0);
        return true;
    case SEMANTIC_PRIMITIVE_ID: set_result(step, given ? given->bits : raster->primitive->id); return true;
    case SEMANTIC_LAYER:
    case SEMANTIC_VIEWPORT:
    case SEMANTIC_SHADING_RATE: set_result(step, given ? given->bits : 0); return true;
    case SEMANTIC_BARYCENTRICS:
        raster_weights(raster, position, element->has_perspective, weights);
        set_real_result(step, weights[column]);
        return true;
    default: return false;
    }
}

static void interpolate(Step *step, Signature inputs, const Element *element, const double position[2]) {
    const Raster *raster = step->thread->invocation->raster;
    double weights[3], sum = 0;
    raster_weights(raster, position, element->has_perspective, weights);
    for (uint32_t i = 0; i < raster->primitive->count; i++) {
        load_linked(step, inputs, raster->primitive->vertices[i]);
        sum += weights[i] * real_from_bits(results(step)->bits, step->instruction->result.width);
    }
    set_real_result(step, sum);
}

// The offsets are from the middle of the pixel, in sixteenths.
static void load_input(Step *step, int64_t x_offset, int64_t y_offset) {
    const Invocation *invocation = step->thread->invocation;
    Signature inputs = step->thread->program->entries.items->inputs;
    const Element *element = &inputs.items[argument(step, 0)];
    double position[] = {invocation->location[0] + (double)x_offset / 16,
                         invocation->location[1] + (double)y_offset / 16};
    if (load_system_value(step, element, position))
        return;
    if (linked_component(step, inputs, invocation->input->shared))
        load_linked(step, inputs, invocation->input->shared);
    else if (element->is_flat)
        load_linked(step, inputs, invocation->input->vertices[0]);
    else
        interpolate(step, inputs, element, position);
}

static void discard(Step *step) {
    if (argument(step, 0) || step->is_undefined)
        step->thread->is_helper |= step_may_write(step);
}

// A target has 32 bits for each channel that the shader gives it.
static void store_output(Step *step) {
    enum { VALUE = 3 };
    Vertex *output = step->thread->invocation->output;
    Operand type = step->instruction->operands[VALUE];
    store_to_vertex(step, output);
    if (type.width != 16 || machine_has_stopped(step->machine) || step->thread->is_helper)
        return;
    const Element *element = &output->signature.items[argument(step, 0)];
    Scalar *stored = vertex_component(output, element, word_argument(step, 1), word_argument(step, 2));
    stored->bits = channel_from_scalar(type, element->is_signed, stored->bits);
}

bool execute_pixel_operation(Step *step) {
    const Program *program = step->thread->program;
    switch (program->stage == KILN_STAGE_FRAGMENT ? step->instruction->operation : 0) {
    case OP_LOAD_INPUT:
    case OP_EVAL_SAMPLE_INDEX:
    case OP_EVAL_CENTROID: load_input(step, 0, 0); break;
    case OP_EVAL_SNAPPED:
        load_input(step, sign_extended(argument(step, 3), 4), sign_extended(argument(step, 4), 4));
        break;
    case OP_ATTRIBUTE_AT_VERTEX:
        load_linked(step, program->entries.items->inputs,
                    step->thread->invocation->input->vertices[argument(step, 3) % 3]);
        break;
    case OP_STORE_OUTPUT: store_output(step); break;
    case OP_DISCARD: discard(step); break;
    case OP_SAMPLE_INDEX:
    case OP_INNER_COVERAGE: set_result(step, 0); break;
    case OP_COVERAGE: set_result(step, !step->thread->is_helper); break;
    default: return false;
    }
    return true;
}
