// OpenGL links stages into one program, with one range of each kind of binding and one set of names. Stages are
// compiled apart here, so each has its own part of every range, and its own prefix for names.
#include "base/stages.h"
#include "cross/cross_compiler.h"

typedef enum BindingClass {
    RANGE_UNIFORM_BUFFER,
    RANGE_STORAGE_BUFFER,
    RANGE_TEXTURE,
    RANGE_IMAGE,
    RANGE_COUNT
} BindingClass;

// Each stage's share of a range is at least what OpenGL ES promises a stage.
static const struct {
    const char *slot;
    uint32_t share;
} ranges[RANGE_COUNT] = {{"uniform_buffer", 12}, {"storage_buffer", 8}, {"texture", 16}, {"image", 4}};

typedef struct EsslBinder {
    CrossCompiler *cross;
    KilnStage stage;
    uint32_t used[RANGE_COUNT];
} EsslBinder;

// `declared` is what the text will have: the variable itself, or a pair that it is the texture of.
static ReflectedRemap *give_slot(EsslBinder *binder, BindingClass range, const spvc_reflected_resource *variable,
                                 spvc_variable_id declared) {
    static const uint32_t places[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = 1, [KILN_STAGE_GEOMETRY] = 2, [KILN_STAGE_HULL] = 3, [KILN_STAGE_DOMAIN] = 4};
    CrossCompiler *cross = binder->cross;
    const char *name = cross_name(cross, variable->id);
    uint32_t index = places[binder->stage] * ranges[range].share + binder->used[range];
    binder->used[range] += cross_count(cross, variable);
    if (binder->used[range] > ranges[range].share && binder->stage != KILN_STAGE_COMPUTE)
        cross_refuse(cross, cross_origin(cross, variable->id),
                     "with '%s' the stage has more than %u %s bindings [too-many-slots]", name, ranges[range].share,
                     ranges[range].slot);
    ReflectedRemap *remap = cross_remap(cross, name, ranges[range].slot, index);
    remap->symbol = text_format(cross->arena, "%s_%s%u", stage_names(binder->stage)->profile, remap->slot, index);
    spvc_compiler_set_name(cross->compiler, range <= RANGE_STORAGE_BUFFER ? variable->base_type_id : declared,
                           remap->symbol);
    spvc_compiler_set_decoration(cross->compiler, declared, SpvDecorationBinding, index);
    return remap;
}

static uint64_t binding_of(const CrossCompiler *cross, spvc_variable_id id) {
    return (uint64_t)spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationDescriptorSet) << 32 |
           spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationBinding);
}

// The variables' indices in the order of set and binding, so that neither the code nor the compiler moves a slot.
static Words by_binding(const CrossCompiler *cross, Words ids) {
    Words indices = {0};
    for (uint32_t i = 0; i < ids.count; i++) {
        ARRAY_PUSH(cross->arena, indices, i);
        uint32_t place = i;
        for (; place && binding_of(cross, ids.items[indices.items[place - 1]]) > binding_of(cross, ids.items[i]);
             place--)
            indices.items[place] = indices.items[place - 1];
        indices.items[place] = i;
    }
    return indices;
}

static Words variables_by_binding(const CrossCompiler *cross, CrossResources variables) {
    Words ids = {0};
    FOR_EACH(const spvc_reflected_resource, variable, variables)
        ARRAY_PUSH(cross->arena, ids, variable->id);
    return by_binding(cross, ids);
}

static void bind_all(EsslBinder *binder, BindingClass range, spvc_resource_type type) {
    CrossResources variables = cross_variables(binder->cross, type);
    Words order = variables_by_binding(binder->cross, variables);
    FOR_EACH(uint32_t, index, order)
        give_slot(binder, range, &variables.items[*index], variables.items[*index].id);
}

// OpenGL has no texture without a sampler, so each pair that the code uses becomes a texture unit.
static void bind_pairs(EsslBinder *binder) {
    CrossCompiler *cross = binder->cross;
    spvc_variable_id stand_in = 0;
    const spvc_combined_image_sampler *pairs = NULL;
    size_t count = 0;
    if (spvc_compiler_build_dummy_sampler_for_combined_images(cross->compiler, &stand_in) ||
        spvc_compiler_build_combined_image_samplers(cross->compiler) ||
        spvc_compiler_get_combined_image_samplers(cross->compiler, &pairs, &count))
        return;
    CrossResources images = cross_variables(cross, SPVC_RESOURCE_TYPE_SEPARATE_IMAGE);
    Words samplers = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(cross->arena, samplers, pairs[i].sampler_id);
    Words image_order = variables_by_binding(cross, images), pair_order = by_binding(cross, samplers);
    FOR_EACH(uint32_t, index, image_order) {
        const spvc_reflected_resource *image = &images.items[*index];
        if (spvc_type_get_image_dimension(spvc_compiler_get_type_handle(cross->compiler, image->type_id)) ==
            SpvDimBuffer) {
            give_slot(binder, RANGE_TEXTURE, image, image->id);
            continue;
        }
        FOR_EACH(uint32_t, place, pair_order) {
            const spvc_combined_image_sampler *pair = &pairs[*place];
            if (pair->image_id == image->id)
                give_slot(binder, RANGE_TEXTURE, image, pair->combined_id)->sampler =
                    pair->sampler_id == stand_in ? NULL : cross_name(cross, pair->sampler_id);
        }
    }
}

