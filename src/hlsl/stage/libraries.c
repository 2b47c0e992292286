// Which functions of a library become entry points or are exported.
#include "base/strings.h"
#include "hlsl/direct3d/direct3d.h"
#include "hlsl/lower/linkage.h"
#include "hlsl/stage/entry.h"

static const Attribute *shader_attribute(const FunctionDecl *function) {
    return function->body ? find_attribute(function->declared.attributes, "shader") : NULL;
}

static void lower_vulkan_shader(Lowerer *lowerer, FunctionDecl *function, KilnStage stage, Id initializer) {
    const char *name = function->declared.name->text;
    FOR_EACH(const EntryPoint, earlier, lowerer->module->entry_points) {
        if (text_equal(earlier->name, name) && stage_of_entry_point(earlier) == stage)
            reject(lowerer, "the library has another %s shader named '%s'", shader_attribute_name(stage), name);
    }
    lower_entry_point(lowerer, function, stage, name, initializer);
}

static void lower_vulkan_library(Lowerer *lowerer, Id initializer) {
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        const Attribute *attribute = shader_attribute(function);
        lowerer->location = function->declared.location;
        if (attribute)
            lower_vulkan_shader(lowerer, function, stage_named(lowerer, attribute), initializer);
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
