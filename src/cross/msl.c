// Metal numbers each stage's buffers, textures and samplers apart. Resources ask for their slots in the order of set
// and binding, with the push constants last, so that the order of the code moves no slot.
#include "cross/cross_compiler.h"
#include "ir/code.h"

#include <stdlib.h>

#define BUFFER_SIZES_NAME "spvBufferSizeConstants"

enum {
    BUFFER_SIZES_INDEX =
        25, // where a shader that asks for a buffer's length finds the sizes, in bytes, by buffer index
    DISCRETE_SET = ARGUMENT_BUFFER_LIMIT, // SPIRV-Cross makes no argument buffer of this one
    NO_REQUEST = -1,
};

static const spvc_resource_type argument_types[] = {
    SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE,
    SPVC_RESOURCE_TYPE_PUSH_CONSTANT,  SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,  SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
    SPVC_RESOURCE_TYPE_STORAGE_IMAGE,  SPVC_RESOURCE_TYPE_SUBPASS_INPUT,  SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS,
};

typedef struct MetalArgument {
    const ReflectedResource *resource; // NULL for the push constants
    spvc_variable_id id;               // 0 for one that only keeps its slots free
    Id origin;
    const char *name;
    uint32_t count;
    uint32_t order[4]; // set, binding, type and declaration
    int requests[TABLE_COUNT];
} MetalArgument;

typedef struct MetalBinder {
    CrossCompiler *cross;
    ARRAY(MetalArgument) arguments;
    SlotRequests requests;
    Words origins;                           // one for each request
    int set_requests[ARGUMENT_BUFFER_LIMIT]; // for the argument buffers themselves
} MetalBinder;

static unsigned version_of(const CrossCompiler *cross) {
    static const unsigned versions[] = {
        [MSL_2_0] = 20000, [MSL_2_1] = 20100, [MSL_2_2] = 20200, [MSL_2_3] = 20300, [MSL_2_4] = 20400,
        [MSL_3_0] = 30000, [MSL_3_1] = 30100, [MSL_3_2] = 30200, [MSL_4_0] = 40000};
    return versions[cross->job->options->msl_version];
}

static void set_options(const CrossCompiler *cross) {
    enum { TIER_2 = 1 };
    const CrossOptions *given = cross->job->options;
    spvc_compiler_options options = cross->options;
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION, version_of(cross));
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_PLATFORM,
                                   given->msl_platform == MSL_IOS ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX, BUFFER_SIZES_INDEX);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE,
                                   given->msl_version != MSL_2_0);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_ARGUMENT_BUFFERS, given->msl_argument_sets != 0);
    if (given->msl_argument_sets)
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_ARGUMENT_BUFFERS_TIER, TIER_2);
}

static MetalArgument describe_argument(const CrossCompiler *cross, uint32_t type,
                                       const spvc_reflected_resource *variable) {
    const ReflectedResource *resource = cross_resource(cross, variable->id);
    Id origin = cross_origin(cross, variable->id);
    return (MetalArgument){
        resource,
        variable->id,
        origin,
        cross_name(cross, variable->id),
        cross_count(cross, variable),
        .order = {resource ? resource->set : UINT32_MAX, resource ? resource->binding : 0, type, origin}};
}

static int compare_arguments(const void *a, const void *b) {
    const MetalArgument *first = a, *second = b;
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(first->order) && !order; i++)
        order = compare_words(&first->order[i], &second->order[i]);
    return order;
}

static bool is_argument(const MetalBinder *binder, const ReflectedResource *resource) {
    FOR_EACH(const MetalArgument, argument, binder->arguments)
        if (argument->resource && argument->resource->kind == resource->kind &&
            argument->resource->set == resource->set && argument->resource->binding == resource->binding)
            return true;
    return false;
}

