// The parameters of ray tracing shaders.
#include "hlsl/lower/linkage.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"
#include "hlsl/stage/entry.h"

static uint32_t ray_parameter_count(KilnStage stage) {
    return stage == KILN_STAGE_ANY_HIT || stage == KILN_STAGE_CLOSEST_HIT ? 2 : stage >= KILN_STAGE_MISS;
}

void check_ray_signature(const Entry *entry) {
    Lowerer *lowerer = entry->interface.lowerer;
    KilnStage stage = entry->interface.stage;
    lowerer->location = entry->function->declared.location;
    if (entry->function->declared.type->kind != TYPE_VOID)
        reject(lowerer, "a ray tracing shader returns nothing [ray-signature]");
    if (entry->function->parameters.count != ray_parameter_count(stage))
        reject(lowerer, "the stage \"%s\" takes %u parameters [ray-signature]", shader_attribute_name(stage),
               ray_parameter_count(stage));
}

Place ray_parameter_place(const Entry *entry, const Declared *declared, uint32_t index) {
    Lowerer *lowerer = entry->interface.lowerer;
    KilnStage stage = entry->interface.stage;
    uint32_t direction = declared->modifiers & (MODIFIER_IN | MODIFIER_OUT);
    if (declared->type->kind != TYPE_STRUCT || declared->type->has_objects ||
        direction != (index ? MODIFIER_IN : MODIFIER_IN | MODIFIER_OUT))
        reject(lowerer, "%s struct [ray-signature]",
               index ? "the hit's attributes must be an 'in'" : "the payload must be an 'inout'");
    if (!index && stage != KILN_STAGE_CALLABLE)
        require_payload_attribute(lowerer, declared->type);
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
    if (find_attribute(entry->function->declared.attributes, "rootsignature"))
        reject(lowerer, "a ray tracing shader takes its root signatures from subobjects, not from an attribute "
                        "[misplaced-attribute]");
    set_link_name(lowerer, entry->id, entry->function, ARRAY_LAST(lowerer->module->entry_points).name);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Declared *declared = &parameters->items[i]->declared;
        lowerer->location = declared->location;
        if (!i && !declared->type->leaf_count)
            reject(lowerer, "Direct3D has no empty payloads [ray-signature]");
        describe_passed_type(lowerer, declared->type);
        ARRAY_PUSH(lowerer->arena, ARRAY_LAST(lowerer->module->entry_points).interface,
                   ray_parameter_place(entry, declared, i).base);
    }
}
