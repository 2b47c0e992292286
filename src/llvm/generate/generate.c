#include "llvm/generate/generator.h"

#include "base/stages.h"
#include "base/strings.h"
#include "spirv/binary.h"

// The back end accepts the most for SPIR-V 1.6. Its module is changed for earlier versions afterwards.
#define TRIPLE "spirv1.6-unknown-vulkan-library"

LLVMTargetMachineRef start_back_end(void) {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("spirv"), TRIPLE, "", "", LLVMCodeGenLevelNone,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

static bool check_triple(Ir *ir) {
    const char *triple = LLVMGetTarget(ir->module);
    bool is_kernel = text_starts_with(triple, "spir-") || text_starts_with(triple, "spir64") ||
                     text_starts_with(triple, "spirv32") || text_starts_with(triple, "spirv64");
    if (*triple && (is_kernel || !text_starts_with(triple, "spirv")))
        ir_fail(ir, KILN_SEVERITY_UNSUPPORTED,
                "compiling IR for '%s': Kiln takes shaders for spirv-unknown-vulkan [ir-triple]", triple);
    return !ir->diagnostics->error_count;
}

static Values entry_points(Ir *ir) {
    Values entries = {0};
    FOR_EACH_FUNCTION(function, ir)
        if (stage_of_function(ir, function) && !LLVMIsDeclaration(function))
            ARRAY_PUSH(ir->arena, entries, function);
    return entries;
}

// Keeps the entry point that is asked for. If that is the default name and none has it, keeps all that are of the
// stage.
static void choose_entry_points(Ir *ir, const LlvmRequest *request) {
    Values entries = entry_points(ir);
    LLVMValueRef named = request->stage == KILN_STAGE_LIBRARY ? NULL : LLVMGetNamedFunction(ir->module, request->entry);
    named = named && stage_of_function(ir, named) ? named : NULL;
    bool any_stage = !request->stage || request->stage == KILN_STAGE_LIBRARY;
    Strings all = {0};
    FOR_EACH(LLVMValueRef, entry, entries) {
        KilnStage stage = stage_of_function(ir, *entry);
        ARRAY_PUSH(ir->arena, all, text_format(ir->arena, "%s (%s)", ir_name(*entry), stage_names(stage)->name));
        if ((named ? *entry != named : !text_equal(request->entry, "main")) || (!any_stage && stage != request->stage))
            ir_remove_text_attribute(*entry, "hlsl.shader");
    }
    if (!entries.count)
        ir_fail(ir, KILN_SEVERITY_ERROR,
                "there is no entry point: no function has the attribute \"hlsl.shader\" [ir-entry-point]");
    else if (!entry_points(ir).count)
        ir_fail(ir, KILN_SEVERITY_ERROR, "there is no %s%sentry point '%s'; there is %s",
                any_stage ? "" : stage_names(request->stage)->name, any_stage ? "" : " ", request->entry,
                strings_join(ir->arena, all, ", "));
}

// The back end knows only three stages, and treats them almost alike. So the other graphics stages go through it as
// vertex shaders.
static void map_stages(Generator *generator) {
    Ir *ir = generator->ir;
    Values entries = entry_points(ir);
    FOR_EACH(LLVMValueRef, entry, entries) {
        KilnStage stage = stage_of_function(ir, *entry);
        map_entry(&generator->stages, bytes_of(ir_name(*entry)))->value = arena_copy(ir->arena, &stage, sizeof stage);
        if (stage != KILN_STAGE_COMPUTE)
            ir_remove_text_attribute(*entry, "hlsl.numthreads");
        if (stage > KILN_STAGE_COMPUTE)
            ir_fail(ir, KILN_SEVERITY_UNSUPPORTED, "the %s stage in LLVM's SPIR-V back end [ir-stage]",
                    stage_names(stage)->name);
        else if (stage == KILN_STAGE_COMPUTE && !ir_text_attribute(ir, *entry, "hlsl.numthreads"))
            ir_fail(ir, KILN_SEVERITY_ERROR,
                    "the compute shader '%s' has no attribute \"hlsl.numthreads\" [ir-numthreads]", ir_name(*entry));
        else if (stage < KILN_STAGE_FRAGMENT)
            ir_set_text_attribute(ir, *entry, "hlsl.shader", shader_attribute_of(KILN_STAGE_VERTEX));
    }
}

static void aim_at_target(Generator *generator, LLVMTargetMachineRef machine) {
    LLVMModuleRef module = generator->ir->module;
    if (*LLVMGetDataLayoutStr(module))
        generator->given_layout = LLVMCreateTargetData(LLVMGetDataLayoutStr(module));
    LLVMSetTarget(module, TRIPLE);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
}

static Module *run_back_end(Ir *ir, LLVMTargetMachineRef machine) {
    char *message = NULL;
    LLVMMemoryBufferRef object = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, ir->module, LLVMObjectFile, &message, &object))
        ir_fail(ir, KILN_SEVERITY_ERROR, "LLVM: %s", message);
    if (ir->diagnostics->error_count)
        return NULL;
    return module_read(ir->arena, (Bytes){LLVMGetBufferStart(object), LLVMGetBufferSize(object)}, ir->path,
                       ir->diagnostics);
}

Bytes generate_spirv(Ir *ir, const LlvmRequest *request, LLVMTargetMachineRef machine) {
    Arena *arena = ir->arena;
    Generator generator = {.ir = ir,
                           .arena = arena,
                           .version = request->spirv_version,
                           .handles.arena = arena,
                           .signed_images.arena = arena,
                           .decorations.arena = arena,
                           .member_decorations.arena = arena,
                           .stages.arena = arena};
    if (!check_triple(ir))
        return (Bytes){0};
    aim_at_target(&generator, machine);
    choose_entry_points(ir, request);
    map_stages(&generator);
    if (ir->diagnostics->error_count || !mend_ir(&generator) || !(generator.module = run_back_end(ir, machine)))
        return (Bytes){0};

    tidy_module(&generator);
    return ir->diagnostics->error_count ? (Bytes){0} : module_write(generator.module, (WriteOptions){.names = true});
}
