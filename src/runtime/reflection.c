// A stored reflection, as structs in one allocation.
#include "internal.h"

// No item of a list is larger than this.
#define ITEM_ROOM sizeof(KilnResource)

typedef struct ReflectionReader {
    ByteCursor cursor;
    uint8_t *room;
    uint32_t items_left;
} ReflectionReader;

// Stored as one more, so that KILN_NOT_GIVEN takes one byte.
static uint32_t take_field(ReflectionReader *reader) {
    return cursor_number(&reader->cursor) - 1;
}

static void *take_list(ReflectionReader *reader, uint32_t *count, size_t item_size) {
    *count = cursor_number(&reader->cursor);
    if (*count > reader->items_left)
        *count = cursor_fail(&reader->cursor);
    void *items = reader->room;
    reader->items_left -= *count;
    reader->room += *count * item_size;
    return items;
}

static void take_type(ReflectionReader *reader, KilnType *type, uint32_t depth) {
    if (depth > TYPE_DEPTH_LIMIT)
        cursor_fail(&reader->cursor);
    uint32_t *const fields[] = {&type->scalar, &type->bits,    &type->flags,        &type->components,
                                &type->rows,   &type->columns, &type->matrix_stride};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = take_field(reader);
    KilnDimension *dimensions = (KilnDimension *)take_list(reader, &type->dimension_count, sizeof *dimensions);
    for (uint32_t i = 0; i < type->dimension_count; i++) {
        dimensions[i].length = take_field(reader);
        dimensions[i].stride = take_field(reader);
    }
    type->name = cursor_text(&reader->cursor);
    KilnMember *members = (KilnMember *)take_list(reader, &type->member_count, sizeof *members);
    for (KilnMember *member = members; member < members + type->member_count; member++) {
        member->name = cursor_text(&reader->cursor);
        member->offset = take_field(reader);
        member->size = take_field(reader);
        member->location = take_field(reader);
        take_type(reader, &member->type, depth + 1);
    }
    type->dimensions = dimensions;
    type->members = members;
}

static const KilnResource *take_resources(ReflectionReader *reader, uint32_t *count) {
    KilnResource *resources = (KilnResource *)take_list(reader, count, sizeof *resources);
    for (KilnResource *resource = resources; resource < resources + *count; resource++) {
        resource->name = cursor_text(&reader->cursor);
        resource->kind = take_field(reader);
        resource->set = take_field(reader);
        resource->binding = take_field(reader);
        resource->count = take_field(reader);
        resource->flags = take_field(reader);
        resource->size = take_field(reader);
        resource->input_attachment_index = take_field(reader);
        resource->counter_binding = take_field(reader);
        resource->image_shape = take_field(reader);
        resource->image_format = cursor_text(&reader->cursor);
        resource->register_class = take_field(reader);
        resource->register_index = take_field(reader);
        resource->register_space = take_field(reader);
        take_type(reader, &resource->type, 0);
    }
    return resources;
}

static const KilnBlock *take_blocks(ReflectionReader *reader, uint32_t *count) {
    KilnBlock *blocks = (KilnBlock *)take_list(reader, count, sizeof *blocks);
    for (KilnBlock *block = blocks; block < blocks + *count; block++) {
        block->name = cursor_text(&reader->cursor);
        block->offset = take_field(reader);
        block->size = take_field(reader);
        block->flags = take_field(reader);
        take_type(reader, &block->type, 0);
    }
    return blocks;
}

static const KilnConstant *take_constants(ReflectionReader *reader, uint32_t *count) {
    KilnConstant *constants = (KilnConstant *)take_list(reader, count, sizeof *constants);
    for (KilnConstant *constant = constants; constant < constants + *count; constant++) {
        constant->name = cursor_text(&reader->cursor);
        constant->id = take_field(reader);
        constant->default_value = cursor_text(&reader->cursor);
        take_type(reader, &constant->type, 0);
    }
    return constants;
}

