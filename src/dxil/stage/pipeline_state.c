// The PSV0 part, against which the runtime checks a pipeline.
#include "dxil/resource/resource.h"
#include "dxil/stage/state.h"

typedef struct PipelineElement {
    uint32_t name, indices; // offsets into their tables
    uint8_t row_count, row, columns, kind, scalar, interpolation, indexed_and_stream, reserved;
} PipelineElement;

typedef struct PipelineInfo {
    uint32_t of_stage[4];
    uint32_t least_lanes, most_lanes;
    uint8_t stage, uses_view, patch_rows, topology; // for a geometry shader, the last two hold its maximum vertex count
    uint8_t element_counts[SIGNATURE_COUNT], input_rows, output_rows[STREAM_COUNT];
    uint32_t threads[3];
    uint32_t entry_name;
    uint32_t shared_bytes;
} PipelineInfo;

// Later versions of the validator have added fields to PipelineInfo.
static uint32_t info_size(uint32_t validator) {
    return validator < 6    ? offsetof(PipelineInfo, threads)
           : validator < 8  ? offsetof(PipelineInfo, entry_name)
           : validator < 10 ? offsetof(PipelineInfo, shared_bytes)
                            : sizeof(PipelineInfo);
}

static bool puts_out_depth(const Stage *stage) {
    FOR_EACH(Element *, element, stage->signatures[SIGNATURE_OUTPUT]) {
        if (is_depth(*element))
            return true;
    }
    return false;
}

// With the fields whose meaning depends on the stage.
static PipelineInfo stage_info(const Stage *stage) {
    const Properties *own = &stage->properties;
    uint32_t has_position = find_element(stage->signatures[SIGNATURE_OUTPUT], SV_POSITION) != NULL;
    switch (stage->kind) {
    case KILN_STAGE_FRAGMENT:
        return (PipelineInfo){.of_stage = {puts_out_depth(stage) | (uint32_t)runs_for_each_sample(stage) << 8}};
    case KILN_STAGE_VERTEX: return (PipelineInfo){.of_stage = {has_position}};
    case KILN_STAGE_GEOMETRY:
        return (PipelineInfo){
            .of_stage = {own->input_primitive, own->output_topology, MAX(own->streams, 1u), has_position},
            .patch_rows = (uint8_t)own->output_points,
            .topology = (uint8_t)(own->output_points >> 8)};
    case KILN_STAGE_HULL:
        return (PipelineInfo){
            .of_stage = {own->input_points, own->output_points, own->domain, own->tessellated_primitive}};
    case KILN_STAGE_DOMAIN: return (PipelineInfo){.of_stage = {own->input_points, has_position, own->domain}};
    case KILN_STAGE_MESH:
        return (PipelineInfo){.of_stage = {(uint32_t)shared_memory_size(stage->dx, stage->function), 0,
                                           own->payload_size, own->output_points | own->output_primitives << 16},
                              .topology = (uint8_t)own->output_topology};
    case KILN_STAGE_TASK: return (PipelineInfo){.of_stage = {own->payload_size}};
    default: return (PipelineInfo){0};
    }
}

static PipelineInfo pipeline_info(const Stage *stage) {
    const uint32_t *wave_size = stage->properties.wave_size;
    PipelineInfo info = stage_info(stage);
    info.stage = (uint8_t)shader_kind_of(stage->kind);
    info.least_lanes = wave_size[0];
    info.most_lanes = wave_size[0] ? MAX(wave_size[0], wave_size[1]) : UINT32_MAX;
    info.uses_view = stage->uses_view;
    info.shared_bytes = (uint32_t)shared_memory_size(stage->dx, stage->function);
    info.patch_rows |= (uint8_t)rows_used(stage->signatures[SIGNATURE_PATCH], 0);
    for (SignatureKind kind = 0; kind < SIGNATURE_COUNT; kind++)
        info.element_counts[kind] = (uint8_t)stage->signatures[kind].count;
    info.input_rows = (uint8_t)rows_used(stage->signatures[SIGNATURE_INPUT], 0);
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++)
        info.output_rows[stream] = (uint8_t)rows_used(stage->signatures[SIGNATURE_OUTPUT], stream);
    memcpy(info.threads, stage->properties.threads, sizeof info.threads);
    return info;
}

// Finds the run in the table, or appends it. Returns its position, in words.
static uint32_t put_indices(Buffer *table, Words indices) {
    size_t size = indices.count * sizeof *indices.items, start = 0;
    while (start + size <= table->size && memcmp(table->data + start, indices.items, size) != 0)
        start += sizeof *indices.items;
    if (start + size > table->size) {
        start = table->size;
        buffer_append(table, indices.items, size);
    }
    return (uint32_t)(start / sizeof *indices.items);
}

static PipelineElement pipeline_element(const Element *element, Buffer *names, Buffer *indices) {
    enum { IS_PACKED = 0x40 };
    return (PipelineElement){
        .name = element->kind ? 0 : put_terminated(names, element->name),
        .indices = put_indices(indices, element->indices),
        .row_count = (uint8_t)element->indices.count,
        .row = (uint8_t)MAX(element->row, 0),
        .columns = (uint8_t)(element->columns | (element->row < 0 ? 0 : IS_PACKED | (uint32_t)element->column << 4)),
        .kind = (uint8_t)element->kind,
        .scalar = stored_scalar(element),
        .interpolation = (uint8_t)element->interpolation,
        .indexed_and_stream = (uint8_t)(element->indexed | element->stream << 4)};
}

Bytes pipeline_part(const Stage *stage) {
    Arena *arena = stage->dx->arena;
    Buffer part = {.arena = arena}, names = part, indices = part, elements = part;
    put_terminated(&names, "");
    for (const ElementList *signature = stage->signatures; signature < stage->signatures + SIGNATURE_COUNT;
         signature++) {
        FOR_EACH(Element *, element, *signature) {
            PipelineElement record = pipeline_element(*element, &names, &indices);
            buffer_append(&elements, &record, sizeof record);
        }
    }
    PipelineInfo info = pipeline_info(stage);
    uint32_t size = info_size(stage->shader->validator);
    if (size > offsetof(PipelineInfo, entry_name))
        info.entry_name = put_terminated(&names, stage->entry->name);
    pad_to_multiple(&names, sizeof(uint32_t));
    Bytes bindings = resource_bindings(stage->shader);
    Words tables = stage->sources ? dependency_tables(stage) : (Words){0};
    put_number(&part, size);
    buffer_append(&part, &info, size);
    buffer_append(&part, bindings.data, bindings.size);
    put_number(&part, (uint32_t)names.size);
    buffer_append(&part, names.data, names.size);
    put_number(&part, (uint32_t)(indices.size / sizeof(uint32_t)));
    buffer_append(&part, buffer_text(&indices), indices.size);
    if (elements.size)
        put_number(&part, sizeof(PipelineElement));
    buffer_append(&part, buffer_text(&elements), elements.size);
    FOR_EACH(const uint32_t, word, tables)
        put_number(&part, *word);
    return buffer_bytes(&part);
}
