// Functions and their control flow.
#include "ir/opcodes.h"
#include "llvm/lift/lifter.h"

static const EntryPoint *entry_point_of(const Lifter *lifter, Id function) {
    FOR_EACH(const EntryPoint, entry, lifter->module->entry_points)
        if (entry->function == function)
            return entry;
    return NULL;
}

static LLVMAttributeRef parameter_attribute(Lifter *lifter, const Instruction *parameter, uint32_t kind) {
    static const char *const names[] = {[SpvFunctionParameterAttributeZext] = "zeroext",
                                        [SpvFunctionParameterAttributeSext] = "signext",
                                        [SpvFunctionParameterAttributeByVal] = "byval",
                                        [SpvFunctionParameterAttributeSret] = "sret",
                                        [SpvFunctionParameterAttributeNoAlias] = "noalias"};
    const Instruction *type = definition_of(lifter, parameter->type);
    if (kind >= COUNT_OF(names) ||
        type->opcode != (kind <= SpvFunctionParameterAttributeSext ? SpvOpTypeInt : SpvOpTypePointer))
        return NULL;
    if (kind != SpvFunctionParameterAttributeByVal && kind != SpvFunctionParameterAttributeSret)
        return ir_attribute(lifter->ir, names[kind], 0);
    return LLVMCreateTypeAttribute(lifter->ir->context,
                                   LLVMGetEnumAttributeKindForName(names[kind], strlen(names[kind])),
                                   lift_type(lifter, type->operands[1]));
}

// `target` is the function, or a call to it.
static void add_parameter_attributes(Lifter *lifter, const Function *function, LLVMValueRef target) {
    unsigned position = 0;
    FOR_EACH_INSTRUCTION(parameter, function->parameters) {
        position++;
        for (const Decoration *item = module_id(lifter->module, parameter->result)->decorations; item;
             item = item->next) {
            LLVMAttributeRef attribute = item->kind == SpvDecorationFuncParamAttr
                                             ? parameter_attribute(lifter, parameter, item->values[0])
                                             : NULL;
            if (attribute)
                (LLVMIsAFunction(target) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(target, position,
                                                                                               attribute);
        }
    }
}

static void declare_function(Lifter *lifter, const Function *function, const EntryPoint *entry) {
    Id id = function->header->result;
    const Decoration *linkage = decoration_of(lifter, id, SpvDecorationLinkageAttributes);
    const char *name = entry ? entry->name : linkage ? (const char *)linkage->values : name_of(lifter, id);
    LLVMValueRef declared = LLVMAddFunction(lifter->ir->module, name, lift_type(lifter, function->header->operands[1]));
    lifter->notes[id].value = declared;
    if (!entry || lifter->is_kernel)
        LLVMSetFunctionCallConv(declared, entry ? LLVMSPIRKERNELCallConv : LLVMSPIRFUNCCallConv);
    if (!entry && !linkage && function->first_block)
        LLVMSetLinkage(declared, LLVMInternalLinkage);
    ir_add_attribute(lifter->ir, declared, "convergent");
    ir_add_attribute(lifter->ir, declared, "nounwind");
    uint32_t control = function->header->operands[0];
    if (control & (SpvFunctionControlInlineMask | SpvFunctionControlDontInlineMask))
        ir_add_attribute(lifter->ir, declared, control & SpvFunctionControlInlineMask ? "alwaysinline" : "noinline");
    add_parameter_attributes(lifter, function, declared);
}

// Entry points come first, so that they get their names even if another function has the same.
void declare_functions(Lifter *lifter) {
    for (int entry_points = 1; entry_points >= 0; entry_points--)
        for (const Function *function = lifter->module->first_function; function; function = function->next) {
            const EntryPoint *entry = entry_point_of(lifter, function->header->result);
            if ((entry != NULL) == entry_points)
                declare_function(lifter, function, entry);
        }
}

static LLVMValueRef lift_call(Lifter *lifter, const Instruction *instruction) {
    Values arguments = {0};
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        ARRAY_PUSH(lifter->arena, arguments, value_of(lifter, instruction->operands[i]));
    LLVMValueRef call =
        call_function(lifter, lifter->notes[instruction->operands[0]].value, arguments.items, arguments.count);
    add_parameter_attributes(lifter, module_id(lifter->module, instruction->operands[0])->function, call);
    return call;
}

static LLVMBasicBlockRef block_of(const Lifter *lifter, Id label) {
    return lifter->notes[label].block;
}

static LLVMValueRef lift_switch(Lifter *lifter, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    LLVMValueRef selector = value_of(lifter, operands[0]);
    LLVMValueRef choice = LLVMBuildSwitch(lifter->builder, selector, block_of(lifter, operands[1]), 0);
    bool is_wide = LLVMGetIntTypeWidth(LLVMTypeOf(selector)) > 32;
    for (uint32_t i = 2; i < instruction->operand_count; i += 2 + is_wide)
        LLVMAddCase(choice,
                    ir_integer(LLVMTypeOf(selector), operands[i] | (is_wide ? (uint64_t)operands[i + 1] << 32 : 0)),
                    block_of(lifter, operands[i + 1 + is_wide]));
    return choice;
}

// [branch] and [flatten], as Clang writes them.
static LLVMValueRef with_hint(Lifter *lifter, const Instruction *branch, LLVMValueRef lifted) {
    const Instruction *merge = branch->previous;
    Ir *ir = lifter->ir;
    if (merge && merge->opcode == SpvOpSelectionMerge && merge->operands[1])
        ir_attach(ir, lifted, "hlsl.controlflow.hint",
                  ir_node(ir, VALUES(ir_text_node(ir, "hlsl.controlflow.hint"),
                                     ir_number(ir, merge->operands[1] & SpvSelectionControlFlattenMask ? 2 : 1))));
    return lifted;
}

static LLVMValueRef lift_control(Lifter *lifter, const Instruction *instruction) {
    LLVMBuilderRef builder = lifter->builder;
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpFunctionCall: return lift_call(lifter, instruction);
    case SpvOpPhi: return LLVMBuildPhi(builder, lift_type(lifter, instruction->type), "");
    case SpvOpBranch: return LLVMBuildBr(builder, block_of(lifter, operands[0]));
    case SpvOpBranchConditional:
        return with_hint(lifter, instruction,
                         LLVMBuildCondBr(builder, value_of(lifter, operands[0]), block_of(lifter, operands[1]),
                                         block_of(lifter, operands[2])));
    case SpvOpSwitch: return with_hint(lifter, instruction, lift_switch(lifter, instruction));
    case SpvOpReturn: return LLVMBuildRetVoid(builder);
    case SpvOpReturnValue: return LLVMBuildRet(builder, value_of(lifter, operands[0]));
    case SpvOpUnreachable: return LLVMBuildUnreachable(builder);
    default: return NULL;
    }
}

