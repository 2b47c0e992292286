// Only this file of Kiln's C may include libspirv.h, which in 2023.1 defines a global.
#include "spirv/tools.h"

#include "base/strings.h"
#include "spirv/raw.h"
#include "spirv/tools_optimizer.h"

static spv_const_binary_t words_of(Bytes binary) {
    return (spv_const_binary_t){(const uint32_t *)binary.data, binary.size / sizeof(uint32_t)};
}

bool spirv_tools_are_old(void) {
    return strcmp(spvSoftwareVersionString(), "v2025") < 0;
}

// SPIRV-Tools says the same of a mistake and of what is newer than its grammar.
void spirv_note_if_too_old(const SpirvTools *tools, const char *message) {
    static const char *const signs[] = {"Invalid opcode",         "Invalid Opcode name", "Invalid capability",
                                        "Invalid execution mode", "Invalid decoration",  "Invalid built-in",
                                        "Invalid storage class"};
    for (size_t i = 0; i < COUNT_OF(signs) && spirv_tools_are_old(); i++)
        if (strstr(message, signs[i]))
            diagnose(tools->diagnostics, KILN_SEVERITY_NOTE, (KilnLocation){.file = tools->path},
                     "if that is newer than this Kiln's SPIRV-Tools %s, " NEWER_LIBRARIES_ADVICE,
                     spvSoftwareVersionString());
}

bool spirv_choose_environment(SpirvTools *tools, const char *name, uint32_t spirv_version) {
    spv_target_env environment;
    bool known = spvParseTargetEnv(name, &environment);
    if (known && spirv_version && text_starts_with(name, "vulkan1."))
        known =
            spvParseVulkanEnv(1u << 22 | (uint32_t)(name[strlen("vulkan1.")] - '0') << 12, spirv_version, &environment);
    else if (known && spirv_version)
        known = spvParseTargetEnv(text_format(tools->arena, "spv1.%u", spirv_version >> 8 & 0xFF), &environment);
    if (!known)
        diagnose(tools->diagnostics, KILN_SEVERITY_UNSUPPORTED, (KilnLocation){.file = tools->path},
                 "the target '%s' needs a newer SPIRV-Tools than this Kiln's %s; " NEWER_LIBRARIES_ADVICE
                 " [target-too-new]",
                 name, spvSoftwareVersionString());
    tools->environment = (int)environment;
    return known;
}

static const char *take_cause(const SpirvTools *tools, spv_diagnostic diagnostic) {
    const char *cause = diagnostic ? text_trim(tools->arena, bytes_of(diagnostic->error)) : "no reason was given";
    spvDiagnosticDestroy(diagnostic);
    return cause;
}

// The assembler's own count of lines leaves out those within strings, such as an embedded source's.
static KilnLocation location_in_text(Arena *arena, Bytes text, spv_diagnostic diagnostic) {
    if (!diagnostic)
        return (KilnLocation){0};
    uint32_t line = 1, column = 1;
    for (size_t i = 0; i < MIN(diagnostic->position.index, text.size); i++) {
        line += text.data[i] == '\n';
        column = text.data[i] == '\n' ? 1 : column + 1;
    }
    Strings lines = text_lines(arena, text.data);
    return line <= lines.count ? (KilnLocation){NULL, line, column, lines.items[line - 1]} : (KilnLocation){0};
}

Bytes spirv_assemble(const SpirvTools *tools, Bytes text) {
    spv_context context = spvContextCreate(tools->environment);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    Bytes result = {0};
    if (spvTextToBinary(context, text.data, text.size, &binary, &diagnostic) == SPV_SUCCESS) {
        result.size = binary->wordCount * sizeof(uint32_t);
        result.data = arena_copy(tools->arena, binary->code, result.size);
    } else {
        KilnLocation location = location_in_text(tools->arena, text, diagnostic);
        location.file = tools->path;
        const char *cause = take_cause(tools, diagnostic);
        diagnose(tools->diagnostics, KILN_SEVERITY_ERROR, location, "%s [spirv-syntax]", cause);
        spirv_note_if_too_old(tools, cause);
    }
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return result;
}

