// Libraries, and the parameters of ray tracing shaders.
#include "base/strings.h"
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
    if (find_attribute(entry->function->declared.attributes, "rootsignature"))
        reject(lowerer, "a ray tracing shader takes its root signatures from subobjects, not from an attribute");
    set_link_name(lowerer, entry->id, entry->function, ARRAY_LAST(lowerer->module->entry_points).name);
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

static const Attribute *shader_attribute(const FunctionDecl *function) {
    return function->body ? find_attribute(function->declared.attributes, "shader") : NULL;
}

static void lower_vulkan_library(Lowerer *lowerer, Id initializer) {
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        const Attribute *attribute = shader_attribute(function);
        lowerer->location = function->declared.location;
        if (attribute)
            lower_entry_point(lowerer, function, stage_named(lowerer, attribute), function->declared.name->text,
                              initializer);
        else if (function->declared.modifiers & MODIFIER_EXPORT)
            reject_unsupported(lowerer, "exported functions, which Vulkan cannot link");
    }
    if (!lowerer->module->entry_points.count)
        reject(lowerer, "the library has no function with a [shader] attribute");
}

static bool is_patch_function(const Program *program, const FunctionDecl *function) {
    FOR_EACH(FunctionDecl *, other, program->functions) {
        const Attribute *patch = find_attribute((*other)->declared.attributes, "patchconstantfunc");
        if (patch && text_equal(attribute_text(patch, 0), function->declared.name->text))
            return true;
    }
    return false;
}

// For Direct3D, the attributes that only one stage has make an entry point too.
static KilnStage library_stage(Lowerer *lowerer, const FunctionDecl *function) {
    const Attribute *list = function->declared.attributes;
    return shader_attribute(function)                  ? stage_named(lowerer, shader_attribute(function))
           : find_attribute(list, "patchconstantfunc") ? KILN_STAGE_HULL
           : find_attribute(list, "domain")            ? KILN_STAGE_DOMAIN
           : find_attribute(list, "maxvertexcount")    ? KILN_STAGE_GEOMETRY
                                                       : KILN_STAGE_LIBRARY;
}

static bool is_exported(Lowerer *lowerer, const FunctionDecl *function) {
    uint32_t modifiers = function->declared.modifiers;
    bool is_shader = library_stage(lowerer, function) != KILN_STAGE_LIBRARY;
    if (is_shader || lowerer->options->exports_only_shaders)
        return is_shader;
    return modifiers & MODIFIER_EXPORT ||
           (lowerer->options->default_linkage == HLSL_LINKAGE_EXTERNAL &&
            !(modifiers & (MODIFIER_STATIC | MODIFIER_HINT)) && !is_patch_function(lowerer->program, function));
}

static void export_as(Lowerer *lowerer, FunctionDecl *function, const char *name, Id initializer) {
    KilnStage stage = library_stage(lowerer, function);
    const Attribute *root_signature = find_attribute(function->declared.attributes, "rootsignature");
    lowerer->location = function->declared.location;
    if (stage == KILN_STAGE_LIBRARY) {
        lower_export(lowerer, function, name, initializer);
        return;
    }
    lower_entry_point(lowerer, function, stage, name, initializer);
    if (root_signature)
        add_root_signature(lowerer, ARRAY_LAST(lowerer->module->entry_points).function, root_signature);
}

// item := [name (',' name)* '='] name
static void export_listed(Lowerer *lowerer, const char *item, Id initializer) {
    Strings names = text_split(lowerer->arena, item, ",= ");
    const char *source = names.count ? ARRAY_LAST(names) : "";
    bool is_found = false;
    names.count -= names.count > 1;
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        if (!text_equal((*function)->declared.name->text, source) || !(*function)->body ||
            (*function)->declared.modifiers & MODIFIER_STATIC)
            continue;
        is_found = true;
        FOR_EACH(const char *, name, names)
            export_as(lowerer, *function, *name, initializer);
    }
    if (!is_found)
        reject(lowerer, "'%s' is to be exported, but the library has no such function that is not static", source);
}

static void lower_direct3d_library(Lowerer *lowerer, Id initializer) {
    Strings items = text_split(lowerer->arena, strings_join(lowerer->arena, lowerer->options->exports, ";"), ";");
    FOR_EACH(const char *, item, items)
        export_listed(lowerer, *item, initializer);
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        if (!items.count && (*function)->body && is_exported(lowerer, *function))
            export_as(lowerer, *function, (*function)->declared.name->text, initializer);
    }
    lower_subobjects(lowerer);
}

void lower_library(Lowerer *lowerer, Id initializer) {
    (lowerer->options->direct3d ? lower_direct3d_library : lower_vulkan_library)(lowerer, initializer);
}