static void find_arguments(MetalBinder *binder) {
    CrossCompiler *cross = binder->cross;
    for (uint32_t type = 0; type < COUNT_OF(argument_types); type++) {
        CrossResources variables = cross_variables(cross, argument_types[type]);
        FOR_EACH(const spvc_reflected_resource, variable, variables)
            ARRAY_PUSH(cross->arena, binder->arguments, describe_argument(cross, type, variable));
    }
    FOR_EACH(const ReflectedResource, unused, cross->job->reflection->resources)
        if (cross->job->options->msl_count_unused && !is_argument(binder, unused))
            ARRAY_PUSH(
                cross->arena, binder->arguments,
                (MetalArgument){unused, 0, unused->variable, unused->name, MAX(unused->count, 1u),
                                .order = {unused->set, unused->binding, COUNT_OF(argument_types), unused->variable}});
    if (binder->arguments.count)
        qsort(binder->arguments.items, binder->arguments.count, sizeof(MetalArgument), compare_arguments);
}

// Before version 3.1, and with a SPIRV-Cross that does not know it, Metal reaches such an image's texels through a
// buffer.
static bool needs_atomics_buffer(const CrossCompiler *cross, Id image) {
    const Module *module = cross->job->module;
    if (SPVC_C_API_VERSION_MINOR >= 58 && version_of(cross) >= 30100)
        return false;
    FOR_EACH_CODE(instruction, module) {
        const Instruction *pointer =
            instruction->opcode == SpvOpImageTexelPointer ? module_definition(module, instruction->operands[0]) : NULL;
        if (pointer && (pointer->opcode == SpvOpAccessChain ? pointer->operands[0] : pointer->result) == image)
            return true;
    }
    return false;
}

static MetalTable table_of(const ReflectedResource *resource) {
    return !resource                              ? TABLE_BUFFER
           : resource->kind == DESCRIPTOR_SAMPLER ? TABLE_SAMPLER
           : resource->image                      ? TABLE_TEXTURE
                                                  : TABLE_BUFFER;
}

static bool is_in_argument_buffer(const MetalBinder *binder, const ReflectedResource *resource) {
    return resource && resource->set < ARGUMENT_BUFFER_LIMIT &&
           binder->cross->job->options->msl_argument_sets >> resource->set & 1;
}

static int add_request(MetalBinder *binder, SlotRequest request, Id origin) {
    ARRAY_PUSH(binder->cross->arena, binder->requests, request);
    ARRAY_PUSH(binder->cross->arena, binder->origins, origin);
    return (int)binder->requests.count - 1;
}

static void request_argument_buffer(MetalBinder *binder, const MetalArgument *member) {
    uint32_t set = member->resource->set;
    const char *name = text_format(binder->cross->arena, "spvDescriptorSet%u", set);
    if (binder->set_requests[set] == NO_REQUEST)
        binder->set_requests[set] = add_request(
            binder, (SlotRequest){name, "argument_buffer", TABLE_BUFFER, set, set, .count = 1}, member->origin);
}

static void request_slots(MetalBinder *binder, MetalArgument *argument) {
    const ReflectedResource *resource = argument->resource;
    SlotRequest request = {argument->name,
                           resource ? descriptor_kind_name(resource->kind) : "push_constants",
                           table_of(resource),
                           resource ? (int64_t)resource->set : NO_BINDING,
                           resource ? (int64_t)resource->binding : NO_BINDING,
                           argument->count,
                           .is_in_argument_buffer = is_in_argument_buffer(binder, resource)};
    if (request.is_in_argument_buffer)
        request_argument_buffer(binder, argument);
    for (MetalTable table = 0; table < TABLE_COUNT; table++)
        argument->requests[table] =
            table == request.table ? add_request(binder, request, argument->origin) : NO_REQUEST;
    bool has_sampler = resource && resource->kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    if (!has_sampler && !(request.table == TABLE_TEXTURE && needs_atomics_buffer(binder->cross, argument->origin)))
        return;
    request.table = has_sampler ? TABLE_SAMPLER : TABLE_BUFFER;
    request.kind = has_sampler ? request.kind : NULL;
    argument->requests[request.table] = add_request(binder, request, argument->origin);
}