void lift_instruction(Lifter *lifter, const Instruction *instruction) {
    static LLVMValueRef (*const kinds[])(Lifter *, const Instruction *) = {
        lift_arithmetic, lift_composite, lift_control, lift_matrix, lift_intrinsic, lift_as_call};
    SpvOp opcode = instruction->opcode;
    lifter->current = instruction;
    if (opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge || opcode == SpvOpLifetimeStart ||
        opcode == SpvOpLifetimeStop || lift_memory_instruction(lifter, instruction))
        return;
    LLVMValueRef value = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds) && !value; i++)
        value = kinds[i](lifter, instruction);
    if (!instruction->result || !value)
        return;
    lifter->notes[instruction->result].value = value;
    const char *name = name_of(lifter, instruction->result);
    if (*name && LLVMIsAInstruction(value) && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVoidTypeKind)
        LLVMSetValueName2(value, name, strlen(name));
}

static const Instruction *merge_of(const Block *block) {
    const Instruction *merge = block->code.last->previous;
    return merge && (merge->opcode == SpvOpLoopMerge || merge->opcode == SpvOpSelectionMerge) ? merge : NULL;
}

static bool is_loop_header(const Block *block) {
    return merge_of(block) && merge_of(block)->opcode == SpvOpLoopMerge;
}

static void place_in_loop(Lifter *lifter, Id label, Id loop) {
    LiftNote *note = &lifter->notes[label];
    if (!note->has_loop)
        note->loop = loop;
    note->has_loop = true;
}

// Returns the loop that the block's successors are in, unless a header has placed them elsewhere.
static Id place_merge_blocks(Lifter *lifter, const Block *block) {
    Id loop = lifter->notes[block->label].loop;
    if (merge_of(block))
        place_in_loop(lifter, merge_of(block)->operands[0], loop);
    return is_loop_header(block) ? block->label : loop;
}

