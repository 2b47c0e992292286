#include "reflect/from_container.h"

#include "container/entry_points.h"
#include "container/shader_reflection.h"
#include "reflect/reflector.h"

enum { ROW_SIZE = 16 };

typedef struct ContainerReflector {
    Arena *arena;
    ShaderReflection shader;
    Reflection *reflection;
    bool is_in_rows; // the buffer at hand is a constant buffer
} ContainerReflector;

static ReflectedType number_of(ElementType element) {
    static const uint8_t widths[] = {32, 32, 16, 16, 32, 32, 64, 64, 16, 32, 64, 16, 16, 32, 32, 64, 64};
    uint32_t bits = element < COUNT_OF(widths) ? widths[element] : 32;
    bool is_signed = element == ELEMENT_INT16 || element == ELEMENT_INT32 || element == ELEMENT_INT64;
    return (ReflectedType){.kind = element >= ELEMENT_FLOAT16 ? REFLECTED_FLOAT
                                   : is_signed                ? REFLECTED_INT
                                                              : REFLECTED_UINT,
                           .bits = bits};
}

// "hostlayout.struct.Scene::Light.3" is Light.
static const char *source_name(Arena *arena, const char *name) {
    static const char *const prefixes[] = {"hostlayout.", "dx.alignment.legacy.", "struct.", "class."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        name += text_starts_with(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
    for (size_t outer; name[outer = strcspn(name, ":<")] == ':';)
        name += outer + 1;
    return text_from_bytes(arena, (Bytes){name, strcspn(name, ".")});
}

// A matrix of one row or column is a vector, or an array if each number starts a row.
static void add_shape(const ContainerReflector *reflector, const ShaderMember *member, ReflectedType *type) {
    uint32_t rows = MAX(member->rows, 1u), columns = MAX(member->columns, 1u);
    bool is_by_columns = member->rows && !member->is_row_major;
    uint32_t vectors = is_by_columns ? columns : rows, size = (is_by_columns ? rows : columns) * type->bits / 8;
    uint32_t stride = reflector->is_in_rows ? ROUND_UP(size, ROW_SIZE) : size;
    if (rows > 1 && columns > 1) {
        type->rows = rows;
        type->columns = columns;
        type->row_major = member->is_row_major;
        type->matrix_stride = stride;
    } else if (vectors > 1 && reflector->is_in_rows) {
        ARRAY_PUSH(reflector->arena, type->dimensions, (ReflectedDimension){vectors, stride});
    } else if (rows * columns > 1) {
        type->components = rows * columns;
    }
}

static ReflectedStruct *struct_of(const ContainerReflector *reflector, const char *name, ShaderMembers members);

static ReflectedMember member_of(const ContainerReflector *reflector, const ShaderMember *member) {
    ReflectedType type = member->type_name ? (ReflectedType){.kind = REFLECTED_STRUCT} : number_of(member->element);
    if (type.bits == 16 && reflector->shader.has_min_precision) // which is stored in 32 bits
        type.bits = 32;
    FOR_EACH(const uint32_t, length, member->dimensions)
        ARRAY_PUSH(reflector->arena, type.dimensions, (ReflectedDimension){*length, 0});
    for (uint32_t i = type.dimensions.count, stride = member->stride; i-- > 0;) {
        type.dimensions.items[i].stride = stride;
        stride *= type.dimensions.items[i].length;
    }
    if (member->type_name)
        type.structure = struct_of(reflector, source_name(reflector->arena, member->type_name), member->members);
    else
        add_shape(reflector, member, &type);
    return (ReflectedMember){.name = member->bit_fields.count ? member->bit_fields.items[0].name : member->name,
                             .type = type,
                             .offset = member->offset,
                             .location = REFLECTED_NONE};
}

static ReflectedStruct *struct_of(const ContainerReflector *reflector, const char *name, ShaderMembers members) {
    ReflectedStruct *structure = NEW(reflector->arena, ReflectedStruct);
    structure->name = name;
    FOR_EACH(const ShaderMember, member, members)
        ARRAY_PUSH(reflector->arena, structure->members, member_of(reflector, member));
    measure_members(reflector->reflection, structure);
    return structure;
}

// A structured or raw buffer is a block with one unbounded array.
static ReflectedStruct *elements_of(const ContainerReflector *reflector, const ShaderResource *resource,
                                    const char *class_name) {
    ShaderMember element = resource->members.count ? resource->members.items[0] : (ShaderMember){.stride = 4};
    Words dimensions = {0};
    ARRAY_PUSH(reflector->arena, dimensions, 0);
    FOR_EACH(const uint32_t, length, element.dimensions)
        ARRAY_PUSH(reflector->arena, dimensions, *length);
    element.name = "";
    element.dimensions = dimensions;
    return struct_of(reflector, text_format(reflector->arena, "type.%s", class_name), (ShaderMembers){&element, 1, 1});
}

static void describe_block(ContainerReflector *reflector, const ShaderResource *given, ReflectedResource *resource,
                           HlslFacts *facts) {
    Arena *arena = reflector->arena;
    ResourceKind kind = given->binding.kind;
    const ShaderMember *first = given->members.items;
    reflector->is_in_rows = kind == KIND_CONSTANT_BUFFER || kind == KIND_TEXTURE_BUFFER;
    resource->type.kind = REFLECTED_STRUCT;
    if (!reflector->is_in_rows) {
        resource->type.structure = elements_of(reflector, given, facts->type_name);
    } else if (given->members.count == 1 && first->type_name && text_equal(first->name, resource->name)) {
        facts->type_name = kind == KIND_CONSTANT_BUFFER ? "ConstantBuffer" : "TextureBuffer";
        resource->type.structure = struct_of(
            reflector, text_format(arena, "type.%s.%s", facts->type_name, source_name(arena, first->type_name)),
            first->members);
    } else {
        facts->type_name = kind == KIND_CONSTANT_BUFFER ? "cbuffer" : "tbuffer";
        resource->type.structure = struct_of(reflector, text_format(arena, "type.%s", resource->name), given->members);
    }
}

static const ReflectedImage *image_of(const ContainerReflector *reflector, const ShaderResource *resource) {
    static const ReflectedImage images[] = {
        [KIND_TEXTURE_1D] = {.dimension = SpvDim1D},
        [KIND_TEXTURE_2D] = {.dimension = SpvDim2D},
        [KIND_TEXTURE_2D_MS] = {SpvDim2D, .multisampled = true},
        [KIND_TEXTURE_3D] = {.dimension = SpvDim3D},
        [KIND_TEXTURE_CUBE] = {.dimension = SpvDimCube},
        [KIND_TEXTURE_1D_ARRAY] = {SpvDim1D, .arrayed = true},
        [KIND_TEXTURE_2D_ARRAY] = {SpvDim2D, .arrayed = true},
        [KIND_TEXTURE_2D_MS_ARRAY] = {SpvDim2D, .arrayed = true, .multisampled = true},
        [KIND_TEXTURE_CUBE_ARRAY] = {SpvDimCube, .arrayed = true},
        [KIND_TYPED_BUFFER] = {.dimension = SpvDimBuffer},
        [KIND_FEEDBACK_2D] = {.dimension = SpvDim2D},
        [KIND_FEEDBACK_2D_ARRAY] = {SpvDim2D, .arrayed = true},
    };
    ReflectedImage image = images[resource->binding.kind < COUNT_OF(images) ? resource->binding.kind : KIND_NONE];
    image.texel = number_of(resource->element);
    return arena_copy(reflector->arena, &image, sizeof image);
}

static DescriptorKind descriptor_kind(ShaderBinding binding) {
    bool is_written = binding.register_class == 'u';
    switch (binding.kind) {
    case KIND_TYPED_BUFFER: return is_written ? DESCRIPTOR_STORAGE_TEXEL_BUFFER : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    case KIND_RAW_BUFFER:
    case KIND_STRUCTURED_BUFFER:
    case KIND_TEXTURE_BUFFER: return DESCRIPTOR_STORAGE_BUFFER;
    case KIND_CONSTANT_BUFFER: return DESCRIPTOR_UNIFORM_BUFFER;
    case KIND_SAMPLER: return DESCRIPTOR_SAMPLER;
    case KIND_ACCELERATION_STRUCTURE: return DESCRIPTOR_ACCELERATION_STRUCTURE;
    default: return is_written ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_SAMPLED_IMAGE;
    }
}

static void add_resource(ContainerReflector *reflector, const ShaderResource *given) {
    Arena *arena = reflector->arena;
    ShaderBinding binding = given->binding;
    const char *name = binding.name ? binding.name : "", *type_name = source_name(arena, given->type_name);
    bool is_placed = binding.first != NO_REGISTER;
    HlslFacts *facts = NEW(arena, HlslFacts);
    *facts = (HlslFacts){name,
                         text_from_bytes(arena, (Bytes){type_name, strcspn(type_name, "<")}),
                         .register_class = binding.register_class,
                         .has_register = is_placed,
                         .register_index = binding.first,
                         .register_space = binding.space};
    ReflectedResource resource = {.name = name,
                                  .kind = descriptor_kind(binding),
                                  .set = is_placed ? binding.space : 0,
                                  .binding = binding.first,
                                  .count = binding.count,
                                  .attachment_index = REFLECTED_NONE,
                                  .location = REFLECTED_NONE,
                                  .used = true,
                                  .readable = true,
                                  .writable = binding.register_class == 'u',
                                  .hlsl = facts};
    if (given->dimensions)
        ARRAY_PUSH(arena, resource.type.dimensions, (ReflectedDimension){binding.count, 0});
    if (resource.kind == DESCRIPTOR_UNIFORM_BUFFER || resource.kind == DESCRIPTOR_STORAGE_BUFFER)
        describe_block(reflector, given, &resource, facts);
    else if (resource.kind != DESCRIPTOR_SAMPLER && resource.kind != DESCRIPTOR_ACCELERATION_STRUCTURE)
        resource.image = image_of(reflector, given);
    if (binding.has_counter)
        resource.counter = arena_copy(arena, &resource, sizeof resource);
    ARRAY_PUSH(arena, reflector->reflection->resources, resource);
}

static uint32_t builtin_of(SemanticKind kind, bool is_fragment_input) {
    switch (kind) {
    case SV_POSITION: return is_fragment_input ? SpvBuiltInFragCoord : SpvBuiltInPosition;
    case SV_SHADING_RATE: return is_fragment_input ? SpvBuiltInShadingRateKHR : SpvBuiltInPrimitiveShadingRateKHR;
    case SV_VERTEX_ID: return SpvBuiltInVertexIndex;
    case SV_INSTANCE_ID: return SpvBuiltInInstanceIndex;
    case SV_LAYER: return SpvBuiltInLayer;
    case SV_VIEWPORT: return SpvBuiltInViewportIndex;
    case SV_CLIP_DISTANCE: return SpvBuiltInClipDistance;
    case SV_CULL_DISTANCE: return SpvBuiltInCullDistance;
    case SV_PRIMITIVE_ID: return SpvBuiltInPrimitiveId;
    case SV_SAMPLE_INDEX: return SpvBuiltInSampleId;
    case SV_IS_FRONT_FACE: return SpvBuiltInFrontFacing;
    case SV_COVERAGE: return SpvBuiltInSampleMask;
    case SV_DEPTH:
    case SV_DEPTH_LESS_EQUAL:
    case SV_DEPTH_GREATER_EQUAL: return SpvBuiltInFragDepth;
    case SV_STENCIL_REFERENCE: return SpvBuiltInFragStencilRefEXT;
    case SV_EDGE_FACTOR: return SpvBuiltInTessLevelOuter;
    case SV_INSIDE_FACTOR: return SpvBuiltInTessLevelInner;
    case SV_BARYCENTRICS: return SpvBuiltInBaryCoordKHR;
    case SV_CULL_PRIMITIVE: return SpvBuiltInCullPrimitiveEXT;
    default: return REFLECTED_NONE;
    }
}

// A signature has no names but the semantics, and a matrix is an array of rows there.
static void add_variables(ContainerReflector *reflector, ShaderElements elements, bool is_output, bool is_third) {
    enum { CONSTANT = 1, CENTROID = 3, SCREEN, SCREEN_CENTROID, SAMPLE, SCREEN_SAMPLE };
    Arena *arena = reflector->arena;
    KilnStage stage = reflector->shader.stage;
    ReflectedInterface *interface = is_output ? &reflector->reflection->outputs : &reflector->reflection->inputs;
    FOR_EACH(const ShaderElement, element, elements) {
        uint32_t index = element->indices.count ? element->indices.items[0] : 0, mode = element->interpolation;
        ReflectedVariable variable = {.name = text_format(arena, "%s%.0u", element->semantic, index),
                                      .type = number_of(element->element),
                                      .location = REFLECTED_NONE,
                                      .builtin = builtin_of(element->kind, stage == KILN_STAGE_FRAGMENT && !is_output),
                                      .semantic = element->semantic,
                                      .semantic_index = index,
                                      .patch = is_third && stage != KILN_STAGE_MESH,
                                      .per_primitive = is_third && stage == KILN_STAGE_MESH};
        variable.type.components = element->columns > 1 ? element->columns : 0;
        if (element->indices.count > 1)
            ARRAY_PUSH(arena, variable.type.dimensions, (ReflectedDimension){element->indices.count, 0});
        if (variable.builtin != REFLECTED_NONE) {
            ARRAY_PUSH(arena, interface->builtins, variable);
            continue;
        }
        variable.flat = mode == CONSTANT;
        variable.no_perspective = mode == SCREEN || mode == SCREEN_CENTROID || mode == SCREEN_SAMPLE;
        variable.centroid = mode == CENTROID || mode == SCREEN_CENTROID;
        variable.sample = mode >= SAMPLE;
        ARRAY_PUSH(arena, interface->located, variable);
    }
    sort_variables(&interface->located);
    sort_variables(&interface->builtins);
}

// A library's first entry has no name, and stands for the library.
static const ShaderEntry *add_entry_points(ContainerReflector *reflector, const char *wanted) {
    Reflection *reflection = reflector->reflection;
    const ShaderEntry *chosen = reflector->shader.entries.items;
    reflection->entry = (ReflectedEntry){"", reflector->shader.stage};
    FOR_EACH(const ShaderEntry, entry, reflector->shader.entries) {
        ReflectedEntry found = {undecorated_name(reflector->arena, entry->name), stage_of_shader_kind(entry->kind)};
        if (!*found.name)
            continue;
        if (!reflection->entry_points.count || text_equal(found.name, wanted)) {
            reflection->entry = found;
            chosen = entry;
        }
        ARRAY_PUSH(reflector->arena, reflection->entry_points, found);
    }
    return chosen;
}

Reflection *reflect_container(Arena *arena, Container container, const char *entry_name) {
    ContainerReflector reflector = {arena, .reflection = NEW(arena, Reflection)};
    Reflection *reflection = reflector.reflection;
    if (!read_shader_reflection(arena, container, &reflector.shader))
        return NULL;
    const ShaderEntry *entry = add_entry_points(&reflector, entry_name);
    memcpy(reflection->workgroup_size, entry->threads, sizeof entry->threads);
    memset(reflection->workgroup_constants, 0xFF, sizeof reflection->workgroup_constants);
    FOR_EACH(const ShaderResource, resource, reflector.shader.resources)
        add_resource(&reflector, resource);
    sort_resources(reflection);
    add_variables(&reflector, entry->inputs, false, false);
    add_variables(&reflector, entry->outputs, true, false);
    add_variables(&reflector, entry->patch_constants, reflector.shader.stage != KILN_STAGE_DOMAIN, true);
    return reflection;
}
