// Each check names its rules by the numbers that end their ids, VUID-StandaloneSpirv-NAME-NUMBER. Of the others that
// SPIRV-Tools 2023.1 lacks, none can arise from HLSL or GLSL, for these reasons:
//
// - vulkan_repairs.c sees to 04650, 04678, 06314, 10866, 10870 and 10871. The pass that brings in Vulkan's memory
//   model turns the decorations of 04678 into the operands of 04679.
// - Both front ends take stage variables only where their stage has them, with the right type and decorations: the
//   rules of each built-in, 04668, 04672 to 04674, 04916, 08721, 08722 and 10880.
// - Both tie instructions and storage classes to their stages: 04682, 04704 and 07951.
// - Both always write OriginUpperLeft and a group's size, and ask for derivatives only in groups that divide into
//   quads: 04653, 10685, 04684, 04778, 10151 and 10152.
// - Neither stores to a descriptor, reads a subpass input anywhere but at (0, 0), offsets a storage image, computes an
//   offset for anything but a gather, or has Rect images: 06924, 04660, 04865, 04663, 10213 and 09638.
// - Neither takes the length of an array in a uniform block, keeps a pointer into a row-major matrix, or copies sized
//   memory: 11805, 04709 and 11165.
// - Both copy a value out of its explicit layout before they keep it in a variable: 10684.
// - HLSL has no transform feedback and no array whose length is specialized, and glslang checks both: 04681, 04687 to
//   04697 and 04716.
// - The linked grammar lacks the extensions of the rest, so the validator refuses their instructions and types: untyped
//   pointers, descriptor heaps, long vectors, cooperative matrices, graphs, tile shading, split barriers and the small
//   floats.
//
// 04745, 07106, 07108 to 07111 and 07728 depend on values at run time, and are the shader's own to keep.
#include "spirv/vulkan_rules.h"

#include "ir/code.h"
#include "ir/lines.h"
#include "ir/names.h"
#include "ir/type_parts.h"

typedef struct RuleChecker {
    const Module *module;
    const char *path;
    Diagnostics *diagnostics;
    bool has_failed;
} RuleChecker;

PRINTF_LIKE(3) static void fail(RuleChecker *checker, uint32_t line, const char *format, ...) {
    if (checker->has_failed)
        return;
    checker->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    diagnose(checker->diagnostics, KILN_SEVERITY_ERROR,
             line ? module_location(checker->module, line) : (KilnLocation){.file = checker->path}, "%s",
             text_format_list(checker->diagnostics->arena, format, arguments));
    va_end(arguments);
}

static const Instruction *type_of(const Module *module, Id value) {
    return module_definition(module, module_type_of(module, value));
}

static bool holds_address(const Module *module, Id id) {
    const Instruction *type = module_definition(module, id);
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        if (holds_address(module, type->operands[i]))
            return true;
    }
    return type->opcode == SpvOpTypePointer;
}

enum { IMAGE_SCALAR = 0, IMAGE_FORMAT = 6 };

// 04965
static void check_image_type(RuleChecker *checker, const Instruction *image) {
    SpvImageFormat format = image->operands[IMAGE_FORMAT];
    const Instruction *scalar = module_definition(checker->module, image->operands[IMAGE_SCALAR]);
    bool is_wide = format == SpvImageFormatR64ui || format == SpvImageFormatR64i,
         is_integer = format >= SpvImageFormatRgba32i,
         is_signed = (is_integer && format <= SpvImageFormatR8i) || format == SpvImageFormatR64i;
    if (format != SpvImageFormatUnknown &&
        (is_integer != (scalar->opcode == SpvOpTypeInt) || is_wide != (scalar->operands[0] == 64) ||
         (is_integer && is_signed != scalar->operands[1])))
        fail(checker, line_of_id(checker->module, image->result),
             "the format %s does not fit the type of this image's texels [image-format]", image_format_name(format));
}

