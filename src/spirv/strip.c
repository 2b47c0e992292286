#include "spirv/strip.h"

#include "base/shipped_path.h"
#include "spirv/raw_writer.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

// The sets of debug instructions agree in these numbers.
#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

enum { ID_LIMIT = 1 << 22 }; // SPIR-V's own
enum { SET_WORD = 3, NUMBER_WORD, FIRST_OPERAND_WORD };

// What is known of an id.
enum {
    IS_DEBUG_SET = 1,
    IS_OTHER_NON_SEMANTIC_SET = 2,
    IS_USED_BY_CODE = 4, // as debugPrintfEXT's format is
    IS_USED_BY_DEBUGGERS = 8,
    IS_SOURCE_TEXT = 16,
    IS_REMOVED = 32,
};

typedef struct Stripper {
    KilnDebugInfo level;
    uint8_t *flags; // the first stands for ids that are out of bounds
    uint32_t bound;
} Stripper;

// Of the id in a word that the instruction may lack.
static uint8_t *flags_at(const Stripper *stripper, const uint32_t *instruction, uint32_t word) {
    bool is_id = word < raw_length(instruction) && instruction[word] < stripper->bound;
    return &stripper->flags[is_id ? instruction[word] : 0];
}

static Bytes text_at(const uint32_t *instruction, uint32_t word) {
    size_t room = word < raw_length(instruction) ? (raw_length(instruction) - word) * sizeof *instruction : 0;
    return room ? (Bytes){raw_text(instruction, word), strnlen(raw_text(instruction, word), room)} : bytes_of("");
}

// The flags of an extended instruction's set, and 0 for any other instruction.
static uint8_t set_of(const Stripper *stripper, const uint32_t *instruction) {
    enum { EXT_INST_WITH_FORWARD_REFS = 4433 }; // older headers lack it
    bool is_extended =
        raw_opcode(instruction) == SpvOpExtInst || (int)raw_opcode(instruction) == EXT_INST_WITH_FORWARD_REFS;
    return is_extended && raw_length(instruction) >= FIRST_OPERAND_WORD ? *flags_at(stripper, instruction, SET_WORD)
                                                                        : 0;
}

static uint32_t debug_words_kept(const uint32_t *instruction) {
    switch (instruction[NUMBER_WORD]) {
    case DEBUG(Source): return MIN(raw_length(instruction), FIRST_OPERAND_WORD + 1u);
    case DEBUG(SourceContinued):
    case DEBUG(MacroDef):
    case DEBUG(MacroUndef):
    case DEBUG(EntryPoint):
    case DEBUG(StoragePath): return 0;
    default: return raw_length(instruction);
    }
}

static uint32_t words_kept(const Stripper *stripper, const uint32_t *instruction) {
    uint32_t length = raw_length(instruction);
    bool names = stripper->level != KILN_DEBUG_NONE, lines = stripper->level == KILN_DEBUG_LINES;
    switch (raw_opcode(instruction)) {
    case SpvOpSource: return names ? MIN(length, SOURCE_WORDS_BEFORE_TEXT - (uint32_t)!lines) : 0;
    case SpvOpSourceContinued: return 0;
    case SpvOpString:
        return *flags_at(stripper, instruction, 1) & (IS_USED_BY_CODE | IS_USED_BY_DEBUGGERS) ? length : 0;
    case SpvOpName: return names && !(*flags_at(stripper, instruction, 1) & IS_REMOVED) ? length : 0;
    case SpvOpMemberName:
    case SpvOpSourceExtension: return names ? length : 0;
    case SpvOpModuleProcessed: return 0; // compilers record their command lines here
    case SpvOpLine:
    case SpvOpNoLine: return lines ? length : 0;
    case SpvOpExtInstImport: return lines || !(*flags_at(stripper, instruction, 1) & IS_DEBUG_SET) ? length : 0;
    default:
        return !(set_of(stripper, instruction) & IS_DEBUG_SET) ? length : lines ? debug_words_kept(instruction) : 0;
    }
}

static uint8_t kind_of_set(const char *name) {
    if (strstr(name, "DebugInfo") || text_equal(name, "SPIRV.debug"))
        return IS_DEBUG_SET;
    return text_starts_with(name, "NonSemantic.") ? IS_OTHER_NON_SEMANTIC_SET : 0;
}

// OpenCL's set has numbers among its operands, which may pass for a string's id. So source text is marked as such.
static void note_extended_uses(const Stripper *stripper, const uint32_t *instruction, bool is_debug) {
    uint32_t kept = words_kept(stripper, instruction), number = instruction[NUMBER_WORD];
    for (uint32_t i = FIRST_OPERAND_WORD; i < kept; i++)
        *flags_at(stripper, instruction, i) |= is_debug ? IS_USED_BY_DEBUGGERS : IS_USED_BY_CODE;
    if (is_debug && (number == DEBUG(Source) || number == DEBUG(SourceContinued)))
        *flags_at(stripper, instruction, FIRST_OPERAND_WORD + (number == DEBUG(Source))) |= IS_SOURCE_TEXT;
    if (!kept)
        *flags_at(stripper, instruction, 2) |= IS_REMOVED;
}

