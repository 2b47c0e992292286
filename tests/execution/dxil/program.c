#include "program.h"

#include "base/text.h"
#include "opcodes.h"

enum { SHARED_ADDRESS_SPACE = 3 };

uint32_t llvm_member_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return (uint32_t)LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    default: return 0;
    }
}

LLVMTypeRef llvm_member_type(LLVMTypeRef type, uint32_t index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

// Of a pointer too, as the interpreter holds it; 0 for anything else.
static uint32_t scalar_width(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    default: return 0;
    }
}

uint32_t llvm_scalar_count(LLVMTypeRef type) {
    uint32_t count = scalar_width(type) != 0;
    for (uint32_t i = 0; i < llvm_member_count(type); i++)
        count += llvm_scalar_count(llvm_member_type(type, i));
    return count;
}

static Operand add_registers(Program *program, LLVMTypeRef type) {
    Operand operand = {.first = program->registers.count, .count = llvm_scalar_count(type)};
    while (llvm_member_count(type))
        type = llvm_member_type(type, 0);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    operand.width = scalar_width(type);
    operand.is_real = kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    for (uint32_t i = 0; i < operand.count; i++)
        ARRAY_PUSH(program->arena, program->registers, (Scalar){0, low_bits(operand.width)});
    return operand;
}

static Scalar add_variable(Program *program, LLVMValueRef pointer, LLVMTypeRef type) {
    Variable variable = {.is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SHARED_ADDRESS_SPACE};
    FOR_EACH(const Range, range, program->ranges) {
        if (range->symbol == pointer)
            variable.range = range;
    }
    Memory *memory = variable.is_shared ? &program->shared_memory : &program->private_memory;
    variable.start = memory->size;
    variable.size = LLVMTypeIsSized(type) && !variable.range ? (uint32_t)LLVMABISizeOfType(program->layout, type) : 0;
    memory->size += variable.size;
    ARRAY_PUSH(program->arena, program->variables, variable);
    return (Scalar){(uint64_t)(program->variables.count - 1) << 32, 0};
}

static Operand operand_of(Program *program, LLVMValueRef value);
static Instruction decode_instruction(Program *program, LLVMValueRef value, LLVMOpcode opcode);

static Scalar constant_expression(Program *program, LLVMValueRef constant) {
    Instruction instruction = decode_instruction(program, constant, LLVMGetConstOpcode(constant));
    if (instruction.opcode == LLVMGetElementPtr)
        return evaluate_gep(program, &instruction, program->registers.items);
    if (instruction.opcode != LLVMBitCast && instruction.opcode != LLVMAddrSpaceCast)
        program->problem = "the module has a constant expression that is no pointer";
    return program->registers.items[instruction.operands[0].first];
}

static Scalar constant_scalar(Program *program, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAGlobalVariable(constant))
        return add_variable(program, constant, LLVMGlobalGetValueType(constant));
    if (LLVMIsAConstantExpr(constant))
        return constant_expression(program, constant);
    if (LLVMIsAConstantFP(constant))
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), scalar_width(type)));
    if (LLVMIsAConstantInt(constant))
        return (Scalar){LLVMConstIntGetZExtValue(constant), 0};
    return (Scalar){0, LLVMIsNull(constant) ? 0 : low_bits(scalar_width(type))};
}

// Returns the register after the last one that it has filled.
static uint32_t fill_registers(Program *program, uint32_t next, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (scalar_width(type)) {
        Scalar scalar = constant_scalar(program, constant);
        program->registers.items[next++] = scalar;
    }
    for (uint32_t i = 0; i < llvm_member_count(type); i++)
        next = fill_registers(program, next, LLVMGetAggregateElement(constant, i));
    return next;
}

static Operand operand_of(Program *program, LLVMValueRef value) {
    const Operand *known = pointer_map_get(&program->operands, value);
    if (known)
        return *known;
    Operand operand = add_registers(program, LLVMTypeOf(value));
    pointer_map_set(&program->operands, value, arena_copy(program->arena, &operand, sizeof operand));
    if (LLVMIsAConstant(value))
        fill_registers(program, operand.first, value);
    else if (LLVMIsAAllocaInst(value))
        program->registers.items[operand.first] = add_variable(program, value, LLVMGetAllocatedType(value));
    return operand;
}

static const char *callee_name(LLVMValueRef call) {
    size_t size = 0;
    return LLVMGetValueName2(LLVMGetCalledValue(call), &size);
}

static bool is_vector(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static bool is_componentwise(const Instruction *instruction) {
    LLVMValueRef value = instruction->value;
    if (instruction->is_operation)
        return is_vector(value) && instruction->operand_count && is_vector(LLVMGetOperand(value, 1));
    return is_vector(value) && (LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value) || LLVMIsACastInst(value) ||
                                LLVMIsASelectInst(value));
}

static uint32_t operation_of(LLVMValueRef call) {
    uint32_t opcode = llvm_constant_number(LLVMGetOperand(call, 0));
    return opcode > INT32_MAX ? PREVIEW + (opcode & INT32_MAX) : opcode;
}

