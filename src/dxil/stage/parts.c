// The container's parts that describe a stage: its signatures, and PSV0, against which the runtime checks a pipeline.
#include "container/signature.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/state.h"

typedef struct PipelineElement {
    uint32_t name, indices; // offsets into their tables
    uint8_t row_count, row, columns, kind, scalar, interpolation, indexed_and_stream, reserved;
} PipelineElement;

typedef struct PipelineInfo {
    uint32_t of_stage[4];
    uint32_t least_lanes, most_lanes;
    uint8_t stage, uses_view, patch_rows, topology; // the last two are also a geometry shader's most vertices
    uint8_t element_counts[SIGNATURE_COUNT], input_rows, output_rows[STREAM_COUNT];
    uint32_t threads[3];
    uint32_t entry_name;
} PipelineInfo;

static void put_word(Buffer *buffer, size_t word) {
    buffer_append(buffer, &(uint32_t){(uint32_t)word}, sizeof(uint32_t));
}

static void pad_to_word(Buffer *buffer) {
    while (buffer->size % sizeof(uint32_t))
        buffer_append_char(buffer, 0);
}

// Returns where it starts.
static uint32_t put_name(Buffer *buffer, const char *text) {
    size_t start = buffer->size;
    buffer_append(buffer, text, strlen(text) + 1);
    return (uint32_t)start;
}

static uint32_t system_value_number(const Stage *stage, const Element *element, uint32_t row) {
    static const uint8_t numbers[SV_UNKNOWN] = {[SV_POSITION] = 1,
                                                [SV_CLIP_DISTANCE] = 2,
                                                [SV_CULL_DISTANCE] = 3,
                                                [SV_LAYER] = 4,
                                                [SV_VIEWPORT] = 5,
                                                [SV_VERTEX_ID] = 6,
                                                [SV_PRIMITIVE_ID] = 7,
                                                [SV_INSTANCE_ID] = 8,
                                                [SV_IS_FRONT_FACE] = 9,
                                                [SV_SAMPLE_INDEX] = 10,
                                                [SV_BARYCENTRICS] = 23,
                                                [SV_SHADING_RATE] = 24,
                                                [SV_CULL_PRIMITIVE] = 25,
                                                [SV_TARGET] = 64,
                                                [SV_DEPTH] = 65,
                                                [SV_COVERAGE] = 66,
                                                [SV_DEPTH_GREATER_EQUAL] = 67,
                                                [SV_DEPTH_LESS_EQUAL] = 68,
                                                [SV_STENCIL_REFERENCE] = 69};
    enum { QUAD_EDGE = 11, TRIANGLE_EDGE = 13, LINE_DETAIL = 15, LINE_DENSITY };
    if (element->role != ROLE_FACTOR)
        return numbers[element->kind];
    if (stage->properties.domain == DOMAIN_ISOLINE)
        return row ? LINE_DETAIL : LINE_DENSITY;
    return (stage->properties.domain == DOMAIN_QUAD ? QUAD_EDGE : TRIANGLE_EDGE) + (element->kind == SV_INSIDE_FACTOR);
}

static uint8_t scalar_number(const Element *element) {
    static const uint8_t numbers[] = {
        [SCALAR_KIND_BOOL] = 1,   [SCALAR_KIND_UINT] = 1,  [SCALAR_KIND_INT] = 2, [SCALAR_KIND_FLOAT] = 3,
        [SCALAR_KIND_UINT16] = 4, [SCALAR_KIND_INT16] = 5, [SCALAR_KIND_HALF] = 6};
    return numbers[element->scalar];
}

static SignatureRow signature_row(const Stage *stage, const Element *element, uint32_t row, uint32_t name) {
    static const uint8_t precisions[SCALAR_KIND_FLOAT + 1] = {
        [SCALAR_KIND_HALF] = 1, [SCALAR_KIND_INT16] = 4, [SCALAR_KIND_UINT16] = 5};
    int column = MAX(element->column, 0), used = element->used << column;
    return (SignatureRow){.stream = element->stream,
                          .name = name,
                          .index = element->indices.items[row],
                          .system_value = system_value_number(stage, element, row),
                          .scalar = scalar_number(element),
                          .row = element->row < 0 ? UINT32_MAX : (uint32_t)element->row + row,
                          .mask = (uint8_t)(((1 << element->columns) - 1) << column),
                          .usage = (uint8_t)(is_output(element) ? used ^ 0xf : used),
                          .min_precision = stage->shader->has_min_precision ? precisions[element->scalar] : 0};
}

