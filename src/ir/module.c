#include "ir/module.h"

Module *module_create(Arena *arena, uint32_t version) {
    Module *module = NEW(arena, Module);
    module->arena = module->interned.arena = arena;
    module->version = version;
    module->addressing_model = SpvAddressingModelLogical;
    module->memory_model = SpvMemoryModelGLSL450;
    ARRAY_PUSH(arena, module->ids, (IdInfo){0});
    ARRAY_PUSH(arena, module->lines, (SourceLine){0});
    return module;
}

Id module_new_id(Module *module) {
    ARRAY_PUSH(module->arena, module->ids, (IdInfo){0});
    return module->ids.count - 1;
}

Instruction *instruction_create(Module *module, SpvOp opcode, Id type, Id result, const uint32_t *operands,
                                uint32_t count) {
    Instruction *instruction = arena_allocate_raw(module->arena, sizeof(Instruction) + count * sizeof(uint32_t));
    *instruction = (Instruction){.operands = (uint32_t *)(instruction + 1),
                                 .opcode = (uint16_t)opcode,
                                 .operand_count = (uint16_t)count,
                                 .type = type,
                                 .result = result};
    for (uint32_t i = 0; i < count; i++)
        instruction->operands[i] = operands ? operands[i] : 0;
    if (result)
        module_id(module, result)->definition = instruction;
    return instruction;
}

void instruction_insert_before(InstructionList *list, Instruction *position, Instruction *instruction) {
    instruction->next = position;
    instruction->previous = position ? position->previous : list->last;
    *(instruction->previous ? &instruction->previous->next : &list->first) = instruction;
    *(position ? &position->previous : &list->last) = instruction;
}

void instruction_append(InstructionList *list, Instruction *instruction) {
    instruction_insert_before(list, NULL, instruction);
}

void instruction_remove(InstructionList *list, Instruction *instruction) {
    *(instruction->previous ? &instruction->previous->next : &list->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &list->last) = instruction->previous;
}

Function *module_add_function(Module *module, Id result, Id return_type, Id function_type, uint32_t control) {
    Function *function = NEW(module->arena, Function);
    function->header = instruction_create(module, SpvOpFunction, return_type, result, OPERANDS(control, function_type));
    module_id(module, result)->function = function;
    *(module->last_function ? &module->last_function->next : &module->first_function) = function;
    module->last_function = function;
    return function;
}

bool module_is_entry_point(const Module *module, const Function *function) {
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        if (entry->function == function->header->result)
            return true;
    }
    return false;
}

const uint32_t *module_find_mode(const Module *module, Id entry, uint32_t mode) {
    FOR_EACH_INSTRUCTION(instruction, module->execution_modes) {
        if (instruction->operands[0] == entry && instruction->operands[1] == mode)
            return instruction->operands + 2;
    }
    return NULL;
}

Block *block_create(Module *module, Id label) {
    Block *block = NEW(module->arena, Block);
    block->label = label;
    module_id(module, label)->block = block;
    return block;
}

void function_append_block(Function *function, Block *block) {
    block->next = NULL;
    *(function->last_block ? &function->last_block->next : &function->first_block) = block;
    function->last_block = block;
}

static Instruction *add_to(Module *module, InstructionList *list, SpvOp opcode, Id type, const uint32_t *operands,
                           uint32_t count) {
    instruction_append(list, instruction_create(module, opcode, type, module_new_id(module), operands, count));
    return list->last;
}

Id module_add_global(Module *module, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    return add_to(module, &module->globals, opcode, type, operands, count)->result;
}

static MapEntry *interned_entry(Module *module, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    uint32_t short_key[16];
    uint32_t *key = count + 2 <= COUNT_OF(short_key) ? short_key : NEW_ARRAY(module->arena, uint32_t, count + 2);
    key[0] = opcode;
    key[1] = type;
    for (uint32_t i = 0; i < count; i++)
        key[i + 2] = operands[i];
    return map_entry(&module->interned, (Bytes){(const char *)key, (count + 2) * sizeof *key});
}

static Id intern_in(Module *module, InstructionList *list, SpvOp opcode, Id type, const uint32_t *operands,
                    uint32_t count) {
    MapEntry *entry = interned_entry(module, opcode, type, operands, count);
    const Instruction *known = entry->value;
    // A pass that removes a global clears its definition.
    if (!known || !module_definition(module, known->result))
        known = entry->value = add_to(module, list, opcode, type, operands, count);
    return known->result;
}

