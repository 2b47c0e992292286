// Which functions of a library become entry points or are exported.
#include "hlsl/check/libraries.h"
#include "base/strings.h"
#include "hlsl/direct3d/direct3d.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/linkage.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/stage/entry.h"

static const Attribute *shader_attribute(const FunctionDecl *function) {
    return function->body ? find_attribute(function->declared.attributes, "shader") : NULL;
}

static void lower_vulkan_shader(Lowerer *lowerer, FunctionDecl *function, KilnStage stage, Id initializer) {
    const char *name = function->declared.name->text;
    FOR_EACH(const EntryPoint, earlier, lowerer->module->entry_points) {
        if (text_equal(earlier->name, name) && stage_of_entry_point(earlier) == stage)
            reject(lowerer, "the library has another %s shader named '%s' [ambiguous-entry-point]",
                   shader_attribute_name(stage), name);
    }
    lower_entry_point(lowerer, function, stage, name, initializer);
}

static void begin_spirv_export(Lowerer *lowerer, const FunctionDecl *function, Id *parameters) {
    uint32_t count = function->parameters.count;
    Id id = module_new_id(lowerer->module), *types = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Type *type = function->parameters.items[i]->declared.type;
        if (type->has_objects || type_is_unsized(type))
            reject_unsupported(lowerer, "exporting a function that takes a '%s' [spirv-export]",
                               type_name(lowerer->arena, type));
        types[i] = pointer_type(lowerer, SpvStorageClassFunction, lower_type(lowerer, type));
    }
    begin_function(lowerer, id, lower_type(lowerer, function->declared.type), types, count, parameters);
    Words link = {0};
    words_append_text(lowerer->arena, &link,
                      bytes_of(module_id(lowerer->module, id)->name = function->declared.name->text));
    ARRAY_PUSH(lowerer->arena, link, SpvLinkageTypeExport);
    module_decorate(lowerer->module, id, NO_MEMBER, SpvDecorationLinkageAttributes, link.items, link.count);
    module_require_capability(lowerer->module, SpvCapabilityLinkage);
}

// As in DXC, the exported function keeps its plain name, and takes a pointer for each parameter.
static void lower_spirv_export(Lowerer *lowerer, FunctionDecl *function, Id initializer) {
    if (!lowerer->program->job->is_linked)
        reject(lowerer, "Vulkan cannot link an exported function; choose a target such as universal1.5 [spirv-export]");
    uint32_t count = function->parameters.count;
    Id *parameters = NEW_ARRAY(lowerer->arena, Id, count);
    debug_enter_function(lowerer, function);
    move_to(lowerer, function->declared.location);
    begin_spirv_export(lowerer, function, parameters);
    emit(lowerer, SpvOpFunctionCall, &lowerer->types->void_type, OPERANDS(initializer));
    Place *given = NEW_ARRAY(lowerer->arena, Place, 2 * count), *arguments = given + count;
    for (uint32_t i = 0; i < count; i++) {
        const Declared *declared = &function->parameters.items[i]->declared;
        given[i] = memory_place(parameters[i], declared->type, (Storage){.class = SpvStorageClassFunction});
        arguments[i] = value_place(load(lowerer, given[i]), declared->type);
        if (declared->modifiers & MODIFIER_OUT)
            arguments[i] = in_memory(lowerer, arguments[i]);
    }
    Id result = emit_call(lowerer, function, arguments);
    for (uint32_t i = 0; i < count; i++) {
        if (function->parameters.items[i]->declared.modifiers & MODIFIER_OUT)
            store(lowerer, given[i], load(lowerer, arguments[i]));
    }
    if (function->declared.type->kind != TYPE_VOID)
        emit_terminator(lowerer, SpvOpReturnValue, &result, 1);
    end_function(lowerer);
}

static void lower_vulkan_library(Lowerer *lowerer, Id initializer) {
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        const Attribute *attribute = shader_attribute(function);
        lowerer->location = function->declared.location;
        if (attribute)
            lower_vulkan_shader(lowerer, function, stage_named(lowerer, attribute), initializer);
        else if (function->body && function->declared.modifiers & MODIFIER_EXPORT)
            lower_spirv_export(lowerer, function, initializer);
    }
    if (!lowerer->module->entry_points.count && !module_has_capability(lowerer->module, SpvCapabilityLinkage))
        reject(lowerer, "the library has no function with a [shader] attribute [missing-entry-point]");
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

static bool exports_by_default(const HlslOptions *options) {
    return options->default_linkage ? options->default_linkage == HLSL_LINKAGE_EXTERNAL
                                    : options->shader_model == SHADER_MODEL_6(LINKER_MODEL_MINOR);
}

static bool is_exported(Lowerer *lowerer, const FunctionDecl *function) {
    uint32_t modifiers = function->declared.modifiers;
    bool is_shader = library_stage(lowerer, function) != KILN_STAGE_LIBRARY;
    if (is_shader || lowerer->options->exports_only_shaders)
        return is_shader;
    return modifiers & MODIFIER_EXPORT ||
           (exports_by_default(lowerer->options) && !(modifiers & (MODIFIER_STATIC | MODIFIER_HINT)) &&
            !is_patch_function(lowerer->program, function));
}

static void export_as(Lowerer *lowerer, FunctionDecl *function, const char *name, Id initializer) {
    KilnStage stage = library_stage(lowerer, function);
    const Attribute *root_signature = find_attribute(function->declared.attributes, "rootsignature");
    Id *is_done = id_of_pointer(lowerer, text_format(lowerer->arena, "export %s", name), function, 0);
    if ((*is_done)++)
        return;
    lowerer->location = function->declared.location;
    if (stage == KILN_STAGE_LIBRARY) {
        lower_export(lowerer, function, name, initializer);
        return;
    }
    lower_entry_point(lowerer, function, stage, name, initializer);
    if (root_signature)
        add_root_signature(lowerer, ARRAY_LAST(lowerer->module->entry_points).function, root_signature);
}

// A decorated name picks one overload. Its first byte is written as an escape.
static bool is_named(Lowerer *lowerer, const FunctionDecl *function, const char *name) {
    const char *own = function->declared.name->text;
    return text_starts_with(name, "\\01") ? text_equal(link_name(lowerer->arena, function, own) + 1, name + 3)
                                          : text_equal(own, name);
}

// item := [name (',' name)* '='] name
static void export_listed(Lowerer *lowerer, const char *item, Id initializer) {
    Strings names = text_split(lowerer->arena, item, ",= ");
    const char *source = names.count ? ARRAY_LAST(names) : "";
    bool is_found = false;
    names.count -= names.count > 1;
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        if (!is_named(lowerer, *function, source) || !(*function)->body ||
            (*function)->declared.modifiers & MODIFIER_STATIC)
            continue;
        is_found = true;
        FOR_EACH(const char *, name, names)
            export_as(lowerer, *function, *name, initializer);
    }
    if (!is_found)
        reject(lowerer,
               "'%s' is to be exported, but the library has no such function that is not static [missing-export]",
               source);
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
    (lowerer->target->links_by_name ? lower_direct3d_library : lower_vulkan_library)(lowerer, initializer);
}