static bool goes_before(const SignatureRow *a, const SignatureRow *b) {
    return a->stream != b->stream ? a->stream < b->stream : a->row != b->row ? a->row < b->row : a->name < b->name;
}

static void swap_rows(SignatureRow *a, SignatureRow *b) {
    SignatureRow kept = *a;
    *a = *b;
    *b = kept;
}

static SignatureRow *median(SignatureRow *a, SignatureRow *b, SignatureRow *c) {
    if (goes_before(a, b))
        return goes_before(b, c) ? b : goes_before(a, c) ? c : a;
    return goes_before(a, c) ? a : goes_before(b, c) ? c : b;
}

// The validator compares bytes with what its own unstable sort gives, so rows that tie must fall as they do there: a
// quicksort on the median of three, down to runs of 16.
static void partition_rows(SignatureRow *first, SignatureRow *end) {
    if (end - first <= 16)
        return;
    swap_rows(first, median(first + 1, first + (end - first) / 2, end - 1));
    SignatureRow *left = first + 1;
    for (SignatureRow *right = end - 1;; swap_rows(left++, right--)) {
        while (goes_before(left, first))
            left++;
        while (goes_before(first, right))
            right--;
        if (left >= right)
            break;
    }
    partition_rows(first, left);
    partition_rows(left, end);
}

static void sort_rows(SignatureRow *first, SignatureRow *end) {
    partition_rows(first, end);
    for (SignatureRow *next = first; next < end; next++) {
        for (SignatureRow *row = next; row > first && goes_before(row, row - 1); row--)
            swap_rows(row, row - 1);
    }
}

static Bytes signature_part(const Stage *stage, Signature signature) {
    Arena *arena = stage->ir->arena;
    Buffer part = {.arena = arena}, names = {.arena = arena};
    uint32_t count = 0, *offsets = NEW_ARRAY(arena, uint32_t, signature.count);
    FOR_EACH(Element *, element, signature)
        count += (*element)->indices.count;
    SignatureRow *rows = NEW_ARRAY(arena, SignatureRow, count), *end = rows;
    for (uint32_t i = 0; i < signature.count; i++) {
        const Element *element = signature.items[i];
        uint32_t first = 0;
        while (!text_equal(signature.items[first]->name, element->name))
            first++;
        offsets[i] = first < i
                         ? offsets[first]
                         : (uint32_t)(sizeof(SignatureHeader) + count * sizeof *rows) + put_name(&names, element->name);
        for (uint32_t row = 0; row < element->indices.count; row++)
            *end++ = signature_row(stage, element, row, offsets[i]);
    }
    sort_rows(rows, end);
    buffer_append(&part, &(SignatureHeader){count, sizeof(SignatureHeader)}, sizeof(SignatureHeader));
    buffer_append(&part, rows, count * sizeof *rows);
    buffer_append(&part, buffer_text(&names), names.size);
    pad_to_word(&part);
    return buffer_bytes(&part);
}

static bool puts_out_depth(const Stage *stage) {
    FOR_EACH(Element *, element, stage->signatures[SIGNATURE_OUTPUT]) {
        if (is_depth(*element))
            return true;
    }
    return false;
}

