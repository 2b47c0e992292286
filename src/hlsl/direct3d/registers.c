// What Direct3D is told of resources: their shapes, and their registers, allocated as DXC does.
#include "hlsl/direct3d/direct3d.h"

#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"
#include "spirv/bindings.h"

typedef struct DeclaredResource {
    const Descriptor *descriptor;
    HlslFacts *facts;
} DeclaredResource;

typedef ARRAY(DeclaredResource) Declarations;

static ResourceShape image_shape(const Lowerer *lowerer, const Type *image, uint32_t modifiers) {
    const ObjectInfo *object = image->object;
    bool is_arrayed = object->flags & OBJECT_ARRAYED;
    if (object->flags & OBJECT_FEEDBACK)
        return (ResourceShape){.kind = is_arrayed ? KIND_FEEDBACK_2D_ARRAY : KIND_FEEDBACK_2D, .size = image->length};
    if (object->form == SpvDimSubpassData || object->flags & OBJECT_IN_VK)
        reject(lowerer, "Direct3D has no %s [not-in-direct3d]", object->name);
    if (image->element->leaf_count * scalar_info[image->element->scalar].bits > 128)
        reject(lowerer, "the elements of a %s must fit in 16 bytes [texel-size]", object->name);
    return (ResourceShape){.kind = image_kind(object->form, is_arrayed, object->flags & OBJECT_MULTISAMPLED),
                           .element = direct3d_element(lowerer, image->element, modifiers),
                           .lanes = image->element->leaf_count,
                           .size = image->length};
}

static ResourceShape plain_shape(const Lowerer *lowerer, const Type *type, uint32_t modifiers) {
    switch (type->object->class) {
    case OBJECT_SAMPLER: return (ResourceShape){.kind = KIND_SAMPLER};
    case OBJECT_COMPARISON_SAMPLER: return (ResourceShape){.kind = KIND_SAMPLER, .flags = RESOURCE_COMPARES};
    case OBJECT_IMAGE: return image_shape(lowerer, type, modifiers);
    case OBJECT_BYTE_BUFFER: return (ResourceShape){.kind = KIND_RAW_BUFFER};
    case OBJECT_ACCELERATION_STRUCTURE: return (ResourceShape){.kind = KIND_ACCELERATION_STRUCTURE};
    case OBJECT_CONSTANT_BUFFER:
        return (ResourceShape){.kind = type->object->register_class == 'b' ? KIND_CONSTANT_BUFFER : KIND_TEXTURE_BUFFER,
                               .size = layout_of(type->element, LAYOUT_DIRECT3D_CONSTANTS, false).size};
    default:
        return (ResourceShape){.kind = KIND_STRUCTURED_BUFFER,
                               .size = layout_of(type->element, LAYOUT_SCALAR, type->row_major).size};
    }
}

// The coherence that the resource is declared with, or else that of the locals and parameters that hold it.
static ResourceFlag coherence_of(const Lowerer *lowerer, const Descriptor *descriptor, const ObjectInfo *object) {
    const Module *module = lowerer->module;
    if (object->register_class != 'u')
        return 0;
    if (descriptor->modifiers & MODIFIER_COHERENT ||
        (module_find_decoration(module, descriptor->id, NO_MEMBER, SpvDecorationCoherent) &&
         !(object->flags & OBJECT_ORDERED)))
        return RESOURCE_COHERENT;
    if (!(descriptor->modifiers & MODIFIER_REORDER_COHERENT) &&
        !module_find_decoration(module, descriptor->id, NO_MEMBER, (SpvDecoration)DECORATION_REORDER_COHERENT))
        return 0;
    if (model_at_least(lowerer->program, SHADER_MODEL_6(9)))
        return RESOURCE_REORDER_COHERENT;
    if (!lowerer->options->beyond_dxc)
        reject(lowerer,
               "'%s' is reordercoherent, which needs shader model 6.9; the option beyond_dxc makes it "
               "globallycoherent [shader-model]",
               descriptor->variable->declared.name->text);
    return RESOURCE_COHERENT;
}

