// Metal numbers each stage's buffers, textures and samplers apart. Each kind is counted from 0 in the order of set and
// binding, with the push constants last, so that the order of the code moves no slot.
#include "cross/crossing.h"
#include "ir/code.h"

#include <stdlib.h>

// Where a shader that asks for a buffer's length finds the sizes, in bytes, by buffer index.
enum { BUFFER_SIZES_INDEX = 25 };

typedef enum Table { TABLE_BUFFER, TABLE_TEXTURE, TABLE_SAMPLER, TABLE_COUNT } Table;

static const struct {
    const char *slot;
    uint32_t limit;
} tables[TABLE_COUNT] = {{"buffer", 31}, {"texture", 128}, {"sampler", 16}};

typedef struct SlotKind {
    spvc_resource_type type;
    Table table;
} SlotKind;

static const SlotKind slot_kinds[] = {
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, TABLE_BUFFER},         {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, TABLE_BUFFER},
    {SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, TABLE_BUFFER}, {SPVC_RESOURCE_TYPE_PUSH_CONSTANT, TABLE_BUFFER},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, TABLE_TEXTURE},         {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, TABLE_TEXTURE},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, TABLE_TEXTURE},         {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, TABLE_TEXTURE},
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, TABLE_SAMPLER},
};

typedef struct Argument {
    const SlotKind *kind;
    spvc_variable_id id;
    Id origin;
    const char *name;
    uint32_t count;
    uint32_t order[4]; // set, binding, kind and declaration
    bool has_sampler;
} Argument;

typedef struct Binder {
    Crossing *crossing;
    ARRAY(Argument) arguments;
    uint32_t used[TABLE_COUNT];
    const Argument *over_sizes; // the first that takes the slot of the buffers' sizes
} Binder;

static void set_options(const Crossing *crossing) {
    static const unsigned versions[] = {[MSL_2_0] = 20000, [MSL_2_1] = 20100, [MSL_2_2] = 20200,
                                        [MSL_2_3] = 20300, [MSL_2_4] = 20400, [MSL_3_0] = 30000};
    const CrossOptions *given = crossing->job->options;
    spvc_compiler_options options = crossing->options;
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION, versions[given->msl_version]);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_PLATFORM,
                                   given->msl_platform == MSL_IOS ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX, BUFFER_SIZES_INDEX);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE,
                                   given->msl_version != MSL_2_0);
}

static Argument describe_argument(const Crossing *crossing, const SlotKind *kind,
                                  const spvc_reflected_resource *variable) {
    const ReflectedResource *resource = crossing_resource(crossing, variable->id);
    Id origin = crossing_origin(crossing, variable->id);
    return (Argument){.kind = kind,
                      .id = variable->id,
                      .origin = origin,
                      .name = crossing_name(crossing, variable->id),
                      .count = crossing_count(crossing, variable),
                      .order = {resource ? resource->set : UINT32_MAX, resource ? resource->binding : 0,
                                (uint32_t)(kind - slot_kinds), origin},
                      .has_sampler = resource && resource->kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER};
}

static int compare_arguments(const void *a, const void *b) {
    const Argument *first = a, *second = b;
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(first->order) && !order; i++)
        order = compare_words(&first->order[i], &second->order[i]);
    return order;
}

static uint32_t take_slots(Binder *binder, const Argument *argument, Table table) {
    uint32_t first = binder->used[table];
    crossing_remap(binder->crossing, argument->name, tables[table].slot, first);
    if (argument->count > tables[table].limit - MIN(first, tables[table].limit))
        crossing_refuse(binder->crossing, argument->origin,
                        "with '%s' the stage has more than Metal's %u %s slots [too-many-slots]", argument->name,
                        tables[table].limit, tables[table].slot);
    binder->used[table] += argument->count;
    if (binder->used[TABLE_BUFFER] > BUFFER_SIZES_INDEX && !binder->over_sizes)
        binder->over_sizes = argument;
    return first;
}

// Metal reaches such an image's texels through a buffer.
static bool has_atomics(const Module *module, Id image) {
    FOR_EACH_CODE(instruction, module) {
        const Instruction *pointer =
            instruction->opcode == SpvOpImageTexelPointer ? module_definition(module, instruction->operands[0]) : NULL;
        if (pointer && (pointer->opcode == SpvOpAccessChain ? pointer->operands[0] : pointer->result) == image)
            return true;
    }
    return false;
}

