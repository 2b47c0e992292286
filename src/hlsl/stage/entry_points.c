// An entry point takes no arguments: it reads the stage's inputs, calls the HLSL function and writes its outputs.
#include "base/strings.h"
#include "hlsl/intrinsics.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/stage/entry.h"
#include "hlsl/walk.h"

static const struct {
    const char *name; // in the [shader] attribute
    SpvExecutionModel model;
} stages[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = {"vertex", SpvExecutionModelVertex},
    [KILN_STAGE_HULL] = {"hull", SpvExecutionModelTessellationControl},
    [KILN_STAGE_DOMAIN] = {"domain", SpvExecutionModelTessellationEvaluation},
    [KILN_STAGE_GEOMETRY] = {"geometry", SpvExecutionModelGeometry},
    [KILN_STAGE_FRAGMENT] = {"pixel", SpvExecutionModelFragment},
    [KILN_STAGE_COMPUTE] = {"compute", SpvExecutionModelGLCompute},
    [KILN_STAGE_TASK] = {"amplification", SpvExecutionModelTaskEXT},
    [KILN_STAGE_MESH] = {"mesh", SpvExecutionModelMeshEXT},
    [KILN_STAGE_RAY_GENERATION] = {"raygeneration", SpvExecutionModelRayGenerationKHR},
    [KILN_STAGE_INTERSECTION] = {"intersection", SpvExecutionModelIntersectionKHR},
    [KILN_STAGE_ANY_HIT] = {"anyhit", SpvExecutionModelAnyHitKHR},
    [KILN_STAGE_CLOSEST_HIT] = {"closesthit", SpvExecutionModelClosestHitKHR},
    [KILN_STAGE_MISS] = {"miss", SpvExecutionModelMissKHR},
    [KILN_STAGE_CALLABLE] = {"callable", SpvExecutionModelCallableKHR},
};

// A function of nearly that name is the likely place of the mistake.
static _Noreturn void reject_missing_entry(Lowerer *lowerer, const char *name) {
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        const Declared *declared = &(*function)->declared;
        if (!(*function)->body || !is_misspelling(name, declared->name->text))
            continue;
        lowerer->location = declared->location;
        reject(lowerer, "the entry point '%s' is not defined; did you mean '%s'? [missing-entry-point]", name,
               declared->name->text);
    }
    reject(lowerer, "the entry point '%s' is not defined [missing-entry-point]", name);
}

static FunctionDecl *find_entry_function(Lowerer *lowerer, const char *name) {
    FunctionDecl *found = NULL;
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        if (!function->body || function->is_in_namespace || !text_equal(function->declared.name->text, name))
            continue;
        lowerer->location = function->declared.location;
        if (found)
            reject(lowerer,
                   "the entry point '%s' is overloaded, so it is not clear which is meant [ambiguous-entry-point]",
                   name);
        found = function;
    }
    if (!found)
        reject_missing_entry(lowerer, name);
    if (lowerer->target->links_by_name && found->declared.modifiers & MODIFIER_STATIC)
        reject(lowerer, "the entry point '%s' cannot be static [static-entry-point]", name);
    if (lowerer->target->links_by_name && found->declared.modifiers & MODIFIER_HINT && !lowerer->options->beyond_dxc)
        reject(lowerer, "the entry point '%s' can be inline only with the option beyond_dxc [static-entry-point]",
               name);
    return found;
}

// Declaring such an input makes the shader run for each sample, whether it is read or not.
static bool sets_shading_rate(const Module *module, const StageNode *leaf) {
    return leaf->built_in == SpvBuiltInSampleId || leaf->built_in == SpvBuiltInShadingRateKHR ||
           module_find_decoration(module, leaf->variable, NO_MEMBER, SpvDecorationSample);
}

static void add_entry_point(const Entry *entry, const char *name) {
    Lowerer *lowerer = entry->interface.lowerer;
    EntryPoint point = {.model = stages[entry->interface.stage].model, .function = entry->id, .name = name};
    Map listed = {.arena = lowerer->arena};
    FOR_EACH(StageNode *const, leaf, entry->interface.leaves) {
        MapEntry *seen = map_entry(&listed, (Bytes){(const char *)&(*leaf)->variable, sizeof(Id)});
        if (!seen->value && ((*leaf)->is_output || lowerer->options->preserve_interface ||
                             lowerer->target->has_signatures || sets_shading_rate(lowerer->module, *leaf)))
            ARRAY_PUSH(lowerer->arena, point.interface, (*leaf)->variable);
        seen->value = *leaf;
    }
    if (entry->payload && lowerer->target->has_signatures)
        ARRAY_PUSH(lowerer->arena, point.interface, entry->payload);
    module_id(lowerer->module, entry->id)->name = name;
    ARRAY_PUSH(lowerer->arena, lowerer->module->entry_points, point);
}