Bytes spirv_disassemble(const SpirvTools *tools, Bytes binary) {
    spv_context context = spvContextCreate(tools->environment);
    spv_const_binary_t words = words_of(binary);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    Bytes result = {0};
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    if (spvBinaryToText(context, words.code, words.wordCount, style, &text, &diagnostic) == SPV_SUCCESS)
        result = bytes_of(text_from_bytes(tools->arena, (Bytes){text->str, text->length}));
    else
        diagnose(tools->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = tools->path},
                 "cannot disassemble: %s [invalid-spirv]", take_cause(tools, diagnostic));
    spvTextDestroy(text);
    spvContextDestroy(context);
    return result;
}

SpirvFlaw spirv_find_flaw(const SpirvTools *tools, Bytes binary, BlockRules rules) {
    spv_context context = spvContextCreate(tools->environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetRelaxBlockLayout(options, rules == BLOCK_RULES_RELAXED);
    spvValidatorOptionsSetScalarBlockLayout(options, rules == BLOCK_RULES_SCALAR);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, rules == BLOCK_RULES_SCALAR);
    // Naming the ids costs a pass over the module, so it waits until there is a message to write.
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_const_binary_t words = words_of(binary);
    SpirvFlaw flaw = {0};
    if (spvValidateWithOptions(context, options, &words, NULL) != SPV_SUCCESS) {
        spv_diagnostic diagnostic = NULL;
        spvValidatorOptionsSetFriendlyNames(options, true);
        spvValidateWithOptions(context, options, &words, &diagnostic);
        flaw.instruction = diagnostic ? diagnostic->position.index : 0;
        flaw.message = take_cause(tools, diagnostic);
    }
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return flaw;
}

typedef struct Optimization {
    Arena *arena;
    const char *error;
    Bytes result;
} Optimization;

static void take_error(void *context, const char *message) {
    Optimization *optimization = context;
    optimization->error = text_copy(optimization->arena, message);
}

static void take_result(void *context, const uint32_t *words, size_t count) {
    Optimization *optimization = context;
    optimization->result = bytes_copy(optimization->arena, (Bytes){(const char *)words, count * sizeof *words});
}

Bytes spirv_optimize(const SpirvTools *tools, Bytes binary, OptimizerOptions options) {
    Optimization optimization = {.arena = tools->arena, .error = "no reason was given"};
    OptimizerCall call = {tools->environment, options.for_size, options.preserve_bindings,
                          options.passes,     &optimization,    take_error,
                          take_result};
    spv_const_binary_t words = words_of(binary);
    run_optimizer(&call, words.code, words.wordCount);
    if (!optimization.result.data)
        diagnose(tools->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = tools->path},
                 "the optimiser failed: %s [optimizer-failed]", optimization.error);
    return optimization.result;
}

static uint32_t *addressing_model_in(Bytes binary) {
    uint32_t *instruction = (uint32_t *)binary.data + HEADER_WORDS;
    while (raw_opcode(instruction) != SpvOpMemoryModel)
        instruction += raw_length(instruction);
    return instruction + 1;
}

// The pass takes only a module with no addresses, though it has nothing to do with them.
Bytes spirv_use_vulkan_memory_model(const SpirvTools *tools, Bytes binary) {
    binary.data = arena_copy(tools->arena, binary.data, binary.size);
    uint32_t *addressing = addressing_model_in(binary), given = *addressing;
    *addressing = SpvAddressingModelLogical;
    binary = spirv_optimize(tools, binary, (OptimizerOptions){.passes = "--upgrade-memory-model"});
    if (binary.data)
        *addressing_model_in(binary) = given;
    return binary;
}
