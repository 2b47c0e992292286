// Takes instructions past the back end as calls to imported functions, whose names say what they stand for.
#include "ir/names.h"
#include "ir/opcodes.h"
#include "ir/passes/types.h"
#include "llvm/generate/generator.h"

#include <stdlib.h>

#define PLACEHOLDER_PREFIX "kiln.placeholder."

enum { HIGHEST_OPCODE = 0xFFFF, HIGHEST_GLSL_INSTRUCTION = 255 };

typedef struct Placeholder {
    uint32_t opcode;
    uint32_t extended;  // GLSL.std.450's number for it, with OpExtInst
    uint32_t stand_ins; // a bit for each argument that is a read of the real operand
    uint32_t flags;     // ValueFlags
    uint32_t rounding;  // its FPRoundingMode plus one, or 0
} Placeholder;

static bool is_image(LLVMTypeRef type) {
    return ir_is_target_type(type, "spirv.Image") || ir_is_target_type(type, "spirv.SignedImage");
}

static LLVMTypeRef pointee_for(Ir *ir, LLVMValueRef instruction, const Placeholder *placeholder, Values operands) {
    if (placeholder->opcode == SpvOpAtomicStore)
        return LLVMTypeOf(ARRAY_LAST(operands));
    if (placeholder->opcode == SpvOpAtomicCompareExchange)
        return LLVMTypeOf(operands.items[operands.count - 1]);
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind ? ir->i32 : LLVMTypeOf(instruction);
}

// The back end loads an image only for its own reads, and gives a pointer its type only where it is loaded from.
static LLVMValueRef stand_in(Ir *ir, LLVMValueRef operand, LLVMTypeRef pointee) {
    if (!is_image(LLVMTypeOf(operand)))
        return LLVMBuildLoad2(ir->builder, pointee, operand, "");
    LLVMTypeRef overloads[] = {LLVMVectorType(LLVMGetTargetExtTypeTypeParam(LLVMTypeOf(operand), 0), 4),
                               LLVMTypeOf(operand)};
    return ir_call(ir, ir_intrinsic(ir, "llvm.spv.resource.load.typedbuffer", overloads, 2),
                   VALUES(operand, ir_number(ir, 0)));
}

static LLVMValueRef call_placeholder(Ir *ir, LLVMValueRef instruction, Placeholder placeholder, LLVMTypeRef result,
                                     Values operands) {
    LLVMPositionBuilderBefore(ir->builder, instruction);
    LLVMTypeRef pointee = pointee_for(ir, instruction, &placeholder, operands);
    for (uint32_t i = 0; i < operands.count && i < 32; i++) {
        LLVMValueRef *operand = &operands.items[i];
        if (LLVMIsAIntToPtrInst(*operand)) {
            *operand = LLVMGetOperand(*operand, 0);
        } else if ((is_image(LLVMTypeOf(*operand)) && ir_calls(*operand, HANDLE_FROM_BINDING)) ||
                   LLVMGetTypeKind(LLVMTypeOf(*operand)) == LLVMPointerTypeKind) {
            *operand = stand_in(ir, *operand, pointee);
            placeholder.stand_ins |= 1u << i;
        }
    }
    const char *name =
        text_format(ir->arena, PLACEHOLDER_PREFIX "%u.%u.%u.%u.%u", placeholder.opcode, placeholder.extended,
                    placeholder.stand_ins, placeholder.flags, placeholder.rounding);
    return ir_call(ir, ir_declare(ir, name, result, operands.items, operands.count), operands.items, operands.count);
}

static Values list_of(Ir *ir, const LLVMValueRef *values, size_t count) {
    return (Values){arena_copy(ir->arena, values, count * sizeof *values), (uint32_t)count, (uint32_t)count};
}

// A pointer to a texel goes through as a number.
static void replace_with_placeholder(Ir *ir, LLVMValueRef instruction, Placeholder placeholder) {
    Values operands = {0};
    uint32_t count =
        LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction) : (uint32_t)LLVMGetNumOperands(instruction);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(ir->arena, operands, LLVMGetOperand(instruction, i));
    bool is_texel = placeholder.opcode == SpvOpImageTexelPointer;
    LLVMValueRef call =
        call_placeholder(ir, instruction, placeholder, is_texel ? ir->i32 : LLVMTypeOf(instruction), operands);
    ir_replace(instruction, is_texel ? LLVMBuildIntToPtr(ir->builder, call, LLVMTypeOf(instruction), "") : call);
}

