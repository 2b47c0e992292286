// An entry point's metadata.
#include "container/entry_points.h"
#include "dxil/stage/state.h"

enum { TAG_STREAM, TAG_INDEXED_COLUMNS = 2, TAG_USED_COLUMNS };

static LLVMValueRef byte(const Ir *ir, int32_t number) {
    return ir_integer(LLVMInt8TypeInContext(ir->context), (uint8_t)number);
}

static Values numbers(const Ir *ir, const uint32_t *words, size_t count) {
    Values values = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(ir->arena, values, ir_number(ir, words[i]));
    return values;
}

static LLVMValueRef list_node(const Ir *ir, Values items) {
    return items.count ? ir_node(ir, items.items, items.count) : NULL;
}

static LLVMValueRef numbers_node(const Ir *ir, const uint32_t *words, size_t count) {
    return list_node(ir, numbers(ir, words, count));
}

static LLVMValueRef element_node(const Ir *ir, const Element *element) {
    const uint32_t extras[][2] = {
        {TAG_STREAM, element->stream}, {TAG_INDEXED_COLUMNS, element->indexed}, {TAG_USED_COLUMNS, element->used}};
    Values tags = {0};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (extras[i][1])
            add_tag(ir, &tags, extras[i][0], ir_number(ir, extras[i][1]));
    }
    return ir_node(ir, VALUES(ir_number(ir, element->id), ir_text_node(ir, element->name), byte(ir, element->scalar),
                              byte(ir, element->kind), numbers_node(ir, element->indices.items, element->indices.count),
                              byte(ir, element->interpolation), ir_number(ir, element->indices.count),
                              byte(ir, (int32_t)element->columns), ir_number(ir, (uint32_t)element->row),
                              byte(ir, element->column), list_node(ir, tags)));
}

static LLVMValueRef signatures_node(const Stage *stage) {
    LLVMValueRef lists[SIGNATURE_COUNT];
    bool has_any = false;
    for (SignatureKind kind = 0; kind < SIGNATURE_COUNT; kind++) {
        Values elements = {0};
        FOR_EACH(Element *, element, stage->signatures[kind])
            ARRAY_PUSH(stage->ir->arena, elements, element_node(stage->ir, *element));
        lists[kind] = list_node(stage->ir, elements);
        has_any |= elements.count;
    }
    return has_any ? ir_node(stage->ir, lists, SIGNATURE_COUNT) : NULL;
}

// `first`, the numbers, and `last` if it is given.
static LLVMValueRef state_node(const Ir *ir, LLVMValueRef first, const uint32_t *words, size_t count,
                               LLVMValueRef last) {
    Values items = {0};
    ARRAY_PUSH(ir->arena, items, first);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(ir->arena, items, ir_number(ir, words[i]));
    if (last)
        ARRAY_PUSH(ir->arena, items, last);
    return list_node(ir, items);
}

static void add_stage_tags(const Stage *stage, Values *tags) {
    const Ir *ir = stage->ir;
    const Properties *own = &stage->properties;
    bool has_ranges = stage->shader->model >= 8;
    switch (stage->kind) {
    case KILN_STAGE_COMPUTE:
        add_tag(ir, tags, PROPERTY_THREADS, numbers_node(ir, own->threads, 3));
        if (own->wave_size[0])
            add_tag(ir, tags, has_ranges ? PROPERTY_WAVE_SIZE_RANGE : PROPERTY_WAVE_SIZE,
                    numbers_node(ir, own->wave_size, has_ranges ? 3 : 1));
        break;
    case KILN_STAGE_GEOMETRY:
        add_tag(ir, tags, PROPERTY_GEOMETRY,
                numbers_node(ir, OPERANDS(own->input_primitive, own->output_points, MAX(own->streams, 1u),
                                          own->output_topology, own->instances)));
        break;
    case KILN_STAGE_DOMAIN:
        add_tag(ir, tags, PROPERTY_DOMAIN, numbers_node(ir, OPERANDS(own->domain, own->input_points)));
        break;
    case KILN_STAGE_HULL:
        add_tag(ir, tags, PROPERTY_HULL,
                state_node(ir, stage->patch_function,
                           OPERANDS(own->input_points, own->output_points, own->domain, own->partitioning,
                                    own->tessellated_primitive),
                           LLVMConstReal(LLVMFloatTypeInContext(ir->context), own->max_tessellation)));
        break;
    case KILN_STAGE_MESH:
        add_tag(
            ir, tags, PROPERTY_MESH,
            state_node(ir, numbers_node(ir, own->threads, 3),
                       OPERANDS(own->output_points, own->output_primitives, own->output_topology, own->payload_size),
                       NULL));
        break;
    case KILN_STAGE_TASK:
        add_tag(ir, tags, PROPERTY_AMPLIFICATION,
                state_node(ir, numbers_node(ir, own->threads, 3), OPERANDS(own->payload_size), NULL));
        break;
    default: break;
    }
    const uint32_t *shared_limit = find_mode(stage, DIRECT3D_SHARED_LIMIT);
    if (shared_limit)
        add_tag(ir, tags, PROPERTY_SHARED_LIMIT, ir_number(ir, *shared_limit));
}

Values flags_property(const Ir *ir, uint64_t flags) {
    Values pair = {0};
    if (flags)
        add_tag(ir, &pair, PROPERTY_FLAGS, ir_integer(LLVMInt64TypeInContext(ir->context), flags));
    return pair;
}

LLVMValueRef entry_point_node(Shader *shader, LLVMValueRef resources, Values tags) {
    const Stage *stage = shader->stage_state;
    const Ir *ir = shader->ir;
    add_stage_tags(stage, &tags);
    return ir_node(ir, VALUES(stage->function, ir_text_node(ir, stage->entry->name), signatures_node(stage), resources,
                              list_node(ir, tags)));
}

static void add_view_state(const Stage *stage) {
    const Ir *ir = stage->ir;
    Words state = stage->sources ? view_state(stage) : (Words){0};
    uint32_t any = 0;
    FOR_EACH(const uint32_t, word, state)
        any |= *word;
    if (any)
        LLVMAddNamedMetadataOperand(
            ir->module, "dx.viewIdState",
            ir_node(ir, VALUES(LLVMConstArray2(ir->i32, numbers(ir, state.items, state.count).items, state.count))));
}

void add_stage_metadata(Shader *shader, LLVMValueRef resources) {
    const Ir *ir = shader->ir;
    add_view_state(shader->stage_state);
    LLVMAddNamedMetadataOperand(ir->module, "dx.entryPoints",
                                entry_point_node(shader, resources, flags_property(ir, shader->flags)));
}