static void describe_descriptor(Lowerer *lowerer, const Descriptor *descriptor, uint32_t order) {
    const Variable *variable = descriptor->variable;
    const Type *type = type_without_arrays(descriptor->type);
    bool is_in_heap = type_is_object(variable->declared.type, OBJECT_HEAP);
    ResourceShape shape = plain_shape(lowerer, type, descriptor->modifiers);
    shape.order = order;
    shape.flags |= coherence_of(lowerer, descriptor, type->object) |
                   (type->object->flags & OBJECT_ORDERED ? RESOURCE_ORDERED : 0) | (is_in_heap ? RESOURCE_IN_HEAP : 0) |
                   (variable->is_block ? RESOURCE_IS_BLOCK : 0);
    module_decorate(lowerer->module, descriptor->id, NO_MEMBER, (SpvDecoration)DECORATION_RESOURCE_SHAPE,
                    (const void *)&shape, sizeof shape / sizeof(uint32_t));
}

static const Register *register_of_class(const Register *given, char register_class) {
    while (given && given->class != register_class)
        given = given->earlier;
    return given;
}

// The resources in a struct take the registers of their class one after another.
static void take_given_register(const Lowerer *lowerer, const Descriptor *descriptor, HlslFacts *facts) {
    const Register *last = &descriptor->variable->declared.slot,
                   *given = register_of_class(last, facts->register_class);
    facts->has_register = given;
    facts->register_space = (given ? given : last)->space;
    facts->register_index = given ? given->index : 0;
    for (const Descriptor *earlier = descriptors_of(lowerer, descriptor->variable); given && earlier != descriptor;
         earlier = earlier->next) {
        if (!earlier->numbers && type_without_arrays(earlier->type)->object->register_class == given->class)
            facts->register_index += earlier->type->leaf_count;
    }
}

static void take_listed_register(const Map *table, HlslFacts *facts) {
    const Register *listed = find_in_binding_table(table, facts->register_class, facts->name);
    if (!listed || facts->has_register)
        return;
    facts->has_register = true;
    facts->register_index = listed->index;
    facts->register_space = listed->space;
}

// The order in which DXC numbers resources.
typedef enum Rank {
    RANK_GLOBALS,
    RANK_PLAIN,
    RANK_IN_STRUCT,
    RANK_IN_STRUCT_IN_BLOCK,
    RANK_IN_BLOCK,
    RANK_TEXTURE_BUFFER,
    RANKS
} Rank;

static Rank rank_of(const Variable *variable) {
    const Type *type = type_without_arrays(variable->declared.type);
    if (variable->declared.name->text[0] == '$')
        return RANK_GLOBALS;
    if (type->kind == TYPE_STRUCT)
        return variable->is_declared_in_block ? RANK_IN_STRUCT_IN_BLOCK : RANK_IN_STRUCT;
    if (type_is_object(type, OBJECT_CONSTANT_BUFFER))
        return type->object->register_class == 't' ? RANK_TEXTURE_BUFFER : RANK_PLAIN;
    return variable->is_declared_in_block ? RANK_IN_BLOCK : RANK_PLAIN;
}

// Only the resources that the code still uses take registers.
static Declarations describe_resources(Lowerer *lowerer) {
    Declarations declarations = {0};
    uint32_t order = 0;
    for (Rank rank = 0; rank < RANKS; rank++) {
        FOR_EACH(Variable *, entry, lowerer->program->globals) {
            const Variable *variable = *entry;
            for (const Descriptor *part = descriptors_of(lowerer, variable); part && rank_of(variable) == rank;
                 part = part->next) {
                if (!module_definition(lowerer->module, part->id))
                    continue;
                move_to(lowerer, variable->declared.location);
                describe_descriptor(lowerer, part, order++);
                if (!type_is_object(variable->declared.type, OBJECT_HEAP))
                    ARRAY_PUSH(lowerer->arena, declarations,
                               (DeclaredResource){part, module_id(lowerer->module, part->id)->facts});
            }
        }
    }
    return declarations;
}

static bool is_unbounded(const DeclaredResource *declaration) {
    return type_is_unsized(declaration->descriptor->type);
}

