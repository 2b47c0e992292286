#include "llvm/generate/generator.h"

#include "base/strings.h"

#include <llvm-c/IRReader.h>
#include <stdlib.h>

// LLVM says "ir:LINE:COLUMN: error: MESSAGE", then gives the source's line and a caret.
static void report_syntax_error(Ir *ir, const char *report) {
    Strings lines = text_lines(ir->arena, report);
    KilnLocation location = {.file = ir->path};
    char *rest = (char *)report;
    if (lines.count > 1 && text_starts_with(report, "ir:")) {
        location.line = (uint32_t)strtoul(lines.items[0] + strlen("ir:"), &rest, 10);
        location.column = *rest == ':' ? (uint32_t)strtoul(rest + 1, &rest, 10) : 0;
        location.source_line = location.line ? lines.items[1] : NULL;
    }
    const char *message = strstr(rest, "error: ");
    diagnose(ir->diagnostics, KILN_SEVERITY_ERROR, location, "%s [ir-syntax]",
             text_trim(ir->arena, bytes_of(message ? message + strlen("error: ") : rest)));
}

// The length of the comment, string, word or other character that `text` starts with. A name's sign is part of it.
static size_t token_length(const char *text) {
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._\\";
    const char *closing = *text == ';' ? "\n" : *text == '"' ? "\"" : text_starts_with(text, "/*") ? "*/" : NULL;
    if (closing) {
        const char *end = strstr(text + strlen(closing), closing);
        return end ? (size_t)(end - text) + strlen(closing) : strlen(text);
    }
    size_t sign = strchr("%@!#^", *text) != NULL;
    return MAX(sign + strspn(text + sign, word), 1u);
}

// LLVM 22 cannot parse a byte type such as b8. It becomes the integer of that width, which is how DXIL writes it.
static Bytes with_integers_for_bytes(Arena *arena, Bytes source) {
    char *text = text_from_bytes(arena, source);
    for (char *token = text, *end; *token; token = end) {
        end = token + token_length(token);
        if (*token == 'b' && end > token + 1 && token + 1 + strspn(token + 1, "0123456789") == end && *end != ':')
            *token = 'i';
    }
    return (Bytes){text, source.size};
}

// Bitcode may be bare, or in its wrapper.
static bool is_bitcode(Bytes input) {
    return input.size >= 4 && (!memcmp(input.data, "BC\xC0\xDE", 4) || !memcmp(input.data, "\xDE\xC0\x17\x0B", 4));
}

bool read_ir(Ir *ir, const LlvmRequest *request) {
    Bytes source = is_bitcode(request->input) ? request->input : with_integers_for_bytes(ir->arena, request->input);
    LLVMMemoryBufferRef input = LLVMCreateMemoryBufferWithMemoryRangeCopy(source.data, source.size, "ir");
    char *report = NULL;
    if (LLVMParseIRInContext2(ir->context, input, &ir->module, &report)) {
        report_syntax_error(ir, report);
        return false;
    }
    if (ir_verify(ir, "this is not valid LLVM IR"))
        assign_implicit_bindings(ir);
    return !ir->diagnostics->error_count;
}
