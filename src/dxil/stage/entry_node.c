// An entry point's metadata.
#include "container/entry_points.h"
#include "dxil/stage/state.h"

static DxValue *byte(DxModule *dx, int32_t number) {
    return dx_integer(dx->i8, (uint8_t)number);
}

static DxValues numbers(DxModule *dx, const uint32_t *words, size_t count) {
    DxValues values = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(dx->arena, values, dx_number(dx, words[i]));
    return values;
}

static DxValue *list_node(DxModule *dx, DxValues items) {
    return items.count ? dx_node(dx, items.items, items.count) : NULL;
}

static DxValue *numbers_node(DxModule *dx, const uint32_t *words, size_t count) {
    return list_node(dx, numbers(dx, words, count));
}

static DxValue *element_node(DxModule *dx, const Element *element) {
    const uint32_t extras[][2] = {
        {TAG_STREAM, element->stream}, {TAG_INDEXED_COLUMNS, element->indexed}, {TAG_USED_COLUMNS, element->used}};
    DxValues tags = {0};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (extras[i][1])
            add_tag(dx, &tags, extras[i][0], dx_number(dx, extras[i][1]));
    }
    return dx_node(dx, LIST(dx_number(dx, element->id), dx_text(dx, element->name), byte(dx, element->scalar),
                            byte(dx, element->kind), numbers_node(dx, element->indices.items, element->indices.count),
                            byte(dx, element->interpolation), dx_number(dx, element->indices.count),
                            byte(dx, (int32_t)element->columns), dx_number(dx, (uint32_t)element->row),
                            byte(dx, element->column), list_node(dx, tags)));
}

static DxValue *signatures_node(const Stage *stage) {
    DxValue *lists[SIGNATURE_COUNT];
    bool has_any = false;
    for (SignatureKind kind = 0; kind < SIGNATURE_COUNT; kind++) {
        DxValues elements = {0};
        FOR_EACH(Element *, element, stage->signatures[kind])
            ARRAY_PUSH(stage->dx->arena, elements, element_node(stage->dx, *element));
        lists[kind] = list_node(stage->dx, elements);
        has_any |= elements.count;
    }
    return has_any ? dx_node(stage->dx, lists, SIGNATURE_COUNT) : NULL;
}

// `first`, the numbers, and `last` if it is given.
static DxValue *state_node(DxModule *dx, DxValue *first, const uint32_t *words, size_t count, DxValue *last) {
    DxValues items = {0};
    ARRAY_PUSH(dx->arena, items, first);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(dx->arena, items, dx_number(dx, words[i]));
    if (last)
        ARRAY_PUSH(dx->arena, items, last);
    return list_node(dx, items);
}

static void add_stage_tags(const Stage *stage, DxValues *tags) {
    DxModule *dx = stage->dx;
    const Properties *own = &stage->properties;
    bool has_ranges = stage->shader->model >= 8;
    switch (stage->kind) {
    case KILN_STAGE_COMPUTE:
        add_tag(dx, tags, PROPERTY_THREADS, numbers_node(dx, own->threads, 3));
        if (own->wave_size[0])
            add_tag(dx, tags, has_ranges ? PROPERTY_WAVE_SIZE_RANGE : PROPERTY_WAVE_SIZE,
                    numbers_node(dx, own->wave_size, has_ranges ? 3 : 1));
        break;
    case KILN_STAGE_GEOMETRY:
        add_tag(dx, tags, PROPERTY_GEOMETRY,
                numbers_node(dx, OPERANDS(own->input_primitive, own->output_points, MAX(own->streams, 1u),
                                          own->output_topology, own->instances)));
        break;
    case KILN_STAGE_DOMAIN:
        add_tag(dx, tags, PROPERTY_DOMAIN, numbers_node(dx, OPERANDS(own->domain, own->input_points)));
        break;
    case KILN_STAGE_HULL:
        add_tag(dx, tags, PROPERTY_HULL,
                state_node(dx, stage->patch_function,
                           OPERANDS(own->input_points, own->output_points, own->domain, own->partitioning,
                                    own->tessellated_primitive),
                           dx_real(dx->f32, own->max_tessellation)));
        break;
    case KILN_STAGE_MESH:
        add_tag(
            dx, tags, PROPERTY_MESH,
            state_node(dx, numbers_node(dx, own->threads, 3),
                       OPERANDS(own->output_points, own->output_primitives, own->output_topology, own->payload_size),
                       NULL));
        break;
    case KILN_STAGE_TASK:
        add_tag(dx, tags, PROPERTY_AMPLIFICATION,
                state_node(dx, numbers_node(dx, own->threads, 3), OPERANDS(own->payload_size), NULL));
        break;
    default: break;
    }
    const uint32_t *shared_limit = find_mode(stage, DIRECT3D_SHARED_LIMIT);
    if (shared_limit)
        add_tag(dx, tags, PROPERTY_SHARED_LIMIT, dx_number(dx, *shared_limit));
}

DxValues flags_property(DxModule *dx, uint64_t flags) {
    DxValues pair = {0};
    if (flags)
        add_tag(dx, &pair, PROPERTY_FLAGS, dx_integer(dx->i64, flags));
    return pair;
}

DxValue *entry_point_node(Shader *shader, DxValue *resources, DxValues tags) {
    const Stage *stage = shader->stage_state;
    DxModule *dx = shader->dx;
    add_stage_tags(stage, &tags);
    return dx_node(dx, LIST(stage->function, dx_text(dx, stage->entry->name), signatures_node(stage), resources,
                            list_node(dx, tags)));
}

static void add_view_state(const Stage *stage) {
    DxModule *dx = stage->dx;
    Words state = stage->sources ? view_state(stage) : (Words){0};
    uint32_t any = 0;
    FOR_EACH(const uint32_t, word, state)
        any |= *word;
    if (any)
        dx_add_to_list(dx, "dx.viewIdState",
                       dx_node(dx, LIST(dx_compose(dx_array_type(dx->i32, state.count),
                                                   numbers(dx, state.items, state.count).items))));
}

void add_stage_metadata(Shader *shader, DxValue *resources) {
    DxModule *dx = shader->dx;
    add_view_state(shader->stage_state);
    dx_add_to_list(dx, "dx.entryPoints", entry_point_node(shader, resources, flags_property(dx, shader->flags)));
}
