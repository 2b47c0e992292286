// What belongs to the module as a whole: its extensions, its target and its entry points.
#include "llvm/lift/lifter.h"

#include "ir/opcodes.h"
#include "reflect/reflect.h"

#define VECTOR_ALIGNMENTS "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

static LLVMValueRef fail_here(Lifter *lifter, KilnSeverity severity, const char *message) {
    KilnLocation location = module_location(lifter->module, lifter->current->line);
    if (!lifter->ir->diagnostics->error_count)
        diagnose(lifter->ir->diagnostics, severity, location.file ? location : (KilnLocation){.file = lifter->ir->path},
                 "%s", message);
    LLVMTypeRef type = lifter->current->type ? lift_type(lifter, lifter->current->type) : NULL;
    return LLVMGetPoison(type && LLVMGetTypeKind(type) != LLVMVoidTypeKind ? type : lifter->ir->i32);
}

LLVMValueRef refuse(Lifter *lifter, const char *what) {
    return fail_here(lifter, KILN_SEVERITY_UNSUPPORTED, text_format(lifter->arena, "lifting %s [cannot-lift]", what));
}

const char *name_of(const Lifter *lifter, Id id) {
    const char *name = module_id(lifter->module, id)->name;
    return name ? name : "";
}

// These add only what the general forms carry: decorations, built-ins, execution modes and instructions on values.
static const char supported_extensions[] =
    " KHR_16bit_storage KHR_8bit_storage KHR_bit_instructions KHR_compute_shader_derivatives KHR_device_group"
    " KHR_expect_assume KHR_float_controls KHR_fragment_shader_barycentric KHR_fragment_shading_rate"
    " KHR_integer_dot_product KHR_maximal_reconvergence KHR_multiview KHR_no_integer_wrap_decoration"
    " KHR_non_semantic_info KHR_physical_storage_buffer KHR_post_depth_coverage KHR_ray_cull_mask KHR_ray_query"
    " KHR_ray_tracing KHR_ray_tracing_position_fetch KHR_shader_atomic_counter_ops KHR_shader_ballot KHR_shader_clock"
    " KHR_shader_draw_parameters KHR_storage_buffer_storage_class KHR_subgroup_rotate"
    " KHR_subgroup_uniform_control_flow KHR_subgroup_vote KHR_terminate_invocation KHR_uniform_group_instructions"
    " KHR_variable_pointers KHR_vulkan_memory_model EXT_demote_to_helper_invocation EXT_descriptor_indexing"
    " EXT_fragment_fully_covered EXT_fragment_invocation_density EXT_fragment_shader_interlock EXT_mesh_shader"
    " EXT_physical_storage_buffer EXT_shader_atomic_float_add EXT_shader_atomic_float_min_max EXT_shader_image_int64"
    " EXT_shader_stencil_export EXT_shader_viewport_index_layer GOOGLE_decorate_string GOOGLE_hlsl_functionality1"
    " GOOGLE_user_type AMD_gpu_shader_half_float AMD_gpu_shader_int16 NV_compute_shader_derivatives"
    " NV_fragment_shader_barycentric NV_mesh_shader NV_ray_tracing NV_shader_subgroup_partitioned NV_shading_rate"
    " NV_viewport_array2 ";

static bool is_supported(Lifter *lifter) {
    FOR_EACH(const char *const, extension, lifter->module->extensions)
        if (!text_starts_with(*extension, "SPV_") ||
            !strstr(supported_extensions, text_format(lifter->arena, " %s ", *extension + strlen("SPV_"))))
            ir_fail(lifter->ir, KILN_SEVERITY_UNSUPPORTED, "lifting a module that uses the extension %s [cannot-lift]",
                    *extension);
    FOR_EACH_INSTRUCTION(global, lifter->module->globals)
        if (!opcode_info(global->opcode))
            ir_fail(lifter->ir, KILN_SEVERITY_UNSUPPORTED, "lifting opcode %u [cannot-lift]", global->opcode);
    return !lifter->ir->diagnostics->error_count;
}

