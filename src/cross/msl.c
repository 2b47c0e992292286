// Metal numbers each stage's buffers, textures and samplers apart, so SPIRV-Cross's own choice of slots serves.
#include "cross/crossing.h"

// Where a shader that asks for a buffer's length finds the sizes, in bytes, by buffer index.
enum { BUFFER_SIZES_INDEX = 25 };

typedef struct SlotKind {
    spvc_resource_type type;
    const char *slot;
    const char *second_slot; // a combined sampler's own, or the buffer that stands in for an image's atomics
} SlotKind;

static const SlotKind slot_kinds[] = {
    {SPVC_RESOURCE_TYPE_PUSH_CONSTANT, "buffer", NULL},
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, "buffer", NULL},
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, "buffer", NULL},
    {SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, "buffer", NULL},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, "texture", "sampler"},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, "texture", NULL},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, "texture", "buffer"},
    {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, "texture", NULL},
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, "sampler", NULL},
};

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

static void add_slot(Crossing *crossing, const spvc_reflected_resource *variable, const char *slot, unsigned index) {
    if (!slot || index == UINT32_MAX)
        return;
    const char *name = crossing_remap(crossing, crossing_name(crossing, variable->id), slot, index)->name;
    if (text_equal(slot, "buffer") && index + crossing_count(crossing, variable) > BUFFER_SIZES_INDEX &&
        spvc_compiler_msl_needs_buffer_size_buffer(crossing->compiler) && !crossing->problem)
        crossing->problem = text_format(
            crossing->arena, "with '%s' the stage has more than %d buffers, and the next index is for their lengths",
            name, BUFFER_SIZES_INDEX);
}

static void remap_variable(Crossing *crossing, const SlotKind *kind, const spvc_reflected_resource *variable) {
    spvc_compiler compiler = crossing->compiler;
    add_slot(crossing, variable, kind->slot, spvc_compiler_msl_get_automatic_resource_binding(compiler, variable->id));
    add_slot(crossing, variable, kind->second_slot,
             spvc_compiler_msl_get_automatic_resource_binding_secondary(compiler, variable->id));
}

const char *write_msl(Crossing *crossing) {
    spvc_compiler compiler = crossing->compiler;
    set_options(crossing);
    const char *text = crossing_text(crossing);
    if (!text)
        return NULL;
    for (const SlotKind *kind = slot_kinds; kind < slot_kinds + COUNT_OF(slot_kinds); kind++) {
        Variables variables = crossing_variables(crossing, kind->type);
        FOR_EACH(const spvc_reflected_resource, variable, variables)
            remap_variable(crossing, kind, variable);
    }
    if (spvc_compiler_msl_needs_buffer_size_buffer(compiler))
        crossing_remap(crossing, "spvBufferSizeConstants", "buffer", BUFFER_SIZES_INDEX);
    ReflectedEntry *entry = &crossing->job->reflection->entry;
    const char *name =
        spvc_compiler_get_cleansed_entry_point_name(compiler, entry->name, spvc_compiler_get_execution_model(compiler));
    entry->name = name ? text_copy(crossing->arena, name) : entry->name;
    return text;
}