static uint32_t register_count(const DeclaredResource *declaration, uint32_t first) {
    return is_unbounded(declaration) ? UINT32_MAX - first : declaration->descriptor->type->leaf_count;
}

static void allocate(Lowerer *lowerer, BindingAllocator *allocator, const DeclaredResource *declaration) {
    HlslFacts *facts = declaration->facts;
    uint64_t lowest = 0;
    FOR_EACH(const BindingRange, range, allocator->taken)
        if (is_unbounded(declaration) && range->set == facts->register_space)
            lowest = range->end;
    uint32_t count = MAX(register_count(declaration, (uint32_t)lowest), 1u);
    facts->register_index = bindings_allocate(allocator, facts->register_space, (uint32_t)lowest, count);
    facts->has_register = true;
    lowerer->location = declaration->descriptor->variable->declared.location;
    if ((uint64_t)facts->register_index + count > UINT32_MAX)
        reject(lowerer, "an unbounded array leaves no '%c' register of space %u for '%s' [registers-exhausted]",
               facts->register_class, facts->register_space, facts->name);
}

static uint32_t registers_in(const Type *type, char register_class) {
    if (type->kind == TYPE_ARRAY)
        return type->length * registers_in(type->element, register_class);
    return type->kind == TYPE_OBJECT && type->object->register_class == register_class;
}

// As FXC does, reserves the registers that resources name, whether or not the code uses them. DXC skips structs.
static void reserve_named_registers(Lowerer *lowerer, BindingAllocator *allocator, char register_class) {
    FOR_EACH(Variable *, variable, lowerer->program->globals) {
        const Declared *declared = &(*variable)->declared;
        if (!takes_binding(*variable))
            continue;
        lowerer->location = declared->location;
        if (type_is_unsized(declared->type))
            reject(lowerer,
                   "-flegacy-resource-reservation allows no unbounded array of resources [reserved-unbounded-array]");
        const Register *given = register_of_class(&declared->slot, register_class);
        uint32_t count = registers_in(declared->type, register_class);
        if (given && count)
            bindings_reserve(allocator, given->space, given->index, count);
    }
}

static void assign_class(Lowerer *lowerer, Declarations declarations, char register_class) {
    const HlslOptions *options = lowerer->options;
    bool is_left_to_linker = lowerer->stage == KILN_STAGE_LIBRARY && !options->has_default_space;
    BindingAllocator allocator = binding_allocator_create(lowerer->arena);
    if (options->reserves_unused_registers)
        reserve_named_registers(lowerer, &allocator, register_class);
    FOR_EACH(const DeclaredResource, declaration, declarations) {
        const HlslFacts *facts = declaration->facts;
        if (facts->register_class != register_class || !facts->has_register)
            continue;
        uint32_t count = register_count(declaration, facts->register_index);
        lowerer->location = declaration->descriptor->variable->declared.location;
        if ((uint64_t)facts->register_index + MAX(count, 1u) > NO_REGISTER)
            reject(lowerer, "'%s' reaches past the last register, which is %u [registers-exhausted]", facts->name,
                   NO_REGISTER - 1);
        bindings_reserve(&allocator, facts->register_space, facts->register_index, count);
    }
    FOR_EACH(const DeclaredResource, declaration, declarations) {
        HlslFacts *facts = declaration->facts;
        if (facts->register_class != register_class || facts->has_register)
            continue;
        if (!declaration->descriptor->variable->declared.slot.has_space && !text_equal(facts->name, "$Globals"))
            facts->register_space = is_left_to_linker ? NO_REGISTER : options->default_space;
        if (!is_left_to_linker)
            allocate(lowerer, &allocator, declaration);
    }
}

void assign_registers(Lowerer *lowerer, const BindingTableText *binding_table) {
    Map table = read_binding_table(lowerer, binding_table);
    Declarations declarations = describe_resources(lowerer);
    FOR_EACH(const DeclaredResource, declaration, declarations) {
        take_given_register(lowerer, declaration->descriptor, declaration->facts);
        take_listed_register(&table, declaration->facts);
    }
    for (const char *letter = REGISTER_LETTERS; *letter; letter++)
        assign_class(lowerer, declarations, *letter);
}