static void set_target(Lifter *lifter) {
    const Module *module = lifter->module;
    LLVMModuleRef lifted = lifter->ir->module;
    if (lifter->is_kernel) {
        bool is_narrow = module->addressing_model == SpvAddressingModelPhysical32;
        LLVMSetTarget(lifted, is_narrow ? "spir-unknown-unknown" : "spir64-unknown-unknown");
        LLVMSetDataLayout(lifted, is_narrow ? "e-p:32:32-" VECTOR_ALIGNMENTS : "e-" VECTOR_ALIGNMENTS);
        return;
    }
    uint32_t minor = module->version >> 8 & 255;
    KilnStage stage =
        module->entry_points.count == 1 ? stage_of_model(module->entry_points.items[0].model) : KILN_STAGE_LIBRARY;
    LLVMSetTarget(lifted, text_format(lifter->arena, "spirv1.%u-unknown-vulkan1.%d-%s", minor, minor >= 6 ? 3 : 2,
                                      shader_attribute_of(stage)));
    LLVMSetDataLayout(lifted, "e-" VECTOR_ALIGNMENTS "-n8:16:32:64-G10");
}

static void add_named(Lifter *lifter, const char *name, const LLVMValueRef *items, size_t count) {
    LLVMAddNamedMetadataOperand(lifter->ir->module, name, ir_node(lifter->ir, items, count));
}

static void describe_module(Lifter *lifter) {
    Ir *ir = lifter->ir;
    const Module *module = lifter->module;
    FOR_EACH(const uint32_t, capability, module->capabilities)
        add_named(lifter, "spirv.Capability", VALUES(ir_number(ir, *capability)));
    FOR_EACH(const char *const, extension, module->extensions)
        add_named(lifter, "spirv.Extension", VALUES(ir_text_node(ir, *extension)));
    if (lifter->is_kernel || module->memory_model != SpvMemoryModelGLSL450 ||
        module->addressing_model != SpvAddressingModelLogical)
        add_named(lifter, "spirv.MemoryModel",
                  VALUES(ir_number(ir, module->addressing_model), ir_number(ir, module->memory_model)));
    if (lifter->is_kernel)
        add_named(lifter, "spirv.Source",
                  VALUES(ir_number(ir, module->source_language), ir_number(ir, module->source_version)));
}

static void lift_execution_mode(Lifter *lifter, const Instruction *mode, LLVMValueRef function) {
    Ir *ir = lifter->ir;
    SpvExecutionMode kind = mode->operands[1];
    kind = kind == SpvExecutionModeLocalSizeHintId           ? SpvExecutionModeLocalSizeHint
           : kind == SpvExecutionModeSubgroupsPerWorkgroupId ? SpvExecutionModeSubgroupsPerWorkgroup
           : kind == SpvExecutionModeLocalSizeId             ? SpvExecutionModeLocalSize
                                                             : kind;
    Values items = {0};
    ARRAY_PUSH(lifter->arena, items, function);
    ARRAY_PUSH(lifter->arena, items, ir_number(ir, kind));
    for (uint32_t i = 2; i < mode->operand_count; i++)
        ARRAY_PUSH(lifter->arena, items,
                   ir_number(ir, mode->opcode == SpvOpExecutionModeId ? (uint32_t)fixed_value(lifter, mode->operands[i])
                                                                      : mode->operands[i]));
    lifter->keeps_ieee |= kind == SpvExecutionModeSignedZeroInfNanPreserve;
    if (lifter->is_kernel && (kind == SpvExecutionModeLocalSize || kind == SpvExecutionModeLocalSizeHint))
        ir_attach(ir, function, kind == SpvExecutionModeLocalSize ? "reqd_work_group_size" : "work_group_size_hint",
                  ir_node(ir, items.items + 2, 3));
    else if (kind != SpvExecutionModeLocalSize && kind != SpvExecutionModeOriginUpperLeft)
        add_named(lifter, "spirv.ExecutionMode", items.items, items.count);
}

