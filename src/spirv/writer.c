// Writes the code first, numbering ids as they appear; then the strings, names and decorations of those that did.
#include "spirv/binary.h"

#include "ir/opcodes.h"
#include "spirv/raw_writer.h"

typedef struct SpirvWriter {
    const Module *module;
    Arena *arena;
    WriteOptions options;
    Words head, debug, annotations, body;
    Id *numbers; // by the module's ids; 0 until first used
    Words used;  // the module's ids, in order of first use
    uint32_t bound;
    bool keeps_ids;          // set when an instruction has operands that cannot be told from literals
    bool met_unknown_layout; // such an instruction was met, so `keeps_ids` is needed
    Id *file_numbers;        // the OpString of each file
    uint32_t line;           // the one in force
} SpirvWriter;

static Id number_of(SpirvWriter *writer, Id id) {
    if (!writer->numbers[id]) {
        writer->numbers[id] = writer->keeps_ids ? id : writer->bound++;
        writer->used.items[writer->used.count++] = id;
    }
    return writer->numbers[id];
}

// Returns where the `count` words after the opcode go.
static uint32_t *begin(SpirvWriter *writer, Words *section, uint32_t opcode, uint32_t count) {
    ARRAY_RESERVE(writer->arena, *section, section->count + count + 1);
    uint32_t *words = section->items + section->count;
    section->count += count + 1;
    words[0] = (count + 1) << SpvWordCountShift | opcode;
    return words + 1;
}

static void put(SpirvWriter *writer, Words *section, SpvOp opcode, const uint32_t *operands, uint32_t count) {
    uint32_t *words = begin(writer, section, opcode, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = operands[i];
}

// Lengthens the instruction that starts at `start` to the end of the section.
static void finish(Words *section, uint32_t start) {
    section->items[start] = (section->count - start) << SpvWordCountShift | (section->items[start] & SpvOpCodeMask);
}

static void put_with_text(SpirvWriter *writer, Words *section, SpvOp opcode, const uint32_t *operands, uint32_t count,
                          Bytes text) {
    uint32_t start = section->count;
    put(writer, section, opcode, operands, count);
    words_append_text(writer->arena, section, (Bytes){text.data, MIN(text.size, (size_t)LONGEST_SOURCE_PIECE)});
    finish(section, start);
}

static bool set_has_literal_operands(const Module *module, Id set) {
    const char *name = (const char *)module_definition(module, set)->operands;
    return !text_equal(name, "GLSL.std.450") && !text_starts_with(name, "NonSemantic.");
}

static bool has_known_layout(const Module *module, const Instruction *instruction, const OpcodeInfo *info) {
    if (instruction->opcode == SpvOpExtInst)
        return !set_has_literal_operands(module, instruction->operands[0]);
    if (instruction->opcode == SpvOpCopyMemory || instruction->opcode == SpvOpCopyMemorySized)
        return instruction->operand_count <= info->fixed_count + 1;
    return info != NULL;
}

static void put_instruction(SpirvWriter *writer, Words *section, const Instruction *instruction) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    uint32_t count = instruction->operand_count;
    uint32_t *words = begin(writer, section, instruction->opcode, count + !!instruction->type + !!instruction->result);
    if (instruction->type)
        *words++ = number_of(writer, instruction->type);
    if (instruction->result)
        *words++ = number_of(writer, instruction->result);
    bool known = has_known_layout(writer->module, instruction, info);
    writer->met_unknown_layout |= !known;
    for (uint32_t i = 0; i < count; i++) {
        bool is_id = known && (i < info->fixed_count ? !(info->literal_mask >> i & 1)
                                                     : operand_is_id(writer->module, instruction, i));
        words[i] = is_id ? number_of(writer, instruction->operands[i]) : instruction->operands[i];
    }
}

static Id file_number(SpirvWriter *writer, uint32_t file) {
    if (writer->file_numbers[file])
        return writer->file_numbers[file];
    const char *path = writer->module->files.items[file].path;
    FOR_EACH_INSTRUCTION(string, writer->module->strings) {
        if (text_equal((const char *)string->operands, path))
            return writer->file_numbers[file] = number_of(writer, string->result);
    }
    Id number = writer->bound++;
    put_with_text(writer, &writer->debug, SpvOpString, OPERANDS(number), bytes_of(path));
    return writer->file_numbers[file] = number;
}

