// kiln-llvm: serves Kiln's requests on its standard input and output, each in a fresh copy of this process. LLVM ends
// the process on bad input, and its SPIR-V back end corrupts its output when it is used again.
#include "base/messages.h"
#include "base/platform.h"
#include "base/strings.h"
#include "dxil/dxil.h"
#include "spirv/binary.h"
#include "llvm/generate/generate.h"
#include "llvm/lift/lift.h"

#include <stdio.h>

enum { REQUESTS = 0, ANSWERS = 1 };
enum { ANSWERED = 0, NO_MORE_REQUESTS = 100 };
enum { MOST_SECONDS = 60 };

// A job frees nothing, which LeakSanitizer would report whenever LLVM ends the process.
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

// What is made once, and inherited by each copy.
typedef struct Server {
    Ir ir;
    LLVMTargetMachineRef machine;
} Server;

static Module *read_module(Ir *ir, const LlvmRequest *request) {
    Module *module = module_read(ir->arena, request->input, request->path, ir->diagnostics);
    if (module)
        facts_from_decorations(module);
    return module;
}

static Bytes make_product(Server *server, const LlvmRequest *request) {
    Ir *ir = &server->ir;
    const Module *module = request->input_is_spirv ? read_module(ir, request) : NULL;
    if (request->input_is_spirv ? !module : !read_ir(ir, request))
        return (Bytes){0};
    if (request->product >= LLVM_DXIL)
        return module ? dxil_from_module(ir, module, request) : dxil_from_ir(ir, request);
    if (module && !lift_module(ir, module))
        return (Bytes){0};
    if (request->product == LLVM_SPIRV)
        return generate_spirv(ir, request, server->machine);
    LLVMSetModuleIdentifier(ir->module, "", 0);
    return bytes_of(LLVMPrintModuleToString(ir->module));
}

static bool answer(Bytes product, const Diagnostics *diagnostics) {
    Buffer record = {.arena = diagnostics->arena};
    put_bytes(&record, product);
    put_diagnostics(&record, diagnostics);
    return message_send(ANSWERS, &record);
}

// The copy is made before the request comes. It first prints the file's name, for the message if it does not survive.
static int serve_one(void *context) {
    Server *server = context;
    Ir *ir = &server->ir;
    RecordReader message = message_receive(ir->arena, REQUESTS);
    LlvmRequest request = take_llvm_request(&message);
    if (message.failed)
        return NO_MORE_REQUESTS;
    fwrite(request.path, 1, strlen(request.path) + 1, stderr);
    ir->path = request.path;
    Bytes product = make_product(server, &request);
    return answer(product, ir->diagnostics) ? ANSWERED : NO_MORE_REQUESTS;
}

static bool report_death(Arena *arena, Isolated result) {
    const char *path = result.printed.data, *said = path + MIN(strlen(path) + 1, result.printed.size);
    said = text_trim(arena, bytes_of(said));
    if (text_starts_with(said, "LLVM ERROR: "))
        said += strlen("LLVM ERROR: ");
    Diagnostics diagnostics = {.arena = arena};
    KilnLocation file = {.file = path};
    if (result.ran_too_long)
        diagnose(&diagnostics, KILN_SEVERITY_ERROR, file, "LLVM did not finish within the limit of %d seconds",
                 MOST_SECONDS);
    else
        diagnose(&diagnostics, KILN_SEVERITY_ERROR, file, "LLVM could not handle this module: %.1000s",
                 *said ? said : "it crashed");
    return result.printed.size && answer((Bytes){0}, &diagnostics);
}

static bool serve_next(Server *server) {
    Arena arena = {0};
    Isolated result = platform_isolate(&arena, serve_one, server, MOST_SECONDS);
    bool goes_on = result.status == ANSWERED || (result.status != NO_MORE_REQUESTS && report_death(&arena, result));
    arena_free(&arena);
    return goes_on;
}

int main(int count, char **arguments) {
    if (count != 2 || !text_equal(arguments[1], "--serve")) {
        fputs("kiln-llvm is started by kiln, for LLVM IR and DXIL.\n", stderr);
        return 2;
    }
    Arena arena = {0};
    Buffer greeting = {.arena = &arena};
    put_text(&greeting, KILN_VERSION);
    Server server = {{.arena = &arena, .diagnostics = &(Diagnostics){.arena = &arena}}, start_back_end()};
    ir_start(&server.ir);
    for (bool goes_on = message_send(ANSWERS, &greeting); goes_on;)
        goes_on = serve_next(&server);

    return 0;
}