// A block on the way out of a loop is in SPIR-V's loop but not in LLVM's, which is what convergence tokens are there to
// say.
static void explore_blocks(Lifter *lifter, const Function *function) {
    Words pending = {0};
    ARRAY_PUSH(lifter->arena, pending, function->first_block->label);
    lifter->notes[function->first_block->label].is_reachable = true;
    while (pending.count) {
        const Block *block = module_id(lifter->module, pending.items[--pending.count])->block;
        const Instruction *last = block->code.last;
        Id loop = place_merge_blocks(lifter, block);
        for (uint32_t i = 0; i < last->operand_count; i++) {
            Id label = last->operands[i];
            if (!operand_is_id(lifter->module, last, i) || definition_of(lifter, label) ||
                lifter->notes[label].is_reachable)
                continue;
            lifter->notes[label].is_reachable = true;
            place_in_loop(lifter, label, loop);
            ARRAY_PUSH(lifter->arena, pending, label);
        }
    }
}

static void lift_block(Lifter *lifter, const Block *block, LLVMValueRef entry_token) {
    LiftNote *note = &lifter->notes[block->label];
    LLVMPositionBuilderAtEnd(lifter->builder, note->block);
    const Instruction *instruction = block->code.first;
    for (; instruction->opcode == SpvOpPhi; instruction = instruction->next)
        lift_instruction(lifter, instruction);
    lifter->token = note->loop ? lifter->notes[note->loop].token : entry_token;
    if (entry_token && is_loop_header(block))
        lifter->token = note->token = call_llvm_intrinsic(lifter, "llvm.experimental.convergence.loop", NULL, NULL, 0);
    for (; instruction && !lifter->ir->diagnostics->error_count; instruction = instruction->next)
        lift_instruction(lifter, instruction);
    // OpKill and its like have become calls.
    if (!LLVMGetBasicBlockTerminator(note->block))
        LLVMBuildUnreachable(lifter->builder);
}

// LLVM wants one value for each edge, where SPIR-V has one for each block.
static void fill_phi(Lifter *lifter, const Instruction *phi, LLVMBasicBlockRef block) {
    lifter->current = phi;
    for (uint32_t i = 0; i + 1 < phi->operand_count; i += 2) {
        LLVMBasicBlockRef from = block_of(lifter, phi->operands[i + 1]);
        if (!from)
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
        LLVMPositionBuilderBefore(lifter->builder, branch);
        LLVMValueRef value = value_of(lifter, phi->operands[i]);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(branch); edge++)
            if (LLVMGetSuccessor(branch, edge) == block)
                LLVMAddIncoming(lifter->notes[phi->result].value, &value, &from, 1);
    }
}

static void fill_phis(Lifter *lifter, const Function *function) {
    FOR_EACH_BLOCK(block, function)
        for (const Instruction *phi = block->code.first; block_of(lifter, block->label) && phi->opcode == SpvOpPhi;
             phi = phi->next)
            fill_phi(lifter, phi, block_of(lifter, block->label));
}

static void take_parameters(Lifter *lifter, const Function *function, LLVMValueRef lifted) {
    unsigned position = 0;
    FOR_EACH_INSTRUCTION(parameter, function->parameters) {
        const char *name = name_of(lifter, parameter->result);
        lifter->notes[parameter->result].value = LLVMGetParam(lifted, position++);
        LLVMSetValueName2(lifter->notes[parameter->result].value, name, strlen(name));
    }
}

void lift_function(Lifter *lifter, const Function *function) {
    LLVMContextRef context = lifter->ir->context;
    LLVMValueRef lifted = lifter->notes[function->header->result].value;
    while (lifter->prologue_values.count)
        lifter->notes[lifter->prologue_values.items[--lifter->prologue_values.count]].value = NULL;
    take_parameters(lifter, function, lifted);
    lifter->prologue = LLVMAppendBasicBlockInContext(context, lifted, "entry");
    explore_blocks(lifter, function);
    FOR_EACH_BLOCK(block, function)
        if (lifter->notes[block->label].is_reachable)
            lifter->notes[block->label].block =
                LLVMAppendBasicBlockInContext(context, lifted, name_of(lifter, block->label));

    LLVMPositionBuilderAtEnd(lifter->builder, lifter->prologue);
    lifter->token = NULL;
    LLVMValueRef entry_token =
        lifter->is_kernel ? NULL : call_llvm_intrinsic(lifter, "llvm.experimental.convergence.entry", NULL, NULL, 0);

    FOR_EACH_INSTRUCTION(variable, function->variables)
        lift_instruction(lifter, variable);
    FOR_EACH_BLOCK(block, function)
        if (block_of(lifter, block->label) && !lifter->ir->diagnostics->error_count)
            lift_block(lifter, block, entry_token);
    if (!lifter->ir->diagnostics->error_count)
        fill_phis(lifter, function);
    LLVMPositionBuilderAtEnd(lifter->builder, lifter->prologue);
    LLVMBuildBr(lifter->builder, block_of(lifter, function->first_block->label));
}