// An LLVM function is one entry point, so each further one on the same code gets a function that calls it.
static LLVMValueRef function_of_entry(Lifter *lifter, const EntryPoint *entry) {
    LLVMValueRef code = lifter->notes[entry->function].value;
    const EntryPoint *first = lifter->module->entry_points.items;
    while (first->function != entry->function)
        first++;
    if (first == entry)
        return code;
    LLVMValueRef function = LLVMAddFunction(lifter->ir->module, entry->name, LLVMGlobalGetValueType(code));
    LLVMValueRef *parameters = NEW_ARRAY(lifter->arena, LLVMValueRef, LLVMCountParams(function));
    LLVMGetParams(function, parameters);
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(code));
    ir_add_attribute(lifter->ir, function, "convergent");
    LLVMPositionBuilderAtEnd(lifter->builder, LLVMAppendBasicBlockInContext(lifter->ir->context, function, "entry"));
    call_function(lifter, code, parameters, LLVMCountParams(function));
    LLVMBuildRetVoid(lifter->builder);
    LLVMPositionBuilderAtEnd(lifter->builder, lifter->prologue);
    return function;
}

static void lift_entry_point(Lifter *lifter, const EntryPoint *entry) {
    LLVMValueRef function = function_of_entry(lifter, entry);
    FOR_EACH_INSTRUCTION(mode, lifter->module->execution_modes)
        if (mode->operands[0] == entry->function)
            lift_execution_mode(lifter, mode, function);
    if (lifter->is_kernel)
        return;
    ir_set_text_attribute(lifter->ir, function, "hlsl.shader", shader_attribute_of(stage_of_model(entry->model)));
    uint32_t size[3];
    if (entry_workgroup_size(lifter->module, entry, size, NULL))
        ir_set_text_attribute(lifter->ir, function, "hlsl.numthreads",
                              text_format(lifter->arena, "%u,%u,%u", size[0], size[1], size[2]));
}

// Constants are worked out by building their instructions, which fold; what does not fold needs a function to land in.
static void lift_declarations(Lifter *lifter) {
    Ir *ir = lifter->ir;
    LLVMValueRef scratch =
        LLVMAddFunction(ir->module, "", LLVMFunctionType(LLVMVoidTypeInContext(ir->context), NULL, 0, false));
    lifter->prologue = LLVMAppendBasicBlockInContext(ir->context, scratch, "");
    LLVMPositionBuilderAtEnd(lifter->builder, lifter->prologue);
    fix_constants(lifter);
    declare_functions(lifter);
    lift_global_variables(lifter);
    FOR_EACH(const EntryPoint, entry, lifter->module->entry_points)
        lift_entry_point(lifter, entry);
    LLVMDeleteFunction(scratch);
}

bool lift_module(Ir *ir, const Module *module) {
    Lifter lifter = {.ir = ir,
                     .arena = ir->arena,
                     .module = module,
                     .builder = ir->builder,
                     .notes = NEW_ARRAY(ir->arena, LiftNote, module->ids.count),
                     .current = NEW(ir->arena, Instruction)};
    lifter.is_kernel =
        !module_has_capability(module, SpvCapabilityShader) && module_has_capability(module, SpvCapabilityKernel);
    if (!is_supported(&lifter))
        return false;
    ir->module = LLVMModuleCreateWithNameInContext("", ir->context);
    set_target(&lifter);
    describe_module(&lifter);
    lift_declarations(&lifter);
    for (const Function *function = module->first_function; function && !ir->diagnostics->error_count;
         function = function->next)
        if (function->first_block)
            lift_function(&lifter, function);
    return ir_verify(ir, "Kiln has a bug: the lifted IR is not valid");
}
