#include "interface/container_facts.h"

#include "base/strings.h"
#include "container/entry_points.h"
#include "container/root_signature.h"
#include "container/runtime_parts.h"

static void add_signature(InterfaceFacts *facts, const char *noun, ShaderElements elements, const char *of) {
    Arena *arena = facts->arena;
    FOR_EACH(const ShaderElement, element, elements) {
        const char *subject = text_format(arena, "the %s %s%u%s", noun, text_lower(arena, element->semantic),
                                          element->indices.count ? element->indices.items[0] : 0, of);
        add_fact(facts, (InterfaceFact){
                            element->stream ? text_format(arena, "%s of stream %u", subject, element->stream) : subject,
                            text_format(arena, "register %d, column %d, %ux%u of type %u, interpolation %u",
                                        element->row, element->column, element->indices.count, element->columns,
                                        element->element, element->interpolation),
                            NULL});
    }
}

// The bits of SFI0, which Direct3D holds against what the device has.
static void add_features(InterfaceFacts *facts, uint64_t features) {
    Strings names = text_split(
        facts->arena,
        "doubles,raw buffers in shader model 4,UAVs at every stage,64 UAVs,minimum precision,double extensions,"
        "msad,comparison filtering,tiled resources,stencil reference,inner coverage,typed UAV loads,ordered views,"
        "layer and viewport at any stage,waves,64-bit integers,view id,barycentrics,16-bit types,shading rate,"
        "ray tracing 1.1,sampler feedback,64-bit typed atomics,64-bit shared atomics,mesh derivatives,resource heap,"
        "sampler heap,wave matrices,64-bit heap atomics,advanced texture operations,writable multisampled textures,"
        "comparison gradient or bias,extended command information",
        ",");
    for (uint32_t bit = 0; bit < 64; bit++)
        if (features >> bit & 1)
            add_fact(facts,
                     (InterfaceFact){bit < names.count ? text_format(facts->arena, "the feature '%s'", names.items[bit])
                                                       : text_format(facts->arena, "the feature %u", bit),
                                     "", NULL});
}

// The reflection has Vulkan's kinds, which do not tell these apart. Direct3D needs another view or sampler for each.
static void add_view(InterfaceFacts *facts, const ShaderResource *resource) {
    Arena *arena = facts->arena;
    ShaderBinding binding = resource->binding;
    const char *name = distinct_name(facts, "the view of", binding.name ? binding.name : "");
    Buffer value = {.arena = arena};
    buffer_format(&value, "a '%c' register%s%s%s", binding.register_class,
                  binding.kind == KIND_RAW_BUFFER          ? ", raw"
                  : binding.kind == KIND_STRUCTURED_BUFFER ? ", structured"
                                                           : "",
                  resource->compares ? ", comparing" : "", resource->is_ordered ? ", ordered" : "");
    if (resource->element)
        buffer_format(&value, ", texels of %u of type %u", MAX(resource->lanes, 1u), resource->element);
    add_fact(facts, (InterfaceFact){text_format(arena, "the view of '%s'", name), value.data,
                                    text_format(arena, "the resource '%s'", name)});
}

enum { WHOLE_PROPERTY = -1 };

// The numbers among an entry point's properties that a pipeline must fit.
static const struct {
    const char *name;
    uint32_t tag;
    int index;
} compared_properties[] = {
    {"the payload's size", PROPERTY_PAYLOAD_SIZE, WHOLE_PROPERTY},
    {"the attributes' size", PROPERTY_PAYLOAD_SIZE + 1, WHOLE_PROPERTY},
    {"the most vertices", PROPERTY_MESH, 1},
    {"the most primitives", PROPERTY_MESH, 2},
    {"the mesh's topology", PROPERTY_MESH, 3},
    {"the payload's size", PROPERTY_MESH, 4},
    {"the payload's size", PROPERTY_AMPLIFICATION, 1},
    {"the wave size", PROPERTY_WAVE_SIZE, 0},
    {"the least wave size", PROPERTY_WAVE_SIZE_RANGE, 0},
    {"the greatest wave size", PROPERTY_WAVE_SIZE_RANGE, 1},
    {"the preferred wave size", PROPERTY_WAVE_SIZE_RANGE, 2},
};