static void require_fitting_target(const Lowerer *lowerer, KilnStage stage) {
    if (stage < KILN_STAGE_TASK || lowerer->module->version >= SPIRV_1_4 || !lowerer->target->has_vk_attributes ||
        (is_ray_stage(stage) ? uses_nv_rays(lowerer) : uses_nv_meshes(lowerer)))
        return;
    reject(lowerer, "%s needs Vulkan 1.2 or later as its target, or SPIR-V 1.4 [target-too-old]",
           is_ray_stage(stage) ? "ray tracing" : "SPV_EXT_mesh_shader");
}

void lower_entry_point(Lowerer *lowerer, FunctionDecl *function, KilnStage stage, const char *name, Id initializer) {
    Entry entry = {
        .interface = {.lowerer = lowerer, .stage = stage}, .function = function, .id = module_new_id(lowerer->module)};
    Type *nothing = &lowerer->types->void_type;
    debug_enter_function(lowerer, function);
    enter_source_function(lowerer, function, true);
    debug_note_entry(lowerer, function, entry.id);
    move_to(lowerer, function->declared.location);
    check_entry_attributes(lowerer, function, stage);
    require_fitting_target(lowerer, stage);
    begin_function(lowerer, entry.id, lower_type(lowerer, nothing), NULL, 0, NULL);
    lowerer->function->header->line = lowerer->line;
    emit(lowerer, SpvOpFunctionCall, nothing, OPERANDS(initializer));
    apply_requirements(lowerer, function->declared.attributes);
    Callee shader = {.function = function, .outputs.is_output = true};
    if (stage == KILN_STAGE_HULL) {
        call_hull_shader(&entry, &shader);
    } else {
        connect_callee(&entry, &shader);
        finish_interface(&entry.interface);
        call_callee(lowerer, &shader, 0);
        write_clip_planes(&entry, &shader);
    }
    end_function(lowerer);
    add_stage_modes(&entry);
    add_entry_point(&entry, name);
    if (lowerer->target->links_by_name && is_ray_stage(stage))
        link_ray_entry(&entry);
}

KilnStage stage_of_entry_point(const EntryPoint *entry) {
    KilnStage stage = KILN_STAGE_VERTEX;
    while (stages[stage].model != entry->model)
        stage++;
    return stage;
}

const char *shader_attribute_name(KilnStage stage) {
    return stages[stage].name;
}

KilnStage stage_named(Lowerer *lowerer, const Attribute *attribute) {
    const char *name = attribute_text(attribute, 0);
    for (KilnStage stage = 0; stage < KILN_STAGE_COUNT; stage++) {
        if (stages[stage].name && text_equal(stages[stage].name, name))
            return stage;
    }
    lowerer->location = attribute->location;
    if (text_equal(name, "node"))
        reject_unsupported(lowerer, "work graphs [work-graphs]");
    reject(lowerer, "\"%s\" is not a shader stage [attribute-value]", name);
}

// To any other entry point of the file, a payload is plain groupshared memory.
static void note_task_payload(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    (void)parent, (void)index;
    const Lowerer *lowerer = context;
    if (expr->kind != EXPR_INTRINSIC || expr->intrinsic->row->lowering != LOWER_DISPATCH_MESH)
        return;
    const Variable *payload = root_variable(expr->operands[expr->operand_count - 1]);
    if (payload)
        lowerer->variables[payload->number].is_task_payload = true;
}

void lower_entry_points(Lowerer *lowerer, Id initializer) {
    const Program *program = lowerer->program;
    const HlslJob *job = program->job;
    check_function_attributes(lowerer);
    check_stage_parameters(lowerer);
    if (job->stage == KILN_STAGE_LIBRARY) {
        walk_reached(program, program->functions.items, program->functions.count, note_task_payload, lowerer);
        lower_library(lowerer, initializer);
        return;
    }
    FunctionDecl *function = find_entry_function(lowerer, job->entry);
    const Attribute *attribute = find_attribute(function->declared.attributes, "shader");
    if (attribute && stage_named(lowerer, attribute) != job->stage) {
        lowerer->location = attribute->location;
        reject(lowerer, "this attribute does not name the %s stage, which '%s' is compiled for [stage-conflict]",
               shader_attribute_name(job->stage), job->entry);
    }
    const Attribute *root = find_attribute(function->declared.attributes, "rootsignature");
    if (root && job->root_signature)
        *job->root_signature = (RootSignatureSource){attribute_text(root, 0), root->location};
    if (job->stage == KILN_STAGE_TASK)
        walk_reached(program, &function, 1, note_task_payload, lowerer);
    const char *name = lowerer->options->entry_point_name;
    lower_entry_point(lowerer, function, lowerer->stage, name ? name : job->entry, initializer);
}