// 04670, 04920 and 09557
static void check_variable(RuleChecker *checker, const Instruction *variable) {
    const Module *module = checker->module;
    bool is_stage = variable->operands[0] == SpvStorageClassInput || variable->operands[0] == SpvStorageClassOutput;
    if (is_stage && holds_address(module, module_definition(module, variable->type)->operands[1]))
        fail(checker, line_of_id(module, variable->result),
             "a buffer's address can be passed between stages only as a number [stage-variable-type]");
    for (const Decoration *item = module_id(module, variable->result)->decorations; item; item = item->next) {
        bool interpolates = item->kind == SpvDecorationFlat || item->kind == SpvDecorationNoPerspective ||
                            item->kind == SpvDecorationCentroid || item->kind == SpvDecorationSample;
        if (interpolates && !is_stage)
            fail(checker, line_of_id(module, variable->result),
                 "only an input or output of a stage can be told how to interpolate [misplaced-decoration]");
        if (item->kind == SpvDecorationComponent && item->values[0] > 3)
            fail(checker, line_of_id(module, variable->result),
                 "a location has only the components 0 to 3 [misplaced-decoration]");
    }
}

// 06314
static void check_alignment(RuleChecker *checker, const Instruction *access, uint32_t mask_index) {
    const Instruction *pointer = type_of(checker->module, access->operands[0]);
    if (access->operand_count <= mask_index + 1 || !(access->operands[mask_index] & SpvMemoryAccessAlignedMask) ||
        pointer->operands[0] != SpvStorageClassPhysicalStorageBuffer)
        return;
    uint32_t given = access->operands[mask_index + 1], needed = widest_scalar(checker->module, pointer->operands[1]);
    if (given < needed)
        fail(checker, access->line, "this needs an address that is aligned to %u bytes, not %u [address-alignment]",
             needed, given);
}

// 04658
static void check_texel_pointer(RuleChecker *checker, const Instruction *pointer) {
    const Instruction *image =
        module_definition(checker->module, type_of(checker->module, pointer->operands[0])->operands[1]);
    SpvImageFormat format = image->opcode == SpvOpTypeImage ? image->operands[IMAGE_FORMAT] : SpvImageFormatR32ui;
    if (format != SpvImageFormatR32i && format != SpvImageFormatR32ui && format != SpvImageFormatR32f &&
        format != SpvImageFormatR64i && format != SpvImageFormatR64ui)
        fail(checker, pointer->line,
             "an atomic operation needs an image whose format is r32i, r32ui, r32f, r64i or r64ui [image-format]");
}

// 10875 to 10879
static void check_exchange(RuleChecker *checker, const Instruction *exchange) {
    enum { EQUAL = 2, UNEQUAL };
    const Instruction *equal = module_definition(checker->module, exchange->operands[EQUAL]),
                      *unequal = module_definition(checker->module, exchange->operands[UNEQUAL]);
    if (equal->opcode != SpvOpConstant || unequal->opcode != SpvOpConstant)
        return;
    uint32_t allowed = equal->operands[0];
    allowed |= allowed & SpvMemorySemanticsAcquireReleaseMask ? SpvMemorySemanticsAcquireMask : 0;
    if (unequal->operands[0] & ~allowed)
        fail(checker, exchange->line,
             "a comparison that fails cannot order more memory than one that succeeds [memory-semantics]");
}

static void check_instruction(RuleChecker *checker, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpTypeImage: check_image_type(checker, instruction); break;
    case SpvOpVariable: check_variable(checker, instruction); break;
    case SpvOpLoad: check_alignment(checker, instruction, 1); break;
    case SpvOpStore: check_alignment(checker, instruction, 2); break;
    case SpvOpImageTexelPointer: check_texel_pointer(checker, instruction); break;
    case SpvOpAtomicCompareExchange: check_exchange(checker, instruction); break;
    default: break;
    }
}

