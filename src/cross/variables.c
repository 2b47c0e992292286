// Pairs SPIRV-Cross's variables with the reflection's resources. The module has other ids by now, and may have lost its
// names, so a variable is known by its binding, its kind and its place among those that share both.
#include "cross/cross_compiler.h"

#define KIND(name) (1u << DESCRIPTOR_##name)

typedef struct List {
    spvc_resource_type type;
    uint32_t kinds; // a bit for each DescriptorKind
} List;

static const List lists[] = {
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, KIND(UNIFORM_BUFFER)},
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, KIND(STORAGE_BUFFER)},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, KIND(COMBINED_IMAGE_SAMPLER) | KIND(UNIFORM_TEXEL_BUFFER)},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
     KIND(SAMPLED_IMAGE) | KIND(UNIFORM_TEXEL_BUFFER) | KIND(SAMPLE_WEIGHT_IMAGE) | KIND(BLOCK_MATCH_IMAGE)},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, KIND(STORAGE_IMAGE) | KIND(STORAGE_TEXEL_BUFFER)},
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, KIND(SAMPLER)},
    {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, KIND(INPUT_ATTACHMENT)},
    {SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, KIND(ACCELERATION_STRUCTURE)},
};

CrossResources cross_variables(const CrossCompiler *cross, spvc_resource_type type) {
    CrossResources variables = {0};
    spvc_resources_get_resource_list_for_type(cross->resources, type, &variables.items, &variables.count);
    return variables;
}

static bool may_be(const CrossCompiler *cross, const List *list, spvc_variable_id variable,
                   const ReflectedResource *resource) {
    return resource->used && list->kinds >> resource->kind & 1 &&
           resource->set == spvc_compiler_get_decoration(cross->compiler, variable, SpvDecorationDescriptorSet) &&
           resource->binding == spvc_compiler_get_decoration(cross->compiler, variable, SpvDecorationBinding);
}

// Whether the variable and the resource have the same position among those that could be mistaken for them.
static bool has_same_place(const CrossCompiler *cross, const List *list, const spvc_reflected_resource *variable,
                           const ReflectedResource *resource) {
    int difference = 0;
    for (const spvc_reflected_resource *other = cross_variables(cross, list->type).items; other < variable; other++)
        difference += may_be(cross, list, other->id, resource);
    FOR_EACH(const ReflectedResource, other, cross->job->reflection->resources)
        difference -= other->variable < resource->variable && may_be(cross, list, variable->id, other);
    return !difference;
}

static const ReflectedResource *find_listed(const CrossCompiler *cross, const List *list,
                                            const spvc_reflected_resource *variable) {
    const char *name = spvc_compiler_get_name(cross->compiler, variable->id);
    const ReflectedResource *found = NULL;
    FOR_EACH(const ReflectedResource, resource, cross->job->reflection->resources) {
        if (!may_be(cross, list, variable->id, resource))
            continue;
        if (*name && text_equal(resource->name, name))
            return resource;
        if (!found || has_same_place(cross, list, variable, resource))
            found = resource;
    }
    return found;
}

const ReflectedResource *cross_resource(const CrossCompiler *cross, spvc_variable_id id) {
    for (const List *list = lists; list < lists + COUNT_OF(lists); list++) {
        CrossResources variables = cross_variables(cross, list->type);
        FOR_EACH(const spvc_reflected_resource, variable, variables)
            if (variable->id == id)
                return find_listed(cross, list, variable);
    }
    return NULL;
}

const char *cross_name(const CrossCompiler *cross, spvc_variable_id variable) {
    const ReflectedBlocks *blocks = &cross->job->reflection->push_constants;
    const ReflectedResource *resource = cross_resource(cross, variable);
    return resource ? resource->name : blocks->count ? blocks->items[0].name : "";
}

Id cross_origin(const CrossCompiler *cross, spvc_variable_id variable) {
    const ReflectedBlocks *blocks = &cross->job->reflection->push_constants;
    const ReflectedResource *resource = cross_resource(cross, variable);
    return resource ? resource->variable : blocks->count ? blocks->items[0].variable : 0;
}

// Asked for a length that is computed from specialization constants, SPIRV-Cross ends the process.
uint32_t cross_count(const CrossCompiler *cross, const spvc_reflected_resource *variable) {
    spvc_type type = spvc_compiler_get_type_handle(cross->compiler, variable->type_id);
    uint32_t count = 1;
    for (unsigned i = 0; i < spvc_type_get_num_array_dimensions(type); i++) {
        if (!spvc_type_array_dimension_is_literal(type, i)) {
            const ReflectedResource *resource = cross_resource(cross, variable->id);
            return resource ? resource->count : 1;
        }
        count *= spvc_type_get_array_dimension(type, i);
    }
    return count;
}