static void put_line(SpirvWriter *writer, uint32_t line) {
    const SourceLine *lines = writer->module->lines.items;
    if (memcmp(&lines[line], &lines[writer->line], sizeof *lines) == 0)
        return;
    writer->line = line;
    if (line)
        put(writer, &writer->body, SpvOpLine,
            OPERANDS(file_number(writer, lines[line].file), lines[line].line, lines[line].column));
    else
        put(writer, &writer->body, SpvOpNoLine, NULL, 0);
}

static void put_code(SpirvWriter *writer, InstructionList list) {
    for (const Instruction *instruction = list.first; instruction; instruction = instruction->next) {
        const Instruction *previous = instruction->previous;
        bool follows_merge =
            previous && (previous->opcode == SpvOpSelectionMerge || previous->opcode == SpvOpLoopMerge);
        if (writer->options.lines && !follows_merge)
            put_line(writer, instruction->line);
        put_instruction(writer, &writer->body, instruction);
    }
}

static void put_list(SpirvWriter *writer, Words *section, InstructionList list) {
    for (const Instruction *instruction = list.first; instruction; instruction = instruction->next)
        put_instruction(writer, section, instruction);
}

static void put_function(SpirvWriter *writer, const Function *function) {
    if (writer->options.lines)
        put_line(writer, function->header->line);
    put_instruction(writer, &writer->body, function->header);
    put_list(writer, &writer->body, function->parameters);
    FOR_EACH_BLOCK(block, function) {
        put(writer, &writer->body, SpvOpLabel, OPERANDS(number_of(writer, block->label)));
        writer->line = 0;
        if (block == function->first_block)
            put_list(writer, &writer->body, function->variables);
        put_code(writer, block->code);
    }
    put(writer, &writer->body, SpvOpFunctionEnd, NULL, 0);
    writer->line = 0;
}

static void put_entry_point(SpirvWriter *writer, const EntryPoint *entry) {
    uint32_t start = writer->head.count;
    put_with_text(writer, &writer->head, SpvOpEntryPoint, OPERANDS(entry->model, number_of(writer, entry->function)),
                  bytes_of(entry->name));
    FOR_EACH(const Id, variable, entry->interface)
        ARRAY_PUSH(writer->arena, writer->head, number_of(writer, *variable));
    finish(&writer->head, start);
}

static void put_head(SpirvWriter *writer) {
    const Module *module = writer->module;
    FOR_EACH(const uint32_t, capability, module->capabilities)
        put(writer, &writer->head, SpvOpCapability, capability, 1);
    FOR_EACH(const char *, extension, module->extensions)
        put_with_text(writer, &writer->head, SpvOpExtension, NULL, 0, bytes_of(*extension));
    put_list(writer, &writer->head, module->imports);
    put(writer, &writer->head, SpvOpMemoryModel, OPERANDS(module->addressing_model, module->memory_model));
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        put_entry_point(writer, entry);
    put_list(writer, &writer->head, module->execution_modes);
}

static void put_source_file(SpirvWriter *writer, uint32_t file) {
    Bytes text = writer->module->files.items[file].text;
    uint32_t operands[] = {writer->module->source_language, writer->module->source_version, file_number(writer, file)};
    if (text.size)
        put_with_text(writer, &writer->debug, SpvOpSource, operands, COUNT_OF(operands), take_source_piece(&text));
    else
        put(writer, &writer->debug, SpvOpSource, operands, COUNT_OF(operands));
    while (text.size)
        put_with_text(writer, &writer->debug, SpvOpSourceContinued, NULL, 0, take_source_piece(&text));
}

static void put_strings_and_sources(SpirvWriter *writer) {
    const Module *module = writer->module;
    uint32_t file_count = writer->options.lines ? module->files.count : 0;
    for (uint32_t file = 0; file < file_count; file++)
        file_number(writer, file);
    FOR_EACH_INSTRUCTION(string, module->strings) {
        if (writer->numbers[string->result] || writer->keeps_ids)
            put_instruction(writer, &writer->debug, string);
    }
    for (uint32_t file = 0; file < file_count; file++)
        put_source_file(writer, file);
    if (!file_count && module->source_language != SpvSourceLanguageUnknown)
        put(writer, &writer->debug, SpvOpSource, OPERANDS(module->source_language, module->source_version));
}

