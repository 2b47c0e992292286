// Fills in each entry point's interface, and removes the globals that nothing uses.
#include "ir/passes/context.h"

static void use(Passes *passes, Id id, Words *variables);

static void use_operands(Passes *passes, const Instruction *instruction, Words *variables) {
    if (instruction->type)
        use(passes, instruction->type, variables);
    // By now an unknown instruction's literals look like ids, which at worst keeps a global too many.
    FOR_EACH_ID_OPERAND(i, passes->module, instruction) {
        if (instruction->operands[i] < passes->module->ids.count &&
            !note_of(passes, instruction->operands[i])->is_local)
            use(passes, instruction->operands[i], variables);
    }
}

// Marks a global and all that it is made of. `variables` gets each variable that the current stamp has not met.
static void use(Passes *passes, Id id, Words *variables) {
    IdFacts *note = note_of(passes, id);
    const IdInfo *info = module_id(passes->module, id);
    if (note->is_local || note->stamp == passes->stamp || !info->definition)
        return;
    note->stamp = passes->stamp;
    note->is_used = true;
    if (info->definition->opcode == SpvOpVariable)
        ARRAY_PUSH(passes->arena, *variables, id);
    use_operands(passes, info->definition, variables);
    for (const Decoration *decoration = info->decorations; decoration; decoration = decoration->next) {
        for (uint32_t i = 0; decoration->opcode == SpvOpDecorateId && decoration->kind != SpvDecorationCounterBuffer &&
                             i < decoration->value_count;
             i++)
            use(passes, decoration->values[i], variables);
    }
}

static void use_list(Passes *passes, InstructionList list, Words *variables) {
    for (const Instruction *instruction = list.first; instruction; instruction = instruction->next)
        use_operands(passes, instruction, variables);
}

static void use_function(Passes *passes, const Function *function, Words *variables) {
    use(passes, function->header->result, variables);
    use_list(passes, function->parameters, variables);
    use_list(passes, function->variables, variables);
    FOR_EACH_BLOCK(block, function)
        use_list(passes, block->code, variables);
}

static bool is_built_in(const Module *module, Id id, SpvBuiltIn built_in) {
    const Decoration *decoration = module_find_decoration(module, id, NO_MEMBER, SpvDecorationBuiltIn);
    return decoration && decoration->values[0] == (uint32_t)built_in;
}

static SpvStorageClass storage_of(const Module *module, Id variable) {
    return module_definition(module, variable)->operands[0];
}

// False for resources and tables, which an interface lists only because the code uses them.
static bool is_stage_variable(const Module *module, Id variable) {
    SpvStorageClass storage = storage_of(module, variable);
    return storage != SpvStorageClassPrivate && storage != SpvStorageClassUniformConstant &&
           storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer;
}

static bool is_root(const Passes *passes, const Instruction *global) {
    const Module *module = passes->module;
    if (!global->result || global->opcode == SpvOpExtInst)
        return global->opcode != SpvOpTypeForwardPointer;
    return global->result < passes->first_own_id || is_built_in(module, global->result, SpvBuiltInWorkgroupSize) ||
           (passes->options.preserve_bindings &&
            module_find_decoration(module, global->result, NO_MEMBER, SpvDecorationBinding));
}

static void use_roots(Passes *passes, Words *variables) {
    FOR_EACH_INSTRUCTION(global, passes->module->globals) {
        if (!is_root(passes, global))
            continue;
        if (global->result)
            use(passes, global->result, variables);
        else
            use_operands(passes, global, variables);
    }
}

static void fill_interface(Passes *passes, EntryPoint *entry) {
    const Module *module = passes->module;
    Words variables = {0};
    passes->stamp++;
    FOR_EACH(const Id, declared, entry->interface) {
        if (passes->options.is_external || is_stage_variable(module, *declared))
            use(passes, *declared, &variables);
    }
    use_function(passes, module_id(module, entry->function)->function, &variables);
    if (passes->options.preserve_bindings)
        use_roots(passes, &variables);
    entry->interface = (Words){0};
    FOR_EACH(const Id, variable, variables) {
        SpvStorageClass storage = storage_of(module, *variable);
        if (module->version >= SPIRV_1_4 || storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
            ARRAY_PUSH(passes->arena, entry->interface, *variable);
    }
}

static void forget_unused_counter(const Passes *passes, Id variable) {
    IdInfo *info = module_id(passes->module, variable);
    if (info->facts && info->facts->counter && !note_of(passes, info->facts->counter)->is_used)
        info->facts->counter = 0;
    for (Decoration **link = &info->decorations; *link;) {
        if ((*link)->kind == SpvDecorationCounterBuffer && !note_of(passes, (*link)->values[0])->is_used)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

static void remove_unused(const Passes *passes, InstructionList *list) {
    FOR_EACH_INSTRUCTION(global, *list) {
        Id id = global->opcode == SpvOpTypeForwardPointer ? global->operands[0] : global->result;
        if (id && !note_of(passes, id)->is_used) {
            instruction_remove(list, global);
            module_id(passes->module, id)->definition = NULL;
        } else if (global->opcode == SpvOpVariable) {
            forget_unused_counter(passes, id);
        }
    }
}

void remove_unused_globals(Passes *passes) {
    Module *module = passes->module;
    reserve_notes(passes);
    FOR_EACH(EntryPoint, entry, module->entry_points)
        fill_interface(passes, entry);
    Words variables = {0};
    passes->stamp++;
    for (const Function *function = module->first_function; function; function = function->next) {
        if (!note_of(passes, function->header->result)->is_used || !function->first_block)
            use_function(passes, function, &variables);
    }
    use_list(passes, module->execution_modes, &variables);
    use_roots(passes, &variables);
    remove_unused(passes, &module->globals);
    remove_unused(passes, &module->imports);
}
