// Gives each resource that has no binding the lowest free one of its set, in the order of their order ids.
#include "spirv/bindings.h"
#include "llvm/generate/generator.h"

#include <stdlib.h>

// Two intrinsics that differ in one pair of operands: a set and a binding, or an order id and a set.
typedef struct HandleKind {
    const char *explicit_name, *implicit_name;
    unsigned pair; // the position of the pair's first operand
} HandleKind;

static const HandleKind resource = {HANDLE_FROM_BINDING, "llvm.spv.resource.handlefromimplicitbinding", 0};
static const HandleKind counter = {"llvm.spv.resource.counterhandlefrombinding",
                                   "llvm.spv.resource.counterhandlefromimplicitbinding", 1};

typedef struct Implicit {
    uint32_t order, set, position;
    const HandleKind *kind;
    LLVMValueRef call;
} Implicit;

static uint32_t constant_operand(Ir *ir, LLVMValueRef call, unsigned index) {
    if (LLVMIsAConstantInt(LLVMGetOperand(call, index)))
        return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, index));
    ir_refuse(ir, call, "a set, binding, order id or array size that is not a constant");
    return 0;
}

static int compare_implicit(const void *left, const void *right) {
    const Implicit *a = left, *b = right;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : a->position < b->position ? -1 : 1;
}

static void make_explicit(Ir *ir, const Implicit *implicit, uint32_t binding) {
    LLVMValueRef call = implicit->call, old = LLVMGetCalledValue(call);
    LLVMTypeRef overloads[] = {LLVMTypeOf(call), LLVMTypeOf(LLVMGetOperand(call, 0))};
    LLVMSetOperand(call, implicit->kind->pair, ir_number(ir, implicit->set));
    LLVMSetOperand(call, implicit->kind->pair + 1, ir_number(ir, binding));
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1,
                   ir_intrinsic(ir, implicit->kind->explicit_name, overloads, 1 + implicit->kind->pair));
    if (!LLVMGetFirstUse(old))
        LLVMDeleteFunction(old);
}

static const HandleKind *kind_of(LLVMValueRef call) {
    if (ir_calls(call, resource.explicit_name) || ir_calls(call, resource.implicit_name))
        return &resource;
    return ir_calls(call, counter.explicit_name) || ir_calls(call, counter.implicit_name) ? &counter : NULL;
}

// In Vulkan an array of descriptors takes one binding, however long it is. Calls with one order id are one resource.
void assign_implicit_bindings(Ir *ir) {
    BindingAllocator allocator = binding_allocator_create(ir->arena);
    ARRAY(Implicit) implicits = {0};
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, call, instructions) {
        const HandleKind *kind = kind_of(*call);
        if (!kind)
            continue;
        uint32_t first = constant_operand(ir, *call, kind->pair), second = constant_operand(ir, *call, kind->pair + 1);
        if (kind == &resource)
            constant_operand(ir, *call, HANDLE_COUNT);
        if (ir_calls(*call, kind->explicit_name))
            bindings_reserve(&allocator, first, second, 1);
        else
            ARRAY_PUSH(ir->arena, implicits, (Implicit){first, second, implicits.count, kind, *call});
    }
    if (implicits.count)
        qsort(implicits.items, implicits.count, sizeof(Implicit), compare_implicit);
    uint32_t binding = 0;
    FOR_EACH(const Implicit, implicit, implicits) {
        if (implicit == implicits.items || implicit[-1].order != implicit->order)
            binding = bindings_allocate(&allocator, implicit->set, 0, 1);
        else if (implicit[-1].set != implicit->set)
            ir_fail(ir, KILN_SEVERITY_ERROR,
                    "the implicit binding with order id %u is in both set %u and set %u [ir-implicit-binding]",
                    implicit->order, implicit[-1].set, implicit->set);
        make_explicit(ir, implicit, binding);
    }
}
