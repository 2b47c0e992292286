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
    diagnose(ir->diagnostics, KILN_SEVERITY_ERROR, location, "%s",
             text_trim(ir->arena, bytes_of(message ? message + strlen("error: ") : rest)));
}

bool read_ir(Ir *ir, const LlvmRequest *request) {
    LLVMMemoryBufferRef input =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(request->input.data, request->input.size, "ir");
    char *report = NULL;
    if (LLVMParseIRInContext2(ir->context, input, &ir->module, &report)) {
        report_syntax_error(ir, report);
        return false;
    }
    if (ir_verify(ir, "this is not valid LLVM IR"))
        assign_implicit_bindings(ir);
    return !ir->diagnostics->error_count;
}
