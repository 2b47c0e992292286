// Metal numbers each stage's buffers, textures and samplers apart. Each kind is counted from 0 in the order of set and
// binding, with the push constants last, so that the order of the code moves no slot.
#include "cross/cross_compiler.h"
#include "ir/code.h"

#include <stdlib.h>

// Where a shader that asks for a buffer's length finds the sizes, in bytes, by buffer index.
enum { BUFFER_SIZES_INDEX = 25 };

typedef enum MetalTable { TABLE_BUFFER, TABLE_TEXTURE, TABLE_SAMPLER, TABLE_COUNT } MetalTable;

static const struct {
    const char *slot;
    uint32_t limit;
} tables[TABLE_COUNT] = {{"buffer", 31}, {"texture", 128}, {"sampler", 16}};

typedef struct SlotKind {
    spvc_resource_type type;
    MetalTable table;
} SlotKind;

static const SlotKind slot_kinds[] = {
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, TABLE_BUFFER},         {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, TABLE_BUFFER},
    {SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, TABLE_BUFFER}, {SPVC_RESOURCE_TYPE_PUSH_CONSTANT, TABLE_BUFFER},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, TABLE_TEXTURE},         {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, TABLE_TEXTURE},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, TABLE_TEXTURE},         {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, TABLE_TEXTURE},
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, TABLE_SAMPLER},
};

typedef struct MetalArgument {
    const SlotKind *kind;
    spvc_variable_id id;
    Id origin;
    const char *name;
    uint32_t count;
    uint32_t order[4]; // set, binding, kind and declaration
    bool has_sampler;
} MetalArgument;

typedef struct MetalBinder {
    CrossCompiler *cross;
    ARRAY(MetalArgument) arguments;
    uint32_t used[TABLE_COUNT];
    const MetalArgument *over_sizes; // the first that takes the slot of the buffers' sizes
} MetalBinder;

static void set_options(const CrossCompiler *cross) {
    static const unsigned versions[] = {[MSL_2_0] = 20000, [MSL_2_1] = 20100, [MSL_2_2] = 20200,
                                        [MSL_2_3] = 20300, [MSL_2_4] = 20400, [MSL_3_0] = 30000};
    const CrossOptions *given = cross->job->options;
    spvc_compiler_options options = cross->options;
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION, versions[given->msl_version]);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_PLATFORM,
                                   given->msl_platform == MSL_IOS ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX, BUFFER_SIZES_INDEX);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE,
                                   given->msl_version != MSL_2_0);
}

static MetalArgument describe_argument(const CrossCompiler *cross, const SlotKind *kind,
                                       const spvc_reflected_resource *variable) {
    const ReflectedResource *resource = cross_resource(cross, variable->id);
    Id origin = cross_origin(cross, variable->id);
    return (MetalArgument){.kind = kind,
                           .id = variable->id,
                           .origin = origin,
                           .name = cross_name(cross, variable->id),
                           .count = cross_count(cross, variable),
                           .order = {resource ? resource->set : UINT32_MAX, resource ? resource->binding : 0,
                                     (uint32_t)(kind - slot_kinds), origin},
                           .has_sampler = resource && resource->kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER};
}

static int compare_arguments(const void *a, const void *b) {
    const MetalArgument *first = a, *second = b;
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(first->order) && !order; i++)
        order = compare_words(&first->order[i], &second->order[i]);
    return order;
}