static void bind_argument(Binder *binder, const Argument *argument, uint32_t number) {
    Crossing *crossing = binder->crossing;
    uint32_t slots[TABLE_COUNT] = {0};
    slots[argument->kind->table] = take_slots(binder, argument, argument->kind->table);
    if (argument->has_sampler)
        slots[TABLE_SAMPLER] = take_slots(binder, argument, TABLE_SAMPLER);
    if (argument->kind->type == SPVC_RESOURCE_TYPE_STORAGE_IMAGE &&
        has_atomics(crossing->job->module, argument->origin))
        slots[TABLE_BUFFER] = take_slots(binder, argument, TABLE_BUFFER);
    bool is_pushed = argument->kind->type == SPVC_RESOURCE_TYPE_PUSH_CONSTANT;
    spvc_msl_resource_binding binding = {.stage = spvc_compiler_get_execution_model(crossing->compiler),
                                         .desc_set = is_pushed ? SPVC_MSL_PUSH_CONSTANT_DESC_SET : 0,
                                         .binding = is_pushed ? SPVC_MSL_PUSH_CONSTANT_BINDING : number,
                                         .msl_buffer = slots[TABLE_BUFFER],
                                         .msl_texture = slots[TABLE_TEXTURE],
                                         .msl_sampler = slots[TABLE_SAMPLER]};
    spvc_compiler_msl_add_resource_binding(crossing->compiler, &binding);
}

// Metal can view one buffer as several structs, but not one texture as several types.
static bool is_same_buffer(const Argument *a, const Argument *b) {
    return a->kind == b->kind && a->order[0] == b->order[0] && a->order[1] == b->order[1] &&
           (a->kind->type == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER || a->kind->type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER);
}

// SPIRV-Cross knows a resource by its binding alone, so each gets a binding of its own.
static void bind_arguments(Binder *binder) {
    Crossing *crossing = binder->crossing;
    for (const SlotKind *kind = slot_kinds; kind < slot_kinds + COUNT_OF(slot_kinds); kind++) {
        Variables variables = crossing_variables(crossing, kind->type);
        FOR_EACH(const spvc_reflected_resource, variable, variables)
            ARRAY_PUSH(crossing->arena, binder->arguments, describe_argument(crossing, kind, variable));
    }
    if (binder->arguments.count)
        qsort(binder->arguments.items, binder->arguments.count, sizeof(Argument), compare_arguments);
    uint32_t number = 0;
    FOR_EACH(const Argument, argument, binder->arguments) {
        if (number && is_same_buffer(argument - 1, argument))
            crossing_remap(crossing, argument->name, "buffer", ARRAY_LAST(crossing->job->reflection->remap).index);
        else
            bind_argument(binder, argument, ++number);
        spvc_compiler_set_decoration(crossing->compiler, argument->id, SpvDecorationDescriptorSet, 0);
        spvc_compiler_set_decoration(crossing->compiler, argument->id, SpvDecorationBinding, number);
    }
}

static void bind_buffer_sizes(const Binder *binder) {
    crossing_remap(binder->crossing, "spvBufferSizeConstants", "buffer", BUFFER_SIZES_INDEX);
    if (binder->over_sizes)
        crossing_refuse(
            binder->crossing, binder->over_sizes->origin,
            "with '%s' the stage has more than %d buffers, and the next index is for their lengths [too-many-slots]",
            binder->over_sizes->name, BUFFER_SIZES_INDEX);
}

const char *write_msl(Crossing *crossing) {
    spvc_compiler compiler = crossing->compiler;
    Binder binder = {.crossing = crossing};
    set_options(crossing);
    bind_arguments(&binder);
    avoid_metal_names(crossing);
    const char *text = crossing_text(crossing);
    if (!text)
        return NULL;
    if (spvc_compiler_msl_needs_buffer_size_buffer(compiler))
        bind_buffer_sizes(&binder);
    ReflectedEntry *entry = &crossing->job->reflection->entry;
    const char *name =
        spvc_compiler_get_cleansed_entry_point_name(compiler, entry->name, spvc_compiler_get_execution_model(compiler));
    entry->name = name ? text_copy(crossing->arena, name) : entry->name;
    return text;
}
