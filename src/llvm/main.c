// kiln-llvm: serves Kiln's requests on its standard input and output, in a copy of this process, since LLVM ends the
// process on bad input. Its SPIR-V back end corrupts its output when it is used again, so each job has a copy of its
// own.
#include "base/messages.h"
#include "base/strings.h"
#include "platform/platform.h"

#include "spirv/binary.h"
#include "llvm/dxil/import.h"
#include "llvm/generate/generate.h"
#include "llvm/lift/lift.h"

#include <stdio.h>

enum { REQUESTS = 0, ANSWERS = 1 };
enum { ANSWERED = 0, NO_MORE_REQUESTS = 100 };
enum { MOST_SECONDS = 60 };
// A job does not free everything, which LeakSanitizer would report whenever LLVM ends the process.
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

static Module *read_module(Ir *ir, const LlvmRequest *request) {
    Module *module = module_read(ir->arena, request->input, request->path, ir->diagnostics);
    if (module)
        facts_from_decorations(module);
    return module;
}

static Bytes make_product(Ir *ir, const LlvmRequest *request, LLVMTargetMachineRef machine) {
    Module *module = request->input_is_spirv ? read_module(ir, request) : NULL;
    if (request->input_is_spirv ? !module : !read_ir(ir, request))
        return (Bytes){0};
    if (request->product == LLVM_DXIL_BITCODE)
        return bitcode_from_ir(ir);
    if (module && !lift_module(ir, module))
        return (Bytes){0};
    if (request->product == LLVM_SPIRV)
        return generate_spirv(ir, request, machine);
    LLVMSetModuleIdentifier(ir->module, "", 0);
    return bytes_of(LLVMPrintModuleToString(ir->module));
}

static bool answer(Bytes product, const Diagnostics *diagnostics) {
    Buffer record = {.arena = diagnostics->arena};
    put_bytes(&record, product);
    put_diagnostics(&record, diagnostics);
    return message_send(ANSWERS, &record);
}

// Runs in a copy of the process, which is made before a request comes. It prints a NUL before and after the job, so
// that if it dies, its output tells whether a request is waiting for its answer.
static int serve_one(void *machine) {
    Arena arena = {0};
    RecordReader message = message_receive(&arena, REQUESTS);
    LlvmRequest request = take_llvm_request(&message);
    if (message.failed)
        return NO_MORE_REQUESTS;
    fputc(0, stderr);
    Ir ir;
    ir_start(&ir, &(Diagnostics){.arena = &arena}, request.path);
    if (!answer(make_product(&ir, &request, machine), ir.diagnostics))
        return NO_MORE_REQUESTS;
    fputc(0, stderr);
    return ANSWERED;
}

// Answers the waiting request, if any, with the reason why the copy died. The client adds the file's name.
static bool report_death(Arena *arena, const Isolated *result) {
    const char *said = result->printed;
    bool is_waited_for = false;
    for (; said + strlen(said) < result->printed + result->printed_size; said += strlen(said) + 1)
        is_waited_for = !is_waited_for;
    said = text_trim(arena, bytes_of(said));
    if (text_starts_with(said, "LLVM ERROR: "))
        said += strlen("LLVM ERROR: ");
    Diagnostics diagnostics = {.arena = arena};
    KilnLocation file = {0};
    if (result->ran_too_long)
        diagnose(&diagnostics, KILN_SEVERITY_ERROR, file, "LLVM did not finish within the limit of %d seconds",
                 MOST_SECONDS);
    else
        diagnose(&diagnostics, KILN_SEVERITY_ERROR, file, "LLVM could not handle this module: %.1000s",
                 *said ? said : "it crashed");
    return is_waited_for && answer((Bytes){0}, &diagnostics);
}

static bool serve_next(LLVMTargetMachineRef machine) {
    Arena arena = {0};
    Isolated result = platform_isolate(serve_one, machine, MOST_SECONDS);
    bool goes_on = result.status == ANSWERED || (result.status != NO_MORE_REQUESTS && report_death(&arena, &result));
    arena_free(&arena);
    return goes_on;
}

int main(int count, char **arguments) {
    if (count != 2 || !text_equal(arguments[1], "--serve")) {
        fputs("kiln-llvm is started by kiln, for LLVM IR.\n", stderr);
        return 2;
    }
    Arena arena = {0};
    Buffer greeting = {.arena = &arena};
    put_text(&greeting, KILN_VERSION);
    LLVMTargetMachineRef machine = start_back_end();
    for (bool goes_on = message_send(ANSWERS, &greeting); goes_on;)
        goes_on = serve_next(machine);
    return 0;
}
