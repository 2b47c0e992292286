// An entry point takes no arguments: it reads the stage's inputs, calls the HLSL function and writes its outputs.
#include "hlsl/lower/debug_info.h"
#include "hlsl/stage/entry.h"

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

// Of several patch functions with one name, the last counts.
static FunctionDecl *find_function(Lowerer *lowerer, const char *name, bool is_patch_function) {
    FunctionDecl *found = NULL;
    FOR_EACH(FunctionDecl *, entry, lowerer->program->functions) {
        FunctionDecl *function = *entry;
        if (!function->body || !text_equal(function->declared.name->text, name) || (found && function->is_in_namespace))
            continue;
        if (found && !found->is_in_namespace && !is_patch_function) {
            lowerer->location = function->declared.location;
            reject(lowerer, "the entry point '%s' is overloaded, so it is not clear which is meant", name);
        }
        found = function;
    }
    if (!found)
        reject(lowerer, "the %s '%s' is not defined", is_patch_function ? "patch function" : "entry point", name);
    return found;
}

static bool has_built_in(const Interface *interface, SpvBuiltIn built_in) {
    FOR_EACH(StageNode *const, leaf, interface->leaves) {
        if ((*leaf)->built_in == built_in)
            return true;
    }
    return false;
}

// Vulkan has one stage for both of a hull shader's functions: the first invocation runs the second, after the others.
static void call_in_turn(Lowerer *lowerer, const Callee *shader, const Callee *patch, Id invocation) {
    call_callee(lowerer, shader, invocation);
    emit_barrier(lowerer, SpvScopeInvocation, 0, true);
    Label merge = begin_if(lowerer, lower_binary(lowerer, TOKEN_EQUAL, scalar_type(lowerer, SCALAR_UINT), invocation,
                                                 constant_uint(lowerer, 0)));
    call_callee(lowerer, patch, 0);
    end_if(lowerer, &merge);
}

// For Direct3D the entry point is lifted once for each of the two.
static void call_by_phase(Lowerer *lowerer, const Callee *shader, const Callee *patch, Id invocation) {
    Id phase = is_patch_phase(lowerer);
    Label merge = begin_if(lowerer, phase);
    call_callee(lowerer, patch, 0);
    end_if(lowerer, &merge);
    merge = begin_if(lowerer, lower_unary(lowerer, TOKEN_NOT, scalar_type(lowerer, SCALAR_BOOL), phase));
    call_callee(lowerer, shader, invocation);
    end_if(lowerer, &merge);
}

static void call_hull_shader(Entry *entry, Callee *shader) {
    Lowerer *lowerer = entry->interface.lowerer;
    shader->outputs.vertex_count = attribute_number(require_attribute(entry, "outputcontrolpoints"), 0);
    Callee patch = {.function =
                        find_function(lowerer, attribute_text(require_attribute(entry, "patchconstantfunc"), 0), true),
                    .outputs = {.is_output = true, .rate = RATE_PATCH}};
    if (!shader->outputs.vertex_count)
        reject_unsupported(lowerer, "a hull shader with no output control points");
    connect_callee(entry, shader);
    if (!lowerer->options->direct3d && !has_built_in(&entry->interface, SpvBuiltInInvocationId))
        require_portable(lowerer, "a hull shader that does not take SV_OutputControlPointID");
    patch.input_patch = shader->input_patch;
    patch.output_patch = shader->result;
    entry->interface.is_in_patch_function = true;
    connect_callee(entry, &patch);
    finish_interface(&entry->interface);
    Id invocation = read_built_in(lowerer, SpvBuiltInInvocationId, scalar_type(lowerer, SCALAR_UINT));
    (lowerer->options->direct3d ? call_by_phase : call_in_turn)(lowerer, shader, &patch, invocation);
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
        if (!seen->value && ((*leaf)->is_output || lowerer->options->preserve_interface || lowerer->options->direct3d ||
                             sets_shading_rate(lowerer->module, *leaf)))
            ARRAY_PUSH(lowerer->arena, point.interface, (*leaf)->variable);
        seen->value = *leaf;
    }
    if (entry->payload && lowerer->options->direct3d)
        ARRAY_PUSH(lowerer->arena, point.interface, entry->payload);
    module_id(lowerer->module, entry->id)->name = name;
    ARRAY_PUSH(lowerer->arena, lowerer->module->entry_points, point);
}

void lower_entry_point(Lowerer *lowerer, FunctionDecl *function, KilnStage stage, const char *name, Id initializer) {
    Entry entry = {
        .interface = {.lowerer = lowerer, .stage = stage}, .function = function, .id = module_new_id(lowerer->module)};
    Type *nothing = &lowerer->types->void_type;
    debug_enter_function(lowerer, function);
    debug_note_entry(lowerer, function, entry.id);
    move_to(lowerer, function->declared.location);
    if (stage >= KILN_STAGE_TASK && lowerer->module->version < SPIRV_1_4 && !lowerer->options->direct3d &&
        !(is_ray_stage(stage) && uses_nv_rays(lowerer))) {
        if (!is_ray_stage(stage))
            reject_unsupported(lowerer,
                               "SPV_NV_mesh_shader; choose Vulkan 1.2 or later as the target, for SPV_EXT_mesh_shader");
        reject(lowerer, "ray tracing needs Vulkan 1.2 or later as its target, or SPIR-V 1.4");
    }
    begin_function(lowerer, entry.id, lower_type(lowerer, nothing), NULL, 0, NULL);
    if (lowerer->options->direct3d)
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
    }
    end_function(lowerer);
    add_stage_modes(&entry);
    add_entry_point(&entry, name);
    if (lowerer->options->direct3d && is_ray_stage(stage))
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
        reject_unsupported(lowerer, "work graphs");
    reject(lowerer, "\"%s\" is not a shader stage", name);
}

void lower_entry_points(Lowerer *lowerer, Id initializer) {
    const HlslJob *job = lowerer->program->job;
    if (job->stage == KILN_STAGE_LIBRARY) {
        lower_library(lowerer, initializer);
        return;
    }
    FunctionDecl *function = find_function(lowerer, job->entry, false);
    const Attribute *attribute = find_attribute(function->declared.attributes, "shader");
    lowerer->location = function->declared.location;
    if (!job->stage && !attribute)
        reject(lowerer, "the stage of '%s' is not known: name it, or give the function a [shader] attribute",
               job->entry);
    lowerer->stage = job->stage ? job->stage : stage_named(lowerer, attribute);
    const Attribute *root = find_attribute(function->declared.attributes, "rootsignature");
    if (root && job->root_signature)
        *job->root_signature = (RootSignatureSource){attribute_text(root, 0), root->location};
    const char *name = lowerer->options->entry_point_name;
    lower_entry_point(lowerer, function, lowerer->stage, name ? name : job->entry, initializer);
}