// 07107. `seen` has a flag for each id.
static void check_mesh_code(RuleChecker *checker, Id function, bool *seen) {
    const Module *module = checker->module;
    if (seen[function])
        return;
    seen[function] = true;
    FOR_EACH_BLOCK(block, module_id(module, function)->function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            if (instruction->opcode == SpvOpFunctionCall)
                check_mesh_code(checker, instruction->operands[0], seen);
            if (instruction->opcode == SpvOpLoad &&
                type_of(module, instruction->operands[0])->operands[0] == SpvStorageClassOutput)
                fail(checker, instruction->line, "a mesh shader cannot read its outputs [mesh-output-read]");
        }
    }
}

// 07330 and 07331
static void check_mesh_shader(RuleChecker *checker, const EntryPoint *entry) {
    const Module *module = checker->module;
    FOR_EACH_INSTRUCTION(mode, module->execution_modes) {
        if (mode->operands[0] == entry->function &&
            (mode->operands[1] == SpvExecutionModeOutputVertices ||
             mode->operands[1] == SpvExecutionModeOutputPrimitivesEXT) &&
            !mode->operands[2])
            fail(checker, line_of_id(module, entry->function),
                 "a mesh shader must have room for a vertex and a primitive [mesh-outputs]");
    }
    check_mesh_code(checker, entry->function, NEW_ARRAY(module->arena, bool, module->ids.count));
}

// 04700, 04702, 04706 and 06673. NULL if an entry point may have several.
static const char *single_storage_name(SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassPushConstant: return "block of push constants";
    case SpvStorageClassHitAttributeKHR: return "type of hit attributes";
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassTaskPayloadWorkgroupEXT: return "payload";
    default: return NULL;
    }
}

// The rules of single_storage_name, and 09658 and 09659.
static void check_interface(RuleChecker *checker, const EntryPoint *entry) {
    const Module *module = checker->module;
    FOR_EACH(const Id, id, entry->interface) {
        SpvStorageClass storage = module_definition(module, *id)->operands[0];
        const Decoration *built_in = module_find_decoration(module, *id, NO_MEMBER, SpvDecorationBuiltIn);
        const char *single = single_storage_name(storage);
        for (const Id *earlier = entry->interface.items; (built_in || single) && earlier < id; earlier++) {
            if (*earlier == *id || module_definition(module, *earlier)->operands[0] != storage)
                continue;
            const Decoration *other = module_find_decoration(module, *earlier, NO_MEMBER, SpvDecorationBuiltIn);
            if (single)
                fail(checker, line_of_id(module, *id),
                     "for Vulkan, an entry point can have only one %s [second-variable]", single);
            else if (other && other->values[0] == built_in->values[0])
                fail(checker, line_of_id(module, *id),
                     "an entry point can have only one variable, of one type, for each built-in [second-variable]");
        }
    }
}

static void check_entry_points(RuleChecker *checker) {
    FOR_EACH(const EntryPoint, entry, checker->module->entry_points) {
        check_interface(checker, entry);
        if (entry->model == SpvExecutionModelMeshEXT)
            check_mesh_shader(checker, entry);
    }
}

bool check_vulkan_rules(const Module *module, const char *path, Diagnostics *diagnostics) {
    RuleChecker checker = {module, path, diagnostics, false};
    FOR_EACH_INSTRUCTION(global, module->globals)
        check_instruction(&checker, global);
    for (const Function *function = module->first_function; function; function = function->next) {
        FOR_EACH_INSTRUCTION(variable, function->variables)
            check_variable(&checker, variable);
    }
    FOR_EACH_CODE(instruction, module)
        check_instruction(&checker, instruction);
    check_entry_points(&checker);
    return !checker.has_failed;
}

bool check_entry_point_rules(const Module *module, const char *path, Diagnostics *diagnostics) {
    RuleChecker checker = {module, path, diagnostics, false};
    check_entry_points(&checker);
    return !checker.has_failed;
}