static Stripper study(Arena *arena, Bytes binary, KilnDebugInfo level) {
    uint32_t bound = MIN(((const uint32_t *)binary.data)[HEADER_BOUND], (uint32_t)ID_LIMIT);
    Stripper stripper = {level, NEW_ARRAY(arena, uint8_t, bound + 1), bound};
    FOR_EACH_RAW(at, binary) {
        SpvOp opcode = raw_opcode(at);
        uint8_t set = set_of(&stripper, at);
        if (opcode == SpvOpExtInstImport)
            *flags_at(&stripper, at, 1) |= kind_of_set(text_from_bytes(arena, text_at(at, 2)));
        else if ((opcode == SpvOpLine || opcode == SpvOpSource) && level == KILN_DEBUG_LINES)
            *flags_at(&stripper, at, opcode == SpvOpLine ? 1 : 3) |= IS_USED_BY_DEBUGGERS;
        else if (set & (IS_DEBUG_SET | IS_OTHER_NON_SEMANTIC_SET))
            note_extended_uses(&stripper, at, set & IS_DEBUG_SET);
    }
    return stripper;
}

static void put_words(Buffer *module, const uint32_t *instruction, uint32_t length, Bytes text) {
    size_t start = module->size;
    buffer_append(module, instruction, length * sizeof *instruction);
    if (text.data)
        raw_append_text(module, text);
    raw_finish(module, start);
}

// The flags of a string that only debuggers read, and 0 for any other instruction.
static uint8_t debug_string_flags(const Stripper *stripper, const uint32_t *instruction) {
    bool is_string = raw_opcode(instruction) == SpvOpString && raw_length(instruction) > 2;
    uint8_t flags = is_string ? *flags_at(stripper, instruction, 1) : 0;
    return flags & IS_USED_BY_CODE ? 0 : flags | (is_string ? IS_USED_BY_DEBUGGERS : 0);
}

Bytes spirv_strip(Arena *arena, Bytes binary, KilnDebugInfo level) {
    binary = in_native_byte_order(arena, binary);
    if (level == KILN_DEBUG_SOURCE || !is_whole_spirv(binary))
        return binary;
    Stripper stripper = study(arena, binary, level);
    Buffer kept = raw_start_copy(arena, binary);
    FOR_EACH_RAW(at, binary) {
        uint32_t length = words_kept(&stripper, at);
        if (!length && (raw_opcode(at) == SpvOpString || raw_opcode(at) == SpvOpExtInstImport))
            *flags_at(&stripper, at, 1) |= IS_REMOVED;
        else if (length && debug_string_flags(&stripper, at) & IS_SOURCE_TEXT)
            put_words(&kept, at, 2, bytes_of(""));
        else if (length)
            put_words(&kept, at, length, (Bytes){0});
    }
    return buffer_bytes(&kept);
}

Bytes spirv_without_debug_instructions(Arena *arena, Bytes binary) {
    if (!is_whole_spirv(binary))
        return binary;
    Stripper stripper = study(arena, binary, KILN_DEBUG_LINES);
    Buffer kept = raw_start_copy(arena, binary);
    FOR_EACH_RAW(at, binary) {
        if (!(set_of(&stripper, at) & IS_DEBUG_SET))
            put_words(&kept, at, raw_length(at), (Bytes){0});
    }
    return buffer_bytes(&kept);
}

static bool is_absolute_string(const uint32_t *instruction) {
    return raw_opcode(instruction) == SpvOpString &&
           shipped_path(text_at(instruction, 2)).size != text_at(instruction, 2).size;
}

static bool has_absolute_string(Bytes binary) {
    FOR_EACH_RAW(at, binary) {
        if (is_absolute_string(at) || raw_opcode(at) == SpvOpTypeFunction)
            return raw_opcode(at) == SpvOpString;
    }
    return false;
}

Bytes spirv_hide_folders(Arena *arena, Bytes binary) {
    if (!is_whole_spirv(binary) || !has_absolute_string(binary))
        return binary;
    Stripper stripper = study(arena, binary, KILN_DEBUG_LINES);
    Buffer kept = raw_start_copy(arena, binary);
    FOR_EACH_RAW(at, binary) {
        if (debug_string_flags(&stripper, at) && is_absolute_string(at))
            put_words(&kept, at, 2, shipped_path(text_at(at, 2)));
        else
            put_words(&kept, at, raw_length(at), (Bytes){0});
    }
    return buffer_bytes(&kept);
}