static void name_members(const CrossCompiler *cross, spvc_type_id id, const ReflectedStruct *structure) {
    id = spvc_type_get_base_type_id(spvc_compiler_get_type_handle(cross->compiler, id));
    spvc_type type = spvc_compiler_get_type_handle(cross->compiler, id);
    for (uint32_t i = 0; i < MIN(structure->members.count, spvc_type_get_num_member_types(type)); i++) {
        const ReflectedMember *member = &structure->members.items[i];
        spvc_compiler_set_member_name(cross->compiler, id, i, member->name);
        if (member->type.structure)
            name_members(cross, spvc_type_get_member_type(type, i), member->type.structure);
    }
}

// Push constants become a plain uniform struct, since a block could not have their offsets. The program sets it by its
// members' names, so those are kept under every profile.
static void name_push_constants(const EsslBinder *binder) {
    CrossCompiler *cross = binder->cross;
    CrossResources variables = cross_variables(cross, SPVC_RESOURCE_TYPE_PUSH_CONSTANT);
    FOR_EACH(const ReflectedBlock, block, cross->job->reflection->push_constants) {
        if (!block->used || !variables.count)
            continue;
        const char *symbol = text_format(cross->arena, "%s_push", stage_names(binder->stage)->profile);
        cross_remap(cross, block->name, "uniform", 0)->symbol = symbol;
        spvc_compiler_set_name(cross->compiler, variables.items->id, symbol);
        name_members(cross, variables.items->base_type_id, block->type.structure);
    }
}

// SPIRV-Cross does not declare the extension for cube arrays by itself.
static void require_cube_arrays(const CrossCompiler *cross) {
    FOR_EACH(const ReflectedResource, resource, cross->job->reflection->resources)
        if (resource->used && resource->image && resource->image->dimension == SpvDimCube && resource->image->arrayed)
            spvc_compiler_require_extension(cross->compiler, "GL_EXT_texture_cube_map_array");
}

// Version 300 pairs a vertex stage's outputs with a fragment stage's inputs by name alone.
static void name_varyings(const CrossCompiler *cross, spvc_resource_type type) {
    CrossResources variables = cross_variables(cross, type);
    FOR_EACH(const spvc_reflected_resource, variable, variables) {
        unsigned location = spvc_compiler_get_decoration(cross->compiler, variable->id, SpvDecorationLocation);
        spvc_compiler_set_name(cross->compiler, variable->id, text_format(cross->arena, "varying%u", location));
    }
}

static void set_options(const CrossCompiler *cross) {
    static const unsigned versions[] = {[ESSL_300] = 300, [ESSL_310] = 310, [ESSL_320] = 320};
    const CrossOptions *given = cross->job->options;
    spvc_compiler_options options = cross->options;
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, versions[given->essl_version]);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_FIXUP_DEPTH_CONVENTION, given->essl_depth_range);
}

const char *write_essl(CrossCompiler *cross) {
    EsslBinder binder = {cross, cross->job->reflection->entry.stage, {0}};
    set_options(cross);
    bind_all(&binder, RANGE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER);
    name_push_constants(&binder);
    bind_all(&binder, RANGE_STORAGE_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER);
    bind_all(&binder, RANGE_IMAGE, SPVC_RESOURCE_TYPE_STORAGE_IMAGE);
    bind_all(&binder, RANGE_TEXTURE, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE);
    bind_all(&binder, RANGE_TEXTURE, SPVC_RESOURCE_TYPE_SUBPASS_INPUT);
    bind_pairs(&binder);
    if (cross->job->options->essl_version != ESSL_320)
        require_cube_arrays(cross);
    if (cross->job->options->essl_version == ESSL_300 && binder.stage != KILN_STAGE_COMPUTE)
        name_varyings(cross, binder.stage == KILN_STAGE_VERTEX ? SPVC_RESOURCE_TYPE_STAGE_OUTPUT
                                                               : SPVC_RESOURCE_TYPE_STAGE_INPUT);
    // Only used variables are written, since unused ones still have their Vulkan bindings. They are listed again here,
    // because the pairs of textures and samplers are new.
    spvc_set used;
    if (!spvc_compiler_get_active_interface_variables(cross->compiler, &used))
        spvc_compiler_set_enabled_interface_variables(cross->compiler, used);
    return cross_text(cross);
}
