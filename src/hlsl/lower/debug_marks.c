// Tells a debugger where in the source each instruction is, through which calls, and what the variables hold there.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"

static Instruction *mark_create(Lowerer *lowerer, uint32_t instruction, const uint32_t *operands, uint32_t count) {
    Module *module = lowerer->module;
    Instruction *mark =
        instruction_create(module, SpvOpExtInst, lowerer->debug->void_type, module_new_id(module), NULL, count + 2);
    mark->operands[0] = lowerer->debug->set;
    mark->operands[1] = instruction;
    for (uint32_t i = 0; i < count; i++)
        mark->operands[i + 2] = operands[i];
    mark->line = lowerer->line;
    return mark;
}

void debug_enter_function(Lowerer *lowerer, const FunctionDecl *function) {
    if (!lowerer->debug)
        return;
    Id description = function ? debug_function(lowerer, function) : 0;
    lowerer->debug->current = (DebugScope){description, description};
}

DebugScope debug_enter_block(Lowerer *lowerer, const Statement *block) {
    if (!lowerer->debug)
        return (DebugScope){0};
    DebugScope outer = lowerer->debug->current;
    Id *scope = description_of(lowerer, block);
    if (!*scope)
        *scope = debug_block(lowerer, block->location);
    lowerer->debug->current.scope = *scope;
    return outer;
}

void debug_leave(Lowerer *lowerer, DebugScope outer) {
    if (lowerer->debug)
        lowerer->debug->current = outer;
}

// The mark is a DebugScope of the callee, at the line of the call.
void debug_note_call(Lowerer *lowerer, const FunctionDecl *callee) {
    if (lowerer->debug && lowerer->current)
        instruction_append(&lowerer->block->code,
                           mark_create(lowerer, DEBUG(DebugScope), OPERANDS(debug_function(lowerer, callee))));
}

void debug_note_value(Lowerer *lowerer, const Place *place, Id value) {
    const Variable *variable = place->storage.owner;
    if (!lowerer->debug || !variable || !variable->declared.name || variable->declared.type->has_objects)
        return;
    uint32_t count = 3 + (place->path ? place->path->count : 0), *operands = NEW_ARRAY(lowerer->arena, uint32_t, count);
    operands[0] = debug_variable(lowerer, variable, 0);
    operands[1] = value;
    operands[2] = lowerer->debug->expression;
    for (const AccessStep *step = place->path; step; step = step->previous)
        operands[2 + step->count] = step->index;
    instruction_append(&lowerer->block->code, mark_create(lowerer, DEBUG(DebugValue), operands, count));
}

void debug_note_entry(Lowerer *lowerer, const FunctionDecl *function, Id entry) {
    if (lowerer->debug)
        *shared_id(lowerer, "entry", OPERANDS(entry)) = debug_function(lowerer, function);
}

// Follows the code of one entry point in order.
typedef struct ScopeWalk {
    Lowerer *lowerer;
    Block *block;
    uint32_t line;
    Id scope, call; // as they were last stated in this block
} ScopeWalk;

// The call by which the code entered `function`. Nothing is recursive, so that is the latest call that was marked.
static Id *call_of(Lowerer *lowerer, Id function) {
    return shared_id(lowerer, "call", OPERANDS(function));
}

static DebugScope scope_at(const Lowerer *lowerer, uint32_t line) {
    return line ? lowerer->debug->scopes.items[line - 1] : (DebugScope){0};
}

static void follow_call(Lowerer *lowerer, const Instruction *mark) {
    DebugScope caller = scope_at(lowerer, mark->line);
    Id outer = *call_of(lowerer, caller.function),
       line = constant_uint(lowerer, module_location(lowerer->module, mark->line).line);
    *call_of(lowerer, mark->operands[2]) =
        caller.scope
            ? debug_global(lowerer, DEBUG(DebugInlinedAt), (uint32_t[]){line, caller.scope, outer}, outer ? 3 : 2)
            : 0;
}