// Metal can view one buffer as several structs, but not one texture as several types.
static bool is_same_buffer(const ReflectedResource *a, const ReflectedResource *b) {
    return a && b && a->kind == b->kind && a->set == b->set && a->binding == b->binding &&
           (a->kind == DESCRIPTOR_UNIFORM_BUFFER || a->kind == DESCRIPTOR_STORAGE_BUFFER);
}

static void choose_slots(MetalBinder *binder) {
    CrossCompiler *cross = binder->cross;
    for (uint32_t set = 0; set < ARGUMENT_BUFFER_LIMIT; set++)
        binder->set_requests[set] = NO_REQUEST;
    FOR_EACH(MetalArgument, argument, binder->arguments) {
        if (argument == binder->arguments.items || !is_same_buffer(argument[-1].resource, argument->resource))
            request_slots(binder, argument);
        else if (is_in_argument_buffer(binder, argument->resource))
            cross_refuse(cross, argument->origin,
                         "'%s' and '%s' share a binding, which an argument buffer cannot express [conflicting-slots]",
                         argument[-1].name, argument->name);
        else
            memcpy(argument->requests, argument[-1].requests, sizeof argument->requests);
    }
    const char *reason;
    const SlotRequest *failed = assign_slots(cross->arena, cross->job->options->msl_slots, binder->requests, &reason);
    if (failed)
        cross_refuse(cross, binder->origins.items[failed - binder->requests.items], "%s", reason);
}

static uint32_t note_slot(const MetalBinder *binder, const char *name, int index) {
    if (index == NO_REQUEST)
        return 0;
    const SlotRequest *request = &binder->requests.items[index];
    const char *table = metal_table_name(request->table);
    cross_remap(binder->cross, name,
                request->is_in_argument_buffer ? text_format(binder->cross->arena, "%s_id", table) : table,
                request->index);
    return request->index;
}

// Later versions of SPIRV-Cross take an array in an argument buffer for unbounded unless they are told its length.
static void add_binding(const MetalBinder *binder, uint32_t set, uint32_t binding, uint32_t count,
                        const uint32_t slots[TABLE_COUNT]) {
    spvc_compiler compiler = binder->cross->compiler;
    SpvExecutionModel stage = spvc_compiler_get_execution_model(compiler);
    uint32_t buffer = slots[TABLE_BUFFER], texture = slots[TABLE_TEXTURE], sampler = slots[TABLE_SAMPLER];
#if SPVC_C_API_VERSION_MINOR >= 61
    spvc_compiler_msl_add_resource_binding_2(
        compiler, &(spvc_msl_resource_binding_2){stage, set, binding, count, buffer, texture, sampler});
#else
    (void)count;
    spvc_compiler_msl_add_resource_binding(compiler,
                                           &(spvc_msl_resource_binding){stage, set, binding, buffer, texture, sampler});
#endif
}

// SPIRV-Cross knows a resource by its binding alone, so each gets a binding of its own.
static void bind_argument(const MetalBinder *binder, const MetalArgument *argument) {
    MetalTable own = table_of(argument->resource);
    uint32_t slots[TABLE_COUNT] = {0}, binding = (uint32_t)argument->requests[own] + 1;
    slots[own] = note_slot(binder, argument->name, argument->requests[own]);
    for (MetalTable table = 0; table < TABLE_COUNT; table++)
        slots[table] = table == own ? slots[own] : note_slot(binder, argument->name, argument->requests[table]);
    uint32_t set = is_in_argument_buffer(binder, argument->resource) ? argument->resource->set : DISCRETE_SET;
    if (argument->resource)
        add_binding(binder, set, binding, argument->count, slots);
    else
        add_binding(binder, SPVC_MSL_PUSH_CONSTANT_DESC_SET, SPVC_MSL_PUSH_CONSTANT_BINDING, 1, slots);
    spvc_compiler_set_decoration(binder->cross->compiler, argument->id, SpvDecorationDescriptorSet, set);
    spvc_compiler_set_decoration(binder->cross->compiler, argument->id, SpvDecorationBinding, binding);
}

