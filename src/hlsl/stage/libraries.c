// Libraries, and the parameters of ray tracing shaders.
#include "hlsl/stage/entry.h"

Place ray_parameter_place(const Entry *entry, const Declared *declared, uint32_t index) {
    Lowerer *lowerer = entry->interface.lowerer;
    KilnStage stage = entry->interface.stage;
    uint32_t most = stage == KILN_STAGE_ANY_HIT || stage == KILN_STAGE_CLOSEST_HIT ? 2 : stage >= KILN_STAGE_MISS;
    if (index >= most)
        reject(lowerer, "the stage \"%s\" takes %u parameters", shader_attribute_name(stage), most);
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

void lower_library(Lowerer *lowerer, Id initializer) {
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        const Attribute *attribute = find_attribute(function->declared.attributes, "shader");
        lowerer->location = function->declared.location;
        if (attribute && function->body)
            lower_entry_point(lowerer, function, stage_named(lowerer, attribute), function->declared.name->text,
                              initializer);
        else if (function->declared.modifiers & MODIFIER_EXPORT)
            reject_unsupported(lowerer, "exported functions, which Vulkan cannot link");
    }
    if (!lowerer->module->entry_points.count)
        reject(lowerer, "the library has no function with a [shader] attribute");
}
