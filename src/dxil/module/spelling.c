#include "dxil/module/spelling.h"

#include "base/numbers.h"
#include "dxil/module/module.h"
#include "ir/passes/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void spell_quoted(Buffer *text, Bytes content) {
    buffer_append_text(text, "\"");
    for (size_t i = 0; i < content.size; i++) {
        uint8_t byte = (uint8_t)content.data[i];
        buffer_format(text, byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' ? "%c" : "\\%02X", byte);
    }
    buffer_append_text(text, "\"");
}

void spell_name(Buffer *text, const char *sigil, const char *name) {
    bool is_plain = !isdigit((uint8_t)*name);
    for (const char *letter = name; *letter; letter++)
        is_plain &= (uint8_t)*letter < 128 && (isalnum((uint8_t)*letter) || strchr("-._", *letter));
    buffer_append_text(text, sigil);
    if (is_plain)
        buffer_append_text(text, name);
    else
        spell_quoted(text, bytes_of(name));
}

// LLVM reads decimals only if they are exact. It takes any other float as the bits of a double.
void spell_real(Buffer *text, uint64_t bits, uint32_t width) {
    double value = float_value(bits, width);
    uint64_t wide;
    memcpy(&wide, &value, sizeof wide);
    const char *decimal = number_to_scientific_text(text->arena, value), *end;
    if (width == 16)
        buffer_format(text, "0xH%04" PRIX64, bits);
    else if (isfinite(value) && number_from_text(decimal, &end) == value)
        buffer_append_text(text, decimal);
    else
        buffer_format(text, "0x%016" PRIX64, wide);
}

const char *predicate_name(uint64_t predicate) {
    static const char *const predicates[] = {
        [FLOAT_OEQ] = "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
        [INT_EQ] = "eq",     "ne",  "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
    return predicate < COUNT_OF(predicates) ? predicates[predicate] : NULL;
}

const char *atomic_operation_name(uint64_t operation) {
    static const char *const atomics[] = {"xchg", "add", "sub", "and",  "nand", "or",
                                          "xor",  "max", "min", "umax", "umin"};
    return operation < COUNT_OF(atomics) ? atomics[operation] : NULL;
}

const char *attribute_name(uint64_t code) {
    static const char *const names[] = {[39] = "nonnull", // which only DXC writes
#define ROW(name, spelling, code) [code] = (spelling),
                                        DX_ATTRIBUTES(ROW)
#undef ROW
    };
    return code < COUNT_OF(names) ? names[code] : NULL;
}