static Instruction decode_instruction(Program *program, LLVMValueRef value, LLVMOpcode opcode) {
    Instruction instruction = {.value = value, .opcode = opcode, .result = operand_of(program, value)};
    instruction.is_operation = opcode == LLVMCall && text_starts_with(callee_name(value), "dx.op.");
    if (instruction.is_operation)
        instruction.operation = operation_of(value);
    else if (opcode == LLVMCall)
        instruction.callee = program_function(program, LLVMGetCalledValue(value));
    instruction.operand_count = (uint32_t)LLVMGetNumOperands(value) - (opcode == LLVMCall) - instruction.is_operation;
    instruction.operands = NEW_ARRAY(program->arena, Operand, instruction.operand_count);
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        instruction.operands[i] = operand_of(program, LLVMGetOperand(value, i + instruction.is_operation));
    instruction.is_componentwise = is_componentwise(&instruction);
    return instruction;
}

static void decode_block(Program *program, Block *block) {
    for (LLVMValueRef value = LLVMGetFirstInstruction(block->value); value; value = LLVMGetNextInstruction(value)) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
        // LLVM's own intrinsics in DXIL only mark lifetimes and debug information.
        if (opcode == LLVMAlloca || (opcode == LLVMCall && text_starts_with(callee_name(value), "llvm.")))
            continue;
        Instruction instruction = decode_instruction(program, value, opcode);
        if (opcode == LLVMPHI)
            ARRAY_PUSH(program->arena, block->phis, instruction);
        else
            ARRAY_PUSH(program->arena, block->instructions, instruction);
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->value);
    for (uint32_t i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        Block *successor = pointer_map_get(&program->blocks, LLVMGetSuccessor(terminator, i));
        ARRAY_PUSH(program->arena, block->successors, successor);
        ARRAY_PUSH(program->arena, successor->predecessors, block);
    }
}

static void declare_function(Program *program, LLVMValueRef value) {
    Function *function = NEW(program->arena, Function);
    pointer_map_set(&program->functions, value, function);
    function->parameters = NEW_ARRAY(program->arena, Operand, LLVMCountParams(value));
    for (uint32_t i = 0; i < LLVMCountParams(value); i++)
        function->parameters[i] = operand_of(program, LLVMGetParam(value, i));
    for (LLVMBasicBlockRef label = LLVMGetFirstBasicBlock(value); label; label = LLVMGetNextBasicBlock(label)) {
        Block *block = NEW(program->arena, Block);
        block->value = label;
        pointer_map_set(&program->blocks, label, block);
        ARRAY_PUSH(program->arena, function->blocks, block);
    }
}

static void decode_functions(Program *program) {
    for (LLVMValueRef value = LLVMGetFirstFunction(program->module); value; value = LLVMGetNextFunction(value)) {
        if (!LLVMIsDeclaration(value))
            declare_function(program, value);
    }
    for (LLVMValueRef value = LLVMGetFirstFunction(program->module); value; value = LLVMGetNextFunction(value)) {
        const Function *function = program_function(program, value);
        if (!function)
            continue;
        FOR_EACH(Block *, block, function->blocks)
            decode_block(program, *block);
        if (!function_rank_blocks(program->arena, function))
            program->problem = "the control flow is irreducible";
    }
}

static void start_memory(Arena *arena, Memory *memory) {
    memory->bytes = arena_allocate(arena, memory->size);
    memory->undefined = memset(arena_allocate(arena, memory->size), 0xff, memory->size);
}

// Group shared memory starts undefined, whatever its initializer says.
static void initialize_global(Program *program, LLVMValueRef global) {
    const Operand *pointer = pointer_map_get(&program->operands, global);
    LLVMValueRef initializer = LLVMGetInitializer(global);
    if (!pointer || !initializer)
        return;
    Variable variable = program->variables.items[program->registers.items[pointer->first].bits >> 32];
    if (variable.is_shared || variable.range)
        return;
    Operand value = add_registers(program, LLVMTypeOf(initializer));
    fill_registers(program, value.first, initializer);
    memory_transfer(program, program->private_memory, variable.start, LLVMTypeOf(initializer),
                    program->registers.items + value.first, true);
    program->registers.count = value.first;
}

Program *program_decode(Arena *arena, KilnStage stage, LLVMModuleRef module, LLVMModuleRef named) {
    Program *program = NEW(arena, Program);
    *program = (Program){.arena = arena,
                         .stage = stage,
                         .module = module,
                         .layout = LLVMGetModuleDataLayout(module),
                         .ranges = metadata_ranges(arena, module, named),
                         .entries = metadata_entries(arena, module),
                         .operands.arena = arena,
                         .functions.arena = arena,
                         .blocks.arena = arena};
    while (program->variables.count < RESERVED_VARIABLES)
        ARRAY_PUSH(arena, program->variables, (Variable){0});
    decode_functions(program);
    start_memory(arena, &program->private_memory);
    start_memory(arena, &program->shared_memory);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
        initialize_global(program, global);
    if (!program->entries.count)
        program->problem = "the module has no entry point";
    return program;
}

const Function *program_function(const Program *program, LLVMValueRef function) {
    return pointer_map_get(&program->functions, function);
}
