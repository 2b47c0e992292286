// The readers in kiln-llvm.
#include "sources.h"

#include "spirv/binary.h"
#include "llvm/client.h"
#include "llvm/dxil/import.h"
#include "llvm/generate/generate.h"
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
    Module *module = module_read(diagnostics->arena, request->input, request->path, diagnostics);
    if (!module)
        return (Bytes){0};
    facts_from_decorations(module);
    Ir ir;
    ir_start(&ir, diagnostics, request->path);
    Bytes product = lift_module(&ir, module) ? bytes_of("lifted") : (Bytes){0};
    REQUIRE(!product.data == !!diagnostics->error_count);
    LLVMDisposeBuilder(ir.builder);
    LLVMContextDispose(ir.context);
    return product;
}

void llvm_disconnect(LlvmConnection *connection) {
    (void)connection;
}

static bool fuzz_lifter(Arena *arena, Bytes input) {
    return convert_module(arena, input, "llvm");
}

// IR as text, as far as the DXIL bitcode. LLVM's own back end is left out, since it ends the process on much.
static bool fuzz_llvm_ir(Arena *arena, Bytes input) {
    // LLVM's parser reads out of bounds after a value's number that is too large. In Kiln that fails one job.
    for (const char *sign = input.data; (sign = strpbrk(sign, "%@"));)
        if (strspn(++sign, "0123456789") >= strlen("4294967295"))
            return false;
    Diagnostics diagnostics = {.arena = arena};
    Ir ir;
    ir_start(&ir, &diagnostics, "input.ll");
    bool accepted = read_ir(&ir, &(LlvmRequest){.input = input}) && bitcode_from_ir(&ir).data;
    LLVMDisposeBuilder(ir.builder);
    LLVMContextDispose(ir.context);
    return accepted;
}

const FuzzedReader fuzzed_readers[] = {
    {"lifter", fuzz_lifter, GRAIN_SPIRV}, {"llvm_ir", fuzz_llvm_ir, GRAIN_TEXT}, {0}};