// With DXIL's number for the stage, and the four words whose meaning depends on it.
static PipelineInfo stage_info(const Stage *stage) {
    const Properties *own = &stage->properties;
    uint32_t has_position = find_element(stage->signatures[SIGNATURE_OUTPUT], SV_POSITION) != NULL;
    switch (stage->kind) {
    case KILN_STAGE_FRAGMENT:
        return (PipelineInfo){.of_stage = {puts_out_depth(stage) | (uint32_t)runs_for_each_sample(stage) << 8}};
    case KILN_STAGE_VERTEX: return (PipelineInfo){.stage = 1, .of_stage = {has_position}};
    case KILN_STAGE_GEOMETRY:
        return (PipelineInfo){
            .stage = 2,
            .of_stage = {own->input_primitive, own->output_topology, MAX(own->streams, 1u), has_position},
            .patch_rows = (uint8_t)own->output_points,
            .topology = (uint8_t)(own->output_points >> 8)};
    case KILN_STAGE_HULL:
        return (PipelineInfo){
            .stage = 3, .of_stage = {own->input_points, own->output_points, own->domain, own->tessellated_primitive}};
    case KILN_STAGE_DOMAIN:
        return (PipelineInfo){.stage = 4, .of_stage = {own->input_points, has_position, own->domain}};
    case KILN_STAGE_MESH:
        return (PipelineInfo){.stage = 13,
                              .of_stage = {(uint32_t)shared_memory_size(stage->ir, stage->function), 0,
                                           own->payload_size, own->output_points | own->output_primitives << 16},
                              .topology = (uint8_t)own->output_topology};
    case KILN_STAGE_TASK: return (PipelineInfo){.stage = 14, .of_stage = {own->payload_size}};
    default: return (PipelineInfo){.stage = 5};
    }
}

static PipelineInfo pipeline_info(const Stage *stage) {
    const uint32_t *wave_size = stage->properties.wave_size;
    PipelineInfo info = stage_info(stage);
    info.least_lanes = wave_size[0];
    info.most_lanes = wave_size[0] ? MAX(wave_size[0], wave_size[1]) : UINT32_MAX;
    info.uses_view = stage->uses_view;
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
        .name = element->kind ? 0 : put_name(names, element->name),
        .indices = put_indices(indices, element->indices),
        .row_count = (uint8_t)element->indices.count,
        .row = (uint8_t)MAX(element->row, 0),
        .columns = (uint8_t)(element->columns | (element->row < 0 ? 0 : IS_PACKED | (uint32_t)element->column << 4)),
        .kind = (uint8_t)element->kind,
        .scalar = scalar_number(element),
        .interpolation = (uint8_t)element->interpolation,
        .indexed_and_stream = (uint8_t)(element->indexed | element->stream << 4)};
}

static Bytes pipeline_part(const Stage *stage) {
    Arena *arena = stage->ir->arena;
    Buffer part = {.arena = arena}, names = part, indices = part, elements = part;
    put_name(&names, "");
    for (const Signature *signature = stage->signatures; signature < stage->signatures + SIGNATURE_COUNT; signature++) {
        FOR_EACH(Element *, element, *signature) {
            PipelineElement record = pipeline_element(*element, &names, &indices);
            buffer_append(&elements, &record, sizeof record);
        }
    }
    PipelineInfo info = pipeline_info(stage);
    info.entry_name = put_name(&names, stage->entry->name);
    pad_to_word(&names);
    Bytes bindings = resource_bindings(stage->shader);
    Words tables = stage->sources ? dependency_tables(stage) : (Words){0};
    put_word(&part, sizeof info);
    buffer_append(&part, &info, sizeof info);
    buffer_append(&part, bindings.data, bindings.size);
    put_word(&part, names.size);
    buffer_append(&part, names.data, names.size);
    put_word(&part, indices.size / sizeof(uint32_t));
    buffer_append(&part, buffer_text(&indices), indices.size);
    if (elements.size)
        put_word(&part, sizeof(PipelineElement));
    buffer_append(&part, buffer_text(&elements), elements.size);
    FOR_EACH(const uint32_t, word, tables)
        put_word(&part, *word);
    return buffer_bytes(&part);
}

StageParts stage_parts(Shader *shader) {
    const Stage *stage = shader->stage_state;
    const Signature *signatures = stage->signatures;
    return (StageParts){
        signature_part(stage, signatures[SIGNATURE_INPUT]), signature_part(stage, signatures[SIGNATURE_OUTPUT]),
        signatures[SIGNATURE_PATCH].count ? signature_part(stage, signatures[SIGNATURE_PATCH]) : (Bytes){0},
        pipeline_part(stage)};
}
