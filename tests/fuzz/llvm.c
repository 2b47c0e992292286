// The readers in kiln-llvm.
#include "sources.h"

#include "dxil/dxil.h"
#include "spirv/binary.h"
#include "llvm/client.h"
#include "llvm/lift/lift.h"

// In the product each job has a process of its own, so the lifter frees nothing of LLVM's.
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

// Stands in for the client, so that a request is served in this process, where the fuzzer sees it.
Bytes llvm_ask(LlvmConnection **connection, const LlvmRequest *request, Diagnostics *diagnostics, bool *was_known) {
    (void)connection, (void)was_known;
    Ir ir = {.arena = diagnostics->arena, .diagnostics = diagnostics, .path = request->path};
    Module *module = module_read(ir.arena, request->input, request->path, diagnostics);
    if (!module)
        return (Bytes){0};
    facts_from_decorations(module);
    ir_start(&ir);
    Bytes product = {0};
    if (request->product == LLVM_DXIL)
        product = dxil_from_module(&ir, module, request);
    else if (lift_module(&ir, module))
        product = bytes_of("lifted");
    REQUIRE(!product.data == !!diagnostics->error_count);
    LLVMDisposeBuilder(ir.builder);
    LLVMContextDispose(ir.context);
    return product;
}

void llvm_disconnect(LlvmConnection *connection) {
    (void)connection;
}

static bool converts(Arena *arena, Bytes module, const char *target) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("target", target));
    return compile_input(arena, "input.spv", module, settings);
}

static bool fuzz_lifter(Arena *arena, Bytes input) {
    return converts(arena, input, "llvm") && converts(arena, input, "dxil");
}

static bool fuzz_dxil(Arena *arena, Bytes input) {
    return compile_hlsl(arena, input, "dxil");
}

const FuzzedReader fuzzed_readers[] = {{"lifter", fuzz_lifter, GRAIN_SPIRV}, {"dxil", fuzz_dxil, GRAIN_TEXT}, {0}};