// VkFormat counts up from VK_FORMAT_R16_UINT, R32_UINT and R64_UINT in a regular way.
static uint32_t vertex_format(const KilnType *type) {
    uint32_t components = type->rows ? 0 : type->components ? type->components : 1;
    uint32_t kind = type->scalar == KILN_SCALAR_UINT ? 0 : type->scalar == KILN_SCALAR_INT ? 1 : 2;
    if (type->scalar < KILN_SCALAR_INT || type->scalar > KILN_SCALAR_FLOAT || components < 1 || components > 4)
        return 0;
    switch (type->bits) {
    case 16: return 74 + 7 * (components - 1) + kind;
    case 32: return 98 + 3 * (components - 1) + kind;
    case 64: return 110 + 3 * (components - 1) + kind;
    default: return 0;
    }
}

static const KilnVariable *take_variables(ReflectionReader *reader, uint32_t *count) {
    KilnVariable *variables = (KilnVariable *)take_list(reader, count, sizeof *variables);
    for (KilnVariable *variable = variables; variable < variables + *count; variable++) {
        variable->name = cursor_text(&reader->cursor);
        variable->location = take_field(reader);
        variable->component = take_field(reader);
        variable->index = take_field(reader);
        variable->semantic = cursor_text(&reader->cursor);
        variable->semantic_index = take_field(reader);
        variable->flags = take_field(reader);
        take_type(reader, &variable->type, 0);
        variable->format = vertex_format(&variable->type);
    }
    return variables;
}

static const KilnRemap *take_remap(ReflectionReader *reader, uint32_t *count) {
    KilnRemap *rows = (KilnRemap *)take_list(reader, count, sizeof *rows);
    for (KilnRemap *row = rows; row < rows + *count; row++) {
        row->name = cursor_text(&reader->cursor);
        row->slot = cursor_text(&reader->cursor);
        row->index = take_field(reader);
        row->sampler = cursor_text(&reader->cursor);
        row->symbol = cursor_text(&reader->cursor);
    }
    return rows;
}

static void take_reflection(ReflectionReader *reader, KilnReflection *reflection) {
    reflection->entry = cursor_text(&reader->cursor);
    for (int axis = 0; axis < 3; axis++) {
        reflection->workgroup_size[axis] = take_field(reader);
        reflection->workgroup_size_ids[axis] = take_field(reader);
    }
    reflection->resources = take_resources(reader, &reflection->resource_count);
    reflection->push_constants = take_blocks(reader, &reflection->push_constant_count);
    reflection->shader_records = take_blocks(reader, &reflection->shader_record_count);
    reflection->constants = take_constants(reader, &reflection->constant_count);
    reflection->inputs = take_variables(reader, &reflection->input_count);
    reflection->outputs = take_variables(reader, &reflection->output_count);
    reflection->remap_count = 0;
    reflection->remap = cursor_left(&reader->cursor) ? take_remap(reader, &reflection->remap_count) : NULL;
}

const KilnReflection *kiln_decode_reflection(const void *data, size_t size, const KilnAllocator *allocator,
                                             KilnError *error) {
    ByteCursor head = cursor_over(data, size);
    uint32_t item_count = cursor_count(&head, 2);
    uint64_t structs_size = sizeof(KilnReflection) + (uint64_t)item_count * ITEM_ROOM;
    uint8_t *memory = (uint8_t *)kiln_allocate(allocator, structs_size + size, error);
    if (!memory)
        return NULL;
    memcpy(memory + structs_size, head.at, cursor_left(&head));
    ReflectionReader reader = {cursor_over(memory + structs_size, cursor_left(&head)), memory + sizeof(KilnReflection),
                               item_count};
    KilnReflection *reflection = (KilnReflection *)(void *)memory;
    take_reflection(&reader, reflection);
    if (!reader.cursor.failed)
        return reflection;
    kiln_release(allocator, memory);
    kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: a reflection cannot be read");
    return NULL;
}
