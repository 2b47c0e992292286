#include "compile/validation.h"

#include "base/strings.h"
#include "ir/lines.h"
#include "ir/opcodes.h"
#include "spirv/binary.h"
#include "spirv/known.h"
#include "spirv/raw.h"
#include "spirv/vulkan_repairs.h"
#include "spirv/vulkan_rules.h"

static bool is_own_glsl(const CompileOptions *options) {
    return options->language == KILN_LANGUAGE_GLSL && !options->compiler;
}

// What an instruction outside the functions is about; 0 for the module as a whole.
static Id subject_of(const uint32_t *instruction) {
    const OpcodeInfo *info = opcode_info(raw_opcode(instruction));
    switch (raw_opcode(instruction)) {
    case SpvOpEntryPoint: return instruction[2];
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate: return instruction[1];
    default: return info && info->has_result ? instruction[1 + info->has_type] : 0;
    }
}

// Of instruction `number`, counted from 1. What has no line of its own is blamed on the entry point.
static KilnLocation locate_instruction(Compilation *compilation, Bytes binary, size_t number) {
    KilnLocation location = {.file = compilation->options->source};
    Diagnostics ignored = {.arena = compilation->arena};
    const Module *module = module_read(compilation->arena, binary, location.file, &ignored);
    const uint32_t *line = NULL;
    Id subject = 0;
    FOR_EACH_RAW(instruction, binary) {
        if (!number--)
            break;
        SpvOp opcode = raw_opcode(instruction);
        line = opcode == SpvOpLine ? instruction : opcode == SpvOpNoLine || opcode == SpvOpLabel ? NULL : line;
        subject = subject_of(instruction);
    }
    if (module && line)
        return (KilnLocation){(const char *)module_definition(module, line[1])->operands, line[2], line[3], NULL};
    uint32_t found = module && subject ? line_of_id(module, subject) : 0;
    if (!found && module)
        found = line_of_entry_point(module);
    return found ? module_location(module, found) : location;
}

// A compiler of HLSL may use what the linked validator does not know yet.
static bool run_validator(Compilation *compilation, const SpirvTools *tools, Bytes binary, BlockRules rules,
                          const char *what) {
    const CompileOptions *options = compilation->options;
    if (is_whole_spirv(binary))
        binary = spirv_known_part(tools->arena, binary, options->language != KILN_LANGUAGE_HLSL);
    SpirvFlaw flaw = spirv_find_flaw(tools, binary, rules);
    if (!flaw.message)
        return true;
    KilnLocation location = (is_own_hlsl(options) || is_own_glsl(options)) && keeps_lines(options)
                                ? locate_instruction(compilation, binary, flaw.instruction)
                                : (KilnLocation){.file = options->source};
    size_t length = strcspn(flaw.message, "\n");
    diagnose(tools->diagnostics, KILN_SEVERITY_ERROR, location, "%s is not valid SPIR-V: %.*s [invalid-spirv]", what,
             (int)length, flaw.message);
    if (flaw.message[length])
        diagnose(tools->diagnostics, KILN_SEVERITY_NOTE, (KilnLocation){.file = options->source}, "%s",
                 text_trim(tools->arena, bytes_of(flaw.message + length)));
    spirv_note_if_too_old(tools, flaw.message);
    return false;
}

// The validator comes last for a module of Kiln's own making, whose mistakes are better worded here. Any other is safe
// to read only once the validator has passed it.
Bytes validate_translation(Compilation *compilation, const SpirvTools *tools, Translation translation) {
    const CompileOptions *options = compilation->options;
    Bytes binary = translation.binary;
    bool is_own = is_own_hlsl(options) || is_own_glsl(options);
    const char *what = is_given_module(options) ? "this" : "the compiled module";
    if (!is_own && !run_validator(compilation, tools, binary, translation.rules, what))
        return (Bytes){0};
    bool is_vulkan = options->target->family == TARGET_VULKAN;
    if (is_vulkan || (options->target->family == TARGET_SPIRV && is_own)) {
        Module *module = translation.module ? translation.module
                                            : module_read(tools->arena, binary, options->source, tools->diagnostics);
        if (module && is_own_glsl(options) && repair_for_vulkan(module))
            binary = module_write(module, (WriteOptions){.names = true, .lines = true});
        if (!module ||
            !(is_vulkan ? check_vulkan_rules : check_entry_point_rules)(module, options->source, tools->diagnostics))
            return (Bytes){0};
    }
    return !is_own || run_validator(compilation, tools, binary, translation.rules, what) ? binary : (Bytes){0};
}

bool validate_optimized(Compilation *compilation, const SpirvTools *tools, Bytes binary, BlockRules rules) {
    return run_validator(compilation, tools, binary, rules, "the optimised module");
}