// Where an argument buffer has the lengths of its buffers, if it needs them.
static uint32_t first_free_id(const MetalBinder *binder, uint32_t set) {
    uint32_t id = 0;
    FOR_EACH(const SlotRequest, request, binder->requests)
        if (request->is_in_argument_buffer && request->set == set)
            id = MAX(id, request->index + request->count);
    return id;
}

static void bind_arguments(const MetalBinder *binder) {
    FOR_EACH(const MetalArgument, argument, binder->arguments)
        if (argument->id)
            bind_argument(binder, argument);
    for (uint32_t set = 0; set < ARGUMENT_BUFFER_LIMIT; set++) {
        if (binder->set_requests[set] == NO_REQUEST)
            continue;
        uint32_t index = binder->requests.items[binder->set_requests[set]].index;
        add_binding(binder, set, SPVC_MSL_ARGUMENT_BUFFER_BINDING, 1, (uint32_t[TABLE_COUNT]){index});
        add_binding(binder, set, SPVC_MSL_BUFFER_SIZE_BUFFER_BINDING, 1,
                    (uint32_t[TABLE_COUNT]){first_free_id(binder, set)});
    }
}

// Only the text tells which of these SPIRV-Cross has needed.
static void note_argument_buffers(const MetalBinder *binder, const char *text) {
    Arena *arena = binder->cross->arena;
    for (uint32_t set = 0; set < ARGUMENT_BUFFER_LIMIT; set++) {
        int request = binder->set_requests[set];
        const char *name = request == NO_REQUEST ? NULL : binder->requests.items[request].name;
        if (!name || !text_has_word(text, name))
            continue;
        note_slot(binder, name, request);
        const char *sizes = text_format(arena, "%s." BUFFER_SIZES_NAME, name);
        if (strstr(text, sizes))
            cross_remap(binder->cross, sizes, "buffer_id", first_free_id(binder, set));
    }
}

static void note_buffer_sizes(const MetalBinder *binder) {
    cross_remap(binder->cross, BUFFER_SIZES_NAME, "buffer", BUFFER_SIZES_INDEX);
    FOR_EACH(const SlotRequest, request, binder->requests)
        if (request->table == TABLE_BUFFER && !request->is_in_argument_buffer && request->index <= BUFFER_SIZES_INDEX &&
            request->index + request->count > BUFFER_SIZES_INDEX)
            cross_refuse(binder->cross, binder->origins.items[request - binder->requests.items],
                         "'%s' has the buffer slot %d, which is for the buffers' lengths [too-many-slots]",
                         request->name, BUFFER_SIZES_INDEX);
}

const char *write_msl(CrossCompiler *cross) {
    spvc_compiler compiler = cross->compiler;
    MetalBinder binder = {.cross = cross};
    set_options(cross);
    find_arguments(&binder);
    choose_slots(&binder);
    if (cross->problem)
        return NULL;
    bind_arguments(&binder);
    avoid_metal_names(cross);
    const char *text = cross_text(cross);
    if (!text)
        return NULL;
    note_argument_buffers(&binder, text);
    if (strstr(text, BUFFER_SIZES_NAME " [[buffer("))
        note_buffer_sizes(&binder);
    ReflectedEntry *entry = &cross->job->reflection->entry;
    const char *name =
        spvc_compiler_get_cleansed_entry_point_name(compiler, entry->name, spvc_compiler_get_execution_model(compiler));
    entry->name = name ? text_copy(cross->arena, name) : entry->name;
    return text;
}
