// Libraries, and the parameters of ray tracing shaders.
#include "hlsl/lower/linkage.h"
#include "hlsl/stage/entry.h"

static uint32_t ray_parameter_count(KilnStage stage) {
    return stage == KILN_STAGE_ANY_HIT || stage == KILN_STAGE_CLOSEST_HIT ? 2 : stage >= KILN_STAGE_MISS;
}

static _Noreturn void reject_parameter_count(const Entry *entry) {
    KilnStage stage = entry->interface.stage;
    reject(entry->interface.lowerer, "the stage \"%s\" takes %u parameters", shader_attribute_name(stage),
           ray_parameter_count(stage));
}

Place ray_parameter_place(const Entry *entry, const Declared *declared, uint32_t index) {
    Lowerer *lowerer = entry->interface.lowerer;
    KilnStage stage = entry->interface.stage;
    if (index >= ray_parameter_count(stage))
        reject_parameter_count(entry);
    if (declared->type->kind != TYPE_STRUCT || declared->type->has_objects ||
        !(declared->modifiers & MODIFIER_OUT) == !index)
        reject(lowerer,
               index ? "the hit's attributes must be an 'in' struct" : "the payload must be an 'inout' struct");
    SpvStorageClass incoming =
        stage == KILN_STAGE_CALLABLE ? SpvStorageClassIncomingCallableDataKHR : SpvStorageClassIncomingRayPayloadKHR;
    Place place = shared_variable(lowerer, index ? SpvStorageClassHitAttributeKHR : incoming, declared->type);
    place.storage.is_read_only = index;
    return place;
}

void link_ray_entry(const Entry *entry) {
    Lowerer *lowerer = entry->interface.lowerer;
    const Variables *parameters = &entry->function->parameters;
    lowerer->location = entry->function->declared.location;
    if (parameters->count != ray_parameter_count(entry->interface.stage))
        reject_parameter_count(entry);
    set_link_name(lowerer, entry->id, entry->function);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Declared *declared = &parameters->items[i]->declared;
        lowerer->location = declared->location;
        if (!i && !declared->type->leaf_count)
            reject(lowerer, "Direct3D has no empty payloads");
        describe_passed_type(lowerer, declared->type);
        ARRAY_PUSH(lowerer->arena, ARRAY_LAST(lowerer->module->entry_points).interface,
                   ray_parameter_place(entry, declared, i).base);
    }
}

void lower_library(Lowerer *lowerer, Id initializer) {
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        const Attribute *attribute = find_attribute(function->declared.attributes, "shader");
        lowerer->location = function->declared.location;
        if (attribute && function->body)
            lower_entry_point(lowerer, function, stage_named(lowerer, attribute), function->declared.name->text,
                              initializer);
        else if (function->declared.modifiers & MODIFIER_EXPORT && !lowerer->options->direct3d)
            reject_unsupported(lowerer, "exported functions, which Vulkan cannot link");
        else if (function->declared.modifiers & MODIFIER_EXPORT && function->body)
            lower_export(lowerer, function, initializer);
    }
    if (lowerer->options->direct3d)
        lower_subobjects(lowerer);
    else if (!lowerer->module->entry_points.count)
        reject(lowerer, "the library has no function with a [shader] attribute");
}
