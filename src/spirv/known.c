#include "spirv/known.h"

#include "ir/module.h"
#include "ir/names.h"
#include "spirv/raw.h"
#include "spirv/tools.h"

// Khronos has given out no number near the highest, so one beyond it is a mistake that the validator should see.
enum { HIGHEST_ENUMERANT = 0xffff };

// What the linked validator would refuse in a mesh or task shader, though later ones take it.
typedef struct MeshStages {
    bool is_validator_old;
    bool is_present, has_derivatives;
} MeshStages;

static bool is_refused_mode(MeshStages mesh_stages, uint32_t mode) {
    return mesh_stages.is_validator_old && mesh_stages.is_present &&
           (mode == SpvExecutionModeDerivativeGroupQuadsNV || mode == SpvExecutionModeDerivativeGroupLinearNV);
}

static void note_mesh_stages(MeshStages *mesh_stages, const uint32_t *instruction) {
    if (raw_length(instruction) < 3)
        return;
    if (raw_opcode(instruction) == SpvOpEntryPoint)
        mesh_stages->is_present |= instruction[1] == SpvExecutionModelTaskEXT ||
                                   instruction[1] == SpvExecutionModelMeshEXT ||
                                   instruction[1] == SpvExecutionModelMeshNV;
    if (raw_opcode(instruction) == SpvOpExecutionMode)
        mesh_stages->has_derivatives |= is_refused_mode(*mesh_stages, instruction[2]);
}

static bool declares_built_in(const uint32_t *instruction) {
    return raw_opcode(instruction) == SpvOpDecorate && raw_length(instruction) >= 4 &&
           instruction[2] == SpvDecorationBuiltIn;
}

// A mesh shader has one for each primitive, and the validator wants a scalar.
static bool is_refused_built_in(MeshStages mesh_stages, uint32_t built_in) {
    return mesh_stages.is_present && built_in == SpvBuiltInPrimitiveShadingRateKHR;
}

static bool stays(MeshStages mesh_stages, const uint32_t *instruction, bool keeps_unknown) {
    uint32_t length = raw_length(instruction);
    switch (raw_opcode(instruction)) {
    case SpvOpCapability:
        return length < 2 || keeps_unknown || instruction[1] > HIGHEST_ENUMERANT || capability_name(instruction[1]);
    case SpvOpExecutionMode:
        return length < 3 ||
               (!is_refused_mode(mesh_stages, instruction[2]) &&
                (keeps_unknown || instruction[2] > HIGHEST_ENUMERANT || execution_mode_name(instruction[2])));
    case SpvOpDecorate:
        return !declares_built_in(instruction) ||
               (!is_refused_built_in(mesh_stages, instruction[3]) && (keeps_unknown || builtin_name(instruction[3])));
    default: return true;
    }
}

// Vulkan 1.2 has it without an extension, but validators up to 2025 leave it out of their list.
static bool is_refused_capability(uint32_t version, const uint32_t *instruction) {
    return version >= SPIRV_1_5 && raw_opcode(instruction) == SpvOpCapability && raw_length(instruction) == 2 &&
           instruction[1] == SpvCapabilityInputAttachmentArrayDynamicIndexing;
}

static bool takes_derivatives(SpvOp opcode) {
    return (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse) || opcode == SpvOpImageQueryLod ||
           opcode == SpvOpImageSampleImplicitLod || opcode == SpvOpImageSampleDrefImplicitLod ||
           opcode == SpvOpImageSparseSampleImplicitLod || opcode == SpvOpImageSparseSampleDrefImplicitLod;
}

static void append_without_derivatives(Buffer *copy, const uint32_t *code, const uint32_t *end) {
    for (; code < end; code += raw_length(code)) {
        if (takes_derivatives(raw_opcode(code)) && raw_length(code) >= 3)
            buffer_append(copy, (uint32_t[]){3 << SpvWordCountShift | SpvOpUndef, code[1], code[2]}, 3 * sizeof *code);
        else
            buffer_append(copy, code, raw_length(code) * sizeof *code);
    }
}

static bool declares_extension(const uint32_t *instruction, const char *name) {
    return raw_opcode(instruction) == SpvOpExtension &&
           strncmp((const char *)(instruction + 1), name, (raw_length(instruction) - 1) * sizeof *instruction) == 0;
}

static void put_extension(Arena *arena, Words *words, const char *name) {
    uint32_t start = words->count;
    ARRAY_PUSH(arena, *words, 0);
    words_append_text(arena, words, bytes_of(name));
    words->items[start] = (words->count - start) << SpvWordCountShift | SpvOpExtension;
}

// Older validators know compute derivatives only by NVIDIA's extension, so that takes the KHR one's place. Of an
// extension that they do not know they warn, and for that they disassemble the whole module.
static bool put_nv_extension(Arena *arena, Words *words, const uint32_t *instruction) {
    if (!declares_extension(instruction, "SPV_KHR_compute_shader_derivatives"))
        return false;
    put_extension(arena, words, "SPV_NV_compute_shader_derivatives");
    return true;
}

// 2025's validator wants a scalar for culling too. An output of bool must be some built-in, so it becomes one for which
// the validator has no rules. `words` ends in the instruction. Returns whether that was such a decoration.
static bool rename_culling(Arena *arena, Words *words, const uint32_t *instruction) {
    if (declares_extension(instruction, "SPV_EXT_mesh_shader"))
        put_extension(arena, words, "SPV_AMD_shader_explicit_vertex_parameter");
    if (!declares_built_in(instruction) || instruction[3] != SpvBuiltInCullPrimitiveEXT)
        return false;
    words->items[words->count - raw_length(instruction) + 3] = SpvBuiltInBaryCoordSmoothAMD;
    return true;
}

Bytes spirv_known_part(Arena *arena, Bytes binary, bool keeps_unknown) {
    const uint32_t *start = (const uint32_t *)binary.data, *end = start + binary.size / sizeof *start,
                   *next = start + HEADER_WORDS;
    Words words = {arena_copy(arena, start, HEADER_WORDS * sizeof *start), HEADER_WORDS, HEADER_WORDS};
    bool is_changed = false;
    MeshStages mesh_stages = {.is_validator_old = spirv_tools_are_old()};
    for (uint32_t length; next < end && raw_opcode(next) != SpvOpFunction; next += length) {
        length = raw_length(next);
        note_mesh_stages(&mesh_stages, next);
        bool is_kept = stays(mesh_stages, next, keeps_unknown) && !is_refused_capability(start[1], next) &&
                       !(mesh_stages.is_validator_old && put_nv_extension(arena, &words, next));
        for (uint32_t i = 0; is_kept && i < length; i++)
            ARRAY_PUSH(arena, words, next[i]);
        is_changed |= !is_kept || (!mesh_stages.is_validator_old && rename_culling(arena, &words, next));
    }
    if (!is_changed)
        return binary;
    Buffer copy = {.arena = arena};
    buffer_append(&copy, words.items, words.count * sizeof *start);
    if (mesh_stages.has_derivatives)
        append_without_derivatives(&copy, next, end);
    else
        buffer_append(&copy, next, (size_t)(end - next) * sizeof *start);
    return buffer_bytes(&copy);
}