static uint32_t take_slots(MetalBinder *binder, const MetalArgument *argument, MetalTable table) {
    uint32_t first = binder->used[table];
    cross_remap(binder->cross, argument->name, tables[table].slot, first);
    if (argument->count > tables[table].limit - MIN(first, tables[table].limit))
        cross_refuse(binder->cross, argument->origin,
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

static void bind_argument(MetalBinder *binder, const MetalArgument *argument, uint32_t number) {
    CrossCompiler *cross = binder->cross;
    uint32_t slots[TABLE_COUNT] = {0};
    slots[argument->kind->table] = take_slots(binder, argument, argument->kind->table);
    if (argument->has_sampler)
        slots[TABLE_SAMPLER] = take_slots(binder, argument, TABLE_SAMPLER);
    if (argument->kind->type == SPVC_RESOURCE_TYPE_STORAGE_IMAGE && has_atomics(cross->job->module, argument->origin))
        slots[TABLE_BUFFER] = take_slots(binder, argument, TABLE_BUFFER);
    bool is_pushed = argument->kind->type == SPVC_RESOURCE_TYPE_PUSH_CONSTANT;
    spvc_msl_resource_binding binding = {.stage = spvc_compiler_get_execution_model(cross->compiler),
                                         .desc_set = is_pushed ? SPVC_MSL_PUSH_CONSTANT_DESC_SET : 0,
                                         .binding = is_pushed ? SPVC_MSL_PUSH_CONSTANT_BINDING : number,
                                         .msl_buffer = slots[TABLE_BUFFER],
                                         .msl_texture = slots[TABLE_TEXTURE],
                                         .msl_sampler = slots[TABLE_SAMPLER]};
    spvc_compiler_msl_add_resource_binding(cross->compiler, &binding);
}

// Metal can view one buffer as several structs, but not one texture as several types.
static bool is_same_buffer(const MetalArgument *a, const MetalArgument *b) {
    return a->kind == b->kind && a->order[0] == b->order[0] && a->order[1] == b->order[1] &&
           (a->kind->type == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER || a->kind->type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER);
}

// SPIRV-Cross knows a resource by its binding alone, so each gets a binding of its own.
static void bind_arguments(MetalBinder *binder) {
    CrossCompiler *cross = binder->cross;
    for (const SlotKind *kind = slot_kinds; kind < slot_kinds + COUNT_OF(slot_kinds); kind++) {
        CrossResources variables = cross_variables(cross, kind->type);
        FOR_EACH(const spvc_reflected_resource, variable, variables)
            ARRAY_PUSH(cross->arena, binder->arguments, describe_argument(cross, kind, variable));
    }
    if (binder->arguments.count)
        qsort(binder->arguments.items, binder->arguments.count, sizeof(MetalArgument), compare_arguments);
    uint32_t number = 0;
    FOR_EACH(const MetalArgument, argument, binder->arguments) {
        if (number && is_same_buffer(argument - 1, argument))
            cross_remap(cross, argument->name, "buffer", ARRAY_LAST(cross->job->reflection->remap).index);
        else
            bind_argument(binder, argument, ++number);
        spvc_compiler_set_decoration(cross->compiler, argument->id, SpvDecorationDescriptorSet, 0);
        spvc_compiler_set_decoration(cross->compiler, argument->id, SpvDecorationBinding, number);
    }
}

static void bind_buffer_sizes(const MetalBinder *binder) {
    cross_remap(binder->cross, "spvBufferSizeConstants", "buffer", BUFFER_SIZES_INDEX);
    if (binder->over_sizes)
        cross_refuse(
            binder->cross, binder->over_sizes->origin,
            "with '%s' the stage has more than %d buffers, and the next index is for their lengths [too-many-slots]",
            binder->over_sizes->name, BUFFER_SIZES_INDEX);
}

const char *write_msl(CrossCompiler *cross) {
    spvc_compiler compiler = cross->compiler;
    MetalBinder binder = {.cross = cross};
    set_options(cross);
    bind_arguments(&binder);
    avoid_metal_names(cross);
    const char *text = cross_text(cross);
    if (!text)
        return NULL;
    if (spvc_compiler_msl_needs_buffer_size_buffer(compiler))
        bind_buffer_sizes(&binder);
    ReflectedEntry *entry = &cross->job->reflection->entry;
    const char *name =
        spvc_compiler_get_cleansed_entry_point_name(compiler, entry->name, spvc_compiler_get_execution_model(compiler));
    entry->name = name ? text_copy(cross->arena, name) : entry->name;
    return text;
}