static void state_position(ScopeWalk *walk, Instruction *next) {
    Lowerer *lowerer = walk->lowerer;
    DebugScope at = scope_at(lowerer, next->line);
    Id call = *call_of(lowerer, at.function);
    if (!at.scope)
        return;
    if (at.scope != walk->scope || call != walk->call)
        instruction_insert_before(&walk->block->code, next,
                                  mark_create(lowerer, DEBUG(DebugScope), (uint32_t[]){at.scope, call}, call ? 2 : 1));
    if (next->line != walk->line) {
        KilnLocation place = module_location(lowerer->module, next->line);
        Id line = constant_uint(lowerer, place.line), column = constant_uint(lowerer, place.column);
        instruction_insert_before(&walk->block->code, next,
                                  mark_create(lowerer, DEBUG(DebugLine),
                                              OPERANDS(debug_source(lowerer, place.file), line, line, column, column)));
    }
    *walk = (ScopeWalk){lowerer, walk->block, next->line, at.scope, call};
}

static bool is_mark(const Lowerer *lowerer, const Instruction *instruction, uint32_t kind) {
    return instruction->opcode == SpvOpExtInst && instruction->operands[0] == lowerer->debug->set &&
           instruction->operands[1] == kind;
}

// A debugger can follow a part of a variable only if it is known which part.
static bool has_computed_index(const Lowerer *lowerer, const Instruction *value) {
    enum { FIRST_INDEX = 5 };
    for (uint32_t i = FIRST_INDEX; i < value->operand_count; i++) {
        if (!is_constant(lowerer, value->operands[i]))
            return true;
    }
    return false;
}

static void finish_block(Lowerer *lowerer, Block *block) {
    ScopeWalk walk = {.lowerer = lowerer, .block = block};
    FOR_EACH_INSTRUCTION(instruction, block->code) {
        bool is_call = is_mark(lowerer, instruction, DEBUG(DebugScope));
        bool follows_merge = instruction->previous && (instruction->previous->opcode == SpvOpSelectionMerge ||
                                                       instruction->previous->opcode == SpvOpLoopMerge);
        if (is_call)
            follow_call(lowerer, instruction);
        if (is_call || (is_mark(lowerer, instruction, DEBUG(DebugValue)) && has_computed_index(lowerer, instruction)))
            instruction_remove(&block->code, instruction);
        else if (instruction->opcode != SpvOpPhi && !follows_merge)
            state_position(&walk, instruction);
    }
}

static void describe_globals(Lowerer *lowerer) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        const Variable *variable = *entry;
        const Descriptor *descriptor = descriptors_of(lowerer, variable);
        const Place *place = known_place(lowerer, variable);
        Id id = descriptor && descriptor->type == variable->declared.type ? descriptor->id
                : place && place->kind == PLACE_MEMORY                    ? place->base
                                                                          : 0;
        const Instruction *definition = id ? module_definition(lowerer->module, id) : NULL;
        if (definition && definition->opcode == SpvOpVariable && definition->operands[0] != SpvStorageClassFunction)
            debug_variable(lowerer, variable, id);
    }
}

void debug_finish(Lowerer *lowerer) {
    Module *module = lowerer->module;
    if (!lowerer->debug)
        return;
    lowerer->line = 0;
    describe_globals(lowerer);
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        Function *function = module_id(module, entry->function)->function;
        Id description = *shared_id(lowerer, "entry", OPERANDS(entry->function));
        debug_global(lowerer, DEBUG(DebugEntryPoint),
                     OPERANDS(description, lowerer->debug->unit, module_add_string(module, "Kiln"),
                              module_add_string(module, "")));
        FOR_EACH_BLOCK(block, function)
            finish_block(lowerer, block);
        InstructionList *start = &function->first_block->code;
        instruction_insert_before(
            start, start->first,
            mark_create(lowerer, DEBUG(DebugFunctionDefinition), OPERANDS(description, entry->function)));
    }
}