Id module_intern(Module *module, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    return intern_in(module, &module->globals, opcode, type, operands, count);
}

void module_remember(Module *module, Instruction *global) {
    MapEntry *entry = interned_entry(module, global->opcode, global->type, global->operands, global->operand_count);
    if (!entry->value)
        entry->value = global;
}

void words_append_text(Arena *arena, Words *words, Bytes text) {
    uint32_t count = (uint32_t)(text.size / sizeof(uint32_t) + 1);
    ARRAY_RESERVE(arena, *words, words->count + count);
    words->items[words->count + count - 1] = 0;
    memcpy(words->items + words->count, text.data, text.size);
    words->count += count;
}

static Id intern_text(Module *module, InstructionList *list, SpvOp opcode, const char *text) {
    Words words = {0};
    words_append_text(module->arena, &words, bytes_of(text));
    return intern_in(module, list, opcode, 0, words.items, words.count);
}

Id module_import(Module *module, const char *instruction_set) {
    // The reader's imports are not interned, and there are few.
    FOR_EACH_INSTRUCTION(import, module->imports) {
        if (text_equal((const char *)import->operands, instruction_set))
            return import->result;
    }
    return intern_text(module, &module->imports, SpvOpExtInstImport, instruction_set);
}

Id module_add_string(Module *module, const char *text) {
    return intern_text(module, &module->strings, SpvOpString, text);
}

bool module_has_capability(const Module *module, SpvCapability capability) {
    FOR_EACH(const uint32_t, known, module->capabilities) {
        if (*known == (uint32_t)capability)
            return true;
    }
    return false;
}

void module_require_capability(Module *module, SpvCapability capability) {
    if (!module_has_capability(module, capability))
        ARRAY_PUSH(module->arena, module->capabilities, capability);
}

void module_require_extension(Module *module, const char *extension) {
    FOR_EACH(const char *, known, module->extensions) {
        if (text_equal(*known, extension))
            return;
    }
    ARRAY_PUSH(module->arena, module->extensions, extension);
}

Decoration *module_decorate(Module *module, Id id, uint32_t member, SpvDecoration kind, const uint32_t *values,
                            uint32_t count) {
    Decoration *decoration = arena_allocate_raw(module->arena, sizeof(Decoration) + count * sizeof(uint32_t));
    *decoration = (Decoration){module_id(module, id)->decorations, kind, member, SpvOpDecorate, count};
    for (uint32_t i = 0; i < count; i++)
        decoration->values[i] = values[i];
    return module_id(module, id)->decorations = decoration;
}

void module_decorate_with_text(Module *module, Id id, uint32_t member, SpvDecoration kind, const char *text) {
    Words words = {0};
    words_append_text(module->arena, &words, bytes_of(text));
    module_decorate(module, id, member, kind, words.items, words.count)->opcode = SpvOpDecorateString;
}

const Decoration *module_find_decoration(const Module *module, Id id, uint32_t member, SpvDecoration kind) {
    const Decoration *decoration = module_id(module, id)->decorations;
    while (decoration && (decoration->kind != kind || decoration->member != member))
        decoration = decoration->next;
    return decoration;
}

uint32_t module_add_line(Module *module, const char *path, uint32_t line, uint32_t column) {
    uint32_t file = ARRAY_LAST(module->lines).file;
    if (file >= module->files.count || module->files.items[file].path != path) {
        for (file = 0; file < module->files.count && !text_equal(module->files.items[file].path, path);)
            file++;
        if (file == module->files.count)
            ARRAY_PUSH(module->arena, module->files, (SourceFile){.path = path});
    }
    ARRAY_PUSH(module->arena, module->lines, (SourceLine){file, line, column});
    return module->lines.count - 1;
}

KilnLocation module_location(const Module *module, uint32_t line) {
    if (!line)
        return (KilnLocation){.file = module->files.count ? module->files.items[0].path : NULL};
    const SourceLine *source = &module->lines.items[line];
    return (KilnLocation){module->files.items[source->file].path, source->line, source->column, NULL};
}
