// Values that were never written. LLVM would fold whatever is computed from its own undef, so the passes see a call in
// place of each scalar. Those that are left afterwards are used: that is an error where it is one in DXC, an output is
// left unwritten, and anything else gets zero.
#include "base/pointer_map.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

#define UNDEFINED_PREFIX "kiln.undefined."

static LLVMValueRef undefined_scalar(const Shader *shader, LLVMTypeRef type) {
    Ir *ir = shader->ir;
    const char *name = text_format(ir->arena, UNDEFINED_PREFIX "%p", (void *)type);
    return ir_call(ir, declare_pure(ir, name, type, NULL, 0), NULL, 0);
}

LLVMValueRef undefined_value(Shader *shader, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (!shader->request->is_from_hlsl)
        return LLVMConstNull(type);
    if (kind == LLVMIntegerTypeKind || (kind >= LLVMHalfTypeKind && kind <= LLVMDoubleTypeKind))
        return undefined_scalar(shader, type);
    uint32_t count = ir_part_count(type);
    if (!count || !count_copied_parts(shader, type))
        return LLVMConstNull(type);
    LLVMValueRef *parts = NEW_ARRAY(shader->ir->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i && kind != LLVMStructTypeKind ? parts[0] : undefined_value(shader, ir_part_type(type, i));
    return ir_compose(shader->ir, type, parts);
}

typedef struct Search {
    Shader *shader;
    PointerMap seen;
    Values undefined; // the calls, and then what is as undefined as they are
} Search;

static bool is_undefined(const Search *search, LLVMValueRef value) {
    return pointer_map_get(&search->seen, value);
}

static void add_undefined(Search *search, LLVMValueRef value) {
    if (is_undefined(search, value))
        return;
    pointer_map_set(&search->seen, value, value);
    ARRAY_PUSH(search->shader->ir->arena, search->undefined, value);
}

static bool are_undefined(const Search *search, LLVMValueRef choice, unsigned first) {
    for (unsigned i = first; i < (unsigned)LLVMGetNumOperands(choice); i++)
        if (LLVMGetOperand(choice, i) != choice && !is_undefined(search, LLVMGetOperand(choice, i)))
            return false;
    return true;
}

static bool is_float_arithmetic(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFNeg;
}

static bool has_computed_operand(const Search *search, LLVMValueRef instruction, LLVMValueRef except) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        if (value != except && !LLVMIsConstant(value) && !is_undefined(search, value))
            return true;
    }
    return false;
}

// DXC makes a constant of arithmetic that has only constants besides. It may be put out, but not computed with.
static void check_arithmetic(Search *search, LLVMValueRef instruction) {
    bool is_refused = has_computed_operand(search, instruction, NULL);
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
        is_refused |=
            is_float_arithmetic(LLVMGetUser(use)) && has_computed_operand(search, LLVMGetUser(use), instruction);
    if (is_refused)
        dxil_error_at(search->shader, instruction,
                      "this computes with a value that was never written [uninitialized-value]");
}

// DXC's optimiser gives any other operation a value, such as zero for a product of integers.
static void follow_use(Search *search, LLVMValueRef user, LLVMValueRef value) {
    Shader *shader = search->shader;
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMXor:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMTrunc:
    case LLVMFPTrunc:
    case LLVMFPExt:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMBitCast: add_undefined(search, user); break;
    case LLVMPHI:
    case LLVMSelect:
        if (are_undefined(search, user, LLVMIsASelectInst(user) != NULL))
            add_undefined(search, user);
        break;
    case LLVMGetElementPtr: dxil_error_at(shader, user, "this index was never written [uninitialized-index]"); break;
    case LLVMCall:
        if (needs_defined_operand(shader, user, value))
            dxil_error_at(shader, user, "a resource is given a value that was never written [uninitialized-operand]");
        break;
    default:
        if (is_float_arithmetic(user))
            check_arithmetic(search, user);
    }
}

// DXC reports only what its optimiser leaves, and that may find a branch dead where Kiln's does not.
static bool is_outside_branches(LLVMValueRef instruction) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    return block == LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block)) ||
           LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block));
}

static void check_uses(Shader *shader, Values calls) {
    Search search = {.shader = shader, .seen.arena = shader->ir->arena};
    FOR_EACH(LLVMValueRef, call, calls)
        add_undefined(&search, *call);
    for (uint32_t i = 0; i < search.undefined.count; i++)
        for (LLVMUseRef use = LLVMGetFirstUse(search.undefined.items[i]); use; use = LLVMGetNextUse(use))
            if (is_outside_branches(LLVMGetUser(use)))
                follow_use(&search, LLVMGetUser(use), search.undefined.items[i]);
}

// A bool goes out as a word.
static void leave_outputs_unwritten(LLVMValueRef value) {
    enum { STORED_VALUE = 4 };
    for (LLVMUseRef use = LLVMGetFirstUse(value), next; use; use = next) {
        LLVMValueRef user = LLVMGetUser(use);
        next = LLVMGetNextUse(use);
        if (LLVMIsAZExtInst(user) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1)
            leave_outputs_unwritten(user);
        else if (is_output_store(dx_operation_of(user)) && LLVMGetOperandUse(user, STORED_VALUE) == use)
            LLVMSetOperand(user, STORED_VALUE, LLVMGetUndef(LLVMTypeOf(value)));
    }
}

void finish_undefined_values(Shader *shader) {
    Ir *ir = shader->ir;
    Values calls = {0}, functions = {0};
    FOR_EACH_FUNCTION(function, ir) {
        if (!text_starts_with(ir_name(function), UNDEFINED_PREFIX))
            continue;
        ARRAY_PUSH(ir->arena, functions, function);
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
            ARRAY_PUSH(ir->arena, calls, LLVMGetUser(use));
    }
    if (is_strict(shader))
        check_uses(shader, calls);
    FOR_EACH(LLVMValueRef, call, calls) {
        leave_outputs_unwritten(*call);
        ir_replace(*call, LLVMConstNull(LLVMTypeOf(*call)));
    }
    FOR_EACH(LLVMValueRef, function, functions)
        LLVMDeleteFunction(*function);
}
