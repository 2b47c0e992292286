#include "bitcode.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>

enum { PART_COUNT_AT = 28, PART_HEADER_SIZE = 8, PROGRAM_HEADER_SIZE = 8, BITCODE_OFFSET_AT = 8, BITCODE_SIZE_AT = 12 };

// Empty if it does not lie within the whole.
static Bytes slice(Bytes whole, size_t offset, size_t size) {
    return offset <= whole.size && size <= whole.size - offset ? (Bytes){whole.data + offset, size} : (Bytes){"", 0};
}

static uint32_t word_at(Bytes bytes, size_t offset) {
    uint32_t word = 0;
    Bytes found = slice(bytes, offset, sizeof word);
    memcpy(&word, found.data, found.size);
    return word;
}

static Bytes find_bitcode(Bytes container, const char *name) {
    bool is_container = bytes_equal(slice(container, 0, 4), bytes_of("DXBC"));
    for (uint32_t i = 0; is_container && i < word_at(container, PART_COUNT_AT); i++) {
        size_t start = word_at(container, PART_COUNT_AT + (i + 1) * sizeof(uint32_t));
        if (!bytes_equal(slice(container, start, 4), bytes_of(name)))
            continue;
        Bytes part = slice(container, start + PART_HEADER_SIZE, word_at(container, start + 4));
        Bytes program = slice(part, PROGRAM_HEADER_SIZE, part.size - PROGRAM_HEADER_SIZE);
        return slice(program, word_at(program, BITCODE_OFFSET_AT), word_at(program, BITCODE_SIZE_AT));
    }
    return (Bytes){"", 0};
}

// In a record with no abbreviation, each character is two chunks of six bits.
enum { CHARACTER_BITS = 12 };

static uint64_t encoded(const char *text) {
    uint64_t bits = 0;
    for (size_t i = 0; text[i]; i++)
        bits |= (uint64_t)((text[i] & 31) | 32 | (text[i] >> 5) << 6) << (i * CHARACTER_BITS);
    return bits;
}

// LLVM 22 refuses the data layout of minimum precision, which aligns bytes to 32 bits. DXIL has no bytes in memory.
static void relax_byte_alignment(uint8_t *bitcode, size_t size) {
    enum { LENGTH = 5 * CHARACTER_BITS };
    uint64_t refused = encoded("i8:32"), change = refused ^ encoded("i8:08"), window = 0;
    for (size_t bit = 0; bit < size * 8; bit++) {
        window = window >> 1 | (uint64_t)(bitcode[bit / 8] >> bit % 8 & 1) << (LENGTH - 1);
        if (window != refused)
            continue;
        for (size_t i = 0, at = bit + 1 - LENGTH; i < LENGTH; i++, at++)
            bitcode[at / 8] ^= (uint8_t)((change >> i & 1) << at % 8);
        return;
    }
}

static void take_message(Buffer *messages, char *message) {
    buffer_append_text(messages, message ? message : "");
    LLVMDisposeMessage(message);
}

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *messages) {
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        take_message(messages, LLVMGetDiagInfoDescription(diagnostic));
}

LLVMModuleRef bitcode_read(Arena *arena, LLVMContextRef context, Bytes container, const char *part,
                           const char **problem) {
    Bytes found = find_bitcode(container, part);
    if (!found.size) {
        *problem = text_format(arena, "the output has no %s part", part);
        return NULL;
    }
    char *bitcode = arena_copy(arena, found.data, found.size), *complaint = NULL;
    relax_byte_alignment((uint8_t *)bitcode, found.size);
    Buffer *messages = arena_copy(arena, &(Buffer){.arena = arena}, sizeof(Buffer));
    LLVMContextSetDiagnosticHandler(context, note_diagnostic, messages);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bitcode, found.size, part, false);
    LLVMModuleRef module = NULL;
    bool is_bad = LLVMParseBitcodeInContext2(context, buffer, &module) ||
                  LLVMVerifyModule(module, LLVMReturnStatusAction, &complaint);
    LLVMDisposeMemoryBuffer(buffer);
    take_message(messages, complaint);
    if (is_bad)
        *problem = text_format(arena, "LLVM refuses the %s part: %s", part, buffer_text(messages));
    return is_bad ? NULL : module;
}