static Placeholder find_instruction(Arena *arena, Bytes name) {
    const char *text = text_from_bytes(arena, name);
    if (text_starts_with(text, GLSL_CALL_PREFIX)) {
        for (uint32_t number = 0; number <= HIGHEST_GLSL_INSTRUCTION; number++)
            if (glsl_instruction_name(number) &&
                text_equal(glsl_instruction_name(number), text + strlen(GLSL_CALL_PREFIX)))
                return (Placeholder){.opcode = SpvOpExtInst, .extended = number};
        return (Placeholder){0};
    }
    uint32_t rounding = 0;
    for (uint32_t mode = SpvFPRoundingModeRTE; mode <= SpvFPRoundingModeRTN; mode++)
        rounding = text_ends_with(text, rounding_suffix(mode)) ? mode + 1 : rounding;
    text = text_format(arena, "Op%.*s", (int)strcspn(text, "_"), text);
    for (uint32_t opcode = 0; opcode <= HIGHEST_OPCODE; opcode++)
        if (opcode_info(opcode) && text_equal(opcode_name(opcode), text))
            return (Placeholder){.opcode = opcode, .rounding = rounding};
    return (Placeholder){0};
}

// The opcode is 0 if there is no such instruction.
static Placeholder placeholder_for_call(Ir *ir, const char *callee) {
    char *name = NULL;
    size_t length = text_starts_with(callee, "_Z") ? strtoul(callee + 2, &name, 10) : 0;
    if (!name || length > strlen(name) || length < strlen(CALL_PREFIX) || !text_starts_with(name, CALL_PREFIX))
        return (Placeholder){0};
    return find_instruction(ir->arena, (Bytes){name + strlen(CALL_PREFIX), length - strlen(CALL_PREFIX)});
}

bool names_instruction(Ir *ir, const char *callee) {
    return placeholder_for_call(ir, callee).opcode;
}

// The back end drops NoContraction.
static Placeholder placeholder_for_precise(Ir *ir, LLVMValueRef instruction) {
    LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    SpvOp opcode = code == LLVMFAdd                         ? SpvOpFAdd
                   : code == LLVMFSub                       ? SpvOpFSub
                   : code == LLVMFMul                       ? SpvOpFMul
                   : code == LLVMFDiv                       ? SpvOpFDiv
                   : ir_calls(instruction, "llvm.spv.fdot") ? SpvOpDot
                                                            : SpvOpNop;
    Values decorations = ir_node_items(ir, opcode ? ir_attached(ir, instruction, "spirv.Decorations") : NULL);
    FOR_EACH(LLVMValueRef, decoration, decorations) {
        Values items = ir_node_items(ir, *decoration);
        if (items.count && items.items[0] == ir_number(ir, SpvDecorationNoContraction))
            return (Placeholder){.opcode = opcode, .flags = VALUE_PRECISE};
    }
    return (Placeholder){0};
}

// The back end crashes on cmpxchg.
static void replace_compare_exchange(Ir *ir, LLVMValueRef exchange) {
    LLVMValueRef pointer = LLVMGetOperand(exchange, 0), expected = LLVMGetOperand(exchange, 1);
    bool is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_WORKGROUP;
    uint32_t memory = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask;
    uint32_t success = LLVMGetCmpXchgSuccessOrdering(exchange) > LLVMAtomicOrderingMonotonic
                           ? SpvMemorySemanticsAcquireReleaseMask | memory
                           : 0;
    uint32_t failure = success && LLVMGetCmpXchgFailureOrdering(exchange) > LLVMAtomicOrderingMonotonic
                           ? SpvMemorySemanticsAcquireMask | memory
                           : 0;
    Values operands =
        list_of(ir, VALUES(pointer, ir_number(ir, is_shared ? SpvScopeWorkgroup : SpvScopeDevice),
                           ir_number(ir, success), ir_number(ir, failure), LLVMGetOperand(exchange, 2), expected));
    LLVMValueRef parts[2] = {call_placeholder(ir, exchange, (Placeholder){.opcode = SpvOpAtomicCompareExchange},
                                              LLVMTypeOf(expected), operands)};
    parts[1] = LLVMBuildICmp(ir->builder, LLVMIntEQ, parts[0], expected, "");
    ir_replace(exchange, ir_compose(ir, LLVMTypeOf(exchange), parts));
}

// The back end's own barrier names no memory, and so orders none.
static void replace_group_barrier(Ir *ir, LLVMValueRef barrier) {
    LLVMValueRef scope = ir_number(ir, SpvScopeWorkgroup);
    Values operands = list_of(
        ir, VALUES(scope, scope,
                   ir_number(ir, SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask)));
    ir_replace(barrier, call_placeholder(ir, barrier, (Placeholder){.opcode = SpvOpControlBarrier}, LLVMTypeOf(barrier),
                                         operands));
}

static Placeholder placeholder_for(Ir *ir, LLVMValueRef instruction) {
    // Before SPIR-V 1.6 the back end makes a discard an OpKill, and deletes whatever instruction comes next.
    if (ir_calls(instruction, "llvm.spv.discard"))
        return (Placeholder){.opcode = LLVMIsAUnreachableInst(LLVMGetNextInstruction(instruction))
                                           ? SpvOpKill
                                           : SpvOpDemoteToHelperInvocation};
    Placeholder placeholder = placeholder_for_call(ir, ir_callee_name(instruction));
    if (placeholder.opcode == SpvOpSpecConstant)
        return (Placeholder){0};
    return placeholder.opcode ? placeholder : placeholder_for_precise(ir, instruction);
}