static void add_properties(InterfaceFacts *facts, const Metadata *metadata, uint32_t entry, const char *of) {
    enum { PROPERTIES = 4 };
    MetadataNode node = metadata_at(metadata, metadata_list(metadata, "dx.entryPoints"), entry);
    for (size_t i = 0; i < COUNT_OF(compared_properties); i++) {
        MetadataNode value =
            metadata_tagged(metadata, metadata_at(metadata, node, PROPERTIES), compared_properties[i].tag);
        if (compared_properties[i].index != WHOLE_PROPERTY)
            value = metadata_at(metadata, value, (uint32_t)compared_properties[i].index);
        if (value.number)
            add_fact(facts, (InterfaceFact){text_format(facts->arena, "%s%s", compared_properties[i].name, of),
                                            text_format(facts->arena, "%u", (uint32_t)value.number), NULL});
    }
}

static void add_entry(InterfaceFacts *facts, const ShaderReflection *shader, uint32_t index) {
    Arena *arena = facts->arena;
    const ShaderEntry *entry = &shader->entries.items[index];
    const char *of = index ? text_format(arena, " of '%s'", undecorated_name(arena, entry->name)) : "";
    add_signature(facts, "input", entry->inputs, of);
    add_signature(facts, "output", entry->outputs, of);
    add_signature(facts, "patch constant or primitive output", entry->patch_constants, of);
    add_fact(facts, (InterfaceFact){text_format(arena, "the primitive%s", of),
                                    text_format(arena,
                                                "%u points in, %u out, kind %u, topology %u, %u instances, domain %u, "
                                                "partitioning %u into kind %u",
                                                entry->input_points, entry->output_points, entry->input_primitive,
                                                entry->output_topology, entry->instances, entry->domain,
                                                entry->partitioning, entry->tessellated_primitive),
                                    NULL});
    add_properties(facts, &shader->metadata, index, of);
    if (entry->flags & FLAG_EARLY_DEPTH_STENCIL)
        add_fact(facts, (InterfaceFact){text_format(arena, "the early depth test%s", of), "", NULL});
    if (index)
        add_fact(facts,
                 (InterfaceFact){
                     text_format(arena, "the workgroup size%s", of),
                     text_format(arena, "%u, %u, %u", entry->threads[0], entry->threads[1], entry->threads[2]), NULL});
}

void add_container_facts(InterfaceFacts *facts, Container container, const ShaderReflection *shader) {
    Arena *arena = facts->arena;
    FOR_EACH(const ShaderResource, resource, shader->resources)
        add_view(facts, resource);
    for (uint32_t i = 0; i < shader->entries.count; i++)
        add_entry(facts, shader, i);
    Strings clauses = {0};
    if (root_signature_spell(arena, container_part(container, "RTS0"), &clauses))
        add_fact(facts, (InterfaceFact){"the root signature", strings_join(arena, clauses, ", "), NULL});
    RecordReader features = reader_at(container_part(container, "SFI0"), 0);
    add_features(facts, take_wide_number(&features));
    SpelledSubobjects subobjects = spell_subobjects(arena, container_part(container, "RDAT"));
    FOR_EACH(const SpelledSubobject, subobject, subobjects)
        add_fact(facts,
                 (InterfaceFact){text_format(arena, "the subobject '%s'", subobject->name), subobject->value, NULL});
    FOR_EACH(const ShaderFunction, function, shader->functions) {
        const char *name = text_format(arena, "the function '%s'", undecorated_name(arena, function->name));
        add_fact(facts, (InterfaceFact){name, "", NULL});
    }
}
