// The readers in kiln-llvm.
#include "fuzz.h"

#include "spirv/binary.h"
#include "llvm/lift/lift.h"

// In the product each job has a process of its own, so the lifter frees nothing of LLVM's.
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

static bool fuzz_lifter(Arena *arena, Bytes input) {
    Diagnostics diagnostics = {.arena = arena};
    const Module *module = module_read(arena, input, "input.spv", &diagnostics);
    if (!module || !is_valid_spirv(arena, input))
        return false;
    Ir ir = {.arena = arena, .diagnostics = &diagnostics, .path = "input.spv"};
    ir_start(&ir);
    bool accepted = lift_module(&ir, module);
    REQUIRE(accepted == !diagnostics.error_count);
    LLVMDisposeBuilder(ir.builder);
    LLVMContextDispose(ir.context);
    return accepted;
}

const FuzzedReader fuzzed_readers[] = {{"lifter", fuzz_lifter, GRAIN_SPIRV}, {0}};