static void remove_leftovers(Ir *ir) {
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions)
        if (LLVMIsAIntToPtrInst(*item) && !LLVMGetFirstUse(*item))
            LLVMInstructionEraseFromParent(*item);
    for (LLVMValueRef function = LLVMGetFirstFunction(ir->module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
}

void insert_placeholders(Ir *ir) {
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions) {
        Placeholder placeholder = placeholder_for(ir, *item);
        if (placeholder.opcode)
            replace_with_placeholder(ir, *item, placeholder);
        else if (LLVMIsAAtomicCmpXchgInst(*item))
            replace_compare_exchange(ir, *item);
        else if (ir_calls(*item, "llvm.spv.group.memory.barrier.with.group.sync"))
            replace_group_barrier(ir, *item);
    }
    remove_leftovers(ir);
}

static Placeholder placeholder_of(const Module *module, Id function) {
    const Decoration *linkage = module_find_decoration(module, function, NO_MEMBER, SpvDecorationLinkageAttributes);
    uint32_t fields[5] = {0};
    if (linkage && text_starts_with((const char *)linkage->values, PLACEHOLDER_PREFIX)) {
        char *next = (char *)linkage->values + strlen(PLACEHOLDER_PREFIX) - 1;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            fields[i] = (uint32_t)strtoul(next + 1, &next, 10);
    }
    return (Placeholder){fields[0], fields[1], fields[2], fields[3], fields[4]};
}

static void restore_operands(Module *module, Instruction *instruction, Placeholder placeholder) {
    const uint32_t *arguments = instruction->operands + 1;
    uint32_t count = instruction->operand_count - 1u, first = placeholder.extended ? 2 : 0;
    instruction->operands = NEW_ARRAY(module->arena, uint32_t, count + 2);
    instruction->operand_count = (uint16_t)(first + count);
    if (placeholder.extended)
        memcpy(instruction->operands, (uint32_t[]){module_import(module, "GLSL.std.450"), placeholder.extended},
               2 * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *operand = &instruction->operands[first + i];
        *operand = i < 32 && placeholder.stand_ins >> i & 1 ? module_definition(module, arguments[i])->operands[0]
                                                            : arguments[i];
        if (!operand_is_id(module, instruction, first + i))
            read_index(module, arguments[i], operand);
        else if (placeholder.opcode == SpvOpSampledImage)
            instruction->flags |= module_definition(module, *operand)->flags & VALUE_NON_UNIFORM;
    }
}

static void point_to_texel(Module *module, Instruction *instruction) {
    Id texel = type_definition_of(module, instruction->operands[0])->operands[0];
    instruction->type = module_intern(module, SpvOpTypePointer, 0, OPERANDS(SpvStorageClassImage, texel));
    instruction->operands[0] = module_definition(module, instruction->operands[0])->operands[0];
}

static void replace_placeholder(Module *module, Block *block, Instruction *instruction, Placeholder placeholder) {
    instruction->opcode = (uint16_t)placeholder.opcode;
    instruction->flags |= placeholder.flags;
    if (placeholder.rounding)
        module_decorate(module, instruction->result, NO_MEMBER, SpvDecorationFPRoundingMode,
                        OPERANDS(placeholder.rounding - 1));
    if (!opcode_info(placeholder.opcode)->has_result)
        instruction->type = instruction->result = 0;
    restore_operands(module, instruction, placeholder);
    if (placeholder.opcode == SpvOpImageTexelPointer)
        point_to_texel(module, instruction);
    if (placeholder.opcode == SpvOpArrayLength)
        instruction->operand_count = 2; // tidy_blocks fills in the member
    if (placeholder.opcode == SpvOpDemoteToHelperInvocation) {
        module_require_capability(module, SpvCapabilityDemoteToHelperInvocation);
        if (module->version < SPIRV_1_6)
            module_require_extension(module, "SPV_EXT_demote_to_helper_invocation");
    }
    if (placeholder.opcode == SpvOpKill || placeholder.opcode == SpvOpTerminateInvocation) {
        instruction->next = NULL;
        block->code.last = instruction;
    }
}

void replace_placeholders(Generator *generator) {
    Module *module = generator->module;
    Function **link = &module->first_function;
    for (Function *function = module->first_function; function; function = function->next) {
        FOR_EACH_BLOCK(block, function)
            for (Instruction *item = block->code.first; item; item = item->next) {
                Placeholder placeholder =
                    item->opcode == SpvOpFunctionCall ? placeholder_of(module, item->operands[0]) : (Placeholder){0};
                if (placeholder.opcode)
                    replace_placeholder(module, block, item, placeholder);
            }
        if (!placeholder_of(module, function->header->result).opcode) {
            module->last_function = *link = function;
            link = &function->next;
        }
    }
    *link = NULL;
}