static void put_names(SpirvWriter *writer, Id id) {
    const IdInfo *info = module_id(writer->module, id);
    if (info->name)
        put_with_text(writer, &writer->debug, SpvOpName, OPERANDS(writer->numbers[id]), bytes_of(info->name));
    if (!info->definition || info->definition->opcode != SpvOpTypeStruct || !info->member_names)
        return;
    for (uint32_t member = 0; member < info->definition->operand_count; member++) {
        if (info->member_names[member])
            put_with_text(writer, &writer->debug, SpvOpMemberName, OPERANDS(writer->numbers[id], member),
                          bytes_of(info->member_names[member]));
    }
}

static void put_decoration(SpirvWriter *writer, Id id, const Decoration *decoration) {
    bool of_member = decoration->member != NO_MEMBER;
    SpvOp opcode = decoration->opcode;
    if (of_member)
        opcode = opcode == SpvOpDecorateString ? SpvOpMemberDecorateString : SpvOpMemberDecorate;
    uint32_t *words = begin(writer, &writer->annotations, opcode, 2 + of_member + decoration->value_count);
    *words++ = writer->numbers[id];
    if (of_member)
        *words++ = decoration->member;
    *words++ = decoration->kind;
    for (uint32_t i = 0; i < decoration->value_count; i++)
        words[i] = opcode == SpvOpDecorateId ? number_of(writer, decoration->values[i]) : decoration->values[i];
}

static void put_flag(SpirvWriter *writer, Id id, SpvDecoration kind) {
    if (!module_find_decoration(writer->module, id, NO_MEMBER, kind))
        put(writer, &writer->annotations, SpvOpDecorate, OPERANDS(writer->numbers[id], kind));
}

typedef ARRAY(const Decoration *) Decorations;

static void put_decorations(SpirvWriter *writer, Id id, Decorations *newest_first) {
    const IdInfo *info = module_id(writer->module, id);
    for (const Decoration *decoration = info->decorations; decoration; decoration = decoration->next)
        ARRAY_PUSH(writer->arena, *newest_first, decoration);
    while (newest_first->count)
        put_decoration(writer, id, newest_first->items[--newest_first->count]);
    uint32_t flags = info->definition ? info->definition->flags : 0;
    if (flags & VALUE_PRECISE && info->definition->opcode != SpvOpVariable)
        put_flag(writer, id, SpvDecorationNoContraction);
    if (flags & VALUE_RELAXED_PRECISION)
        put_flag(writer, id, SpvDecorationRelaxedPrecision);
    if (flags & VALUE_NON_UNIFORM)
        put_flag(writer, id, SpvDecorationNonUniform);
}

static SpirvWriter write_code(const Module *module, WriteOptions options, bool keeps_ids) {
    SpirvWriter writer = {.module = module, .arena = module->arena, .options = options, .keeps_ids = keeps_ids};
    writer.bound = keeps_ids ? module->ids.count : 1;
    writer.numbers = NEW_ARRAY(module->arena, Id, module->ids.count);
    writer.file_numbers = NEW_ARRAY(module->arena, Id, module->files.count);
    ARRAY_RESERVE(module->arena, writer.used, module->ids.count);
    put_head(&writer);
    put_code(&writer, module->globals);
    for (const Function *function = module->first_function; function; function = function->next)
        put_function(&writer, function);
    return writer;
}

Bytes module_write(const Module *module, WriteOptions options) {
    SpirvWriter writer = write_code(module, options, false);
    if (writer.met_unknown_layout)
        writer = write_code(module, options, true);
    put_strings_and_sources(&writer);
    Decorations scratch = {0};
    for (uint32_t i = 0; i < writer.used.count; i++) {
        if (options.names)
            put_names(&writer, writer.used.items[i]);
        put_decorations(&writer, writer.used.items[i], &scratch);
    }
    uint32_t header[] = {SpvMagicNumber, module->version, module->generator, writer.bound, 0};
    Words sections[] = {{header, COUNT_OF(header), 0}, writer.head, writer.debug, writer.annotations, writer.body};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        count += sections[i].count;
    uint32_t *words = arena_allocate_raw(module->arena, count * sizeof *words), *end = words;
    for (size_t i = 0; i < COUNT_OF(sections); end += sections[i++].count) {
        if (sections[i].count)
            memcpy(end, sections[i].items, sections[i].count * sizeof *words);
    }
    return (Bytes){(const char *)words, count * sizeof *words};
}
